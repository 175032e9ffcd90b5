/* Buffered sends, and the buffers of a process and of a communicator. */
#include "cases.h"

enum {
    ROOM_FOR_ONE = LONG_COUNT * sizeof(int) + MPI_BSEND_OVERHEAD
};

static void send_and_spoil(MPI_Comm comm, int tag)
{
    int *values = ints(LONG_COUNT, me + tag, 1);

    CHECK_EQ(MPI_Bsend(values, LONG_COUNT, MPI_INT, next, tag, comm), MPI_SUCCESS);
    memset(values, 0, LONG_COUNT * sizeof(int));
}

static void receive(MPI_Comm comm, int tag)
{
    int *got = untouched(LONG_COUNT);

    MPI_Recv(got, LONG_COUNT, MPI_INT, previous, tag, comm, MPI_STATUS_IGNORE);
    CHECK_EQ(strays(got, LONG_COUNT, previous + tag, 1), 0);
}

CASE(a_buffered_send_needs_no_receive_and_detach_gives_the_buffer_back)
{
    void *space = zeroed(2 * (size_t)ROOM_FOR_ONE), *returned;
    count_t size;

    MPI_Buffer_attach(space, 2 * ROOM_FOR_ONE);
    send_and_spoil(WORLD, 0);
    send_and_spoil(WORLD, 1);
    MPI_Barrier(WORLD);
    receive(WORLD, 1);
    receive(WORLD, 0);
    MPI_Buffer_detach(&returned, &size);
    CHECK_EQ(returned, space);
    CHECK_EQ(size, 2 * ROOM_FOR_ONE);
}

CASE(a_detached_buffer_may_be_overwritten)
{
    void *space = zeroed(ROOM_FOR_ONE);
    int *got = untouched(LONG_COUNT);
    MPI_Request request;
    count_t size;

    MPI_Buffer_attach(space, ROOM_FOR_ONE);
    send_and_spoil(WORLD, 0);
    MPI_Irecv(got, LONG_COUNT, MPI_INT, previous, 0, WORLD, &request);
    MPI_Buffer_detach(&space, &size);
    memset(space, 0, ROOM_FOR_ONE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(strays(got, LONG_COUNT, previous, 1), 0);
}

COLLECTIVE_CASE(a_flushed_buffer_has_room_again)
{
    void *space = zeroed(ROOM_FOR_ONE);
    MPI_Request request;
    count_t size;

    MPI_Buffer_attach(space, ROOM_FOR_ONE);
    for (int tag = 0; tag < 3; tag++) {
        send_and_spoil(WORLD, tag);
        receive(WORLD, tag);
        if (nonblocking) {
            MPI_Buffer_iflush(&request);
            MPI_Wait(&request, MPI_STATUS_IGNORE);
        } else {
            MPI_Buffer_flush();
        }
    }
    MPI_Buffer_detach(&space, &size);
}

COLLECTIVE_CASE(a_communicator_has_a_buffer_of_its_own)
{
    void *space = zeroed(ROOM_FOR_ONE), *returned;
    MPI_Comm comm;
    count_t size;

    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_attach_buffer(comm, space, ROOM_FOR_ONE);
    for (int tag = 0; tag < 2; tag++) {
        send_and_spoil(comm, tag);
        receive(comm, tag);
        COLLECTIVE(MPI_Comm_flush_buffer, MPI_Comm_iflush_buffer, comm);
    }
    MPI_Comm_detach_buffer(comm, &returned, &size);
    CHECK_EQ(returned, space);
    CHECK_EQ(size, ROOM_FOR_ONE);
    MPI_Comm_free(&comm);
}

CASE(an_automatic_buffer_grows_as_needed)
{
    void *returned;
    count_t size;

    MPI_Buffer_attach(MPI_BUFFER_AUTOMATIC, 0);
    for (int tag = 0; tag < 3; tag++)
        send_and_spoil(WORLD, tag);
    for (int tag = 2; tag >= 0; tag--)
        receive(WORLD, tag);
    MPI_Buffer_detach(&returned, &size);
    CHECK_EQ(returned, MPI_BUFFER_AUTOMATIC);
}

CASE(too_little_room_or_a_second_buffer_is_refused)
{
    int *values = ints(LONG_COUNT, 0, 1);
    void *space = zeroed(1024);
    count_t size;

    let_errors_return();
    CHECK_CLASS(MPI_Bsend(values, LONG_COUNT, MPI_INT, next, 0, WORLD), MPI_ERR_BUFFER);
    MPI_Buffer_attach(space, 1024);
    CHECK_CLASS(MPI_Bsend(values, LONG_COUNT, MPI_INT, next, 0, WORLD), MPI_ERR_BUFFER);
    CHECK(MPI_Buffer_attach(values, 1024) != MPI_SUCCESS);
    MPI_Buffer_detach(&space, &size);
}
