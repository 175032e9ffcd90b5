/* Answers mpjexec's question of where this rank stands; pmi_inquiry.h has the lines. The question
 * comes through the loop, and the answer is read off the waits and the queues as they are, so
 * nothing is kept for it beforehand. */
#ifndef MPJDEV_REPORT_H
#define MPJDEV_REPORT_H

#include <pmi_client.h>

/* Only under mpjexec. `launcher` must last until report_stop. */
int report_start(struct pmi_client *launcher);
void report_stop(void);

/* With the lock. */
void report_answer(void);

#endif
