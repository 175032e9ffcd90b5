/* Lets a plain MPI program be a list of cases; cases.c supplies main. It needs nothing but <mpi.h>,
 * so the same sources show on another MPI that what they expect is right.
 *
 * Every rank runs every case, in a job of any size, or only the cases named as arguments. Errors
 * are fatal unless a case says otherwise, so a call whose result is not looked at has succeeded. */
#ifndef TESTS_MPI_CASES_H
#define TESTS_MPI_CASES_H

#include <mpi.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "counts.h"

enum moment {
    BEFORE_INIT,
    IN_JOB,
    IN_JOB_BOTH_WAYS,
    AFTER_FINALIZE
};

#define CASE_AT(moment, name)                                   \
    static void name(void);                                     \
    __attribute__((constructor)) static void name##_enter(void) \
    {                                                           \
        enter_case(moment, #name, name);                        \
    }                                                           \
    static void name(void)

#define CASE(name) CASE_AT(IN_JOB, name)

/* Runs twice: COLLECTIVE makes the blocking call the first time, and the other one the second. */
#define COLLECTIVE_CASE(name) CASE_AT(IN_JOB_BOTH_WAYS, name)
#define COLLECTIVE(blocking_call, starting_call, ...) \
    (nonblocking ? await_started(starting_call(__VA_ARGS__, &started)) : blocking_call(__VA_ARGS__))

/* A check that fails is reported, and the case goes on, so that no other rank is left waiting. */
#define CHECK(condition) CHECK_EQ((bool)(condition), true)
#define CHECK_EQ(found, expected) \
    check_number((long long)(found), (long long)(expected), #found, __FILE__, __LINE__)
#define CHECK_TEXT(found, expected) check_text(found, expected, #found, __FILE__, __LINE__)
#define CHECK_CLASS(call, expected) \
    check_number(class_of(call), expected, #call, __FILE__, __LINE__)
#define CHECK_INTS(found, ...)                                                                  \
    check_ints(found, (const int[]){__VA_ARGS__}, LENGTH(((const int[]){__VA_ARGS__})), #found, \
               __FILE__, __LINE__)

/* Marks what MPICH is not held to, and says why. */
#define EXCEPT_ON_MPICH(reason) if (!on_mpich())

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))
#define WORLD MPI_COMM_WORLD

enum {
    MOST_RANKS = 8,
    UNTOUCHED = -7,
    LONG_COUNT = 300000 /* ints that no transport sends at once */
};

/* This rank, the job's size, and the neighbours in a ring of all ranks. */
extern int me, ranks, next, previous;
extern int thread_level; /* what main asks for, and then what it got */
extern bool nonblocking;
extern MPI_Request started;

void enter_case(enum moment moment, const char *name, void (*run)(void));
void check_number(long long found, long long expected, const char *what, const char *file,
                  int line);
void check_text(const char *found, const char *expected, const char *what, const char *file,
                int line);
void check_ints(const int *found, const int *expected, int count, const char *what,
                const char *file, int line);
bool on_mpich(void);
int await_started(int result);
int class_of(int code);
int count_of(const MPI_Status *status, MPI_Datatype type);

/* Until the end of the case, on MPI_COMM_WORLD and MPI_COMM_SELF. */
void let_errors_return(void);

/* These belong to the case, and go when it ends. `ints` gives first, first + step and so on. */
void *zeroed(size_t bytes);
int *ints(int count, int first, int step);
int *untouched(int count);
MPI_Datatype committed(MPI_Datatype type);
MPI_Datatype spaced_int(void); /* an int and a gap of the same size */

/* An intercommunicator for the caller to free, in a job of two or more. Side 0 has a third of the
 * ranks, the lowest, and side 1 has the rest. */
MPI_Comm two_sides(void);
int side_of(int rank);

/* How many of `values` differ from first, first + step and so on. */
int strays(const int *values, int count, int first, int step);

#endif
