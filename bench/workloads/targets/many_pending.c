/* Workloads in which rank 0 sends many messages before rank 1 answers.
 * An operation is one message, with its share of the posting and of the answer. */
#include "clock.h"
#include "payload.h"
#include "workload.h"

#include <err.h>
#include <stdlib.h>

static void send_signal(struct trial *trial)
{
    comm_send(trial->out, 1, trial->other, 0);
}

static void await_signal(struct trial *trial)
{
    comm_recv(trial->in, 1, trial->other, 0);
}

static void send_window(struct trial *trial)
{
    comm_request_t requests[RATE_WINDOW];

    for (size_t i = 0; i < RATE_WINDOW; i++) {
        uint8_t *message = trial->out + i * trial->size;

        payload_fill(message, trial->size, ++trial->serial);
        comm_isend(message, trial->size, trial->other, 0, &requests[i]);
    }
    comm_wait_all(requests, RATE_WINDOW);
    await_signal(trial);
}

static void receive_window(struct trial *trial)
{
    comm_request_t requests[RATE_WINDOW];

    for (size_t i = 0; i < RATE_WINDOW; i++)
        comm_irecv(trial->in + i * trial->size, trial->size, trial->other, 0, &requests[i]);
    comm_wait_all(requests, RATE_WINDOW);
    for (size_t i = 0; i < RATE_WINDOW; i++)
        payload_check(trial->in + i * trial->size, trial->size, ++trial->serial);
    send_signal(trial);
}

double run_rate(struct trial *trial, size_t repeats)
{
    double start = now_us();

    for (size_t i = 0; i < repeats; i++)
        (trial->rank == 0 ? send_window : receive_window)(trial);
    return (now_us() - start) / (double)(repeats * RATE_WINDOW);
}

static void send_in_reverse(struct trial *trial)
{
    await_signal(trial);
    for (size_t tag = trial->size; tag-- > 0;) {
        payload_fill(trial->out, sizeof(uint64_t), trial->serial + tag);
        comm_send(trial->out, sizeof(uint64_t), trial->other, (int)tag);
    }
    await_signal(trial);
}

static void post_in_order(struct trial *trial, int source, comm_request_t *requests)
{
    const size_t word = sizeof(uint64_t);

    for (size_t tag = 0; tag < trial->size; tag++)
        comm_irecv(trial->in + tag * word, word, source, (int)tag, &requests[tag]);
    send_signal(trial);
    comm_wait_all(requests, trial->size);
    for (size_t tag = 0; tag < trial->size; tag++)
        payload_check(trial->in + tag * word, word, trial->serial + tag);
    send_signal(trial);
}

static double match_in_reverse(struct trial *trial, size_t repeats, int source)
{
    comm_request_t *requests = calloc(trial->size, sizeof *requests);

    if (!requests)
        err(EXIT_FAILURE, "cannot hold %zu requests", trial->size);
    double start = now_us();

    for (size_t i = 0; i < repeats; i++) {
        trial->serial++;
        if (trial->rank == 0)
            send_in_reverse(trial);
        else
            post_in_order(trial, source, requests);
    }
    double elapsed = now_us() - start;

    free(requests);
    return elapsed / (double)(repeats * trial->size);
}

double run_match(struct trial *trial, size_t repeats)
{
    return match_in_reverse(trial, repeats, trial->other);
}

double run_match_any_source(struct trial *trial, size_t repeats)
{
    return match_in_reverse(trial, repeats, COMM_ANY_SOURCE);
}
