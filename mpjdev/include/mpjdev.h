/* mpjdev: sends typed messages between the ranks of a job.
 *
 * A message is an envelope (communicator, source, tag) and a sequence of typed sections. An array
 * is a message of one section, so either kind of send meets either kind of receive. Messages from
 * one sender that fit the same receive arrive in the order in which they were sent.
 *
 * Calls return MPJ_OK or a negative code, and mpj_last_error() then has the details. Besides the
 * errors named at each call, any may return MPJ_EINVAL (a bad handle, rank, tag or pointer),
 * MPJ_ENOMEM, and MPJ_ESTATE outside mpjdev_init ... mpjdev_finish.
 *
 * Any thread may make any call at any time. A buffer, a request or a message is used by one thread
 * at a time. The child of a fork is outside the job.
 */
#ifndef MPJDEV_H
#define MPJDEV_H

#include <mpjbuf.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct mpjdev_comm *mpjdev_comm_t;
typedef struct mpjdev_request *mpjdev_request_t;
typedef struct mpjdev_message *mpjdev_message_t;

#define MPJDEV_WORLD ((mpjdev_comm_t)1) /* every rank of the job */
#define MPJDEV_SELF ((mpjdev_comm_t)2)  /* this rank alone */
#define MPJDEV_REQUEST_NULL ((mpjdev_request_t)0)
#define MPJDEV_MESSAGE_NULL ((mpjdev_message_t)0)
#define MPJDEV_NO_INDEX SIZE_MAX

enum {
    MPJDEV_ANY_SOURCE = -1,
    MPJDEV_ANY_TAG = -2, /* tags themselves run from 0 to INT_MAX */
    MPJDEV_NO_RANK = -3  /* talking to it succeeds at once and moves nothing */
};

/* What a receive met. Wherever a call takes one, it may be NULL. Where there was no message (a
 * send, a null request, MPJDEV_NO_RANK) the source is MPJDEV_NO_RANK, the tag MPJDEV_ANY_TAG and
 * the rest zero. */
typedef struct {
    int source; /* with MPJ_EPEER, the rank that has gone */
    int tag;
    int error;          /* the operation's own result */
    size_t bytes;       /* the message's size as a buffer, section headers included */
    mpjbuf_type_t type; /* the first section's element type; NULL if there is no section */
    size_t count;       /* the first section's elements */
    uint64_t reserved[3];
} mpjdev_status_t;

/* ---- The job ---- */

/* Joins the job; with no launcher the program is rank 0 of 1. Calls are counted, so two libraries
 * may each pair one with mpjdev_finish. The first changes the environment variable PMI_FD, so
 * that programs which this one starts do not take its place in the job.
 * Errors: MPJ_EINVAL (a bad MPJ_* setting), MPJ_ELAUNCHER, MPJ_ETIMEOUT, MPJ_ESYSTEM, and
 * MPJ_ESTATE once the job has been left. */
MPJ_API MPJ_MUST_USE int mpjdev_init(void);

/* The last call leaves the job. It is no barrier: it delivers what this rank sent, drops what it
 * did not receive, and frees every request. Buffers stay valid. No other thread may be in a call.
 * Errors: MPJ_ELAUNCHER. */
MPJ_API int mpjdev_finish(void);

/* Ends the whole job, even under --keep-going, and never returns. It flushes stdout and stderr, and
 * runs no exit handlers. mpjexec exits with the low 8 bits of `status`, or with 1 if those are 0.
 * Outside the job it only ends this process, in the same way. */
MPJ_API __attribute__((noreturn)) void mpjdev_abort(int status);

/* Which ranks of `comm` have died, finished or are out of reach: *count is their number, and the
 * lowest `capacity` of them go to `ranks`, in order. It connects to those that this rank has not
 * met yet, and waits up to a second for that; one that has not answered by then counts as there. */
MPJ_API MPJ_MUST_USE int mpjdev_gone(mpjdev_comm_t comm, int *ranks, size_t capacity,
                                     size_t *count);

/* This rank's number in `comm`, and the number of ranks; or a negative code. */
MPJ_API int mpjdev_id(mpjdev_comm_t comm);
MPJ_API int mpjdev_size(mpjdev_comm_t comm);

/* Which of the job's programs this rank runs, from 0, as in `mpjexec -n 1 a : -n 3 b`; or a
 * negative code. It asks the launcher, and is 0 if that does not say. */
MPJ_API int mpjdev_program(void);

/* Like mpjbuf_new, but ranks of the same host receive the buffer without a copy. The caller frees
 * it with mpjbuf_free, before or after mpjdev_finish. */
MPJ_API MPJ_MUST_USE int mpjdev_buffer_new(size_t capacity_hint, mpjbuf_t **buf);

/* ---- Sending ----
 * A send ends when its memory may be used again, which for a large message is after a receive has
 * matched it. Errors: MPJ_EPEER if `dest` has finished or died. */

/* `buf` must be committed (else MPJ_ESTATE, or the error of its failed write), and stays the
 * caller's, unchanged. */
MPJ_API MPJ_MUST_USE int mpjdev_send(mpjdev_comm_t comm, const mpjbuf_t *buf, int dest, int tag);

/* Sends `count` items of any element type or datatype as one section. The datatype may be freed
 * while a request uses it. An array may be NULL if its datatype's displacements are addresses.
 * MPJ_ETYPE for MPJBUF_BLOB, which needs a buffer. */
MPJ_API MPJ_MUST_USE int mpjdev_send_array(mpjdev_comm_t comm, const void *data, size_t count,
                                           mpjbuf_type_t type, int dest, int tag);

/* These start the send and give a request, which the caller must end with a wait. A buffer that
 * owns its storage may be cleared or freed at once; an array, or the memory under a wrapped or
 * opened buffer, must stay as it is until the request ends. A bad argument is refused here and
 * leaves MPJDEV_REQUEST_NULL; MPJ_EPEER comes from the wait. */
MPJ_API MPJ_MUST_USE int mpjdev_isend(mpjdev_comm_t comm, const mpjbuf_t *buf, int dest, int tag,
                                      mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_isend_array(mpjdev_comm_t comm, const void *data, size_t count,
                                            mpjbuf_type_t type, int dest, int tag,
                                            mpjdev_request_t *request);

/* Synchronous forms of the four above: the send ends only once a receive has matched it. */
MPJ_API MPJ_MUST_USE int mpjdev_ssend(mpjdev_comm_t comm, const mpjbuf_t *buf, int dest, int tag);
MPJ_API MPJ_MUST_USE int mpjdev_ssend_array(mpjdev_comm_t comm, const void *data, size_t count,
                                            mpjbuf_type_t type, int dest, int tag);
MPJ_API MPJ_MUST_USE int mpjdev_issend(mpjdev_comm_t comm, const mpjbuf_t *buf, int dest, int tag,
                                       mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_issend_array(mpjdev_comm_t comm, const void *data, size_t count,
                                             mpjbuf_type_t type, int dest, int tag,
                                             mpjdev_request_t *request);

/* ---- Receiving ----
 * MPJ_ETRUNCATE (the space is too small) and MPJ_ETYPE write nothing, fill the status and consume
 * the message. MPJ_EPEER means that `source` has finished or died with no such message sent; for
 * MPJDEV_ANY_SOURCE, that every other rank has. */

/* Replaces the contents of `buf`, which grows as needed and is left frozen, ready to read.
 * MPJ_EFORMAT if the bytes that came are no buffer. */
MPJ_API MPJ_MUST_USE int mpjdev_recv(mpjdev_comm_t comm, mpjbuf_t *buf, int source, int tag,
                                     mpjdev_status_t *status);

/* Receives a message of one section into room for `capacity` items. The element types must agree,
 * unless either is MPJBUF_PACKED; the datatypes need not. A datatype's gaps are not touched. */
MPJ_API MPJ_MUST_USE int mpjdev_recv_array(mpjdev_comm_t comm, void *data, size_t capacity,
                                           mpjbuf_type_t type, int source, int tag,
                                           mpjdev_status_t *status);

/* These post the receive and give a request, which the caller must end with a wait. Until then
 * the buffer or array belongs to the library. A bad argument is refused here and leaves
 * MPJDEV_REQUEST_NULL; the errors above come from the wait. */
MPJ_API MPJ_MUST_USE int mpjdev_irecv(mpjdev_comm_t comm, mpjbuf_t *buf, int source, int tag,
                                      mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_irecv_array(mpjdev_comm_t comm, void *data, size_t capacity,
                                            mpjbuf_type_t type, int source, int tag,
                                            mpjdev_request_t *request);

/* A send and a receive at once, so that neither waits for the other. A bad argument starts neither.
 * Returns the receive's error, or else the send's. `received` may be `sent` if it owns its storage;
 * arrays may not overlap. */
MPJ_API MPJ_MUST_USE int mpjdev_sendrecv(mpjdev_comm_t comm, const mpjbuf_t *sent, int dest,
                                         int send_tag, mpjbuf_t *received, int source,
                                         int receive_tag, mpjdev_status_t *status);
MPJ_API MPJ_MUST_USE int mpjdev_sendrecv_array(mpjdev_comm_t comm, const void *sent, size_t count,
                                               mpjbuf_type_t sent_type, int dest, int send_tag,
                                               void *received, size_t capacity,
                                               mpjbuf_type_t received_type, int source,
                                               int receive_tag, mpjdev_status_t *status);

/* ---- Probing ----
 * A probe describes the message that a receive with the same arguments would get now.
 * Errors: MPJ_EPEER, as for that receive. */

/* The first waits for one; the second only sets *found. Another thread may receive it first. */
MPJ_API MPJ_MUST_USE int mpjdev_probe(mpjdev_comm_t comm, int source, int tag,
                                      mpjdev_status_t *status);
MPJ_API MPJ_MUST_USE int mpjdev_iprobe(mpjdev_comm_t comm, int source, int tag, bool *found,
                                       mpjdev_status_t *status);

/* Matched probes also set the message aside for the caller, who must receive it with one of the
 * calls below. The second gives MPJDEV_MESSAGE_NULL if there is none. */
MPJ_API MPJ_MUST_USE int mpjdev_mprobe(mpjdev_comm_t comm, int source, int tag,
                                       mpjdev_message_t *message, mpjdev_status_t *status);
MPJ_API MPJ_MUST_USE int mpjdev_improbe(mpjdev_comm_t comm, int source, int tag,
                                        mpjdev_message_t *message, mpjdev_status_t *status);

/* The four receives, for such a message. It becomes MPJDEV_MESSAGE_NULL, unless an argument is bad.
 */
MPJ_API MPJ_MUST_USE int mpjdev_mrecv(mpjdev_message_t *message, mpjbuf_t *buf,
                                      mpjdev_status_t *status);
MPJ_API MPJ_MUST_USE int mpjdev_mrecv_array(mpjdev_message_t *message, void *data, size_t capacity,
                                            mpjbuf_type_t type, mpjdev_status_t *status);
MPJ_API MPJ_MUST_USE int mpjdev_imrecv(mpjdev_message_t *message, mpjbuf_t *buf,
                                       mpjdev_request_t *request);
MPJ_API MPJ_MUST_USE int mpjdev_imrecv_array(mpjdev_message_t *message, void *data, size_t capacity,
                                             mpjbuf_type_t type, mpjdev_request_t *request);

/* ---- Ending requests ----
 * A request that has ended is freed and becomes MPJDEV_REQUEST_NULL, on error too. Waiting for
 * MPJDEV_REQUEST_NULL succeeds at once. Each wait has a test, which never blocks and ends only what
 * is done. */

/* Returns the operation's result. */
MPJ_API MPJ_MUST_USE int mpjdev_wait(mpjdev_request_t *request, mpjdev_status_t *status);
MPJ_API MPJ_MUST_USE int mpjdev_test(mpjdev_request_t *request, bool *done,
                                     mpjdev_status_t *status);

/* mpjdev_wait for at most `seconds`. MPJ_ETIMEOUT leaves the request running, and the caller's. */
MPJ_API MPJ_MUST_USE int mpjdev_wait_for(mpjdev_request_t *request, double seconds,
                                         mpjdev_status_t *status);

/* Ends all, and returns the result of the first in the array that failed. `statuses` is NULL or
 * has `count` places. The test ends all or none. */
MPJ_API MPJ_MUST_USE int mpjdev_wait_all(mpjdev_request_t *requests, size_t count,
                                         mpjdev_status_t *statuses);
MPJ_API MPJ_MUST_USE int mpjdev_test_all(mpjdev_request_t *requests, size_t count, bool *done,
                                         mpjdev_status_t *statuses);

/* Ends the first that is done, and returns its result. *index is its place, or MPJDEV_NO_INDEX if
 * none was ended: all are null or, in the test, none is done yet. */
MPJ_API MPJ_MUST_USE int mpjdev_wait_any(mpjdev_request_t *requests, size_t count, size_t *index,
                                         mpjdev_status_t *status);
MPJ_API MPJ_MUST_USE int mpjdev_test_any(mpjdev_request_t *requests, size_t count, size_t *index,
                                         mpjdev_status_t *status);

/* Ends every one that is done, and returns the result of the first that failed. Their number goes
 * to *ended, and their places and statuses to the first of `count` entries in each array. The wait
 * ends none only if all are null. */
MPJ_API MPJ_MUST_USE int mpjdev_wait_some(mpjdev_request_t *requests, size_t count, size_t *ended,
                                          size_t *indexes, mpjdev_status_t *statuses);
MPJ_API MPJ_MUST_USE int mpjdev_test_some(mpjdev_request_t *requests, size_t count, size_t *ended,
                                          size_t *indexes, mpjdev_status_t *statuses);

/* Finds up to `most` requests that are done, and ends none. Their number goes to *found, and their
 * places to `indexes`. If it `waits`, it finds none only if all are null. */
MPJ_API MPJ_MUST_USE int mpjdev_find_done(const mpjdev_request_t *requests, size_t count,
                                          bool waits, size_t most, size_t *found, size_t *indexes);

/* mpjdev_test, but the request stays the caller's, and must still be ended. */
MPJ_API MPJ_MUST_USE int mpjdev_peek(mpjdev_request_t request, bool *done, mpjdev_status_t *status);

/* The communicator of the operation whose failure a wait, a test or a receive last returned on this
 * thread; NULL before the first. It may have been freed since. */
MPJ_API mpjdev_comm_t mpjdev_last_error_comm(void);

/* Withdraws a receive that is not matched yet, or a send that its receiver has not taken. The
 * request must still be ended: with MPJ_ECANCELED if nothing was moved, and otherwise as usual.
 * Another thread may be waiting for it, as long as that wait cannot have returned. */
MPJ_API int mpjdev_cancel(mpjdev_request_t request);

/* Lets the operation run on, with nobody to hear its result, and leaves MPJDEV_REQUEST_NULL. Its
 * array or buffer stays in use until the caller knows by other means that it is over. */
MPJ_API int mpjdev_request_free(mpjdev_request_t *request);

/* ---- In a program with an event loop of its own ---- */

/* A descriptor that becomes readable when a request may be done or a message may have come. Watch
 * it for reading and call mpjdev_poll; never read or close it, and stop watching it before
 * mpjdev_finish. Errors: MPJ_ESYSTEM. */
MPJ_API MPJ_MUST_USE int mpjdev_descriptor(int *fd);

/* Makes progress and runs the callbacks that are due, on this thread. It never blocks. Tests and
 * probes made after it see whatever made the descriptor readable. */
MPJ_API MPJ_MUST_USE int mpjdev_poll(void);

/* `status` lasts for the call; if it has an error, mpj_last_error() has the sentence. It may make
 * any call but mpjdev_finish. */
typedef void mpjdev_done_fn(const mpjdev_status_t *status, void *context);

/* Takes the request, leaving MPJDEV_REQUEST_NULL, and ends it by calling `fn` once from
 * mpjdev_poll. Callbacks still due at the last mpjdev_finish run inside it, when other calls give
 * MPJ_ESTATE; a receive that was not matched then has MPJ_ECANCELED. */
MPJ_API MPJ_MUST_USE int mpjdev_on_done(mpjdev_request_t *request, mpjdev_done_fn *fn,
                                        void *context);

#ifdef __cplusplus
}
#endif

#include <mpjdev_coll.h>
#include <mpjdev_comm.h>
#include <mpjdev_variable.h>

#endif
