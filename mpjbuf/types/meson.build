types_sources = files(
  'arrays.c', 'construct.c', 'datatype.c', 'element.c', 'form.c', 'pack.c', 'select.c', 'values.c',
)
