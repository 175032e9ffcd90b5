/* The ranks of a small job, all in this process. Each has a loop of its own that turns only when
 * the test says so, which lets a test choose the interleaving.
 * A new transport joins the suite by a row in rig.c. */
#ifndef TESTS_XDEV_RIG_H
#define TESTS_XDEV_RIG_H

#include <suite.h>
#include <time.h>
#include <xdev.h>

/* What a transport can be put through. Each includes those before it. */
enum trial {
    ONE_RANK,
    OTHER_RANKS,
    OTHER_PROCESSES, /* which get killed */
    STRANGERS,       /* at a listener of gate.h */
};

/* How many transports can. They are the first so many of rig_start's, so a test loops over them. */
int rig_count(enum trial trial);

#define TRANSPORTS rig_count(ONE_RANK)
#define NETWORKS rig_count(OTHER_RANKS)

enum {
    RANKS = 3,
    TINY_RING = 4,
    USUAL_RING = 256,
    SPACE_BYTES = 1 << 20,
    PATIENCE_SECONDS = 20,
};

struct rank {
    uv_loop_t loop;
    struct xdev_config config;
    struct xdev *dev; /* NULL unless it is open */
    struct xdev_link *links[RANKS];
    char unreachable[RANKS][256]; /* the reason, once one was given */
    bool answered[RANKS];
};

/* One direction of a link. A frame's bytes follow from its number, so the counts are the model. */
struct stream {
    struct xdev_link *writer, *reader;
    uint64_t sent, received;
};

extern const struct xdev_transport *transport;
extern struct rank ranks[RANKS];

/* Chooses a transport and opens the first `count` ranks. */
void rig_start(int index, int count, size_t ring_slots);
/* Closes every rank, and fails if one leaves a handle on its loop. */
void rig_stop(void);

void rank_open(int rank);
void rank_close(int rank);
void rank_dial(int rank, int peer, const char *address);
void rank_close_link(int rank, int peer);
void rank_turn(int rank);
/* Flushes every open rank and turns its loop. Fails the test once `deadline` has passed. */
void rig_turn(time_t deadline, const char *awaited);

#define AWAIT(condition)                                                  \
    for (time_t deadline_ = time(NULL) + PATIENCE_SECONDS; !(condition);) \
    rig_turn(deadline_, #condition)

/* Forks `rank`, which dials rank 0, runs `body` on the link and then waits to be killed. Returns
 * once rank 0 has the link and `body` has returned. */
pid_t rank_fork(int rank, void (*body)(struct xdev_link *link));
void rank_kill(pid_t pid);

/* Links the two ranks if need be. On xdev_self both stand for `from`. */
struct stream stream_between(int from, int to);
/* False if there is no room now. */
bool stream_try_send(struct stream *stream, size_t size, bool more);
void stream_send(struct stream *stream, size_t size);
/* Sends until a frame is refused even after a flush. */
void stream_fill(struct stream *stream, size_t size);
/* Gives what `peek` gave, having checked and consumed the frame if there was one. */
int stream_try_receive(struct stream *stream, size_t size, bool insist);
void stream_receive(struct stream *stream, size_t size);
void stream_drain(struct stream *stream, size_t size);
/* Fails if a frame comes first. */
void await_end(struct xdev_link *link);
void assert_talks_both_ways(int a, int b);

void pattern_write(uint8_t *bytes, size_t size, uint64_t number);
bool pattern_holds(const uint8_t *bytes, size_t size, uint64_t number);

#endif
