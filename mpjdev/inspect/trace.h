/* Records calls and messages for mpjexec --trace. Callers hold the lock, so a record takes no
 * atomic operation. A call reads the clock twice, and its messages borrow those times. */
#ifndef MPJDEV_TRACE_H
#define MPJDEV_TRACE_H

#include "comm/comm.h"
#include "hints.h"
#include "p2p/matching/match.h"

#include <trace_format.h>

enum {
    TRACE_NOT_GIVEN = MPJDEV_NO_RANK
};

extern HIDDEN struct trace_header *tracing; /* or NULL */

/* Starts only if mpjexec has given this rank a file. Errors: MPJ_ESYSTEM. */
int trace_start(void);
void trace_stop(void);

void trace_begin_slowly(const char *name, const struct mpjdev_comm *comm, int peer, int tag,
                        size_t bytes);
void trace_end_slowly(bool is_worth_keeping);

/* The key's source is the other end. */
void trace_message(enum trace_kind kind, struct match_key key, uint32_t number, size_t size);

/* `peer` is a world rank. It and `tag` may be wildcards or TRACE_NOT_GIVEN, and `comm` NULL. */
ALWAYS_INLINE void trace_begin(const char *name, const struct mpjdev_comm *comm, int peer, int tag,
                               size_t bytes)
{
    if (UNLIKELY(tracing))
        trace_begin_slowly(name, comm, peer, tag, bytes);
}

ALWAYS_INLINE void trace_begin_plainly(const char *name)
{
    trace_begin(name, NULL, TRACE_NOT_GIVEN, TRACE_NOT_GIVEN, 0);
}

/* A test or a probe that found nothing leaves no record, or a polling loop would push out all else.
 */
ALWAYS_INLINE void trace_end_if(bool found_anything)
{
    if (UNLIKELY(tracing))
        trace_end_slowly(found_anything);
}

ALWAYS_INLINE void trace_end(void)
{
    trace_end_if(true);
}

#endif
