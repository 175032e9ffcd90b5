/* Runs the cases named on the command line, each a workload and a size, on two ranks.
 * With none it only starts and finishes, which the race times from outside. */
#include "distance.h"
#include "sampler.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct workload workloads[] = {
    {"latency", run_fresh, 1, NULL, false, "the name for fresh when SIZE is small"},
    {"fresh", run_fresh, 1, NULL, false, "ping-pong of SIZE bytes, all written and all read"},
    {"unread", run_unread, 1, NULL, false, "ping-pong of SIZE bytes that nobody touches"},
    {"buffer", run_buffer, 1, comm_buffer_new, false, "fresh, building and reading a buffer"},
    {"lent", run_lent, 1, comm_buffer_new_lendable, false, "fresh, by reserve, send and view"},
    {"column", run_column, ROW_SIZE, NULL, false, "exchange of a fresh column of SIZE doubles"},
    {"rate", run_rate, RATE_WINDOW, NULL, false, "windows of 64 messages of SIZE bytes"},
    {"match", run_match, sizeof(uint64_t), NULL, false, "SIZE posted receives, met in reverse"},
    {"match-any", run_match_any_source, sizeof(uint64_t), NULL, false, "match, from any source"},
    {"idle", run_idle, 1, NULL, true, "CPU used while waiting SIZE milliseconds"},
};

enum {
    WORKLOAD_COUNT = sizeof workloads / sizeof *workloads
};

static _Noreturn void exit_with_usage(int status)
{
    fputs("Run on two ranks, bound to cores, with: [-t MS] [-s MS] WORKLOAD:SIZE...\n"
          "  -t MS      time for each case (100)\n"
          "  -s MS      time for each sample (10)\n"
          "SIZE may end in K or M. The workloads:\n",
          stderr);
    for (size_t i = 0; i < WORKLOAD_COUNT; i++)
        fprintf(stderr, "  %-10s %s\n", workloads[i].name, workloads[i].summary);
    exit(status);
}

static size_t parse_number(const char *text)
{
    char *end;
    size_t number = strtoul(text, &end, 10);
    size_t scale = *end == 'K' ? 1 << 10 : *end == 'M' ? 1 << 20 : 1;

    if (end[scale > 1] != '\0' || number == 0 || number > INT_MAX / scale)
        errx(EXIT_FAILURE, "'%s' is not a number from 1 to %d", text, INT_MAX);
    return number * scale;
}

static struct budget parse_options(int argc, char **argv)
{
    struct budget budget = {.per_case = 100e3, .per_sample = 10e3};

    for (int option; (option = getopt(argc, argv, "ht:s:")) != -1;) {
        if (option == 't')
            budget.per_case = 1e3 * (double)parse_number(optarg);
        else if (option == 's')
            budget.per_sample = 1e3 * (double)parse_number(optarg);
        else
            exit_with_usage(option == 'h' ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    return budget;
}

static void run_case(const char *label, struct budget budget)
{
    for (size_t i = 0; i < WORKLOAD_COUNT; i++) {
        size_t length = strlen(workloads[i].name);

        if (strncmp(label, workloads[i].name, length) == 0 && label[length] == ':') {
            sample_case(label, &workloads[i], parse_number(label + length + 1), budget);
            return;
        }
    }
    warnx("'%s' is not WORKLOAD:SIZE", label);
    exit_with_usage(EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    static char output[1 << 20];
    struct budget budget = parse_options(argc, argv);

    comm_init();
    if (comm_size() != 2)
        exit_with_usage(EXIT_FAILURE);
    setvbuf(stdout, output, _IOFBF, sizeof output); /* one write for each case */
    if (optind < argc)
        distance_open();
    for (int i = optind; i < argc; i++)
        run_case(argv[i], budget);
    comm_finish();
    return EXIT_SUCCESS;
}
