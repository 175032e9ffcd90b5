/* Carries out single steps of a schedule. Callers hold the lock. */
#ifndef MPJDEV_STEPS_H
#define MPJDEV_STEPS_H

#include "coll/schedule.h"

/* Each leaves a request in the step, unless it is over at once. Errors set the last error.
 * With `may_spin`, a receive first watches its link for a moment. */
int step_send(struct schedule *schedule, struct step *step);
int step_receive(struct schedule *schedule, struct step *step, bool may_spin);

/* For a step whose request is done: frees that, and gives its result. */
int step_end(const struct schedule *schedule, struct step *step);

/* Gives MPJ_EMISMATCH. */
int step_refuse_type(const struct step *step, mpjbuf_type_t sent);

void step_copy(const struct step *step);

void steps_stop(void);

#endif
