/* The standard's error classes, and the classes and codes that a program adds. */
#include "core/errors.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define CLASS(name, meaning) [name] = #name ": " meaning

static const char *const class_texts[] = {
    CLASS(MPI_SUCCESS, "no error"),
    CLASS(MPI_ERR_BUFFER, "bad buffer"),
    CLASS(MPI_ERR_COUNT, "bad count"),
    CLASS(MPI_ERR_TYPE, "bad datatype"),
    CLASS(MPI_ERR_TAG, "bad tag"),
    CLASS(MPI_ERR_COMM, "bad communicator"),
    CLASS(MPI_ERR_RANK, "bad rank"),
    CLASS(MPI_ERR_REQUEST, "bad request"),
    CLASS(MPI_ERR_ROOT, "bad root"),
    CLASS(MPI_ERR_GROUP, "bad group"),
    CLASS(MPI_ERR_OP, "bad operation"),
    CLASS(MPI_ERR_TOPOLOGY, "bad topology"),
    CLASS(MPI_ERR_DIMS, "bad dimensions"),
    CLASS(MPI_ERR_ARG, "bad argument"),
    CLASS(MPI_ERR_UNKNOWN, "an error of unknown cause"),
    CLASS(MPI_ERR_TRUNCATE, "the receiving space is too small"),
    CLASS(MPI_ERR_OTHER, "an error of no other class"),
    CLASS(MPI_ERR_INTERN, "a fault in the library"),
    CLASS(MPI_ERR_PENDING, "the request is still running"),
    CLASS(MPI_ERR_IN_STATUS, "the statuses have the errors"),
    CLASS(MPI_ERR_ACCESS, "not permitted"),
    CLASS(MPI_ERR_AMODE, "bad access mode"),
    CLASS(MPI_ERR_ASSERT, "bad assertion"),
    CLASS(MPI_ERR_BAD_FILE, "bad file name"),
    CLASS(MPI_ERR_BASE, "bad base address"),
    CLASS(MPI_ERR_CONVERSION, "a conversion failed"),
    CLASS(MPI_ERR_DISP, "bad displacement"),
    CLASS(MPI_ERR_DUP_DATAREP, "the representation exists already"),
    CLASS(MPI_ERR_FILE_EXISTS, "the file exists already"),
    CLASS(MPI_ERR_FILE_IN_USE, "the file is in use"),
    CLASS(MPI_ERR_FILE, "bad file"),
    CLASS(MPI_ERR_INFO_KEY, "bad info key"),
    CLASS(MPI_ERR_INFO_NOKEY, "no such info key"),
    CLASS(MPI_ERR_INFO_VALUE, "bad info value"),
    CLASS(MPI_ERR_INFO, "bad info object"),
    CLASS(MPI_ERR_IO, "input or output failed"),
    CLASS(MPI_ERR_KEYVAL, "bad attribute key"),
    CLASS(MPI_ERR_LOCKTYPE, "bad kind of lock"),
    CLASS(MPI_ERR_NAME, "no such service"),
    CLASS(MPI_ERR_NO_MEM, "out of memory"),
    CLASS(MPI_ERR_NOT_SAME, "the ranks disagree"),
    CLASS(MPI_ERR_NO_SPACE, "out of space"),
    CLASS(MPI_ERR_NO_SUCH_FILE, "no such file"),
    CLASS(MPI_ERR_PORT, "bad port"),
    CLASS(MPI_ERR_QUOTA, "over quota"),
    CLASS(MPI_ERR_READ_ONLY, "the file cannot be written"),
    CLASS(MPI_ERR_RMA_ATTACH, "the memory cannot be attached"),
    CLASS(MPI_ERR_RMA_CONFLICT, "accesses to a window conflict"),
    CLASS(MPI_ERR_RMA_RANGE, "outside the window"),
    CLASS(MPI_ERR_RMA_SHARED, "the memory cannot be shared"),
    CLASS(MPI_ERR_RMA_SYNC, "a window was synchronized wrongly"),
    CLASS(MPI_ERR_SERVICE, "bad service name"),
    CLASS(MPI_ERR_SIZE, "bad size"),
    CLASS(MPI_ERR_SPAWN, "processes could not be started"),
    CLASS(MPI_ERR_UNSUPPORTED_DATAREP, "unknown data representation"),
    CLASS(MPI_ERR_UNSUPPORTED_OPERATION, "not supported"),
    CLASS(MPI_ERR_WIN, "bad window"),
    CLASS(MPI_ERR_RMA_FLAVOR, "the wrong kind of window"),
    CLASS(MPI_ERR_PROC_ABORTED, "a peer has gone"),
    CLASS(MPI_ERR_VALUE_TOO_LARGE, "a value does not fit"),
    CLASS(MPI_ERR_SESSION, "bad session"),
    CLASS(MPI_ERR_ERRHANDLER, "bad error handler"),
    CLASS(MPI_ERR_ABI, "an error about the ABI"),
};

/* A code past MPI_ERR_LASTCODE. A class is its own class. */
struct added {
    int error_class; /* MPI_SUCCESS once it is removed */
    char *text;
};

int last_used_code = MPI_ERR_LASTCODE;
static struct added *added;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local struct {
    int code;
    char details[MPI_MAX_ERROR_STRING - 80]; /* leaves room for the text of a class */
} last_raised;

int error_code_of(int result)
{
    switch (result) {
    case MPJ_EINVAL:
    case MPJ_EBOUNDS:
        return MPI_ERR_ARG;
    case MPJ_ENOMEM:
        return MPI_ERR_NO_MEM;
    case MPJ_ETYPE:
        return MPI_ERR_TYPE;
    case MPJ_ETRUNCATE:
        return MPI_ERR_TRUNCATE;
    case MPJ_EPEER:
        return MPI_ERR_PROC_ABORTED;
    case MPJ_EMISMATCH:
        return MPI_ERR_NOT_SAME;
    default:
        return result < 0 ? MPI_ERR_OTHER : result;
    }
}

static bool is_standard(int code)
{
    return (size_t)code < sizeof class_texts / sizeof *class_texts;
}

/* With the lock. NULL if there is none. */
static struct added *find_added(int code)
{
    if (code <= MPI_ERR_LASTCODE || code > last_used_code)
        return NULL;

    struct added *entry = &added[code - MPI_ERR_LASTCODE - 1];
    return entry->error_class ? entry : NULL;
}

static int class_of(int code, int *error_class)
{
    pthread_mutex_lock(&lock);
    const struct added *entry = find_added(code);
    *error_class = entry ? entry->error_class : code;
    pthread_mutex_unlock(&lock);

    if (entry || is_standard(code) ||
        (code >= MPI_T_ERR_CANNOT_INIT && code <= MPI_T_ERR_PVAR_NO_ATOMIC))
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_ARG, "%d is no error code", code);
}

void error_remember(int code, const char *function)
{
    last_raised.code = code;
    snprintf(last_raised.details, sizeof last_raised.details, "in %s, %s", function,
             mpj_last_error());
}

void error_describe(int code, char text[MPI_MAX_ERROR_STRING])
{
    pthread_mutex_lock(&lock);
    const struct added *entry = find_added(code);
    if (entry)
        snprintf(text, MPI_MAX_ERROR_STRING, "%s", entry->text ? entry->text : "");
    else if (!is_standard(code))
        snprintf(text, MPI_MAX_ERROR_STRING, "error %d", code);
    else if (code && code == last_raised.code)
        snprintf(text, MPI_MAX_ERROR_STRING, "%.76s: %s", class_texts[code], last_raised.details);
    else
        snprintf(text, MPI_MAX_ERROR_STRING, "%s", class_texts[code]);
    pthread_mutex_unlock(&lock);
}

CALL(MPI_Error_class, int code, int *error_class)
{
    int result = check_pointer(error_class, "class");

    return PLAIN_OUTCOME(result ? result : class_of(code, error_class));
}

CALL(MPI_Error_string, int code, char *string, int *length)
{
    char text[MPI_MAX_ERROR_STRING];
    int result = class_of(code, &(int){0});

    error_describe(code, text);
    return PLAIN_OUTCOME(result ? result : answer_text(text, string, sizeof text, length));
}

/* ---- A program's own ---- */

/* With a class of MPI_SUCCESS, the new code is a class. */
static int add(int error_class, int *code)
{
    if (check_pointer(code, "code"))
        return MPI_ERR_ARG;
    pthread_mutex_lock(&lock);
    size_t count = (size_t)(last_used_code - MPI_ERR_LASTCODE);
    struct added *grown = reallocarray(added, count + 1, sizeof *added);
    if (grown) {
        added = grown;
        *code = ++last_used_code;
        added[count] = (struct added){error_class ? error_class : *code, NULL};
    }
    pthread_mutex_unlock(&lock);
    return grown ? MPI_SUCCESS : fail_for_memory("an error code");
}

/* Takes `text`, which may be NULL, in place of the one that the code has. */
static int change(int code, char *text, bool removes)
{
    pthread_mutex_lock(&lock);
    struct added *entry = find_added(code);
    free(entry ? entry->text : text);
    if (entry)
        *entry = (struct added){removes ? MPI_SUCCESS : entry->error_class, text};
    pthread_mutex_unlock(&lock);
    return entry ? MPI_SUCCESS
                 : mpj_fail(MPI_ERR_ARG, "%d is no code that the program added", code);
}

CALL(MPI_Add_error_class, int *error_class)
{
    return PLAIN_OUTCOME(add(MPI_SUCCESS, error_class));
}

CALL(MPI_Add_error_code, int error_class, int *code)
{
    int found;

    if (class_of(error_class, &found) || found != error_class || found == MPI_SUCCESS)
        return PLAIN_OUTCOME(mpj_fail(MPI_ERR_ARG, "%d is no error class", error_class));
    return PLAIN_OUTCOME(add(error_class, code));
}

CALL(MPI_Add_error_string, int code, const char *string)
{
    if (check_pointer(string, "string"))
        return PLAIN_OUTCOME(MPI_ERR_ARG);

    char *text = strndup(string, MPI_MAX_ERROR_STRING - 1);
    return PLAIN_OUTCOME(text ? change(code, text, false) : fail_for_memory("an error string"));
}

CALL(MPI_Remove_error_class, int error_class)
{
    return PLAIN_OUTCOME(change(error_class, NULL, true));
}

CALL(MPI_Remove_error_code, int code)
{
    return PLAIN_OUTCOME(change(code, NULL, true));
}

CALL(MPI_Remove_error_string, int code)
{
    return PLAIN_OUTCOME(change(code, NULL, false));
}
