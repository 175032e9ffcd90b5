hosts_rank = executable('rank', 'rank.c', dependencies: mpjdev_dep)
hosts_pairs = executable('pairs', 'pairs.c', dependencies: mpjdev_dep)

hosts_lab = static_library('lab', 'lab.c',
  c_args: [
    '-DLAB_FOLDER="@0@"'.format(meson.current_source_dir()),
    '-DMPJEXEC_PATH="@0@"'.format(mpjexec.full_path()),
    '-DRANK_PATH="@0@"'.format(hosts_rank.full_path()),
    '-DPAIRS_PATH="@0@"'.format(hosts_pairs.full_path()),
    '-DEXAMPLES_FOLDER="@0@"'.format(meson.project_build_root() / 'examples'),
  ],
  dependencies: suite_dep,
)

foreach name : ['traffic', 'addresses', 'strangers', 'silence', 'ssh', 'slurm']
  test('hosts_' + name,
    executable('test_' + name, 'test_' + name + '.c', link_with: hosts_lab, dependencies: suite_dep),
    depends: [mpjexec, hosts_rank, hosts_pairs, sendrecv, heat, samplesort],
    suite: 'hosts',
    timeout: 300,
  )
endforeach
