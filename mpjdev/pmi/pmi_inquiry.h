/* What mpjexec and a rank say to each other beyond PMI-1, so that a user can see where a job
 * stands. The lines have PMI's format, and none is answered but the question.
 *
 *     mpjexec, in response_to_init:  mpj_inquiries=1
 *     rank, when init is over:       cmd=mpj_listening
 *     rank, at most once:            cmd=mpj_lost rank=RANK
 *     mpjexec, at any time after:    cmd=mpj_question
 *     rank:                          cmd=mpj_wait id=ID needs=all|any|none text=TEXT
 *                                    cmd=mpj_awaits ranks=0,2-5
 *                                    cmd=mpj_note text=TEXT
 *                                    cmd=mpj_answered busy=0|1
 *
 * In a job that spans hosts, a rank names the first peer that it has `lost`. So mpjexec can tell a
 * failure from its echo, although the hosts' clocks and news are not in step.
 *
 * An answer has a `wait` for each thread that waits in a call, then its notes. Each `awaits`
 * belongs to the wait before it, and stands for one request that cannot end until one of those
 * world ranks makes a call. The wait `needs` all of its requests to end, or any one, or none if it
 * can end without them, as by a time limit. Its ID changes whenever it has got any further.
 * A rank with no wait is `busy` if it is making calls, and is otherwise outside the library.
 *
 * A TEXT completes "rank N ...", with '+' for each space. Questions that come together get one
 * answer, and one that meets the rank's finalize gets none. */
#ifndef PMI_INQUIRY_H
#define PMI_INQUIRY_H

#define PMI_INQUIRIES_FIELD "mpj_inquiries"
#define PMI_LISTENING "mpj_listening"
#define PMI_LOST "mpj_lost"
#define PMI_QUESTION "mpj_question"
#define PMI_WAIT "mpj_wait"
#define PMI_AWAITS "mpj_awaits"
#define PMI_NOTE "mpj_note"
#define PMI_ANSWERED "mpj_answered"

enum {
    PMI_MOST_ANSWER_LINES = 1024 /* before the last, which is always `answered` */
};

#endif
