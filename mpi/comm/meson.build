mpi_sources += files(
  'asking.c',
  'cartesian.c',
  'dims.c',
  'distributed.c',
  'graph.c',
  'groups.c',
  'making.c',
  'topology.c',
)
