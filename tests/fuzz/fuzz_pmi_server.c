/* Gives mpjexec's PMI server any bytes from two ranks. Every reply is one PMI line, a rank that has
 * failed hears no more, a barrier needs both, and it does not matter where the bytes are cut. */
#include "fuzz.h"

#include <common.h>
#include <pmi/pmi_server.h>
#include <pmi_line.h>
#include <stdlib.h>
#include <string.h>

enum {
    RANKS = 2
};

#define OTHER_RANK "\xff"

struct record {
    struct bytes transcript;
    bool has_failed[RANKS];
    int lines_sent[RANKS], replies[RANKS], barriers[RANKS];
};

static void note(struct record *record, int rank, const char *text)
{
    REQUIRE(rank >= 0 && rank < RANKS && !record->has_failed[rank] && *text);
    bytes_append(&record->transcript, (const char *)&rank, sizeof rank);
    bytes_append(&record->transcript, text, strlen(text));
}

static void on_reply(void *context, int rank, const char *text)
{
    struct record *record = context;
    char *copy = text_of(text, strlen(text));
    struct pmi_line line;

    note(record, rank, text);
    REQUIRE(strchr(text, '\n') == text + strlen(text) - 1);
    REQUIRE(pmi_line_parse(&line, copy) && !line.stray_words);
    REQUIRE(++record->replies[rank] <= record->lines_sent[rank]);
    record->barriers[rank] += !strcmp(pmi_line_field(&line, "cmd"), "barrier_out");
    REQUIRE(record->has_failed[!rank] || record->barriers[rank] <= record->barriers[!rank] + 1 ||
            record->lines_sent[!rank] > record->replies[!rank]);
    free(copy);
}

static void on_failed(void *context, int rank, int status, const char *reason)
{
    struct record *record = context;

    note(record, rank, reason);
    REQUIRE(status >= 0 && status <= UINT8_MAX && !strchr(reason, '\n'));
    record->has_failed[rank] = true;
}

static struct bytes serve(struct input input, size_t most_at_once)
{
    static const struct pmi_server_events events = {.reply = on_reply, .failed = on_failed};
    struct record record = {0};
    struct pmi_server *server = pmi_server_new(RANKS, "job", "(vector,(0,1,2))", &events, &record);

    for (int rank = 0; input.size; rank = !rank, take_byte(&input)) {
        const uint8_t *end = memchr(input.bytes, *OTHER_RANK, input.size);
        struct input turn = take_bytes(&input, end ? (size_t)(end - input.bytes) : SIZE_MAX);

        for (size_t i = 0; i < turn.size; i++)
            record.lines_sent[rank] += turn.bytes[i] == '\n';
        while (turn.size) {
            struct input part = take_bytes(&turn, most_at_once);

            pmi_server_consume(server, rank, (const char *)part.bytes, part.size);
        }

        int lost = pmi_server_lost_by(server, rank);
        REQUIRE(lost >= -1 && lost < RANKS);
    }
    pmi_server_free(server);
    return record.transcript;
}

void try_input(const uint8_t *bytes, size_t size)
{
    struct bytes whole = serve((struct input){bytes, size}, SIZE_MAX);
    struct bytes cut = serve((struct input){bytes, size}, 1 + size % 7);

    REQUIRE(whole.length == cut.length &&
            (!cut.length || !memcmp(whole.data, cut.data, cut.length)));
    bytes_free(&whole);
    bytes_free(&cut);
}

void write_seeds(void)
{
#define INIT "cmd=init pmi_version=1 pmi_subversion=1\n"
    write_text_seed(INIT "cmd=get_maxes\ncmd=get_appnum\ncmd=get_universe_size\n"
                         "cmd=get_my_kvsname\ncmd=finalize\n");
    write_text_seed(
        INIT
        "cmd=put kvsname=job key=k value=1\ncmd=mpj_lost rank=1\ncmd=barrier_in\n" OTHER_RANK INIT
        "cmd=barrier_in\ncmd=get kvsname=job key=k\n" OTHER_RANK "cmd=abort exitcode=7\n");
    write_text_seed(INIT "cmd=mpj_listening\ncmd=mpj_wait id=1 needs=all text=waits\n"
                         "cmd=mpj_awaits ranks=0-1\ncmd=mpj_answered busy=0\n");
}
