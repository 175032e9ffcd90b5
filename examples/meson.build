record = executable('Record', 'Record/Record.c', dependencies: mpjbuf_dep)

if libuv_dep.found()
  sendrecv = executable('SendRecv', 'SendRecv/SendRecv.c', dependencies: mpjdev_dep)
  workers = executable('Workers', 'Workers/Workers.c', dependencies: mpjdev_dep)
  survivors = executable('Survivors', 'Survivors/Survivors.c', dependencies: mpjdev_dep)
  pipeline = executable('Pipeline', 'Pipeline/Pipeline.c', dependencies: mpjdev_dep)
  server = executable('Server', 'Server/Server.c', dependencies: [mpjdev_dep, libuv_dep])
  heat = executable('Heat', 'Heat/Heat.c', dependencies: mpjdev_dep)
  samplesort = executable('SampleSort', 'SampleSort/SampleSort.c', dependencies: mpjdev_dep)
endif
