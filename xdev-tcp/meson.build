xdev_tcp_include = include_directories('.')

libxdev_tcp = static_library('xdev-tcp', 'listener.c', 'pacing.c', 'silence.c', 'tcp.c',
  include_directories: xdev_include,
  dependencies: [libuv_dep, machine_code_dep],
  gnu_symbol_visibility: 'hidden',
)
