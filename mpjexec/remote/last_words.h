/* The last line that ssh, or what it ran, wrote to standard error. No I/O. */
#ifndef MPJEXEC_LAST_WORDS_H
#define MPJEXEC_LAST_WORDS_H

#include <stddef.h>

/* Empty when zeroed. */
struct last_words {
    char line[1024]; /* NUL-ended, cut short if need be, and free of control characters */
    size_t column;
};

void last_words_consume(struct last_words *words, const char *data, size_t length);

#endif
