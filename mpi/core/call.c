/* The checks and answers that many calls share. */
#include "core/call.h"

#include <string.h>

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
