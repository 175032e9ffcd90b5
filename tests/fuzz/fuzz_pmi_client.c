/* Takes any bytes as a PMI line, as a process mapping, and as a launcher's replies to a rank. */
#include "fuzz.h"

#include <mpj_error.h>
#include <pmi_client.h>
#include <pmi_line.h>
#include <pmi_mapping.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    RANKS = 23,
    MOST_REPLIES = 8,
    VALUE_SIZE = 16
};

#define NEXT_REPLY "\xff"

static void check_line(const uint8_t *bytes, size_t size)
{
    char *text = text_of(bytes, size), *original = text_of(bytes, size);
    struct pmi_line line;
    bool is_line = pmi_line_parse(&line, text);

    REQUIRE(!is_line || pmi_line_field(&line, "cmd"));
    REQUIRE(line.count <= PMI_MAX_FIELDS);
    for (size_t i = 0; i < line.count; i++) {
        const char *name = line.fields[i].name, *value = line.fields[i].value;
        const char *word = original + (name - text);
        int number;

        REQUIRE(word == original || strchr(" \r\n", word[-1]));
        REQUIRE(strcspn(word, "= \r\n") == strlen(name) && value == name + strlen(name) + 1);
        REQUIRE(strcspn(word, " \r\n") == strlen(name) + 1 + strlen(value));
        REQUIRE(pmi_line_field(&line, name) <= value);
        REQUIRE(!pmi_parse_int(value, &number) || number == strtod(value, NULL));
    }
    free(text);
    free(original);
}

/* The count, which is worked out by blocks, must agree with asking about each rank. */
static void check_mapping(const uint8_t *bytes, size_t size)
{
    char *mapping = text_of(bytes, size);
    int rank = (int)(size % RANKS), host = pmi_host_of(mapping, rank), neighbours = 0;

    for (int other = 0; other < RANKS; other++)
        neighbours += pmi_host_of(mapping, other) == host;
    REQUIRE(host >= 0 && neighbours == pmi_ranks_on_host(mapping, rank, RANKS));
    free(mapping);
}

/* Each reply is a packet, so the client reads them one at a time, and never has to wait. */
static int start_launcher(struct input replies)
{
    int ends[2];
    char number[16];

    REQUIRE(!socketpair(AF_UNIX, SOCK_SEQPACKET, 0, ends));
    for (int i = 0; i < MOST_REPLIES && replies.size; i++, take_byte(&replies)) {
        const uint8_t *end = memchr(replies.bytes, *NEXT_REPLY, replies.size);
        struct input reply = take_bytes(&replies, end ? (size_t)(end - replies.bytes) : SIZE_MAX);

        REQUIRE(send(ends[0], reply.bytes, reply.size, 0) >= 0);
    }
    shutdown(ends[0], SHUT_WR);
    snprintf(number, sizeof number, "%d", ends[1]);
    REQUIRE(!setenv("PMI_FD", number, 1) && !setenv("PMI_RANK", "1", 1) &&
            !setenv("PMI_SIZE", "3", 1));
    return ends[0];
}

static bool succeeds(int result)
{
    REQUIRE(result == MPJ_OK || (result == MPJ_ELAUNCHER && strstr(mpj_last_error(), "launcher")) ||
            (result == MPJ_ELAUNCHER && strstr(mpj_last_error(), "PMI request has")));
    return result == MPJ_OK;
}

/* Whatever it was told, a rank's request is one line of known fields. */
static void check_requests(int launcher)
{
    char text[PMI_MAX_LINE + 1];
    struct pmi_line line;

    for (ssize_t size; (size = recv(launcher, text, PMI_MAX_LINE, MSG_DONTWAIT)) > 0;) {
        text[size] = '\0';
        REQUIRE(strchr(text, '\n') == text + size - 1);
        REQUIRE(pmi_line_parse(&line, text) && !line.stray_words && line.count <= 4);
    }
}

/* A word may be split between packets. */
static bool was_said(const uint8_t *bytes, size_t size, const char *word)
{
    uint8_t *said = malloc(size + 1);
    size_t length = 0;

    REQUIRE(said != NULL);
    for (size_t i = 0; i < size; i++)
        if (bytes[i] != (uint8_t)*NEXT_REPLY)
            said[length++] = bytes[i];

    bool is_there = memmem(said, length, word, strlen(word));
    free(said);
    return is_there;
}

static void check_client(const uint8_t *bytes, size_t size)
{
    int launcher = start_launcher((struct input){bytes, size});
    struct pmi_client pmi;
    char value[VALUE_SIZE];

    if (succeeds(pmi_open(&pmi, 10000))) {
        REQUIRE(pmi.ranks_on_host >= 1 && pmi.ranks_on_host <= pmi.size);
        if (succeeds(pmi_put(&pmi, "key", "value")))
            REQUIRE(was_said(bytes, size, "put_result"));
        if (succeeds(pmi_barrier(&pmi)))
            REQUIRE(was_said(bytes, size, "barrier_out"));
        if (succeeds(pmi_get(&pmi, "key", value, sizeof value)))
            REQUIRE(!strpbrk(value, " \r\n"));
        check_requests(launcher);
        succeeds(pmi_finalize(&pmi));
    }
    REQUIRE(pmi.fd < 0);
    close(launcher);
}

void try_input(const uint8_t *bytes, size_t size)
{
    check_line(bytes, size);
    check_mapping(bytes, size);
    check_client(bytes, size);
}

void write_seeds(void)
{
    write_text_seed("(vector,(0,2,3),(1,4,1))");
    write_text_seed("(vector,(2147483647,2147483647,2147483647))");
    write_text_seed("cmd=response_to_init pmi_version=1 rc=0\n" NEXT_REPLY
                    "cmd=my_kvsname kvsname=job\n" NEXT_REPLY
                    "cmd=get_result rc=0 value=(vector,(0,2,2))\n" NEXT_REPLY
                    "cmd=put_result rc=0 msg=success\n" NEXT_REPLY "cmd=barrier_out\n" NEXT_REPLY
                    "cmd=get_result value=card\n" NEXT_REPLY "cmd=finalize_ack\n");
    write_text_seed("cmd=response_to_init mpj_inquiries=1\n" NEXT_REPLY
                    "cmd=mpj_question\ncmd=my_kvsname kvsname=job\ncmd=mpj_question\n");
    write_text_seed("cmd=response_to_init pmi_version=1 rc=0\n" NEXT_REPLY
                    "cmd=my_kvsname kvsname=job\n" NEXT_REPLY "cmd=get_result rc=1\n" NEXT_REPLY
                    "cmd=pucmd=mpj_question\nt_result rc=0\n");
    write_text_seed("cmd=response_to_init rc=-1 msg=no such version\n");
}
