/* Frames pass down a line of ranks: the first draws them, each in the middle doubles their
 * brightness, and the last measures it. On one host no frame is ever copied. A rank computes
 * straight into a buffer from mpjdev_buffer_new, and the next reads those same bytes.
 *
 *     cc Pipeline.c -o Pipeline $(pkg-config --cflags --libs mpjdev)
 *     mpjexec -n 3 ./Pipeline
 */
#include <mpjdev.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    TAG = 0,
    FRAMES = 5,
    PIXELS = 1024 * 1024
};

static void check(int result)
{
    if (result != MPJ_OK) {
        fprintf(stderr, "Pipeline: %s\n", mpj_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Clearing is safe while the next rank still reads the last frame: the buffer takes new storage. */
static float *begin_frame(mpjbuf_t *out)
{
    float *pixels;

    mpjbuf_clear(out);
    mpjbuf_put_section_header(out, MPJBUF_FLOAT);
    check(mpjbuf_reserve(out, PIXELS, &pixels));
    return pixels;
}

static void send_frame(mpjbuf_t *out)
{
    check(mpjbuf_commit(out));
    check(mpjdev_send(MPJDEV_WORLD, out, mpjdev_id(MPJDEV_WORLD) + 1, TAG));
}

/* The pixels last until the next frame is received. */
static const float *receive_frame(mpjbuf_t *in)
{
    const float *pixels;

    check(mpjdev_recv(MPJDEV_WORLD, in, mpjdev_id(MPJDEV_WORLD) - 1, TAG, NULL));
    check(mpjbuf_get_section_header(in, MPJBUF_FLOAT, NULL));
    check(mpjbuf_view(in, PIXELS, &pixels));
    return pixels;
}

static void draw(mpjbuf_t *out, int frame)
{
    float *pixels = begin_frame(out);

    for (int i = 0; i < PIXELS; i++)
        pixels[i] = (float)(frame + i % 256);
    send_frame(out);
}

static void brighten(mpjbuf_t *in, mpjbuf_t *out)
{
    const float *dim = receive_frame(in);
    float *bright = begin_frame(out);

    for (int i = 0; i < PIXELS; i++)
        bright[i] = 2 * dim[i];
    send_frame(out);
}

static void measure(mpjbuf_t *in, int frame)
{
    const float *pixels = receive_frame(in);
    double sum = 0;

    for (int i = 0; i < PIXELS; i++)
        sum += pixels[i];
    printf("frame %d has brightness %g\n", frame, sum / PIXELS);
}

static void run_stage(int rank, int last)
{
    mpjbuf_t *in, *out;

    check(mpjbuf_new(0, &in));
    check(mpjdev_buffer_new(0, &out));
    for (int frame = 0; frame < FRAMES; frame++) {
        if (rank == 0)
            draw(out, frame);
        else if (rank < last)
            brighten(in, out);
        else
            measure(in, frame);
    }
    mpjbuf_free(in);
    mpjbuf_free(out);
}

int main(void)
{
    check(mpjdev_init());
    if (mpjdev_size(MPJDEV_WORLD) < 2)
        printf("Pipeline needs two ranks or more. Start it with: mpjexec -n 3 ./Pipeline\n");
    else
        run_stage(mpjdev_id(MPJDEV_WORLD), mpjdev_size(MPJDEV_WORLD) - 1);
    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
