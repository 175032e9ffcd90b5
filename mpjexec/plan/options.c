/* Reads the command line. Options end at the program's name; the rest is the program's own,
 * up to a lone ":", after which another program follows with its own -n. */
#include "plan/options.h"

#include "common.h"
#include "plan/hostfile.h"
#include "plan/settings_table.h"

#include <pmi_line.h>

#include <errno.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_SECONDS = 1000000000
};

static const char help[] =
    "Usage: mpjexec [OPTION]... -n N PROGRAM [ARGUMENT]... [: -n N PROGRAM [ARGUMENT]...]...\n"
    "Runs N ranks of each PROGRAM as one job.\n"
    "\n"
    "  -n N, -np N        the number of ranks; it may exceed the number of cores, and with\n"
    "                     hosts it defaults to their slots\n"
    "  --host A,B:2       the hosts to run on, each with its slots (1 if not given)\n"
    "  --hostfile FILE    the same, a host to a line\n"
    "  --ssh COMMAND      reaches the hosts, in place of ssh\n"
    "  -x NAME[=VALUE]    gives the ranks a variable; MPJ_* ones always go along\n"
    "  --label            starts each line of output with its rank\n"
    "  --bind core        gives each rank one core, in turn (the default is --bind none)\n"
    "  --keep-going       lets the other ranks go on when one fails\n"
    "  --timeout SECONDS  the time limit, at which it says where each rank waits\n"
    "  --trace FILE       writes a timeline of all calls and messages, for Perfetto\n"
    "  --settings         lists the settings and counters\n"
    "  --help             shows this text\n"
    "  --version          shows the version\n"
    "\n"
    "Standard input goes to rank 0. Output arrives in whole lines, of up to 1 MiB.\n"
    "When a rank fails the job ends, and mpjexec exits with that rank's status.\n"
    "On SIGUSR1 it says where each rank waits, and ends nothing.\n";

static const struct option long_options[] = {
    {"np", required_argument, NULL, 'n'},
    {"host", required_argument, NULL, 'H'},
    {"hosts", required_argument, NULL, 'H'},
    {"hostfile", required_argument, NULL, 'f'},
    {"machinefile", required_argument, NULL, 'f'},
    {"ssh", required_argument, NULL, 's'},
    {"label", no_argument, NULL, 'l'},
    {"bind", required_argument, NULL, 'b'},
    {"keep-going", no_argument, NULL, 'k'},
    {"timeout", required_argument, NULL, 'T'},
    {"trace", required_argument, NULL, 't'},
    {"settings", optional_argument, NULL, 'S'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

static _Noreturn void print_and_exit(const char *text)
{
    fputs(text, stdout);
    must(fflush(stdout), "print");
    exit(EXIT_SUCCESS);
}

static _Noreturn void print_settings_and_exit(const char *layout)
{
    if (layout && strcmp(layout, "markdown") != 0)
        die(STATUS_BAD_USAGE, "--settings takes \"markdown\" or nothing, not \"%s\"", layout);
    settings_table_print(layout != NULL);
    must(fflush(stdout), "print the settings");
    exit(EXIT_SUCCESS);
}

static int parse_ranks(const char *text)
{
    int ranks;

    if (!pmi_parse_int(text, &ranks) || ranks < 1)
        die(STATUS_BAD_USAGE, "-n takes a number of ranks, 1 or more, not \"%s\"", text);
    return ranks;
}

static double parse_seconds(const char *text)
{
    char *end;
    double seconds = strtod(text, &end);

    if (*end || !(seconds > 0 && seconds <= MOST_SECONDS))
        die(STATUS_BAD_USAGE,
            "--timeout takes a number of seconds, above 0 and up to %d, not \"%s\"", MOST_SECONDS,
            text);
    return seconds;
}

static bool parse_binding(const char *text)
{
    if (strcmp(text, "core") != 0 && strcmp(text, "none") != 0)
        die(STATUS_BAD_USAGE, "--bind takes \"core\" or \"none\", not \"%s\"", text);
    return strcmp(text, "core") == 0;
}

static void add_hosts(struct machines *machines, const char *list)
{
    struct hostfile_error error;
    int slots = machines->slots;

    if (!hostfile_parse_list(list, machines, &error))
        die(STATUS_BAD_USAGE, "--host, entry %d: %s", error.line, error.reason);
    if (machines->slots == slots)
        die(STATUS_BAD_USAGE, "--host names no host");
}

static void add_hostfile(struct machines *machines, const char *path)
{
    FILE *file = fopen(path, "re");
    char *text = allocate(MAX_HOSTFILE_BYTES + 1, 1);
    size_t size = file ? fread(text, 1, MAX_HOSTFILE_BYTES + 1, file) : 0;
    struct hostfile_error error;
    int slots = machines->slots;

    if (!file || ferror(file))
        die(STATUS_BAD_USAGE, "cannot read the hostfile %s: %s", path, strerror(errno));
    if (size > MAX_HOSTFILE_BYTES)
        die(STATUS_BAD_USAGE, "the hostfile %s is larger than %d MiB", path,
            MAX_HOSTFILE_BYTES >> 20);
    if (!hostfile_parse(text, size, machines, &error))
        die(STATUS_BAD_USAGE, "%s, line %d: %s", path, error.line, error.reason);
    if (machines->slots == slots)
        die(STATUS_BAD_USAGE, "the hostfile %s names no host", path);
    fclose(file);
    free(text);
}

/* A variable that is not set here is not set there either. */
static void add_export(char **exports, char *text)
{
    size_t length = strcspn(text, "=");

    if (!length)
        die(STATUS_BAD_USAGE, "-x takes NAME or NAME=VALUE, not \"%s\"", text);
    while (*exports)
        exports++;
    if (text[length])
        *exports = text;
    else if (getenv(text))
        must(asprintf(exports, "%s=%s", text, getenv(text)), "remember a variable");
}

static void apply(struct options *options, int option, const char *as_typed)
{
    switch (option) {
    case 'n':
        options->programs[options->program_count].ranks = parse_ranks(optarg);
        break;
    case 'H':
        add_hosts(&options->machines, optarg);
        break;
    case 'f':
        add_hostfile(&options->machines, optarg);
        break;
    case 's':
        options->ssh = optarg;
        break;
    case 'x':
        add_export(options->exports, optarg);
        break;
    case 'l':
        options->label = true;
        break;
    case 'b':
        options->bind_to_cores = parse_binding(optarg);
        break;
    case 'k':
        options->keep_going = true;
        break;
    case 'T':
        options->timeout = parse_seconds(optarg);
        break;
    case 't':
        options->trace = optarg;
        break;
    case 'S':
        print_settings_and_exit(optarg);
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

static void read_options(struct options *options, int argc, char **argv)
{
    for (;;) {
        const char *as_typed = argv[optind ? optind : 1];
        int option = getopt_long_only(argc, argv, "+:n:H:f:x:h", long_options, NULL);

        if (option == -1)
            return;
        apply(options, option, as_typed);
    }
}

/* `argv` starts one before the program's options. Gives the index of the ":" after it, or `argc`.
 */
static int read_program(struct options *options, int argc, char **argv)
{
    struct program *program = &options->programs[options->program_count];

    optind = 0;
    read_options(options, argc, argv);

    int end = optind;
    while (end < argc && strcmp(argv[end], ":") != 0)
        end++;
    if (end == optind)
        die(STATUS_BAD_USAGE, "no program to run; usage: mpjexec -n N PROGRAM [ARGUMENT]...");
    if (!program->ranks && !options->program_count && end == argc)
        program->ranks = options->machines.slots;
    if (!program->ranks)
        die(STATUS_BAD_USAGE, "say how many ranks to start, as in: mpjexec -n 2 %s", argv[optind]);
    if (program->ranks > MAX_RANKS - options->ranks)
        die(STATUS_BAD_USAGE, "a job can have at most %d ranks", MAX_RANKS);
    program->command = argv + optind;
    program->first_rank = options->ranks;
    options->ranks += program->ranks;
    options->program_count++;
    return end;
}

const struct options *options_parse(int argc, char **argv)
{
    static struct options options;

    options.programs = allocate((size_t)argc, sizeof *options.programs);
    options.exports = allocate((size_t)argc, sizeof *options.exports);
    for (int start = 0; start < argc;) {
        int end = start + read_program(&options, argc - start, argv + start);

        if (start)
            argv[start] = NULL;
        start = end;
    }
    if (options.machines.count && !machines_deal(&options.machines, options.ranks))
        die(STATUS_BAD_USAGE, "the hosts' max_slots leave no room for %d ranks", options.ranks);
    return &options;
}
