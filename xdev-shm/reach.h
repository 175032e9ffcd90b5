/* Copies straight to and from another process's memory, where the kernel allows that. */
#ifndef XDEV_SHM_REACH_H
#define XDEV_SHM_REACH_H

#include "segment.h"

struct reach {
    pid_t pid; /* 0 once copies are known not to work */
    const struct segment_header *header;
};

/* Lets the launcher's descendants reach this process where Yama would forbid it. */
void reach_allow(pid_t launcher);

/* Aims at the process at the other end of a Unix socket, which owns `header`. */
struct reach reach_new(int socket, const struct segment_header *header);

bool reach_copy(struct reach *reach, enum xdev_direction direction, void *here, uint64_t there,
                size_t size);

#endif
