#include "inspect/counters.h"

#include "p2p/matching/receive.h"

struct counters counters;

#define AS_ROW(name, ...) &counters.name,
static uint64_t *const values[] = {COUNTERS(AS_ROW)};

static uint64_t length_of(const struct list *list)
{
    uint64_t length = 0;

    LIST_EACH (node, list)
        length++;
    return length;
}

static uint64_t sends_in(const struct list *list)
{
    uint64_t sends = 0;

    LIST_EACH (node, list)
        sends += !request_at(node)->is_receive;
    return sends;
}

static void measure_peer(const struct peer *peer)
{
    counters.pending_sends +=
        sends_in(&peer->openings) + sends_in(&peer->transfers) + sends_in(&peer->parked);
    counters.loans_out += length_of(&peer->loans);
    if (peer->link && peer->rank != peers.rank)
        ++*(peer->trusted ? &counters.peers_by_memory : &counters.peers_by_network);
}

static void measure_levels(void)
{
    counters.posted_receives = length_of(&posted.entries);
    LIST_EACH (node, &unexpected.entries) {
        const struct message *message = (struct message *)match_entry_at(node);

        counters.unexpected_messages++;
        if (message->state != MESSAGE_ANNOUNCED)
            counters.unexpected_bytes += message->announcement.size;
    }
    for (int rank = 0; rank < peers.size; rank++)
        measure_peer(&peers.all[rank]);
}

static bool is_level(size_t index)
{
    return mpjdev_variable_at(SETTING_COUNT + index)->role == MPJDEV_COUNTS_LEVEL;
}

uint64_t counters_read(size_t index)
{
    for (size_t i = 0; i < sizeof values / sizeof *values; i++)
        if (is_level(i))
            *values[i] = 0;
    if (is_level(index) && comm_find(MPJDEV_WORLD))
        measure_levels();
    return *values[index];
}
