/* Reads PMI_process_mapping, the launcher's account of which ranks share a host. */
#ifndef PMI_MAPPING_H
#define PMI_MAPPING_H

/* How many of `size` ranks run on the host of `rank`; `size` if `mapping` is not understood. */
int pmi_ranks_on_host(const char *mapping, int rank, int size);

/* The number of the host that `rank` runs on; 0 if `mapping` is not understood. */
int pmi_host_of(const char *mapping, int rank);

#endif
