/* Short collectives among a few ranks of one host, without messages: each rank posts its data on a
 * board of its own, and reads everyone else's. That takes one turn on a core from each rank, where
 * messages to and from a leader take more.
 *
 * A board has two sides, used in turn. A rank posts only once it has read all of the round before,
 * so nobody still reads the side that it overwrites. That needs one order of rounds on every rank,
 * which only one communicator gives: the board is MPJDEV_WORLD's. Callers hold the lock. */
#ifndef MPJDEV_BOARD_H
#define MPJDEV_BOARD_H

#include "coll/schedule.h"

#include <xdev.h>

extern HIDDEN struct list
    board_queue; /* schedules that have come to their post; the first has the board */

/* Whether the job can use it, which every rank answers alike. */
bool board_exists(void);

/* Keeps the new peer's board readable, even after that peer has gone. */
void board_meet(struct xdev_link *link);
void board_stop(void);

/* Each gives MPJ_OK, an error, or STEP_NOT_YET if it must be tried again. */
int board_post(struct schedule *schedule, const struct step *step, bool may_spin);
int board_read(const struct schedule *schedule, const struct step *step);

/* Whether the rank has yet to post for this schedule, which has posted itself. */
bool board_lacks(const struct schedule *schedule, int rank);

#endif
