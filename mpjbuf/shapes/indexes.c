/* Turns places into the indexes of a list. They count from the lowest place: in whole bodies if
 * they can, as list kernels need. */
#include "copy/processor.h"
#include "shapes/places.h"

/* Divides with one multiplication. What is no multiple gives more than any true quotient. */
struct divisor {
    uint64_t inverse; /* of its odd factor, modulo 2 to the 64 */
    int twos;
};

static struct divisor divisor_of(size_t number)
{
    int twos = __builtin_ctzll(number);
    uint64_t odd = number >> twos, inverse = odd;

    while (odd * inverse != 1) /* Newton's method doubles the bits that are right */
        inverse *= 2 - odd * inverse;
    return (struct divisor){inverse, twos};
}

static uint64_t without_twos(uint64_t product, struct divisor divisor)
{
    return product >> divisor.twos | product << (-divisor.twos & 63);
}

/* Multiplied out, so that a loop is left with one multiplication. */
static uint64_t index_of(struct places places, size_t i, struct divisor stride)
{
    return without_twos((uint64_t)places_number(places, i) *
                                ((uint64_t)places.unit * stride.inverse) -
                            (uint64_t)places.lowest * stride.inverse,
                        stride);
}

/* The caller writes the indexes. `slack` more of them may be written, and are not used. */
static struct node *list_new(struct builder *builder, size_t count, size_t slack, size_t stride,
                             size_t span)
{
    bool wide = span / stride > INT32_MAX;
    struct node *list = mpjb_node_new(
        builder, NODE_LIST, (count + slack) * (wide ? sizeof(uint64_t) : sizeof(uint32_t)));

    if (list) {
        list->wide = wide;
        list->count = count;
        list->stride = (ptrdiff_t)stride;
        list->indexes = list + 1;
        list->span = span;
    }
    return list;
}

/* Completes a list whose first body lies at `first`, and whose index 0 stands for `lowest`. */
static struct shape list_shape(struct node *list, struct shape body, ptrdiff_t first,
                               ptrdiff_t lowest)
{
    list->body = (struct shape){lowest - first, body.size, body.node};
    return (struct shape){body.offset + first, body.size * list->count, list};
}

/* Each of the two writers gives whether the places were whole strides apart. */
SPECIALISED bool index_places(struct node *list, bool wide, struct places places, size_t size,
                              size_t *touching)
{
    struct divisor stride = divisor_of((size_t)list->stride);
    uint64_t highest = 0, next = UINT64_MAX, body = size / (size_t)list->stride;
    size_t found = 0;

#pragma GCC unroll 4
    for (size_t i = 0; i < places.count; i++) {
        uint64_t index = index_of(places, i, stride);

        highest = index > highest ? index : highest;
        found += index == next;
        next = index + body;
        if (wide)
            ((uint64_t *)(list + 1))[i] = index;
        else
            ((uint32_t *)(list + 1))[i] = (uint32_t)index;
    }
    *touching = found;
    return highest <= list->span / (size_t)list->stride;
}

struct shape mpjb_list_of_places(struct builder *builder, struct shape body, struct places places,
                                 size_t span, size_t *touching)
{
    for (size_t stride = body.size;; stride = 1) {
        struct node *list = list_new(builder, places.count, 0, stride, span);

        if (!list)
            return (struct shape){0};
        if (list->wide ? index_places(list, true, places, body.size, touching)
                       : index_places(list, false, places, body.size, touching))
            return list_shape(list, body, places_at(places, 0), places.lowest);
        mpjb_node_drop(builder);
    }
}

/* A block's indexes are written this many at a time, so that short lengths steer no branch. */
enum {
    BURST = 8
};
typedef uint32_t four_indexes __attribute__((vector_size(16), aligned(4), may_alias));

static bool index_items(struct node *list, struct blocks blocks)
{
    struct divisor stride = divisor_of((size_t)list->stride);
    uint32_t *next = (uint32_t *)(list + 1);
    uint64_t bits = 0;

    for (size_t i = 0; i < blocks.places.count; i++) {
        size_t length = blocks.lengths[i];

        if (length == 0)
            continue;

        uint64_t index = index_of(blocks.places, i, stride);
        four_indexes four = (four_indexes){0, 1, 2, 3} + (uint32_t)index;

        for (size_t done = 0; done < length; done += BURST, four += BURST) {
            *(four_indexes *)(next + done) = four;
            *(four_indexes *)(next + done + 4) = four + 4;
        }
        next += length;
        bits |= index;
    }
    return bits <= INT32_MAX;
}

struct shape mpjb_list_of_items(struct builder *builder, const struct items *items,
                                const struct blocks *blocks, size_t span)
{
    /* With these limits, a quotient has 31 bits exactly if it is a true one. */
    if (items->extent <= 0 || items->extent > INT32_MAX || span / (size_t)items->extent > INT32_MAX)
        return (struct shape){0};

    struct node *list = list_new(builder, blocks->items, BURST, (size_t)items->extent, span);
    size_t first = 0;

    if (!list)
        return (struct shape){0};
    if (!index_items(list, *blocks)) {
        mpjb_node_drop(builder);
        return (struct shape){0};
    }
    while (blocks->lengths[first] == 0)
        first++;
    return list_shape(list, items->shape, places_at(blocks->places, first), blocks->places.lowest);
}
