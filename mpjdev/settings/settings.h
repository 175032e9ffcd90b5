/* The settings' values. Until init fixes them, each follows its environment variable, unless the
 * program has written it. These calls take a mutex of their own, and never the progress lock. */
#ifndef MPJDEV_SETTINGS_H
#define MPJDEV_SETTINGS_H

#include "settings/list.h"

#include <stdatomic.h>

#define AS_FIELD(field, ...) atomic_size_t field;
struct settings {
    SETTINGS(AS_FIELD) /* a string's field has its length */
};
#undef AS_FIELD

/* The library reads these directly, once they are fixed. */
extern struct settings settings;

/* For a fixed setting that is a string. */
const char *settings_string(size_t index);

/* MPJ_EINVAL names the first bad variable and what it allows, and then nothing is fixed. */
int settings_fix(void);

/* After an init that failed, so that the program can try other values. */
void settings_loosen(void);

/* By index in the list, with the errors of the public calls. */
int settings_read(size_t index, uint64_t *value, char text[MPJDEV_VARIABLE_TEXT]);
int settings_write(size_t index, const char *text);

/* Prints a line on stderr for each MPJ_* variable that is no setting. */
void settings_warn_of_unknown(void);

#endif
