/* The TCP transport. */
#ifndef XDEV_TCP_H
#define XDEV_TCP_H

#include <xdev.h>

/* Carries frames over TCP, unencrypted. Unless the job spans hosts, it listens on loopback only. */
extern const struct xdev_transport xdev_tcp;

#endif
