/* Broadcast down a binomial tree. Counting ranks from the root, each hears from the rank that is
 * its own number without the lowest set bit, and tells those that add one lower bit to it. */
#include "api/arguments.h"
#include "coll/schedule.h"

struct bcast {
    struct schedule schedule;
    struct outgoing message;
    struct target target;
    int root;
    enum {
        HEARING,
        TELLING,
        OVER
    } stage;
};

static int rank_at(const struct bcast *bcast, long place)
{
    return (int)((bcast->root + place) % bcast->schedule.comm->size);
}

static bool next_round(struct schedule *schedule)
{
    struct bcast *bcast = (struct bcast *)schedule;
    long size = schedule->comm->size, place = (schedule->comm->rank + size - bcast->root) % size;
    long lowest_bit = place ? place & -place : 1L << 31;

    switch (bcast->stage) {
    case HEARING:
        if (place)
            schedule_receive(schedule, rank_at(bcast, place - lowest_bit), &bcast->target);
        bcast->stage = TELLING;
        return true;
    case TELLING:
        for (long bit = lowest_bit / 2; bit; bit /= 2)
            if (place + bit < size)
                schedule_send(schedule, rank_at(bcast, place + bit), &bcast->message);
        bcast->stage = OVER;
        return true;
    case OVER:
        break;
    }
    return false;
}

int mpjdev_bcast_array(mpjdev_comm_t handle, void *data, size_t count, mpjbuf_type_t type, int root)
{
    struct bcast bcast = {{next_round, "broadcast", comm_find(handle), NULL, 0}, .root = root};
    int result;

    if (!bcast.schedule.comm)
        return comm_refuse(handle);
    if ((result = comm_check_rank(bcast.schedule.comm, root, "root")) ||
        (result = array_as_message(data, count, type, &bcast.message)) ||
        (result = array_as_target(data, count, type, &bcast.target)))
        return result;
    return schedule_run(&bcast.schedule);
}
