/* Answers, and the search for a deadlock in them. */
#include <inquiry/deadlock.h>
#include <pmi_inquiry.h>
#include <suite.h>

#include <stdarg.h>
#include <stdio.h>

enum {
    MOST_RANKS = 11,
    MOST_WAITS = 2,
    MOST_REQUESTS = 3,
};

struct model_wait {
    enum needs needs;
    int count;
    unsigned ranks[MOST_REQUESTS]; /* a bit for each */
};

struct model {
    int count; /* 0 for a rank that moves */
    struct model_wait waits[MOST_WAITS];
};

__attribute__((format(printf, 3, 4))) static void say(struct answer *answer, int size,
                                                      const char *format, ...)
{
    char text[PMI_MAX_LINE];
    struct pmi_line line;
    va_list values;

    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);
    if (!pmi_line_parse(&line, text))
        ck_abort_msg("no PMI line: %s", format);
    answer_take(answer, &line, size);
}

static int below(uint64_t *seed, int bound)
{
    return (int)random_below(seed, (uint64_t)bound);
}

static void invent_wait(uint64_t *seed, int size, struct model_wait *wait, struct answer *answer)
{
    static const char *const words[] = {"all", "any", "none"};

    wait->needs = below(seed, 20) ? (enum needs)below(seed, 2) : NEEDS_NONE;
    wait->count = below(seed, 20) ? 1 + below(seed, MOST_REQUESTS) : 0;
    say(answer, size, "cmd=mpj_wait id=1 needs=%s text=waits", words[wait->needs]);
    for (int i = 0; i < wait->count; i++) {
        int first = below(seed, size),
            last = below(seed, 2) ? first : first + below(seed, size - first);
        int other = below(seed, 4) ? first : below(seed, size);

        wait->ranks[i] = ((2U << last) - (1U << first)) | 1U << other;
        say(answer, size, "cmd=mpj_awaits ranks=%d-%d,%d", first, last, other);
    }
}

static bool can_end(const struct model_wait *wait, unsigned movers)
{
    int ending = 0;

    for (int i = 0; i < wait->count; i++)
        ending += (wait->ranks[i] & movers) != 0;
    return wait->needs == NEEDS_NONE || ending == wait->count ||
           (wait->needs == NEEDS_ANY && ending > 0);
}

static unsigned naive_movers(const struct model *models, int size)
{
    unsigned movers = 0;

    for (int pass = 0; pass < size; pass++)
        for (int rank = 0; rank < size; rank++)
            for (int i = 0; i < MOST_WAITS; i++)
                if (!models[rank].count ||
                    (i < models[rank].count && can_end(&models[rank].waits[i], movers)))
                    movers |= 1U << rank;
    return movers;
}

static bool waits_in_vain_for(const struct model *model, int other, unsigned movers)
{
    for (const struct model_wait *wait = model->waits; wait < model->waits + model->count; wait++)
        for (int i = 0; i < wait->count; i++)
            if (wait->ranks[i] >> other & 1 && !(wait->ranks[i] & movers))
                return true;
    return false;
}

static bool agrees(const struct deadlock *found, const struct model *models, int size)
{
    unsigned movers = naive_movers(models, size), seen = movers;
    bool right = found->stuck_count == size - __builtin_popcount(movers) &&
                 !found->stuck_count == !found->cycle_length;

    for (int rank = 0; rank < size; rank++)
        right &= found->stuck[rank] == !(movers >> rank & 1);
    for (int i = 0; i < found->cycle_length; i++) {
        int rank = found->cycle[i], next = found->cycle[(i + 1) % found->cycle_length];

        right &= !(seen >> rank & 1) && rank >= found->cycle[0] &&
                 waits_in_vain_for(&models[rank], next, movers);
        seen |= 1U << rank;
    }
    return right;
}

TEST(the_stuck_ranks_and_their_cycle_agree_with_a_naive_search)
{
    uint64_t seed = 7;
    int partly_stuck = 0, free_jobs = 0;

    for (int round = 0; round < 20000; round++) {
        int size = 1 + below(&seed, MOST_RANKS);
        struct model models[MOST_RANKS] = {0};
        struct answer answers[MOST_RANKS] = {0};
        const struct answer *still[MOST_RANKS] = {0};

        for (int rank = 0; rank < size; rank++) {
            models[rank].count = below(&seed, 12) ? 1 + !below(&seed, 4) : 0;
            for (int i = 0; i < models[rank].count; i++)
                invent_wait(&seed, size, &models[rank].waits[i], &answers[rank]);
            still[rank] = models[rank].count ? &answers[rank] : NULL;
        }

        struct deadlock found = deadlock_find(still, size);

        if (!agrees(&found, models, size))
            ck_abort_msg("round %d", round);
        partly_stuck += found.stuck_count > 0 && found.stuck_count < size;
        free_jobs += found.stuck_count == 0;
        deadlock_free(&found);
        for (int rank = 0; rank < size; rank++)
            answer_free(&answers[rank]);
    }
    ck_assert(partly_stuck > 1000 && free_jobs > 1000);
}

/* A search that passed over all ranks for each one that it freed would meet the time limit. */
TEST(a_long_chain_of_wildcards_is_freed_from_its_far_end)
{
    enum {
        SIZE = 100000
    };
    static struct answer answers[SIZE];
    static const struct answer *still[SIZE];

    for (int rank = 0; rank < SIZE - 1; rank++) {
        say(&answers[rank], SIZE, "cmd=mpj_wait id=1 needs=all text=waits");
        say(&answers[rank], SIZE, "cmd=mpj_awaits ranks=0-%d", rank + 1);
        still[rank] = &answers[rank];
    }

    struct deadlock found = deadlock_find(still, SIZE);

    ck_assert_int_eq(found.stuck_count, 0);
    deadlock_free(&found);
}

static struct answer answer_with(const char *id, const char *line, int times)
{
    struct answer answer = {0};

    say(&answer, 4, "cmd=mpj_wait id=%s needs=all text=waits", id);
    while (times-- > 0)
        say(&answer, 4, "%s", line);
    say(&answer, 4, "cmd=mpj_answered busy=0");
    return answer;
}

static bool stands_still(const char *id, const char *line, int times)
{
    struct answer earlier = answer_with("1.0", line, times), later = answer_with(id, line, times);
    bool still = answers_stand_still(&earlier, &later);

    answer_free(&earlier);
    answer_free(&later);
    return still;
}

TEST(a_wait_that_got_further_does_not_stand_still)
{
    ck_assert(stands_still("1.0", "cmd=mpj_awaits ranks=0,2-3", 1));
    ck_assert(!stands_still("1.1", "cmd=mpj_awaits ranks=0,2-3", 1));
}

TEST(a_garbled_or_endless_answer_proves_nothing)
{
    static const char *const lines[] = {
        "cmd=mpj_awaits",
        "cmd=mpj_awaits ranks=",
        "cmd=mpj_awaits ranks=4",
        "cmd=mpj_awaits ranks=-1",
        "cmd=mpj_awaits ranks=2-1",
        "cmd=mpj_awaits ranks=1,",
        "cmd=mpj_awaits ranks=1x",
        "cmd=mpj_awaits ranks=0-99999999999999999999",
        "cmd=mpj_wait id=2 needs=some text=x",
        "cmd=mpj_wait needs=all text=x",
        "cmd=mpj_note",
    };

    for (size_t i = 0; i < COUNT_OF(lines); i++)
        ck_assert_msg(!stands_still("1.0", lines[i], 1), "%s", lines[i]);
    ck_assert(stands_still("1.0", "cmd=mpj_note text=x", PMI_MOST_ANSWER_LINES - 1));
    ck_assert(!stands_still("1.0", "cmd=mpj_note text=x", PMI_MOST_ANSWER_LINES));
}

TEST(an_answer_is_kept_short_and_cannot_steer_a_terminal)
{
    struct answer answer = answer_with("1", "cmd=mpj_note text=a+\033[2J\x9b", 5000);

    ck_assert_str_eq(answer.notes.data, "a ?[2J?");
    ck_assert_uint_eq(answer.notes.length, (PMI_MOST_ANSWER_LINES - 1) * sizeof "a ?[2J?");
    answer_free(&answer);
}
