#include "coll/lists.h"

#include <stdlib.h>

/* Every list gets a word for each entry, so all stay aligned. */
enum {
    WORD = sizeof(size_t),
    LISTS_PER_SIDE = 4
};

static const void *copy_list(uint8_t **room, const void *list, int count, size_t entry_size)
{
    if (!list)
        return NULL;

    const void *copy = memcpy(*room, list, (size_t)count * entry_size);
    *room += (size_t)count * WORD;
    return copy;
}

static void copy_side(uint8_t **room, struct side *side)
{
    mpjdev_parts_t *parts = &side->parts;

    parts->counts = copy_list(room, parts->counts, side->part_count, sizeof(size_t));
    parts->places = copy_list(room, parts->places, side->part_count, sizeof(ptrdiff_t));
    parts->types = copy_list(room, parts->types, side->part_count, sizeof(mpjbuf_type_t));
    side->partners.ranks = copy_list(room, side->partners.ranks, side->part_count, sizeof(int));
    side->bufs = copy_list(room, side->bufs, side->part_count, sizeof(mpjbuf_t *));
}

int lists_copy(struct call *call, void **room)
{
    size_t parts = (size_t)call->in.part_count + (size_t)call->out.part_count;

    if (!call->in.parts.counts && !call->out.parts.counts && !call->in.bufs && !call->out.bufs)
        return MPJ_OK;
    free(*room);

    uint8_t *next = *room = malloc(parts * LISTS_PER_SIDE * WORD);
    if (!next)
        return mpj_fail(MPJ_ENOMEM, "no memory for the counts of %zu parts", parts);
    copy_side(&next, &call->in);
    copy_side(&next, &call->out);
    return MPJ_OK;
}

static bool list_matches(const void *own, const void *given, int count, size_t entry_size)
{
    return own && given ? !memcmp(own, given, (size_t)count * entry_size) : own == given;
}

static bool side_matches(const struct side *side, const mpjdev_parts_t *given,
                         mpjbuf_t *const *bufs)
{
    const mpjdev_parts_t *own = &side->parts;

    if (side->bufs)
        return list_matches(side->bufs, bufs, side->part_count, sizeof(mpjbuf_t *));
    return !own->counts ||
           (given && (own->types || own->type == given->type) &&
            list_matches(own->counts, given->counts, side->part_count, sizeof(size_t)) &&
            list_matches(own->places, given->places, side->part_count, sizeof(ptrdiff_t)) &&
            list_matches(own->types, given->types, side->part_count, sizeof(mpjbuf_type_t)));
}

bool lists_match(const struct call *call, const struct lists *lists)
{
    return side_matches(&call->in, lists->in, lists->bufs) &&
           side_matches(&call->out, lists->out, lists->bufs);
}
