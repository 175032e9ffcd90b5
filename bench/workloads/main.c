/* Runs the cases named on the command line, each a workload and a size.
 * With none it only starts and finishes, which the race times from outside. */
#include "distance.h"
#include "sampler.h"
#include "survey/survey.h"

#include <err.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const struct workload workloads[] = {
    {"latency", run_fresh, 1, NULL, PAIR, "the name for fresh when SIZE is small"},
    {"fresh", run_fresh, 1, NULL, PAIR, "ping-pong of SIZE bytes, all written and all read"},
    {"unread", run_unread, 1, NULL, PAIR, "ping-pong of SIZE bytes that nobody touches"},
    {"buffer", run_buffer, 1, comm_buffer_new, PAIR, "fresh, building and reading a buffer"},
    {"lent", run_lent, 1, comm_buffer_new_lendable, PAIR, "fresh, by reserve, send and view"},
    {"column", run_column, ROW_SIZE, NULL, PAIR, "exchange of a fresh column of SIZE doubles"},
    {"rate", run_rate, RATE_WINDOW, NULL, PAIR, "windows of 64 messages of SIZE bytes"},
    {"match", run_match, sizeof(uint64_t), NULL, PAIR, "SIZE posted receives, met in reverse"},
    {"match-any", run_match_any_source, sizeof(uint64_t), NULL, PAIR, "match, from any source"},
    {"calls", run_calls, 1, NULL, PAIR, "one call of a send of SIZE bytes to oneself"},
    {"idle", run_idle, 1, NULL, CPU_SHARE, "CPU used while waiting SIZE milliseconds"},
    {"barrier", run_barrier, 1, NULL, COLLECTIVE, "barrier, which needs no SIZE"},
    {"allreduce", run_allreduce, 1, NULL, COLLECTIVE, "sum of SIZE bytes of doubles"},
    {"bcast", run_bcast, 1, NULL, COLLECTIVE, "broadcast of SIZE bytes, from each rank in turn"},
    {"alltoall", run_alltoall, PER_RANK, NULL, COLLECTIVE, "SIZE bytes from each rank to each"},
    {"heat", run_heat, 1, NULL, COLLECTIVE, "the heat equation on SIZE by SIZE cells"},
    {"sort", run_sort, sizeof(int64_t), NULL, COLLECTIVE, "a sample sort of SIZE keys a rank"},
    {"memory", run_memory, PER_RANK, NULL, MEMORY, "the largest PSS of a rank after all-to-alls"},
    {"footprint", run_footprint, PER_RANK, NULL, MEMORY, "the same after a barrier; SIZE is 8"},
};

enum {
    WORKLOAD_COUNT = sizeof workloads / sizeof *workloads
};

struct options {
    struct budget budget;
    bool in_buffers, threads;
    const char *folder;
};

static _Noreturn void exit_with_usage(int status)
{
    fputs("Run on two ranks, bound to cores, with: [OPTION]... WORKLOAD:SIZE...\n"
          "  -t MS      time for each case (100)\n"
          "  -s MS      time for each sample (10)\n"
          "  -l         list the survey's operations, which are workloads too\n"
          "  -b         run those operations on buffers\n"
          "  -m         allow threads\n"
          "  -f FOLDER  each rank reads more cases from FOLDER/RANK, such as a FIFO\n"
          "SIZE may end in K or M. Those from barrier on take any number of ranks:\n",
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

static struct options parse_options(int argc, char **argv)
{
    struct options options = {.budget = {.per_case = 100e3, .per_sample = 10e3}};

    for (int option; (option = getopt(argc, argv, "ht:s:bmlf:")) != -1;) {
        switch (option) {
        case 't':
            options.budget.per_case = 1e3 * (double)parse_number(optarg);
            break;
        case 's':
            options.budget.per_sample = 1e3 * (double)parse_number(optarg);
            break;
        case 'b':
            options.in_buffers = true;
            break;
        case 'm':
            options.threads = true;
            break;
        case 'f':
            options.folder = optarg;
            break;
        case 'l':
            survey_list();
            exit(EXIT_SUCCESS);
        default:
            exit_with_usage(option == 'h' ? EXIT_SUCCESS : EXIT_FAILURE);
        }
    }
    return options;
}

static void run_case(const char *label, const struct options *options)
{
    const char *colon = strchr(label, ':');
    size_t size = colon ? parse_number(colon + 1) : 1;

    for (const struct workload *each = workloads; each < workloads + WORKLOAD_COUNT; each++) {
        if (!label_names(label, each->name))
            continue;
        if ((each->kind == PAIR || each->kind == CPU_SHARE) && comm_size() != 2)
            errx(EXIT_FAILURE, "%s needs 2 ranks, not %d", label, comm_size());
        sample_case(label, each, size, options->budget);
        return;
    }
    if (strstr(label, "threads/") == label && !options->threads)
        errx(EXIT_FAILURE, "%s needs -m", label);
    if (survey_case(label, size, options->in_buffers, options->budget))
        return;
    warnx("'%s' is not WORKLOAD:SIZE", label);
    exit_with_usage(EXIT_FAILURE);
}

static void say_ready(void)
{
    comm_barrier();
    if (comm_rank() == 0)
        puts("ready");
    fflush(stdout);
}

/* Libraries connect on first use, and a short case may not reach every pair in its warm-up. */
static void meet_every_rank(void)
{
    int rank = comm_rank(), ranks = comm_size();
    double out = 0, in;

    for (int step = 1; step < ranks; step++)
        comm_sendrecv_items(&out, (rank + step) % ranks, &in, (rank + ranks - step) % ranks, 1,
                            COMM_DOUBLE);
}

/* Between cases every rank sleeps in a read, outside the library, so that several jobs can stay up
 * and take turns on the same cores. */
static void run_cases_as_asked(const struct options *options)
{
    char path[PATH_MAX], label[128];

    snprintf(path, sizeof path, "%s/%d", options->folder, comm_rank());
    FILE *asked = fopen(path, "re");

    if (!asked)
        err(EXIT_FAILURE, "%s", path);
    meet_every_rank();
    for (say_ready(); fscanf(asked, "%127s", label) == 1; say_ready())
        run_case(label, options);
    fclose(asked);
}

int main(int argc, char **argv)
{
    static char output[1 << 20];
    struct options options = parse_options(argc, argv);

    comm_init(options.threads);
    setvbuf(stdout, output, _IOFBF, sizeof output); /* one write for each case */
    if ((optind < argc || options.folder) && comm_size() == 2)
        distance_open();
    for (int i = optind; i < argc; i++)
        run_case(argv[i], &options);
    if (options.folder)
        run_cases_as_asked(&options);
    comm_finish();
    return EXIT_SUCCESS;
}
