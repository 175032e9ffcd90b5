/* methods.h over mpjbuf, through its public calls alone.
 * Invariant: packing is a clear, a header, the elements and a commit; unpacking is a rewind, a
 * header and the elements. */
#include "methods.h"

#ifndef BENCH_MPI

#include <err.h>
#include <mpjbuf.h>
#include <mpjbuf_type.h>
#include <stdlib.h>
#include <string.h>

static mpjbuf_t *message;
static mpjbuf_type_t element;
static mpjbuf_type_t datatype;
static size_t items; /* of `datatype` in the job */
static mpjbuf_dim_t dims[MAX_DIMS + 1];
static size_t ndims;

static inline void must(int result)
{
    if (result != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());
}

void library_init(void)
{
}

void library_finish(void)
{
}

/* A vector of blocks, inside an hvector for each further dimension. */
static mpjbuf_type_t region_type(const struct job *job, size_t dim)
{
    ptrdiff_t stride = dims[dim].stride;
    mpjbuf_type_t type;

    if (dim + 1 == job->ndims) {
        must(mpjbuf_type_vector(dims[dim].extent, job->block, stride, element, &type));
        return type;
    }
    mpjbuf_type_t inner = region_type(job, dim + 1);

    must(mpjbuf_type_hvector(dims[dim].extent, 1, stride * (ptrdiff_t)job->element_size, inner,
                             &type));
    mpjbuf_type_free(inner);
    return type;
}

static mpjbuf_type_t indexed_type(const struct job *job)
{
    ptrdiff_t *displacements = new_array(job->count * sizeof *displacements);
    mpjbuf_type_t type;

    for (size_t i = 0; i < job->count; i++)
        displacements[i] = job->indexes[i];
    must(mpjbuf_type_indexed_block(job->count, 1, displacements, element, &type));
    free(displacements);
    return type;
}

static mpjbuf_type_t particle_type(void)
{
    const size_t blocks[] = {1, 1, 3};
    const ptrdiff_t offsets[] = {offsetof(struct particle, id), offsetof(struct particle, mass),
                                 offsetof(struct particle, position)};
    const mpjbuf_type_t types[] = {MPJBUF_INT32, MPJBUF_DOUBLE, MPJBUF_FLOAT};
    mpjbuf_type_t fields, type;

    must(mpjbuf_type_struct(3, blocks, offsets, types, &fields));
    must(mpjbuf_type_resized(fields, 0, sizeof(struct particle), &type));
    mpjbuf_type_free(fields);
    return type;
}

static void describe_region(const struct job *job)
{
    for (ndims = 0; ndims < job->ndims; ndims++)
        dims[ndims] = (mpjbuf_dim_t){job->dims[ndims].extent, (ptrdiff_t)job->dims[ndims].stride};
    if (job->block > 1)
        dims[ndims++] = (mpjbuf_dim_t){job->block, 1};
}

void library_open(const struct job *job)
{
    must(mpjbuf_new(job->count * job->element_size, &message));
    if (job->kind == SWAPPED)
        must(mpjbuf_set_byte_order(message, MPJBUF_BIG_ENDIAN));
    element = (mpjbuf_type_t[]){MPJBUF_BYTE, MPJBUF_FLOAT, MPJBUF_DOUBLE}[job->element];
    describe_region(job);
    datatype = element;
    items = job->kind == REGION || job->kind == INDEXED ? 1 : job->block;
    if (job->kind == REGION)
        datatype = region_type(job, 0);
    else if (job->kind == INDEXED)
        datatype = indexed_type(job);
    else if (job->kind == STRUCTS)
        datatype = particle_type();
}

void library_close(void)
{
    if (datatype != element)
        mpjbuf_type_free(datatype);
    mpjbuf_free(message);
}

static void read_back(const struct job *job)
{
    must(mpjbuf_rewind(message));
    for (size_t done = 0, count; !mpjbuf_at_end(message); done += count) {
        mpjbuf_type_t type;

        must(mpjbuf_peek_section(message, &type, NULL));
        must(mpjbuf_read_section_as(message, job->flat + done * job->element_size,
                                    job->count - done, type, &count));
    }
}

static inline void begin_packing(mpjbuf_type_t type)
{
    mpjbuf_clear(message);
    mpjbuf_put_section_header(message, type);
}

static inline void begin_unpacking(mpjbuf_type_t type)
{
    size_t count;

    mpjbuf_rewind(message);
    must(mpjbuf_get_section_header(message, type, &count));
}

static void pack_region(const struct job *job)
{
    begin_packing(element);
    mpjbuf_str_gather_as(message, job->source, job->length, 0, dims, ndims, element);
    must(mpjbuf_commit(message));
}

static void unpack_region(const struct job *job)
{
    begin_unpacking(element);
    must(mpjbuf_str_scatter_as(message, job->target, job->length, 0, dims, ndims, element));
}

static void pack_indexed(const struct job *job)
{
    begin_packing(element);
    mpjbuf_gather_as(message, job->source, job->length, job->indexes, job->count, MPJBUF_INT32,
                     element);
    must(mpjbuf_commit(message));
}

static void unpack_indexed(const struct job *job)
{
    begin_unpacking(element);
    must(mpjbuf_scatter_as(message, job->target, job->length, job->indexes, job->count,
                           MPJBUF_INT32, element));
}

static void pack(const struct job *job)
{
    begin_packing(datatype);
    mpjbuf_write_as(message, job->source, items, datatype);
    must(mpjbuf_commit(message));
}

static void unpack(const struct job *job)
{
    begin_unpacking(datatype);
    must(mpjbuf_read_as(message, job->target, items, datatype));
}

static void pack_singles(const struct job *job)
{
    begin_packing(element);
    for (size_t i = 0; i < job->count; i++)
        mpjbuf_write_as(message, job->source + i * job->element_size, 1, element);
    must(mpjbuf_commit(message));
}

static void unpack_singles(const struct job *job)
{
    begin_unpacking(element);
    for (size_t i = 0; i < job->count; i++)
        must(mpjbuf_read_as(message, job->target + i * job->element_size, 1, element));
}

static void pack_sections(const struct job *job)
{
    mpjbuf_clear(message);
    for (size_t i = 0; i < job->count; i += job->block)
        mpjbuf_write_section_as(message, job->source + i * job->element_size, job->block, element);
    must(mpjbuf_commit(message));
}

static void unpack_sections(const struct job *job)
{
    mpjbuf_rewind(message);
    for (size_t i = 0, count; i < job->count; i += job->block)
        must(mpjbuf_read_section_as(message, job->target + i * job->element_size, job->block,
                                    element, &count));
}

/* ---- The rival of a contiguous write, whose message is `flat` itself ---- */

static void copy_in(const struct job *job)
{
    memcpy(job->flat, job->source, job->count * job->element_size);
}

static void copy_out(const struct job *job)
{
    memcpy(job->target, job->flat, job->count * job->element_size);
}

const struct method methods[] = {
    {REGION, "gather", pack_region, unpack_region, read_back},
    {REGION, "datatype", pack, unpack, read_back},
    {INDEXED, "gather", pack_indexed, unpack_indexed, read_back},
    {INDEXED, "datatype", pack, unpack, read_back},
    {CONTIGUOUS, "write", pack, unpack, read_back},
    {CONTIGUOUS, "memcpy", copy_in, copy_out, copy_in},
    {SWAPPED, "write", pack, unpack, read_back},
    {SINGLES, "write", pack_singles, unpack_singles, read_back},
    {STRUCTS, "datatype", pack, unpack, read_back},
    {SECTIONS, "write", pack_sections, unpack_sections, read_back},
    {0},
};

#endif
