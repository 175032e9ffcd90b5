# Each test compiles in the one source that it checks, since the library hides its symbols.
engine_parts = {
  'bulk': files('../../xdev-shm/bulk.c'),
  'match': files('../../mpjdev/p2p/matching/match.c'),
  'pool': files('../../mpjdev/lend/pool.c'),
  'route': files('../../mpjdev/p2p/moving/route.c'),
  'settings': settings_sources,
}
foreach name, source : engine_parts
  program = executable('test_engine_' + name, 'test_' + name + '.c', source,
    include_directories: mpjdev_private_include,
    link_with: libxdev,
    dependencies: [suite_dep, mpjbuf_dep, libuv_dep, threads_dep],
  )
  test('engine_' + name, program, suite: 'engine', timeout: 300)
endforeach
