foreach topic : [
  'addressing', 'cancelling', 'embedding', 'ending', 'peeking', 'probing', 'synchronous',
  'variables',
]
  test(topic, executable('test_' + topic, 'test_' + topic + '.c', dependencies: job_dep),
    suite: 'calls',
    depends: mpjexec,
    timeout: 600,
  )
endforeach
