shapes_sources = files('column.c', 'move.c', 'shape.c')
