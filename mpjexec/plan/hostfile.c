/* Invariant: a name that is accepted is safe to give to ssh, and a reason is printable. */
#include "plan/hostfile.h"

#include <ctype.h>
#include <pmi_line.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum {
    MAX_ENTRY = 1023
};

#define BLANKS " \t"
#define BYTE_ORDER_MARK "\xef\xbb\xbf"

struct entry {
    const char *name;
    int slots, most_ranks; /* 0 if not given */
};

__attribute__((format(printf, 2, 3))) static bool refuse(struct hostfile_error *error,
                                                         const char *format, ...)
{
    va_list values;

    va_start(values, format);
    vsnprintf(error->reason, sizeof error->reason, format, values);
    va_end(values);
    return false;
}

static bool parse_count(const char *text, int *count, struct hostfile_error *error)
{
    if (*count)
        return refuse(error, "a count is given twice, as %d and as \"%.64s\"", *count, text);
    if (!pmi_parse_int(text, count) || *count < 1 || *count > MAX_RANKS)
        return refuse(error, "\"%.64s\" is not a number of slots from 1 to %d", text, MAX_RANKS);
    return true;
}

/* The name goes to ssh, which must not take it for an option or a pattern. */
static bool check_name(const char *name, struct hostfile_error *error)
{
    const char *character = name;

    while (isalnum((unsigned char)*character) || (*character && strchr("._-@:%", *character)))
        character++;
    if (*character || !*name || *name == '-' || strlen(name) > MAX_MACHINE_NAME)
        return refuse(error, "\"%.64s\" is not a host's name", name);
    return true;
}

/* "name", "name:2", "[address]:2", or an IPv6 address alone. */
static bool parse_host(char *word, struct entry *entry, struct hostfile_error *error)
{
    char *colon = strrchr(word, ':'), *bracket = *word == '[' ? strchr(word, ']') : NULL;

    entry->name = word;
    if (bracket && (!bracket[1] || bracket + 1 == colon)) {
        entry->name = word + 1;
        colon = bracket[1] ? colon : NULL;
        *bracket = '\0';
    } else if (colon != strchr(word, ':')) {
        colon = NULL;
    }
    if (colon)
        *colon = '\0';
    return check_name(entry->name, error) &&
           (!colon || parse_count(colon + 1, &entry->slots, error));
}

static bool parse_setting(const char *key, const char *value, struct entry *entry,
                          struct hostfile_error *error)
{
    if (!strcasecmp(key, "slots") || !strcasecmp(key, "cpu") || !strcasecmp(key, "count"))
        return parse_count(value ? value : "", &entry->slots, error);
    if (!strcasecmp(key, "max_slots") || !strcasecmp(key, "max-slots"))
        return parse_count(value ? value : "", &entry->most_ranks, error);
    return refuse(error, "\"%.64s\" follows the host, where only slots=N or max_slots=N may", key);
}

static bool parse_entry(char *text, struct machines *machines, struct hostfile_error *error)
{
    struct entry entry = {0};
    char *rest, *word = strtok_r(text, BLANKS, &rest);

    if (!word)
        return true;
    if (!parse_host(word, &entry, error))
        return false;
    while ((word = strtok_r(NULL, BLANKS "=", &rest)))
        if (!parse_setting(word, strtok_r(NULL, BLANKS "=", &rest), &entry, error))
            return false;
    if (entry.most_ranks && entry.slots > entry.most_ranks)
        return refuse(error, "slots=%d is more than max_slots=%d", entry.slots, entry.most_ranks);
    if (!entry.slots)
        entry.slots = entry.most_ranks ? entry.most_ranks : 1;
    return machines_add(machines, entry.name, entry.slots, entry.most_ranks) ||
           refuse(error, "there are more than %d hosts, or %d slots", MAX_MACHINES, MAX_RANKS);
}

static bool parse_line(const char *text, size_t size, struct machines *machines,
                       struct hostfile_error *error)
{
    const char *comment = memchr(text, '#', size);
    char entry[MAX_ENTRY + 1];

    if (comment)
        size = (size_t)(comment - text);
    if (size > MAX_ENTRY)
        return refuse(error, "it is longer than %d bytes", MAX_ENTRY);
    for (size_t i = 0; i < size; i++)
        if (!isprint((unsigned char)text[i]) && text[i] != '\t')
            return refuse(error,
                          "column %zu holds the byte 0x%02x; save the file as plain ASCII or "
                          "UTF-8, with ordinary spaces",
                          i + 1, (unsigned char)text[i]);
    memcpy(entry, text, size);
    entry[size] = '\0';
    return parse_entry(entry, machines, error);
}

static bool parse_lines(const char *text, const char *end, const char *separators,
                        struct machines *machines, struct hostfile_error *error)
{
    for (error->line = 1; text < end; error->line++) {
        const char *stop = text;

        while (stop < end && !(*stop && strchr(separators, *stop)))
            stop++;
        if (!parse_line(text, (size_t)(stop - text), machines, error))
            return false;
        text = stop + (stop < end) + (end - stop > 1 && stop[0] == '\r' && stop[1] == '\n');
    }
    return true;
}

bool hostfile_parse(const char *text, size_t size, struct machines *machines,
                    struct hostfile_error *error)
{
    size_t mark = strlen(BYTE_ORDER_MARK);

    return parse_lines(text + (size >= mark && !memcmp(text, BYTE_ORDER_MARK, mark) ? mark : 0),
                       text + size, "\r\n", machines, error);
}

bool hostfile_parse_list(const char *text, struct machines *machines, struct hostfile_error *error)
{
    return parse_lines(text, text + strlen(text), ",", machines, error);
}
