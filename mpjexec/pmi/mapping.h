/* Tells ranks which of them share a machine. No I/O. */
#ifndef MPJEXEC_MAPPING_H
#define MPJEXEC_MAPPING_H

#include "plan/machines.h"

#include <pmi_line.h>

/* Writes the value of PMI_process_mapping, or an empty one if that would be too long. */
void mapping_format(char mapping[PMI_VALUE_SIZE], const struct machine *machines, int count);

#endif
