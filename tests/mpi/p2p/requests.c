/* Completing, restarting, cancelling and freeing requests. */
#include "cases.h"

static void check_empty(const MPI_Status *status)
{
    int cancelled;

    MPI_Test_cancelled(status, &cancelled);
    CHECK_INTS(((int[]){status->MPI_SOURCE, status->MPI_TAG, count_of(status, MPI_INT), cancelled}),
               MPI_ANY_SOURCE, MPI_ANY_TAG, 0, 0);
}

static MPI_Status *spoiled(void)
{
    return memset(zeroed(3 * sizeof(MPI_Status)), 1, 3 * sizeof(MPI_Status));
}

static void check_nothing_is_active(int count, MPI_Request *requests)
{
    int flags[4] = {0}, answers[6] = {0}, indices[2];
    MPI_Status *any = spoiled(), *waited = spoiled(), *tested = spoiled(), *asked = spoiled();

    MPI_Waitany(count, requests, &answers[0], &any[0]);
    MPI_Testany(count, requests, &answers[1], &flags[0], &any[1]);
    MPI_Request_get_status_any(count, requests, &answers[2], &flags[1], &any[2]);
    MPI_Waitsome(count, requests, &answers[3], indices, spoiled());
    MPI_Testsome(count, requests, &answers[4], indices, spoiled());
    MPI_Request_get_status_some(count, requests, &answers[5], indices, spoiled());
    MPI_Waitall(count, requests, waited);
    MPI_Testall(count, requests, &flags[2], tested);
    MPI_Request_get_status_all(count, requests, &flags[3], asked);
    CHECK_INTS(flags, 1, 1, 1, 1);
    CHECK_EQ(strays(answers, LENGTH(answers), MPI_UNDEFINED, 0), 0);
    for (int i = 0; i < 3; i++)
        check_empty(&any[i]);
    for (int i = 0; i < count; i++) {
        check_empty(&waited[i]);
        check_empty(&tested[i]);
        check_empty(&asked[i]);
    }
}

static void check_is_complete_and_empty(MPI_Request request)
{
    MPI_Request before = request;
    MPI_Status *statuses = spoiled();
    int flags[2] = {0};

    MPI_Wait(&request, &statuses[0]);
    MPI_Test(&request, &flags[0], &statuses[1]);
    MPI_Request_get_status(request, &flags[1], &statuses[2]);
    CHECK_INTS(flags, 1, 1);
    CHECK_EQ(request, before);
    for (int i = 0; i < 3; i++)
        check_empty(&statuses[i]);
}

CASE(null_and_inactive_requests_are_complete_in_every_form)
{
    MPI_Request requests[2] = {MPI_REQUEST_NULL};
    int got;

    check_is_complete_and_empty(MPI_REQUEST_NULL);
    check_nothing_is_active(0, requests);
    MPI_Recv_init(&got, 1, MPI_INT, previous, 0, WORLD, &requests[1]);
    for (int round = 0; round < 2; round++) {
        check_is_complete_and_empty(requests[1]);
        check_nothing_is_active(2, requests);
        MPI_Start(&requests[1]);
        MPI_Send(&round, 1, MPI_INT, next, 0, WORLD);
        MPI_Wait(&requests[1], MPI_STATUS_IGNORE);
        CHECK_EQ(got, round);
    }
    MPI_Request_free(&requests[1]);
}

enum form {
    WAIT_ANY,
    TEST_ANY,
    WAIT_SOME,
    TEST_SOME,
    FORMS
};

/* Completes the one request of three that can complete, and gives its index. */
static int complete_one(enum form form, MPI_Request requests[3], MPI_Status statuses[3])
{
    int done = form == WAIT_ANY, indices[3];

    do {
        if (form == WAIT_ANY)
            MPI_Waitany(3, requests, indices, statuses);
        else if (form == TEST_ANY)
            MPI_Testany(3, requests, indices, &done, statuses);
        else
            (form == WAIT_SOME ? MPI_Waitsome : MPI_Testsome)(3, requests, &done, indices,
                                                              statuses);
    } while (!done);
    CHECK_EQ(done, 1);
    return indices[0];
}

CASE(any_and_some_complete_only_what_has_arrived)
{
    for (enum form form = WAIT_ANY; form < FORMS; form++) {
        MPI_Request requests[3];
        MPI_Status statuses[3];
        int got[3];

        MPI_Recv_init(&got[0], 1, MPI_INT, previous, 0, WORLD, &requests[0]);
        MPI_Irecv(&got[1], 1, MPI_INT, previous, 1, WORLD, &requests[1]);
        MPI_Recv_init(&got[2], 1, MPI_INT, previous, 2, WORLD, &requests[2]);
        MPI_Start(&requests[2]);
        for (int tag = 2; tag > 0; tag--) {
            MPI_Send(&tag, 1, MPI_INT, next, tag, WORLD);
            CHECK_EQ(complete_one(form, requests, statuses), tag);
            CHECK_EQ(statuses[0].MPI_TAG, tag);
            CHECK_EQ(got[tag], tag);
            MPI_Barrier(WORLD);
        }
        CHECK_EQ(requests[1], MPI_REQUEST_NULL);
        MPI_Request_free(&requests[0]);
        MPI_Request_free(&requests[2]);
    }
}

CASE(asking_and_an_unfinished_testall_change_no_request)
{
    MPI_Request requests[2];
    MPI_Status statuses[2];
    int got[2], flag, index, indices[2];

    for (int i = 0; i < 2; i++)
        MPI_Irecv(&got[i], 1, MPI_INT, previous, i, WORLD, &requests[i]);
    MPI_Testany(2, requests, &index, &flag, statuses);
    CHECK(!flag && index == MPI_UNDEFINED);
    MPI_Testsome(2, requests, &flag, indices, statuses);
    CHECK_EQ(flag, 0);
    MPI_Barrier(WORLD);

    MPI_Send(&me, 1, MPI_INT, next, 1, WORLD);
    do
        MPI_Request_get_status(requests[1], &flag, statuses);
    while (!flag);
    CHECK_EQ(got[1], previous);
    MPI_Request_get_status_any(2, requests, &index, &flag, statuses);
    CHECK(flag && index == 1 && statuses[0].MPI_TAG == 1);
    MPI_Request_get_status_some(2, requests, &flag, indices, statuses);
    CHECK(flag == 1 && indices[0] == 1);
    MPI_Request_get_status_all(2, requests, &flag, statuses);
    CHECK(!flag);
    MPI_Testall(2, requests, &flag, statuses);
    CHECK(!flag && requests[1] != MPI_REQUEST_NULL);
    MPI_Barrier(WORLD);

    MPI_Send(&me, 1, MPI_INT, next, 0, WORLD);
    while (!flag)
        MPI_Testall(2, requests, &flag, statuses);
    CHECK(statuses[0].MPI_TAG == 0 && statuses[1].MPI_TAG == 1);
    CHECK(requests[0] == MPI_REQUEST_NULL && requests[1] == MPI_REQUEST_NULL);
}

CASE(a_persistent_request_outlives_its_type_and_communicator)
{
    int out[3] = {me}, in[2];
    MPI_Request requests[2];
    MPI_Datatype type;
    MPI_Comm comm;

    MPI_Comm_dup(WORLD, &comm);
    MPI_Type_vector(2, 1, 2, MPI_INT, &type);
    MPI_Type_commit(&type);
    MPI_Send_init(out, 1, type, next, 0, comm, &requests[0]);
    MPI_Recv_init(in, 2, MPI_INT, MPI_ANY_SOURCE, MPI_ANY_TAG, comm, &requests[1]);
    MPI_Type_free(&type);
    MPI_Comm_free(&comm);
    for (out[2] = 0; out[2] < 5; out[2]++) {
        MPI_Startall(2, requests);
        MPI_Waitall(2, requests, MPI_STATUSES_IGNORE);
        CHECK_INTS(in, previous, out[2]);
    }
    MPI_Request_free(&requests[0]);
    MPI_Request_free(&requests[1]);
}

CASE(a_freed_send_is_still_delivered)
{
    int *got = untouched(LONG_COUNT);
    MPI_Request request;

    MPI_Isend(ints(LONG_COUNT, me, 1), LONG_COUNT, MPI_INT, next, 0, WORLD, &request);
    MPI_Request_free(&request);
    CHECK_EQ(request, MPI_REQUEST_NULL);
    MPI_Send_init(&me, 1, MPI_INT, next, 1, WORLD, &request);
    MPI_Start(&request);
    MPI_Request_free(&request);
    MPI_Recv(got, LONG_COUNT, MPI_INT, previous, 0, WORLD, MPI_STATUS_IGNORE);
    CHECK_EQ(strays(got, LONG_COUNT, previous, 1), 0);
    MPI_Recv(got, 1, MPI_INT, previous, 1, WORLD, MPI_STATUS_IGNORE);
    CHECK_EQ(got[0], previous);
}

CASE(a_thousand_requests_complete_together)
{
    enum {
        MANY = 1000
    };
    MPI_Request *requests = zeroed(2 * sizeof(MPI_Request[MANY]));
    MPI_Status *statuses = zeroed(2 * sizeof(MPI_Status[MANY]));
    int *out = ints(MANY, me, 1), *in = untouched(MANY);

    for (int i = 0; i < MANY; i++) {
        MPI_Irecv(&in[i], 1, MPI_INT, previous, i, WORLD, &requests[i]);
        MPI_Isend(&out[MANY - 1 - i], 1, MPI_INT, next, MANY - 1 - i, WORLD, &requests[MANY + i]);
    }
    MPI_Waitall(2 * MANY, requests, statuses);
    CHECK_EQ(strays(in, MANY, previous, 1), 0);
    for (int i = 0; i < MANY; i++)
        CHECK_EQ(statuses[i].MPI_TAG, i);
}

static int ends_cancelled(MPI_Request *request)
{
    MPI_Status status;
    int cancelled;

    MPI_Wait(request, &status);
    MPI_Test_cancelled(&status, &cancelled);
    return cancelled;
}

CASE(a_cancelled_receive_takes_no_message)
{
    MPI_Request request;
    int got = UNTOUCHED;

    MPI_Irecv(&got, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD, &request);
    MPI_Cancel(&request);
    CHECK(ends_cancelled(&request));
    MPI_Recv_init(&got, 1, MPI_INT, previous, 0, WORLD, &request);
    MPI_Start(&request);
    MPI_Cancel(&request);
    CHECK(ends_cancelled(&request));
    CHECK_EQ(got, UNTOUCHED);
    MPI_Barrier(WORLD);

    MPI_Start(&request);
    MPI_Ssend(&me, 1, MPI_INT, next, 0, WORLD);
    MPI_Barrier(WORLD);
    MPI_Cancel(&request);
    CHECK(!ends_cancelled(&request));
    CHECK_EQ(got, previous);
    MPI_Request_free(&request);
}

CASE(a_send_is_either_cancelled_or_delivered)
{
    MPI_Request request;
    int cancelled, got;

    MPI_Isend(&me, 1, MPI_INT, next, 1, WORLD, &request);
    MPI_Cancel(&request);
    cancelled = ends_cancelled(&request);
    MPI_Sendrecv_replace(&cancelled, 1, MPI_INT, next, 0, previous, 0, WORLD, MPI_STATUS_IGNORE);
    if (!cancelled) {
        MPI_Recv(&got, 1, MPI_INT, previous, 1, WORLD, MPI_STATUS_IGNORE);
        CHECK_EQ(got, previous);
    }
    MPI_Iprobe(previous, 1, WORLD, &got, MPI_STATUS_IGNORE);
    CHECK(!got);
}

CASE(a_send_that_nobody_receives_can_be_cancelled)
{
    MPI_Request request;
    int found;

    EXCEPT_ON_MPICH("it never cancels a send, and would wait for ever") {
        MPI_Issend(ints(LONG_COUNT, 0, 1), LONG_COUNT, MPI_INT, next, 1, WORLD, &request);
        MPI_Cancel(&request);
        CHECK(ends_cancelled(&request));
        MPI_Barrier(WORLD);
        MPI_Iprobe(previous, 1, WORLD, &found, MPI_STATUS_IGNORE);
        CHECK(!found);
    }
}

struct calls {
    int queries, frees, cancels;
};

static int query(void *calls, MPI_Status *status)
{
    ((struct calls *)calls)->queries++;
    status->MPI_TAG = 42;
    MPI_Status_set_cancelled(status, 0);
    return MPI_Status_set_elements(status, MPI_INT, 3);
}

static int release(void *calls)
{
    ((struct calls *)calls)->frees++;
    return MPI_SUCCESS;
}

static int cancel(void *calls, int complete)
{
    ((struct calls *)calls)->cancels += !complete;
    return MPI_SUCCESS;
}

CASE(a_generalized_request_completes_when_the_program_says)
{
    struct calls calls = {0};
    MPI_Request request;
    MPI_Status status;
    int flag;

    MPI_Grequest_start(query, release, cancel, &calls, &request);
    MPI_Test(&request, &flag, &status);
    CHECK(!flag);
    MPI_Cancel(&request);
    MPI_Grequest_complete(request);
    MPI_Wait(&request, &status);
    CHECK_INTS(((int[]){calls.queries, calls.frees, calls.cancels}), 1, 1, 1);
    CHECK_EQ(status.MPI_TAG, 42);
    CHECK_EQ(count_of(&status, MPI_INT), 3);
}
