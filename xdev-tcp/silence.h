/* Notices a silent host while output to it is unacknowledged, which is when the kernel sends no
 * keepalive probes and would retransmit for a quarter of an hour. TCP_USER_TIMEOUT would do that
 * too, but also drops a peer that only does not read, such as one stopped in a debugger.
 *
 * The kernel of a live host sends something several times in each timeout: an acknowledgement, or a
 * keepalive probe of its own. So silence is a run of seconds with no segment at all. They are
 * counted, not timed, so that this rank may be stopped too. */
#ifndef XDEV_TCP_SILENCE_H
#define XDEV_TCP_SILENCE_H

#include <stdbool.h>
#include <stdint.h>

struct silence {
    bool is_watched;
    uint32_t segments; /* that had come by the last look */
    int seconds;
};

/* Before output to a socket that is not being watched. */
void silence_watch(struct silence *silence, int fd);

/* Once a second while it is watched, which ends when all output is acknowledged. */
void silence_tick(struct silence *silence, int fd);

#endif
