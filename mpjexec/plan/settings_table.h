/* Prints the library's list of settings and counters. */
#ifndef MPJEXEC_SETTINGS_TABLE_H
#define MPJEXEC_SETTINGS_TABLE_H

#include <stdbool.h>

/* On standard output: for a terminal, or as the manual's page. */
void settings_table_print(bool markdown);

#endif
