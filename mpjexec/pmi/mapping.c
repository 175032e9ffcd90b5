/* Neighbours with equally many ranks share a block: (first machine, machines, ranks on each). */
#include "mapping.h"

#include <stdio.h>

void mapping_format(char mapping[PMI_VALUE_SIZE], const struct machine *machines, int count)
{
    int length = snprintf(mapping, PMI_VALUE_SIZE, "(vector");

    for (int first = 0, end = 0; first < count && length < PMI_VALUE_SIZE; first = end) {
        while (end < count && machines[end].ranks == machines[first].ranks)
            end++;
        length += snprintf(mapping + length, (size_t)(PMI_VALUE_SIZE - length), ",(%d,%d,%d)%s",
                           first, end - first, machines[first].ranks, end == count ? ")" : "");
    }
    if (length >= PMI_VALUE_SIZE)
        mapping[0] = '\0';
}
