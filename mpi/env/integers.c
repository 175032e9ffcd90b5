/* Handles as integers. An address is given a number when it is first asked for, and keeps it, so
 * freeing an object need not know of this table. It grows only with the addresses that differ. */
#include "core/call.h"

#include <pthread.h>
#include <search.h>
#include <stdlib.h>

enum {
    FIRST_NUMBER = LOWEST_ADDRESS /* a handle below it is its own number */
};

struct numbered {
    void *handle;
    int number;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static void *by_handle, *by_number; /* two trees of the same entries */
static int next_number = FIRST_NUMBER;

static int compare_handles(const void *a, const void *b)
{
    uintptr_t x = (uintptr_t)((const struct numbered *)a)->handle,
              y = (uintptr_t)((const struct numbered *)b)->handle;

    return (x > y) - (x < y);
}

static int compare_numbers(const void *a, const void *b)
{
    return ((const struct numbered *)a)->number - ((const struct numbered *)b)->number;
}

/* With the lock. Gives 0, which is no handle's number, if memory is short. */
static int add_entry(void *handle)
{
    struct numbered *entry = malloc(sizeof *entry);

    if (!entry)
        return 0;
    *entry = (struct numbered){handle, next_number};
    if (tsearch(entry, &by_number, compare_numbers) && tsearch(entry, &by_handle, compare_handles))
        return next_number++;
    tdelete(entry, &by_number, compare_numbers);
    free(entry);
    return 0;
}

static int number_of(void *handle, const char *function)
{
    if (!handle_is_address(handle))
        return (int)(uintptr_t)handle;

    pthread_mutex_lock(&lock);
    struct numbered **found = tfind(&(struct numbered){handle, 0}, &by_handle, compare_handles);
    int number = found ? (*found)->number : add_entry(handle);
    pthread_mutex_unlock(&lock);
    if (!number)
        error_raise(MPI_COMM_NULL, fail_for_memory("a handle's number"), function);
    return number;
}

/* NULL, which every call refuses, for a number that was never given. */
static void *handle_of(int number)
{
    if (number < FIRST_NUMBER)
        return number < 0 ? NULL : (void *)(uintptr_t)number;

    pthread_mutex_lock(&lock);
    struct numbered **found = tfind(&(struct numbered){NULL, number}, &by_number, compare_numbers);
    void *handle = found ? (*found)->handle : NULL;
    pthread_mutex_unlock(&lock);
    return handle;
}

#define CONVERSIONS(prefix, type)                   \
    CALL(prefix##_toint, type handle)               \
    {                                               \
        return number_of(handle, __func__);         \
    }                                               \
    CALL_GIVING(type, prefix##_fromint, int number) \
    {                                               \
        return handle_of(number);                   \
    }

CONVERSIONS(MPI_Comm, MPI_Comm)
CONVERSIONS(MPI_Errhandler, MPI_Errhandler)
CONVERSIONS(MPI_Group, MPI_Group)
CONVERSIONS(MPI_Info, MPI_Info)
CONVERSIONS(MPI_Message, MPI_Message)
CONVERSIONS(MPI_Op, MPI_Op)
CONVERSIONS(MPI_Request, MPI_Request)
CONVERSIONS(MPI_Type, MPI_Datatype)
