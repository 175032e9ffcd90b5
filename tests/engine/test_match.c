/* The match queue against a naive list, both as posted receives and as unexpected messages. */
#include "p2p/matching/match.h"

#include <stdlib.h>
#include <suite.h>

enum {
    DEEPEST = 1500,
    STEPS = 15000,
    MILLION = 1000000
};

/* Few values make long FIFOs; many make a large table. */
static const struct shape {
    size_t depth;
    uint64_t sources, tags;
} shapes[] = {{2, 2, 2}, {12, 3, 3}, {100, 4, 8}, {DEEPEST, 2, 3}, {DEEPEST, 30, 60}};

enum {
    SHAPES = COUNT_OF(shapes)
};

static struct match_queue queue;
static struct match_entry *model[DEEPEST]; /* oldest first */
static size_t depth;
static bool posted;
static uint64_t seed;

static void start(bool for_posted)
{
    posted = for_posted;
    queue = (struct match_queue)MATCH_QUEUE_INIT(queue);
}

static struct match_entry *find(struct match_key key)
{
    return posted ? match_find_posted(&queue, key) : match_find_message(&queue, key);
}

static struct match_key hiding(uint64_t view, struct match_key key)
{
    return (struct match_key){key.context, view & HIDE_SOURCE ? MPJDEV_ANY_SOURCE : key.source,
                              view & HIDE_TAG ? MPJDEV_ANY_TAG : key.tag};
}

/* `mix` has a bit for each view that the key may take. */
static struct match_key random_key(const struct shape *shape, unsigned mix)
{
    struct match_key key;
    uint64_t view;

    key.context = random_below(&seed, 2) << 40;
    key.source = (int)random_below(&seed, shape->sources);
    key.tag = (int)random_below(&seed, shape->tags);
    do
        view = random_below(&seed, MATCH_VIEWS);
    while (!(mix >> view & 1));
    return hiding(view, key);
}

static bool takes(struct match_key receive, struct match_key message)
{
    if (receive.source != MPJDEV_ANY_SOURCE && receive.source != message.source)
        return false;
    if (receive.tag != MPJDEV_ANY_TAG && receive.tag != message.tag)
        return false;
    return receive.context == message.context;
}

static void append(struct match_key key)
{
    model[depth] = malloc(sizeof **model);
    model[depth]->key = key;
    match_append(&queue, model[depth++]);
}

static void remove_at(size_t at)
{
    match_remove(&queue, model[at]);
    free(model[at]);
    memmove(&model[at], &model[at + 1], (--depth - at) * sizeof *model);
}

static void search(struct match_key key, bool and_remove)
{
    size_t at = 0;

    while (at < depth && !(posted ? takes(model[at]->key, key) : takes(key, model[at]->key)))
        at++;
    if (find(key) != (at < depth ? model[at] : NULL))
        ck_abort_msg("source %d, tag %d should find entry %zu of %zu", key.source, key.tag, at,
                     depth);
    if (at < depth && and_remove)
        remove_at(at);
}

/* The queue fills and empties by turns. */
static void churn(const struct shape *shape, unsigned mix)
{
    bool filling = true;

    for (int step = 0; step < STEPS; step++) {
        uint64_t choice = random_below(&seed, 10);

        if (depth == 0 || depth == shape->depth)
            filling = depth == 0;
        if (choice < (filling ? 6 : 2) && depth < shape->depth)
            append(random_key(shape, posted ? mix : 1));
        else if (choice < 9 - 2 * (uint64_t)!filling)
            search(random_key(shape, posted ? 1 : mix), random_below(&seed, 4));
        else if (depth)
            remove_at(random_below(&seed, depth));
    }
}

LOOP_TEST(a_search_finds_what_a_naive_list_would, 2 * SHAPES)
{
    seed = (uint64_t)_i;
    start(_i % 2);
    for (unsigned mix = 1; mix < 1 << MATCH_VIEWS; mix++) {
        churn(&shapes[_i / 2], mix);
        while (depth)
            remove_at(depth - 1);
        ck_assert_uint_eq(queue.key_count, 0);
        if (mix % 2)
            match_queue_stop(&queue);
    }
}

/* Walking the list each time would take far longer than a test is allowed. */
LOOP_TEST(a_million_entries_match_in_reverse, 2 * (MATCH_VIEWS - 1))
{
    struct match_entry *entries = calloc(MILLION, sizeof *entries);
    uint64_t view = (uint64_t)_i / 2;

    start(_i % 2);
    for (int i = 0; i < MILLION; i++) {
        entries[i].key = hiding(posted ? view : 0, (struct match_key){1, i, i});
        match_append(&queue, &entries[i]);
    }
    for (int i = MILLION - 1; i >= 0; i--) {
        if (find(hiding(posted ? 0 : view, (struct match_key){1, i, i})) != &entries[i])
            ck_abort_msg("entry %d was not found", i);
        match_remove(&queue, &entries[i]);
    }
    match_queue_stop(&queue);
    free(entries);
}

LOOP_TEST(a_queue_matched_in_order_builds_no_table, 2)
{
    start(_i);
    for (int tag = 0; tag < DEEPEST; tag++)
        append((struct match_key){1, 0, tag});
    for (int tag = 0; tag < DEEPEST; tag++)
        search((struct match_key){1, 0, tag}, true);
    ck_assert_uint_eq(depth, 0);
    ck_assert_ptr_null(queue.buckets);
}
