/* Runs a bash script among test hosts, with the functions of lab.sh and the commands in bin.
 * Invariant: the script has network, mount and process namespaces of its own. So its hosts cannot
 * reach this machine's network or clash with another test's, and however the script ends, the
 * kernel ends every process and removes every host and file. */
#ifndef TESTS_HOSTS_LAB_H
#define TESTS_HOSTS_LAB_H

#include <suite.h>

/* The script succeeds and prints exactly `out`, and no errors. It stops at the first command that
 * fails. $MPJEXEC is the launcher, $RANK and $PAIRS the programs here, and $EXAMPLES the examples'
 * folder. The test is skipped without root, or without one of `tools`, which has spaces between
 * them. */
void expect_in_lab(const char *tools, const char *script, const char *out);

#endif
