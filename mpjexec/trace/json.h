/* The little of JSON that a trace needs. */
#ifndef MPJEXEC_JSON_H
#define MPJEXEC_JSON_H

#include "common.h"

/* Appends the inside of a string. Each byte that is not valid UTF-8 becomes U+FFFD. */
void json_escape(struct bytes *json, const char *text, size_t length);

#endif
