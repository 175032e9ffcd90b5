#include "p2p/matching/match.h"

#include "hints.h"

#include <stdlib.h>

enum {
    SHORT_WALK = 16, /* passing so few entries costs less than hashing one */
    FIRST_BUCKET_COUNT = 64,
    TAGS_IN_A_RUN = 64,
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

/* Programs count their tags up or down, so a run of tags has neighbouring buckets, which keeps a
 * large table from missing the cache. */
static struct match_node **bucket_of(const struct match_queue *queue, struct match_key key)
{
    const uint64_t golden = 0x9e3779b97f4a7c15;
    uint32_t tag = (uint32_t)key.tag;
    uint64_t hash =
        key.context * golden + ((uint64_t)(uint32_t)key.source << 32 | tag / TAGS_IN_A_RUN);

    hash = (hash ^ hash >> 29) * golden;
    return &queue->buckets[((hash >> 32) + tag % TAGS_IN_A_RUN) & (queue->bucket_count - 1)];
}

static struct match_key key_of(const struct match_node *node)
{
    return seen_in(node->view, node->entry->key);
}

static bool same_key(struct match_key a, struct match_key b)
{
    return a.context == b.context && a.source == b.source && a.tag == b.tag;
}

/* The pointer to the key's oldest node; or the null one that ends its bucket. */
ALWAYS_INLINE struct match_node **place_of(const struct match_queue *queue, struct match_key key)
{
    struct match_node **place = bucket_of(queue, key);

    while (*place && !same_key(key_of(*place), key))
        place = &(*place)->next_key;
    return place;
}

/* At most a quarter of the buckets are in use, since passing a key costs two cache misses. */
static bool make_room_for_a_key(struct match_queue *queue)
{
    struct match_node **old = queue->buckets;
    size_t old_count = queue->bucket_count, count = old ? 2 * old_count : FIRST_BUCKET_COUNT;

    if (4 * queue->key_count < old_count)
        return true;

    struct match_node **buckets = calloc(count, sizeof(struct match_node *));
    if (!buckets)
        return false;
    queue->buckets = buckets;
    queue->bucket_count = count;
    for (size_t i = 0; old && i < old_count; i++) {
        while (old[i]) {
            struct match_node *node = old[i], **bucket = bucket_of(queue, key_of(node));

            old[i] = node->next_key;
            node->next_key = *bucket;
            *bucket = node;
        }
    }
    free(old);
    return true;
}

/* For a key that is seen in `view`. */
ALWAYS_INLINE struct match_node *oldest_indexed(const struct match_queue *queue, size_t view,
                                                struct match_key key)
{
    return queue->keys_in_view[view] ? *place_of(queue, key) : NULL;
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

    struct match_key key = key_of(node);
    struct match_node **oldest = place_of(queue, key);
    if (*oldest) {
        list_append(&(*oldest)->fifo, &node->fifo);
    } else {
        list_init(&node->fifo);
        *oldest = node;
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
    struct match_key key = key_of(node);
    struct match_node **oldest = place_of(queue, key);

    if (!list_is_linked(&node->fifo)) {
        *oldest = node->next_key;
        queue->key_count--;
        queue->keys_in_view[view_of(key)]--;
    } else if (*oldest == node) {
        *oldest = next_in_fifo(node);
        (*oldest)->next_key = node->next_key;
    }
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
    free(queue->buckets);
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

    for (size_t view = 0; view < MATCH_VIEWS; view++) {
        const struct match_node *node = oldest_indexed(queue, view, seen_in(view, message));

        if (node && (!oldest || node->age < oldest->age))
            oldest = node;
    }
    return oldest ? oldest->entry : walk(queue, 0, message);
}

struct match_entry *match_search_messages(struct match_queue *queue, struct match_key wanted)
{
    const struct match_node *oldest = oldest_indexed(queue, view_of(wanted), wanted);

    return oldest ? oldest->entry : walk(queue, view_of(wanted), wanted);
}
