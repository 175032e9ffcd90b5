talker = executable('talker', 'talker.c', dependencies: mpjdev_dep)

# Linked whole, since nothing refers to the constructor that names the programs.
pretended_hosts_dep = declare_dependency(
  link_whole: static_library('hosts', 'hosts.c',
    c_args: [
      '-DMPJEXEC_PATH="@0@"'.format(mpjexec.full_path()),
      '-DSSH_PATH="@0@"'.format(meson.current_source_dir() / 'stand-in-ssh'),
      '-DTALKER_PATH="@0@"'.format(talker.full_path()),
    ],
    include_directories: '../mpjexec',
    dependencies: suite_dep,
  ),
  link_with: launcher_test_shell,
  include_directories: '../mpjexec',
  dependencies: suite_dep,
)

foreach name : ['hostfile', 'dealing']
  test('remote_' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [suite_dep, launcher_dep]),
    suite: 'remote',
  )
endforeach

foreach name : ['starting', 'streams', 'ending', 'scale']
  test('remote_' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: pretended_hosts_dep),
    depends: [mpjexec, launcher_test_rank, talker],
    suite: 'remote',
    timeout: 300,
  )
endforeach
