/* The share of a core that rank 0, with all its threads, uses while a message is slow to come. */
#include "clock.h"
#include "payload.h"
#include "workload.h"

static void send_late(struct trial *trial)
{
    struct timespec delay = {(time_t)(trial->size / 1000), (long)(trial->size % 1000) * 1000000};

    nanosleep(&delay, NULL);
    payload_fill(trial->out, 1, ++trial->serial);
    comm_send(trial->out, 1, trial->other, 0);
}

static void receive_late(struct trial *trial)
{
    comm_recv(trial->in, 1, trial->other, 0);
    payload_check(trial->in, 1, ++trial->serial);
}

double run_idle(struct trial *trial, size_t repeats)
{
    double start = now_us();
    double cpu_start = clock_us(CLOCK_PROCESS_CPUTIME_ID);

    for (size_t i = 0; i < repeats; i++)
        (trial->rank == 0 ? receive_late : send_late)(trial);
    return 100 * (clock_us(CLOCK_PROCESS_CPUTIME_ID) - cpu_start) / (now_us() - start);
}
