walker_dep = declare_dependency(
  link_with: static_library('walker', 'walker.c', plan_sources,
    include_directories: mpjdev_private_include,
    dependencies: mpjbuf_dep,
  ),
  include_directories: mpjdev_private_include,
  dependencies: mpjbuf_dep,
)

test('plans', executable('test_plans', 'test_plans.c', dependencies: [suite_dep, walker_dep]),
  suite: 'engine',
  timeout: 600,
)
executable('traffic_table', 'traffic_table.c', dependencies: walker_dep)
