inspect_actor = executable('actor', 'actor.c', dependencies: [mpjdev_dep, threads_dep])

# Linked whole, since nothing refers to the constructor that names the files.
inspect_stage_dep = declare_dependency(
  link_whole: static_library('stage', 'stage.c',
    c_args: [
      '-DMPJEXEC_PATH="@0@"'.format(mpjexec.full_path()),
      '-DACTOR_PATH="@0@"'.format(inspect_actor.full_path()),
      '-DSOURCE_PATH="@0@"'.format(meson.current_source_dir()),
    ],
    include_directories: ['../mpjexec', '../remote'],
    dependencies: suite_dep,
  ),
  include_directories: '../remote',
  dependencies: pretended_hosts_dep,
)

foreach name : ['deadlock', 'timeline']
  test('inspect_' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [suite_dep, launcher_dep]),
    suite: 'inspect',
  )
endforeach

foreach name : ['going_on', 'report', 'trace', 'settings']
  test('inspect_' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: inspect_stage_dep),
    depends: [mpjexec, launcher_test_rank, inspect_actor],
    suite: 'inspect',
    timeout: 300,
  )
endforeach
