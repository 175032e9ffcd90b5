# The library's objects are linked in, so that the installed program runs from any prefix.
mpjdump = executable('mpjdump', 'input.c', 'main.c', 'values.c',
  objects: libmpjbuf.extract_all_objects(recursive: true),
  c_args: '-DMPJ_VERSION="@0@"'.format(meson.project_version()),
  include_directories: mpjbuf_include,
  install: true,
)
