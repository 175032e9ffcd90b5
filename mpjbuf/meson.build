errors_include = include_directories('errors')
mpjbuf_include = [include_directories('include'), errors_include]

subdir('buffer')
subdir('copy')
subdir('shapes')
subdir('types')

libmpjbuf = library('mpjbuf',
  'errors/error.c', buffer_sources, copy_sources, shapes_sources, types_sources,
  include_directories: mpjbuf_include,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
install_headers(
  'include/mpjbuf.h', 'include/mpjbuf_ext.h', 'include/mpjbuf_scan.h', 'include/mpjbuf_type.h',
  'errors/mpj_error.h',
)
# With a run path, a program starts from any prefix and on any host, with no ldconfig or variable.
pkgconfig.generate(libmpjbuf,
  description: 'Buffers of typed sections, for messages and files',
  libraries: get_option('prefix') == '/usr' ? [] : ['-Wl,-rpath,${libdir}'],
)

mpjbuf_dep = declare_dependency(link_with: libmpjbuf, include_directories: mpjbuf_include)
# For code that may use the error list and nothing else of mpjbuf.
errors_dep = declare_dependency(link_with: libmpjbuf, include_directories: errors_include)
