sendrecv = executable('SendRecv', 'SendRecv/SendRecv.c', dependencies: mpjdev_dep)
