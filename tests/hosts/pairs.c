/* Pairs of ranks for the tests of silence. Each argument, ACT:POSTURE, is one pair: its even rank
 * does the act while the odd one holds the posture, and then they end a conversation.
 * Files in the test's folder keep time: "go" ends every posture, and follows any cut at once.
 * Each rank prints its pair, how it fared, and the seconds since "go". */
#include <err.h>
#include <mpjdev.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#define FOLDER "/run/lab/"

enum {
    DATA_TAG,
    LAST_TAG,
    UNASKED_SIZE = 1 << 20, /* a message that is sent before its receive is known */
    LARGE_SIZE = 16 << 20
};

static uint8_t bytes[LARGE_SIZE];
static const char *pair;
static int peer;

static bool has(const char *word)
{
    return strstr(pair, word);
}

static bool exists(const char *path)
{
    return access(path, F_OK) == 0;
}

static void await_file(const char *path)
{
    while (!exists(path))
        usleep(20000);
}

static void sign(const char *path)
{
    FILE *file = fopen(path, "ae");

    if (!file || fprintf(file, "%d\n", getpid()) < 0 || fclose(file))
        err(EXIT_FAILURE, "%s", path);
}

static double seconds_since_go(void)
{
    struct timespec now;
    struct stat go;

    if (stat(FOLDER "go", &go))
        errx(EXIT_FAILURE, "%s ended too soon: %s", pair, mpj_last_error());
    clock_gettime(CLOCK_REALTIME, &now);
    return (double)(now.tv_sec - go.st_mtim.tv_sec) +
           (double)(now.tv_nsec - go.st_mtim.tv_nsec) / 1e9;
}

static int send_bytes(size_t size, int tag)
{
    return mpjdev_send_array(MPJDEV_WORLD, bytes, size, MPJBUF_BYTE, peer, tag);
}

/* More than the peer's socket holds, and then a send that must wait for its receive. */
static int flood(void)
{
    int result = MPJ_OK;

    for (int i = 0; i < 16 && !result; i++)
        result = send_bytes(UNASKED_SIZE, DATA_TAG);
    return result ? result : send_bytes(LARGE_SIZE, DATA_TAG);
}

static int stream(void)
{
    int result = MPJ_OK;

    await_file(FOLDER "soon");
    for (int i = 0; !result && !exists(FOLDER "go"); i++) {
        result = send_bytes(LARGE_SIZE, DATA_TAG);
        if (i == 0)
            sign(FOLDER "streaming");
    }
    return result;
}

static int act(void)
{
    int result = MPJ_OK;

    memset(bytes, peer, sizeof bytes);
    sign(FOLDER "ready");
    await_file(FOLDER "begin");
    if (has("late"))
        await_file(FOLDER "go");
    if (has("flood"))
        result = flood();
    if (has("stream"))
        result = stream();
    if (result || (result = send_bytes(1, LAST_TAG)) || has("finish"))
        return result;
    return mpjdev_recv_array(MPJDEV_WORLD, bytes, 1, MPJBUF_BYTE, peer, LAST_TAG, NULL);
}

static void hold_posture(void)
{
    sign(FOLDER "ready");
    if (has("stopped")) {
        sign(FOLDER "stopped");
        raise(SIGSTOP);
    }
    if (has("sleeping"))
        await_file(FOLDER "go");
    while (has("computing") && !exists(FOLDER "go"))
        continue;
}

static int answer(void)
{
    mpjdev_status_t status = {.tag = DATA_TAG};

    hold_posture();
    while (status.tag != LAST_TAG) {
        memset(bytes, 0, status.count);
        if (mpjdev_recv_array(MPJDEV_WORLD, bytes, sizeof bytes, MPJBUF_BYTE, peer, MPJDEV_ANY_TAG,
                              &status))
            return status.error;
        if (bytes[0] != peer + 1 || memcmp(bytes, bytes + 1, status.count - 1) != 0)
            errx(EXIT_FAILURE, "%s received wrong bytes", pair);
    }
    return mpjdev_ssend_array(MPJDEV_WORLD, bytes, 1, MPJBUF_BYTE, peer, LAST_TAG);
}

static const char *verdict(int result)
{
    char name[32];

    snprintf(name, sizeof name, "rank %d ", peer);
    if (result && (result != MPJ_EPEER || !strstr(mpj_last_error(), name)))
        errx(EXIT_FAILURE, "%s: %s", pair, mpj_last_error());
    if (!result)
        return "done";
    return strstr(mpj_last_error(), "fell silent") ? "silent" : "unreachable";
}

int main(int argc, char **argv)
{
    if (mpjdev_init() || mpjdev_size(MPJDEV_WORLD) != 2 * (argc - 1))
        errx(EXIT_FAILURE, "each argument needs two ranks; %s", mpj_last_error());

    int rank = mpjdev_id(MPJDEV_WORLD);
    peer = rank ^ 1;
    pair = argv[1 + rank / 2];
    if (!has("unmet") && mpjdev_sendrecv_array(MPJDEV_WORLD, NULL, 0, MPJBUF_BYTE, peer, DATA_TAG,
                                               NULL, 0, MPJBUF_BYTE, peer, DATA_TAG, NULL))
        errx(EXIT_FAILURE, "%s", mpj_last_error());

    const char *outcome = verdict(rank % 2 ? answer() : act());
    int finished = mpjdev_finish();
    printf("%d %s %s %.2f\n", rank, pair, outcome, seconds_since_go());
    return finished ? EXIT_FAILURE : EXIT_SUCCESS;
}
