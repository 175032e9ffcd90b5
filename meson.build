project('mpj', 'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  default_options: ['c_std=c11', 'buildtype=release', 'warning_level=2', 'default_library=both'],
)

cc = meson.get_compiler('c')
pkgconfig = import('pkgconfig')

add_project_arguments('-D_GNU_SOURCE', language: 'c')
add_project_arguments(
  cc.get_supported_arguments(
    '-Wconversion', '-Wsign-conversion', '-Wshadow', '-Wstrict-prototypes', '-Wmissing-prototypes',
    '-Wformat=2', '-Wvla', '-Wundef', '-fno-plt', '-fno-semantic-interposition',
  ),
  language: 'c',
)

libuv_dep = dependency('libuv', version: '>= 1.44', required: get_option('mpjdev'))
check_dep = dependency('check', required: get_option('tests'))
threads_dep = dependency('threads')

# Each folder is given the include paths of only what it may use, so includes point one way.
subdir('mpjbuf')
subdir('mpjdump')
if libuv_dep.found()
  subdir('xdev')
  subdir('xdev-shm')
  subdir('xdev-tcp')
  subdir('mpjdev')
  subdir('mpjexec')
  subdir('mpi')
  subdir('bench')
endif
subdir('examples')
if check_dep.found()
  subdir('tests')
endif
