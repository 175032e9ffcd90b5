# A project with MPJ as a subproject. ../common.sh copies it, and adds the examples and a wrap file.
project('parent', 'c', default_options: ['warning_level=3', 'werror=true'])

if get_option('messages')
  sendrecv = executable('SendRecv', 'SendRecv.c', dependencies: dependency('mpjdev'))
  test('SendRecv', find_program('mpjexec'), args: ['-n', '2', sendrecv])
endif
executable('Record', 'Record.c', dependencies: dependency('mpjbuf'))
