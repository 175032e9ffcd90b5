types_sources = files(
  'arrays.c', 'column.c', 'construct.c', 'datatype.c', 'element.c', 'form.c', 'move.c', 'pack.c',
  'select.c', 'shape.c', 'values.c',
)
