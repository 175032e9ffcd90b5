/* The launcher cannot go on without memory or its few descriptors, so these end it instead of
 * returning an error. The keeper sees to it that no rank outlives that. */
#include "common.h"

#include <errno.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <uv.h>

int shell_status(int wait_status)
{
    return WIFSIGNALED(wait_status) ? STATUS_SIGNAL_BASE + WTERMSIG(wait_status)
                                    : WEXITSTATUS(wait_status);
}

void die(int status, const char *format, ...)
{
    char sentence[MAX_SENTENCE];
    va_list values;

    va_start(values, format);
    vsnprintf(sentence, sizeof sentence, format, values);
    va_end(values);
    fprintf(stderr, MESSAGE_PREFIX "%s\n", sentence);
    exit(status);
}

int must(int result, const char *what)
{
    if (result < 0)
        die(STATUS_FAILED, "cannot %s: %s", what, strerror(errno));
    return result;
}

void must_uv(int result, const char *what)
{
    if (result < 0)
        die(STATUS_FAILED, "cannot %s: %s", what, uv_strerror(result));
}

static void *obtained(void *memory)
{
    if (!memory)
        die(STATUS_FAILED, "out of memory");
    return memory;
}

void *allocate(size_t count, size_t size)
{
    return obtained(calloc(count, size));
}

void set_variable(const char *assignment)
{
    char *name = obtained(strndup(assignment, strcspn(assignment, "=")));

    must(setenv(name, assignment + strlen(name) + 1, 1), "set a variable");
    free(name);
}

static void reserve(struct bytes *bytes, size_t length)
{
    if (length <= bytes->capacity - bytes->length)
        return;
    bytes->capacity = 2 * bytes->length + length;
    bytes->data = obtained(realloc(bytes->data, bytes->capacity));
}

void bytes_append(struct bytes *bytes, const char *data, size_t length)
{
    if (length == 0)
        return;
    reserve(bytes, length);
    memcpy(bytes->data + bytes->length, data, length);
    bytes->length += length;
}

void bytes_format(struct bytes *bytes, const char *format, ...)
{
    size_t length = 0;
    va_list values;

    do {
        reserve(bytes, length + 1);
        va_start(values, format);
        length = (size_t)must(
            vsnprintf(bytes->data + bytes->length, bytes->capacity - bytes->length, format, values),
            "format a text");
        va_end(values);
    } while (length >= bytes->capacity - bytes->length);
    bytes->length += length;
}

void bytes_free(struct bytes *bytes)
{
    free(bytes->data);
    *bytes = (struct bytes){0};
}
