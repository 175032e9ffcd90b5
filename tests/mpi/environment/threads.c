/* Several threads of each rank in the library at once. */
#include "cases.h"

#include <pthread.h>
#include <time.h>

enum {
    THREADS = 4,
    ROUNDS = 50
};

static MPI_Comm comms[THREADS];

static void in_threads(void *(*work)(void *))
{
    pthread_t threads[THREADS];
    int *numbers = ints(THREADS, 0, 1);

    for (int i = 0; i < THREADS; i++)
        CHECK_EQ(pthread_create(&threads[i], NULL, work, &numbers[i]), 0);
    for (int i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
}

CASE_AT(BEFORE_INIT, the_program_asks_for_every_freedom)
{
    thread_level = MPI_THREAD_MULTIPLE;
}

static void *deny_being_main(void *number)
{
    int flag;

    MPI_Is_thread_main(&flag);
    CHECK(!flag);
    return number;
}

CASE(only_the_thread_that_called_init_is_main)
{
    int flag, level;

    MPI_Query_thread(&level);
    CHECK_EQ(level, MPI_THREAD_MULTIPLE);
    CHECK_EQ(thread_level, MPI_THREAD_MULTIPLE);
    MPI_Is_thread_main(&flag);
    CHECK(flag);
    in_threads(deny_being_main);
}

static void *pass_round_with_new_types(void *number)
{
    int tag = *(int *)number;

    for (int round = 0; round < ROUNDS; round++) {
        int out[3] = {me, 0, round}, in[2];
        MPI_Request request;
        MPI_Datatype type;

        MPI_Type_vector(2, 1, 2, MPI_INT, &type);
        MPI_Type_commit(&type);
        MPI_Isend(out, 1, type, next, tag, WORLD, &request);
        MPI_Type_free(&type);
        MPI_Recv(in, 2, MPI_INT, previous, tag, WORLD, MPI_STATUS_IGNORE);
        MPI_Wait(&request, MPI_STATUS_IGNORE);
        CHECK_INTS(in, previous, round);
    }
    return NULL;
}

CASE(each_thread_keeps_the_order_of_its_messages)
{
    in_threads(pass_round_with_new_types);
}

static void *take_whatever_comes(void *number)
{
    int length = *(int *)number + 1, out[THREADS] = {length}, in[THREADS];

    for (int round = 0; round < ROUNDS; round++) {
        MPI_Message message;
        MPI_Status status;

        MPI_Bsend(out, length, MPI_INT, next, 0, WORLD);
        MPI_Mprobe(MPI_ANY_SOURCE, 0, WORLD, &message, &status);
        MPI_Mrecv(in, count_of(&status, MPI_INT), MPI_INT, &message, &status);
        CHECK_EQ(count_of(&status, MPI_INT), in[0]);
    }
    return NULL;
}

CASE(threads_share_the_send_buffer_and_never_steal_a_matched_message)
{
    count_t size = THREADS * ROUNDS * (MPI_BSEND_OVERHEAD + THREADS * sizeof(int));
    void *space = zeroed((size_t)size);

    MPI_Buffer_attach(space, size);
    in_threads(take_whatever_comes);
    MPI_Buffer_detach(&space, &size);
}

static void *reduce_on_new_communicators(void *number)
{
    int mine = *(int *)number, sum, key, flag, *value;

    for (int round = 0; round < 3; round++) {
        MPI_Comm copy;

        MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &key, NULL);
        MPI_Comm_set_attr(comms[mine], key, number);
        MPI_Comm_dup(comms[mine], &copy);
        MPI_Allreduce(&mine, &sum, 1, MPI_INT, MPI_SUM, copy);
        CHECK_EQ(sum, mine * ranks);
        MPI_Comm_get_attr(copy, key, &value, &flag);
        CHECK(flag && value == number);
        MPI_Comm_free(&copy);
        MPI_Comm_free_keyval(&key);
    }
    return NULL;
}

CASE(threads_make_and_use_communicators_at_once)
{
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_dup(WORLD, &comms[i]);
    in_threads(reduce_on_new_communicators);
    for (int i = 0; i < THREADS; i++)
        MPI_Comm_free(&comms[i]);
}

static int describe_nothing(void *state, MPI_Status *status)
{
    (void)state;
    return MPI_Status_set_cancelled(status, 0);
}

static int release_nothing(void *state)
{
    (void)state;
    return MPI_SUCCESS;
}

static int cancel_nothing(void *state, int complete)
{
    (void)state, (void)complete;
    return MPI_SUCCESS;
}

static MPI_Request awaited[2];

/* The first thread waits, each time for something that the second does only once it is told. */
static void *wait_or_release(void *number)
{
    MPI_Request requests[3] = {awaited[0], awaited[1], MPI_REQUEST_NULL};
    int index;

    for (int i = 0; i < 2; i++)
        if (*(int *)number == 0) {
            MPI_Send(NULL, 0, MPI_INT, 0, 1, MPI_COMM_SELF);
            MPI_Waitany(3, requests, &index, MPI_STATUS_IGNORE);
            CHECK_EQ(index, i);
        } else if (*(int *)number == 1) {
            MPI_Recv(NULL, 0, MPI_INT, 0, 1, MPI_COMM_SELF, MPI_STATUS_IGNORE);
            if (i == 0)
                MPI_Grequest_complete(requests[0]);
            else
                MPI_Ssend(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF);
        }
    return NULL;
}

CASE(one_thread_ends_the_wait_of_another)
{
    MPI_Grequest_start(describe_nothing, release_nothing, cancel_nothing, NULL, &awaited[0]);
    MPI_Irecv(NULL, 0, MPI_INT, 0, 0, MPI_COMM_SELF, &awaited[1]);
    in_threads(wait_or_release);
}

static MPI_Request unanswered;
static bool waits_for_all;

/* The pause only makes it likely that the wait has begun; the case holds in either order. */
static void *wait_or_cancel(void *number)
{
    MPI_Status status;
    int is_cancelled;

    if (*(int *)number == 0) {
        if (waits_for_all)
            MPI_Waitall(1, &unanswered, &status);
        else
            MPI_Wait(&unanswered, &status);
        MPI_Test_cancelled(&status, &is_cancelled);
        CHECK(is_cancelled && unanswered == MPI_REQUEST_NULL);
    } else if (*(int *)number == 1) {
        nanosleep(&(struct timespec){.tv_nsec = 30000000}, NULL);
        MPI_Cancel(&unanswered);
    }
    return NULL;
}

/* MPI_Waitall comes first, so that it meets the program's first cancellation. */
CASE(one_thread_cancels_what_another_waits_for)
{
    for (int i = 0; i < 2; i++) {
        waits_for_all = i == 0;
        MPI_Irecv(NULL, 0, MPI_INT, 0, 2, MPI_COMM_SELF, &unanswered);
        in_threads(wait_or_cancel);
    }
}

static int contested_key, deletions[3];

static void *set_the_second_value(void *unused)
{
    MPI_Comm_set_attr(MPI_COMM_SELF, contested_key, &deletions[1]);
    return unused;
}

/* While the first value is being deleted, another thread replaces it too. */
static int count_deletion(MPI_Comm comm, int key, void *value, void *state)
{
    pthread_t other;

    (void)comm, (void)key, (void)state;
    if (++*(int *)value == 1 && value == &deletions[0]) {
        CHECK_EQ(pthread_create(&other, NULL, set_the_second_value, NULL), 0);
        pthread_join(other, NULL);
    }
    return MPI_SUCCESS;
}

CASE(each_value_is_deleted_once_when_threads_replace_it_together)
{
    EXCEPT_ON_MPICH("its delete callbacks may not wait for another thread's call") {
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, count_deletion, &contested_key, NULL);
        MPI_Comm_set_attr(MPI_COMM_SELF, contested_key, &deletions[0]);
        MPI_Comm_set_attr(MPI_COMM_SELF, contested_key, &deletions[2]);
        MPI_Comm_delete_attr(MPI_COMM_SELF, contested_key);
        MPI_Comm_free_keyval(&contested_key);
        CHECK_INTS(deletions, 1, 1, 1);
    }
}
