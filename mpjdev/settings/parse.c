#include "settings/parse.h"

#include <ctype.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* In pairs of false and true. */
static const char *const truth_words[] = {"0", "1", "no", "yes", "off", "on", "false", "true"};

static bool parse_word(const char *const *words, size_t count, const char *text, uint64_t *value)
{
    for (*value = 0; *value < count; ++*value)
        if (!strcasecmp(words[*value], text))
            return true;
    return false;
}

static bool parse_number(const char *text, bool with_unit, uint64_t *value)
{
    static const char units[] = "KMG";
    char *end;

    if (!isdigit((unsigned char)*text))
        return false;
    *value = strtoull(text, &end, 10);

    const char *unit = with_unit && *end ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (!unit)
        return !*end;
    return !end[1] && !__builtin_mul_overflow(*value, KIB << 10 * (unit - units), value);
}

static bool parse_by_kind(const mpjdev_variable_t *setting, const char *text, uint64_t *value)
{
    bool is_sound = true;

    switch (setting->kind) {
    case MPJDEV_INTEGER:
    case MPJDEV_SIZE:
        return parse_number(text, setting->kind == MPJDEV_SIZE, value);
    case MPJDEV_CHOICE:
        return parse_word(setting->choices, setting->most + 1, text, value);
    case MPJDEV_BOOL:
        is_sound = parse_word(truth_words, sizeof truth_words / sizeof *truth_words, text, value);
        *value %= 2;
        break;
    case MPJDEV_STRING:
        *value = strlen(text);
        break;
    }
    return is_sound;
}

static bool wants_a_power_of_two(size_t index)
{
    return index == INDEX_OF_ring_slots;
}

static void say_what_is_allowed(size_t index, char *text, size_t capacity)
{
    const mpjdev_variable_t *setting = mpjdev_variable_at(index);
    size_t least = (size_t)setting->least, most = (size_t)setting->most;

    switch (setting->kind) {
    case MPJDEV_INTEGER:
        snprintf(text, capacity, "%s from %zu to %zu",
                 wants_a_power_of_two(index) ? "a power of two" : "a whole number", least, most);
        break;
    case MPJDEV_SIZE:
        snprintf(text, capacity, "a number of bytes (K, M or G may follow) from %zu to %zu", least,
                 most);
        break;
    case MPJDEV_BOOL:
        snprintf(text, capacity, "true or false (or 1, 0, yes, no, on, off)");
        break;
    case MPJDEV_STRING:
        snprintf(text, capacity, "a name of at most %zu bytes", most);
        break;
    case MPJDEV_CHOICE:
        for (size_t i = 0, length = 0; i <= most; i++)
            length += (size_t)snprintf(text + length, capacity - length, "%s%s",
                                       i ? "|" : "one of ", setting->choices[i]);
        break;
    }
}

int setting_parse(size_t index, const char *text, uint64_t *value)
{
    const mpjdev_variable_t *setting = mpjdev_variable_at(index);
    char allowed[128];

    if (parse_by_kind(setting, text, value) && *value >= setting->least &&
        *value <= setting->most && !(wants_a_power_of_two(index) && (*value & (*value - 1))))
        return MPJ_OK;
    say_what_is_allowed(index, allowed, sizeof allowed);
    return mpj_fail(MPJ_EINVAL, "%s is \"%.200s\", but must be %s", setting->name, text, allowed);
}
