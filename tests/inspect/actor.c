/* Ranks that get stuck, fail or keep busy in known ways. The first argument names the scene. */
#include <mpjdev.h>

#include <err.h>
#include <pthread.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    LARGE_COUNT = 2000000
};

static int rank, size;
static long rounds;

static void check(int result)
{
    if (result != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());
}

static void send_to(int dest, int tag, int32_t value)
{
    check(mpjdev_send_array(MPJDEV_WORLD, &value, 1, MPJBUF_INT32, dest, tag));
}

static int32_t receive_from(int source, int tag)
{
    int32_t value;

    check(mpjdev_recv_array(MPJDEV_WORLD, &value, 1, MPJBUF_INT32, source, tag, NULL));
    return value;
}

static mpjdev_request_t *start_receives(int one, int other)
{
    static mpjdev_request_t requests[2];
    static int32_t values[2];

    check(mpjdev_irecv_array(MPJDEV_WORLD, &values[0], 1, MPJBUF_INT32, one, 1, &requests[0]));
    check(mpjdev_irecv_array(MPJDEV_WORLD, &values[1], 1, MPJBUF_INT32, other, 2, &requests[1]));
    return requests;
}

/* Ranks 0 and 1 wait for each other, and rank 4 for them. The others could be freed by rank 6. */
static void wait_in_every_way(void)
{
    static int32_t large[LARGE_COUNT];
    size_t index;

    if (rank == 0)
        receive_from(1, 5);
    else if (rank == 1)
        check(mpjdev_ssend_array(MPJDEV_WORLD, large, 3, MPJBUF_INT32, 0, 6));
    else if (rank == 2)
        check(mpjdev_send_array(MPJDEV_WORLD, large, LARGE_COUNT, MPJBUF_INT32, 3, 7));
    else if (rank == 3)
        check(mpjdev_probe(MPJDEV_WORLD, MPJDEV_ANY_SOURCE, 8, NULL));
    else if (rank == 4)
        check(mpjdev_wait_all(start_receives(0, 6), 2, NULL));
    else if (rank == 5)
        check(mpjdev_wait_any(start_receives(0, 6), 2, &index, NULL));
    pause();
}

static void seek_from_the_next(void)
{
    size_t found, index;

    check(mpjdev_find_done(start_receives((rank + 1) % size, (rank + 1) % size), 2, true, 1, &found,
                           &index));
}

static void wait_for_the_next(void)
{
    receive_from((rank + 1) % size, 0);
}

static void miss_a_barrier(void)
{
    if (rank == 0)
        check(mpjdev_barrier(MPJDEV_WORLD));
    receive_from(0, MPJDEV_ANY_TAG);
}

static bool is_stopped(pid_t pid)
{
    char path[32], state = 0;

    snprintf(path, sizeof path, "/proc/%d/stat", (int)pid);

    FILE *file = fopen(path, "r");
    if (!file || fscanf(file, "%*d %*s %c", &state) != 1)
        err(EXIT_FAILURE, "%s", path);
    fclose(file);
    return state == 'T';
}

static void finish_with_a_stopped_peer(void)
{
    if (rank == 1) {
        send_to(0, 0, getpid());
        receive_from(0, 0);
    }

    pid_t peer = receive_from(1, 0);

    kill(peer, SIGSTOP);
    while (!is_stopped(peer))
        sched_yield();
}

/* At any moment all ranks but one wait for the one before. With no rounds given, it never ends. */
static void pass_a_token(void)
{
    for (long round = 0; round < rounds || !rounds; round++) {
        if (rank > 0)
            receive_from(rank - 1, 3);
        send_to((rank + 1) % size, 3, 0);
        if (rank == 0)
            receive_from(size - 1, 3);
    }
}

static void pass_a_token_and_get_stuck(void)
{
    pass_a_token();
    wait_for_the_next();
}

static void *send_from_a_thread(void *unused)
{
    send_to(1, 1, 0);
    return unused;
}

/* Rank 1 gives up its second receive, which so ends on the library's own thread. Signals keep it
 * outside any call meanwhile. */
static void receive_in_the_background(void)
{
    sigset_t turn;
    siginfo_t from;
    pthread_t thread;

    sigemptyset(&turn);
    sigaddset(&turn, SIGUSR2);
    sigprocmask(SIG_BLOCK, &turn, NULL);
    if (rank == 0) {
        send_to(1, 0, getpid());
        sigwaitinfo(&turn, &from);
        pthread_create(&thread, NULL, send_from_a_thread, NULL);
        pthread_join(thread, NULL);
        check(mpjdev_ssend_array(MPJDEV_WORLD, &rank, 1, MPJBUF_INT32, 1, 2));
        kill(from.si_pid, SIGUSR2);
        return;
    }

    pid_t peer = receive_from(0, 0);
    mpjdev_request_t *requests = start_receives(0, 0);

    check(mpjdev_request_free(&requests[1]));
    kill(peer, SIGUSR2);
    sigwaitinfo(&turn, &from);
    check(mpjdev_wait(&requests[0], NULL));
}

static void let_the_last_abort(void)
{
    if (rank == size - 1) {
        printf("last words\n");
        mpjdev_abort(7);
    }
    pause();
}

static void await_the_end_of(int peer)
{
    if (mpjdev_probe(MPJDEV_WORLD, peer, 9, NULL) != MPJ_EPEER)
        errx(EXIT_FAILURE, "rank %d did not go", peer);
}

/* Each rank from the last down to 2 exits with its own number, once the one after it has gone. */
static void fail_in_turn(void)
{
    if (rank < size - 1)
        await_the_end_of(rank < 2 ? 2 : rank + 1);
    if (rank >= 2)
        _exit(rank);
    send_to(!rank, 0, rank);
    printf("%d heard %d\n", rank, receive_from(!rank, 0));
}

static void exit_just_after_init(void)
{
    if (rank == 1)
        _exit(3);
    await_the_end_of(1);
    _exit(rank == 0);
}

static void outlive_the_last(void)
{
    if (rank == 0) {
        receive_from(size - 1, 0);
        printf("ready\n");
        fflush(stdout);
        await_the_end_of(size - 1);
        printf("went on\n");
    } else if (rank == size - 1) {
        send_to(0, 0, 0);
        pause();
    }
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } scenes[] = {
        {"waits", wait_in_every_way},
        {"cycle", wait_for_the_next},
        {"seek", seek_from_the_next},
        {"barrier", miss_a_barrier},
        {"stopped", finish_with_a_stopped_peer},
        {"token", pass_a_token},
        {"token-then-cycle", pass_a_token_and_get_stuck},
        {"background", receive_in_the_background},
        {"abort", let_the_last_abort},
        {"fail", fail_in_turn},
        {"exit", exit_just_after_init},
        {"outlive", outlive_the_last},
    };

    check(mpjdev_init());
    rank = mpjdev_id(MPJDEV_WORLD);
    size = mpjdev_size(MPJDEV_WORLD);
    rounds = argc > 2 ? strtol(argv[2], NULL, 10) : 0;
    for (size_t i = 0; i < sizeof scenes / sizeof *scenes; i++)
        if (argc > 1 && strcmp(argv[1], scenes[i].name) == 0)
            scenes[i].play();
    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
