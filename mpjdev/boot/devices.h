/* This rank's open transports, and the choice among them for each peer. */
#ifndef MPJDEV_DEVICES_H
#define MPJDEV_DEVICES_H

#include "hints.h"

#include <pmi_client.h>
#include <xdev.h>

enum {
    MAX_DEVICES = 3
};

struct devices {
    int count;
    struct xdev *open[MAX_DEVICES]; /* in order of preference */
    struct xdev *merging;           /* the one that may hold frames back, or NULL */
    /* The job is on one host, with fewer cores than ranks. All ranks take rank 0's word for it. */
    bool is_crowded;
    bool is_packed; /* this host has more than two ranks to a core, so a peer seldom runs at the
                       same time */
    bool all_share_memory; /* every link of the job has `space` and `wake` */
};

extern HIDDEN struct devices devices;

/* Opens what MPJ_DEVICE and the job call for, and trades addresses with the other ranks. It sets
 * `spans_hosts`. Both arguments must last until devices_close, which is due after a failure too. */
int devices_open(struct xdev_config *config, struct pmi_client *pmi, int cores);
void devices_close(void);

/* Ends in the configuration's `opened` or `unreachable`, perhaps at once. */
void devices_connect(int rank);

/* For a peer that has gone without finishing, before any call fails because of it. */
void devices_report_loss(int rank);

#endif
