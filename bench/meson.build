# race.py makes its own builds, against the installed library. This one keeps the workloads under
# the project's warnings and linters.
executable('workloads',
  'workloads/distance.c',
  'workloads/idle.c',
  'workloads/main.c',
  'workloads/many_pending.c',
  'workloads/payload.c',
  'workloads/ping_pong.c',
  'workloads/sampler.c',
  dependencies: mpjdev_dep,
)
