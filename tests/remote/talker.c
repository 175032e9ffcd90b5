/* Ranks that exchange messages and check them: in a "ring", or "all" with all. */
#include <mpjdev.h>

#include <err.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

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

int main(int argc, char **argv)
{
    check(mpjdev_init());

    int rank = mpjdev_id(MPJDEV_WORLD), size = mpjdev_size(MPJDEV_WORLD);
    int steps = argc > 1 && strcmp(argv[1], "all") == 0 ? size - 1 : 1;

    for (int step = 1; step <= steps; step++)
        exchange(rank, size, step);
    check(mpjdev_barrier(MPJDEV_WORLD));
    printf("%d of %d\n", rank, size);
    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
