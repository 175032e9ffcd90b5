/* Operations in which each rank sends to the next in a ring, and receives from the one before. */
#include "operation.h"

typedef void send_fn(struct comm_parcel *parcel, int dest, int tag, comm_request_t *request);

static void check_received(struct bout *bout)
{
    check_parcel(bout, bout->in, bout->previous, 0);
}

/* One message at a time goes round, which on two ranks is a ping-pong. */
static inline void relay(struct bout *bout, send_fn *send)
{
    if (bout->trial.rank == 0)
        send(filled(bout, bout->out, 0), bout->next, 0, NULL);
    comm_parcel_recv(bout->in, bout->previous, 0, NULL);
    check_received(bout);
    if (bout->trial.rank != 0)
        send(filled(bout, bout->out, 0), bout->next, 0, NULL);
}

static void blocking(struct bout *bout)
{
    relay(bout, comm_parcel_send);
}

static void ssend(struct bout *bout)
{
    relay(bout, comm_parcel_ssend);
}

static inline void start(struct bout *bout, send_fn *send, comm_request_t requests[2])
{
    comm_parcel_recv(bout->in, bout->previous, bout->thread, &requests[0]);
    send(filled(bout, bout->out, 0), bout->next, bout->thread, &requests[1]);
}

static inline void start_and_wait(struct bout *bout, send_fn *send)
{
    comm_request_t requests[2];

    start(bout, send, requests);
    comm_wait_all(requests, 2);
    check_received(bout);
}

static void nonblocking(struct bout *bout)
{
    start_and_wait(bout, comm_parcel_send);
}

static void issend(struct bout *bout)
{
    start_and_wait(bout, comm_parcel_ssend);
}

static void sendrecv(struct bout *bout)
{
    comm_parcel_sendrecv(filled(bout, bout->out, 0), bout->next, bout->in, bout->previous);
    check_received(bout);
}

static void open_persistent(struct bout *bout)
{
    comm_exchange_new(bout->trial.out, bout->next, bout->trial.in, bout->previous, bout->trial.size,
                      &bout->exchange);
}

static void persistent(struct bout *bout)
{
    filled(bout, bout->out, 0);
    comm_exchange_run(&bout->exchange);
    check_received(bout);
}

static void close_persistent(struct bout *bout)
{
    comm_exchange_free(&bout->exchange);
}

/* ---- Other ways to end requests ---- */

static void test_loop(struct bout *bout)
{
    comm_request_t requests[2];

    start(bout, comm_parcel_send, requests);
    for (int i = 0; i < 2; i++)
        while (!comm_test(&requests[i]))
            continue;
    check_received(bout);
}

/* The receives are the first WINDOW of the requests. */
static void start_window(struct bout *bout, comm_request_t requests[2 * WINDOW])
{
    for (int i = 0; i < WINDOW; i++)
        comm_parcel_recv(&bout->in[i], bout->previous, i, &requests[i]);
    for (int i = 0; i < WINDOW; i++)
        comm_parcel_send(filled(bout, &bout->out[i], i), bout->next, i, &requests[WINDOW + i]);
}

static void check_if_receive(struct bout *bout, size_t index)
{
    if (index < WINDOW)
        check_parcel(bout, &bout->in[index], bout->previous, (int)index);
}

static void wait_any(struct bout *bout)
{
    comm_request_t requests[2 * WINDOW];

    start_window(bout, requests);
    for (int i = 0; i < 2 * WINDOW; i++)
        check_if_receive(bout, comm_wait_any(requests, 2 * WINDOW));
}

static void wait_some(struct bout *bout)
{
    comm_request_t requests[2 * WINDOW];
    comm_count_t indexes[2 * WINDOW];

    start_window(bout, requests);
    for (size_t left = 2 * WINDOW, ended; left > 0; left -= ended) {
        ended = comm_wait_some(requests, 2 * WINDOW, indexes);
        for (size_t i = 0; i < ended; i++)
            check_if_receive(bout, (size_t)indexes[i]);
    }
}

/* ---- Probes ---- */

static inline void send_and_find(struct bout *bout, size_t (*find_and_receive)(struct bout *))
{
    comm_request_t request;

    comm_parcel_send(filled(bout, bout->out, 0), bout->next, 0, &request);
    expect("the probed size", (double)find_and_receive(bout), (double)bout->trial.size);
    comm_wait(&request);
    check_received(bout);
}

static size_t by_probe(struct bout *bout)
{
    size_t size = comm_probe(bout->previous, 0);

    comm_parcel_recv(bout->in, bout->previous, 0, NULL);
    return size;
}

static size_t by_iprobe(struct bout *bout)
{
    size_t size = 0;

    while (size == 0)
        size = comm_iprobe(bout->previous, 0);
    comm_parcel_recv(bout->in, bout->previous, 0, NULL);
    return size;
}

static size_t by_mprobe(struct bout *bout)
{
    comm_message_t message;
    size_t size = comm_mprobe(COMM_ANY_SOURCE, 0, &message);

    comm_parcel_mrecv(bout->in, &message);
    return size;
}

static void probe(struct bout *bout)
{
    send_and_find(bout, by_probe);
}

static void iprobe(struct bout *bout)
{
    send_and_find(bout, by_iprobe);
}

static void mprobe(struct bout *bout)
{
    send_and_find(bout, by_mprobe);
}

/* ---- A ring of one ---- */

static void open_self(struct bout *bout)
{
    bout->next = bout->previous = bout->trial.rank;
}

static void cancel(struct bout *bout)
{
    comm_request_t request;

    comm_parcel_recv(bout->in, bout->previous, 0, &request);
    expect("whether the receive was withdrawn", comm_cancel(&request), true);
}

static void probe_in_vain(struct bout *bout)
{
    expect("the size of no message", (double)comm_iprobe(bout->previous, 0), 0);
}

const struct operation exchange_operations[] = {
    {"exchange/blocking", blocking, LARGE, .traits = BUFFERS},
    {"exchange/ssend", ssend, LARGE, .traits = BUFFERS},
    {"exchange/nonblocking", nonblocking, LARGE, .traits = BUFFERS},
    {"exchange/issend", issend, LARGE, .traits = BUFFERS},
    {"exchange/sendrecv", sendrecv, LARGE, .traits = BUFFERS},
    {"exchange/persistent", persistent, LARGE, .open = open_persistent, .close = close_persistent},
    {"completion/test-loop", test_loop, LARGE, .traits = BUFFERS},
    {"completion/wait-any", wait_any, MEDIUM, .traits = BUFFERS | WINDOWED},
    {"completion/wait-some", wait_some, MEDIUM, .traits = BUFFERS | WINDOWED},
    {"probe/probe", probe, LARGE, .traits = BUFFERS},
    {"probe/iprobe", iprobe, LARGE, .traits = BUFFERS},
    {"probe/mprobe", mprobe, LARGE, .traits = BUFFERS},
    {"threads/two", nonblocking, LARGE, BUFFERS, .threads = 2},
    {"threads/four", nonblocking, MEDIUM, BUFFERS, .threads = MAX_THREADS},
    {"local/self", nonblocking, LARGE, BUFFERS | LOCAL, .open = open_self},
    {"local/self-unexpected", probe, LARGE, BUFFERS | LOCAL, .open = open_self},
    {"local/cancel", cancel, .traits = LOCAL},
    {"local/iprobe-empty", probe_in_vain, .traits = LOCAL},
    {0},
};
