/* The send modes, matching, probes and statuses. */
#include "cases.h"

typedef int blocking_send(const void *, count_t, MPI_Datatype, int, int, MPI_Comm);
typedef int starting_send(const void *, count_t, MPI_Datatype, int, int, MPI_Comm, MPI_Request *);

static blocking_send *const sends[] = {MPI_Send, MPI_Ssend, MPI_Rsend, MPI_Bsend};
static starting_send *const starts[] = {MPI_Isend, MPI_Issend, MPI_Irsend, MPI_Ibsend};
static starting_send *const inits[] = {MPI_Send_init, MPI_Ssend_init, MPI_Rsend_init,
                                       MPI_Bsend_init};
static const int counts[] = {0, 1, 9, 5000, LONG_COUNT};

enum form {
    BLOCKING,
    STARTED,
    PERSISTENT,
    FORMS
};

static void check_status(const MPI_Status *status, int source, int tag, int count)
{
    int cancelled;

    MPI_Test_cancelled(status, &cancelled);
    CHECK_INTS(((int[]){status->MPI_SOURCE, status->MPI_TAG, count_of(status, MPI_INT), cancelled}),
               source, tag, count, 0);
}

static void send_in(int mode, enum form form, const int *values, int count, int to)
{
    MPI_Request request;

    if (form == BLOCKING) {
        sends[mode](values, count, MPI_INT, to, mode, WORLD);
        return;
    }
    (form == STARTED ? starts : inits)[mode](values, count, MPI_INT, to, mode, WORLD, &request);
    if (form == PERSISTENT)
        MPI_Start(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    if (form == PERSISTENT)
        MPI_Request_free(&request);
    CHECK_EQ(request, MPI_REQUEST_NULL);
}

static void pass_round(int mode, enum form form, const int *values, int *got, int count)
{
    count_t size = count * (count_t)sizeof(int) + MPI_BSEND_OVERHEAD;
    void *space = malloc((size_t)size);
    MPI_Request request;
    MPI_Status status;

    memset(got, 0, (size_t)(count + 1) * sizeof *got);
    MPI_Buffer_attach(space, size);
    MPI_Irecv(got, count + 1, MPI_INT, previous, mode, WORLD, &request);
    MPI_Barrier(WORLD);
    send_in(mode, form, count ? values : NULL, count, next);
    MPI_Wait(&request, &status);
    check_status(&status, previous, mode, count);
    CHECK_EQ(strays(got, count, previous + 1, 1), 0);
    CHECK_EQ(got[count], 0);
    MPI_Buffer_detach(&space, &size);
    free(space);
}

CASE(every_mode_and_form_delivers_every_size)
{
    int *values = ints(LONG_COUNT, me + 1, 1), *got = untouched(LONG_COUNT + 1);

    for (int mode = 0; mode < LENGTH(sends); mode++)
        for (enum form form = BLOCKING; form < FORMS; form++)
            for (int i = 0; i < LENGTH(counts); i++)
                pass_round(mode, form, values, got, counts[i]);
}

CASE(the_null_process_takes_and_gives_nothing)
{
    MPI_Status statuses[7];
    MPI_Request request;
    int got = UNTOUCHED, flag;

    for (int mode = 0; mode < LENGTH(sends); mode++)
        for (enum form form = BLOCKING; form < FORMS; form++)
            send_in(mode, form, &me, 1, MPI_PROC_NULL);
    memset(statuses, 1, sizeof statuses);
    MPI_Recv(&got, 1, MPI_INT, MPI_PROC_NULL, 5, WORLD, &statuses[0]);
    MPI_Irecv(&got, 1, MPI_INT, MPI_PROC_NULL, 5, WORLD, &request);
    MPI_Wait(&request, &statuses[1]);
    MPI_Probe(MPI_PROC_NULL, 5, WORLD, &statuses[2]);
    MPI_Iprobe(MPI_PROC_NULL, 5, WORLD, &flag, &statuses[3]);
    CHECK(flag);
    MPI_Sendrecv(&me, 1, MPI_INT, MPI_PROC_NULL, 5, &got, 1, MPI_INT, MPI_PROC_NULL, 5, WORLD,
                 &statuses[4]);
    MPI_Sendrecv_replace(&got, 1, MPI_INT, MPI_PROC_NULL, 5, MPI_PROC_NULL, 5, WORLD, &statuses[5]);
    MPI_Recv_init(&got, 1, MPI_INT, MPI_PROC_NULL, 5, WORLD, &request);
    MPI_Start(&request);
    MPI_Wait(&request, &statuses[6]);
    MPI_Request_free(&request);
    for (int i = 0; i < 6; i++)
        check_status(&statuses[i], MPI_PROC_NULL, MPI_ANY_TAG, 0);
    EXCEPT_ON_MPICH("its persistent receive gives an empty status") {
        check_status(&statuses[6], MPI_PROC_NULL, MPI_ANY_TAG, 0);
    }
    CHECK_EQ(got, UNTOUCHED);
}

CASE(a_shift_along_a_line_leaves_the_first_rank_as_it_was)
{
    int value = me;

    MPI_Sendrecv_replace(&value, 1, MPI_INT, next ? next : MPI_PROC_NULL, 0,
                         me ? previous : MPI_PROC_NULL, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK_EQ(value, me ? previous : 0);
}

static void check_replaced(const int *values, int count)
{
    for (int i = 0; i < 2 * count; i++)
        CHECK_EQ(values[i], (i % 2 ? me : previous) + i);
}

CASE(sending_and_receiving_at_once_cannot_deadlock)
{
    for (int i = 0; i < LENGTH(counts); i++) {
        int count = counts[i], *values = ints(2 * count, me, 1), *got = untouched(count);
        MPI_Status status;

        MPI_Sendrecv(values, count, MPI_INT, next, 3, got, count, MPI_INT, previous, 3, WORLD,
                     &status);
        CHECK_EQ(strays(got, count, previous, 1), 0);
        check_status(&status, previous, 3, count);
        MPI_Sendrecv_replace(values, count, spaced_int(), next, 4, previous, 4, WORLD, &status);
        check_replaced(values, count);
        check_status(&status, previous, 4, count);
    }
}

CASE(one_request_sends_and_receives)
{
    for (int i = 0; i < LENGTH(counts); i++) {
        int count = counts[i], *values = ints(2 * count, me, 1), *got = untouched(count);
        MPI_Request request;
        MPI_Status status;

        MPI_Isendrecv(values, count, MPI_INT, next, 3, got, count, MPI_INT, previous, 3, WORLD,
                      &request);
        MPI_Wait(&request, &status);
        CHECK_EQ(strays(got, count, previous, 1), 0);
        EXCEPT_ON_MPICH("it gives no status, and garbles a replaced type with gaps") {
            check_status(&status, previous, 3, count);
            MPI_Isendrecv_replace(values, count, spaced_int(), next, 4, previous, 4, WORLD,
                                  &request);
            MPI_Wait(&request, &status);
            check_replaced(values, count);
            check_status(&status, previous, 4, count);
        }
    }
}

CASE(messages_from_one_rank_keep_their_order_under_wildcards)
{
    int *values = ints(LONG_COUNT, me, 0), *got = untouched(LONG_COUNT), *seen = ints(ranks, 0, 0);
    MPI_Request requests[LENGTH(counts)];
    MPI_Status status;

    for (int i = 0; i < LENGTH(counts); i++)
        MPI_Isend(values, counts[LENGTH(counts) - 1 - i], MPI_INT, 0, i, WORLD, &requests[i]);
    for (int i = 0; me == 0 && i < ranks * LENGTH(counts); i++) {
        MPI_Recv(got, LONG_COUNT, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &status);
        CHECK_EQ(status.MPI_TAG, seen[status.MPI_SOURCE]++);
        CHECK_EQ(strays(got, count_of(&status, MPI_INT), status.MPI_SOURCE, 0), 0);
    }
    MPI_Waitall(LENGTH(requests), requests, MPI_STATUSES_IGNORE);
}

CASE(a_synchronous_send_waits_for_its_receive)
{
    MPI_Request request;
    int flag, got;

    MPI_Issend(&me, 1, MPI_INT, next, 0, WORLD, &request);
    MPI_Probe(previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Barrier(WORLD);
    MPI_Test(&request, &flag, MPI_STATUS_IGNORE);
    CHECK(!flag);
    MPI_Barrier(WORLD);
    MPI_Recv(&got, 1, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
}

CASE(a_probe_tells_the_size_and_leaves_the_message)
{
    for (int i = 0; i < LENGTH(counts); i++) {
        int count = counts[i], *got = untouched(count), flag;
        MPI_Request request;
        MPI_Status status;

        MPI_Isend(ints(count, me, 1), count, MPI_INT, next, i, WORLD, &request);
        do
            MPI_Iprobe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &flag, &status);
        while (!flag);
        check_status(&status, previous, i, count);
        MPI_Probe(previous, i, WORLD, &status);
        CHECK_EQ(count_of(&status, MPI_BYTE), count * (int)sizeof(int));
        MPI_Iprobe(previous, 99, WORLD, &flag, MPI_STATUS_IGNORE);
        CHECK(!flag);
        MPI_Recv(got, count, MPI_INT, previous, i, WORLD, MPI_STATUS_IGNORE);
        CHECK_EQ(strays(got, count, previous, 1), 0);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
    }
}

CASE(a_matched_message_is_hidden_from_other_receives)
{
    int *got = untouched(LONG_COUNT), flag;
    MPI_Request requests[3];
    MPI_Message first, second;
    MPI_Status status;

    MPI_Isend(ints(LONG_COUNT, me, 1), LONG_COUNT, MPI_INT, next, 1, WORLD, &requests[0]);
    MPI_Isend(&me, 1, MPI_INT, next, 1, WORLD, &requests[1]);
    MPI_Mprobe(previous, 1, WORLD, &first, &status);
    check_status(&status, previous, 1, LONG_COUNT);
    do
        MPI_Improbe(MPI_ANY_SOURCE, MPI_ANY_TAG, WORLD, &flag, &second, &status);
    while (!flag);
    check_status(&status, previous, 1, 1);
    MPI_Iprobe(previous, 1, WORLD, &flag, &status);
    CHECK(!flag);
    MPI_Mrecv(got, 1, MPI_INT, &second, &status);
    check_status(&status, previous, 1, 1);
    MPI_Imrecv(got, LONG_COUNT, MPI_INT, &first, &requests[2]);
    CHECK(first == MPI_MESSAGE_NULL && second == MPI_MESSAGE_NULL);
    MPI_Waitall(3, requests, MPI_STATUSES_IGNORE);
    CHECK_EQ(strays(got, LONG_COUNT, previous, 1), 0);
}

CASE(the_null_process_has_a_message_of_its_own)
{
    MPI_Message message;
    MPI_Request request;
    MPI_Status status;
    int flag;

    MPI_Mprobe(MPI_PROC_NULL, 0, WORLD, &message, &status);
    CHECK_EQ(message, MPI_MESSAGE_NO_PROC);
    MPI_Mrecv(&flag, 1, MPI_INT, &message, &status);
    CHECK_EQ(message, MPI_MESSAGE_NULL);
    check_status(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
    MPI_Improbe(MPI_PROC_NULL, 0, WORLD, &flag, &message, &status);
    CHECK(flag && message == MPI_MESSAGE_NO_PROC);
    MPI_Imrecv(&flag, 1, MPI_INT, &message, &request);
    MPI_Wait(&request, &status);
    check_status(&status, MPI_PROC_NULL, MPI_ANY_TAG, 0);
}

CASE(a_single_completion_leaves_the_error_field_alone)
{
    MPI_Status status = {.MPI_ERROR = UNTOUCHED};
    MPI_Request request;

    MPI_Isend(NULL, 0, MPI_INT, next, 0, WORLD, &request);
    MPI_Recv(NULL, 0, MPI_DOUBLE, previous, 0, WORLD, &status);
    MPI_Wait(&request, &status);
    CHECK_EQ(status.MPI_ERROR, UNTOUCHED);
}

CASE(a_status_gives_back_what_was_set)
{
    MPI_Status status = {0};
    int fields[4];
    MPI_Count elements;

    MPI_Status_set_source(&status, 3);
    MPI_Status_set_tag(&status, 4);
    MPI_Status_set_error(&status, MPI_ERR_TAG);
    MPI_Status_set_cancelled(&status, 1);
    MPI_Status_set_elements(&status, MPI_INT, 6);
    MPI_Status_get_source(&status, &fields[0]);
    MPI_Status_get_tag(&status, &fields[1]);
    MPI_Status_get_error(&status, &fields[2]);
    MPI_Test_cancelled(&status, &fields[3]);
    CHECK_INTS(fields, 3, 4, MPI_ERR_TAG, 1);
    CHECK_EQ(count_of(&status, MPI_INT), 6);
    MPI_Status_set_elements_x(&status, MPI_INT, 1LL << 33);
    MPI_Get_elements_x(&status, MPI_INT, &elements);
    CHECK_EQ(elements, 1LL << 33);
}
