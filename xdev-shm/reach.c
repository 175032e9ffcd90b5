/* Invariant: every copy first finds the peer's cookie under its pid, because a pid may come from
 * another namespace, or have passed to a stranger since the peer died. */
#include "reach.h"

#include <errno.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/uio.h>

void reach_allow(pid_t launcher)
{
    /* Fails harmlessly without Yama. Process 1's descendants would be everyone. */
    if (launcher > 1)
        prctl(PR_SET_PTRACER, (unsigned long)launcher, 0, 0, 0);
}

struct reach reach_new(int socket, const struct segment_header *header)
{
    struct ucred peer = {0};

    getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &(socklen_t){sizeof peer});
    return (struct reach){peer.pid, header};
}

/* Reads the cookie, and `size` more bytes in the same call. */
static bool read_with_cookie(struct reach *reach, void *here, uint64_t there, size_t size)
{
    uint64_t cookie = 0;
    struct iovec local[] = {{&cookie, sizeof cookie}, {here, size}};
    struct iovec remote[] = {{(void *)(uintptr_t)reach->header->cookie_address, sizeof cookie},
                             {(void *)(uintptr_t)there, size}};
    ssize_t got = process_vm_readv(reach->pid, local, 2, remote, 2, 0);

    if (got < (ssize_t)sizeof cookie || cookie != reach->header->cookie)
        reach->pid = 0;
    return reach->pid && (size_t)got == sizeof cookie + size;
}

static bool write_after_cookie(struct reach *reach, void *here, uint64_t there, size_t size)
{
    if (!read_with_cookie(reach, NULL, 0, 0))
        return false;

    ssize_t written = process_vm_writev(reach->pid, &(struct iovec){here, size}, 1,
                                        &(struct iovec){(void *)(uintptr_t)there, size}, 1, 0);
    if (written < 0 && errno != EFAULT)
        reach->pid = 0;
    return written == (ssize_t)size;
}

bool reach_copy(struct reach *reach, enum xdev_direction direction, void *here, uint64_t there,
                size_t size)
{
    if (!reach->pid || !size)
        return reach->pid;
    return direction == XDEV_TO_PEER ? write_after_cookie(reach, here, there, size)
                                     : read_with_cookie(reach, here, there, size);
}
