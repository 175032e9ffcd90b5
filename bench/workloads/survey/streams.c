/* Operations in which messages flow one way. A step is a window of them from each sender, and then
 * one byte back, so that no sender runs ahead without bound. */
#include "operation.h"

enum {
    SIGNAL_TAG = WINDOW /* the messages' tags are their indexes */
};

static void send_signal(int dest)
{
    comm_send("", 1, dest, SIGNAL_TAG);
}

static void await_signal(int source)
{
    char signal;

    comm_recv(&signal, 1, source, SIGNAL_TAG);
}

static void send_one_by_one(struct bout *bout, int dest)
{
    for (int i = 0; i < WINDOW; i++)
        comm_parcel_send(filled(bout, bout->out, i), dest, i, NULL);
}

static void receive_one(struct bout *bout, int source, int tag)
{
    comm_parcel_recv(bout->in, source, tag, NULL);
    check_parcel(bout, bout->in, source, tag);
}

static void start_window(struct bout *bout, int dest, comm_request_t requests[WINDOW])
{
    for (int i = 0; i < WINDOW; i++)
        comm_parcel_send(filled(bout, &bout->out[i], i), dest, i, &requests[i]);
}

/* ---- In pairs: each even rank sends to the next, if there is one ---- */

typedef void side_fn(struct bout *bout, int partner);

static inline void in_pairs(struct bout *bout, side_fn *send, side_fn *receive)
{
    if (bout->trial.rank % 2 == 1) {
        receive(bout, bout->previous);
        send_signal(bout->previous);
    } else if (bout->next != 0) {
        send(bout, bout->next);
        await_signal(bout->next);
    }
}

static void receive_one_by_one(struct bout *bout, int source)
{
    for (int i = 0; i < WINDOW; i++)
        receive_one(bout, source, i);
}

static void blocking(struct bout *bout)
{
    in_pairs(bout, send_one_by_one, receive_one_by_one);
}

static void send_window(struct bout *bout, int dest)
{
    comm_request_t requests[WINDOW];

    start_window(bout, dest, requests);
    comm_wait_all(requests, WINDOW);
}

static void receive_window(struct bout *bout, int source)
{
    comm_request_t requests[WINDOW];

    for (int i = 0; i < WINDOW; i++)
        comm_parcel_recv(&bout->in[i], source, i, &requests[i]);
    comm_wait_all(requests, WINDOW);
    for (int i = 0; i < WINDOW; i++)
        check_parcel(bout, &bout->in[i], source, i);
}

static void window(struct bout *bout)
{
    in_pairs(bout, send_window, receive_window);
}

static void send_early(struct bout *bout, int dest)
{
    comm_request_t requests[WINDOW];

    start_window(bout, dest, requests);
    send_signal(dest);
    comm_wait_all(requests, WINDOW);
}

/* The signal follows the window, so all of that has come before any receive is posted. */
static void receive_late(struct bout *bout, int source)
{
    await_signal(source);
    for (int i = WINDOW; i-- > 0;)
        receive_one(bout, source, i);
}

static void unexpected(struct bout *bout)
{
    in_pairs(bout, send_early, receive_late);
}

/* ---- Between rank 0 and all the others ---- */

static inline void to_rank_0(struct bout *bout, void (*receive)(struct bout *, int source, int tag))
{
    if (bout->trial.rank != 0) {
        send_one_by_one(bout, 0);
        await_signal(0);
        return;
    }
    for (int i = 0; i < WINDOW; i++)
        for (int rank = 1; rank < bout->trial.ranks; rank++)
            receive(bout, rank, i);
    for (int rank = 1; rank < bout->trial.ranks; rank++)
        send_signal(rank);
}

static void receive_wild(struct bout *bout, int source, int tag)
{
    comm_parcel_recv_any(bout->in, &source, &tag);
    check_parcel(bout, bout->in, source, tag);
}

static void receive_any_source(struct bout *bout, int source, int tag)
{
    (void)source;
    receive_wild(bout, COMM_ANY_SOURCE, tag);
}

static void receive_any_tag(struct bout *bout, int source, int tag)
{
    (void)tag;
    receive_wild(bout, source, COMM_ANY_TAG);
}

static void receive_anything(struct bout *bout, int source, int tag)
{
    (void)source;
    receive_any_tag(bout, COMM_ANY_SOURCE, tag);
}

static void many_to_one(struct bout *bout)
{
    to_rank_0(bout, receive_one);
}

static void any_source(struct bout *bout)
{
    to_rank_0(bout, receive_any_source);
}

static void any_tag(struct bout *bout)
{
    to_rank_0(bout, receive_any_tag);
}

static void anything(struct bout *bout)
{
    to_rank_0(bout, receive_anything);
}

const struct operation stream_operations[] = {
    {"stream/blocking", blocking, MEDIUM, .traits = BUFFERS},
    {"stream/window", window, MEDIUM, .traits = BUFFERS | WINDOWED},
    {"stream/unexpected", unexpected, MEDIUM, .traits = BUFFERS | WINDOWED},
    {"stream/many-to-one", many_to_one, MEDIUM, .traits = BUFFERS},
    {"wildcard/any-source", any_source, MEDIUM, .traits = BUFFERS},
    {"wildcard/any-tag", any_tag, MEDIUM, .traits = BUFFERS},
    {"wildcard/both", anything, MEDIUM, .traits = BUFFERS},
    {0},
};
