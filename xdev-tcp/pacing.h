/* Keeps BBR off near links. It paces a sender by the rates and round trips that it has seen, which
 * holds a program's bursts back, the first of them by milliseconds. On a far link it is the better
 * choice, and any other congestion control is left as it is.
 *
 * A connection that BBR has begun stays paced under any other algorithm. So all begin with Reno,
 * which every user may choose, and the far ones go back. */
#ifndef XDEV_TCP_PACING_H
#define XDEV_TCP_PACING_H

/* For a socket that has yet to listen or connect. */
void pacing_avoid(int fd);

/* For one that is connected. */
void pacing_restore_if_far(int fd);

#endif
