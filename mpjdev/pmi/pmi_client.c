/* Talks PMI-1 to the launcher.
 * Invariant: a request is written whole and its reply awaited before the next, because Slurm takes
 * one read as one request. Once a reply is missed the socket is closed, so none is misattributed.
 */
#include "pmi_client.h"

#include "pmi_environment.h"
#include "pmi_inquiry.h"
#include "pmi_line.h"
#include "pmi_mapping.h"

#include <mpj_error.h>

#include <errno.h>
#include <poll.h>
#include <stdarg.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

enum {
    MAX_REQUEST = 1024 /* Slurm damages a longer one, yet reports success */
        ,
    ABORT_WAIT_MS = 1000
};

struct exchange {
    char request[MAX_REQUEST + 1];
    int64_t deadline_ms;
    char text[PMI_MAX_LINE + 1];
    struct pmi_line reply;
};

static int64_t now_ms(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000 + now.tv_nsec / 1000000;
}

/* How much of the request a message quotes: only `cmd=...`, since a value may be a secret. */
static int command_length(const struct exchange *exchange)
{
    return (int)strcspn(exchange->request, " \n");
}

static int fail_exchange(const struct exchange *exchange, const char *reason)
{
    return mpj_fail(MPJ_ELAUNCHER, "the launcher failed on PMI request %.*s: %s",
                    command_length(exchange), exchange->request, reason);
}

static int await(const struct pmi_client *pmi, const struct exchange *exchange, short event)
{
    struct pollfd watch = {.fd = pmi->fd, .events = event};
    int ready;

    do {
        int64_t left = exchange->deadline_ms - now_ms();

        ready = poll(&watch, 1, left > 0 ? (int)left : 0);
    } while (ready < 0 && errno == EINTR);
    if (ready == 0)
        return mpj_fail(MPJ_ETIMEOUT,
                        "the launcher did not answer PMI request %.*s within %d ms; another rank "
                        "may have ended, or be slow to start",
                        command_length(exchange), exchange->request, pmi->timeout_ms);
    return ready > 0 ? MPJ_OK : fail_exchange(exchange, strerror(errno));
}

static int send_request(const struct pmi_client *pmi, const struct exchange *exchange)
{
    const char *rest = exchange->request;
    int result = MPJ_OK;

    while (*rest && result == MPJ_OK) {
        ssize_t sent = send(pmi->fd, rest, strlen(rest), MSG_NOSIGNAL | MSG_DONTWAIT);

        if (sent >= 0)
            rest += sent;
        else if (errno == EAGAIN)
            result = await(pmi, exchange, POLLOUT);
        else
            result = fail_exchange(exchange, strerror(errno));
    }
    return result;
}

/* A question is a whole line, before or after any reply. Gives the length that is left. */
static size_t take_out_questions(const struct pmi_client *pmi, char *text, size_t length)
{
    static const char question[] = "cmd=" PMI_QUESTION "\n";
    const size_t size = sizeof question - 1;

    for (size_t at = 0; at + size <= length;) {
        if ((at && text[at - 1] != '\n') || memcmp(text + at, question, size) != 0) {
            at++;
            continue;
        }
        length -= size;
        memmove(text + at, text + at + size, length - at);
        if (pmi->on_question)
            pmi->on_question();
    }
    return length;
}

static int receive_reply(const struct pmi_client *pmi, struct exchange *exchange)
{
    size_t length = 0;

    do {
        if (length == PMI_MAX_LINE)
            return fail_exchange(exchange, "its reply is too long");
        int result = await(pmi, exchange, POLLIN);
        if (result != MPJ_OK)
            return result;
        ssize_t got = recv(pmi->fd, exchange->text + length, PMI_MAX_LINE - length, MSG_DONTWAIT);
        if (got > 0)
            length = take_out_questions(pmi, exchange->text, length + (size_t)got);
        else if (got == 0 || errno != EAGAIN)
            return fail_exchange(exchange, got ? strerror(errno) : "it closed the connection");
    } while (!length || exchange->text[length - 1] != '\n');
    exchange->text[length] = '\0';
    return MPJ_OK;
}

static int check_reply(struct exchange *exchange, const char *expected)
{
    if (!pmi_line_parse(&exchange->reply, exchange->text))
        return fail_exchange(exchange, "its reply is not PMI-1");

    const char *command = pmi_line_field(&exchange->reply, "cmd");
    const char *code = pmi_line_field(&exchange->reply, "rc");
    const char *message = pmi_line_field(&exchange->reply, "msg");

    if (strcmp(command, expected) == 0 && (!code || strcmp(code, "0") == 0))
        return MPJ_OK;
    return mpj_fail(MPJ_ELAUNCHER, "the launcher answered PMI request %.*s with %s, rc=%s (%s)",
                    command_length(exchange), exchange->request, command, code ? code : "0",
                    message ? message : "no reason given");
}

/* Sends one request, and succeeds if the reply is the `expected` command and reports success. */
__attribute__((format(printf, 4, 5))) static int ask(struct pmi_client *pmi,
                                                     struct exchange *exchange,
                                                     const char *expected, const char *format, ...)
{
    va_list values;

    va_start(values, format);
    int length = vsnprintf(exchange->request, sizeof exchange->request, format, values);
    va_end(values);
    if (length > MAX_REQUEST)
        return mpj_fail(MPJ_ELAUNCHER, "a PMI request has %d bytes; the limit is %d", length,
                        MAX_REQUEST);
    if (pmi->fd < 0)
        return fail_exchange(exchange, "there is no connection to it");

    exchange->deadline_ms = now_ms() + pmi->timeout_ms;
    int result = send_request(pmi, exchange);
    if (result == MPJ_OK)
        result = receive_reply(pmi, exchange);
    if (result == MPJ_OK)
        return check_reply(exchange, expected);
    if (pmi->on_question) /* Its number is being watched, and must not pass to another socket. */
        shutdown(pmi->fd, SHUT_RDWR);
    else
        pmi_abandon(pmi);
    return result;
}

static int copy_field(const struct exchange *exchange, const char *name, char *out, size_t capacity)
{
    const char *value = pmi_line_field(&exchange->reply, name);

    if (!value)
        return mpj_fail(MPJ_ELAUNCHER, "the launcher's reply has no field \"%s\"", name);
    if (strlen(value) >= capacity)
        return mpj_fail(MPJ_ELAUNCHER, "the launcher's %s needs %zu bytes, but only %zu fit", name,
                        strlen(value) + 1, capacity);
    memcpy(out, value, strlen(value) + 1);
    return MPJ_OK;
}

static int check_key(const char *key)
{
    if (!*key || strlen(key) >= PMI_KEY_SIZE || strpbrk(key, "= \r\n"))
        return mpj_fail(MPJ_ELAUNCHER,
                        "PMI key \"%s\" must have 1 to %d bytes, and no space, newline or '='", key,
                        PMI_KEY_SIZE - 1);
    return MPJ_OK;
}

static int greet(struct pmi_client *pmi)
{
    struct exchange exchange;
    int result =
        ask(pmi, &exchange, "response_to_init", "cmd=init pmi_version=1 pmi_subversion=1\n");

    pmi->is_mpjexec = result == MPJ_OK && pmi_line_field(&exchange.reply, PMI_INQUIRIES_FIELD);
    if (result == MPJ_OK)
        result = ask(pmi, &exchange, "my_kvsname", "cmd=get_my_kvsname\n");
    if (result == MPJ_OK)
        result = copy_field(&exchange, "kvsname", pmi->kvsname, sizeof pmi->kvsname);
    return result;
}

static int count_ranks_on_host(struct pmi_client *pmi)
{
    int result = pmi_get(pmi, "PMI_process_mapping", pmi->mapping, sizeof pmi->mapping);

    pmi->ranks_on_host = pmi_ranks_on_host(pmi->mapping, pmi->rank, pmi->size);
    /* The launcher need not have a mapping; only losing the connection is a failure. */
    return pmi->fd < 0 ? result : MPJ_OK;
}

int pmi_open(struct pmi_client *pmi, int timeout_ms)
{
    *pmi = (struct pmi_client){.fd = -1, .size = 1, .ranks_on_host = 1, .timeout_ms = timeout_ms};

    int result = pmi_claim_launcher(pmi);
    if (result != MPJ_OK || pmi->fd < 0)
        return result;
    result = greet(pmi);
    if (result == MPJ_OK && pmi->size > 1)
        result = count_ranks_on_host(pmi);
    if (result != MPJ_OK)
        pmi_abandon(pmi);
    return result;
}

int pmi_put(struct pmi_client *pmi, const char *key, const char *value)
{
    struct exchange exchange;
    int result = check_key(key);

    if (result != MPJ_OK)
        return result;
    if (strlen(value) > PMI_MAX_VALUE || strpbrk(value, " \r\n"))
        return mpj_fail(MPJ_ELAUNCHER,
                        "the value of PMI key \"%s\" (%zu bytes) must have at most %d bytes, and "
                        "no space or newline",
                        key, strlen(value), PMI_MAX_VALUE);
    return ask(pmi, &exchange, "put_result", "cmd=put kvsname=%s key=%s value=%s\n", pmi->kvsname,
               key, value);
}

int pmi_barrier(struct pmi_client *pmi)
{
    struct exchange exchange;

    if (pmi->fd < 0 && pmi->size == 1)
        return MPJ_OK;
    return ask(pmi, &exchange, "barrier_out", "cmd=barrier_in\n");
}

int pmi_get(struct pmi_client *pmi, const char *key, char *value, size_t capacity)
{
    struct exchange exchange;
    int result = check_key(key);

    if (result == MPJ_OK)
        result =
            ask(pmi, &exchange, "get_result", "cmd=get kvsname=%s key=%s\n", pmi->kvsname, key);
    if (result == MPJ_OK)
        result = copy_field(&exchange, "value", value, capacity);
    if (result != MPJ_OK)
        return mpj_fail(result, "cannot get \"%s\": %s", key, mpj_last_error());
    return MPJ_OK;
}

int pmi_program_number(struct pmi_client *pmi)
{
    struct exchange exchange;
    int number;

    return pmi->fd >= 0 && ask(pmi, &exchange, "appnum", "cmd=get_appnum\n") == MPJ_OK &&
                   pmi_parse_int(pmi_line_field(&exchange.reply, "appnum"), &number) && number > 0
               ? number
               : 0;
}

void pmi_tell(struct pmi_client *pmi, const char *format, ...)
{
    struct exchange exchange = {.deadline_ms = now_ms() + pmi->timeout_ms};
    va_list values;

    va_start(values, format);
    vsnprintf(exchange.request, sizeof exchange.request, format, values);
    va_end(values);
    if (pmi->fd >= 0)
        (void)send_request(pmi, &exchange);
}

/* mpjexec writes whole lines, so reading all that is there never cuts one. */
bool pmi_hear_questions(struct pmi_client *pmi)
{
    char lines[PMI_MAX_LINE];
    ssize_t got;

    while ((got = recv(pmi->fd, lines, sizeof lines, MSG_DONTWAIT)) > 0)
        pmi->on_question();
    return got < 0 && errno == EAGAIN;
}

/* Ranks that are ended together print no errors about each other, as they would if this one went
 * first. */
void pmi_abort(const struct pmi_client *pmi, int status)
{
    struct exchange exchange = {.deadline_ms = now_ms() + ABORT_WAIT_MS};

    snprintf(exchange.request, sizeof exchange.request, "cmd=abort exitcode=%d\n", status);
    if (pmi->fd >= 0 && send_request(pmi, &exchange) == MPJ_OK)
        poll(&(struct pollfd){.fd = pmi->fd, .events = POLLRDHUP}, 1, ABORT_WAIT_MS);
}

int pmi_finalize(struct pmi_client *pmi)
{
    struct exchange exchange;

    if (pmi->fd < 0)
        return MPJ_OK;
    int result = ask(pmi, &exchange, "finalize_ack", "cmd=finalize\n");
    pmi_abandon(pmi);
    return result;
}

void pmi_abandon(struct pmi_client *pmi)
{
    if (pmi->fd >= 0)
        close(pmi->fd);
    pmi->fd = -1;
}
