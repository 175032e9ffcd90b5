/* Tells the user where each rank stands. */
#ifndef MPJEXEC_REPORT_H
#define MPJEXEC_REPORT_H

#include "state.h"

/* True if the rank may be asked. */
bool report_is_listening(void *context, int rank);

/* Says a line or more for each rank, from the inquiry's answers, and names a deadlock. */
void report_print(struct job *job);

#endif
