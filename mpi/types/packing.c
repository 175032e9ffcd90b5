/* Packing and unpacking. Packed items are just the bytes that a send of them would carry, so either
 * can stand for the other. Compiled twice. */
#include "core/communicator.h"
#include "types/external.h"

#include <stdlib.h>

enum direction {
    PACK,
    UNPACK
};

static int packed_size(count_t count, MPI_Datatype handle, size_t *size)
{
    type_t *type;
    mpjbuf_layout_t item;
    int result;

    if ((result = check_count(count)) || (result = type_find(handle, &type)) ||
        (result = mpjbuf_type_layout(type->layout, (size_t)count, &item)))
        return result;
    *size = (size_t)count * item.size;
    return MPI_SUCCESS;
}

/* Finds the place of `size` bytes at `position`, in a buffer of `room`. */
static int place_in(const void *buffer, MPI_Count room, MPI_Count position, size_t size,
                    void **place)
{
    if (room < 0 || position < 0)
        return mpj_fail(MPI_ERR_ARG, "the buffer's size is %lld, and the position %lld",
                        (long long)room, (long long)position);
    if (position > room || size > (uint64_t)(room - position))
        return mpj_fail(MPI_ERR_TRUNCATE,
                        "%zu bytes from position %lld pass the end of a buffer of %lld", size,
                        (long long)position, (long long)room);
    if (size && !buffer)
        return mpj_fail(MPI_ERR_BUFFER, "the packed buffer is NULL");
    *place = size ? (char *)buffer + position : NULL;
    return MPI_SUCCESS;
}

static int move(enum direction direction, const void *data, count_t count, MPI_Datatype type,
                const void *buffer, count_t room, count_t *position, MPI_Comm comm)
{
    struct array array;
    size_t size;
    void *place;
    int result;

    if ((result = comm_find(comm, &(comm_t *){NULL})) ||
        (result = array_of(data, count, type, &array)) ||
        (result = packed_size(count, type, &size)) ||
        (result = check_pointer(position, "position")) ||
        (result = place_in(buffer, room, *position, size, &place)) || !size)
        return result;
    if (direction == PACK)
        mpjbuf_pack(array.type, array.data, 0, place, size);
    else
        mpjbuf_unpack(array.type, array.data, 0, place, size);
    *position += (count_t)size;
    return MPI_SUCCESS;
}

COUNTED_CALL(MPI_Pack, const void *data, count_t count, MPI_Datatype type, void *buffer,
             count_t room, count_t *position, MPI_Comm comm)
{
    return OUTCOME(comm, move(PACK, data, count, type, buffer, room, position, comm));
}

COUNTED_CALL(MPI_Unpack, const void *buffer, count_t room, count_t *position, void *data,
             count_t count, MPI_Datatype type, MPI_Comm comm)
{
    return OUTCOME(comm, move(UNPACK, data, count, type, buffer, room, position, comm));
}

COUNTED_CALL(MPI_Pack_size, count_t count, MPI_Datatype type, MPI_Comm comm, count_t *size)
{
    size_t bytes;
    int result;

    if ((result = comm_find(comm, &(comm_t *){NULL})) ||
        (result = packed_size(count, type, &bytes)))
        return OUTCOME(comm, result);
    return OUTCOME(comm, ANSWER(size, count_or_undefined(bytes)));
}

/* ---- external32, by way of the packed form ---- */

static int convert(enum direction direction, const struct array *array, const type_t *type,
                   size_t count, void *place)
{
    size_t size = count * type->size;

    if (!size)
        return MPI_SUCCESS;

    void *packed = malloc(size);
    if (!packed)
        return fail_for_memory("converting the items");
    if (direction == PACK) {
        mpjbuf_pack(array->type, array->data, 0, packed, size);
        external_write(type, count, packed, place);
    } else {
        external_read(type, count, place, packed);
        mpjbuf_unpack(array->type, array->data, 0, packed, size);
    }
    free(packed);
    return MPI_SUCCESS;
}

static int size_in(const char *representation, count_t count, MPI_Datatype type, size_t *size)
{
    int result = packed_size(count, type, size);

    return result ? result : external_size(representation, type_object(type), (size_t)count, size);
}

static int move_external(enum direction direction, const char *representation, const void *data,
                         count_t count, MPI_Datatype type, const void *buffer, bytes_t room,
                         bytes_t *position)
{
    struct array array;
    size_t size;
    void *place;
    int result;

    if ((result = array_of(data, count, type, &array)) ||
        (result = size_in(representation, count, type, &size)) ||
        (result = check_pointer(position, "position")) ||
        (result = place_in(buffer, room, *position, size, &place)) ||
        (result = convert(direction, &array, type_object(type), (size_t)count, place)))
        return result;
    *position += (bytes_t)size;
    return MPI_SUCCESS;
}

COUNTED_CALL(MPI_Pack_external, const char *representation, const void *data, count_t count,
             MPI_Datatype type, void *buffer, bytes_t room, bytes_t *position)
{
    return PLAIN_OUTCOME(
        move_external(PACK, representation, data, count, type, buffer, room, position));
}

COUNTED_CALL(MPI_Unpack_external, const char representation[], const void *buffer, bytes_t room,
             bytes_t *position, void *data, count_t count, MPI_Datatype type)
{
    return PLAIN_OUTCOME(
        move_external(UNPACK, representation, data, count, type, buffer, room, position));
}

COUNTED_CALL(MPI_Pack_external_size, const char *representation, count_t count, MPI_Datatype type,
             bytes_t *size)
{
    size_t bytes;
    int result = size_in(representation, count, type, &bytes);

    return PLAIN_OUTCOME(result ? result : ANSWER(size, (bytes_t)bytes));
}
