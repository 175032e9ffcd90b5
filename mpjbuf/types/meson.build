types_sources = files('element.c')
