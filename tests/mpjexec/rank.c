/* Ranks for the launcher's tests. The first argument names the part to play. */
#include <mpj_error.h>
#include <pmi_client.h>

#include <poll.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

static struct pmi_client pmi;

static void require(int condition, const char *what)
{
    if (!condition) {
        fprintf(stderr, "rank %d: %s\n", pmi.rank, what);
        _exit(99);
    }
}

static void check(int result)
{
    require(result == MPJ_OK, mpj_last_error());
}

/* Every rank publishes the longest value allowed, and checks its neighbour's. */
static void exchange(void)
{
    char key[16], value[PMI_MAX_VALUE + 1], expected[sizeof value];
    int next = (pmi.rank + 1) % pmi.size;

    snprintf(key, sizeof key, "key-%d", pmi.rank);
    snprintf(value, sizeof value, "%0*d", PMI_MAX_VALUE, pmi.rank);
    check(pmi_put(&pmi, key, value));
    check(pmi_barrier(&pmi));
    snprintf(key, sizeof key, "key-%d", next);
    snprintf(expected, sizeof expected, "%0*d", PMI_MAX_VALUE, next);
    check(pmi_get(&pmi, key, value, sizeof value));
    require(strcmp(value, expected) == 0, "wrong value");
    printf("rank %d of %d, %d here\n", pmi.rank, pmi.size, pmi.ranks_on_host);
}

static void show_cpus(void)
{
    cpu_set_t own, launchers;

    require(sched_getaffinity(0, sizeof own, &own) == 0, "no mask");
    require(sched_getaffinity(pmi.launcher, sizeof launchers, &launchers) == 0, "no launcher");
    printf("rank %d has %d of %d: cpu %d\n", pmi.rank, CPU_COUNT(&own), CPU_COUNT(&launchers),
           sched_getcpu());
}

/* The last rank dies with status 3, and the others fail the moment that they notice. */
static void die_in_sight_of_peers(void)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    int fd = socket(AF_UNIX, SOCK_STREAM, 0), dies = pmi.rank == pmi.size - 1;

    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "test-%d", (int)pmi.launcher);
    if (dies)
        require(!bind(fd, (void *)&address, sizeof address) && !listen(fd, pmi.size), "listen");
    check(pmi_barrier(&pmi));
    if (!dies)
        require(!connect(fd, (void *)&address, sizeof address), "connect");
    check(pmi_barrier(&pmi));
    if (dies)
        _exit(3);
    poll(&(struct pollfd){.fd = fd, .events = POLLIN}, 1, -1);
    if (pmi.rank % 2)
        check(pmi_finalize(&pmi));
    _exit(1);
}

static void last_rank_skips_finalize(void)
{
    if (pmi.rank == pmi.size - 1)
        _exit(0);
}

static void last_rank_aborts(void)
{
    if (pmi.rank == pmi.size - 1)
        dprintf(pmi.fd, "cmd=abort exitcode=7\n");
    pause();
}

static void last_rank_hangs_up_and_lives_on(void)
{
    if (pmi.rank == pmi.size - 1) {
        pmi_abandon(&pmi);
        pause();
    }
    sleep(1);
    _exit(5);
}

/* Through stdio's block buffer, which cuts lines anywhere. */
static void print_lines(void)
{
    for (int line = 0; line < 2000; line++)
        printf("%d %d %0*d\n", pmi.rank, line, line % 1000 == 999 ? 1000000 : 1 + line % 97, 0);
}

int main(int argc, char **argv)
{
    static const struct {
        const char *name;
        void (*play)(void);
    } parts[] = {
        {"exchange", exchange},         {"cpus", show_cpus},
        {"die", die_in_sight_of_peers}, {"skip-finalize", last_rank_skips_finalize},
        {"abort", last_rank_aborts},    {"hang-up", last_rank_hangs_up_and_lives_on},
        {"lines", print_lines},
    };

    check(pmi_open(&pmi, 60000));
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++)
        if (argc == 2 && strcmp(argv[1], parts[i].name) == 0) {
            parts[i].play();
            check(pmi_finalize(&pmi));
            return 0;
        }
    require(0, "no such part");
}
