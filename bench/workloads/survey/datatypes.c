/* Operations that make a datatype, or send through one round a ring.
 * The size counts the bytes that move, and is rounded up to whole blocks or structs. */
#include "operation.h"

enum {
    BLOCK = 3, /* doubles, in the vector of blocks */
    BLOCK_STRIDE = 7,
    MEAN_INDEXED_BLOCK = 2
};

struct particle {
    double position[3];
    int32_t kind;
    double stays_here;
    int64_t id;
};

enum {
    PARTICLE_SIZE = 3 * sizeof(double) + sizeof(int32_t) + sizeof(int64_t)
};

static size_t enough(size_t total, size_t each)
{
    return (total + each - 1) / each;
}

static void shift(struct bout *bout, size_t items)
{
    comm_sendrecv_items(bout->trial.out, bout->next, bout->trial.in, bout->previous, items,
                        bout->type);
}

static void close_type(struct bout *bout)
{
    comm_type_free(bout->type);
    free(bout->blocks);
    free(bout->places);
}

/* ---- Vectors ---- */

static void open_column(struct bout *bout)
{
    bout->type = comm_column_new(bout->count, ROW_LENGTH);
}

static void column(struct bout *bout)
{
    payload_fill_column(bout->trial.out, bout->count, ROW_SIZE,
                        serial_of(bout, bout->trial.rank, 0));
    shift(bout, 1);
    payload_check_column(bout->trial.in, bout->count, ROW_SIZE, serial_of(bout, bout->previous, 0));
}

static void open_blocks(struct bout *bout)
{
    bout->count = enough(bout->count, BLOCK);
    bout->type = comm_vector_new(bout->count, BLOCK, BLOCK_STRIDE);
}

static void blocks(struct bout *bout)
{
    uint64_t *out = (void *)bout->trial.out, *in = (void *)bout->trial.in, wrong = 0;
    uint64_t own = serial_of(bout, bout->trial.rank, 0), other = serial_of(bout, bout->previous, 0);
    size_t end = bout->count * BLOCK_STRIDE;

    for (size_t start = 0; start < end; start += BLOCK_STRIDE)
        for (size_t i = 0; i < BLOCK; i++)
            out[start + i] = own + start + i;
    shift(bout, 1);
    for (size_t start = 0; start < end; start += BLOCK_STRIDE)
        for (size_t i = 0; i < BLOCK; i++)
            wrong |= in[start + i] ^ (other + start + i);
    expect("whether the blocks differ from those sent", wrong != 0, false);
}

/* ---- Blocks of 1 to 3 doubles, with gaps of 1 to 4 ---- */

static void open_indexed(struct bout *bout)
{
    uint64_t state = 0;
    size_t place = 0;

    bout->count = enough(bout->count, MEAN_INDEXED_BLOCK);
    bout->blocks = new_array(bout->count * sizeof *bout->blocks);
    bout->places = new_array(bout->count * sizeof *bout->places);
    for (size_t i = 0; i < bout->count; i++) {
        size_t length = 1 + next_random(&state) % 3;

        bout->blocks[i] = (comm_count_t)length;
        bout->places[i] = (comm_place_t)place;
        place += length + 1 + next_random(&state) % 4;
    }
    bout->type = comm_indexed_new(bout->count, bout->blocks, bout->places);
}

/* Each block is visited at its first, middle and last word, which are all of its words, so that no
 * branch depends on its length. */
static inline size_t word_of(const struct bout *bout, size_t block, size_t visit)
{
    return (size_t)bout->places[block] + ((size_t)bout->blocks[block] - 1) * visit / 2;
}

static void indexed(struct bout *bout)
{
    uint64_t *out = (void *)bout->trial.out, *in = (void *)bout->trial.in, wrong = 0;
    uint64_t own = serial_of(bout, bout->trial.rank, 0), other = serial_of(bout, bout->previous, 0);
    size_t count = bout->count;

    for (size_t i = 0; i < count; i++) {
        size_t first = word_of(bout, i, 0), middle = word_of(bout, i, 1),
               last = word_of(bout, i, 2);

        out[first] = own + first;
        out[middle] = own + middle;
        out[last] = own + last;
    }
    shift(bout, 1);
    for (size_t i = 0; i < count; i++)
        for (size_t visit = 0; visit < 3; visit++)
            wrong |= in[word_of(bout, i, visit)] ^ (other + word_of(bout, i, visit));
    expect("whether the blocks differ from those sent", wrong != 0, false);
}

/* ---- Structs ---- */

static comm_type_t particle_type(void)
{
    const comm_count_t lengths[] = {3, 1, 1};
    const comm_type_t types[] = {COMM_DOUBLE, COMM_INT32, COMM_INT64};
    const comm_offset_t offsets[] = {offsetof(struct particle, position),
                                     offsetof(struct particle, kind),
                                     offsetof(struct particle, id)};

    return comm_struct_new(3, lengths, offsets, types);
}

static void open_structs(struct bout *bout)
{
    bout->count = enough(bout->trial.size, PARTICLE_SIZE);
    bout->type = particle_type();
}

static void structs(struct bout *bout)
{
    struct particle *out = (void *)bout->trial.out, *in = (void *)bout->trial.in;
    int64_t id = (int64_t)serial_of(bout, bout->trial.rank, 0);
    bool wrong = false;

    for (size_t i = 0; i < bout->count; i++, id++)
        out[i] =
            (struct particle){{(double)id, (double)id + 1, (double)id + 2}, (int32_t)id, 1, id};
    shift(bout, bout->count);
    id = (int64_t)serial_of(bout, bout->previous, 0);
    for (size_t i = 0; i < bout->count; i++, id++) {
        wrong |= in[i].id != id || in[i].kind != (int32_t)id || in[i].stays_here != 0;
        for (int axis = 0; axis < 3; axis++)
            wrong |= in[i].position[axis] != (double)id + axis;
    }
    expect("whether the structs differ from those sent", wrong, false);
}

/* ---- Making, measuring and freeing ---- */

static void check_and_free(comm_type_t type, size_t size)
{
    expect("the datatype's size", (double)comm_type_size(type), (double)size);
    comm_type_free(type);
}

static void new_vector(struct bout *bout)
{
    size_t count = 100 + bout->trial.serial % 100;

    check_and_free(comm_vector_new(count, BLOCK, BLOCK_STRIDE), count * BLOCK * sizeof(double));
}

static void new_indexed(struct bout *bout)
{
    check_and_free(comm_indexed_new(bout->count, bout->blocks, bout->places),
                   comm_type_size(bout->type));
}

static void new_struct(struct bout *bout)
{
    (void)bout;
    check_and_free(particle_type(), PARTICLE_SIZE);
}

const struct operation datatype_operations[] = {
    {"datatype/column", column, LARGE / 3, DOUBLES | SPARSE, open_column, .close = close_type},
    {"datatype/blocks", blocks, LARGE / 3, DOUBLES | SPARSE, open_blocks, .close = close_type},
    {"datatype/indexed", indexed, LARGE / 3, DOUBLES | SPARSE, open_indexed, .close = close_type},
    {"datatype/struct", structs, LARGE / 3, SPARSE, open_structs, .close = close_type},
    {"new-type/vector", new_vector, .traits = LOCAL},
    {"new-type/indexed", new_indexed, MEDIUM, DOUBLES | LOCAL, open_indexed, .close = close_type},
    {"new-type/struct", new_struct, .traits = LOCAL},
    {0},
};
