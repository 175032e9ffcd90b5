# The compiler must not turn the allocator's own code into calls of itself.
allocator_dep = declare_dependency(
  link_whole: static_library('allocator', 'allocator.c', c_args: '-fno-builtin'),
  dependencies: dependency('dl'),
)

test('allocation_buffers',
  executable('test_buffers', 'test_buffers.c', dependencies: [allocator_dep, suite_dep, mpjbuf_dep]),
  suite: 'allocation',
)

starved_rank = executable('rank', 'rank.c', 'workload.c',
  include_directories: support_include,
  dependencies: [allocator_dep, mpjdev_dep, threads_dep],
)
test('allocation_jobs',
  executable('test_jobs', 'test_jobs.c',
    c_args: ['-DMPJEXEC="@0@"'.format(mpjexec.full_path()),
             '-DRANK="@0@"'.format(starved_rank.full_path())],
    dependencies: [allocator_dep, suite_dep],
  ),
  suite: 'allocation',
  depends: [mpjexec, starved_rank],
  timeout: 600,
)
