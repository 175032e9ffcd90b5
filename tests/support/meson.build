support_include = include_directories('.')

suite_dep = declare_dependency(
  link_with: static_library('suite', 'suite.c', 'process.c', dependencies: [check_dep, errors_dep]),
  include_directories: support_include,
  dependencies: [check_dep, errors_dep],
)
