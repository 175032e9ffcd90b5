/* One rank's answer to the question of where it stands (see pmi_inquiry.h). No I/O. */
#ifndef MPJEXEC_ANSWER_H
#define MPJEXEC_ANSWER_H

#include "common.h"

#include <pmi_line.h>

enum needs {
    NEEDS_ALL,
    NEEDS_ANY,
    NEEDS_NONE,
};

/* Some of the ranks that could let a request end. */
struct awaited {
    int first, last;
    size_t request; /* its index in the answer */
};

struct wait {
    enum needs needs;
    size_t first_request, requests;
};

/* Empty when zeroed. */
struct answer {
    struct bytes waits;   /* an array of struct wait */
    struct bytes awaited; /* an array of struct awaited, in order of request */
    size_t requests;
    struct bytes ids;               /* of all the waits, each NUL-ended */
    struct bytes wait_texts, notes; /* printable, each NUL-ended */
    int lines;
    bool garbled; /* a line was wrong or one too many, so the waits prove nothing */
    bool busy;
    bool whole; /* its last line has come */
};

/* Takes the next line of an answer that is not yet whole, in a job of `size` ranks. */
void answer_take(struct answer *answer, const struct pmi_line *line, int size);

/* True if both show waits, none of which got any further between them. */
bool answers_stand_still(const struct answer *earlier, const struct answer *later);

/* Leaves it empty. */
void answer_free(struct answer *answer);

#endif
