/* The checks and answers that many calls share. */
#include "core/call.h"

#include <string.h>

_Atomic enum job_stage job_stage;

int check_running(void)
{
    if (job_stage == RUNNING)
        return MPI_SUCCESS;
    return mpj_fail(MPI_ERR_OTHER, job_stage == FINISHED ? "MPI_Finalize has been called"
                                                         : "MPI_Init has not been called");
}

int check_list(int count, const void *list, const char *name)
{
    if (count < 0)
        return mpj_fail(MPI_ERR_ARG, "the number of %s is %d, but must be 0 or more", name, count);
    return count ? check_pointer(list, name) : MPI_SUCCESS;
}

int answer_text(const char *text, char *to, size_t room, int *length)
{
    size_t copied = strnlen(text, room - 1);

    if (check_pointer(to, "text"))
        return MPI_ERR_ARG;
    memcpy(to, text, copied);
    to[copied] = '\0';
    return ANSWER(length, (int)copied);
}

int result_of_callback(int code, const char *callback)
{
    if (code == MPI_SUCCESS)
        return MPI_SUCCESS;
    return mpj_fail(code > 0 ? code : MPI_ERR_OTHER, "the %s callback returned %d", callback, code);
}
