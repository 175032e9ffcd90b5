#ifndef XDEV_TCP_H
#define XDEV_TCP_H

#include <xdev.h>

/* Carries frames over TCP, unencrypted. It listens on the loopback interface only. */
extern const struct xdev_transport xdev_tcp;

#endif
