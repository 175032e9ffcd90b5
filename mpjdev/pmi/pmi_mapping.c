/* A mapping is "(vector,(first host,hosts,ranks each),...)". Its blocks deal out ranks in order,
 * and start again from the first block while ranks remain. */
#include "pmi_mapping.h"

#include "pmi_line.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

struct block {
    long long first_host, hosts, ranks_each;
};

struct mapping {
    struct block blocks[PMI_VALUE_SIZE / 8]; /* a block takes at least 8 characters */
    size_t count;
};

static bool skip(const char **text, const char *expected)
{
    if (strncmp(*text, expected, strlen(expected)) != 0)
        return false;
    *text += strlen(expected);
    return true;
}

static bool read_number(const char **text, long long least, long long *number)
{
    const char *start = *text;
    char *end;

    *number = strtoll(start, &end, 10);
    *text = end;
    return end != start && *number >= least && *number <= INT_MAX;
}

static bool read_block(const char **text, struct block *block)
{
    return skip(text, ",(") && read_number(text, 0, &block->first_host) && skip(text, ",") &&
           read_number(text, 1, &block->hosts) && skip(text, ",") &&
           read_number(text, 1, &block->ranks_each) && skip(text, ")");
}

static bool read_mapping(const char *text, struct mapping *mapping)
{
    const size_t capacity = sizeof mapping->blocks / sizeof *mapping->blocks;

    if (!skip(&text, "(vector"))
        return false;
    for (mapping->count = 0; strcmp(text, ")") != 0; mapping->count++)
        if (mapping->count == capacity || !read_block(&text, &mapping->blocks[mapping->count]))
            return false;
    return mapping->count > 0;
}

static long long host_of(const struct mapping *mapping, long long rank)
{
    for (size_t i = 0;; i = (i + 1) % mapping->count) {
        const struct block *block = &mapping->blocks[i];

        if (rank < block->hosts * block->ranks_each)
            return block->first_host + rank / block->ranks_each;
        rank -= block->hosts * block->ranks_each;
    }
}

static int count_on_host(const struct mapping *mapping, long long host, long long size)
{
    long long count = 0;

    for (size_t i = 0; size > 0; i = (i + 1) % mapping->count) {
        const struct block *block = &mapping->blocks[i];
        long long position = host - block->first_host;

        if (position >= 0 && position < block->hosts) {
            long long left = size - position * block->ranks_each;

            if (left > 0)
                count += left < block->ranks_each ? left : block->ranks_each;
        }
        size -= block->hosts * block->ranks_each;
    }
    return (int)count;
}

int pmi_ranks_on_host(const char *mapping, int rank, int size)
{
    struct mapping parsed;

    if (!read_mapping(mapping, &parsed))
        return size;
    return count_on_host(&parsed, host_of(&parsed, rank), size);
}

int pmi_host_of(const char *mapping, int rank)
{
    struct mapping parsed;

    return read_mapping(mapping, &parsed) ? (int)(host_of(&parsed, rank) % INT_MAX) : 0;
}
