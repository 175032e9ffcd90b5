/* Waits for a condition that progress brings about. Callers hold the lock. */
#ifndef MPJDEV_WAIT_H
#define MPJDEV_WAIT_H

#include "p2p/peer.h"
#include "progress/progress.h"

struct wait {
    /* Asked again after every change. It must be cheap, and may update `expected`. */
    bool (*is_over)(struct wait *wait);
    struct peer *expected; /* whose frame is likely to end the wait; or NULL */
    uint64_t deadline_ns;  /* on the clock of uv_hrtime; 0 for none */

    /* For a report. */
    const char *call; /* NULL where its one request says which */
    const mpjdev_request_t *requests;
    size_t count;
    bool needs_only_one;
    unsigned serial; /* 0 until a report has named it */
};

/* For a spinning loop. It keeps the processor from running ahead with loads that the awaited store
 * would undo. */
static inline void wait_relax(void)
{
#if defined(__x86_64__) || defined(__i386__)
    __builtin_ia32_pause();
#elif defined(__aarch64__)
    __asm__ volatile("isb");
#endif
}

/* Gives true once wait->is_over, or false at the deadline. Other threads get the lock meanwhile. */
bool wait_until_over(struct wait *wait);

/* Makes what progress there is to make without blocking, and gives wait->is_over. */
bool wait_look(struct wait *wait);

/* Shows the wait of each thread that drives or follows. */
void waits_visit(void (*visit)(struct wait *wait, void *context), void *context);

/* Returns once the request is done. */
void wait_for_request(struct mpjdev_request *request);

#endif
