/* Reads a case, and models it as a plain list of indexes against which results are checked.
 * Invariant: no element of `source` is zero, so one that was not copied fails a check. */
#include "job.h"

#include <err.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_ELEMENTS = 1 << 27 /* as doubles, their bytes still fit MPI's int */
};

static const char *const kinds[KIND_COUNT] = {
    "region:", "indexed:", "contiguous:", "swapped:", "singles:", "structs:", "sections:",
};
static const char *const elements[ELEMENT_COUNT] = {"byte:", "float:", "double:"};
static const size_t element_sizes[ELEMENT_COUNT] = {1, sizeof(float), sizeof(double)};

/* ---- Reading the label ---- */

static void require(const struct job *job, bool holds)
{
    if (!holds)
        errx(EXIT_FAILURE, "'%s' is not a case of 1 to %d elements; -h describes them", job->label,
             MAX_ELEMENTS);
}

static size_t take_word(const struct job *job, const char **text, const char *const *words,
                        size_t count)
{
    size_t i = 0;

    while (i < count && strncmp(*text, words[i], strlen(words[i])) != 0)
        i++;
    require(job, i < count);
    *text += strlen(words[i]);
    return i;
}

static size_t take_number(const struct job *job, const char **text, char separator)
{
    char *end;
    size_t number = strtoul(*text, &end, 10);

    require(job, number > 0 && number <= MAX_ELEMENTS && (*end == separator || !*end));
    *text = end + (*end != '\0');
    return number;
}

static void add_dimension(struct job *job, size_t extent, size_t stride)
{
    require(job, job->ndims < MAX_DIMS);
    job->dims[job->ndims].extent = extent;
    job->dims[job->ndims++].stride = stride;
    job->count *= extent;
    job->length += (extent - 1) * stride;
    require(job, job->count <= MAX_ELEMENTS && job->length <= MAX_ELEMENTS);
}

static void parse(struct job *job, const char *text)
{
    job->kind = (enum kind)take_word(job, &text, kinds, KIND_COUNT);
    if (job->kind != STRUCTS)
        job->element = (enum element)take_word(job, &text, elements, ELEMENT_COUNT);
    job->element_size = element_sizes[job->element];
    job->block = job->count = job->length = take_number(job, &text, ':');
    if (job->kind == REGION) {
        do {
            size_t extent = take_number(job, &text, 'x');

            add_dimension(job, extent, take_number(job, &text, ':'));
        } while (*text);
    } else if (job->kind == INDEXED) {
        job->length = take_number(job, &text, ':');
    } else if (job->kind == SECTIONS) {
        add_dimension(job, take_number(job, &text, ':'), job->block);
    } else if (job->kind == STRUCTS) {
        job->count *= sizeof(int32_t) + sizeof(double) + sizeof(float[3]);
        job->length *= sizeof(struct particle);
    }
    require(job, !*text && job->length <= MAX_ELEMENTS);
    require(job, job->kind != INDEXED || job->count <= job->length);
}

/* ---- The model ---- */

static int32_t *list_run(int32_t *index, size_t first, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *index++ = (int32_t)(first + i);
    return index;
}

/* Each dimension, from the innermost out, repeats all that has been listed so far. */
static void list_region(const struct job *job, int32_t *index)
{
    size_t inner = job->block;

    list_run(index, 0, inner);
    for (size_t dim = job->ndims; dim-- > 0; inner *= job->dims[dim].extent)
        for (size_t i = inner; i < inner * job->dims[dim].extent; i++)
            index[i] = index[i - inner] + (int32_t)job->dims[dim].stride;
}

static void list_fields(const struct job *job, int32_t *index)
{
    for (size_t at = 0; at < job->length; at += sizeof(struct particle)) {
        index = list_run(index, at + offsetof(struct particle, id), sizeof(int32_t));
        index = list_run(index, at + offsetof(struct particle, mass), sizeof(double));
        index = list_run(index, at + offsetof(struct particle, position), sizeof(float[3]));
    }
}

/* Unsorted, and distinct because MPI forbids unpacking to one place twice. */
static void list_random(const struct job *job, int32_t *index)
{
    unsigned short seed[3] = {1, 2, 3};
    bool *taken = new_array(job->length);

    for (size_t listed = 0; listed < job->count;) {
        size_t place = (size_t)nrand48(seed) % job->length;

        if (!taken[place])
            index[listed++] = (int32_t)place;
        taken[place] = true;
    }
    free(taken);
}

static uint8_t *new_source(size_t size)
{
    size_t words = size / sizeof(uint64_t) + 1;
    uint64_t *source = new_array(words * sizeof *source);

    for (size_t i = 0; i < words; i++)
        source[i] = (i + 1) * UINT64_C(0x9e3779b97f4a7c15) | UINT64_C(0x0101010101010101);
    return (uint8_t *)source;
}

struct job job_open(const char *label)
{
    struct job job = {.label = label};

    parse(&job, label);
    job.source = new_source(job.length * job.element_size);
    job.target = new_array(job.length * job.element_size);
    job.flat = new_array(job.count * job.element_size);
    job.indexes = new_array(job.count * sizeof *job.indexes);
    if (job.kind == INDEXED)
        list_random(&job, job.indexes);
    else if (job.kind == STRUCTS)
        list_fields(&job, job.indexes);
    else
        list_region(&job, job.indexes);
    return job;
}

void job_close(struct job *job)
{
    free(job->indexes);
    free(job->flat);
    free(job->target);
    free(job->source);
}

/* ---- Checks ---- */

static size_t offset_of(const struct job *job, size_t i)
{
    return (size_t)job->indexes[i] * job->element_size;
}

void job_check_flat(struct job *job, const char *method)
{
    size_t size = job->element_size;

    for (size_t i = 0; i < job->count; i++)
        if (memcmp(job->flat + i * size, job->source + offset_of(job, i), size) != 0)
            errx(EXIT_FAILURE, "%s: %s packed element %zu wrongly", job->label, method, i);
    memset(job->flat, 0, job->count * size);
}

void job_check_target(struct job *job, const char *method)
{
    size_t size = job->element_size;

    for (size_t i = 0; i < job->count; i++)
        if (memcmp(job->target + offset_of(job, i), job->source + offset_of(job, i), size) != 0)
            errx(EXIT_FAILURE, "%s: %s unpacked element %zu wrongly", job->label, method, i);
    for (size_t i = 0; i < job->count; i++)
        memset(job->target + offset_of(job, i), 0, size);
    if (job->target[0] || memcmp(job->target, job->target + 1, job->length * size - 1) != 0)
        errx(EXIT_FAILURE, "%s: %s unpacked into a gap", job->label, method);
}
