// Uses both libraries from C++, where the _as calls take the place of the generic macros.
// Each rank passes its number to the next, and rank 0 prints the sum of what arrived.
#include <mpjdev.h>

#include <cstdint>
#include <iostream>
#include <stdexcept>

static void check(int result)
{
    if (result != MPJ_OK)
        throw std::runtime_error(mpj_last_error());
}

int main()
{
    check(mpjdev_init());
    const int rank = mpjdev_id(MPJDEV_WORLD), size = mpjdev_size(MPJDEV_WORLD);
    std::int32_t number = rank + 1, arrived = 0, sum = 0;
    std::size_t count;
    mpjbuf_t *out, *in;

    check(mpjbuf_new(0, &out));
    check(mpjbuf_new(0, &in));
    check(mpjbuf_write_section_as(out, &number, 1, MPJBUF_INT32));
    check(mpjbuf_commit(out));
    check(mpjdev_sendrecv(MPJDEV_WORLD, out, (rank + 1) % size, 0, in, (rank + size - 1) % size, 0,
                          nullptr));
    check(mpjbuf_read_section_as(in, &arrived, 1, MPJBUF_INT32, &count));
    check(mpjdev_allreduce(MPJDEV_WORLD, &arrived, &sum, count, MPJBUF_INT32, MPJDEV_SUM));
    if (rank == 0)
        std::cout << sum << '\n';

    mpjbuf_free(in);
    mpjbuf_free(out);
    check(mpjdev_finish());
}
