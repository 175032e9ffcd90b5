/* A line is replaced only when the next one has a character, so blank lines change nothing. */
#include "last_words.h"

#include <ctype.h>

void last_words_consume(struct last_words *words, const char *data, size_t length)
{
    for (size_t i = 0; i < length; i++) {
        if (data[i] == '\n') {
            words->column = 0;
        } else if (!iscntrl((unsigned char)data[i]) && words->column < sizeof words->line - 1) {
            words->line[words->column++] = data[i];
            words->line[words->column] = '\0';
        }
    }
}
