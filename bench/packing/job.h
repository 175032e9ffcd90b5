/* One packing case: which bytes of an array travel, and the arrays that it is timed on.
 * Invariant: nothing here depends on the library, so every contender meets the same data and the
 * same checks. */
#ifndef BENCH_JOB_H
#define BENCH_JOB_H

#include "../workloads/array.h"

#include <stddef.h>
#include <stdint.h>

enum kind {
    REGION,
    INDEXED,
    CONTIGUOUS,
    SWAPPED,
    SINGLES,
    STRUCTS,
    SECTIONS,
    KIND_COUNT
};

enum element {
    BYTE,
    FLOAT,
    DOUBLE,
    ELEMENT_COUNT
};

enum {
    MAX_DIMS = 4
};

/* What STRUCTS packs: all but the padding after `id` and after `position`. */
struct particle {
    int32_t id;
    double mass;
    float position[3];
};

struct job {
    const char *label;
    enum kind kind;
    enum element element;
    size_t element_size;
    size_t block; /* adjacent elements, inside the dimensions */
    size_t ndims;
    struct {
        size_t extent, stride; /* in elements, outermost first */
    } dims[MAX_DIMS];
    size_t count;     /* the elements that travel */
    size_t length;    /* the elements in `source` and in `target` */
    int32_t *indexes; /* where each of the `count` lies in them */
    uint8_t *source, *target;
    uint8_t *flat; /* room for `count` elements */
};

/* Ends the program unless `label` is a case as the usage describes it. It must outlast the job. */
struct job job_open(const char *label);
void job_close(struct job *job);

/* Each ends the program if its array is wrong, and zeroes it for the next method. */
void job_check_flat(struct job *job, const char *method);
void job_check_target(struct job *job, const char *method);

#endif
