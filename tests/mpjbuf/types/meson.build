foreach name, helpers : {'datatypes': [], 'trees': ['model.c']}
  test('mpjbuf_' + name,
    executable('test_' + name, 'test_' + name + '.c', helpers,
      dependencies: [suite_dep, mpjbuf_dep],
    ),
    suite: 'mpjbuf',
  )
endforeach
