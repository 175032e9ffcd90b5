mpi_sources += files()
mpi_counted_sources += files()
