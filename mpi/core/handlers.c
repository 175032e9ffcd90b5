/* Error handlers, and the raising of an error. */
#include "core/handlers.h"

#include "core/errors.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

struct MPI_ABI_Errhandler {
    MPI_Comm_errhandler_function *function;
    atomic_size_t references;
};

/* Guards every communicator's `handler`, so that none is freed between a read and its retain. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

/* Errors with no communicator go to MPI_COMM_SELF since MPI 4, and went to MPI_COMM_WORLD before.
 * A program shows which it expects by setting a handler on the first. */
static atomic_bool self_has_a_handler;

static MPI_Errhandler retained(MPI_Errhandler handler)
{
    if (handle_is_address(handler))
        handler->references++;
    return handler;
}

MPI_Errhandler handler_of(const comm_t *comm)
{
    pthread_mutex_lock(&lock);
    MPI_Errhandler handler = retained(comm->handler);
    pthread_mutex_unlock(&lock);
    return handler;
}

void handler_release(MPI_Errhandler handler)
{
    if (handle_is_address(handler) && !--handler->references)
        free(handler);
}

static void replace_handler(comm_t *comm, MPI_Errhandler handler)
{
    pthread_mutex_lock(&lock);
    MPI_Errhandler old = comm->handler;
    comm->handler = retained(handler);
    pthread_mutex_unlock(&lock);
    handler_release(old);
    if (comm == &comm_self)
        self_has_a_handler = true;
}

static int check_handler(MPI_Errhandler handler)
{
    if (handle_is_address(handler) || handler == MPI_ERRORS_ARE_FATAL ||
        handler == MPI_ERRORS_ABORT || handler == MPI_ERRORS_RETURN)
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_ERRHANDLER, "the handle %p is no error handler", (void *)handler);
}

/* ---- Raising ---- */

static _Noreturn void end_job(int code)
{
    char text[MPI_MAX_ERROR_STRING];

    error_describe(code, text);
    if (comm_world.dev)
        fprintf(stderr, "mpj: rank %d: %s\n", comm_world.rank, text);
    else
        fprintf(stderr, "mpj: %s\n", text);
    mpjdev_abort(code);
}

int error_raise(MPI_Comm handle, int result, const char *function)
{
    const comm_t *comm = comm_object(handle);
    int code = error_code_of(result);

    if (!comm)
        comm = self_has_a_handler ? &comm_self : &comm_world;
    error_remember(code, function + (function[0] == 'P'));

    MPI_Errhandler handler = handler_of(comm);
    if (handle_is_address(handler))
        handler->function(&(MPI_Comm){comm->handle}, &(int){code});
    else if (handler != MPI_ERRORS_RETURN)
        end_job(code);
    handler_release(handler);
    return code;
}

/* ---- The calls ---- */

CALL(MPI_Comm_create_errhandler, MPI_Comm_errhandler_function *function, MPI_Errhandler *handler)
{
    if (!function)
        return PLAIN_OUTCOME(mpj_fail(MPI_ERR_ARG, "the function is NULL"));
    if (check_pointer(handler, "handler"))
        return PLAIN_OUTCOME(MPI_ERR_ARG);
    *handler = malloc(sizeof **handler);
    if (!*handler)
        return PLAIN_OUTCOME(fail_for_memory("an error handler"));
    **handler = (struct MPI_ABI_Errhandler){function, 1};
    return MPI_SUCCESS;
}

CALL(MPI_Comm_set_errhandler, MPI_Comm handle, MPI_Errhandler handler)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    if (!result && !(result = check_handler(handler)))
        replace_handler(comm, handler);
    return OUTCOME(handle, result);
}

CALL(MPI_Comm_get_errhandler, MPI_Comm handle, MPI_Errhandler *handler)
{
    comm_t *comm;
    int result = comm_find(handle, &comm);

    return OUTCOME(handle, result ? result : ANSWER(handler, handler_of(comm)));
}

CALL(MPI_Comm_call_errhandler, MPI_Comm handle, int code)
{
    int result = comm_find(handle, &(comm_t *){NULL});

    if (!result)
        error_raise(handle, mpj_fail(code, "the program raised error %d", code), __func__);
    return OUTCOME(handle, result);
}

CALL(MPI_Errhandler_free, MPI_Errhandler *handler)
{
    int result = check_pointer(handler, "handler");

    if (result || (result = check_handler(*handler)))
        return PLAIN_OUTCOME(result);
    handler_release(*handler);
    *handler = MPI_ERRHANDLER_NULL;
    return MPI_SUCCESS;
}
