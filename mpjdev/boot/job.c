/* Joins and leaves the job: starts each part in order, and stops them in reverse. */
#include "api/p2p/embedding.h"
#include "boot/devices.h"
#include "boot/fork.h"
#include "boot/host.h"
#include "boot/placement.h"
#include "coll/dispute.h"
#include "comm/comm.h"
#include "inspect/report.h"
#include "lend/loan.h"
#include "lend/pool.h"
#include "p2p/matching/receive.h"
#include "p2p/peer.h"
#include "progress/helper.h"
#include "progress/home.h"
#include "progress/progress.h"
#include "settings/settings.h"

#include <fcntl.h>
#include <netinet/in.h>
#include <pmi_mapping.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_mutex_t job_mutex = PTHREAD_MUTEX_INITIALIZER;
static size_t inits; /* not yet matched by a finish */
static bool has_left;
static struct pmi_client pmi;
static struct xdev_config config;
static bool placeholder[STDERR_FILENO + 1];

/* A socket that took the number of a closed standard stream would get the program's output, and
 * libuv aborts on closing one. A placeholder refuses reads and writes as the closed stream did. */
static void hold_closed_streams(void)
{
    int fd;

    while ((fd = open("/", O_PATH | O_CLOEXEC)) >= 0 && fd <= STDERR_FILENO)
        placeholder[fd] = true;
    if (fd >= 0)
        close(fd);
}

static void release_closed_streams(void)
{
    for (int fd = 0; fd <= STDERR_FILENO; fd++) {
        /* The program may have put a stream of its own there since. */
        if (placeholder[fd] && fcntl(fd, F_GETFL) == O_PATH)
            close(fd);
        placeholder[fd] = false;
    }
}

int placement_host(int world_rank)
{
    return pmi.ranks_on_host == pmi.size ? 0 : pmi_host_of(pmi.mapping, world_rank);
}

static void stop_engine(void)
{
    trace_stop();
    report_stop();
    disputes_stop();
    schedules_stop();
    receive_stop();
    loans_stop();
    peers_stop();
    requests_stop();
    comms_stop();
    devices_close();
    progress_stop();
}

/* A range with only an end starts at the first port that needs no privilege. */
static int first_port(void)
{
    if (settings.first_port || settings.last_port == UINT16_MAX)
        return (int)settings.first_port;
    return settings.last_port < IPPORT_RESERVED ? (int)settings.last_port : IPPORT_RESERVED;
}

static int index_on_host(void)
{
    int index = 0;

    for (int rank = 0; rank < pmi.rank; rank++)
        index += placement_host(rank) == placement_host(pmi.rank);
    return index;
}

static int start_engine(void)
{
    int cores = host_usable_cores(pmi.launcher);
    int result = progress_start(settings.spin_us && pmi.ranks_on_host <= cores);

    if (result)
        return result;
    config = (struct xdev_config){
        .loop = &progress.loop,
        .rank = pmi.rank,
        .size = pmi.size,
        .connect_timeout_ms = (int)settings.connect_timeout * 1000,
        .silence_seconds = (int)settings.silence_timeout,
        .interface = settings.interface ? settings_string(INDEX_OF_interface) : NULL,
        .first_port = first_port(),
        .last_port = first_port() ? (int)settings.last_port : 0,
        .ring_slots = settings.ring_slots,
        .space_bytes = settings.loan_pool,
        .launcher = pmi.launcher,
        .opened = peer_opened,
        .unreachable = peer_unreachable,
    };
    receive_start();
    loans_start();
    disputes_start();
    if ((result = comms_start(pmi.rank, pmi.size)) || (result = peers_start(pmi.rank, pmi.size)) ||
        (result = devices_open(&config, &pmi, cores)) || (result = pool_start()) ||
        (pmi.is_mpjexec && ((result = trace_start()) || (result = report_start(&pmi)))) ||
        (result = helper_start()))
        stop_engine();
    else if (pmi.ranks_on_host > cores)
        home_choose(index_on_host(), pmi.ranks_on_host, devices.is_packed);
    return result;
}

static int join(void)
{
    int result = settings_fix();

    if (result || (result = pmi_open(&pmi, (int)settings.init_timeout * 1000)))
        return result;
    if (!pmi.rank)
        settings_warn_of_unknown();
    hold_closed_streams();
    result = start_engine();
    if (result) {
        /* The launcher cannot be greeted twice, and a second try must not become rank 0 of 1. */
        has_left = pmi.fd >= 0;
        pmi_abandon(&pmi);
        release_closed_streams();
        return result;
    }
    fork_guard(&pmi);
    comms_open();
    return MPJ_OK;
}

static int leave(void)
{
    progress_enter();
    trace_begin_plainly("finish");
    comms_close();
    schedules_abandon();
    receive_no_more();
    peers_take_leave();
    callbacks_run();
    trace_end();
    progress_leave();

    helper_stop();
    stop_engine();
    release_closed_streams();
    return pmi_finalize(&pmi);
}

static int refuse_child(void)
{
    return mpj_fail(MPJ_ESTATE, "this process is the child of a fork, and is outside the job");
}

int mpjdev_init(void)
{
    int result = MPJ_OK;

    if (fork_is_child())
        return refuse_child();
    pthread_mutex_lock(&job_mutex);
    if (has_left)
        result = mpj_fail(MPJ_ESTATE, "this rank has left the job, and cannot join it again");
    else if (!inits && (result = join()))
        settings_loosen();
    inits += !result;
    pthread_mutex_unlock(&job_mutex);
    return result;
}

int mpjdev_finish(void)
{
    int result = MPJ_OK;

    if (fork_is_child())
        return refuse_child();
    pthread_mutex_lock(&job_mutex);
    if (!inits)
        result = mpj_fail(MPJ_ESTATE, "mpjdev_finish was called more often than mpjdev_init");
    else
        has_left = !--inits;

    bool is_last = !result && has_left;
    pthread_mutex_unlock(&job_mutex);
    return is_last ? leave() : result;
}

int mpjdev_program(void)
{
    if (!comm_find(MPJDEV_WORLD))
        return comm_refuse(MPJDEV_WORLD);
    progress_enter();
    int number = pmi_program_number(&pmi);
    progress_leave();
    return number;
}

/* It takes no lock, since the caller may be giving up on a thread that holds one. */
void mpjdev_abort(int status)
{
    fflush(stdout);
    fflush(stderr);
    if (comm_find(MPJDEV_WORLD))
        pmi_abort(&pmi, status);
    _exit(status & 0xff ? status : EXIT_FAILURE);
}
