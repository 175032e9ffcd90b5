/* Groups and communicators; <mpjdev.h> includes this.
 * The caller frees what these calls make, which is null after a failure. */
#ifndef MPJDEV_COMM_API_H
#define MPJDEV_COMM_API_H

#include <mpjdev.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum {
    MPJDEV_IDENTICAL, /* one communicator; or groups with the same ranks in the same order */
    MPJDEV_CONGRUENT, /* two communicators with identical groups */
    MPJDEV_SIMILAR,   /* the same ranks in another order */
    MPJDEV_UNEQUAL
} mpjdev_likeness_t;

/* ---- Groups: ordered sets of the job's ranks, which may be empty. They never change, and none of
 * these calls communicates. MPJ_EINVAL for a rank that is not the group's, or is named twice. ----
 */

typedef struct mpjdev_group *mpjdev_group_t;

/* The ranks first, first + stride, and so on as far as `last`. The stride may be negative. */
typedef struct {
    int first, last, stride;
} mpjdev_range_t;

/* A communicator's own group, and an intercommunicator's other one. */
MPJ_API MPJ_MUST_USE int mpjdev_comm_group(mpjdev_comm_t comm, mpjdev_group_t *group);
MPJ_API MPJ_MUST_USE int mpjdev_comm_remote_group(mpjdev_comm_t comm, mpjdev_group_t *group);

/* NULL is ignored. It works after mpjdev_finish too. */
MPJ_API void mpjdev_group_free(mpjdev_group_t group);

/* The number of ranks, or a negative code; and this process's rank, or MPJDEV_NO_RANK. */
MPJ_API int mpjdev_group_size(mpjdev_group_t group);
MPJ_API int mpjdev_group_id(mpjdev_group_t group, int *rank);

/* The ranks named, in the order named; or all the others, in the group's order. */
MPJ_API MPJ_MUST_USE int mpjdev_group_include(mpjdev_group_t group, const int *ranks, size_t count,
                                              mpjdev_group_t *made);
MPJ_API MPJ_MUST_USE int mpjdev_group_exclude(mpjdev_group_t group, const int *ranks, size_t count,
                                              mpjdev_group_t *made);
MPJ_API MPJ_MUST_USE int mpjdev_group_include_ranges(mpjdev_group_t group,
                                                     const mpjdev_range_t *ranges, size_t count,
                                                     mpjdev_group_t *made);
MPJ_API MPJ_MUST_USE int mpjdev_group_exclude_ranges(mpjdev_group_t group,
                                                     const mpjdev_range_t *ranges, size_t count,
                                                     mpjdev_group_t *made);

/* In the order of `a`; a union goes on with the rest of `b`. */
MPJ_API MPJ_MUST_USE int mpjdev_group_union(mpjdev_group_t a, mpjdev_group_t b,
                                            mpjdev_group_t *made);
MPJ_API MPJ_MUST_USE int mpjdev_group_intersection(mpjdev_group_t a, mpjdev_group_t b,
                                                   mpjdev_group_t *made);
MPJ_API MPJ_MUST_USE int mpjdev_group_difference(mpjdev_group_t a, mpjdev_group_t b,
                                                 mpjdev_group_t *made);

/* What each of `ranks` is called in `to`; MPJDEV_NO_RANK for one that is not there, and for that.
 */
MPJ_API int mpjdev_group_translate(mpjdev_group_t from, const int *ranks, size_t count,
                                   mpjdev_group_t to, int *translated);

MPJ_API int mpjdev_group_compare(mpjdev_group_t a, mpjdev_group_t b, mpjdev_likeness_t *likeness);

/* ---- Communicators ----
 * A message sent on one is never received on another. Only memory limits their number. Making one
 * is a collective on `comm`, with a collective's rules and errors. */

#define MPJDEV_COMM_NULL ((mpjdev_comm_t)0)

enum {
    MPJDEV_NO_COLOR = -1
};

/* The same ranks, in a communicator of their own. */
MPJ_API MPJ_MUST_USE int mpjdev_comm_dup(mpjdev_comm_t comm, mpjdev_comm_t *made);

/* Gives the communicator at once, but until the request ends it may only be freed. So it may after
 * an error from the wait, too. */
MPJ_API MPJ_MUST_USE int mpjdev_comm_idup(mpjdev_comm_t comm, mpjdev_comm_t *made,
                                          mpjdev_request_t *request);

/* One part for each color, which is 0 or more, with its ranks ordered by key and then as in `comm`.
 * MPJDEV_NO_COLOR gives MPJDEV_COMM_NULL. */
MPJ_API MPJ_MUST_USE int mpjdev_comm_split(mpjdev_comm_t comm, int color, int key,
                                           mpjdev_comm_t *part);
MPJ_API MPJ_MUST_USE int mpjdev_comm_split_by_host(mpjdev_comm_t comm, int key,
                                                   mpjdev_comm_t *part);

/* The members of a group all give that group, and get its communicator. A rank that is not in the
 * group that it gives gets MPJDEV_COMM_NULL. */
MPJ_API MPJ_MUST_USE int mpjdev_comm_from_group(mpjdev_comm_t comm, mpjdev_group_t group,
                                                mpjdev_comm_t *made);

/* The same, but no collective on `comm`: only the members call it, and any other rank gets
 * MPJDEV_COMM_NULL at once. So the survivors of a dead rank can go on together, even once the
 * collectives of `comm` have failed. Threads that call it at the same time give different tags,
 * which never meet those of messages. MPJ_EPEER on every member if one has gone, and MPJ_EMISMATCH
 * if they gave different orders after the first. */
MPJ_API MPJ_MUST_USE int mpjdev_comm_among(mpjdev_comm_t comm, mpjdev_group_t group, int tag,
                                           mpjdev_comm_t *made);

MPJ_API int mpjdev_comm_compare(mpjdev_comm_t a, mpjdev_comm_t b, mpjdev_likeness_t *likeness);

/* Does not communicate. Requests on it run to their end, and messages that nobody has asked for are
 * lost. MPJDEV_COMM_NULL is ignored, and mpjdev_finish frees those that are left. */
MPJ_API int mpjdev_comm_free(mpjdev_comm_t comm);

/* ---- Intercommunicators join two groups that do not overlap. Sends and receives name ranks of the
 * other group; mpjdev_id and mpjdev_size speak of one's own. A split joins the ranks of
 * one color on both sides, and gives MPJDEV_COMM_NULL if either has none. For
 * mpjdev_comm_from_group each side gives one group, of its own ranks. ---- */

/* Each group calls it on its own `comm`. Only the two leaders use the next three arguments: they
 * trade one message with `tag` on `bridge`, where each is the other's `remote_leader`. */
MPJ_API MPJ_MUST_USE int mpjdev_intercomm_new(mpjdev_comm_t comm, int leader, mpjdev_comm_t bridge,
                                              int remote_leader, int tag, mpjdev_comm_t *made);

/* Both groups as one, with a group that says `high` after one that does not. */
MPJ_API MPJ_MUST_USE int mpjdev_intercomm_merge(mpjdev_comm_t comm, bool high, mpjdev_comm_t *made);

/* The size of the other group; 0 if there is none; or a negative code. */
MPJ_API int mpjdev_remote_size(mpjdev_comm_t comm);

#ifdef __cplusplus
}
#endif
#endif
