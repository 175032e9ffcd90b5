/* The PMI-1 client, against a thread that plays a launcher from a script. */
#include <pmi_client.h>
#include <suite.h>

#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

enum {
    PATIENT_MS = 60000
};

#define INIT "cmd=init pmi_version=1 pmi_subversion=1\n"
#define GET_MAPPING "cmd=get kvsname=job key=PMI_process_mapping\n"
#define GREETING                                                                                \
    INIT, "cmd=response_to_init rc=0 pmi_version=1 pmi_subversion=2\n", "cmd=get_my_kvsname\n", \
        "cmd=my_kvsname kvsname=job\n"
#define OPENING GREETING, GET_MAPPING, "cmd=get_result rc=0 value=(vector,(0,2,2))\n"

/* The launcher expects each request in one read, and writes each reply a byte at a time. When its
 * script ends, it closes the socket. An empty request stands for the rank closing its own. */
#define LAUNCHER(...) start_launcher((const char *const[]){__VA_ARGS__, NULL})

static int launcher_fd;
static pthread_t launcher;
static struct pmi_client pmi;

static void *play(void *script)
{
    for (const char *const *step = script; *step; step += 2) {
        char request[1025] = "";

        ck_assert_int_ge(read(launcher_fd, request, sizeof request - 1), 0);
        ck_assert_str_eq(request, step[0]);
        for (const char *byte = step[1]; *byte; byte++)
            send(launcher_fd, byte, 1, MSG_NOSIGNAL);
    }
    close(launcher_fd);
    return NULL;
}

static void pose_as_rank_2_of_5(int fd)
{
    char number[16];

    snprintf(number, sizeof number, "%d", fd);
    clearenv();
    setenv("PMI_FD", number, 1);
    setenv("PMI_RANK", "2", 1);
    setenv("PMI_SIZE", "5", 1);
}

static void start_launcher(const char *const script[])
{
    int ends[2];

    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    launcher_fd = ends[0];
    pose_as_rank_2_of_5(ends[1]);
    ck_assert_int_eq(pthread_create(&launcher, NULL, play, (void *)script), 0);
}

static void await_end_of_script(void)
{
    pthread_join(launcher, NULL);
}

static void assert_opens_alone(void)
{
    struct pmi_client alone;

    ASSERT_OK(pmi_open(&alone, PATIENT_MS));
    ck_assert(alone.fd == -1 && alone.rank == 0 && alone.size == 1 && alone.ranks_on_host == 1);
    ASSERT_OK(pmi_barrier(&alone));
    ASSERT_OK(pmi_finalize(&alone));
}

TEST(a_rank_learns_its_place_trades_a_value_and_finalizes)
{
    char value[8];

    LAUNCHER(OPENING, "cmd=put kvsname=job key=k value=a=b\n", "cmd=put_result rc=0\n",
             "cmd=barrier_in\n", "cmd=barrier_out\n", "cmd=get kvsname=job key=j\n",
             "cmd=get_result value=1234567 found=TRUE rc=0\n", "cmd=finalize\n",
             "cmd=finalize_ack\n", "", "");
    ASSERT_OK(pmi_open(&pmi, PATIENT_MS));
    ck_assert(pmi.rank == 2 && pmi.size == 5 && pmi.ranks_on_host == 2);
    ck_assert_int_eq(pmi.launcher, getpid());
    ASSERT_OK(pmi_put(&pmi, "k", "a=b"));
    ASSERT_OK(pmi_barrier(&pmi));
    ASSERT_OK(pmi_get(&pmi, "j", value, sizeof value));
    ck_assert_str_eq(value, "1234567");
    ASSERT_OK(pmi_finalize(&pmi));
    await_end_of_script();
}

TEST(children_inherit_neither_the_socket_nor_the_job)
{
    LAUNCHER(OPENING);
    ASSERT_OK(pmi_open(&pmi, PATIENT_MS));
    await_end_of_script();
    ck_assert_int_eq(fcntl(pmi.fd, F_GETFD), FD_CLOEXEC);
    setenv("SLURM_STEP_NUM_TASKS", "5", 1);
    assert_opens_alone();
}

TEST(without_a_mapping_every_rank_counts_as_local)
{
    LAUNCHER(GREETING, GET_MAPPING, "cmd=get_result rc=-1 msg=not_found value=unknown\n");
    ASSERT_OK(pmi_open(&pmi, PATIENT_MS));
    ck_assert_int_eq(pmi.ranks_on_host, 5);
    await_end_of_script();
}

TEST(a_missing_or_oversized_value_is_an_error_and_the_next_call_works)
{
    char value[4];

    LAUNCHER(OPENING, "cmd=get kvsname=job key=a\n", "cmd=get_result rc=-1 value=unknown\n",
             "cmd=get kvsname=job key=b\n", "cmd=get_result value=1234\n", "cmd=barrier_in\n",
             "cmd=barrier_out\n");
    ASSERT_OK(pmi_open(&pmi, PATIENT_MS));
    ASSERT_FAILS(pmi_get(&pmi, "a", value, sizeof value), MPJ_ELAUNCHER, "rc=-1");
    ASSERT_FAILS(pmi_get(&pmi, "b", value, sizeof value), MPJ_ELAUNCHER, "5 bytes, but only 4");
    ASSERT_OK(pmi_barrier(&pmi));
    await_end_of_script();
}

TEST(what_a_launcher_would_damage_is_never_sent)
{
    char long_value[PMI_MAX_VALUE + 2] = "";

    memset(long_value, 'v', PMI_MAX_VALUE + 1);
    LAUNCHER(OPENING, "", "");
    ASSERT_OK(pmi_open(&pmi, PATIENT_MS));
    ASSERT_FAILS(pmi_put(&pmi, "k", long_value), MPJ_ELAUNCHER, "901 bytes");
    ASSERT_FAILS(pmi_put(&pmi, "k", "two words"), MPJ_ELAUNCHER, "no space");
    ASSERT_FAILS(pmi_put(&pmi, "k=", "v"), MPJ_ELAUNCHER, "\"k=\"");
    pmi_abandon(&pmi);
    await_end_of_script();
}

TEST(a_launcher_that_has_gone_gives_an_error_and_no_sigpipe)
{
    signal(SIGPIPE, SIG_DFL);
    LAUNCHER(OPENING);
    ASSERT_OK(pmi_open(&pmi, PATIENT_MS));
    await_end_of_script();
    ASSERT_FAILS(pmi_barrier(&pmi), MPJ_ELAUNCHER, "barrier_in");
}

TEST(a_reply_that_is_not_the_expected_one_fails_the_opening)
{
    LAUNCHER(INIT, "hello\n", "", "");
    ASSERT_FAILS(pmi_open(&pmi, PATIENT_MS), MPJ_ELAUNCHER, "not PMI-1");
    await_end_of_script();
    LAUNCHER(INIT, "cmd=barrier_out\n", "", "");
    ASSERT_FAILS(pmi_open(&pmi, PATIENT_MS), MPJ_ELAUNCHER, "with barrier_out");
    await_end_of_script();
    LAUNCHER(GREETING, GET_MAPPING, "cmd=get_res");
    ASSERT_FAILS(pmi_open(&pmi, PATIENT_MS), MPJ_ELAUNCHER, "closed the connection");
    await_end_of_script();
}

static void interrupt(int signal)
{
    (void)signal;
}

TEST(signals_neither_cut_short_nor_prolong_the_wait_for_a_silent_launcher)
{
    const struct itimerval every_millisecond = {{.tv_usec = 1000}, {.tv_usec = 1000}};
    int ends[2];

    ck_assert_int_eq(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    pose_as_rank_2_of_5(ends[1]);
    sigaction(SIGALRM, &(struct sigaction){.sa_handler = interrupt}, NULL);
    setitimer(ITIMER_REAL, &every_millisecond, NULL);
    int result = pmi_open(&pmi, 50);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    ASSERT_FAILS(result, MPJ_ETIMEOUT, "cmd=init within 50 ms");
}

TEST(a_descriptor_that_a_wrapper_closed_or_reused_is_an_error)
{
    int fd = open("/dev/null", O_RDWR);

    pose_as_rank_2_of_5(fd);
    ASSERT_FAILS(pmi_open(&pmi, PATIENT_MS), MPJ_ELAUNCHER, "not the launcher's socket");
    ck_assert_int_eq(close(fd), 0);
    ASSERT_FAILS(pmi_open(&pmi, PATIENT_MS), MPJ_ELAUNCHER, "not the launcher's socket");
    setenv("PMI_RANK", "5", 1);
    ASSERT_FAILS(pmi_open(&pmi, PATIENT_MS), MPJ_ELAUNCHER, "PMI_RANK=5 PMI_SIZE=5");
}

TEST(a_foreign_launcher_is_refused_with_what_to_use)
{
    static const char *const signs[] = {"SLURM_STEP_NUM_TASKS", "PMIX_RANK", "OMPI_COMM_WORLD_SIZE",
                                        "PMI_PORT"};

    clearenv();
    for (size_t i = 0; i < COUNT_OF(signs); i++) {
        setenv(signs[i], "4", 1);
        ASSERT_FAILS(pmi_open(&pmi, PATIENT_MS), MPJ_ELAUNCHER, signs[i]);
        ck_assert_ptr_nonnull(strstr(mpj_last_error(), "use mpjexec"));
    }
}

TEST(with_no_launcher_or_a_single_foreign_task_a_program_is_rank_0_of_1)
{
    clearenv();
    assert_opens_alone();
    setenv("SLURM_NTASKS", "4", 1);
    assert_opens_alone();
    setenv("SLURM_STEP_NUM_TASKS", "1", 1);
    assert_opens_alone();
    setenv("SLURM_STEP_NUM_TASKS", "4", 1);
    setenv("OMPI_COMM_WORLD_SIZE", "1", 1);
    assert_opens_alone();
}
