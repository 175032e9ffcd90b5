/* How a call of MPI is written.
 *
 *     CALL(MPI_Comm_size, MPI_Comm handle, int *size)
 *     {
 *         ...
 *         return OUTCOME(handle, result);
 *     }
 *
 * Within the library a result is 0, one of MPI's error classes (positive) or one of MPJ's codes
 * (negative), and mpj_fail has set the sentence of a failure. Only OUTCOME runs an error handler.
 * Invariant: the library never calls a name that starts with MPI_, since a profiler may own it. */
#ifndef MPI_CALL_H
#define MPI_CALL_H

#pragma GCC visibility push(default)
#include <mpi.h>
#pragma GCC visibility pop

#include <mpjdev.h>

#include <limits.h>

#define LIKELY(condition) __builtin_expect(!!(condition), 1)
#define UNLIKELY(condition) __builtin_expect(!!(condition), 0)
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define HIDDEN __attribute__((visibility("hidden"))) /* on a declaration, saves a load */
#define COLD __attribute__((cold, noinline))

/* Begins the definition of PMPI_X, and makes MPI_X a weak alias of it. */
#define CALL_GIVING(result, name, ...)                                        \
    extern __typeof__(P##name)(name) __attribute__((weak, alias("P" #name))); \
    result P##name(__VA_ARGS__)
#define CALL(name, ...) CALL_GIVING(int, name, __VA_ARGS__)

/* Makes a call a second name for one that this file defines. */
#define SAME_CALL(name, as)                                            \
    extern __typeof__(P##as)(P##name) __attribute__((alias("P" #as))); \
    extern __typeof__(P##as)(name) __attribute__((weak, alias("P" #as)))

/* A file that meson.build lists in mpi_counted_sources is compiled twice, so that each COUNTED_CALL
 * gives both MPI_X and MPI_X_c. All else in such a file is static. */
#ifdef LARGE_COUNTS
#define COUNTED_CALL(name, ...) CALL(name##_c, __VA_ARGS__)
typedef MPI_Count count_t;
typedef MPI_Aint place_t;  /* a displacement in a collective */
typedef MPI_Count bytes_t; /* a displacement or an extent in a datatype */
#define COUNT_MAX INT64_MAX
#else
#define COUNTED_CALL(name, ...) CALL(name, __VA_ARGS__)
typedef int count_t;
typedef int place_t;
typedef MPI_Aint bytes_t;
#define COUNT_MAX INT_MAX
#endif

/* Gives a failure to the error handler of `comm`, and returns the code for the caller. If `comm` is
 * MPI_COMM_NULL or is no communicator, the handler is that for errors which belong to none. */
COLD int error_raise(MPI_Comm comm, int result, const char *function);

/* MPI's error code for a result. */
int error_code_of(int result);

ALWAYS_INLINE int outcome_of(MPI_Comm comm, int result, const char *function)
{
    return UNLIKELY(result) ? error_raise(comm, result, function) : MPI_SUCCESS;
}

/* What a CALL returns. The second is for one that has no communicator. */
#define OUTCOME(comm, result) outcome_of(comm, result, __func__)
#define PLAIN_OUTCOME(result) OUTCOME(MPI_COMM_NULL, result)

enum {
    LOWEST_ADDRESS = 4096
};

/* Whether a handle is an object's address, and not one of the standard's constants. */
static inline bool handle_is_address(const void *handle)
{
    return (uintptr_t)handle >= LOWEST_ADDRESS;
}

/* ---- Checks that many calls share ---- */

enum job_stage {
    NOT_STARTED,
    RUNNING,
    FINISHED
};

/* Only MPI_Init and MPI_Finalize change it. */
extern HIDDEN _Atomic enum job_stage job_stage;

/* As MPI_Init_thread provided it. */
extern HIDDEN int thread_level;

/* Between those two. */
int check_running(void);

static inline int check_pointer(const void *pointer, const char *name)
{
    return LIKELY(pointer) ? MPI_SUCCESS
                           : mpj_fail(MPI_ERR_ARG, "the pointer to the %s is NULL", name);
}

static inline int check_count(MPI_Count count)
{
    return LIKELY(count >= 0) ? MPI_SUCCESS
                              : mpj_fail(MPI_ERR_COUNT, "the count is %lld, but must be 0 or more",
                                         (long long)count);
}

ALWAYS_INLINE int check_tag(int tag)
{
    return LIKELY(tag >= 0) ? MPI_SUCCESS
                            : mpj_fail(MPI_ERR_TAG, "the tag is %d, but must be 0 or more", tag);
}

/* MPI_ERR_ARG unless `count` is 0 or more, and there is a list for it. */
int check_list(int count, const void *list, const char *name);

/* Stores an answer through a pointer of the caller's, and yields a result. */
#define ANSWER(pointer, value) \
    (check_pointer(pointer, #pointer) ? MPI_ERR_ARG : (*(pointer) = (value), MPI_SUCCESS))

/* A size as a count_t, which is MPI_UNDEFINED if it does not fit. */
static inline count_t count_or_undefined(size_t size)
{
    return size <= COUNT_MAX ? (count_t)size : MPI_UNDEFINED;
}

/* Copies as much of `text` as fits `room` bytes with a NUL, and gives the length of that. */
int answer_text(const char *text, char *to, size_t room, int *length);

/* Makes a result of what one of the program's functions returned. */
int result_of_callback(int code, const char *callback);

static inline int fail_for_memory(const char *what)
{
    return mpj_fail(MPI_ERR_NO_MEM, "no memory for %s", what);
}

#endif
