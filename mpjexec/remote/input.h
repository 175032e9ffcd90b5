/* The launcher's standard input, made fit for the event loop. */
#ifndef MPJEXEC_INPUT_H
#define MPJEXEC_INPUT_H

/* Gives a pipe from which standard input can be read. Call it once. */
int input_open(void);

#endif
