/* The predefined datatypes, names, counts of elements, and packing. */
#include "cases.h"

#include <complex.h>
#include <stddef.h>

#define PAIR(type)  \
    struct {        \
        type value; \
        int index;  \
    }
#define PLAIN_ROW(handle, type)                        \
    {                                                  \
        handle, #handle, sizeof(type), sizeof(type), 1 \
    }
#define PAIR_ROW(handle, type)                                             \
    {                                                                      \
        handle, #handle, sizeof(type) + sizeof(int), sizeof(PAIR(type)), 2 \
    }

static const struct named {
    MPI_Datatype type;
    const char *name;
    int size, extent, elements;
} named[] = {
    PLAIN_ROW(MPI_CHAR, char),
    PLAIN_ROW(MPI_SIGNED_CHAR, char),
    PLAIN_ROW(MPI_UNSIGNED_CHAR, char),
    PLAIN_ROW(MPI_BYTE, char),
    PLAIN_ROW(MPI_PACKED, char),
    PLAIN_ROW(MPI_WCHAR, wchar_t),
    PLAIN_ROW(MPI_SHORT, short),
    PLAIN_ROW(MPI_UNSIGNED_SHORT, short),
    PLAIN_ROW(MPI_INT, int),
    PLAIN_ROW(MPI_UNSIGNED, int),
    PLAIN_ROW(MPI_LONG, long),
    PLAIN_ROW(MPI_UNSIGNED_LONG, long),
    PLAIN_ROW(MPI_LONG_LONG, long long),
    PLAIN_ROW(MPI_UNSIGNED_LONG_LONG, long long),
    PLAIN_ROW(MPI_INT8_T, int8_t),
    PLAIN_ROW(MPI_UINT8_T, int8_t),
    PLAIN_ROW(MPI_INT16_T, int16_t),
    PLAIN_ROW(MPI_UINT16_T, int16_t),
    PLAIN_ROW(MPI_INT32_T, int32_t),
    PLAIN_ROW(MPI_UINT32_T, int32_t),
    PLAIN_ROW(MPI_INT64_T, int64_t),
    PLAIN_ROW(MPI_UINT64_T, int64_t),
    PLAIN_ROW(MPI_AINT, MPI_Aint),
    PLAIN_ROW(MPI_COUNT, MPI_Count),
    PLAIN_ROW(MPI_OFFSET, MPI_Offset),
    PLAIN_ROW(MPI_FLOAT, float),
    PLAIN_ROW(MPI_DOUBLE, double),
    PLAIN_ROW(MPI_LONG_DOUBLE, long double),
    PLAIN_ROW(MPI_C_BOOL, bool),
    PLAIN_ROW(MPI_C_FLOAT_COMPLEX, float complex),
    PLAIN_ROW(MPI_C_DOUBLE_COMPLEX, double complex),
    PLAIN_ROW(MPI_C_LONG_DOUBLE_COMPLEX, long double complex),
    PLAIN_ROW(MPI_CXX_BOOL, bool),
    PLAIN_ROW(MPI_CXX_FLOAT_COMPLEX, float complex),
    PLAIN_ROW(MPI_CXX_DOUBLE_COMPLEX, double complex),
    PLAIN_ROW(MPI_CXX_LONG_DOUBLE_COMPLEX, long double complex),
    PAIR_ROW(MPI_SHORT_INT, short),
    PAIR_ROW(MPI_2INT, int),
    PAIR_ROW(MPI_LONG_INT, long),
    PAIR_ROW(MPI_FLOAT_INT, float),
    PAIR_ROW(MPI_DOUBLE_INT, double),
    PAIR_ROW(MPI_LONG_DOUBLE_INT, long double),
};

static const char *name_of(MPI_Datatype type)
{
    static char name[MPI_MAX_OBJECT_NAME];
    int length;

    MPI_Type_get_name(type, name, &length);
    CHECK_EQ(length, strlen(name));
    return name;
}

static int elements_of(const MPI_Status *status, MPI_Datatype type)
{
    count_t elements;

    MPI_Get_elements(status, type, &elements);
    return (int)elements;
}

static MPI_Status pass_round(const void *out, int out_count, MPI_Datatype out_type, void *in,
                             int in_count, MPI_Datatype in_type)
{
    MPI_Status status;

    MPI_Sendrecv(out, out_count, out_type, next, 0, in, in_count, in_type, previous, 0, WORLD,
                 &status);
    return status;
}

CASE(every_predefined_type_has_its_size_extent_and_name)
{
    for (const struct named *row = named; row < named + LENGTH(named); row++) {
        bytes_t lower, extent;
        count_t size;

        MPI_Type_size(row->type, &size);
        MPI_Type_get_extent(row->type, &lower, &extent);
        CHECK_INTS(((int[]){(int)size, (int)lower, (int)extent}), row->size, 0, row->extent);
        /* These two have a second name each, and either will do. */
        if (row->type != MPI_LONG_LONG && row->type != MPI_C_FLOAT_COMPLEX)
            CHECK_TEXT(name_of(row->type), row->name);
    }
}

CASE(every_predefined_type_travels)
{
    for (const struct named *row = named; row < named + LENGTH(named); row++) {
        size_t extent = (size_t)row->extent;
        char *in = zeroed(4 * extent);
        int arrived = 0;
        MPI_Status status =
            pass_round(memset(zeroed(4 * extent), 1, 4 * extent), 3, row->type, in, 4, row->type);

        for (size_t i = 0; i < 4 * extent; i++)
            arrived += in[i];
        CHECK_EQ(arrived, 3 * row->size);
        CHECK_EQ(count_of(&status, row->type), 3);
        if (row->elements == 1 || !on_mpich()) /* which divides by zero for a pair */
            CHECK_EQ(elements_of(&status, row->type), 3 * row->elements);
    }
}

CASE(types_are_found_by_their_parts_and_sizes)
{
    MPI_Datatype type;
    count_t size;

    MPI_Type_get_value_index(MPI_DOUBLE, MPI_INT, &type);
    CHECK_EQ(type, MPI_DOUBLE_INT);
    MPI_Type_get_value_index(MPI_INT, MPI_INT, &type);
    CHECK_EQ(type, MPI_2INT);
    MPI_Type_match_size(MPI_TYPECLASS_REAL, 8, &type);
    MPI_Type_size(type, &size);
    CHECK_EQ(size, 8);
}

CASE(a_new_type_has_no_name_until_it_is_given_one)
{
    MPI_Datatype type = spaced_int();

    CHECK_TEXT(name_of(type), "");
    MPI_Type_set_name(type, "column");
    CHECK_TEXT(name_of(type), "column");
    MPI_Type_set_name(type, memset(zeroed(1000), 'x', 999));
    CHECK_EQ(strlen(name_of(type)), MPI_MAX_OBJECT_NAME - 1);
}

struct particle {
    char kind;
    double mass;
    int place[3];
};

enum {
    PARTICLE_BYTES = 1 + sizeof(double) + 3 * sizeof(int)
};

/* Of the first `members` of a particle at `base`. */
static MPI_Datatype particle_type(int members, MPI_Aint base)
{
    const bytes_t at[] = {base, base + (bytes_t)offsetof(struct particle, mass),
                          base + (bytes_t)offsetof(struct particle, place)};
    MPI_Datatype type;

    MPI_Type_create_struct(members, (count_t[]){1, 1, 3}, at,
                           (MPI_Datatype[]){MPI_CHAR, MPI_DOUBLE, MPI_INT}, &type);
    return committed(type);
}

static struct particle particle_of(int rank)
{
    return (struct particle){'p', rank + 0.5, {rank, 2, 3}};
}

static void check_particle(const struct particle *particle, int rank)
{
    CHECK(particle->kind == 'p' && particle->mass == rank + 0.5);
    CHECK_INTS(particle->place, rank, 2, 3);
}

CASE(part_of_an_item_has_elements_but_no_count)
{
    struct particle out = particle_of(me), in[2] = {{.place = {UNTOUCHED}}};
    MPI_Datatype particle = particle_type(3, 0), three;
    MPI_Status status = pass_round(&out, 1, particle_type(2, 0), in, 2, particle);
    int *got = untouched(10);

    CHECK_EQ(count_of(&status, particle), MPI_UNDEFINED);
    CHECK_EQ(elements_of(&status, particle), 2);
    CHECK(in[0].mass == previous + 0.5 && in[0].place[0] == UNTOUCHED);

    MPI_Type_vector(3, 1, 2, MPI_INT, &three);
    three = committed(three);
    status = pass_round(ints(5, 0, 1), 5, MPI_INT, got, 2, three);
    CHECK_EQ(count_of(&status, three), MPI_UNDEFINED);
    CHECK_EQ(elements_of(&status, three), 5);
    CHECK_INTS(got, 0, UNTOUCHED, 1, UNTOUCHED, 2, 3, UNTOUCHED, 4, UNTOUCHED, UNTOUCHED);

    status = pass_round(ints(3, 0, 1), 3, MPI_INT, got, 2, MPI_2INT);
    CHECK_EQ(count_of(&status, MPI_2INT), MPI_UNDEFINED);
    EXCEPT_ON_MPICH("it takes a pair for one element") {
        CHECK_EQ(elements_of(&status, MPI_2INT), 3);
    }
}

CASE(setting_elements_counts_basic_ones)
{
    MPI_Datatype particle = particle_type(3, 0);
    MPI_Status status = {0};

    MPI_Status_set_elements(&status, particle, 10);
    CHECK_EQ(count_of(&status, particle), 2);
    MPI_Status_set_elements(&status, particle, 7);
    CHECK_EQ(elements_of(&status, particle), 7);
}

CASE(a_type_without_data_counts_nothing)
{
    MPI_Datatype empty = particle_type(0, 0);
    MPI_Status status = pass_round(NULL, 5, empty, NULL, 3, empty);

    CHECK_EQ(count_of(&status, empty), 0);
    CHECK_EQ(elements_of(&status, empty), 0);
}

CASE(absolute_addresses_go_from_the_bottom)
{
    struct particle out = particle_of(me), in = {0};
    MPI_Aint from, to;

    MPI_Get_address(&out, &from);
    MPI_Get_address(&in, &to);
    pass_round(MPI_BOTTOM, 1, particle_type(3, from), MPI_BOTTOM, 1, particle_type(3, to));
    check_particle(&in, previous);
    MPI_Bcast(MPI_BOTTOM, 1, particle_type(3, from), 0, WORLD);
    check_particle(&out, 0);
}

CASE(bytes_and_typed_data_meet_either_way)
{
    const int counts[] = {3, LONG_COUNT};

    for (int i = 0; i < LENGTH(counts); i++) {
        int count = counts[i], bytes = count * (int)sizeof(int), *got = untouched(2 * count);
        MPI_Status status =
            pass_round(ints(2 * count, me, 1), count, spaced_int(), got, bytes + 1, MPI_BYTE);

        CHECK_EQ(count_of(&status, MPI_BYTE), bytes);
        CHECK_EQ(strays(got, count, previous, 2), 0);
        status = pass_round(ints(count, me, 1), bytes, MPI_BYTE, got, count, MPI_INT);
        CHECK_EQ(count_of(&status, MPI_INT), count);
        CHECK_EQ(strays(got, count, previous, 1), 0);
    }
}

CASE(packed_and_typed_data_meet_either_way)
{
    struct particle out[2] = {particle_of(me), particle_of(me + 1)}, in[2] = {0};
    MPI_Datatype particle = particle_type(3, 0);
    count_t room, position = 0;
    MPI_Status status;
    char *packed;

    MPI_Pack_size(2, particle, WORLD, &room);
    CHECK(room >= 2 * PARTICLE_BYTES);
    packed = zeroed((size_t)room);
    for (int i = 0; i < 2; i++)
        MPI_Pack(&out[i], 1, particle, packed, room, &position, WORLD);
    status = pass_round(packed, (int)position, MPI_PACKED, in, 2, particle);
    CHECK_EQ(count_of(&status, particle), 2);
    check_particle(&in[1], previous + 1);

    memset(in, 0, sizeof in);
    status = pass_round(out, 2, particle, packed, (int)room, MPI_PACKED);
    room = count_of(&status, MPI_PACKED);
    position = 0;
    MPI_Unpack(packed, room, &position, &in[0].kind, 1, MPI_CHAR, WORLD);
    MPI_Unpack(packed, room, &position, &in[0].mass, 1, MPI_DOUBLE, WORLD);
    MPI_Unpack(packed, room, &position, in[0].place, 3, MPI_INT, WORLD);
    MPI_Unpack(packed, room, &position, &in[1], 1, particle, WORLD);
    CHECK_EQ(position, room);
    check_particle(&in[0], previous);
    check_particle(&in[1], previous + 1);
}

CASE(packing_past_the_end_is_an_error)
{
    int *space = untouched(4);
    count_t position = sizeof(int);

    let_errors_return();
    EXCEPT_ON_MPICH("it does not look at the size") {
        CHECK(MPI_Pack(ints(3, 0, 1), 3, MPI_INT, space, 3 * sizeof(int), &position, WORLD) !=
              MPI_SUCCESS);
        CHECK_EQ(space[3], UNTOUCHED);
        position = sizeof(int);
        CHECK(MPI_Unpack(space, 3 * sizeof(int), &position, ints(3, 0, 0), 3, MPI_INT, WORLD) !=
              MPI_SUCCESS);
    }
}

CASE(external32_is_big_endian_with_fixed_sizes)
{
    const unsigned char expected[] = {'p', 0x3f, 0xf8, 0, 0, 0, 0, 0, 0, 0, 0,
                                      0,   1,    0,    0, 0, 2, 0, 0, 0, 3};
    struct particle out = particle_of(1), in = {0};
    MPI_Datatype particle = particle_type(3, 0);
    unsigned char packed[sizeof expected];
    bytes_t size, position = 0;

    EXCEPT_ON_MPICH("it crashes on a struct") {
        MPI_Pack_external_size("external32", 1, particle, &size);
        CHECK_EQ(size, sizeof expected);
        MPI_Pack_external("external32", &out, 1, particle, packed, sizeof packed, &position);
        CHECK_EQ(position, sizeof expected);
        CHECK_EQ(memcmp(packed, expected, sizeof expected), 0);
        position = 0;
        MPI_Unpack_external("external32", expected, sizeof expected, &position, &in, 1, particle);
        check_particle(&in, 1);
    }
    position = 0;
    MPI_Pack_external("external32", (long[]){-2}, 1, MPI_LONG, packed, sizeof packed, &position);
    CHECK_EQ(position, 4);
    CHECK_EQ(memcmp(packed, "\xff\xff\xff\xfe", 4), 0);
}
