/* Finds out when no rank is left that could send what a receive or a probe waits for. That takes a
 * connection to each possible source: to a named one at once, and to those of a wildcard once it
 * has waited a second, so that a rank does not connect to the whole job without cause. */
#ifndef MPJDEV_SOURCES_H
#define MPJDEV_SOURCES_H

#include "p2p/peer.h"

void sources_start(void);
void sources_stop(void);

void sources_meet_everyone(struct mpjdev_comm *comm);

/* For a posted receive that does not name a source known to be there. It may be done on return. */
void sources_watch_receive(struct mpjdev_request *request);

/* Keeps the probe in a list, which its caller takes it out of. */
void sources_watch_probe(struct mpjdev_request *request);

/* After a probe that did not wait: wildcard ones that go on finding nothing count as one wait. */
void sources_note_look(const struct mpjdev_request *request, bool found);

/* After frames from this rank itself, for whose sake a wildcard may have been spared. */
void sources_after_own_mail(void);

bool sources_have_left(const struct mpjdev_request *request);

/* Gives MPJ_EPEER to a request whose sources have left. */
void sources_blame(struct mpjdev_request *request);

/* Ends the posted receives whose sources have left. */
void sources_fail_hopeless(void);

#endif
