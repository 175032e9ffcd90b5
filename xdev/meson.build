xdev_include = [include_directories('.'), errors_include]

libxdev = static_library('xdev',
  'gate/dials.c', 'gate/gate.c', 'gate/handshake.c', 'gate/visits.c',
  'greeting.c', 'mapping.c', 'place.c', 'self.c', 'socket.c',
  include_directories: xdev_include,
  dependencies: [libuv_dep, machine_code_dep],
  gnu_symbol_visibility: 'hidden',
)
