mpi_include = include_directories('include')

mpi_sources = files(
  'core/attributes.c',
  'core/call.c',
  'core/communicator.c',
  'core/errors.c',
  'core/handlers.c',
  'env/caching.c',
  'env/host.c',
  'env/info.c',
  'env/integers.c',
  'env/job.c',
  'p2p/buffered.c',
  'p2p/persistent.c',
  'p2p/probing.c',
  'requests/arrays.c',
  'requests/ending.c',
  'requests/generalized.c',
  'requests/status.c',
  'tools/control.c',
  'tools/performance.c',
  'tools/tools.c',
  'types/datatype.c',
  'types/external.c',
  'types/layout.c',
  'types/predefined.c',
  'types/recipe.c',
)
# These are compiled twice: with int counts, and as the _c forms (see core/call.h).
mpi_counted_sources = files(
  'p2p/transfers.c',
  'requests/counts.c',
  'types/constructors.c',
  'types/packing.c',
)
subdir('coll')
subdir('comm')

mpi_settings = {
  'include_directories': mpi_include,
  'dependencies': [mpjdev_dep, threads_dep],
  'gnu_symbol_visibility': 'hidden',
}
mpi_large_forms = static_library('mpi-large-forms', mpi_counted_sources,
  c_args: '-DLARGE_COUNTS',
  kwargs: mpi_settings,
)

# Folders of its own keep it from shadowing the system's MPI.
mpi_libdir = get_option('prefix') / get_option('libdir') / 'mpj'
mpi_includedir = get_option('prefix') / get_option('includedir') / 'mpj'

libmpi = shared_library('mpi_abi', mpi_sources, mpi_counted_sources,
  c_args: '-DMPJ_VERSION="@0@"'.format(meson.project_version()),
  link_whole: mpi_large_forms,
  soversion: 1,
  install: true,
  install_dir: mpi_libdir,
  install_rpath: '$ORIGIN/..',
  kwargs: mpi_settings,
)
mpi_dep = declare_dependency(link_with: libmpi, include_directories: mpi_include)

install_headers(
  'include/mpi.h', 'include/mpi_collectives.h', 'include/mpi_communicators.h',
  'include/mpi_constants.h', 'include/mpi_datatypes.h', 'include/mpi_environment.h',
  'include/mpi_messages.h',
  subdir: 'mpj',
)

configure_file(
  input: 'mpjcc.in',
  output: 'mpjcc',
  configuration: {
    'includedir': mpi_includedir,
    'libdir': mpi_libdir,
    'version': meson.project_version(),
  },
  install_dir: get_option('bindir'),
  install_mode: 'rwxr-xr-x',
)
