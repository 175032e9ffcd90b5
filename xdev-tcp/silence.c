/* Reads what the kernel has counted for the socket, and sends nothing itself. */
#include "silence.h"

#include <linux/sockios.h>
#include <linux/tcp.h>
#include <netinet/in.h>
#include <sys/ioctl.h>
#include <sys/param.h>

static struct tcp_info info_of(int fd)
{
    struct tcp_info info = {0};

    getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    return info;
}

/* It takes over the count from keepalive, whose probes may have gone unanswered for a while. */
void silence_watch(struct silence *silence, int fd)
{
    struct tcp_info info = info_of(fd);

    *silence =
        (struct silence){true, info.tcpi_segs_in,
                         (int)(MIN(info.tcpi_last_ack_recv, info.tcpi_last_data_recv) / 1000)};
}

void silence_tick(struct silence *silence, int fd)
{
    uint32_t segments = info_of(fd).tcpi_segs_in;
    int unacknowledged = 0;

    ioctl(fd, SIOCOUTQ, &unacknowledged);
    silence->is_watched = unacknowledged > 0;
    silence->seconds =
        silence->is_watched && segments == silence->segments ? silence->seconds + 1 : 0;
    silence->segments = segments;
}
