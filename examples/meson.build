record = executable('Record', 'Record/Record.c', dependencies: mpjbuf_dep)

if libuv_dep.found()
  sendrecv = executable('SendRecv', 'SendRecv/SendRecv.c', dependencies: mpjdev_dep)
endif
