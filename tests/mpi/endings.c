/* Jobs that end in one particular way, which the argument names, for test_endings.c to watch. The
 * last rank acts, while the others wait for a message that never comes. */
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *way;

static int is(const char *name)
{
    return strcmp(way, name) == 0;
}

static int print_level(int level)
{
    int given, told;

    MPI_Init_thread(NULL, NULL, level, &given);
    MPI_Query_thread(&told);
    printf("%s\n", given >= level && told == given ? "granted" : "refused");
    return MPI_Finalize();
}

/* Rank 0 reaches MPI_Finalize with two long sends under way, which rank 1 has yet to ask for. */
static int leave_sends_behind(int rank)
{
    static int values[1 << 21];
    const int count = sizeof values / sizeof *values;
    MPI_Request request;

    if (rank == 0) {
        values[count - 1] = 7;
        MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
        MPI_Bsend(values, count, MPI_INT, 1, 2, MPI_COMM_WORLD);
        MPI_Isend(values, count, MPI_INT, 1, 1, MPI_COMM_WORLD, &request);
        MPI_Request_free(&request);
        MPI_Send(NULL, 0, MPI_INT, 1, 0, MPI_COMM_WORLD);
    }
    for (int tag = 0; rank == 1 && tag < 3; tag++) {
        values[count - 1] = 0;
        MPI_Recv(values, count, MPI_INT, 0, tag, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
        printf("%d\n", values[count - 1]);
    }
    return MPI_Finalize();
}

static int print_program(int rank)
{
    int *program, is_set;

    MPI_Comm_get_attr(MPI_COMM_WORLD, MPI_APPNUM, &program, &is_set);
    printf("rank %d runs program %d\n", rank, is_set ? *program : -1);
    return MPI_Finalize();
}

static void act(int size)
{
    int values[2] = {0};

    printf("last words\n");
    if (is("abort") || is("abort-self"))
        MPI_Abort(is("abort") ? MPI_COMM_WORLD : MPI_COMM_SELF, 42);
    if (is("errors-abort"))
        MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ABORT);
    if (is("bad-rank") || is("errors-abort"))
        MPI_Send(values, 1, MPI_INT, 77, 0, MPI_COMM_WORLD);
    if (is("truncate"))
        MPI_Sendrecv(values, 2, MPI_INT, size - 1, 0, &size, 1, MPI_INT, size - 1, 0,
                     MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    if (is("second-init"))
        MPI_Init(NULL, NULL);
    if (is("exit"))
        exit(3);
}

int main(int argc, char **argv)
{
    int rank, size;

    way = argc > 1 ? argv[1] : "";
    if (is("level") && argc > 2)
        return print_level((int)strtol(argv[2], NULL, 10));
    if (is("before-init"))
        MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    if (is("send-before-init"))
        MPI_Send(&argc, 1, MPI_INT, 0, 0, MPI_COMM_WORLD);

    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &size);
    if (is("program"))
        return print_program(rank);
    if (is("sends-behind"))
        return leave_sends_behind(rank);
    if (is("after-finalize")) {
        MPI_Finalize();
        MPI_Barrier(MPI_COMM_WORLD);
    } else if (rank == size - 1) {
        act(size);
    } else {
        MPI_Recv(NULL, 0, MPI_INT, size - 1, 0, MPI_COMM_WORLD, MPI_STATUS_IGNORE);
    }
    printf("went on\n");
    return 0;
}
