project('mpj', 'c',
  version: '0.1.0',
  meson_version: '>= 1.0',
  # A subproject takes the build type and the kind of library from its parent, but not the warnings.
  default_options: ['c_std=c11', 'warning_level=2'] + (
    meson.is_subproject() ? ['werror=false'] : ['buildtype=release', 'default_library=both']
  ),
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

libuv_dep = dependency('libuv',
  version: '>= 1.44',
  required: get_option('mpjdev'),
  allow_fallback: true,
)
if get_option('mpjdev').auto() and not libuv_dep.found()
  no_libuv = 'mpjdev needs libuv 1.44 or later (on Debian, libuv1-dev).'
  # A parent says what it wants by asking for it, and fails if that is mpjdev.
  if not meson.is_subproject()
    error(no_libuv, 'To build mpjbuf alone, give -Dmpjdev=disabled.')
  endif
  message(no_libuv, 'Only mpjbuf is provided.')
endif
check_dep = dependency('check', required: get_option('tests').disable_auto_if(meson.is_subproject()))
threads_dep = dependency('threads')

# For the parts of libmpjdev, whose symbols objcopy makes local: it can do that only to machine code.
machine_code_dep = declare_dependency(compile_args: '-fno-lto')

# Each folder is given the include paths of only what it may use, so includes point one way.
subdir('mpjbuf')
subdir('mpjdump')
meson.override_dependency('mpjbuf', mpjbuf_dep)
meson.override_find_program('mpjdump', mpjdump)
install_man('man/mpjdump.1')

if libuv_dep.found()
  subdir('xdev')
  subdir('xdev-shm')
  subdir('xdev-tcp')
  subdir('mpjdev')
  subdir('mpjexec')
  meson.override_dependency('mpjdev', mpjdev_dep)
  meson.override_find_program('mpjexec', mpjexec)
  install_man('man/mpjexec.1')
endif

# A parent has no use for the rest, unless it asks for the tests.
if meson.is_subproject() and not check_dep.found()
  subdir_done()
endif

if libuv_dep.found()
  subdir('mpi')
  subdir('bench')
  install_man('man/mpjcc.1')
endif
subdir('examples')
if check_dep.found()
  subdir('tests')
endif
