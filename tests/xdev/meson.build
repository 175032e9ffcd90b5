conformance = executable('test_xdev',
  'mailbox.c', 'rig.c', 'test_connecting.c', 'test_ending.c', 'test_frames.c',
  'test_optional.c', 'test_pacing.c', 'test_sleeping.c', 'test_strangers.c',
  include_directories: [xdev_include, xdev_shm_include, xdev_tcp_include],
  link_with: [libxdev_shm, libxdev_tcp, libxdev],
  dependencies: [suite_dep, libuv_dep],
)
test('xdev_conformance', conformance, suite: 'xdev', timeout: 300)
