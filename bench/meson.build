# race.py makes its own builds, against the installed library. These keep the programs under
# the project's warnings and linters.
executable('workloads',
  'workloads/collectives.c',
  'workloads/column.c',
  'workloads/distance.c',
  'workloads/idle.c',
  'workloads/main.c',
  'workloads/many_pending.c',
  'workloads/payload.c',
  'workloads/ping_pong.c',
  'workloads/sampler.c',
  dependencies: mpjdev_dep,
)

executable('pack',
  'packing/job.c',
  'packing/main.c',
  'packing/methods_mpi.c',
  'packing/methods_mpjbuf.c',
  dependencies: mpjbuf_dep,
)
