/* The error codes of every MPJ library, and the sentence that goes with a failure. */
#ifndef MPJ_ERROR_H
#define MPJ_ERROR_H

#if __has_attribute(noplt) /* saves a jump in each call, which is a tenth of a short one */
#define MPJ_API __attribute__((visibility("default"), noplt))
#else
#define MPJ_API __attribute__((visibility("default")))
#endif
#define MPJ_MUST_USE __attribute__((warn_unused_result))

#ifdef __cplusplus
extern "C" {
#endif

/* The numbers are part of the ABI: add at the end. */
#define MPJ_ERRORS(X)                                             \
    X(MPJ_OK, 0, "success")                                       \
    X(MPJ_EINVAL, -1, "invalid argument")                         \
    X(MPJ_ENOMEM, -2, "out of memory")                            \
    X(MPJ_ESTATE, -3, "call made in the wrong mode or order")     \
    X(MPJ_ETYPE, -4, "wrong element type")                        \
    X(MPJ_EBOUNDS, -5, "outside the caller's array")              \
    X(MPJ_EOVERFLOW, -6, "fixed storage is full")                 \
    X(MPJ_EUNDERFLOW, -7, "read past the section or the message") \
    X(MPJ_EFORMAT, -8, "malformed bytes")                         \
    X(MPJ_ETRUNCATE, -9, "the receiving space is too small")      \
    X(MPJ_EPEER, -10, "a peer has gone or cannot be reached")     \
    X(MPJ_ETIMEOUT, -11, "time limit reached")                    \
    X(MPJ_ESYSTEM, -12, "the operating system refused")           \
    X(MPJ_ELAUNCHER, -13, "the launcher cannot be used")          \
    X(MPJ_ECANCELED, -14, "the operation was cancelled")          \
    X(MPJ_EMISMATCH, -15, "the ranks disagree about a collective")

#define MPJ_AS_ENUMERATOR(name, number, text) name = (number),
enum mpj_error {
    MPJ_ERRORS(MPJ_AS_ENUMERATOR)
};
#undef MPJ_AS_ENUMERATOR

/* Names a code, as in "MPJ_ETYPE: wrong element type". The text is static, and never NULL.
 * Any thread. */
MPJ_API const char *mpj_strerror(int code);

/* This thread's last failure, as a sentence with the actual values; "" before the first. The text
 * belongs to the thread and lasts until its next failing call. */
MPJ_API const char *mpj_last_error(void);

/* For libraries built on these: sets this thread's last failure. The arguments may include
 * mpj_last_error() itself. A sentence is cut at 1023 bytes. */
MPJ_API void mpj_set_error(const char *format, ...) __attribute__((cold, format(printf, 1, 2)));

/* Sets the sentence and yields `code`. A macro, so that compilers see that a failure is not 0. */
#define mpj_fail(code, ...) (mpj_set_error(__VA_ARGS__), (code))

#ifdef __cplusplus
}
#endif
#endif
