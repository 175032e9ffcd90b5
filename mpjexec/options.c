/* Reads the command line. Options end at the program's name; the rest is the program's own. */
#include "options.h"

#include "common.h"

#include <pmi_line.h>

#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char help[] =
    "Usage: mpjexec -n N [OPTION]... PROGRAM [ARGUMENT]...\n"
    "Runs N ranks of PROGRAM as one job.\n"
    "\n"
    "  -n N, -np N   the number of ranks; it may exceed the number of cores\n"
    "  --bind core   give each rank one core, in turn (the default is --bind none)\n"
    "  --help        show this text\n"
    "  --version     show the version\n"
    "\n"
    "Standard input goes to rank 0. Output arrives in whole lines, of up to 1 MiB.\n"
    "When a rank fails the job ends, and mpjexec exits with that rank's status.\n";

static const struct option long_options[] = {
    {"np", required_argument, NULL, 'n'},
    {"bind", required_argument, NULL, 'b'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static _Noreturn void print_and_exit(const char *text)
{
    fputs(text, stdout);
    exit(EXIT_SUCCESS);
}

static int parse_ranks(const char *text)
{
    int ranks;

    if (!pmi_parse_int(text, &ranks) || ranks < 1)
        die(STATUS_BAD_USAGE, "-n takes a number of ranks, 1 or more, not \"%s\"", text);
    return ranks;
}

static bool parse_binding(const char *text)
{
    if (strcmp(text, "core") != 0 && strcmp(text, "none") != 0)
        die(STATUS_BAD_USAGE, "--bind takes \"core\" or \"none\", not \"%s\"", text);
    return strcmp(text, "core") == 0;
}

static void apply(struct options *options, int option, const char *as_typed)
{
    switch (option) {
    case 'n':
        options->ranks = parse_ranks(optarg);
        break;
    case 'b':
        options->bind_to_cores = parse_binding(optarg);
        break;
    case 'h':
        print_and_exit(help);
    case 'V':
        print_and_exit("mpjexec " MPJ_VERSION "\n");
    case ':':
        die(STATUS_BAD_USAGE, "%s needs a value; see mpjexec --help", as_typed);
    default:
        die(STATUS_BAD_USAGE, "unknown option %s; see mpjexec --help", as_typed);
    }
}

struct options options_parse(int argc, char **argv)
{
    struct options options = {0};

    for (;;) {
        const char *as_typed = argv[optind];
        int option = getopt_long_only(argc, argv, "+:n:h", long_options, NULL);

        if (option == -1)
            break;
        apply(&options, option, as_typed);
    }
    if (optind == argc)
        die(STATUS_BAD_USAGE, "no program to run; usage: mpjexec -n N PROGRAM [ARGUMENT]...");
    if (options.ranks == 0)
        die(STATUS_BAD_USAGE, "say how many ranks to start, as in: mpjexec -n 2 %s", argv[optind]);
    options.command = argv + optind;
    return options;
}
