/* mpjdump lists a saved buffer. It prints each section as soon as the library has found it sound,
 * so a damaged file shows all that comes before the damage. */
#include "input.h"
#include "values.h"

#include <mpjbuf_scan.h>

#include <err.h>
#include <getopt.h>
#include <stdio.h>
#include <stdlib.h>

static const char help[] =
    "Usage: mpjdump [--all] FILE\n"
    "Lists the sections and values of a saved buffer. FILE may be - for standard input.\n"
    "\n"
    "  --all       list long sections and blobs in full\n"
    "  --help      show this text\n"
    "  --version   show the version\n"
    "\n"
    "Bytes are shown in hex, and floating-point numbers with enough digits to read back exactly.\n"
    "The exit status is 0 for a sound file, 1 for a damaged one, and 2 for any other trouble.\n";

static const struct option long_options[] = {
    {"all", no_argument, NULL, 'a'},
    {"help", no_argument, NULL, 'h'},
    {"version", no_argument, NULL, 'V'},
    {0},
};

struct options {
    const char *path;
    bool all;
};

static void flush_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout))
        err(STATUS_TROUBLE, "standard output");
}

static struct options parse_options(int argc, char **argv)
{
    struct options options = {0};

    for (int option; (option = getopt_long(argc, argv, "h", long_options, NULL)) != -1;) {
        if (option == '?')
            errx(STATUS_TROUBLE, "see mpjdump --help");
        if (option != 'a') {
            fputs(option == 'h' ? help : "mpjdump " MPJ_VERSION "\n", stdout);
            flush_output();
            exit(EXIT_SUCCESS);
        }
        options.all = true;
    }
    if (argc - optind != 1)
        errx(STATUS_TROUBLE, "name one file, not %d; usage: mpjdump [--all] FILE", argc - optind);
    options.path = argv[optind];
    return options;
}

static void list_section(const struct input *input, const mpjbuf_scan_t *scan, bool all)
{
    mpjbuf_header_t header = scan->header;
    bool big_endian = (MPJBUF_HOST_ORDER == MPJBUF_BIG_ENDIAN) != header.foreign;
    mpjbuf_t *buf;

    printf("section %zu at byte %zu: %zu %s, %s-endian\n", scan->sections - 1, scan->start,
           header.count, mpjbuf_type_name(header.type), big_endian ? "big" : "little");
    if (mpjbuf_open(input->bytes + scan->start, scan->end - scan->start, &buf) != MPJ_OK ||
        values_print(buf, header.type, all) != MPJ_OK)
        errx(STATUS_TROUBLE, "%s: %s", input->name, mpj_last_error());
    mpjbuf_free(buf);
}

static int list_sections(const struct input *input, bool all)
{
    mpjbuf_scan_t scan = {0};

    while (scan.end < input->size) {
        if (mpjbuf_scan_section(input->bytes, input->size, &scan) != MPJ_OK) {
            flush_output();
            warnx("%s: %s", input->name, mpj_last_error());
            warnx("%zu of its %zu bytes are sound", scan.end, input->size);
            return STATUS_DAMAGED;
        }
        list_section(input, &scan, all);
    }
    printf("%zu section%s, %zu bytes\n", scan.sections, scan.sections == 1 ? "" : "s", input->size);
    flush_output();
    return EXIT_SUCCESS;
}

int main(int argc, char **argv)
{
    struct options options = parse_options(argc, argv);
    struct input input = input_load(options.path);
    int status = list_sections(&input, options.all);

    input_free(&input);
    return status;
}
