/* What an operation of the survey is. Each runs on two ranks or more, one step at a time.
 * Invariant: a step writes all that it sends, checks all that it receives, and leaves no message
 * in flight. */
#ifndef BENCH_OPERATION_H
#define BENCH_OPERATION_H

#include "payload.h"
#include "workload.h"

enum {
    WINDOW = 16, /* messages in flight at once */
    MAX_PARCELS = COMM_MAX_PARTS,
    MAX_THREADS = 4,
    LARGE = 3 << 20,   /* bytes in a step that moves one message */
    MEDIUM = 256 << 10 /* and in each of a window's */
};

enum trait {
    BUFFERS = 1 << 0,     /* it uses parcels throughout, so it runs on buffers too */
    LOCAL = 1 << 1,       /* it talks to no other rank */
    NONBLOCKING = 1 << 2, /* bout.request is not NULL */
    WINDOWED = 1 << 3,    /* it has WINDOW parcels each way, not one */
    EACH_RANK = 1 << 4,   /* it has a parcel each way for each rank */
    DOUBLES = 1 << 5,     /* its size is rounded up to whole doubles */
    SPARSE = 1 << 6       /* its arrays have room for gaps: see SPARSE_SCALE */
};

enum {
    SPARSE_SCALE = 5
};

/* One thread's state for one operation at one size. */
struct bout {
    struct trial trial; /* its serial counts the steps */
    int next, previous; /* in a ring of all the ranks */
    int thread;
    size_t count; /* of items, for those that have a datatype */
    comm_request_t *request, own_request;
    struct comm_parcel out[MAX_PARCELS], in[MAX_PARCELS]; /* end to end in the trial's arrays */

    /* Whichever of these the operation's `open` makes. */
    struct comm_exchange exchange;
    struct comm_parts parts;
    comm_type_t type;
    comm_op_t op;
    comm_count_t *blocks;
    comm_place_t *places;
};

typedef void bout_fn(struct bout *bout);

struct operation {
    const char *name;
    bout_fn *step;
    size_t largest; /* the size that the survey goes up to; 0 if size plays no part */
    unsigned traits;
    bout_fn *open, *close; /* outside the time; may be NULL */
    size_t threads;        /* that step at once, if more than the main one */
};

/* A collective in both its forms. */
#define BOTH_FORMS(label, function, most, flags, ...)                 \
    {label, function, most, flags, __VA_ARGS__},                      \
    {                                                                 \
        "i" label, function, most, (flags) | NONBLOCKING, __VA_ARGS__ \
    }

/* Each list ends with an empty entry. */
extern const struct operation exchange_operations[], stream_operations[], datatype_operations[],
    movement_operations[], reduction_operations[], communicator_operations[];

/* The payload's serial for the `index`th message that `from` sends in this step. */
static inline uint64_t serial_of(const struct bout *bout, int from, int index)
{
    return bout->trial.serial * 1000003 + (uint64_t)(from * 4099 + index * 67 + bout->thread * 13);
}

static inline struct comm_parcel *filled(struct bout *bout, struct comm_parcel *parcel, int index)
{
    payload_fill(comm_parcel_space(parcel), parcel->size, serial_of(bout, bout->trial.rank, index));
    comm_parcel_seal(parcel);
    return parcel;
}

static inline void check_parcel(struct bout *bout, struct comm_parcel *parcel, int from, int index)
{
    payload_check(comm_parcel_data(parcel), parcel->size, serial_of(bout, from, index));
}

/* Ends a collective that was given bout->request. */
static inline void complete(struct bout *bout)
{
    if (bout->request)
        comm_wait(bout->request);
}

/* The root rotates, so none can run ahead of those that it sends to. */
static inline int root_of(const struct bout *bout)
{
    return (int)(bout->trial.serial % (size_t)bout->trial.ranks);
}

/* From a half to all of `most`, and at least 1: the parts of the v and w forms. */
static inline size_t uneven(size_t most, int which)
{
    return most - most * (size_t)(which % 3) / 4;
}

static inline void expect(const char *what, double found, double wanted)
{
    if (found != wanted)
        errx(EXIT_FAILURE, "%s is %.17g, not %.17g", what, found, wanted);
}

#endif
