/* Puts the lists of a v or w call in mpjdev's terms. mpjdev copies them for a nonblocking call, so
 * they need last only until it returns. */
#ifndef MPI_PARTS_H
#define MPI_PARTS_H

#include "coll/collective.h"

/* A number for each part: from a list of ints or of wider ones, or else by even steps. */
struct numbers {
    const void *list;
    size_t width;
    MPI_Count first, step;
};

#define LISTED(array) ((struct numbers){.list = (array), .width = sizeof *(array)})
#define STEPPED(from, by) ((struct numbers){.first = (from), .step = (by)})

/* As the caller gave them. */
struct given_parts {
    const void *data;
    struct numbers counts, places; /* places count extents of `type`, or with `types` bytes */
    MPI_Datatype type;
    const MPI_Datatype *types;
};

#define V_PARTS(data, counts, places, type) \
    (&(struct given_parts){data, LISTED(counts), LISTED(places), type, NULL})
#define W_PARTS(data, counts, places, types) \
    (&(struct given_parts){data, LISTED(counts), LISTED(places), MPI_DATATYPE_NULL, types})

enum {
    FEW_PARTS = 32 /* which need no allocation */
};

struct parts {
    mpjdev_parts_t dev;
    void *allocated;
    size_t counts[FEW_PARTS];
    ptrdiff_t places[FEW_PARTS];
    mpjbuf_type_t types[FEW_PARTS];
};

void parts_free(struct parts *parts);

/* Declares empty ones, which are freed at the end of the block. */
#define LOCAL_PARTS(name)                                   \
    struct parts name __attribute__((cleanup(parts_free))); \
    (name).dev = (mpjdev_parts_t){0};                       \
    (name).allocated = NULL

/* Part i is the given part i ^ flip. */
int parts_flipped(const struct given_parts *given, int count, int flip, struct parts *parts);

static inline int parts_of(const struct given_parts *given, int count, struct parts *parts)
{
    return parts_flipped(given, count, 0, parts);
}

/* Only their counts, in whole items, and the sum of those. */
int parts_counted(struct numbers counts, int count, struct parts *parts, MPI_Count *total);

#endif
