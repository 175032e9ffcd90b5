/* Recognises launchers by their variables.
 * Invariant: one task of a larger job is never mistaken for rank 0 of 1. */
#include "pmi_environment.h"

#include "pmi_line.h"

#include <mpj_error.h>

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <unistd.h>

/* In PMI_FD, tells a rank's children that the launcher's variables are not meant for them. */
static const char taken[] = "taken";

enum {
    HIGH_DESCRIPTOR_LIMIT = 4096 /* keeps the kernel's table for this process at 32 KiB */
};

/* In order of precedence: a launcher inside a Slurm allocation passes Slurm's variables on. */
static const struct foreign_launcher {
    const char *sign;
    const char *task_count;
    const char *name;
} foreign_launchers[] = {
    {"PMI_PORT", "PMI_SIZE", "Hydra with -pmi-port"},
    {"OMPI_COMM_WORLD_SIZE", "OMPI_COMM_WORLD_SIZE", "Open MPI's mpirun"},
    {"PMIX_RANK", "SLURM_STEP_NUM_TASKS", "a PMIx launcher"},
    {"SLURM_STEP_NUM_TASKS", "SLURM_STEP_NUM_TASKS", "srun without --mpi=pmi2"},
};

static const char *shown(const char *variable)
{
    const char *value = getenv(variable);

    return value ? value : "(unset)";
}

static int refuse_foreign_launcher(void)
{
    for (size_t i = 0; i < sizeof foreign_launchers / sizeof *foreign_launchers; i++) {
        const struct foreign_launcher *launcher = &foreign_launchers[i];
        int tasks;

        if (!getenv(launcher->sign))
            continue;
        if (pmi_parse_int(getenv(launcher->task_count), &tasks) && tasks == 1)
            return MPJ_OK;
        return mpj_fail(MPJ_ELAUNCHER,
                        "this program was started by %s (%s=%s), which offers no PMI-1 socket; "
                        "use mpjexec, srun --mpi=pmi2 or MPICH's mpiexec",
                        launcher->name, launcher->sign, shown(launcher->sign));
    }
    return MPJ_OK;
}

/* Linux releases a dying process's descriptors from the highest down. From up there, the launcher
 * learns of this rank's death before any peer does, and so can tell who failed first. */
static int move_high_and_close_on_exec(int fd)
{
    long limit = sysconf(_SC_OPEN_MAX);
    int high = fcntl(fd, F_DUPFD_CLOEXEC, (int)MIN(limit, HIGH_DESCRIPTOR_LIMIT) - 1);

    if (high < 0) {
        fcntl(fd, F_SETFD, FD_CLOEXEC);
        return fd;
    }
    close(fd);
    return high;
}

static int claim_socket(struct pmi_client *pmi)
{
    struct ucred peer;
    socklen_t length = sizeof peer;
    int fd, rank, size;

    if (!pmi_parse_int(getenv("PMI_FD"), &fd) || !pmi_parse_int(getenv("PMI_RANK"), &rank) ||
        !pmi_parse_int(getenv("PMI_SIZE"), &size) || rank < 0 || rank >= size)
        return mpj_fail(MPJ_ELAUNCHER,
                        "the launcher's variables make no sense: PMI_FD=%s PMI_RANK=%s PMI_SIZE=%s",
                        shown("PMI_FD"), shown("PMI_RANK"), shown("PMI_SIZE"));
    if (getsockopt(fd, SOL_SOCKET, SO_PEERCRED, &peer, &length) != 0)
        return mpj_fail(MPJ_ELAUNCHER,
                        "PMI_FD=%d is not the launcher's socket (%s); a wrapper around this "
                        "program must leave that descriptor open",
                        fd, strerror(errno));
    if (setenv("PMI_FD", taken, 1) != 0)
        return mpj_fail(MPJ_ELAUNCHER, "cannot overwrite PMI_FD: %s", strerror(errno));
    pmi->fd = move_high_and_close_on_exec(fd);
    pmi->rank = rank;
    pmi->size = size;
    pmi->launcher = peer.pid;
    return MPJ_OK;
}

int pmi_claim_launcher(struct pmi_client *pmi)
{
    const char *descriptor = getenv("PMI_FD");

    if (!descriptor)
        return refuse_foreign_launcher();
    return strcmp(descriptor, taken) == 0 ? MPJ_OK : claim_socket(pmi);
}
