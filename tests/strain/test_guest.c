/* The library and its host program leave each other's signals, children and descriptors alone. */
#include "board.h"
#include "observe.h"
#include "pacing.h"

#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>
#include <uv.h>

/* ---- Signals ---- */

struct signal_state {
    struct sigaction actions[NSIG];
    sigset_t blocked;
};

static struct signal_state signal_state(void)
{
    struct signal_state state = {0};

    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &state.actions[number]);
    pthread_sigmask(SIG_BLOCK, NULL, &state.blocked);
    return state;
}

static void assert_signals_are_as(const struct signal_state *before)
{
    struct signal_state now = signal_state();

    for (int number = 1; number < NSIG; number++)
        ck_assert_msg(now.actions[number].sa_handler == before->actions[number].sa_handler &&
                          now.actions[number].sa_flags == before->actions[number].sa_flags &&
                          sigismember(&now.blocked, number) ==
                              sigismember(&before->blocked, number),
                      "the handling of signal %d has changed", number);
}

JOB_TEST(signal_handlers_and_the_mask_stay_as_they_were, 2, .own_init = true, .silent = true)
{
    block_wake_signal();

    struct signal_state before = signal_state();
    ASSERT_OK(mpjdev_init());
    exchange_on_every_path(rank);
    assert_signals_are_as(&before);
    ASSERT_OK(mpjdev_finish());
    assert_signals_are_as(&before);
}

/* They are blocked only after init, and each would end the process if another thread took it. */
JOB_TEST(the_helper_thread_takes_no_signal, 2)
{
    const int fatal[] = {SIGHUP, SIGINT, SIGTERM, SIGALRM, SIGPIPE, SIGUSR1, SIGUSR2, SIGRTMIN};
    sigset_t one;

    exchange_on_every_path(rank);
    for (size_t i = 0; i < COUNT_OF(fatal); i++) {
        sigemptyset(&one);
        sigaddset(&one, fatal[i]);
        pthread_sigmask(SIG_BLOCK, &one, NULL);
        ck_assert_int_eq(kill(getpid(), fatal[i]), 0);
        ASSERT_OK(mpjdev_barrier(WORLD));
        stay_silent_until(one);
    }
}

static atomic_int interruptions;

static void count_interruption(int number)
{
    (void)number;
    interruptions++;
}

static void interrupt_every(suseconds_t microseconds)
{
    struct timeval period = {.tv_usec = microseconds};

    ASSERT_EQUAL(sigaction(SIGALRM, &(struct sigaction){.sa_handler = count_interruption}, NULL),
                 0);
    ASSERT_EQUAL(setitimer(ITIMER_REAL, &(struct itimerval){period, period}, NULL), 0);
}

JOB_TEST(a_storm_of_signals_disturbs_nothing, 2, .own_init = true, .slow_paths = true,
         .silent = true)
{
    interrupt_every(100);
    /* Rank 0 is interrupted in init, since rank 1 comes late. */
    while (rank == 1 && interruptions < 200)
        dawdle(1000);
    ASSERT_OK(mpjdev_init());
    exchange_on_every_path(rank);
    for (int until = interruptions + 200; rank == 1 && interruptions < until;)
        dawdle(1000);
    ASSERT_OK(mpjdev_barrier(WORLD));
    ASSERT_OK(mpjdev_finish());
    interrupt_every(0);
}

/* ---- Descriptors ---- */

static int launcher_descriptor(void)
{
    const char *text = getenv("PMI_FD");

    ck_assert_ptr_nonnull(text);
    return (int)strtol(text, NULL, 10);
}

/* With its first loop libuv opens a pipe, which it keeps for the whole process. */
static void warm_up_libuv(void)
{
    uv_loop_t loop;

    ck_assert_int_eq(uv_loop_init(&loop), 0);
    ck_assert_int_eq(uv_loop_close(&loop), 0);
}

JOB_TEST(finish_closes_every_descriptor_of_the_library_and_no_other, 2, .own_init = true)
{
    warm_up_libuv();

    struct descriptors before = open_descriptors();
    int launcher = launcher_descriptor();

    ASSERT_OK(mpjdev_init());
    exchange_on_every_path(rank);
    ASSERT_OK(mpjdev_finish());

    struct descriptors after = open_descriptors();
    before.bits[launcher / 64] &= ~((uint64_t)1 << launcher % 64);
    for (size_t i = 0; i < COUNT_OF(after.bits); i++)
        ck_assert_uint_eq(after.bits[i], before.bits[i]);
}

JOB_TEST(standard_streams_may_be_closed_written_to_and_reopened, 2, .own_init = true)
{
    int saved = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 3);

    for (int fd = 0; fd <= STDERR_FILENO; fd++)
        close(fd);
    ASSERT_OK(mpjdev_init());
    exchange_on_every_path(rank);

    int written = 0;
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        written += write(fd, "a stray line of output\n", 23) > 0;
        dup2(saved, fd);
    }
    ck_assert_msg(!written, "output meant for a closed stream went somewhere");
    exchange_on_every_path(rank);
    ASSERT_OK(mpjdev_finish());
}

JOB_TEST(a_rank_whose_wrapper_closed_the_launchers_descriptor_is_told, 1, .own_init = true)
{
    close(launcher_descriptor());
    ASSERT_FAILS(mpjdev_init(), MPJ_ELAUNCHER, "wrapper");
}

/* ---- Children ---- */

JOB_TEST(a_program_run_by_system_inherits_nothing_and_is_its_own_job, 2, .own_init = true)
{
    /* Check's own files are not the library's to close. */
    for (int fd = 3, launcher = launcher_descriptor(); fd < 4096; fd++)
        if (fd != launcher)
            fcntl(fd, F_SETFD, FD_CLOEXEC);
    ASSERT_OK(mpjdev_init());
    exchange_on_every_path(rank);
    ck_assert_int_eq(setenv("BYSTANDER", BYSTANDER, 1), 0);
    ck_assert_int_eq(system("\"$BYSTANDER\""), 0);
    exchange_on_every_path(rank);
    ASSERT_OK(mpjdev_finish());
}

static void overwrite_and_free(struct parcel *parcel)
{
    ASSERT_OK(mpjbuf_clear(parcel->buf));
    mpjbuf_write_section(parcel->buf, payload(MIB, 99), MIB);
    ASSERT_OK(mpjbuf_commit(parcel->buf));
    parcel_free(parcel);
}

/* In the child, the leak sanitizer remarks on the thread that is missing. */
JOB_TEST(a_forked_child_is_outside_the_job_and_may_do_as_it_likes, 2, .silent = !SANITIZED)
{
    struct parcel kept = parcel_filled(IN_SHARED_BUFFER, MIB, 5);
    struct parcel out = parcel_isend(IN_SHARED_BUFFER, MIB, (size_t)rank, 1 - rank, TAG);
    struct parcel in = parcel_irecv(IN_PLAIN_BUFFER, 0, 1 - rank, TAG);
    mpjdev_status_t status = parcel_wait(&in);
    int child_status;

    parcel_wait(&out);
    fflush(NULL);

    pid_t child = fork();
    if (child == 0) {
        ASSERT_EQUAL(mpjdev_send(WORLD, out.buf, 1 - rank, TAG), MPJ_ESTATE);
        ASSERT_EQUAL(mpjdev_recv(WORLD, in.buf, 1 - rank, TAG, NULL), MPJ_ESTATE);
        ASSERT_EQUAL(mpjdev_init(), MPJ_ESTATE);
        ASSERT_EQUAL(mpjdev_finish(), MPJ_ESTATE);
        parcel_assert(&in, &status, MIB, (size_t)(1 - rank));
        overwrite_and_free(&kept);
        overwrite_and_free(&out);
        overwrite_and_free(&in);
        exit(EXIT_SUCCESS);
    }
    ck_assert_int_eq(waitpid(child, &child_status, 0), child);
    ck_assert_int_eq(child_status, 0);
    parcel_free(&out);
    exchange_on_every_path(rank);
    parcel_assert(&kept, &status, MIB, 5);
    parcel_assert(&in, &status, MIB, (size_t)(1 - rank));
    parcel_free(&kept);
    parcel_free(&in);
}

JOB_TEST(a_forked_child_does_not_hide_its_parents_death, 2, .keep_going = true)
{
    sigset_t wake = block_wake_signal();

    ASSERT_OK(mpjdev_barrier(WORLD));
    if (rank == 1) {
        pid_t child = fork();

        if (child == 0) {
            sigwait(&wake, &(int){0});
            _exit(0);
        }
        ASSERT_OK(mpjdev_ssend_array(WORLD, &child, 1, MPJBUF_INT32, 0, TAG));
        die(EXITS_WITH_3);
    }

    int child = receive_int(1, TAG);
    ASSERT_FAILS(mpjdev_probe(WORLD, 1, TAG, NULL), MPJ_EPEER, "rank 1");
    wake_process(child);
}
