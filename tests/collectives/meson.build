foreach topic : ['order']
  test('collectives_' + topic,
    executable('test_' + topic, 'test_' + topic + '.c', dependencies: job_dep),
    suite: 'collectives',
    depends: mpjexec,
    timeout: 600,
  )
endforeach
