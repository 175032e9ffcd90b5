/* A rank's side of PMI-1: learns its place in the job, and trades short texts with the other
 * ranks through the launcher. One thread at a time. Calls return MPJ_OK, or set the last error
 * and return MPJ_ELAUNCHER or MPJ_ETIMEOUT. */
#ifndef PMI_CLIENT_H
#define PMI_CLIENT_H

#include <stdbool.h>
#include <stddef.h>
#include <sys/types.h>

enum {
    PMI_MAX_VALUE = 900
}; /* the most that every known launcher carries unharmed */

struct pmi_client {
    int fd; /* -1 with no launcher, when the program is rank 0 of 1 */
    int rank;
    int size;
    int ranks_on_host;         /* this one included; `size` if the launcher does not say */
    pid_t launcher;            /* the process at the other end of `fd`; 0 if unknown */
    int timeout_ms;            /* for each reply */
    bool is_mpjexec;           /* and so speaks the lines of pmi_inquiry.h */
    void (*on_question)(void); /* may be called from any call here; or NULL */
    char kvsname[257];
    char mapping[1024]; /* PMI_process_mapping, or "" */
};

/* Takes over the launcher's descriptor, so that this process's children run as rank 0 of 1. */
int pmi_open(struct pmi_client *pmi, int timeout_ms);
int pmi_put(struct pmi_client *pmi, const char *key, const char *value);
/* Puts are visible to pmi_get only after every rank has passed this. */
int pmi_barrier(struct pmi_client *pmi);
int pmi_get(struct pmi_client *pmi, const char *key, char *value, size_t capacity);
/* 0 if the launcher does not say. */
int pmi_program_number(struct pmi_client *pmi);

/* Sends a line that has no reply. If that fails, the launcher has gone or will say so. */
void pmi_tell(struct pmi_client *pmi, const char *format, ...)
    __attribute__((format(printf, 2, 3)));

/* For a socket that is readable between requests. False once the launcher has gone. */
bool pmi_hear_questions(struct pmi_client *pmi);

/* Asks the launcher to end the job, and gives it a moment to. Any thread, at any time. */
void pmi_abort(const struct pmi_client *pmi, int status);

/* Tells the launcher that this rank ended well, and closes. */
int pmi_finalize(struct pmi_client *pmi);
/* Closes without a word, so that the launcher counts this rank as failed. Async-signal-safe. */
void pmi_abandon(struct pmi_client *pmi);

#endif
