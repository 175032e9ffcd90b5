subdir('support')
subdir('mpjbuf')
if libuv_dep.found()
  subdir('xdev')
  subdir('engine')
  subdir('pmi')
  subdir('mpjdev')
  subdir('mpjexec')
endif
