mpi_sources += files('barrier.c', 'kernels.c', 'operations.c', 'parts.c')
mpi_counted_sources += files('moving.c', 'neighbors.c', 'reducing.c')
