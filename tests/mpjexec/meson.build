launcher_test_rank = executable('rank', 'rank.c', pmi_line_sources, pmi_client_sources,
  include_directories: pmi_include,
  dependencies: errors_dep,
)

launcher_test_shell = static_library('shell', 'shell.c',
  c_args: [
    '-DMPJEXEC_PATH="@0@"'.format(mpjexec.full_path()),
    '-DRANK_PATH="@0@"'.format(launcher_test_rank.full_path()),
  ],
  dependencies: suite_dep,
)

foreach name : ['pmi_server', 'starting', 'output', 'ending']
  test('mpjexec_' + name,
    executable('test_' + name, 'test_' + name + '.c',
      link_with: launcher_test_shell,
      dependencies: [suite_dep, launcher_dep],
    ),
    depends: [mpjexec, launcher_test_rank],
    suite: 'mpjexec',
    timeout: 180,
  )
endforeach
