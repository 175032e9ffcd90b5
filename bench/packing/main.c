/* Times packing and unpacking on one core, for the cases named on the command line.
 * Invariant: a time is printed only after its result has been checked. */
#include "../workloads/clock.h"
#include "methods.h"

#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    SAMPLES = 3
};

static _Noreturn void exit_with_usage(int status)
{
    fputs("Run with: [-t MS] CASE...\n"
          "  -t MS  time for each method in each direction (30)\n"
          "The cases, where T is byte, float or double:\n"
          "  region:T:BLOCK:EXTENTxSTRIDE...  outermost first, as in region:float:1:4x10:3x2\n"
          "  indexed:T:COUNT:BOUND            random indexes below BOUND\n"
          "  contiguous:T:COUNT               beside memcpy\n"
          "  swapped:T:COUNT                  in a big-endian message\n"
          "  singles:T:COUNT                  a call for each element\n"
          "  structs:COUNT                    of an int32, a double and three floats\n"
          "  sections:T:BLOCK:COUNT           a section for each block\n"
          "  -                                read cases from standard input, one a line\n",
          stderr);
    exit(status);
}

/* Returns the microseconds for each method in each direction. */
static double parse_options(int argc, char **argv)
{
    double budget = 30e3;

    for (int option; (option = getopt(argc, argv, "ht:")) != -1;) {
        if (option != 't')
            exit_with_usage(option == 'h' ? EXIT_SUCCESS : EXIT_FAILURE);
        budget = 1e3 * strtod(optarg, NULL);
    }
    if (optind == argc || !(budget > 0))
        exit_with_usage(EXIT_FAILURE);
    return budget;
}

/* The last one allowed, so that every contender takes the same. */
static void pin_to_a_core(void)
{
    cpu_set_t cores;

    if (sched_getaffinity(0, sizeof cores, &cores) != 0)
        err(EXIT_FAILURE, "cannot list the cores");
    for (size_t core = 0; CPU_COUNT(&cores) > 1; core++)
        CPU_CLR(core, &cores);
    if (sched_setaffinity(0, sizeof cores, &cores) != 0)
        err(EXIT_FAILURE, "cannot keep to one core");
}

static double time_repeats(step_fn *step, const struct job *job, size_t repeats)
{
    double start = now_us();

    for (size_t i = 0; i < repeats; i++)
        step(job);
    return now_us() - start;
}

/* Half of the budget warms up, while finding how many repeats fill a sample. */
static double median_cost(step_fn *step, const struct job *job, double budget)
{
    double deadline = now_us() + budget / 2;
    double times[SAMPLES];
    size_t repeats = 1;

    do {
        double elapsed = time_repeats(step, job, repeats);

        repeats = (size_t)((double)repeats * budget / (2 * SAMPLES) / (elapsed + 0.1)) + 1;
    } while (now_us() < deadline);
    for (int i = 0; i < SAMPLES; i++)
        times[i] = time_repeats(step, job, repeats);
    return median_time(times, SAMPLES) / (double)repeats;
}

static void run_method(const struct method *method, struct job *job, double budget)
{
    library_open(job);
    double packing = median_cost(method->pack, job, budget);
    double unpacking = median_cost(method->unpack, job, budget);

    method->read_back(job);
    job_check_flat(job, method->name);
    job_check_target(job, method->name);
    library_close();
    printf("%-36s %-10s pack %10.4f us  unpack %10.4f us\n", job->label, method->name, packing,
           unpacking);
}

static void run_case(const char *label, double budget)
{
    struct job job = job_open(label);

    for (const struct method *method = methods; method->name; method++)
        if (method->kind == job.kind)
            run_method(method, &job, budget);
    job_close(&job);
}

/* A blank line ends each answer, so that the race can pass the core to the next contender. */
static void serve_cases(double budget)
{
    for (char label[256]; scanf("%255s", label) == 1;) {
        run_case(label, budget);
        putchar('\n');
        fflush(stdout);
    }
}

int main(int argc, char **argv)
{
    double budget = parse_options(argc, argv);

    library_init();
    pin_to_a_core();
    for (int i = optind; i < argc; i++) {
        if (strcmp(argv[i], "-") == 0)
            serve_cases(budget);
        else
            run_case(argv[i], budget);
    }
    library_finish();
    return EXIT_SUCCESS;
}
