/* Ranks that exchange messages and check them: in a "ring", or "all" with all. In a "crash" the
 * last rank then exits with 3, and each other one with 1 as soon as it notices. */
#include <mpjdev.h>

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void check(int result)
{
    if (result != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());
}

/* Sends to the rank that is `step` ahead, and receives from the one as far behind. */
static void exchange(int rank, int size, int step)
{
    int to = (rank + step) % size, from = (rank + size - step) % size;
    int32_t sent = rank * size + to, received = -1;
    mpjdev_request_t requests[2];

    check(mpjdev_irecv_array(MPJDEV_WORLD, &received, 1, MPJBUF_INT32, from, 0, &requests[0]));
    check(mpjdev_isend_array(MPJDEV_WORLD, &sent, 1, MPJBUF_INT32, to, 0, &requests[1]));
    check(mpjdev_wait_all(requests, 2, NULL));
    if (received != from * size + rank)
        errx(EXIT_FAILURE, "rank %d received %d from rank %d", rank, received, from);
}

static _Noreturn void crash(int rank, int size)
{
    if (rank < size - 1) {
        check(mpjdev_send_array(MPJDEV_WORLD, NULL, 0, MPJBUF_BYTE, size - 1, 1));
        _exit(mpjdev_probe(MPJDEV_WORLD, size - 1, 1, NULL) == MPJ_EPEER ? 1 : 2);
    }
    for (int other = 0; other < rank; other++)
        check(mpjdev_recv_array(MPJDEV_WORLD, NULL, 0, MPJBUF_BYTE, other, 1, NULL));
    _exit(3);
}

int main(int argc, char **argv)
{
    check(mpjdev_init());

    int rank = mpjdev_id(MPJDEV_WORLD), size = mpjdev_size(MPJDEV_WORLD);
    int steps = argc > 1 && strcmp(argv[1], "ring") != 0 ? size - 1 : 1;

    for (int step = 1; step <= steps; step++)
        exchange(rank, size, step);
    if (argc > 1 && strcmp(argv[1], "crash") == 0)
        crash(rank, size);
    check(mpjdev_barrier(MPJDEV_WORLD));
    printf("%d of %d\n", rank, size);
    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
