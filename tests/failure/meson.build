loss = static_library('loss', 'loss.c', dependencies: job_dep)

foreach topic : ['collectives', 'every_call', 'random_deaths', 'transfers']
  test('failure_' + topic,
    executable('test_' + topic, 'test_' + topic + '.c', link_with: loss, dependencies: job_dep),
    suite: 'failure',
    depends: mpjexec,
    timeout: 600,
  )
endforeach
