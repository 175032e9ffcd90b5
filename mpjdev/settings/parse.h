/* Reads a setting's value as people write it. */
#ifndef MPJDEV_SETTINGS_PARSE_H
#define MPJDEV_SETTINGS_PARSE_H

#include "settings/list.h"

/* A string's value is its length. MPJ_EINVAL names the setting, and says what it allows. */
int setting_parse(size_t index, const char *text, uint64_t *value);

#endif
