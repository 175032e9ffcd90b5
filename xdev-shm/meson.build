xdev_shm_include = include_directories('.')

libxdev_shm = static_library('xdev-shm',
  'bulk.c', 'distance.c', 'doorbell.c', 'reach.c', 'rings.c', 'segment.c', 'shm.c',
  c_args: cc.get_supported_arguments('-mprfchw'), # or a prefetch for writing only reads
  include_directories: xdev_include,
  dependencies: [libuv_dep, machine_code_dep],
  gnu_symbol_visibility: 'hidden',
)
