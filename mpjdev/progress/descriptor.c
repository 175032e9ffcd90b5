#include "progress/descriptor.h"

#include "p2p/request.h"
#include "progress/progress.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/eventfd.h>

static int epoll_fd = -1, flag_fd = -1;
static bool raised;
static unsigned events_seen;

static bool watch(int fd)
{
    return !epoll_ctl(epoll_fd, EPOLL_CTL_ADD, fd, &(struct epoll_event){.events = EPOLLIN});
}

int descriptor_open(int *fd)
{
    /* Only the slow way out of the lock looks for news. */
    lock_end_bias();
    if (epoll_fd < 0) {
        epoll_fd = epoll_create1(EPOLL_CLOEXEC);
        flag_fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
        if (epoll_fd < 0 || flag_fd < 0 || !watch(flag_fd) ||
            !watch(uv_backend_fd(&progress.loop))) {
            mpj_set_error("cannot make a descriptor to watch: %s", strerror(errno));
            descriptor_close();
            return MPJ_ESYSTEM;
        }
        descriptor_raise();
    }
    *fd = epoll_fd;
    return MPJ_OK;
}

void descriptor_close(void)
{
    if (epoll_fd >= 0)
        close(epoll_fd);
    if (flag_fd >= 0)
        close(flag_fd);
    epoll_fd = flag_fd = -1;
}

bool descriptor_is_open(void)
{
    return epoll_fd >= 0;
}

void descriptor_raise(void)
{
    if (descriptor_is_open() && !raised)
        raised = !eventfd_write(flag_fd, 1);
}

void descriptor_raise_on_news(void)
{
    if (events_seen != request_pool.events)
        descriptor_raise();
}

void descriptor_lower(void)
{
    if (raised)
        eventfd_read(flag_fd, &(eventfd_t){0});
    raised = false;
    events_seen = request_pool.events;
}
