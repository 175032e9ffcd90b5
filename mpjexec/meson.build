mpjexec_include = [include_directories('.'), pmi_include]

# A library of its own, so that nothing else of the launcher sees mpjdev's headers.
settings_table = static_library('settings_table', 'plan/settings_table.c', variable_list_sources,
  include_directories: [include_directories('.'), variable_list_include],
)

# Static, so that the installed program needs no library of this project at run time.
launcher_dep = declare_dependency(
  link_with: static_library('launcher',
    'children.c', 'common.c', 'signals.c',
    'job/failure.c', 'job/interruption.c', 'job/job.c', 'job/report.c', 'job/state.c',
    'job/tracing.c', 'job/verdict.c',
    'inquiry/answer.c', 'inquiry/deadlock.c', 'inquiry/inquiry.c',
    'trace/clock.c', 'trace/json.c', 'trace/timeline.c',
    'plan/hostfile.c', 'plan/machines.c', 'plan/options.c',
    'local/binding.c', 'local/keeper.c', 'local/local_host.c', 'local/rings.c', 'local/spawner.c',
    'output/screen.c', 'output/stream.c', 'output/writer.c',
    'protocol/briefing.c', 'protocol/frame.c', 'protocol/pipe.c',
    'remote/agent.c', 'remote/input.c', 'remote/last_words.c', 'remote/remote_host.c',
    'remote/ssh.c',
    'pmi/key_store.c', 'pmi/mapping.c', 'pmi/pmi_server.c', pmi_line_sources,
    link_whole: settings_table,
    c_args: '-DMPJ_VERSION="@0@"'.format(meson.project_version()),
    include_directories: mpjexec_include,
    dependencies: [libuv_dep, threads_dep],
  ),
  include_directories: mpjexec_include,
  dependencies: [libuv_dep, threads_dep],
)

mpjexec = executable('mpjexec', 'main.c', dependencies: launcher_dep, install: true)
