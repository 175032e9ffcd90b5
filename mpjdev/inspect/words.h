/* Puts requests and messages into words, for a report. Callers hold the lock. */
#ifndef MPJDEV_WORDS_H
#define MPJDEV_WORDS_H

#include "coll/schedule.h"
#include "p2p/matching/unexpected.h"

/* Empty when zeroed. What does not fit is cut, and the length then says so. */
struct words {
    size_t length;
    char text[800];
};

void words_add(struct words *words, const char *format, ...) __attribute__((format(printf, 2, 3)));

static inline bool words_are_cut(const struct words *words)
{
    return words->length >= sizeof words->text;
}

/* "from rank 1 with tag 5 on WORLD", or "to ...". */
void words_add_envelope(struct words *words, const struct mpjdev_request *request);

/* "a receive from ...", "a send of 8 bytes to ..." or a collective. */
void words_add_request(struct words *words, const struct mpjdev_request *request);

/* "allreduce of 8 bytes ... on WORLD, for rank 2". */
void words_add_collective(struct words *words, const struct schedule *schedule);

/* "3 int32 from ...". */
void words_add_message(struct words *words, const struct message *message);

#endif
