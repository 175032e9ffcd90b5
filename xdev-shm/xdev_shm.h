#ifndef XDEV_SHM_H
#define XDEV_SHM_H

#include <xdev.h>

/* Carries frames between processes of one host and one network namespace. */
extern const struct xdev_transport xdev_shm;

#endif
