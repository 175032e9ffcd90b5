foreach name : ['copy', 'format', 'sections', 'storage']
  test('mpjbuf_' + name,
    executable('test_' + name, 'test_' + name + '.c',
      dependencies: [suite_dep, mpjbuf_dep, threads_dep],
    ),
    suite: 'mpjbuf',
  )
endforeach

subdir('copy')
subdir('files')
subdir('types')
