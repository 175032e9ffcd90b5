/* The launcher's side of PMI-1, as an engine with no I/O: bytes in, callbacks out. */
#ifndef MPJEXEC_PMI_SERVER_H
#define MPJEXEC_PMI_SERVER_H

#include <pmi_line.h>

enum {
    PMI_KEYS_PER_RANK = 65536 /* the most that one rank may add */
};

enum pmi_stage {
    PMI_STAGE_BEFORE_INIT,
    PMI_STAGE_ACTIVE,
    PMI_STAGE_IN_BARRIER,
    PMI_STAGE_FINALIZED,
    PMI_STAGE_FAILED,
};

struct pmi_server_events {
    /* A whole line, newline included, to send to the rank. */
    void (*reply)(void *context, int rank, const char *line);
    /* The rank aborted or broke the protocol, and is not heard again. `reason` completes the
     * sentence "rank N ...". */
    void (*failed)(void *context, int rank, int status, const char *reason);
    /* A line of the rank's answer to a question, if wanted. */
    void (*answered)(void *context, int rank, const struct pmi_line *line);
};

/* Copies `mapping`, the value of PMI_process_mapping. `kvsname` and `events` must last. */
struct pmi_server *pmi_server_new(int size, const char *kvsname, const char *mapping,
                                  const struct pmi_server_events *events, void *context);
void pmi_server_free(struct pmi_server *server);

/* Says which of the job's programs a rank runs, if not the first. */
void pmi_server_set_appnum(struct pmi_server *server, int rank, int appnum);

/* Takes what a rank wrote, cut anywhere. */
void pmi_server_consume(struct pmi_server *server, int rank, const char *data, size_t length);

enum pmi_stage pmi_server_stage(const struct pmi_server *server, int rank);

/* True from when a rank says that it answers questions until its finalize. */
bool pmi_server_is_listening(const struct pmi_server *server, int rank);

/* True from a rank's init until its finalize. */
bool pmi_server_awaits_finalize(const struct pmi_server *server, int rank);

/* The first peer that the rank has said it lost, if that one has not finalized; or else -1. */
int pmi_server_lost_by(const struct pmi_server *server, int rank);

/* True while some ranks wait in the barrier for others. */
bool pmi_server_in_barrier(const struct pmi_server *server);

#endif
