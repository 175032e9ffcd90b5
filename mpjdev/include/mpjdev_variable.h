/* Settings and counters; <mpjdev.h> includes this.
 *
 * Both are variables, in one list that never changes. A setting has the value that the program last
 * wrote, or else that of the environment variable of its name, or else its default. Init fixes what
 * it then finds. A counter is this rank's own, and can only be read.
 *
 * Any thread may make these calls, before init and after finish too. Names are in either case.
 * Errors: MPJ_EINVAL for an unknown name, a NULL pointer, a value that is not allowed, or a setting
 * whose environment variable has one. */
#ifndef MPJDEV_VARIABLE_H
#define MPJDEV_VARIABLE_H

#include <mpj_error.h>

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    MPJDEV_INTEGER,
    MPJDEV_SIZE,   /* of bytes; as text, K, M or G may follow */
    MPJDEV_BOOL,   /* 0 or 1; as text also no, yes, off, on, false or true */
    MPJDEV_STRING, /* is only ever text, and its range is that of its length */
    MPJDEV_CHOICE  /* an index into its choices; as text, that word */
} mpjdev_variable_kind_t;

typedef enum {
    MPJDEV_SET_BEFORE_INIT, /* a setting that cannot be written afterwards */
    MPJDEV_SET_ANY_TIME,
    MPJDEV_COUNTS_TOTAL, /* a counter that only grows */
    MPJDEV_COUNTS_LEVEL  /* one that tells how much there is now */
} mpjdev_variable_role_t;

enum {
    MPJDEV_VARIABLE_TEXT = 64 /* bytes that hold any value as text, with its NUL */
};

/* It belongs to the library and lasts for ever. Later releases may add fields at the end. */
typedef struct {
    const char *name; /* such as "MPJ_DEVICE", or "sent_lent_bytes" */
    const char *description;
    mpjdev_variable_kind_t kind;
    mpjdev_variable_role_t role;
    uint64_t usual, least, most; /* the default and the range; a string's default is "" */
    const char *const *choices;  /* `most` + 1 words, of a choice; otherwise NULL */
} mpjdev_variable_t;

/* Settings come first, and then counters. NULL past the last. */
MPJ_API const mpjdev_variable_t *mpjdev_variable_at(size_t index);

/* As a number. Also MPJ_ETYPE for a string. */
MPJ_API MPJ_MUST_USE int mpjdev_variable_get(const char *name, uint64_t *value);

/* As the environment would have it. Also MPJ_ETRUNCATE, which writes nothing. */
MPJ_API MPJ_MUST_USE int mpjdev_variable_get_text(const char *name, char *text, size_t capacity);

/* These change this rank's setting alone. Also MPJ_ESTATE for a counter, and for a setting that
 * init has fixed; and MPJ_ETYPE for a number given to a string. */
MPJ_API MPJ_MUST_USE int mpjdev_variable_set(const char *name, uint64_t value);
MPJ_API MPJ_MUST_USE int mpjdev_variable_set_text(const char *name, const char *text);

#ifdef __cplusplus
}
#endif
#endif
