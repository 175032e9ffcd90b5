job_dep = declare_dependency(
  link_with: static_library('job',
    'harness/board.c', 'harness/job.c', 'harness/pacing.c', 'harness/traffic.c',
    c_args: '-DMPJEXEC="@0@"'.format(mpjexec.full_path()),
    dependencies: [suite_dep, mpjdev_dep],
  ),
  include_directories: include_directories('harness'),
  dependencies: [suite_dep, mpjdev_dep, threads_dep],
)

foreach topic : [
  'bad_input',
  'contents',
  'datatypes',
  'departure',
  'lifetime',
  'matching',
  'ownership',
  'progress',
  'random_traffic',
  'requests',
  'sizes',
]
  test(topic, executable('test_' + topic, 'test_' + topic + '.c', dependencies: job_dep),
    suite: 'mpjdev',
    depends: mpjexec,
    timeout: 600,
  )
endforeach
