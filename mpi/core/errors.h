/* Error codes and their texts. Each of the library's own codes is a class. */
#ifndef MPI_ERRORS_H
#define MPI_ERRORS_H

#include "core/call.h"

/* What the attribute MPI_LASTUSEDCODE points at. */
extern int last_used_code;

/* Keeps mpj_last_error() as the details of `code`, on this thread, until it raises another. */
void error_remember(int code, const char *function);

/* Any number has a text. */
void error_describe(int code, char text[MPI_MAX_ERROR_STRING]);

#endif
