/* A rank for the tests among hosts. Its arguments name steps, which it takes in order.
 * Every rank checks what it receives, and rank 0 reports. */
#include <err.h>
#include <fcntl.h>
#include <mpjdev.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

enum {
    MAX_RANKS = 64,
    LARGE_COUNT = 600001, /* of 8 bytes each: more than a socket or the bulk space holds */
    SUM_COUNT = 50000
};

static int rank, size;

static void check(int result)
{
    if (result != MPJ_OK)
        errx(EXIT_FAILURE, "%s", mpj_last_error());
}

static void report(const char *line)
{
    if (rank == 0)
        puts(line);
}

static int64_t element(int from, int to, size_t index)
{
    return ((int64_t)index * MAX_RANKS + from) * MAX_RANKS + to;
}

static void all_to_all(size_t count)
{
    size_t total = count * (size_t)size;
    int64_t *out = calloc(2 * total, sizeof *out);

    if (!out)
        err(EXIT_FAILURE, "%zu elements", total);

    int64_t *in = out + total;
    for (size_t i = 0; i < total; i++)
        out[i] = element(rank, (int)(i / count), i % count);
    check(mpjdev_alltoall(MPJDEV_WORLD, out, in, count, MPJBUF_INT64));
    for (size_t i = 0; i < total; i++)
        if (in[i] != element((int)(i / count), rank, i % count))
            errx(EXIT_FAILURE, "element %zu from rank %zu is wrong", i % count, i / count);
    free(out);
}

/* Afterwards every pair of ranks has a link, whatever way the collectives take. */
static void exchange(void)
{
    for (int distance = 1; distance < size; distance++) {
        int to = (rank + distance) % size, from = (rank + size - distance) % size;
        int64_t out = element(rank, to, 0), in = -1;

        check(mpjdev_sendrecv_array(MPJDEV_WORLD, &out, 1, MPJBUF_INT64, to, 0, &in, 1,
                                    MPJBUF_INT64, from, 0, NULL));
        if (in != element(from, rank, 0))
            errx(EXIT_FAILURE, "the message from rank %d is wrong", from);
    }
    all_to_all(1);
    all_to_all(1000);
    report("exchanged");
}

static void exchange_large(void)
{
    all_to_all(LARGE_COUNT);
    report("exchanged large");
}

/* Prints, for each rank, the lowest rank on its host. */
static void show_hosts(void)
{
    int32_t lowest = rank, all[MAX_RANKS];
    mpjdev_comm_t host;

    check(mpjdev_comm_split_by_host(MPJDEV_WORLD, rank, &host));
    check(mpjdev_bcast_array(host, &lowest, 1, MPJBUF_INT32, 0));
    check(mpjdev_comm_free(host));
    check(mpjdev_allgather(MPJDEV_WORLD, &lowest, all, 1, MPJBUF_INT32));
    for (int i = 0; rank == 0 && i < size; i++)
        printf("%d%c", all[i], i + 1 < size ? ' ' : '\n');
}

/* The terms round differently in each order. Every rank prints a digest of its result's bits. */
static void sum_floats(size_t count)
{
    static float terms[SUM_COUNT];
    uint32_t digest = 0, bits;

    for (size_t i = 0; i < count; i++)
        terms[i] = (rank % 2 ? -1.0F : 1.7F) / (float)(1 + (i + 3) * (size_t)(rank + 5) % 97);
    check(mpjdev_allreduce(MPJDEV_WORLD, terms, terms, count, MPJBUF_FLOAT, MPJDEV_SUM));
    for (size_t i = 0; i < count; i++) {
        memcpy(&bits, &terms[i], sizeof bits);
        digest = digest * 31 + bits;
    }
    printf("%zu sums: %08x\n", count, digest);
}

static void show_sums(void)
{
    sum_floats(16);
    sum_floats(SUM_COUNT);
}

/* Waits for the test to give up its lock. It sends nothing, so it opens no link. */
static void pause_for_test(void)
{
    static int pauses;
    int lock = open(pauses++ ? "/run/lab/second.lock" : "/run/lab/first.lock", O_RDONLY);

    puts("paused");
    if (lock < 0 || flock(lock, LOCK_SH))
        err(EXIT_FAILURE, "the test's lock");
    close(lock);
}

static void take_step(const char *name)
{
    static const struct {
        const char *name;
        void (*take)(void);
    } steps[] = {{"exchange", exchange},
                 {"large", exchange_large},
                 {"hosts", show_hosts},
                 {"sums", show_sums},
                 {"pause", pause_for_test}};

    for (size_t i = 0; i < sizeof steps / sizeof *steps; i++)
        if (!strcmp(name, steps[i].name)) {
            steps[i].take();
            return;
        }
    errx(EXIT_FAILURE, "there is no step \"%s\"", name);
}

int main(int argc, char **argv)
{
    setlinebuf(stdout);
    check(mpjdev_init());
    rank = mpjdev_id(MPJDEV_WORLD);
    size = mpjdev_size(MPJDEV_WORLD);
    if (size > MAX_RANKS)
        errx(EXIT_FAILURE, "%d ranks are more than %d", size, MAX_RANKS);
    for (int i = 1; i < argc; i++)
        take_step(argv[i]);
    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
