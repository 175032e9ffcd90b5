subdir('pmi')

mpjdev_include = include_directories('include')
mpjdev_private_include = [
  include_directories('.'), mpjdev_include, pmi_include,
  xdev_include, xdev_shm_include, xdev_tcp_include,
]

# Joining small stores into vectors makes loads wait for a message's cache line to arrive.
mpjdev_tuning = cc.get_supported_arguments('-fno-tree-slp-vectorize')

libmpjdev = library('mpjdev',
  'api/arguments.c', 'api/embedding.c', 'api/exchanging.c', 'api/probing.c', 'api/receiving.c',
  'api/sending.c', 'api/waiting.c',
  'boot/devices.c', 'boot/fork.c', 'boot/host.c', 'boot/job.c', 'boot/settings.c',
  'coll/barrier.c', 'coll/bcast.c', 'coll/schedule.c',
  'comm.c',
  'lend/loan.c', 'lend/pool.c',
  'p2p/inbox.c', 'p2p/match.c', 'p2p/outbox.c', 'p2p/peer.c', 'p2p/receive.c', 'p2p/request.c',
  'p2p/send.c', 'p2p/sources.c', 'p2p/target.c', 'p2p/transfer.c', 'p2p/unexpected.c',
  'progress/descriptor.c', 'progress/helper.c', 'progress/lock.c', 'progress/progress.c',
  'progress/wait.c',
  pmi_line_sources, pmi_client_sources,
  include_directories: mpjdev_private_include,
  link_whole: [libxdev, libxdev_shm, libxdev_tcp],
  dependencies: [mpjbuf_dep, libuv_dep, threads_dep],
  c_args: mpjdev_tuning,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
mpjdev_dep = declare_dependency(
  link_with: libmpjdev,
  include_directories: mpjdev_include,
  dependencies: mpjbuf_dep,
)

install_headers('include/mpjdev.h')
pkgconfig.generate(libmpjdev,
  description: 'Typed messages between the ranks of a job',
  requires: 'mpjbuf',
)
