xdev_shm_include = include_directories('.')

libxdev_shm = static_library('xdev-shm', 'bulk.c', 'reach.c', 'segment.c', 'shm.c',
  include_directories: xdev_include,
  dependencies: libuv_dep,
  gnu_symbol_visibility: 'hidden',
)
