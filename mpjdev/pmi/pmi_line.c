/* Splits PMI-1 lines into fields. The text is untrusted; nothing past its NUL is touched. */
#include "pmi_line.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

bool pmi_line_parse(struct pmi_line *line, char *text)
{
    static const char separators[] = " \r\n";
    char *rest;

    line->count = line->stray_words = 0;
    for (char *word = strtok_r(text, separators, &rest); word;
         word = strtok_r(NULL, separators, &rest)) {
        char *equals = strchr(word, '=');

        if (!equals) {
            line->stray_words++;
            continue;
        }
        if (line->count == PMI_MAX_FIELDS)
            return false;
        *equals = '\0';
        line->fields[line->count++] = (struct pmi_field){.name = word, .value = equals + 1};
    }
    return pmi_line_field(line, "cmd") != NULL;
}

const char *pmi_line_field(const struct pmi_line *line, const char *name)
{
    for (size_t i = 0; i < line->count; i++)
        if (strcmp(line->fields[i].name, name) == 0)
            return line->fields[i].value;
    return NULL;
}

bool pmi_parse_int(const char *text, int *number)
{
    char *end;

    if (!text)
        return false;
    errno = 0;
    long value = strtol(text, &end, 10);
    if (errno || end == text || *end || value < INT_MIN || value > INT_MAX)
        return false;
    *number = (int)value;
    return true;
}
