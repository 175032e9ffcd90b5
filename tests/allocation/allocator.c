/* The rest of libc (vasprintf, setenv, pthread_create and so on) allocates through these. */
#include "allocator.h"

#include <dlfcn.h>
#include <errno.h>
#include <malloc.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#ifndef __has_feature
#define __has_feature(feature) 0
#endif
#if defined __SANITIZE_ADDRESS__ || __has_feature(address_sanitizer)
#define REAL(name) __interceptor_##name
#define IS_SANITIZED true
#elif defined __GLIBC__ && !defined __SANITIZE_THREAD__ && !__has_feature(thread_sanitizer)
#define REAL(name) __libc_##name
#define IS_SANITIZED false
#endif

/* The loader allocates before a sanitizer is ready to check anything. */
#define EARLY __attribute__((no_sanitize("address", "undefined")))

static atomic_long requests, first_refused, live_blocks;
static atomic_bool keeps_refusing;

void allocator_refuse(enum shortage shortage, long nth)
{
    requests = 0;
    keeps_refusing = shortage == FROM_THE_NTH_ON;
    first_refused = nth;
}

bool allocator_has_refused(void)
{
    return first_refused && requests >= first_refused;
}

long allocator_live_blocks(void)
{
    return live_blocks;
}

#ifndef REAL

const char *allocator_obstacle(bool starts_threads)
{
    (void)starts_threads;
    return "it needs glibc's allocator or AddressSanitizer's";
}

#else

const char *allocator_obstacle(bool starts_threads)
{
    return starts_threads && IS_SANITIZED ? "AddressSanitizer aborts if a new thread gets no memory"
                                          : NULL;
}

void *REAL(malloc)(size_t size);
void *REAL(calloc)(size_t count, size_t size);
void *REAL(realloc)(void *block, size_t size);
void *REAL(memalign)(size_t alignment, size_t size);
void REAL(free)(void *block);

EARLY static bool refuses(void)
{
    long number = ++requests, first = first_refused;

    if (!first || number < first || (number > first && !keeps_refusing))
        return false;
    errno = ENOMEM;
    return true;
}

EARLY static void *counted(void *block)
{
    live_blocks += block != NULL;
    return block;
}

/* libuv calls realloc only to grow its table of watched descriptors, and aborts if it cannot. */
EARLY static bool is_in_libuv(const void *code)
{
    Dl_info place;

    return first_refused && dladdr(code, &place) && strstr(place.dli_fname, "/libuv.");
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's names are reserved */
EARLY void *malloc(size_t size)
{
    return refuses() ? NULL : counted(REAL(malloc)(size));
}

EARLY void *calloc(size_t count, size_t size)
{
    return refuses() ? NULL : counted(REAL(calloc)(count, size));
}

EARLY void *aligned_alloc(size_t alignment, size_t size)
{
    return refuses() ? NULL : counted(REAL(memalign)(alignment, size));
}

EARLY void *realloc(void *block, size_t size)
{
    if (!is_in_libuv(__builtin_return_address(0)) && refuses())
        return NULL;
    return block ? REAL(realloc)(block, size) : counted(REAL(realloc)(NULL, size));
}

EARLY void free(void *block)
{
    live_blocks -= block != NULL;
    REAL(free)(block);
}

/* AddressSanitizer's own forms of the next two would go round those above. */
void *reallocarray(void *block, size_t count, size_t size)
{
    return __builtin_mul_overflow(count, size, &size) ? NULL : realloc(block, size);
}

char *strdup(const char *text)
{
    size_t size = strlen(text) + 1;
    char *copy = malloc(size);

    return copy ? memcpy(copy, text, size) : NULL;
}

/* Meson asks for 64-bit offsets, so this defines mmap64, as it is what the libraries call. */
EARLY void *mmap(void *address, size_t size, int protection, int flags, int fd, off_t offset)
{
    void *(*real)(void *, size_t, int, int, int, off_t) = dlsym(RTLD_NEXT, "mmap64");

    /* A rank that cannot replace its lendable space keeps what it lent, on purpose. */
    return !(flags & MAP_FIXED) && refuses() ? MAP_FAILED
                                             : real(address, size, protection, flags, fd, offset);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#endif
