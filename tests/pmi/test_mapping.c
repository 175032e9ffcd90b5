/* PMI_process_mapping. */
#include <pmi_mapping.h>
#include <suite.h>

#include <stdio.h>

enum {
    MAX_RANKS = 200
};

TEST(a_short_pattern_repeats)
{
    ck_assert_int_eq(pmi_ranks_on_host("(vector,(0,1,1))", 1, 2), 2);
    ck_assert_int_eq(pmi_ranks_on_host("(vector,(0,2,2))", 4, 7), 4);
    ck_assert_int_eq(pmi_ranks_on_host("(vector,(0,2,2))", 6, 7), 3);
}

TEST(a_mapping_that_is_not_understood_puts_every_rank_on_this_host)
{
    static const char *const mappings[] = {"",
                                           "(vector)",
                                           "(vector,(0,0,1))",
                                           "(vector,(0,2,-1))",
                                           "(vector,(0,2,1)",
                                           "(vector,(0,2,99999999999999999999))"};

    for (size_t i = 0; i < COUNT_OF(mappings); i++)
        ck_assert_int_eq(pmi_ranks_on_host(mappings[i], 0, 6), 6);
}

/* Writes a random mapping, and the host of each rank in one turn of it; returns their number. */
static int deal(uint64_t *seed, char *text, int hosts[MAX_RANKS])
{
    int dealt = 0;

    text = stpcpy(text, "(vector");
    for (uint64_t blocks = 1 + random_below(seed, 4); blocks > 0; blocks--) {
        int first = (int)random_below(seed, 4), count = 1 + (int)random_below(seed, 4);
        int each = 1 + (int)random_below(seed, 4);

        text += sprintf(text, ",(%d,%d,%d)", first, count, each);
        for (int i = 0; i < count * each; i++)
            hosts[dealt++] = first + i / each;
    }
    stpcpy(text, ")");
    return dealt;
}

TEST(random_mappings_count_as_dealing_ranks_one_by_one_does)
{
    uint64_t seed = 2;

    for (int round = 0; round < 5000; round++) {
        char text[64];
        int hosts[MAX_RANKS] = {0}, period = deal(&seed, text, hosts), expected = 0;
        int size = 1 + (int)random_below(&seed, MAX_RANKS);
        int rank = (int)random_below(&seed, (uint64_t)size);

        for (int other = period; other < size; other++)
            hosts[other] = hosts[other - period];
        for (int other = 0; other < size; other++)
            expected += hosts[other] == hosts[rank];
        ck_assert_int_eq(pmi_ranks_on_host(text, rank, size), expected);

        text[random_below(&seed, strlen(text))] = "(),-09 "[random_below(&seed, 7)];
        int damaged = pmi_ranks_on_host(text, rank, size);
        ck_assert(damaged >= 1 && damaged <= size);
    }
}
