test('sendrecv',
  executable('test_sendrecv', 'test_sendrecv.c',
    c_args: [
      '-DMPJEXEC="@0@"'.format(mpjexec.full_path()),
      '-DSENDRECV="@0@"'.format(sendrecv.full_path()),
      '-DEXPECTED_OUTPUT="@0@"'.format(meson.current_source_dir() / 'SendRecv.out'),
    ],
    dependencies: suite_dep,
  ),
  suite: 'examples',
  depends: [mpjexec, sendrecv],
  timeout: 600,
)
