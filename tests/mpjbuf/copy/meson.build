# Linked with the library's objects, since the kernels are hidden.
test('mpjbuf_kernels',
  executable('test_kernels', 'test_kernels.c',
    objects: libmpjbuf.extract_all_objects(recursive: false),
    include_directories: [mpjbuf_include, include_directories('../../../mpjbuf')],
    dependencies: [suite_dep, threads_dep],
  ),
  suite: 'mpjbuf',
)
