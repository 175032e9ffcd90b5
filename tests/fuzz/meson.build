# `.ci/run fuzz` builds these with the library instrumented, and runs them.
if cc.get_id() == 'clang'
  executable('fuzz_reading', 'fuzz_reading.c',
    link_args: '-fsanitize=fuzzer',
    dependencies: mpjbuf_dep,
    build_by_default: false,
  )
  executable('write_seeds', 'write_seeds.c', dependencies: mpjbuf_dep, build_by_default: false)
endif
