/* A transport between ranks that share one thread. */
#ifndef TESTS_XDEV_MAILBOX_H
#define TESTS_XDEV_MAILBOX_H

#include <xdev.h>

extern const struct xdev_transport xdev_mailbox;

#endif
