foreach name : ['blobs', 'mpj_express', 'version_1']
  test('mpjbuf_' + name,
    executable('test_' + name, 'test_' + name + '.c', dependencies: [suite_dep, mpjbuf_dep]),
    suite: 'mpjbuf',
  )
endforeach
