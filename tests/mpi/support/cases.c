/* The main of every MPI test program: runs its cases in order, with a barrier after each, and exits
 * with 1 if a check has failed on this rank. */
#include "cases.h"

#include <stdatomic.h>
#include <stdio.h>

enum {
    MOST_CASES = 64,
    MOST_OWNED = 4096,
    MOST_REPORTS = 8
};

int me, ranks, next, previous;
int thread_level = MPI_THREAD_SINGLE;
bool nonblocking;
MPI_Request started;

static struct test_case {
    enum moment moment;
    const char *name;
    void (*run)(void);
} cases[MOST_CASES];
static int case_count, cases_run;
static const char *running;
static atomic_int failures_in_case;
static bool failed;

static void *blocks[MOST_OWNED];
static MPI_Datatype types[MOST_OWNED];
static int block_count, type_count;

static void require(bool condition, const char *complaint)
{
    if (condition)
        return;
    fprintf(stderr, "%s\n", complaint);
    exit(2);
}

void enter_case(enum moment moment, const char *name, void (*run)(void))
{
    require(case_count < MOST_CASES, "too many cases");
    cases[case_count++] = (struct test_case){moment, name, run};
}

static void report(const char *file, int line, const char *what, const char *values)
{
    if (failures_in_case++ < MOST_REPORTS)
        fprintf(stderr, "%s:%d: rank %d of %d, %s%s: %s%s\n", file, line, me, ranks, running,
                nonblocking ? " (nonblocking)" : "", what, values);
}

void check_number(long long found, long long expected, const char *what, const char *file, int line)
{
    char values[64];

    if (found == expected)
        return;
    snprintf(values, sizeof values, " is %lld, not %lld", found, expected);
    report(file, line, what, values);
}

void check_text(const char *found, const char *expected, const char *what, const char *file,
                int line)
{
    char values[512];

    if (strcmp(found, expected) == 0)
        return;
    snprintf(values, sizeof values, " is \"%.200s\", not \"%.200s\"", found, expected);
    report(file, line, what, values);
}

void check_ints(const int *found, const int *expected, int count, const char *what,
                const char *file, int line)
{
    char element[256];

    for (int i = 0; i < count; i++) {
        snprintf(element, sizeof element, "(%s)[%d]", what, i);
        check_number(found[i], expected[i], element, file, line);
    }
}

bool on_mpich(void)
{
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;

    PMPI_Get_library_version(version, &length);
    return strncmp(version, "MPICH", strlen("MPICH")) == 0;
}

int await_started(int result)
{
    return result == MPI_SUCCESS ? MPI_Wait(&started, MPI_STATUS_IGNORE) : result;
}

int class_of(int code)
{
    int class = -1;

    MPI_Error_class(code, &class);
    return class;
}

int count_of(const MPI_Status *status, MPI_Datatype type)
{
    count_t count = UNTOUCHED;

    MPI_Get_count(status, type, &count);
    return (int)count;
}

static void handle_errors_with(MPI_Errhandler handler)
{
    MPI_Comm_set_errhandler(WORLD, handler);
    MPI_Comm_set_errhandler(MPI_COMM_SELF, handler);
}

void let_errors_return(void)
{
    handle_errors_with(MPI_ERRORS_RETURN);
}

void *zeroed(size_t bytes)
{
    void *block = calloc(1, bytes ? bytes : 1);

    require(block && block_count < MOST_OWNED, "no room for another block");
    return blocks[block_count++] = block;
}

int *ints(int count, int first, int step)
{
    int *values = zeroed((size_t)count * sizeof *values);

    for (int i = 0; i < count; i++)
        values[i] = first + i * step;
    return values;
}

int *untouched(int count)
{
    return ints(count, UNTOUCHED, 0);
}

int strays(const int *values, int count, int first, int step)
{
    int found = 0;

    for (int i = 0; i < count; i++)
        found += values[i] != first + i * step;
    return found;
}

MPI_Datatype committed(MPI_Datatype type)
{
    require(type_count < MOST_OWNED, "no room for another type");
    MPI_Type_commit(&type);
    return types[type_count++] = type;
}

MPI_Datatype spaced_int(void)
{
    MPI_Datatype type;

    MPI_Type_create_resized(MPI_INT, 0, 2 * sizeof(int), &type);
    return committed(type);
}

int side_of(int rank)
{
    return rank >= (ranks + 1) / 3;
}

MPI_Comm two_sides(void)
{
    MPI_Comm side, both;

    MPI_Comm_split(WORLD, side_of(me), 0, &side);
    MPI_Intercomm_create(side, 0, WORLD, side_of(me) ? 0 : (ranks + 1) / 3, 7, &both);
    MPI_Comm_free(&side);
    return both;
}

static void run_case(const struct test_case *chosen, bool in_job)
{
    running = chosen->name;
    failures_in_case = 0;
    chosen->run();
    failed |= failures_in_case > 0;
    cases_run++;

    if (in_job) {
        handle_errors_with(MPI_ERRORS_ARE_FATAL);
        MPI_Barrier(WORLD);
    }
    while (type_count)
        MPI_Type_free(&types[--type_count]);
    while (block_count)
        free(blocks[--block_count]);
}

static bool is_chosen(const char *name, char **names)
{
    for (char **at = names; *at; at++)
        if (strcmp(*at, name) == 0)
            return true;
    return !*names;
}

static void run_cases(enum moment moment, char **names)
{
    for (int i = 0; i < case_count; i++)
        if (cases[i].moment == moment && is_chosen(cases[i].name, names))
            run_case(&cases[i], moment == IN_JOB || moment == IN_JOB_BOTH_WAYS);
}

int main(int argc, char **argv)
{
    run_cases(BEFORE_INIT, argv + 1);
    MPI_Init_thread(&argc, &argv, thread_level, &thread_level);
    MPI_Comm_rank(WORLD, &me);
    MPI_Comm_size(WORLD, &ranks);
    require(ranks <= MOST_RANKS, "too many ranks");
    next = (me + 1) % ranks;
    previous = (me + ranks - 1) % ranks;

    run_cases(IN_JOB, argv + 1);
    run_cases(IN_JOB_BOTH_WAYS, argv + 1);
    nonblocking = true;
    run_cases(IN_JOB_BOTH_WAYS, argv + 1);
    nonblocking = false;

    MPI_Finalize();
    run_cases(AFTER_FINALIZE, argv + 1);
    require(cases_run > 0, "no case has that name");
    if (me == 0 && !failed)
        printf("%d cases passed\n", cases_run);
    return failed;
}
