/* What a survivor may conclude from an error, and messages that show whether they came whole. */
#ifndef TESTS_FAILURE_LOSS_H
#define TESTS_FAILURE_LOSS_H

#include "board.h"
#include "traffic.h"

/* A call that began at `since` has just given `result`. That must be MPJ_EPEER naming `gone`, after
 * the departure on the board, and within the promised time. Returns the seconds that it took. */
double assert_loss(const char *call, int result, int gone, double since);

/* mpjdev_gone names this rank and no other. */
void assert_only_one_is_gone(int gone);

/* Besides the holders of traffic.h, an array of which a datatype takes every other block. */
#define IN_ARRAY_WITH_GAPS HOLDER_COUNT

enum {
    BLOCK = 16 /* bytes; a letter's size is a multiple */
};

/* A parcel, with the count and type that describe it if it is an array. */
struct letter {
    struct parcel parcel;
    size_t count;
    mpjbuf_type_t type;
};

struct letter letter_empty(enum holder holder, size_t size);
struct letter letter_filled(enum holder holder, size_t size, size_t seed);
void letter_free(struct letter *letter);

void letter_isend(struct letter *letter, int dest, int tag, bool synchronous);
void letter_irecv(struct letter *letter, int source, int tag);

/* The letter received that payload, and nothing else was written. */
void letter_assert(struct letter *letter, const mpjdev_status_t *status, size_t size, size_t seed);

#endif
