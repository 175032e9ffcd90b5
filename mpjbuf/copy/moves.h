/* Moves blocks one at a time, in order. The loops are written once, and compiled for both
 * directions and every kind of block, so that a short block is one or two fixed-size moves.
 * No move leaves its block. */
#ifndef MPJBUF_MOVES_H
#define MPJBUF_MOVES_H

#include "copy/kernels.h"
#include "copy/processor.h"

#include <string.h>

enum {
    BATCH = 4, /* short blocks for each turn of a loop */
    /* Far above this, the C library knows when to bypass the caches. For below, see long.c. */
    LONGEST_BY_VECTORS = 1024 * 1024
};

enum move {
    MOVE_EXACT,  /* one move of `head` bytes */
    MOVE_ENDS,   /* the first `head` bytes and the last `tail`, which may overlap */
    MOVE_NUMBER, /* one number of `head` bytes, reversed */
    MOVE_VECTORS,
    MOVE_MEMCPY,
    MOVE_SWAPPED
};

/* All constant in any one kernel. */
struct method {
    enum copy_direction direction;
    enum move move;
    size_t head;
    size_t tail;
    size_t width; /* of the widest vector that it may use, or 0 to leave that to the compiler */
};

typedef unsigned char vector __attribute__((vector_size(32), aligned(1), may_alias));
typedef unsigned char wide_vector __attribute__((vector_size(64), aligned(1), may_alias));

/* Left to itself, GCC splits a short memcpy into 16-byte moves even for AVX2. */
SPECIALISED void move_fixed(size_t width, unsigned char *to, const unsigned char *from, size_t size)
{
    if (!width || size < width) {
        memcpy(to, from, size);
        return;
    }
#pragma GCC unroll 4
    for (size_t at = 0; at < size; at += width) {
        if (width == sizeof(vector))
            *(vector *)(to + at) = *(const vector *)(from + at);
        else
            *(wide_vector *)(to + at) = *(const wide_vector *)(from + at);
    }
}

/* For more than two vectors. The first and last overlap their neighbours, so that the stores
 * between them are aligned. */
SPECIALISED void move_vectors(size_t width, unsigned char *to, const unsigned char *from,
                              size_t size)
{
    size_t last = size - width;
    size_t at = width - (uintptr_t)to % width;

    move_fixed(width, to, from, width);
    for (; at + 3 * width < last; at += 4 * width)
        move_fixed(width, to + at, from + at, 4 * width);
    if (at + width < last) {
        move_fixed(width, to + at, from + at, 2 * width);
        at += 2 * width;
    }
    if (at < last)
        move_fixed(width, to + at, from + at, width);
    move_fixed(width, to + last, from + last, width);
}

SPECIALISED void move_reversed(unsigned char *to, const unsigned char *from, size_t width)
{
    union {
        uint16_t of_2;
        uint32_t of_4;
        uint64_t of_8;
    } number;

    memcpy(&number, from, width);
    if (width == 2)
        number.of_2 = __builtin_bswap16(number.of_2);
    else if (width == 4)
        number.of_4 = __builtin_bswap32(number.of_4);
    else
        number.of_8 = __builtin_bswap64(number.of_8);
    memcpy(to, &number, width);
}

SPECIALISED size_t size_of(struct method method, struct copy_block block)
{
    return method.move == MOVE_EXACT || method.move == MOVE_NUMBER ? method.head : block.size;
}

SPECIALISED void move_block(struct method method, struct copy_block block, unsigned char *packed,
                            unsigned char *place)
{
    unsigned char *to = method.direction == COPY_GATHER ? packed : place;
    const unsigned char *from = method.direction == COPY_GATHER ? place : packed;
    size_t tail_at = block.size - method.tail;

    switch (method.move) {
    case MOVE_EXACT:
        move_fixed(method.width, to, from, method.head);
        break;
    case MOVE_ENDS:
        move_fixed(method.width, to, from, method.head);
        move_fixed(method.width, to + tail_at, from + tail_at, method.tail);
        break;
    case MOVE_NUMBER:
        move_reversed(to, from, method.head);
        break;
    case MOVE_VECTORS:
        move_vectors(method.width, to, from, block.size);
        break;
    case MOVE_MEMCPY:
        memcpy(to, from, block.size);
        break;
    case MOVE_SWAPPED:
        mpjb_copy_swapped(to, from, block.size, block.swap);
        break;
    }
}

/* Longer moves gain nothing from more than one block a turn. */
SPECIALISED size_t batch_of(struct method method)
{
    return method.head && method.head <= 16 ? BATCH : 1;
}

/* In integers, since the step after a loop's last turn may leave the array. The result is hidden
 * from the compiler, which would otherwise prepare an address for each move of an unrolled loop:
 * that takes longer than a small region does, and more registers than there are. */
SPECIALISED unsigned char *advance(unsigned char *place, size_t steps, ptrdiff_t stride)
{
    uintptr_t address = (uintptr_t)place + steps * (uintptr_t)stride;

    __asm__("" : "+r"(address));
    return (unsigned char *)address;
}

/* Gives the end of the packed bytes that it moved. */
SPECIALISED unsigned char *move_row(struct method method, struct copy_block block,
                                    struct copy_loop loop, unsigned char *packed,
                                    unsigned char *place)
{
    size_t size = size_of(method, block);
    size_t batch = batch_of(method);

    for (; loop.count >= batch; loop.count -= batch) {
#pragma GCC unroll 4
        for (size_t i = 0; i < batch; i++)
            move_block(method, block, packed + i * size, place + (ptrdiff_t)i * loop.stride);
        packed = advance(packed, batch, (ptrdiff_t)size);
        place = advance(place, batch, loop.stride);
    }
    for (; loop.count > 0; loop.count--) {
        move_block(method, block, packed, place);
        packed = advance(packed, 1, (ptrdiff_t)size);
        place = advance(place, 1, loop.stride);
    }
    return packed;
}

/* The plan comes by value, or every store of a byte would force it to be loaded again. */
SPECIALISED void move_plane(struct method method, struct copy_plane plane, unsigned char *packed,
                            unsigned char *array)
{
    for (size_t rows = plane.outer.count; rows > 0; rows--) {
        /* Hidden likewise, so that nothing is worked out from it ahead of the rows. */
        __asm__ volatile("" : "+r"(plane.inner.count));
        packed = move_row(method, plane.block, plane.inner, packed, array);
        array = advance(array, 1, plane.outer.stride);
    }
}

SPECIALISED void move_list(struct method method, bool wide, struct copy_list list,
                           unsigned char *packed, unsigned char *array)
{
    size_t size = size_of(method, list.block);
    size_t batch = batch_of(method);
    size_t done = 0;

    for (; done + batch <= list.count; done += batch)
#pragma GCC unroll 4
        for (size_t i = 0; i < batch; i++)
            move_block(method, list.block, packed + (done + i) * size,
                       array + (size_t)copy_index_at(list.indexes, wide, done + i) * size);
    for (; done < list.count; done++)
        move_block(method, list.block, packed + done * size,
                   array + (size_t)copy_index_at(list.indexes, wide, done) * size);
}

#endif
