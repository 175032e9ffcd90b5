AC_INIT([hello], [1])
AC_PROG_CC
AC_CHECK_HEADER([mpi.h], [], [AC_MSG_ERROR([there is no mpi.h])])
AC_CHECK_FUNC([MPI_Init], [], [AC_MSG_ERROR([there is no MPI_Init])])
AC_CHECK_FUNC([MPI_Win_create], [AC_MSG_ERROR([MPI_Win_create seems to exist])])
AC_OUTPUT
