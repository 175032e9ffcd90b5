/* The dissemination barrier: in round k each rank signals the one 2^k places on, so after log n
 * rounds each has heard, through others, from all. */
#include "api/arguments.h"
#include "coll/schedule.h"

struct barrier {
    struct schedule schedule;
    long distance;
};

static bool next_round(struct schedule *schedule)
{
    struct barrier *barrier = (struct barrier *)schedule;
    long rank = schedule->comm->rank, size = schedule->comm->size;
    const struct outgoing signal = {.head = mpjbuf_header_encode(MPJBUF_BYTE, 0),
                                    .size = MPJBUF_HEADER_SIZE};

    if (barrier->distance >= size)
        return false;
    schedule_send(schedule, (int)((rank + barrier->distance) % size), &signal);
    schedule_receive(schedule, (int)((rank + size - barrier->distance) % size),
                     &(struct target){.type = MPJBUF_BYTE});
    barrier->distance *= 2;
    return true;
}

int mpjdev_barrier(mpjdev_comm_t handle)
{
    struct barrier barrier = {{next_round, "barrier", comm_find(handle), NULL, 0}, 1};

    return barrier.schedule.comm ? schedule_run(&barrier.schedule) : comm_refuse(handle);
}
