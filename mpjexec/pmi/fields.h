/* Reading the fields of a PMI line. */
#ifndef MPJEXEC_FIELDS_H
#define MPJEXEC_FIELDS_H

#include <pmi_line.h>

#include <string.h>

static inline bool field_is(const struct pmi_line *line, const char *name, const char *expected)
{
    const char *value = pmi_line_field(line, name);

    return value && strcmp(value, expected) == 0;
}

#endif
