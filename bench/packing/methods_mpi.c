/* methods.h over a peer's MPI, whose default error handler ends the program.
 * Invariant: a datatype is built as an MPI programmer would, and committed before any timing. */
#include "methods.h"

#ifdef BENCH_MPI

#include <mpi.h>
#include <stdlib.h>
#include <string.h>

static uint8_t *message;
static int message_size;
static MPI_Datatype element, datatype;
static int items; /* of `datatype` in the job */

void library_init(void)
{
    MPI_Init(NULL, NULL);
}

void library_finish(void)
{
    MPI_Finalize();
}

/* A vector of blocks, inside an hvector for each further dimension. */
static MPI_Datatype region_type(const struct job *job, size_t dim)
{
    int extent = (int)job->dims[dim].extent;
    size_t stride = job->dims[dim].stride;
    MPI_Datatype type;

    if (dim + 1 == job->ndims) {
        MPI_Type_vector(extent, (int)job->block, (int)stride, element, &type);
        return type;
    }
    MPI_Datatype inner = region_type(job, dim + 1);

    MPI_Type_create_hvector(extent, 1, (MPI_Aint)(stride * job->element_size), inner, &type);
    MPI_Type_free(&inner);
    return type;
}

static MPI_Datatype particle_type(void)
{
    const int blocks[] = {1, 1, 3};
    const MPI_Aint offsets[] = {offsetof(struct particle, id), offsetof(struct particle, mass),
                                offsetof(struct particle, position)};
    const MPI_Datatype types[] = {MPI_INT32_T, MPI_DOUBLE, MPI_FLOAT};
    MPI_Datatype fields, type;

    MPI_Type_create_struct(3, blocks, offsets, types, &fields);
    MPI_Type_create_resized(fields, 0, sizeof(struct particle), &type);
    MPI_Type_free(&fields);
    return type;
}

void library_open(const struct job *job)
{
    message_size = (int)(job->count * job->element_size);
    message = new_array((size_t)message_size);
    datatype = element = (MPI_Datatype[]){MPI_BYTE, MPI_FLOAT, MPI_DOUBLE}[job->element];
    items = job->kind == REGION || job->kind == INDEXED ? 1 : (int)job->block;
    if (job->kind == REGION)
        datatype = region_type(job, 0);
    else if (job->kind == INDEXED)
        MPI_Type_create_indexed_block((int)job->count, 1, job->indexes, element, &datatype);
    else if (job->kind == STRUCTS)
        datatype = particle_type();
    if (datatype != element)
        MPI_Type_commit(&datatype);
}

void library_close(void)
{
    if (datatype != element)
        MPI_Type_free(&datatype);
    free(message);
}

static void read_back(const struct job *job)
{
    memcpy(job->flat, message, (size_t)message_size);
}

static void pack(const struct job *job)
{
    MPI_Pack(job->source, items, datatype, message, message_size, &(int){0}, MPI_COMM_WORLD);
}

static void unpack(const struct job *job)
{
    MPI_Unpack(message, message_size, &(int){0}, job->target, items, datatype, MPI_COMM_WORLD);
}

static void pack_external(const struct job *job)
{
    MPI_Pack_external("external32", job->source, items, element, message, message_size,
                      &(MPI_Aint){0});
}

static void unpack_external_to(void *array)
{
    MPI_Unpack_external("external32", message, message_size, &(MPI_Aint){0}, array, items, element);
}

static void unpack_external(const struct job *job)
{
    unpack_external_to(job->target);
}

static void read_back_external(const struct job *job)
{
    unpack_external_to(job->flat);
}

static void pack_pieces(const struct job *job, int piece)
{
    for (int at = 0; at < message_size;)
        MPI_Pack(job->source + at, piece, element, message, message_size, &at, MPI_COMM_WORLD);
}

static void unpack_pieces(const struct job *job, int piece)
{
    for (int at = 0; at < message_size;)
        MPI_Unpack(message, message_size, &at, job->target + at, piece, element, MPI_COMM_WORLD);
}

static void pack_singles(const struct job *job)
{
    pack_pieces(job, 1);
}

static void unpack_singles(const struct job *job)
{
    unpack_pieces(job, 1);
}

/* MPI has no sections, so it packs their elements and is spared their types and counts. */
static void pack_sections(const struct job *job)
{
    pack_pieces(job, items);
}

static void unpack_sections(const struct job *job)
{
    unpack_pieces(job, items);
}

const struct method methods[] = {
    {REGION, "mpi", pack, unpack, read_back},
    {INDEXED, "mpi", pack, unpack, read_back},
    {SWAPPED, "external32", pack_external, unpack_external, read_back_external},
    {SINGLES, "mpi", pack_singles, unpack_singles, read_back},
    {STRUCTS, "mpi", pack, unpack, read_back},
    {SECTIONS, "mpi", pack_sections, unpack_sections, read_back},
    {0},
};

#endif
