test('record',
  executable('test_record', 'test_record.c',
    c_args: [
      '-DRECORD="@0@"'.format(record.full_path()),
      '-DEXPECTED_OUTPUT="@0@"'.format(meson.current_source_dir() / 'Record.out'),
    ],
    dependencies: suite_dep,
  ),
  suite: 'examples',
  depends: record,
)

if not libuv_dep.found()
  subdir_done()
endif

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

foreach name, example : {
  'heat': heat,
  'pipeline': pipeline,
  'samplesort': samplesort,
  'server': server,
  'survivors': survivors,
  'workers': workers,
}
  test(name,
    executable('test_' + name, 'test_' + name + '.c',
      c_args: [
        '-DMPJEXEC="@0@"'.format(mpjexec.full_path()),
        '-DEXAMPLE="@0@"'.format(example.full_path()),
      ],
      dependencies: suite_dep,
    ),
    suite: 'examples',
    depends: [mpjexec, example],
    timeout: 600,
  )
endforeach
