/* What a program may ask of the library and the host: versions, names, time and memory. */
#include "env/info.h"

#include <stdlib.h>
#include <sys/utsname.h>
#include <time.h>

CALL(MPI_Get_version, int *version, int *subversion)
{
    int result = ANSWER(version, MPI_VERSION);

    return PLAIN_OUTCOME(result ? result : ANSWER(subversion, MPI_SUBVERSION));
}

CALL(MPI_Get_library_version, char *version, int *length)
{
    return PLAIN_OUTCOME(
        answer_text("MPJ for C " MPJ_VERSION, version, MPI_MAX_LIBRARY_VERSION_STRING, length));
}

CALL(MPI_Abi_get_version, int *major, int *minor)
{
    int result = ANSWER(major, MPI_ABI_VERSION);

    return PLAIN_OUTCOME(result ? result : ANSWER(minor, MPI_ABI_SUBVERSION));
}

CALL(MPI_Abi_get_info, MPI_Info *info)
{
    const struct hint sizes[] = {
        {"mpi_aint_size", sizeof(MPI_Aint) == 8 ? "8" : "4"},
        {"mpi_count_size", "8"},
        {"mpi_offset_size", "8"},
    };

    return PLAIN_OUTCOME(info_new(sizes, sizeof sizes / sizeof *sizes, info));
}

CALL(MPI_Abi_get_fortran_info, MPI_Info *info)
{
    return PLAIN_OUTCOME(ANSWER(info, MPI_INFO_NULL));
}

CALL(MPI_Get_processor_name, char *name, int *length)
{
    struct utsname host;

    uname(&host);
    return PLAIN_OUTCOME(answer_text(host.nodename, name, MPI_MAX_PROCESSOR_NAME, length));
}

CALL(MPI_Get_hw_resource_info, MPI_Info *info)
{
    return PLAIN_OUTCOME(info_new(NULL, 0, info));
}

static double seconds_from(int (*ask)(clockid_t, struct timespec *))
{
    struct timespec time;

    ask(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

CALL_GIVING(double, MPI_Wtime, void)
{
    return seconds_from(clock_gettime);
}

CALL_GIVING(double, MPI_Wtick, void)
{
    return seconds_from(clock_getres);
}

/* A cache line, unless the hints ask for more. */
static size_t alignment_from(MPI_Info info)
{
    char text[24];
    int found = false;

    if (info != MPI_INFO_NULL)
        PMPI_Info_get(info, "mpi_minimum_memory_alignment", sizeof text - 1, text, &found);

    size_t asked = found ? strtoul(text, NULL, 10) : 0;
    return asked > 64 && !(asked & (asked - 1)) ? asked : 64;
}

CALL(MPI_Alloc_mem, MPI_Aint size, MPI_Info info, void *address)
{
    int result = check_pointer(address, "address");

    if (!result && size < 0)
        result = mpj_fail(MPI_ERR_ARG, "the size is %td, but must be 0 or more", size);
    if (!result && posix_memalign(address, alignment_from(info), (size_t)size))
        result = mpj_fail(MPI_ERR_NO_MEM, "no memory for %td bytes", size);
    return PLAIN_OUTCOME(result);
}

CALL(MPI_Free_mem, void *address)
{
    free(address);
    return MPI_SUCCESS;
}

/* It is there for a profiler to replace. */
CALL(MPI_Pcontrol, int level, ...)
{
    (void)level;
    return MPI_SUCCESS;
}
