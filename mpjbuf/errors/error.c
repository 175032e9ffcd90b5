/* Names the error codes, and keeps each thread's last failure. */
#include <mpj_error.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static _Thread_local char last_error[1024];

const char *mpj_strerror(int code)
{
#define AS_CASE(name, number, text) \
    case name:                      \
        return #name ": " text;

    switch (code) {
        MPJ_ERRORS(AS_CASE)
    default:
        return "unknown error code";
    }
}

const char *mpj_last_error(void)
{
    return last_error;
}

void mpj_set_error(const char *format, ...)
{
    /* Composed aside, because an argument may be `last_error`. */
    char sentence[sizeof last_error];
    va_list values;

    if (!strchr(format, '%') && strlen(format) < sizeof last_error) {
        memmove(last_error, format, strlen(format) + 1);
        return;
    }
    va_start(values, format);
    vsnprintf(sentence, sizeof sentence, format, values);
    va_end(values);
    memcpy(last_error, sentence, strlen(sentence) + 1);
}
