shapes_sources = files('column.c', 'indexes.c', 'join.c', 'move.c', 'shape.c')
