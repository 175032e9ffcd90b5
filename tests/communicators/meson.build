members_lib = static_library('members', 'members.c', dependencies: job_dep)

foreach topic : ['among', 'groups', 'intercomms', 'making', 'many', 'traffic']
  test(topic,
    executable('test_' + topic, 'test_' + topic + '.c', link_with: members_lib, dependencies: job_dep),
    suite: 'communicators',
    depends: mpjexec,
    timeout: 600,
  )
endforeach
