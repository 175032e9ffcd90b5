/* Answers PMI-1 requests, which are untrusted.
 * Invariant: `waiting` is the number of ranks that have entered the barrier, and is below `size`.
 */
#include "pmi_server.h"

#include "common.h"
#include "fields.h"
#include "key_store.h"

#include <pmi_inquiry.h>

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct client {
    struct pmi_server *server;
    int rank;
    int appnum;
    enum pmi_stage stage;
    bool listening;
    int lost; /* or -1 */
    size_t keys_added;
    size_t length;
    char line[PMI_MAX_LINE];
};

struct pmi_server {
    const struct pmi_server_events *events;
    void *context;
    const char *kvsname;
    struct key_store keys;
    int waiting;
    int size;
    struct client clients[];
};

__attribute__((format(printf, 2, 3))) static void reply(const struct client *client,
                                                        const char *format, ...)
{
    char line[PMI_MAX_LINE];
    va_list values;

    va_start(values, format);
    vsnprintf(line, sizeof line, format, values);
    va_end(values);
    client->server->events->reply(client->server->context, client->rank, line);
}

__attribute__((format(printf, 3, 4))) static void fail(struct client *client, int status,
                                                       const char *format, ...)
{
    char reason[200];
    va_list values;

    va_start(values, format);
    vsnprintf(reason, sizeof reason, format, values);
    va_end(values);
    client->stage = PMI_STAGE_FAILED;
    client->server->events->failed(client->server->context, client->rank, status, reason);
}

static void serve_init(struct client *client, const struct pmi_line *request)
{
    const char *outcome = "rc=0 " PMI_INQUIRIES_FIELD "=1";

    if (!field_is(request, "pmi_version", "1"))
        outcome = "rc=-1 msg=only_version_1_is_served";
    else if (client->stage != PMI_STAGE_BEFORE_INIT)
        outcome = "rc=-1 msg=a_rank_can_init_only_once";
    else
        client->stage = PMI_STAGE_ACTIVE;
    reply(client, "cmd=response_to_init pmi_version=1 pmi_subversion=1 %s\n", outcome);
}

static void serve_get_maxes(struct client *client, const struct pmi_line *request)
{
    (void)request;
    reply(client, "cmd=maxes kvsname_max=%d keylen_max=%d vallen_max=%d\n", PMI_KVSNAME_SIZE,
          PMI_KEY_SIZE, PMI_VALUE_SIZE);
}

static void serve_get_appnum(struct client *client, const struct pmi_line *request)
{
    (void)request;
    reply(client, "cmd=appnum appnum=%d\n", client->appnum);
}

static void serve_get_universe_size(struct client *client, const struct pmi_line *request)
{
    (void)request;
    reply(client, "cmd=universe_size size=%d\n", client->server->size);
}

static void serve_get_my_kvsname(struct client *client, const struct pmi_line *request)
{
    (void)request;
    reply(client, "cmd=my_kvsname kvsname=%s\n", client->server->kvsname);
}

/* Returns why the put is refused, or NULL. */
static const char *put(struct client *client, const struct pmi_line *request)
{
    struct pmi_server *server = client->server;
    const char *key = pmi_line_field(request, "key");
    const char *value = pmi_line_field(request, "value");

    if (!field_is(request, "kvsname", server->kvsname))
        return "unknown_kvsname";
    if (!key || !*key || strlen(key) >= PMI_KEY_SIZE)
        return "key_missing_or_too_long";
    if (!value || strlen(value) >= PMI_VALUE_SIZE)
        return "value_missing_or_too_long";
    if (request->stray_words)
        return "space_in_key_or_value";
    if (!key_store_get(&server->keys, key) && ++client->keys_added > PMI_KEYS_PER_RANK)
        return "too_many_keys";
    key_store_put(&server->keys, key, value);
    return NULL;
}

static void serve_put(struct client *client, const struct pmi_line *request)
{
    const char *refusal = put(client, request);

    reply(client, "cmd=put_result rc=%d msg=%s\n", refusal ? -1 : 0, refusal ? refusal : "success");
}

static void serve_get(struct client *client, const struct pmi_line *request)
{
    const char *key = pmi_line_field(request, "key");
    const char *value = NULL;

    if (key && field_is(request, "kvsname", client->server->kvsname))
        value = key_store_get(&client->server->keys, key);
    if (value)
        reply(client, "cmd=get_result rc=0 msg=success value=%s\n", value);
    else
        reply(client, "cmd=get_result rc=-1 msg=key_not_found\n");
}

static void serve_barrier_in(struct client *client, const struct pmi_line *request)
{
    struct pmi_server *server = client->server;

    (void)request;
    client->stage = PMI_STAGE_IN_BARRIER;
    if (++server->waiting < server->size)
        return;
    server->waiting = 0;
    for (struct client *each = server->clients; each < server->clients + server->size; each++)
        if (each->stage == PMI_STAGE_IN_BARRIER) {
            each->stage = PMI_STAGE_ACTIVE;
            reply(each, "cmd=barrier_out\n");
        }
}

static void serve_finalize(struct client *client, const struct pmi_line *request)
{
    (void)request;
    client->stage = PMI_STAGE_FINALIZED;
    reply(client, "cmd=finalize_ack\n");
}

static void serve_abort(struct client *client, const struct pmi_line *request)
{
    int code = STATUS_FAILED;

    pmi_parse_int(pmi_line_field(request, "exitcode"), &code);
    fail(client, code & 0xff, "aborted the job with code %d", code);
}

static void serve_listening(struct client *client, const struct pmi_line *request)
{
    (void)request;
    client->listening = true;
}

static void serve_lost(struct client *client, const struct pmi_line *request)
{
    int rank;

    if (pmi_parse_int(pmi_line_field(request, "rank"), &rank) && rank >= 0 &&
        rank < client->server->size)
        client->lost = rank;
}

static void serve_answer(struct client *client, const struct pmi_line *line)
{
    const struct pmi_server *server = client->server;

    if (server->events->answered)
        server->events->answered(server->context, client->rank, line);
}

static const struct command {
    const char *name;
    void (*serve)(struct client *client, const struct pmi_line *request);
    bool at_any_stage;
} commands[] = {
    {"init", serve_init, true},
    {"get_maxes", serve_get_maxes, false},
    {"get_appnum", serve_get_appnum, false},
    {"get_universe_size", serve_get_universe_size, false},
    {"get_my_kvsname", serve_get_my_kvsname, false},
    {"put", serve_put, false},
    {"get", serve_get, false},
    {"barrier_in", serve_barrier_in, false},
    {"finalize", serve_finalize, false},
    {"abort", serve_abort, true},
    {PMI_LISTENING, serve_listening, false},
    {PMI_LOST, serve_lost, true},
    {PMI_WAIT, serve_answer, true},
    {PMI_AWAITS, serve_answer, true},
    {PMI_NOTE, serve_answer, true},
    {PMI_ANSWERED, serve_answer, true},
};

static const struct command *find_command(const char *name)
{
    for (size_t i = 0; i < sizeof commands / sizeof *commands; i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

static void serve_line(struct client *client)
{
    struct pmi_line request;

    if (!pmi_line_parse(&request, client->line)) {
        fail(client, STATUS_FAILED, "wrote a line to PMI_FD that is not a PMI-1 request");
        return;
    }
    const char *name = pmi_line_field(&request, "cmd");
    const struct command *command = find_command(name);

    if (!command)
        fail(client, STATUS_FAILED, "sent PMI request \"%.40s\", which is not served", name);
    else if (!command->at_any_stage && client->stage != PMI_STAGE_ACTIVE)
        fail(client, STATUS_FAILED, "sent PMI request \"%s\" out of turn", name);
    else
        command->serve(client, &request);
}

void pmi_server_consume(struct pmi_server *server, int rank, const char *data, size_t length)
{
    struct client *client = &server->clients[rank];

    for (size_t i = 0; i < length && client->stage != PMI_STAGE_FAILED; i++) {
        if (data[i] == '\n') {
            client->line[client->length] = '\0';
            client->length = 0;
            serve_line(client);
        } else if (client->length == PMI_MAX_LINE - 1) {
            fail(client, STATUS_FAILED, "sent a PMI request of more than %d bytes", PMI_MAX_LINE);
        } else {
            client->line[client->length++] = data[i];
        }
    }
}

void pmi_server_set_appnum(struct pmi_server *server, int rank, int appnum)
{
    server->clients[rank].appnum = appnum;
}

bool pmi_server_awaits_finalize(const struct pmi_server *server, int rank)
{
    enum pmi_stage stage = server->clients[rank].stage;

    return stage == PMI_STAGE_ACTIVE || stage == PMI_STAGE_IN_BARRIER;
}

enum pmi_stage pmi_server_stage(const struct pmi_server *server, int rank)
{
    return server->clients[rank].stage;
}

bool pmi_server_is_listening(const struct pmi_server *server, int rank)
{
    return server->clients[rank].listening && server->clients[rank].stage == PMI_STAGE_ACTIVE;
}

bool pmi_server_in_barrier(const struct pmi_server *server)
{
    return server->waiting > 0;
}

struct pmi_server *pmi_server_new(int size, const char *kvsname, const char *mapping,
                                  const struct pmi_server_events *events, void *context)
{
    struct pmi_server *server = allocate(1, sizeof *server + (size_t)size * sizeof(struct client));

    server->events = events;
    server->context = context;
    server->kvsname = kvsname;
    server->size = size;
    for (int rank = 0; rank < size; rank++) {
        server->clients[rank].server = server;
        server->clients[rank].rank = rank;
        server->clients[rank].lost = -1;
    }
    key_store_put(&server->keys, "PMI_process_mapping", mapping);
    return server;
}

void pmi_server_free(struct pmi_server *server)
{
    key_store_free(&server->keys);
    free(server);
}

int pmi_server_lost_by(const struct pmi_server *server, int rank)
{
    int lost = server->clients[rank].lost;

    return lost >= 0 && pmi_server_awaits_finalize(server, lost) ? lost : -1;
}
