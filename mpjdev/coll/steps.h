/* Carries out single steps of a schedule. Callers hold the lock. */
#ifndef MPJDEV_STEPS_H
#define MPJDEV_STEPS_H

#include "coll/schedule.h"

enum {
    STEP_NOT_YET = 1
};

/* Goes on for as long as the steps need neither a request nor the application. Gives MPJ_OK at the
 * end of the pass, and otherwise STEP_NOT_YET or an error for `next_step`. With `may_spin`, it
 * watches for a peer's data for a moment. */
int steps_do_at_once(struct schedule *schedule, bool may_spin);

/* Each leaves a request in the step. Errors set the last error. */
int step_send(const struct schedule *schedule, struct step *step);
int step_receive(const struct schedule *schedule, struct step *step);

/* For a step whose request is done: frees that, and gives its result. */
int step_end(const struct schedule *schedule, struct step *step);

/* Gives MPJ_EMISMATCH. */
int step_refuse_type(const struct step *step, mpjbuf_type_t sent);

void step_fold(const struct schedule *schedule, const struct step *step);

void steps_stop(void);

#endif
