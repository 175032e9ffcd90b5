/* Makes this process rank 0 of 2, any number of times, with the caller as rank 1. The rank has the
 * real TCP transport over a socket pair. It has no launcher and no helper thread, so it moves only
 * in a call, and the same input always takes the same course. */
#ifndef TESTS_LONE_RANK_H
#define TESTS_LONE_RANK_H

/* Calls mpjdev_init, and gives rank 1's end of the link, which does not block. */
int lone_rank_init(void);

#endif
