manual = files('check')
manual_env = {
  'CC': ' '.join(cc.cmd_array()),
  'SANITIZERS': get_option('b_sanitize'),
  'BUILD': meson.project_build_root(),
}

foreach part : ['links', 'names']
  test(part, manual, args: part, suite: 'docs')
endforeach
test('programs', manual,
  args: 'programs',
  env: manual_env,
  suite: 'docs',
  depends: [libmpjbuf, libmpjdev, libmpi, mpjexec, mpjdump],
  timeout: 600,
)
