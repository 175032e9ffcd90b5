#include "boot/settings.h"

#include <ctype.h>
#include <mpj_error.h>
#include <netinet/in.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum kind {
    INTEGER,
    POWER_OF_TWO,
    SIZE,
    CHOICE
};

struct setting {
    const char *variable;
    size_t *value;
    enum kind kind;
    size_t usual, least, most;
    const char *choices;
};

struct settings settings;

#define AS_ROW(field, name, ...) {"MPJ_" #name, &settings.field, __VA_ARGS__},
static const struct setting table[] = {SETTINGS(AS_ROW)};

static bool parse_choice(const char *choices, const char *text, size_t *value)
{
    for (*value = 0; *choices; ++*value) {
        size_t length = strcspn(choices, "|");

        if (length == strlen(text) && !strncasecmp(choices, text, length))
            return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

static bool parse_number(const char *text, bool with_unit, size_t *value)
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

static int load(const struct setting *setting, const char *text)
{
    static const char *const nouns[] = {
        [INTEGER] = "a whole number",
        [POWER_OF_TWO] = "a power of two",
        [SIZE] = "a number of bytes (K, M or G may follow)",
    };
    size_t value;

    if (setting->kind == CHOICE) {
        if (!parse_choice(setting->choices, text, &value))
            return mpj_fail(MPJ_EINVAL, "%s is \"%s\", but must be one of %s", setting->variable,
                            text, setting->choices);
    } else if (!parse_number(text, setting->kind == SIZE, &value) || value < setting->least ||
               value > setting->most || (setting->kind == POWER_OF_TWO && (value & (value - 1)))) {
        return mpj_fail(MPJ_EINVAL, "%s is \"%s\", but must be %s from %zu to %zu",
                        setting->variable, text, nouns[setting->kind], setting->least,
                        setting->most);
    }
    *setting->value = value;
    return MPJ_OK;
}

static int load_network(void)
{
    const char *name = getenv("MPJ_INTERFACE");

    if (snprintf(settings.interface, sizeof settings.interface, "%s", name ? name : "") >=
        IF_NAMESIZE)
        return mpj_fail(MPJ_EINVAL, "MPJ_INTERFACE is \"%s\", but must be one interface's name",
                        name);
    if (settings.first_port > settings.last_port)
        return mpj_fail(MPJ_EINVAL,
                        "MPJ_FIRST_PORT is %zu, but must be at most MPJ_LAST_PORT, which is %zu",
                        settings.first_port, settings.last_port);
    /* A range with only an end starts at the first port that needs no privilege. */
    if (!settings.first_port && settings.last_port < UINT16_MAX)
        settings.first_port =
            settings.last_port < IPPORT_RESERVED ? settings.last_port : IPPORT_RESERVED;
    return MPJ_OK;
}

int settings_load(void)
{
    int result = MPJ_OK;

    for (size_t i = 0; i < sizeof table / sizeof *table && !result; i++) {
        const char *text = getenv(table[i].variable);

        *table[i].value = table[i].usual;
        if (text && *text)
            result = load(&table[i], text);
    }
    return result ? result : load_network();
}
