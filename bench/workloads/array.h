/* Memory for what is timed. */
#ifndef BENCH_ARRAY_H
#define BENCH_ARRAY_H

#include <err.h>
#include <stdlib.h>
#include <string.h>

enum {
    PAGE = 4096
};

/* Zeroed and aligned to a page. The caller frees it. */
static inline void *new_array(size_t size)
{
    void *array;

    if (posix_memalign(&array, PAGE, size) != 0)
        errx(EXIT_FAILURE, "no memory for an array of %zu bytes", size);
    explicit_bzero(array, size); /* takes the page faults now */
    return array;
}

#endif
