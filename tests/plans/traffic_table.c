/* Prints the table of messages and bytes in docs/collectives.md. */
#include "walker.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    RANKS = 4096,
    PER_HOST = 64,
    MIB = 1 << 20
};

static const struct row {
    enum call_kind kind;
    size_t bytes;
} rows[] = {
    {CALL_BARRIER, 0},      {CALL_BCAST, 8},           {CALL_BCAST, 4 * MIB},
    {CALL_GATHER, 8},       {CALL_SCATTER, 8},         {CALL_ALLGATHER, 8},
    {CALL_ALLTOALL, 8},     {CALL_REDUCE, 8},          {CALL_ALLREDUCE, 8},
    {CALL_ALLREDUCE, 8192}, {CALL_ALLREDUCE, 4 * MIB}, {CALL_REDUCE_SCATTER, 8},
    {CALL_SCAN, 8},
};

static void print_row(struct row row)
{
    struct traffic traffic;
    const char *trouble = walk_dry(row.kind, (struct placement){RANKS, PER_HOST},
                                   row.bytes / sizeof(double), &traffic);

    if (trouble) {
        fprintf(stderr, "%s: %s\n", call_name(row.kind), trouble);
        exit(EXIT_FAILURE);
    }
    printf("| %s | %zu | %zu | %.1f | %zu | %zu | %zu | %.1f | %zu |\n", call_name(row.kind),
           row.bytes, traffic.depth, (double)traffic.messages / RANKS, traffic.most_messages,
           traffic.bytes / RANKS, traffic.most_bytes,
           (double)traffic.crossing_messages * PER_HOST / RANKS,
           traffic.crossing_bytes * PER_HOST / RANKS);
}

int main(void)
{
    puts("| collective | bytes | depth | messages a rank | most | bytes a rank | most | messages "
         "out of a host | bytes out of a host |");
    puts("|---|---|---|---|---|---|---|---|---|");
    for (size_t i = 0; i < sizeof rows / sizeof *rows; i++)
        print_row(rows[i]);
    return EXIT_SUCCESS;
}
