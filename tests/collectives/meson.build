trial_lib = static_library('trial', 'trial.c', dependencies: job_dep)

foreach topic : ['across', 'arrays', 'buffers', 'failure', 'mixed', 'neighbors', 'operations', 'order']
  test('collectives_' + topic,
    executable('test_' + topic, 'test_' + topic + '.c', link_with: trial_lib, dependencies: job_dep),
    suite: 'collectives',
    depends: mpjexec,
    timeout: 600,
  )
endforeach
