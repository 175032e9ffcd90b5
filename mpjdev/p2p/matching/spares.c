#include "p2p/matching/spares.h"

#include "progress/progress.h"
#include "settings/settings.h"

#include <stdlib.h>

enum {
    /* Sixteen sizes to each doubling, so that rounding up wastes little. */
    STEP_BITS = 4,
    LONGEST_BITS = 24,
    BINS = (LONGEST_BITS + 2) << STEP_BITS,
    KEPT_FOR_GOOD = 64 * 1024,
    KEPT_MS = 1000,
};

struct spare {
    struct spare *next;
};

static struct spare *stacks[BINS];
static size_t bytes_kept, bytes_in_use;
static uv_timer_t expiry;

struct bin {
    struct spare **stack; /* NULL for a size that is too long to keep */
    size_t size;
};

static struct bin bin_of(size_t size)
{
    if (size > (size_t)1 << LONGEST_BITS)
        return (struct bin){NULL, size};

    size_t shift = (size_t)(63 - __builtin_clzll(size | 1 << 2 * STEP_BITS)) - STEP_BITS;
    size_t steps = ((size - 1) >> shift) + 1;
    return (struct bin){&stacks[(shift << STEP_BITS) + steps], steps << shift};
}

static void free_all(void)
{
    for (size_t i = 0; i < BINS; i++) {
        while (stacks[i]) {
            struct spare *spare = stacks[i];

            stacks[i] = spare->next;
            free(spare);
        }
    }
    bytes_kept = 0;
}

static void on_expiry(uv_timer_t *timer)
{
    (void)timer;
    free_all();
}

static bool passes_the_cap(size_t more)
{
    return bytes_kept + bytes_in_use + more > settings.unexpected_cap;
}

void *spares_take(size_t size)
{
    struct bin bin = bin_of(size);
    struct spare *spare = bin.stack ? *bin.stack : NULL;

    if (spare) {
        *bin.stack = spare->next;
        bytes_kept -= bin.size;
    } else {
        if (bytes_kept && passes_the_cap(bin.size))
            free_all();
        spare = malloc(bin.size);
    }
    bytes_in_use += spare ? bin.size : 0;
    return spare;
}

void spares_give_back(void *block, size_t size)
{
    struct bin bin = bin_of(size);

    bytes_in_use -= bin.size;
    if (!bin.stack || passes_the_cap(bin.size)) {
        free(block);
        return;
    }
    ((struct spare *)block)->next = *bin.stack;
    *bin.stack = block;
    bytes_kept += bin.size;
    if (bytes_kept > KEPT_FOR_GOOD && !uv_is_active((uv_handle_t *)&expiry))
        uv_timer_start(&expiry, on_expiry, KEPT_MS, 0);
}

void spares_start(void)
{
    uv_timer_init(&progress.loop, &expiry);
}

void spares_stop(void)
{
    free_all();
    uv_close((uv_handle_t *)&expiry, NULL);
}
