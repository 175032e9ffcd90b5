/* Near TCP links do without BBR, and nothing else changes. */
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <pacing.h>
#include <stdbool.h>
#include <suite.h>
#include <unistd.h>

static bool choose(int fd, const char *algorithm)
{
    return !setsockopt(fd, IPPROTO_TCP, TCP_CONGESTION, algorithm, (socklen_t)strlen(algorithm));
}

static const char *algorithm_of(int fd)
{
    static char name[16];

    ck_assert(!getsockopt(fd, IPPROTO_TCP, TCP_CONGESTION, name, &(socklen_t){sizeof name}));
    return name;
}

TEST(only_bbr_is_replaced_and_only_a_far_link_gets_it_back)
{
    struct sockaddr_in place = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    int near = socket(AF_INET, SOCK_STREAM, 0), far = socket(AF_INET, SOCK_STREAM, 0);
    int listener = socket(AF_INET, SOCK_STREAM, 0);

    if (!choose(near, "bbr") || !choose(far, "bbr") || !choose(listener, "cubic")) {
        suite_skip("this user may not choose both BBR and CUBIC");
        return;
    }
    pacing_avoid(near);
    pacing_avoid(far);
    pacing_avoid(listener);
    ck_assert_str_eq(algorithm_of(near), "reno");
    ck_assert_str_eq(algorithm_of(far), "reno");
    ck_assert_str_eq(algorithm_of(listener), "cubic");

    /* With no round trip measured, it counts as far. */
    pacing_restore_if_far(far);
    ck_assert_str_eq(algorithm_of(far), "bbr");

    ck_assert(!bind(listener, (struct sockaddr *)&place, sizeof place) && !listen(listener, 1));
    ck_assert(!getsockname(listener, (struct sockaddr *)&place, &(socklen_t){sizeof place}));
    ck_assert(!connect(near, (struct sockaddr *)&place, sizeof place));
    /* On a busy machine one round trip may be slow, but not the least of many. */
    for (int other = accept(listener, NULL, NULL), i = 0; i < 100; i++) {
        char byte = 0;

        ck_assert(write(near, &byte, 1) == 1 && read(other, &byte, 1) == 1);
        ck_assert(write(other, &byte, 1) == 1 && read(near, &byte, 1) == 1);
    }
    pacing_restore_if_far(near);
    ck_assert_str_eq(algorithm_of(near), "reno");
}
