/* One message of more elements than an int can count, from the first rank to the last. */
#include "cases.h"

#include <sys/mman.h>
#include <unistd.h>

enum {
    WINDOW = 16 << 20,
    WINDOWS = 129
};
static const MPI_Count length = (1LL << 31) + 5;

/* All windows but the last are the same memory, so that little of it is needed. */
static char *folded_space(void)
{
    char *space = mmap(NULL, (size_t)WINDOW * WINDOWS, PROT_READ | PROT_WRITE,
                       MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    int file = memfd_create("window", 0);

    CHECK(space != MAP_FAILED && ftruncate(file, WINDOW) == 0);
    for (size_t i = 0; i < WINDOWS - 1; i++)
        CHECK(mmap(space + i * WINDOW, WINDOW, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_FIXED, file,
                   0) != MAP_FAILED);
    close(file);
    return space;
}

CASE(more_than_two_to_the_31_bytes_arrive_and_are_counted)
{
    MPI_Request request = MPI_REQUEST_NULL;
    char *out = folded_space(), *in = folded_space();
    MPI_Status status;
    MPI_Count count;

    memcpy(out, "head", 5);
    memcpy(out + length - 5, "tail and more", 14);
    if (me == 0)
        MPI_Isend_c(out, length, MPI_BYTE, ranks - 1, 0, WORLD, &request);
    if (me == ranks - 1) {
        MPI_Recv_c(in, length + 9, MPI_BYTE, 0, 0, WORLD, &status);
        MPI_Get_count_c(&status, MPI_BYTE, &count);
        CHECK_EQ(count, length);
        CHECK_EQ(count_of(&status, MPI_BYTE), MPI_UNDEFINED);
        CHECK_TEXT(in, "head");
        CHECK_TEXT(in + length - 5, "tail ");
    }
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    munmap(out, (size_t)WINDOW * WINDOWS);
    munmap(in, (size_t)WINDOW * WINDOWS);
}
