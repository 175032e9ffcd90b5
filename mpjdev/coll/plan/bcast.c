/* Broadcast: down a tree of hosts, each of which the data enters once, and then within each host.
 * Long data goes in segments down a narrow tree, so that all its links are busy at once. Within a
 * host it is one copy that all ranks read, so that tree is flat, unless ranks cannot lend. */
#include "coll/plan/plan.h"

enum {
    LONGEST_SHORT = 16 * 1024,
    SEGMENT = 512 * 1024,
    LONG_FAN_OUT = 2,
    BUFFER_FAN_OUT = 4, /* the receivers do not know the size, so one shape must serve all */
};

/* A heap of `count` places, turned so that `top` is its root. */
struct heap {
    long count, top, fan_out;
};

/* -1 for the root. */
static int parent_in(struct heap heap, int place)
{
    long position = (place - heap.top + heap.count) % heap.count;

    return position ? (int)(((position - 1) / heap.fan_out + heap.top) % heap.count) : -1;
}

/* -1 past the last. */
static int child_in(struct heap heap, int place, long index)
{
    long position = (place - heap.top + heap.count) % heap.count * heap.fan_out + 1 + index;

    return index < heap.fan_out && position < heap.count ? (int)((position + heap.top) % heap.count)
                                                         : -1;
}

static int leader_of(const struct hosts *hosts, int host, int root)
{
    return host == hosts->of[root] ? root : hosts->ranks[hosts->starts[host]];
}

/* A `local_fan_out` of 0 is flat. */
static void pass_down(struct plan *plan, struct target data, int fan_out, int local_fan_out)
{
    const struct hosts *hosts = &plan->team->hosts;
    int rank = plan->team->rank, root = plan->call->signature.root, host = hosts->of[rank];
    int leader = leader_of(hosts, host, root),
        locals = hosts->starts[host + 1] - hosts->starts[host];
    const int *local_ranks = hosts->ranks + hosts->starts[host];
    struct heap far = {hosts->count, hosts->of[root], fan_out};
    struct heap near = {locals, hosts->place[leader], local_fan_out ? local_fan_out : locals};
    int child;

    if (rank != root) {
        plan_receive(plan,
                     rank == leader ? leader_of(hosts, parent_in(far, host), root)
                                    : local_ranks[parent_in(near, hosts->place[rank])],
                     data);
        plan_wait(plan);
    }
    for (long i = 0; rank == leader && (child = child_in(far, host, i)) >= 0; i++)
        plan_send(plan, leader_of(hosts, child, root), data);
    for (long i = 0; (child = child_in(near, hosts->place[rank], i)) >= 0; i++)
        plan_send(plan, local_ranks[child], data);
}

/* By bytes, since ranks may describe the same elements by different datatypes. */
static void pass_segment_down(struct plan *plan, struct target whole)
{
    size_t offset = plan->pass * SEGMENT;
    bool is_root = plan->team->rank == plan->call->signature.root;
    struct items bytes = plan_elements(MPJBUF_BYTE);
    struct target segment = whole;

    segment.capacity = at_most(whole.capacity - offset, SEGMENT);
    segment.body =
        (struct body){.bytes = whole.body.layout ? plan_packed_scratch(plan, &bytes, SEGMENT).base
                                                 : whole.body.bytes + offset};
    if (whole.body.layout && is_root)
        plan_copy_bytes(plan, whole.body, offset, segment.body, 0, segment.capacity);
    pass_down(plan, segment, LONG_FAN_OUT, plan->team->tuning.local_fan_out);
    if (whole.body.layout && !is_root)
        plan_copy_bytes(plan, segment.body, 0, whole.body, offset, segment.capacity);
    plan->has_more = offset + SEGMENT < whole.capacity;
}

void plan_bcast(struct plan *plan)
{
    struct target data = side_part(&plan->call->out, 0);

    if (data.capacity <= LONGEST_SHORT)
        pass_down(plan, data, TEAM_RADIX, TEAM_RADIX);
    else if (data.capacity <= SEGMENT || plan->team->size <= 2)
        pass_down(plan, data, LONG_FAN_OUT, plan->team->tuning.local_fan_out);
    else
        pass_segment_down(plan, data);
}

void plan_bcast_buffer(struct plan *plan)
{
    pass_down(plan, (struct target){.buf = plan->call->out.buf}, BUFFER_FAN_OUT, 0);
}
