/* Asks every listening rank where it stands, twice, since one snapshot of a lively job can show
 * ranks waiting for each other. */
#ifndef MPJEXEC_INQUIRY_H
#define MPJEXEC_INQUIRY_H

#include "answer.h"

#include <uv.h>

enum {
    INQUIRY_PATIENCE_MS = 1000,
    INQUIRY_PAUSE_MS = 200, /* from the last answer of one round to the next question */
};

struct respondent {
    struct answer arriving, earlier, latest;
    bool owes;    /* an answer, so it is not asked again and a stopped rank's socket never fills */
    bool awaited; /* in this round */
};

struct inquiry {
    bool (*is_listening)(void *context, int rank);
    void (*send)(void *context, int rank, const char *line);
    void (*done)(void *context); /* the answers last for this call */
    void *context;
    int size;
    /* The caller fills in the above and zeroes the rest. */
    enum inquiry_stage {
        INQUIRY_IDLE,
        INQUIRY_FIRST_ROUND,
        INQUIRY_PAUSE,
        INQUIRY_SECOND_ROUND,
    } stage;
    struct respondent *ranks;
    int awaited;
    uv_timer_t timer;
};

/* Does nothing if one is going on. */
void inquiry_start(struct inquiry *inquiry, uv_loop_t *loop);

/* Takes a line of a rank's answer. One that was not asked for is dropped. */
void inquiry_take(struct inquiry *inquiry, int rank, const struct pmi_line *line);

/* Ends any that is going on, with the answers so far. */
void inquiry_cut_short(struct inquiry *inquiry);

#endif
