/* Rank 0 packs four selections of an array into one message, and rank 1 unpacks them.
 *
 *     cc SendRecv.c -o SendRecv $(pkg-config --cflags --libs mpjdev)
 *     mpjexec -n 2 ./SendRecv
 */
#include <mpjdev.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TAG = 99,
    BUFFER_BYTES = 500,
    LENGTH = 50,           /* of the array */
    REGION_OFFSET = 7,     /* where the region starts in it */
    REGION_LENGTH = 4 * 3, /* the region's rows times its columns */
    PICKED = 24            /* indexes in each list */
};

/* Four rows, 10 elements apart, of three columns, 2 apart. */
static const mpjbuf_dim_t region[] = {{.extent = 4, .stride = 10}, {.extent = 3, .stride = 2}};

static const int odd[PICKED] = {3,  5,  7,  9,  11, 13, 15, 17, 19, 21, 23, 25,
                                27, 29, 31, 33, 35, 37, 39, 41, 43, 45, 47, 49};
static const int even[PICKED] = {2,  4,  6,  8,  10, 12, 14, 16, 18, 20, 22, 24,
                                 26, 28, 30, 32, 34, 36, 38, 40, 42, 44, 46, 48};

static void check(int result)
{
    if (result != MPJ_OK) {
        fprintf(stderr, "SendRecv: %s\n", mpj_last_error());
        exit(EXIT_FAILURE);
    }
}

static void print(const char *label, const float *values, size_t count)
{
    printf("%s:", label);
    for (size_t i = 0; i < count; i++)
        printf(" %g", values[i]);
    printf("\n");
}

static void pack(mpjbuf_t *buf)
{
    float array[LENGTH];
    for (int i = 0; i < LENGTH; i++)
        array[i] = (float)i;

    mpjbuf_put_section_header(buf, MPJBUF_FLOAT);
    mpjbuf_write(buf, array, LENGTH);
    mpjbuf_str_gather(buf, array, LENGTH, REGION_OFFSET, region, 2);
    mpjbuf_gather(buf, array, LENGTH, odd, PICKED);
    mpjbuf_gather(buf, array, LENGTH, even, PICKED);
    check(mpjbuf_commit(buf)); /* reports any write that failed */
}

static void read_run(mpjbuf_t *buf, const char *label, size_t count)
{
    float run[LENGTH];

    check(mpjbuf_read(buf, run, count));
    print(label, run, count);
}

/* Reads the elements as they lie in the message. */
static void unpack_as_runs(mpjbuf_t *buf)
{
    check(mpjbuf_get_section_header(buf, MPJBUF_FLOAT, NULL));
    read_run(buf, "whole array", LENGTH);
    read_run(buf, "strided region", REGION_LENGTH);
    read_run(buf, "odd indexes", PICKED);
    read_run(buf, "even indexes", PICKED);
}

/* Puts each element back at the index that it came from. */
static void unpack_into_place(mpjbuf_t *buf)
{
    float strided[LENGTH] = {0}, odds[LENGTH] = {0}, evens[LENGTH] = {0};

    check(mpjbuf_get_section_header(buf, MPJBUF_FLOAT, NULL));
    read_run(buf, "whole array again", LENGTH);
    check(mpjbuf_str_scatter(buf, strided, LENGTH, REGION_OFFSET, region, 2));
    check(mpjbuf_scatter(buf, odds, LENGTH, odd, PICKED));
    check(mpjbuf_scatter(buf, evens, LENGTH, even, PICKED));
    print("region scattered", strided, LENGTH);
    print("odd scattered", odds, LENGTH);
    print("even scattered", evens, LENGTH);
}

int main(void)
{
    mpjbuf_t *buf;

    check(mpjdev_init());
    check(mpjbuf_new(BUFFER_BYTES, &buf));

    if (mpjdev_size(MPJDEV_WORLD) < 2) {
        printf("SendRecv needs two ranks. Start it with: mpjexec -n 2 ./SendRecv\n");
    } else if (mpjdev_id(MPJDEV_WORLD) == 0) {
        pack(buf);
        check(mpjdev_send(MPJDEV_WORLD, buf, 1, TAG));
    } else if (mpjdev_id(MPJDEV_WORLD) == 1) {
        check(mpjdev_recv(MPJDEV_WORLD, buf, 0, TAG, NULL));
        unpack_as_runs(buf);
        check(mpjbuf_rewind(buf));
        unpack_into_place(buf);
    }

    mpjbuf_free(buf);
    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
