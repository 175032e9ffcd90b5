subdir('pmi')

mpjdev_include = include_directories('include')
mpjdev_private_include = [
  include_directories('.'), mpjdev_include, pmi_include,
  xdev_include, xdev_shm_include, xdev_tcp_include,
]

# Joining small stores into vectors makes loads wait for a message's cache line to arrive.
# Fused arithmetic would change the bits of a reduction.
# String instructions take longer to start than the C library takes to copy a struct.
mpjdev_tuning = cc.get_supported_arguments('-fno-tree-slp-vectorize', '-ffp-contract=off',
  '-mstringop-strategy=libcall')
# Beyond -O2, only the vectors of the reductions' loops pay for their size.
if get_option('optimization') == '3'
  mpjdev_tuning += ['-O2'] + cc.get_supported_arguments('-fvect-cost-model=dynamic')
endif

# These move no data and need no job, so tests and tools can walk plans for any number of ranks.
plan_sources = files(
  'coll/plan/alltoall.c',
  'coll/plan/bcast.c',
  'coll/plan/direct.c',
  'coll/plan/gather.c',
  'coll/plan/operand.c',
  'coll/plan/plan.c',
  'coll/plan/reduce.c',
  'coll/plan/scan.c',
  'coll/plan/team.c',
  'op/kernels.c',
  'op/op.c',
)

# The list of settings needs nothing else, so that mpjexec can print it.
variable_list_sources = files('settings/list.c')
variable_list_include = [include_directories('.'), mpjdev_include, errors_include]
settings_sources = variable_list_sources + files(
  'settings/parse.c', 'settings/settings.c', 'settings/unknown.c',
)

mpjdev_parts = static_library('mpjdev-parts',
  'api/arguments.c',
  'api/coll/among.c',
  'api/coll/calls.c',
  'api/coll/collectives.c',
  'api/coll/communicators.c',
  'api/coll/deriving.c',
  'api/coll/groups.c',
  'api/coll/neighbors.c',
  'api/coll/reductions.c',
  'api/p2p/absence.c',
  'api/p2p/embedding.c',
  'api/p2p/exchanging.c',
  'api/p2p/probing.c',
  'api/p2p/receiving.c',
  'api/p2p/sending.c',
  'api/p2p/waiting.c',
  'api/variables.c',
  'boot/devices.c',
  'boot/fork.c',
  'boot/host.c',
  'boot/job.c',
  'coll/board.c',
  'coll/dispute.c',
  'coll/lists.c',
  'coll/schedule.c',
  'coll/steps.c',
  'comm/comm.c',
  'comm/group.c',
  'inspect/counters.c',
  'inspect/report.c',
  'inspect/trace.c',
  'inspect/words.c',
  'lend/loan.c',
  'lend/pool.c',
  'p2p/inbox.c',
  'p2p/matching/match.c',
  'p2p/outbox.c',
  'p2p/peer.c',
  'p2p/matching/receive.c',
  'p2p/request.c',
  'p2p/moving/route.c',
  'p2p/moving/self.c',
  'p2p/moving/send.c',
  'p2p/matching/sources.c',
  'p2p/matching/spares.c',
  'p2p/matching/target.c',
  'p2p/moving/transfer.c',
  'p2p/matching/unexpected.c',
  'progress/descriptor.c',
  'progress/helper.c',
  'progress/home.c',
  'progress/lock.c',
  'progress/progress.c',
  'progress/wait.c',
  plan_sources, settings_sources,
  pmi_line_sources, pmi_client_sources,
  include_directories: mpjdev_private_include,
  dependencies: [
    mpjbuf_dep.partial_dependency(includes: true), libuv_dep, threads_dep, machine_code_dep,
  ],
  c_args: mpjdev_tuning,
  gnu_symbol_visibility: 'hidden',
)

# A static link sees hidden symbols too, and they would clash with the program's own. So the parts
# are joined into one object, in which those become local.
mpjdev_joined = custom_target(
  input: [mpjdev_parts, libxdev, libxdev_shm, libxdev_tcp],
  output: 'joined.o',
  command: [cc.cmd_array(), '-r', '-nostdlib', '-Wl,--whole-archive', '@INPUT@', '-o', '@OUTPUT@'],
)
mpjdev_object = custom_target(
  input: mpjdev_joined,
  output: 'mpjdev.o',
  command: [find_program('objcopy'), '--localize-hidden', '@INPUT@', '@OUTPUT@'],
)

libmpjdev = library('mpjdev', mpjdev_object,
  link_language: 'c',
  dependencies: [mpjbuf_dep, libuv_dep, threads_dep],
  version: meson.project_version(),
  install: true,
  install_rpath: '$ORIGIN',
)
mpjdev_dep = declare_dependency(
  link_with: libmpjdev,
  include_directories: mpjdev_include,
  dependencies: mpjbuf_dep,
)

install_headers(
  'include/mpjdev.h', 'include/mpjdev_coll.h', 'include/mpjdev_comm.h', 'include/mpjdev_variable.h',
)

# Debian's libuv archive is libuv_a.a, which only libuv-static names. Given the target instead of
# these flags, Meson would add -luv, and `cc -static` would fail.
libuv_archive = dependency('libuv-static', method: 'pkg-config', required: false)
mpjdev_needs = [libuv_archive.found() ? 'libuv-static' : 'libuv']
static_only = get_option('default_library') == 'static'
pkgconfig.generate(
  name: 'mpjdev',
  description: 'Typed messages between the ranks of a job',
  libraries: ['-L${libdir}', '-lmpjdev'],
  requires: ['mpjbuf'] + (static_only ? mpjdev_needs : []),
  requires_private: mpjdev_needs,
)
