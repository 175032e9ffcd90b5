/* Invariant: a hearing holds at most one descriptor, however many the speaker sends. */
#include "greeting.h"

#include "socket.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum {
    PROTOCOL = 0x4d504a01
}; /* "MPJ" and a version */

union one_descriptor {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
};

int greeting_say(int fd, int rank, struct token token, int gift)
{
    struct greeting greeting = {PROTOCOL, rank, token};
    struct msghdr message = {.msg_iov = &(struct iovec){&greeting, sizeof greeting},
                             .msg_iovlen = 1};
    union one_descriptor control = {.bytes = {0}};

    if (gift >= 0) {
        control.header.cmsg_len = CMSG_LEN(sizeof gift);
        control.header.cmsg_level = SOL_SOCKET;
        control.header.cmsg_type = SCM_RIGHTS;
        memcpy(CMSG_DATA(&control.header), &gift, sizeof gift);
        message.msg_control = &control;
        message.msg_controllen = sizeof control;
    }
    /* A new socket always has room for so few bytes. */
    return sendmsg(fd, &message, MSG_NOSIGNAL) < 0 ? errno : 0;
}

static void keep_gift(struct hearing *hearing, struct msghdr *message)
{
    struct cmsghdr *header = CMSG_FIRSTHDR(message);

    if (!header || header->cmsg_level != SOL_SOCKET || header->cmsg_type != SCM_RIGHTS)
        return;
    if (hearing->gift >= 0)
        close(hearing->gift);
    memcpy(&hearing->gift, CMSG_DATA(header), sizeof hearing->gift);
}

int greeting_hear(int fd, struct hearing *hearing)
{
    struct iovec rest = {(char *)&hearing->greeting + hearing->size,
                         sizeof hearing->greeting - hearing->size};
    union one_descriptor control;
    /* Not the padded length, which has room for a second descriptor. */
    struct msghdr message = {.msg_iov = &rest,
                             .msg_iovlen = 1,
                             .msg_control = &control,
                             .msg_controllen = CMSG_LEN(sizeof(int))};
    ssize_t got = recvmsg(fd, &message, MSG_CMSG_CLOEXEC);

    if (got < 0)
        return xdev_socket_would_block() ? EAGAIN : errno;
    if (got == 0)
        return ECONNRESET;
    keep_gift(hearing, &message);
    if (message.msg_flags & MSG_CTRUNC)
        return EMFILE;
    hearing->size = (hearing->size + (size_t)got) % sizeof hearing->greeting;
    return hearing->size ? EAGAIN : 0;
}

bool greeting_shows(const struct greeting *greeting, struct token token)
{
    return !((greeting->protocol ^ PROTOCOL) | (greeting->token.high ^ token.high) |
             (greeting->token.low ^ token.low));
}
