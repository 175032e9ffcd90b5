/* Workloads in which one message at a time goes back and forth.
 * An operation is one way: half of a round trip. */
#include "clock.h"
#include "payload.h"
#include "workload.h"

typedef void step_fn(struct trial *trial);

/* Always inlined, so that the steps are direct calls. */
__attribute__((always_inline)) static inline double ping_pong(struct trial *trial, size_t repeats,
                                                              step_fn *send, step_fn *receive)
{
    double start = now_us();

    for (size_t i = 0; i < repeats; i++) {
        if (trial->rank == 0)
            send(trial);
        receive(trial);
        if (trial->rank != 0)
            send(trial);
    }
    return (now_us() - start) / (2.0 * (double)repeats);
}

static inline void send_unread(struct trial *trial)
{
    comm_send(trial->out, trial->size, trial->other, 0);
}

static inline void receive_unread(struct trial *trial)
{
    comm_recv(trial->in, trial->size, trial->other, 0);
}

double run_unread(struct trial *trial, size_t repeats)
{
    payload_fill(trial->out, trial->size, ++trial->serial);
    ping_pong(trial, 1, send_unread, receive_unread); /* the first trip after a fill is fresh */
    double cost = ping_pong(trial, repeats, send_unread, receive_unread);

    payload_check(trial->in, trial->size, trial->serial);
    return cost;
}

static inline void send_fresh(struct trial *trial)
{
    payload_fill(trial->out, trial->size, ++trial->serial);
    send_unread(trial);
}

static inline void receive_fresh(struct trial *trial)
{
    receive_unread(trial);
    payload_check(trial->in, trial->size, ++trial->serial);
}

double run_fresh(struct trial *trial, size_t repeats)
{
    return ping_pong(trial, repeats, send_fresh, receive_fresh);
}

static inline void send_buffer(struct trial *trial)
{
    payload_fill(trial->out, trial->size, ++trial->serial);
    comm_write_and_send(&trial->out_buffer, trial->out, trial->size, trial->other, 0);
}

static inline void receive_buffer(struct trial *trial)
{
    comm_recv_and_read(&trial->in_buffer, trial->in, trial->size, trial->other, 0);
    payload_check(trial->in, trial->size, ++trial->serial);
}

double run_buffer(struct trial *trial, size_t repeats)
{
    return ping_pong(trial, repeats, send_buffer, receive_buffer);
}

static inline void send_lent(struct trial *trial)
{
    uint8_t *space = comm_reserve(&trial->out_buffer, trial->out, trial->size);

    payload_fill(space, trial->size, ++trial->serial);
    comm_send_reserved(&trial->out_buffer, space, trial->size, trial->other, 0);
}

static inline void receive_lent(struct trial *trial)
{
    const uint8_t *data =
        comm_recv_view(&trial->in_buffer, trial->in, trial->size, trial->other, 0);

    payload_check(data, trial->size, ++trial->serial);
}

double run_lent(struct trial *trial, size_t repeats)
{
    return ping_pong(trial, repeats, send_lent, receive_lent);
}
