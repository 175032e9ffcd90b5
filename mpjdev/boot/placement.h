/* Which ranks share a host, by the launcher's account, which is the same on every rank. */
#ifndef MPJDEV_PLACEMENT_H
#define MPJDEV_PLACEMENT_H

/* A number that is 0 or more, and equal for ranks of one host. Needs no lock. */
int placement_host(int world_rank);

#endif
