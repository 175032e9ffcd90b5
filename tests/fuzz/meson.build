# `.ci/run fuzz` builds these with the libraries instrumented, and runs them.
if cc.get_id() != 'clang'
  subdir_done()
endif

fuzzed = {'reading': declare_dependency()}
if libuv_dep.found()
  wrapped = ['pmi_open', 'pmi_put', 'pmi_barrier', 'helper_start', 'helper_stop', 'fork_guard',
             'listener_open']
  parts_dep = declare_dependency(
    link_with: [mpjdev_parts, libxdev_shm, libxdev_tcp, libxdev],
    include_directories: mpjdev_private_include,
    dependencies: [libuv_dep, threads_dep],
  )
  fuzzed += {
    'agent_frames': launcher_dep,
    'frames': declare_dependency(
      sources: files('lone_rank.c', 'operations.c'),
      link_args: '-Wl,--wrap=' + ',--wrap='.join(wrapped),
      dependencies: parts_dep,
    ),
    'handshake': parts_dep,
    'hostfile': launcher_dep,
    'pmi_client': parts_dep,
    'pmi_server': launcher_dep,
  }
endif

fuzzers = []
foreach name, dep : fuzzed
  fuzzers += executable('fuzz_' + name, 'fuzz_' + name + '.c', 'fuzz.c',
    include_directories: support_include,
    link_args: '-fsanitize=fuzzer',
    dependencies: [dep, mpjbuf_dep],
    build_by_default: false,
  )
endforeach
alias_target('fuzzers', fuzzers)
