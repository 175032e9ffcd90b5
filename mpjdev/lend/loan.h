/* Loans: messages that the receiver reads in the sender's own storage.
 * Invariant: the owner holds a reference to lent storage for as long as the borrower can read it.
 */
#ifndef MPJDEV_LOAN_H
#define MPJDEV_LOAN_H

#include "p2p/peer.h"

void loans_start(void);
/* Stops the pool too. */
void loans_stop(void);

/* The steps around a fork, as for pthread_atfork. */
void loans_before_fork(void);
void loans_after_fork(bool in_child);

/* ---- The owner ---- */

bool loan_is_possible(const struct mpjdev_request *send);

/* Moves the send's storage into a loan, and describes that in `opening`. False without memory. */
bool loan_out(struct mpjdev_request *send, struct frame_opening *opening);

int loan_on_return(struct peer *peer, uint32_t id);

/* For the loans of a peer whose link has ended. */
void loans_settle(struct peer *peer);

/* ---- The borrower ---- */

struct borrowed {
    const uint8_t *bytes;
    struct xdev_mapping *mapping;
    int owner;
    uint32_t id;
    struct borrowed *next;
};

/* Gives MPJ_OK, MPJ_EFORMAT or MPJ_ENOMEM. */
int loan_borrow(struct peer *owner, uint32_t id, uint64_t offset, size_t size,
                struct borrowed **loan);

/* Each frees the loan. The first needs the lock; the second is for any thread, with or without
 * the lock, and after finish too. */
void loan_give_back(struct borrowed *loan);
void loan_let_go(void *context);

/* Gives back what loan_let_go has gathered. */
void loans_return_released(void);

#endif
