/* A queue in which the oldest entry that fits a key is found in constant time, at any depth.
 * It serves both for posted receives, whose own keys have wildcards, and for unexpected messages,
 * which are sought with wildcards.
 *
 * Entries stand in one list by age, and a search walks it. Entries that a long walk has passed are
 * put in a hash table of FIFOs, and the next search looks there and walks on from where this one
 * stopped. So each entry is passed once, and a queue that is short or matched in order is never
 * more than a list.
 * Invariant: for each view, exactly the entries up to `last_indexed[view]` are in the table. */
#ifndef MPJDEV_MATCH_H
#define MPJDEV_MATCH_H

#include <list.h>
#include <mpjdev.h>

struct match_key {
    uint64_t context;
    int source; /* a world rank, or MPJDEV_ANY_SOURCE */
    int tag;
};

/* A view hides the source, the tag, both or neither. */
enum {
    HIDE_SOURCE = 1,
    HIDE_TAG = 2,
    MATCH_VIEWS = 4
};

struct match_node {
    struct list fifo; /* circular, with no head of its own */
    struct match_entry *entry;
    struct match_node *other_view; /* of the same entry; or NULL */
    struct match_node *next_key;   /* in its bucket, while it is the oldest of its own key */
    uint64_t age : 62;             /* lower is older */
    uint64_t view : 2;
};

struct match_entry {
    struct list node;
    struct match_key key;
    struct match_node *index; /* one for each view in which a walk has passed it; or NULL */
};

struct match_queue {
    struct list entries;
    struct list *last_indexed[MATCH_VIEWS]; /* NULL while the view has nothing in the table */
    size_t keys_in_view[MATCH_VIEWS];
    uint64_t next_age;
    struct match_node **buckets; /* each chains the oldest nodes of its keys */
    size_t bucket_count, key_count;
    struct match_node *spare_nodes; /* a stack, through `other_view` */
};

#define MATCH_QUEUE_INIT(queue)               \
    {                                         \
        .entries = LIST_INIT((queue).entries) \
    }

/* Frees the table of a queue that is empty. */
void match_queue_stop(struct match_queue *queue);

struct match_entry *match_search_posted(struct match_queue *queue, struct match_key message);
struct match_entry *match_search_messages(struct match_queue *queue, struct match_key wanted);
void match_unindex(struct match_queue *queue, struct match_entry *entry);

static inline struct match_entry *match_entry_at(struct list *node)
{
    return CONTAINER_OF(node, struct match_entry, node);
}

static inline bool match_fits(struct match_key wanted, struct match_key message)
{
    return wanted.context == message.context &&
           (wanted.source == message.source || wanted.source == MPJDEV_ANY_SOURCE) &&
           (wanted.tag == message.tag || wanted.tag == MPJDEV_ANY_TAG);
}

static inline void match_append(struct match_queue *queue, struct match_entry *entry)
{
    entry->index = NULL;
    list_append(&queue->entries, &entry->node);
}

static inline void match_remove(struct match_queue *queue, struct match_entry *entry)
{
    if (entry->index)
        match_unindex(queue, entry);
    list_remove(&entry->node);
}

/* The oldest posted receive that takes `message`, or NULL. It stays in the queue. */
static inline struct match_entry *match_find_posted(struct match_queue *queue,
                                                    struct match_key message)
{
    if (list_is_empty(&queue->entries))
        return NULL;

    struct match_entry *oldest = match_entry_at(queue->entries.next);
    return match_fits(oldest->key, message) ? oldest : match_search_posted(queue, message);
}

/* The oldest message that `wanted` takes, or NULL. It stays in the queue. */
static inline struct match_entry *match_find_message(struct match_queue *queue,
                                                     struct match_key wanted)
{
    if (list_is_empty(&queue->entries))
        return NULL;

    struct match_entry *oldest = match_entry_at(queue->entries.next);
    return match_fits(wanted, oldest->key) ? oldest : match_search_messages(queue, wanted);
}

#endif
