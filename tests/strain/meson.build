observe = static_library('observe', 'observe.c', dependencies: job_dep)
bystander = executable('bystander', 'bystander.c', dependencies: mpjdev_dep)

foreach topic : ['confinement', 'guest', 'huge', 'loans', 'pressure', 'threads', 'valgrind']
  program = executable('test_' + topic, 'test_' + topic + '.c',
    c_args: '-DBYSTANDER="@0@"'.format(bystander.full_path()),
    link_with: observe,
    dependencies: [job_dep, libuv_dep],
  )
  test(topic, program,
    suite: 'strain',
    depends: [mpjexec, bystander],
    is_parallel: topic != 'huge',
    timeout: 600,
  )
endforeach
