/* The tool interface, over mpjdev's variables: its settings are the control variables, and its
 * counters the performance variables. These calls return their errors, and run no handler. */
#ifndef MPI_TOOLS_H
#define MPI_TOOLS_H

#include "core/call.h"

enum family {
    CONTROL,
    PERFORMANCE
};

/* MPI_T_ERR_NOT_INITIALIZED, unless it is. The others check that too. */
int check_tools(void);

int variables_count(enum family family, int *count);
int variable_at(enum family family, int index, const mpjdev_variable_t **variable);
int variable_named(enum family family, const char *name, int *index);

/* Gives a string by the interface's rule: *length is the room, and becomes the size with a NUL. */
void give_text(const char *text, char *to, int *length);

/* Any output of a query may be NULL. */
#define GIVE(pointer, value) ((pointer) ? (void)(*(pointer) = (value)) : (void)0)

#endif
