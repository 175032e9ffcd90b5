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
    return without_twos((uint64_t)places_number(&places, i) *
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

/* Makes the shape the body of the list, whose first turn lies at `first` and index 0 at `lowest`.
 */
static void put_in_list(struct shape *shape, struct node *list, ptrdiff_t first, ptrdiff_t lowest)
{
    list->body = (struct shape){lowest - first, shape->size, shape->node};
    *shape = (struct shape){shape->offset + first, shape->size * list->count, list};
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

size_t mpjb_list_of_places(struct builder *builder, struct shape *shape,
                           const struct places *places, size_t span)
{
    size_t touching = 0;
    struct node *list = list_new(builder, places->count, 0, shape->size, span);

    while (list && !(list->wide ? index_places(list, true, *places, shape->size, &touching)
                                : index_places(list, false, *places, shape->size, &touching))) {
        mpjb_node_drop(builder);
        list = list_new(builder, places->count, 0, 1, span);
    }
    if (list)
        put_in_list(shape, list, places_at(places, 0), places->lowest);
    return touching;
}

/* A block's indexes are written this many at a time, so that short lengths steer no branch. */
enum {
    BURST = 8
};
typedef uint32_t four_indexes __attribute__((vector_size(16), aligned(4), may_alias));

static bool index_items(struct node *list, struct places places, const size_t *lengths)
{
    struct divisor stride = divisor_of((size_t)list->stride);
    uint32_t *next = (uint32_t *)(list + 1);
    uint64_t bits = 0;

    for (size_t i = 0; i < places.count; i++) {
        size_t length = lengths[i];

        if (length == 0)
            continue;

        uint64_t index = index_of(places, i, stride);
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

bool mpjb_list_of_items(struct builder *builder, struct shape *shape, const struct blocks *blocks,
                        size_t span)
{
    size_t extent = (size_t)blocks->extent, first = 0;

    /* With these limits, a quotient has 31 bits exactly if it is a true one. */
    if (extent == 0 || extent > INT32_MAX || span / extent > INT32_MAX)
        return false;

    struct node *list = list_new(builder, blocks->items, BURST, extent, span);
    if (!list)
        return false;
    if (!index_items(list, *blocks->places, blocks->lengths)) {
        mpjb_node_drop(builder);
        return false;
    }
    while (blocks->lengths[first] == 0)
        first++;
    put_in_list(shape, list, places_at(blocks->places, first), blocks->places->lowest);
    return true;
}
