errors_include = include_directories('errors')
mpjbuf_include = [include_directories('include'), errors_include]

libmpjbuf = library('mpjbuf',
  'buffer/buffer.c', 'buffer/exchange.c', 'buffer/format.c', 'buffer/read.c', 'buffer/storage.c',
  'buffer/write.c',
  'copy/across.c', 'copy/kernels.c', 'copy/list.c', 'copy/loops.c', 'copy/swap.c',
  'errors/error.c',
  'types/element.c',
  include_directories: mpjbuf_include,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
install_headers('include/mpjbuf.h', 'include/mpjbuf_ext.h', 'errors/mpj_error.h')
pkgconfig.generate(libmpjbuf, description: 'Buffers of typed sections, for messages and files')

mpjbuf_dep = declare_dependency(link_with: libmpjbuf, include_directories: mpjbuf_include)
# For code that may use the error list and nothing else of mpjbuf.
errors_dep = declare_dependency(link_with: libmpjbuf, include_directories: errors_include)
