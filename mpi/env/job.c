/* Joining the job and leaving it, which a process does once. */
#include "core/communicator.h"
#include "requests/generalized.h"
#include "types/datatype.h"

#include <pthread.h>

int thread_level;
static pthread_t main_thread;

/* Every level is the same library, so it provides the lowest that is enough. */
static int level_for(int required)
{
    if (required > MPI_THREAD_SERIALIZED)
        return MPI_THREAD_MULTIPLE;
    if (required > MPI_THREAD_FUNNELED)
        return MPI_THREAD_SERIALIZED;
    return required > MPI_THREAD_SINGLE ? MPI_THREAD_FUNNELED : MPI_THREAD_SINGLE;
}

static int start(int required)
{
    int result;

    if (job_stage != NOT_STARTED)
        return mpj_fail(MPI_ERR_OTHER, "MPI has been initialized before");
    if ((result = mpjdev_init()) || (result = types_start()) || (result = generalized_start()))
        return result;
    comms_start();
    thread_level = level_for(required);
    main_thread = pthread_self();
    job_stage = RUNNING;
    return MPI_SUCCESS;
}

static int finish(void)
{
    int result = check_running();

    if (result || (result = attributes_clear(&comm_self.attributes)) ||
        (result = attributes_clear(&comm_world.attributes)))
        return result;

    /* Programs probe, test and cancel while their peers are in MPI_Finalize, and mpjdev fails what
     * waits on a rank that has left. If the barrier fails, the rank can still leave. */
    __attribute__((unused)) int ignored = mpjdev_barrier(MPJDEV_WORLD);
    types_stop();
    comms_stop();
    job_stage = FINISHED;
    return mpjdev_finish();
}

CALL(MPI_Init, int *argc, char ***argv)
{
    (void)argc, (void)argv;
    return PLAIN_OUTCOME(start(MPI_THREAD_SINGLE));
}

CALL(MPI_Init_thread, int *argc, char ***argv, int required, int *provided)
{
    int result = start(required);

    (void)argc, (void)argv;
    if (!result && provided)
        *provided = thread_level;
    return PLAIN_OUTCOME(result);
}

CALL(MPI_Finalize, void)
{
    return PLAIN_OUTCOME(finish());
}

CALL(MPI_Abort, MPI_Comm comm, int code)
{
    (void)comm;
    mpjdev_abort(code);
}

CALL(MPI_Initialized, int *flag)
{
    return PLAIN_OUTCOME(ANSWER(flag, job_stage != NOT_STARTED));
}

CALL(MPI_Finalized, int *flag)
{
    return PLAIN_OUTCOME(ANSWER(flag, job_stage == FINISHED));
}

CALL(MPI_Query_thread, int *provided)
{
    int result = check_running();

    return PLAIN_OUTCOME(result ? result : ANSWER(provided, thread_level));
}

CALL(MPI_Is_thread_main, int *flag)
{
    int result = check_running();

    return PLAIN_OUTCOME(result ? result
                                : ANSWER(flag, pthread_equal(main_thread, pthread_self()) != 0));
}
