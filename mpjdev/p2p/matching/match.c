#include "p2p/matching/match.h"

#include <stdlib.h>

enum {
    SHORT_WALK = 16, /* passing so few entries costs less than hashing one */
    FIRST_SLOT_COUNT = 64,
};

/* Open addressing with linear probing, at most half full. */
struct match_slot {
    struct match_key key;
    struct match_node *oldest; /* NULL in a free slot */
};

static struct match_key seen_in(size_t view, struct match_key key)
{
    if (view & HIDE_SOURCE)
        key.source = MPJDEV_ANY_SOURCE;
    if (view & HIDE_TAG)
        key.tag = MPJDEV_ANY_TAG;
    return key;
}

static size_t view_of(struct match_key key)
{
    return (key.source == MPJDEV_ANY_SOURCE ? HIDE_SOURCE : 0) |
           (key.tag == MPJDEV_ANY_TAG ? HIDE_TAG : 0);
}

/* ---- The table ---- */

static size_t home_of(const struct match_queue *queue, struct match_key key)
{
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint64_t hash =
        key.context * golden + ((uint64_t)(uint32_t)key.source << 32 | (uint32_t)key.tag);

    hash = (hash ^ hash >> 29) * golden;
    return hash >> (64 - __builtin_ctzll(queue->slot_count));
}

static bool same_key(struct match_key a, struct match_key b)
{
    return a.context == b.context && a.source == b.source && a.tag == b.tag;
}

/* The key's slot, or the free one where it would go. */
static struct match_slot *slot_of(const struct match_queue *queue, struct match_key key)
{
    size_t i = home_of(queue, key);

    while (queue->slots[i].oldest && !same_key(queue->slots[i].key, key))
        i = (i + 1) & (queue->slot_count - 1);
    return &queue->slots[i];
}

static bool make_room_for_a_key(struct match_queue *queue)
{
    struct match_slot *old = queue->slots;
    size_t old_count = queue->slot_count, count = old ? 2 * old_count : FIRST_SLOT_COUNT;

    if (2 * queue->key_count < old_count)
        return true;

    struct match_slot *slots = calloc(count, sizeof *slots);
    if (!slots)
        return false;
    queue->slots = slots;
    queue->slot_count = count;
    for (size_t i = 0; old && i < old_count; i++)
        if (old[i].oldest)
            *slot_of(queue, old[i].key) = old[i];
    free(old);
    return true;
}

/* Closes the gap, so that no probe stops short of its key. */
static void free_slot(struct match_queue *queue, struct match_slot *slot)
{
    size_t mask = queue->slot_count - 1, gap = (size_t)(slot - queue->slots);

    queue->key_count--;
    queue->keys_in_view[view_of(slot->key)]--;
    for (size_t i = (gap + 1) & mask; queue->slots[i].oldest; i = (i + 1) & mask) {
        if (((i - home_of(queue, queue->slots[i].key)) & mask) >= ((i - gap) & mask)) {
            queue->slots[gap] = queue->slots[i];
            gap = i;
        }
    }
    queue->slots[gap].oldest = NULL;
}

static struct match_node *oldest_indexed(const struct match_queue *queue, struct match_key key)
{
    return queue->keys_in_view[view_of(key)] ? slot_of(queue, key)->oldest : NULL;
}

/* ---- Entries in the table ---- */

static struct match_node *next_in_fifo(const struct match_node *node)
{
    return CONTAINER_OF(node->fifo.next, struct match_node, fifo);
}

static struct match_node *node_new(struct match_queue *queue)
{
    struct match_node *node = queue->spare_nodes;

    if (!node)
        return malloc(sizeof *node);
    queue->spare_nodes = node->other_view;
    return node;
}

/* False if memory is short. The entry then stays in the part of the list that is walked. */
static bool add_to_table(struct match_queue *queue, struct match_entry *entry, size_t view)
{
    struct match_node *node = make_room_for_a_key(queue) ? node_new(queue) : NULL;

    if (!node)
        return false;
    *node = (struct match_node){.entry = entry,
                                .other_view = entry->index,
                                .age = queue->next_age++ & (UINT64_MAX >> 2),
                                .view = view & (MATCH_VIEWS - 1)};
    entry->index = node;

    struct match_key key = seen_in(view, entry->key);
    struct match_slot *slot = slot_of(queue, key);
    if (slot->oldest) {
        list_append(&slot->oldest->fifo, &node->fifo);
    } else {
        list_init(&node->fifo);
        *slot = (struct match_slot){key, node};
        queue->key_count++;
        queue->keys_in_view[view_of(key)]++;
    }
    queue->last_indexed[view] = &entry->node;
    return true;
}

static void remove_from_table(struct match_queue *queue, struct match_node *node)
{
    struct match_entry *entry = node->entry;
    size_t view = node->view;
    struct match_slot *slot = slot_of(queue, seen_in(view, entry->key));

    if (!list_is_linked(&node->fifo))
        free_slot(queue, slot);
    else if (slot->oldest == node)
        slot->oldest = next_in_fifo(node);
    list_remove(&node->fifo);
    if (queue->last_indexed[view] == &entry->node)
        queue->last_indexed[view] =
            entry->node.previous == &queue->entries ? NULL : entry->node.previous;
}

void match_unindex(struct match_queue *queue, struct match_entry *entry)
{
    while (entry->index) {
        struct match_node *node = entry->index;

        remove_from_table(queue, node);
        entry->index = node->other_view;
        node->other_view = queue->spare_nodes;
        queue->spare_nodes = node;
    }
}

void match_queue_stop(struct match_queue *queue)
{
    while (queue->spare_nodes)
        free(node_new(queue));
    free(queue->slots);
    *queue = (struct match_queue)MATCH_QUEUE_INIT(*queue);
}

/* ---- Searching ---- */

/* Walks the entries that are not in the table. One of `key` and an entry's key has no wildcard,
 * so fitting either way round means that they match. */
static struct match_entry *walk(struct match_queue *queue, size_t view, struct match_key key)
{
    struct list *first =
        (queue->last_indexed[view] ? queue->last_indexed[view] : &queue->entries)->next;
    struct list *stop = first;
    size_t passed = 0;

    for (; stop != &queue->entries; stop = stop->next, passed++)
        if (match_fits(key, match_entry_at(stop)->key) ||
            match_fits(match_entry_at(stop)->key, key))
            break;
    while (passed > SHORT_WALK && first != stop && add_to_table(queue, match_entry_at(first), view))
        first = first->next;
    return stop == &queue->entries ? NULL : match_entry_at(stop);
}

struct match_entry *match_search_posted(struct match_queue *queue, struct match_key message)
{
    const struct match_node *oldest = NULL;

    for (size_t view = 0; view < MATCH_VIEWS && queue->key_count; view++) {
        const struct match_node *node = oldest_indexed(queue, seen_in(view, message));

        if (node && (!oldest || node->age < oldest->age))
            oldest = node;
    }
    return oldest ? oldest->entry : walk(queue, 0, message);
}

struct match_entry *match_search_messages(struct match_queue *queue, struct match_key wanted)
{
    const struct match_node *oldest = oldest_indexed(queue, wanted);

    return oldest ? oldest->entry : walk(queue, view_of(wanted), wanted);
}
