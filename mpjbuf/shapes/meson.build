shapes_sources = files('column.c', 'indexes.c', 'join.c', 'memory.c', 'move.c', 'shape.c')
