/* The line format of PMI-1, for both ends: `name=value` fields between spaces, then a newline.
 * Nothing is quoted or escaped, so no name or value holds a space. */
#ifndef PMI_LINE_H
#define PMI_LINE_H

#include <stdbool.h>
#include <stddef.h>

enum {
    PMI_MAX_LINE = 2048, /* with its newline; a put of the longest name, key and value fits */
    PMI_MAX_FIELDS = 16,
    /* As launchers announce them, these three count the NUL. */
    PMI_KVSNAME_SIZE = 256,
    PMI_KEY_SIZE = 64,
    PMI_VALUE_SIZE = 1024,
};

struct pmi_line {
    size_t count;
    size_t stray_words; /* those with no `=`: the rest of a value or message that held spaces */
    struct pmi_field {
        const char *name;
        const char *value;
    } fields[PMI_MAX_FIELDS];
};

/* Splits `text` in place; the fields point into it. False if it has no `cmd` or too many fields. */
bool pmi_line_parse(struct pmi_line *line, char *text);

/* The value of the first field called `name`, or NULL. */
const char *pmi_line_field(const struct pmi_line *line, const char *name);

/* Reads the whole of `text` as a decimal int. False if it is anything else, or NULL. */
bool pmi_parse_int(const char *text, int *number);

#endif
