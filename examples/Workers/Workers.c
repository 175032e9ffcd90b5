/* A master hands each line of a poem to whichever worker is free, and gets back its long words.
 * Neither side knows how large the next message is: a buffer grows to hold whatever comes.
 *
 *     cc Workers.c -o Workers $(pkg-config --cflags --libs mpjdev)
 *     mpjexec -n 4 ./Workers
 */
#include <mpjdev.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MASTER = 0,
    LINES = 5,    /* a line and its answer have the line's number as their tag */
    STOP = LINES, /* the tag that sends a worker home */
    LONG_WORD = 5 /* letters */
};

static const char *const poem[LINES] = {
    "the master deals a line to every worker",
    "and waits",
    "whoever answers first is handed another",
    "so no one is idle",
    "until nothing remains except printing these results",
};

static void check(int result)
{
    if (result != MPJ_OK) {
        fprintf(stderr, "Workers: %s\n", mpj_last_error());
        exit(EXIT_FAILURE);
    }
}

/* Sends the worker the next line or, when there is none, an empty message that stops it. */
static void deal(mpjbuf_t *buf, int worker)
{
    static int next;
    int tag = next < LINES ? next++ : STOP;

    mpjbuf_clear(buf);
    if (tag != STOP) {
        mpjbuf_put_section_header(buf, MPJBUF_BLOB);
        mpjbuf_write_string(buf, poem[tag]);
    }
    check(mpjbuf_commit(buf));
    check(mpjdev_send(MPJDEV_WORLD, buf, worker, tag));
}

static void print_words(mpjbuf_t *answer, int line)
{
    size_t count, length;
    const void *word;

    check(mpjbuf_get_section_header(answer, MPJBUF_BLOB, &count));
    printf("line %d has %zu:", line, count);
    while (!mpjbuf_at_end(answer)) {
        check(mpjbuf_view_blob(answer, &word, &length));
        printf(" %.*s", (int)length, (const char *)word);
    }
    printf("\n");
}

static void lead(mpjbuf_t *question, mpjbuf_t *answer)
{
    mpjdev_status_t status;

    for (int worker = 1; worker < mpjdev_size(MPJDEV_WORLD); worker++)
        deal(question, worker);
    for (int answered = 0; answered < LINES; answered++) {
        check(mpjdev_recv(MPJDEV_WORLD, answer, MPJDEV_ANY_SOURCE, MPJDEV_ANY_TAG, &status));
        deal(question, status.source);
        print_words(answer, status.tag);
    }
}

static void pack_long_words(mpjbuf_t *answer, const char *line)
{
    mpjbuf_clear(answer);
    mpjbuf_put_section_header(answer, MPJBUF_BLOB);
    while (*line) {
        size_t length = strcspn(line, " ");

        if (length >= LONG_WORD)
            mpjbuf_write_blob(answer, line, length);
        line += length + strspn(line + length, " ");
    }
    check(mpjbuf_commit(answer));
}

static void work(mpjbuf_t *question, mpjbuf_t *answer)
{
    mpjdev_status_t status;
    const char *line;

    for (;;) {
        check(mpjdev_recv(MPJDEV_WORLD, question, MASTER, MPJDEV_ANY_TAG, &status));
        if (status.tag == STOP)
            return;
        check(mpjbuf_get_section_header(question, MPJBUF_BLOB, NULL));
        check(mpjbuf_view_string(question, &line));
        pack_long_words(answer, line);
        check(mpjdev_send(MPJDEV_WORLD, answer, MASTER, status.tag));
    }
}

int main(void)
{
    mpjbuf_t *question, *answer;

    check(mpjdev_init());
    check(mpjbuf_new(0, &question));
    check(mpjbuf_new(0, &answer));

    if (mpjdev_size(MPJDEV_WORLD) < 2)
        printf("Workers needs two ranks or more. Start it with: mpjexec -n 4 ./Workers\n");
    else if (mpjdev_id(MPJDEV_WORLD) == MASTER)
        lead(question, answer);
    else
        work(question, answer);

    mpjbuf_free(question);
    mpjbuf_free(answer);
    check(mpjdev_finish());
    return EXIT_SUCCESS;
}
