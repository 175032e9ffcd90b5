/* Finds out from the environment which launcher, if any, started this process. */
#ifndef PMI_ENVIRONMENT_H
#define PMI_ENVIRONMENT_H

#include "pmi_client.h"

/* Sets `fd`, `rank`, `size` and `launcher` under a PMI-1 launcher, and hides that launcher from
 * this process's children. Changes nothing with no launcher. MPJ_ELAUNCHER under any other. */
int pmi_claim_launcher(struct pmi_client *pmi);

#endif
