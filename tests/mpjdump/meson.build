test('mpjdump',
  executable('test_mpjdump', 'test_mpjdump.c',
    c_args: [
      '-DMPJDUMP="@0@"'.format(mpjdump.full_path()),
      '-DMPJ_VERSION="@0@"'.format(meson.project_version()),
    ],
    dependencies: [suite_dep, mpjbuf_dep],
  ),
  suite: 'mpjdump',
  depends: mpjdump,
  timeout: 180,
)
