/* What every part of the launcher needs: giving up, memory, variables, and a growing run of bytes.
 */
#ifndef MPJEXEC_COMMON_H
#define MPJEXEC_COMMON_H

#include <stddef.h>

/* Exit statuses, as shells use them. */
enum {
    STATUS_FAILED = 1,
    STATUS_BAD_USAGE = 2,
    STATUS_TIMED_OUT = 124,
    STATUS_CANNOT_RUN = 126,
    STATUS_NOT_FOUND = 127,
    STATUS_SIGNAL_BASE = 128,
};

#define MESSAGE_PREFIX "mpjexec: "

enum {
    MAX_SENTENCE = 2048
};

/* The status that a shell would report for what waitpid gave. */
int shell_status(int wait_status);

/* Prints one line on standard error and exits. */
_Noreturn void die(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Dies, saying that it cannot do `what`, if a system call or a libuv call gave a failure. */
int must(int result, const char *what);
void must_uv(int result, const char *what);

/* Zeroed memory. Dies if there is none. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

/* Takes "NAME=VALUE". */
void set_variable(const char *assignment);

/* Empty when zeroed. */
struct bytes {
    char *data;
    size_t length;
    size_t capacity;
};

/* For bytes that hold an array. */
#define BYTES_ARRAY(bytes, type) \
    ((type *)(void *)(bytes)->data) /* NOLINT(bugprone-macro-parentheses) */
#define BYTES_COUNT(bytes, type) ((bytes)->length / sizeof(type))

void bytes_append(struct bytes *bytes, const char *data, size_t length);
/* Appends no NUL. */
void bytes_format(struct bytes *bytes, const char *format, ...)
    __attribute__((format(printf, 2, 3)));
void bytes_free(struct bytes *bytes);

#endif
