# The sizes of job that each program runs in, with int counts and then with the _c forms.
mpi_programs = {
  'collectives/moving': ['1235', '4'],
  'collectives/operations': ['125', ''],
  'collectives/reducing': ['1235', '4'],
  'communicators/communicators': ['1235', ''],
  'communicators/groups': ['15', ''],
  'communicators/topologies': ['1234', '5'],
  'environment/attributes': ['13', ''],
  'environment/environment': ['12', ''],
  'environment/errors': ['13', '2'],
  'environment/info': ['2', ''],
  'environment/profiling': ['3', ''],
  'environment/threads': ['13', ''],
  'environment/tools': ['2', ''],
  'p2p/buffered': ['13', '2'],
  'p2p/huge': [get_option('b_sanitize') == 'none' ? '2' : '', ''],
  'p2p/requests': ['123', ''],
  'p2p/sending': ['123', '2'],
  'types/constructors': ['12', '2'],
  'types/contents': ['1', ''],
  'types/predefined': ['12', '2'],
}

mpjexec_path = '-DMPJEXEC="@0@"'.format(mpjexec.full_path())
test_program = executable('test_program', 'test_program.c',
  c_args: mpjexec_path,
  dependencies: suite_dep,
)
cases_dep = declare_dependency(
  link_with: static_library('cases', 'support/cases.c', dependencies: mpi_dep),
  include_directories: include_directories('support'),
  dependencies: [mpi_dep, threads_dep],
)

foreach source, sizes : mpi_programs
  foreach large : [0, 1]
    if sizes[large] != ''
      name = source.split('/')[1] + ['', '_c'][large]
      program = executable('mpi_' + name, source + '.c',
        c_args: [[], ['-DLARGE_COUNTS']][large],
        dependencies: cases_dep,
      )
      test(name, test_program,
        env: {'PROGRAM': program.full_path(), 'SIZES': sizes[large]},
        suite: 'mpi',
        depends: [program, mpjexec],
        timeout: 600,
      )
    endif
  endforeach
endforeach

endings = executable('endings', 'endings.c', dependencies: mpi_dep)
test('endings',
  executable('test_endings', 'test_endings.c',
    c_args: [mpjexec_path, '-DENDINGS="@0@"'.format(endings.full_path())],
    dependencies: [suite_dep, mpi_dep.partial_dependency(includes: true)],
  ),
  suite: 'mpi',
  depends: [endings, mpjexec],
  timeout: 600,
)
