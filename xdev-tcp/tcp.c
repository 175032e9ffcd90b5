/* Carries frames over TCP, each after its length. The first frame of a burst leaves at once and
 * the rest are merged, since a write costs as much as copying a hundred small frames.
 * Invariant: a link with unsent output is in its device's `holding` list. */
#include "xdev_tcp.h"

#include "listener.h"
#include "pacing.h"
#include "silence.h"

#include <errno.h>
#include <frame_queue.h>
#include <gate.h>
#include <list.h>
#include <netinet/tcp.h>
#include <stdlib.h>
#include <sys/mman.h>

enum {
    /* Frames further apart than a few writes take are not a burst, and gain little by merging. */
    BURST_GAP_NS = 20000,
    MERGE_BYTES = 64 * 1024,
    /* What a read asks for beyond the frame in hand. Bulk bytes among them are copied twice. */
    READ_AHEAD = 8 * 1024,
    /* After so many insistent reads in a row a link is taken off the loop, because telling epoll
     * of each segment adds 4% to a round trip. Putting it back costs two system calls. */
    INSISTENCE = 200,
};

struct tcp {
    struct xdev dev;
    struct xdev_gate *gate;
    struct list links, holding;
    uint64_t burst; /* counts flushes, each of which ends every link's burst */
    bool armed;
    bool is_on_loopback;
    int silence_seconds;
    uv_timer_t silence_timer; /* runs while any link's output is unacknowledged */
};

struct tcp_link {
    struct xdev_link link;
    struct list node, holding_node;
    struct xdev_socket *socket;
    bool readable;       /* a read may bring something */
    unsigned insistence; /* reads in a row that did not wait for the loop */
    bool stuffed;        /* the last write did not take everything */
    bool deaf;           /* a write failed: output is dropped, and input is read to its end */
    bool closing;        /* half-close once the output is out */
    uint64_t burst;      /* the device's, as of the last frame */
    uint64_t last_frame_ns;
    struct silence silence;
    bool fell_silent;
    struct frame_queue input, output;
};

static struct tcp *tcp_of(const struct tcp_link *link)
{
    return (struct tcp *)link->link.dev;
}

static void watch(struct tcp_link *link)
{
    bool for_room = tcp_of(link)->armed && link->stuffed;

    if (link->insistence < INSISTENCE || tcp_of(link)->armed)
        xdev_socket_watch(link->socket, UV_READABLE | (for_room ? UV_WRITABLE : 0));
    else
        xdev_socket_watch(link->socket, 0);
}

/* ---- Silence ---- */

static void on_silence_tick(uv_timer_t *timer)
{
    struct tcp *tcp = timer->data;
    bool any_is_watched = false;

    LIST_EACH (node, &tcp->links) {
        struct tcp_link *link = CONTAINER_OF(node, struct tcp_link, node);

        if (!link->silence.is_watched)
            continue;
        any_is_watched = true;
        silence_tick(&link->silence, link->socket->fd);
        if (link->silence.seconds >= tcp->silence_seconds) {
            /* What has come can still be read, and then the link ends like any other. */
            shutdown(link->socket->fd, SHUT_RDWR);
            link->fell_silent = link->readable = true;
        }
    }
    if (!any_is_watched)
        uv_timer_stop(timer);
}

static void watch_for_silence(struct tcp_link *link)
{
    uv_timer_t *timer = &tcp_of(link)->silence_timer;

    silence_watch(&link->silence, link->socket->fd);
    uv_update_time(timer->loop);
    if (!uv_is_active((uv_handle_t *)timer))
        uv_timer_start(timer, on_silence_tick, 1000, 1000);
    /* A tick that comes before the peer could answer must not count as a second. */
    if (uv_timer_get_due_in(timer) < 500)
        link->silence.seconds--;
}

/* The kernel gives a socket's error once, to a read or to a write. */
static bool has_failed(struct tcp_link *link, ssize_t result)
{
    link->fell_silent |= result < 0 && errno == ETIMEDOUT;
    return result < 0 && !xdev_socket_would_block();
}

/* ---- Output ---- */

/* Writes the queued output and then `bulk`, and gives how much of `bulk` went. */
static size_t write_out(struct tcp_link *link, const void *bulk, size_t bulk_size)
{
    struct frame_queue *output = &link->output;
    size_t queued = frame_queue_used(output), sent = queued + bulk_size;
    struct iovec parts[] = {{output->bytes + output->start, queued}, {(void *)bulk, bulk_size}};

    if (!link->silence.is_watched && !tcp_of(link)->is_on_loopback)
        watch_for_silence(link);
    if (sent && !link->deaf) {
        int fd = link->socket->fd;
        ssize_t result =
            bulk_size
                ? sendmsg(fd, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 2}, MSG_NOSIGNAL)
                : send(fd, parts[0].iov_base, queued, MSG_NOSIGNAL);

        link->deaf = has_failed(link, result);
        if (link->deaf) /* So that the peer, if it lives, does not wait for the rest. */
            shutdown(fd, SHUT_WR);
        sent = result < 0 ? 0 : (size_t)result;
    }
    if (link->deaf)
        sent = queued;
    link->stuffed = !link->deaf && sent < queued + bulk_size;
    watch(link);
    frame_queue_drop(output, sent < queued ? sent : queued);
    return sent > queued ? sent - queued : 0;
}

static void note_holding(struct tcp_link *link)
{
    struct tcp *tcp = tcp_of(link);

    if (!frame_queue_used(&link->output))
        list_remove(&link->holding_node);
    else if (!list_is_linked(&link->holding_node))
        list_append(&tcp->holding, &link->holding_node);
}

static void flush_link(struct tcp_link *link)
{
    write_out(link, NULL, 0);
    note_holding(link);
    if (link->closing && !frame_queue_used(&link->output))
        shutdown(link->socket->fd, SHUT_WR);
}

static void *tcp_reserve(struct xdev_link *base, size_t size)
{
    struct tcp_link *link = (struct tcp_link *)base;
    void *room = frame_queue_reserve(&link->output, size);

    if (room)
        return room;
    flush_link(link);
    return frame_queue_reserve(&link->output, size);
}

static void tcp_publish(struct xdev_link *base, size_t size, bool more)
{
    struct tcp_link *link = (struct tcp_link *)base;
    struct tcp *tcp = tcp_of(link);
    bool merge =
        more || (link->burst == tcp->burst && uv_hrtime() - link->last_frame_ns < BURST_GAP_NS);

    frame_queue_publish(&link->output, size);
    if (!merge || (!link->stuffed && frame_queue_used(&link->output) >= MERGE_BYTES))
        write_out(link, NULL, 0);
    note_holding(link);
    link->burst = tcp->burst;
    link->last_frame_ns = uv_hrtime();
    tcp->dev.holds_frames = true; /* or at least a burst, which the next flush ends */
}

static size_t tcp_write_bulk(struct xdev_link *base, const void *bytes, size_t size)
{
    struct tcp_link *link = (struct tcp_link *)base;
    size_t sent = write_out(link, bytes, size);

    note_holding(link);
    return sent;
}

static void tcp_flush(struct xdev *dev)
{
    struct tcp *tcp = (struct tcp *)dev;

    LIST_EACH (node, &tcp->holding)
        flush_link(CONTAINER_OF(node, struct tcp_link, holding_node));
    tcp->burst++;
    dev->holds_frames = !list_is_empty(&tcp->holding);
}

static void tcp_shut_down(struct xdev_link *base)
{
    struct tcp_link *link = (struct tcp_link *)base;

    link->closing = true;
    flush_link(link);
}

/* ---- Input ---- */

static ssize_t read_in(struct tcp_link *link, void *place, size_t size)
{
    if (link->link.end_reason)
        return XDEV_ENDED;

    ssize_t got = recv(link->socket->fd, place, size, 0);
    /* After an error the loop no longer watches, so keep reading up to the end. */
    link->readable = got == (ssize_t)size || link->socket->failed;
    if (got > 0)
        return got;
    if (got < 0 && !has_failed(link, got))
        return 0;
    link->link.end_reason = link->fell_silent ? "its host fell silent"
                            : got             ? uv_strerror(-errno)
                                              : "it closed the connection";
    return XDEV_ENDED;
}

static int show_frame(struct tcp_link *link, struct xdev_frame *frame)
{
    bool is_whole = frame_queue_peek(&link->input, frame);

    if (frame->size <= XDEV_MAX_FRAME)
        return is_whole ? XDEV_FRAME : XDEV_NOTHING;
    link->link.end_reason = "it sent a frame that is too long";
    return XDEV_ENDED;
}

static int read_frame(struct tcp_link *link, struct xdev_frame *frame)
{
    struct frame_queue *input = &link->input;
    size_t used = frame_queue_used(input), span = frame_queue_first_span(input);

    if (input->start + span + READ_AHEAD > FRAME_QUEUE_BYTES) {
        memmove(input->bytes, input->bytes + input->start, used);
        input->start = 0;
        input->end = used;
    }

    ssize_t got = read_in(link, input->bytes + input->end, span - used + READ_AHEAD);
    if (got <= 0)
        return (int)got;
    input->end += (size_t)got;
    return show_frame(link, frame);
}

static int tcp_peek(struct xdev_link *base, struct xdev_frame *frame, enum xdev_look look)
{
    struct tcp_link *link = (struct tcp_link *)base;
    int found = show_frame(link, frame);

    if (found)
        return found;
    if (look != XDEV_GLANCE) {
        link->insistence += link->insistence < INSISTENCE;
    } else if (link->insistence) {
        link->readable |= !link->socket->events;
        link->insistence = 0;
    }
    watch(link);
    return look != XDEV_GLANCE || link->readable || base->end_reason ? read_frame(link, frame)
                                                                     : XDEV_NOTHING;
}

static void tcp_consume(struct xdev_link *base)
{
    frame_queue_consume(&((struct tcp_link *)base)->input);
}

static ssize_t tcp_read_bulk(struct xdev_link *base, void *place, size_t size)
{
    struct tcp_link *link = (struct tcp_link *)base;
    size_t queued = frame_queue_used(&link->input);

    if (!queued)
        return read_in(link, place, size);
    if (size > queued)
        size = queued;
    memcpy(place, link->input.bytes + link->input.start, size);
    frame_queue_drop(&link->input, size);
    return (ssize_t)size;
}

/* ---- Links and the device ---- */

static void on_ready(void *owner)
{
    ((struct tcp_link *)owner)->readable = true;
}

static void tcp_arm(struct xdev *dev, enum xdev_bells bells)
{
    struct tcp *tcp = (struct tcp *)dev;

    tcp->armed = bells != XDEV_SILENT;
    LIST_EACH (node, &tcp->links)
        watch(CONTAINER_OF(node, struct tcp_link, node));
}

static struct xdev_link *make_link(struct xdev *dev, int rank, struct xdev_socket *socket, int gift)
{
    struct tcp *tcp = (struct tcp *)dev;
    /* Not calloc, which may touch all of the queues, when most links use a page of each. */
    struct tcp_link *link =
        mmap(NULL, sizeof *link, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

    (void)gift;
    if (link == MAP_FAILED) {
        mpj_set_error("no memory for a TCP link");
        return NULL;
    }
    link->link = (struct xdev_link){.transport = &xdev_tcp, .dev = dev, .rank = rank};
    link->socket = socket;
    socket->ready = on_ready;
    socket->owner = link;
    setsockopt(socket->fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    pacing_restore_if_far(socket->fd);
    xdev_socket_keep_alive(socket, tcp->is_on_loopback ? 0 : tcp->silence_seconds, false);
    list_init(&link->holding_node);
    list_append(&tcp->links, &link->node);
    return &link->link;
}

static void tcp_close_link(struct xdev_link *base)
{
    struct tcp_link *link = (struct tcp_link *)base;

    /* Or the kernel would go on sending, which after a one-way cut keeps the peer waiting. */
    if (link->fell_silent)
        setsockopt(link->socket->fd, SOL_SOCKET, SO_LINGER, &(struct linger){.l_onoff = 1},
                   sizeof(struct linger));
    list_remove(&link->node);
    list_remove(&link->holding_node);
    xdev_socket_close(link->socket);
    munmap(link, sizeof *link);
}

static void tcp_connect(struct xdev *dev, int rank, const char *address)
{
    xdev_gate_dial(((struct tcp *)dev)->gate, rank, address);
}

static int tcp_open(const struct xdev_config *config, struct xdev **dev)
{
    struct tcp *tcp = calloc(1, sizeof *tcp);

    if (!tcp)
        return mpj_fail(MPJ_ENOMEM, "no memory for the TCP transport");
    tcp->dev.transport = &xdev_tcp;
    tcp->burst = 1;
    list_init(&tcp->links);
    list_init(&tcp->holding);
    tcp->is_on_loopback = !config->spans_hosts;

    int result = listener_open(
        config,
        (struct xdev_gate_owner){
            .dev = &tcp->dev, .gift = -1, .make_link = make_link, .prepare = pacing_avoid},
        &tcp->gate);
    if (result) {
        free(tcp);
        return result;
    }
    tcp->silence_seconds = config->silence_seconds;
    uv_timer_init(config->loop, &tcp->silence_timer);
    tcp->silence_timer.data = *dev = &tcp->dev;
    return MPJ_OK;
}

static void on_closed(uv_handle_t *timer)
{
    free(timer->data);
}

static void tcp_close(struct xdev *dev)
{
    xdev_gate_close(((struct tcp *)dev)->gate);
    uv_close((uv_handle_t *)&((struct tcp *)dev)->silence_timer, on_closed);
}

const struct xdev_transport xdev_tcp = {
    .name = "tcp",
    .piece = 16 * 1024,
    .eager_limit = 4 * 1024 * 1024,
    .needs_loop = true,
    .open = tcp_open,
    .close = tcp_close,
    .connect = tcp_connect,
    .shut_down = tcp_shut_down,
    .close_link = tcp_close_link,
    .reserve = tcp_reserve,
    .publish = tcp_publish,
    .flush = tcp_flush,
    .peek = tcp_peek,
    .consume = tcp_consume,
    .arm = tcp_arm,
    .write_bulk = tcp_write_bulk,
    .read_bulk = tcp_read_bulk,
    /* No .copy or .space: hosts share no memory. */
};
