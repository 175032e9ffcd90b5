/* Reads lists of hosts, as Open MPI, Hydra, PBS and MPJ Express spell them. No I/O.
 *
 *     node1 slots=4 max_slots=8    # a comment
 *     node2:4
 *     user@node3                   (one slot each time that it is named)
 *     [fd00::4]:2 */
#ifndef MPJEXEC_HOSTFILE_H
#define MPJEXEC_HOSTFILE_H

#include "plan/machines.h"

enum {
    MAX_HOSTFILE_BYTES = 16 << 20
};

struct hostfile_error {
    int line; /* from 1 */
    char reason[256];
};

/* Each adds to `machines`, or fills in `error` and gives false. */
bool hostfile_parse(const char *text, size_t size, struct machines *machines,
                    struct hostfile_error *error);

/* For --host, where commas stand between the entries; `line` then counts those. */
bool hostfile_parse_list(const char *text, struct machines *machines, struct hostfile_error *error);

#endif
