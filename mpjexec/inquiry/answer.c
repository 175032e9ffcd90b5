/* Answers are untrusted.
 * Invariant: every awaited rank is in the job, every request has one, and no text can steer a
 * terminal. */
#include "answer.h"

#include "pmi/fields.h"

#include <pmi_inquiry.h>

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

static bool take_text(struct bytes *texts, const char *text)
{
    if (!text)
        return false;

    size_t start = texts->length;

    bytes_append(texts, text, strlen(text) + 1);
    for (char *each = texts->data + start; *each; each++)
        if (*each == '+')
            *each = ' ';
        else if (!isprint((unsigned char)*each))
            *each = '?';
    return true;
}

static bool take_wait(struct answer *answer, const struct pmi_line *line)
{
    static const char *const words[] = {
        [NEEDS_ALL] = "all", [NEEDS_ANY] = "any", [NEEDS_NONE] = "none"};
    const char *id = pmi_line_field(line, "id"), *needs = pmi_line_field(line, "needs");
    struct wait wait = {.first_request = answer->requests};

    if (!take_text(&answer->wait_texts, pmi_line_field(line, "text")) || !id || !needs)
        return false;
    while (strcmp(needs, words[wait.needs]) != 0)
        if (wait.needs++ == NEEDS_NONE)
            return false;
    bytes_append(&answer->ids, id, strlen(id) + 1);
    bytes_append(&answer->waits, (const char *)&wait, sizeof wait);
    return true;
}

/* Moves `text` past the number. Gives -1 for anything but a rank. */
static int read_rank(const char **text, int size)
{
    char *end;

    if (!isdigit((unsigned char)**text))
        return -1;

    long rank = strtol(*text, &end, 10);
    *text = end;
    return rank < size ? (int)rank : -1;
}

static bool take_ranks(struct answer *answer, const char *text, int size)
{
    do {
        struct awaited awaited = {.request = answer->requests};

        awaited.first = awaited.last = read_rank(&text, size);
        if (*text == '-') {
            text++;
            awaited.last = read_rank(&text, size);
        }
        if (awaited.first < 0 || awaited.last < awaited.first)
            return false;
        bytes_append(&answer->awaited, (const char *)&awaited, sizeof awaited);
    } while (*text++ == ',');
    return text[-1] == '\0';
}

static bool take_awaits(struct answer *answer, const char *ranks, int size)
{
    size_t waits = BYTES_COUNT(&answer->waits, struct wait);

    if (waits == 0 || !ranks || !take_ranks(answer, ranks, size))
        return false;
    BYTES_ARRAY(&answer->waits, struct wait)[waits - 1].requests++;
    answer->requests++;
    return true;
}

static bool take_part(struct answer *answer, const struct pmi_line *line, int size)
{
    if (answer->lines == PMI_MOST_ANSWER_LINES)
        return false;
    answer->lines++;
    if (field_is(line, "cmd", PMI_WAIT))
        return take_wait(answer, line);
    if (field_is(line, "cmd", PMI_AWAITS))
        return take_awaits(answer, pmi_line_field(line, "ranks"), size);
    return take_text(&answer->notes, pmi_line_field(line, "text"));
}

void answer_take(struct answer *answer, const struct pmi_line *line, int size)
{
    if (field_is(line, "cmd", PMI_ANSWERED)) {
        answer->whole = true;
        answer->busy = field_is(line, "busy", "1");
    } else if (!take_part(answer, line, size)) {
        answer->garbled = true;
    }
}

static bool proves_waits(const struct answer *answer)
{
    return answer->whole && !answer->garbled && answer->ids.length > 0;
}

bool answers_stand_still(const struct answer *earlier, const struct answer *later)
{
    return proves_waits(earlier) && proves_waits(later) &&
           earlier->ids.length == later->ids.length &&
           memcmp(earlier->ids.data, later->ids.data, later->ids.length) == 0;
}

void answer_free(struct answer *answer)
{
    bytes_free(&answer->waits);
    bytes_free(&answer->awaited);
    bytes_free(&answer->ids);
    bytes_free(&answer->wait_texts);
    bytes_free(&answer->notes);
    *answer = (struct answer){0};
}
