/* A circular, doubly linked list whose nodes live inside their owners.
 * Invariant: a node that is in no list points to itself, as an empty list's head does. */
#ifndef XDEV_LIST_H
#define XDEV_LIST_H

#include <stdbool.h>
#include <stddef.h>

struct list {
    struct list *next, *previous;
};

#define LIST_INIT(head)  \
    {                    \
        &(head), &(head) \
    }

#define CONTAINER_OF(pointer, type, member) \
    ((type *)(void *)((char *)(pointer)-offsetof(type, member)))

/* The body may remove `node`, and no other. */
#define LIST_EACH(node, head)                                                           \
    for (struct list * (node) = (head)->next, *after_ = (node)->next; (node) != (head); \
         (node) = after_, after_ = (node)->next)

static inline void list_init(struct list *list)
{
    list->next = list->previous = list;
}

static inline bool list_is_empty(const struct list *list)
{
    return list->next == list;
}

static inline bool list_is_linked(const struct list *node)
{
    return node->next != node;
}

static inline void list_append(struct list *list, struct list *node)
{
    node->next = list;
    node->previous = list->previous;
    list->previous->next = node;
    list->previous = node;
}

/* Harmless on a node that is in no list. */
static inline void list_remove(struct list *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
    list_init(node);
}

static inline void list_move(struct list *list, struct list *node)
{
    list_remove(node);
    list_append(list, node);
}

#endif
