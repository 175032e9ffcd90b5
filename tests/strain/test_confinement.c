/* Messages arrive, and nothing is printed, where a container takes something away. */
#include "observe.h"

#include <errno.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

/* For every thread of this process, from now on. */
static void forbid_cross_process_copies(void)
{
    struct sock_filter steps[] = {
        BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, nr)),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_readv, 2, 0),
        BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_process_vm_writev, 1, 0),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW),
        BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EPERM),
    };
    struct sock_fprog filter = {.len = COUNT_OF(steps), .filter = steps};

    ck_assert_int_eq(prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), 0);
    ck_assert_int_eq(
        syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, SECCOMP_FILTER_FLAG_TSYNC, &filter), 0);
    ASSERT_EQUAL(process_vm_readv(getpid(), NULL, 0, NULL, 0, 0), -1);
    ASSERT_EQUAL(errno, EPERM);
}

static const char *lack_of_seccomp(void)
{
    uint32_t action = SECCOMP_RET_ERRNO;

    return syscall(SYS_seccomp, SECCOMP_GET_ACTION_AVAIL, 0, &action)
               ? "there are no seccomp filters"
               : NULL;
}

static void join_and_exchange(int rank)
{
    ASSERT_OK(mpjdev_init());
    exchange_on_every_path(rank);
    ASSERT_OK(mpjdev_finish());
}

JOB_TEST(one_rank_may_be_forbidden_to_reach_the_other, 2, .own_init = true, .silent = true,
         .obstacle = lack_of_seccomp)
{
    if (rank == 0)
        forbid_cross_process_copies();
    join_and_exchange(rank);
}

JOB_TEST(both_ranks_may_be_forbidden, 2, .own_init = true, .silent = true,
         .obstacle = lack_of_seccomp)
{
    forbid_cross_process_copies();
    join_and_exchange(rank);
}

/* The first refusal meets a message from rank 0 to rank 1. */
static void forbid_in_mid_job(int rank, bool here)
{
    exchange_on_every_path(rank);
    if (here)
        forbid_cross_process_copies();
    ASSERT_OK(mpjdev_barrier(WORLD));
    if (rank == 0)
        send_payload(8 * MIB, 1, 1, TAG);
    else
        receive_payload(8 * MIB, 1, 0, TAG);
    exchange_on_every_path(rank);
}

JOB_TEST(a_sender_may_be_forbidden_in_mid_job, 2, .silent = true, .obstacle = lack_of_seccomp)
{
    forbid_in_mid_job(rank, rank == 0);
}

JOB_TEST(a_receiver_may_be_forbidden_in_mid_job, 2, .silent = true, .obstacle = lack_of_seccomp)
{
    forbid_in_mid_job(rank, rank == 1);
}

JOB_TEST(both_may_be_forbidden_in_mid_job, 2, .silent = true, .obstacle = lack_of_seccomp)
{
    forbid_in_mid_job(rank, true);
}

static bool keep_mounts_private(void)
{
    return unshare(CLONE_NEWNS) == 0 && mount("none", "/", "none", MS_REC | MS_PRIVATE, NULL) == 0;
}

static const char *lack_of_mounts(void)
{
    return keep_mounts_private() ? NULL : "it needs the right to make a mount namespace";
}

static void replace_dev_shm(unsigned long flags)
{
    if (!keep_mounts_private() || mount("tiny", "/dev/shm", "tmpfs", flags, "size=4k") != 0)
        ck_abort_msg("cannot mount a /dev/shm of this rank's own: %s", strerror(errno));
}

JOB_TEST(dev_shm_may_be_tiny, 2, .own_init = true, .silent = true, .obstacle = lack_of_mounts)
{
    replace_dev_shm(0);
    join_and_exchange(rank);
}

JOB_TEST(dev_shm_may_be_read_only, 2, .own_init = true, .silent = true, .obstacle = lack_of_mounts)
{
    replace_dev_shm(MS_RDONLY);
    join_and_exchange(rank);
}
