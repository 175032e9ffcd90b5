/* The descriptor that an application's own loop watches. It is readable when the library's loop
 * is, and from any event until the next mpjdev_poll, since another thread or call may have taken
 * the event off the loop before the application looked. Callers hold the lock. */
#ifndef MPJDEV_DESCRIPTOR_H
#define MPJDEV_DESCRIPTOR_H

#include <stdbool.h>

/* Gives the same one each time. */
int descriptor_open(int *fd);
void descriptor_close(void);
bool descriptor_is_open(void);

/* These do nothing unless it is open. */
void descriptor_raise(void);
void descriptor_raise_on_news(void);
void descriptor_lower(void);

#endif
