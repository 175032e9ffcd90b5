foreach name : ['line', 'mapping', 'client']
  test('pmi_' + name, executable('test_pmi_' + name,
    'test_' + name + '.c', pmi_line_sources, pmi_client_sources,
    include_directories: pmi_include,
    dependencies: [suite_dep, threads_dep],
  ), suite: 'pmi')
endforeach
