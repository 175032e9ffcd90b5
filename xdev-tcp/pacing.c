#include "pacing.h"

#include <linux/tcp.h>
#include <netinet/in.h>
#include <string.h>
#include <sys/socket.h>

enum {
    FAR_ROUND_TRIP_US = 1000,
    NAME_SIZE = 16
};

static char replaced[NAME_SIZE]; /* the host's algorithm; or "" */

void pacing_avoid(int fd)
{
    char algorithm[NAME_SIZE] = "";

    getsockopt(fd, IPPROTO_TCP, TCP_CONGESTION, algorithm, &(socklen_t){sizeof algorithm});
    if (!strncmp(algorithm, "bbr", 3) &&
        !setsockopt(fd, IPPROTO_TCP, TCP_CONGESTION, "reno", sizeof "reno"))
        memcpy(replaced, algorithm, sizeof replaced);
}

void pacing_restore_if_far(int fd)
{
    struct tcp_info info = {0};

    getsockopt(fd, IPPROTO_TCP, TCP_INFO, &info, &(socklen_t){sizeof info});
    if (*replaced && info.tcpi_min_rtt >= FAR_ROUND_TRIP_US)
        setsockopt(fd, IPPROTO_TCP, TCP_CONGESTION, replaced, sizeof replaced);
}
