/* The one kind of message in a handshake, and how it crosses a socket with a descriptor. */
#ifndef XDEV_GREETING_H
#define XDEV_GREETING_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

struct token {
    uint64_t high, low;
};

struct greeting {
    uint32_t protocol; /* differs between frame formats, and between byte orders */
    int32_t rank;      /* the speaker's */
    struct token token;
};

/* A greeting on its way in. */
struct hearing {
    struct greeting greeting;
    size_t size;
    int gift; /* the descriptor that came with it, or -1; the hearer closes it */
};

/* Sends it whole, with the descriptor `gift` unless that is -1. Gives 0 or an errno. */
int greeting_say(int fd, int rank, struct token token, int gift);

/* Reads on, never past the greeting. Gives 0 once it is whole, EAGAIN before, or another errno.
 * After 0, the next call starts on the next greeting. */
int greeting_hear(int fd, struct hearing *hearing);

/* Whether it speaks this protocol and shows `token`, in a time that does not depend on either. */
bool greeting_shows(const struct greeting *greeting, struct token token);

#endif
