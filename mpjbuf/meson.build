errors_include = include_directories('errors')
mpjbuf_include = [include_directories('include'), errors_include]

libmpjbuf = library('mpjbuf', 'errors/error.c',
  include_directories: mpjbuf_include,
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  install: true,
)
mpjbuf_dep = declare_dependency(link_with: libmpjbuf, include_directories: mpjbuf_include)
# For code that may use the error list and nothing else of mpjbuf.
errors_dep = declare_dependency(link_with: libmpjbuf, include_directories: errors_include)
