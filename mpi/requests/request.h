/* Requests. Most are mpjdev's own, under another type. One that needs more is a `struct special`,
 * whose handle is its address with a bit set.
 * Invariant: every request that is active has exactly one of mpjdev's, and is done when that is. */
#ifndef MPI_REQUEST_H
#define MPI_REQUEST_H

#include "core/call.h"

struct special;

/* Any entry but `destroy` may be NULL. They run on the program's threads, and give results. */
struct special_kind {
    /* Makes it persistent: sets `dev`. */
    int (*start)(struct special *request);
    /* When it is found done, perhaps more than once, with mpjdev's result. Gives the request's.
     * `status` is filled, and is never NULL. */
    int (*conclude)(struct special *request, int result, MPI_Status *status);
    /* In place of mpjdev_cancel. */
    int (*cancel)(struct special *request);
    /* Frees it, once it has ended; or if it is persistent, at MPI_Request_free. */
    int (*destroy)(struct special *request);
    /* For MPI_Request_free while it is active. Without this, only a persistent one allows that. */
    int (*abandon)(struct special *request);
};

/* The first member of a larger struct. */
struct special {
    const struct special_kind *kind;
    mpjdev_request_t dev; /* MPJDEV_REQUEST_NULL while it is not active */
};

enum {
    SPECIAL_BIT = 2 /* clear in MPI_REQUEST_NULL, and in every handle of mpjdev's */
};

static inline MPI_Request request_of_special(struct special *request)
{
    return (MPI_Request)((uintptr_t)request | SPECIAL_BIT);
}

/* NULL if it is not one. */
static inline struct special *special_of(MPI_Request handle)
{
    return (uintptr_t)handle & SPECIAL_BIT ? (struct special *)((uintptr_t)handle - SPECIAL_BIT)
                                           : NULL;
}

/* Hands out what a call of mpjdev's started, if its result is good, and passes that on. */
static inline int request_give(int result, const mpjdev_request_t *started, MPI_Request *handle)
{
    *handle = LIKELY(!result) ? (MPI_Request)*started : MPI_REQUEST_NULL;
    return result;
}

#endif
