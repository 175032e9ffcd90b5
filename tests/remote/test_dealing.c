/* Ranks are dealt to hosts as a model that places them one at a time deals them. */
#include <plan/hostfile.h>
#include <suite.h>

enum {
    MOST_HOSTS = 6
};

struct model {
    int hosts, slots[MOST_HOSTS], most[MOST_HOSTS], ranks[MOST_HOSTS];
};

static bool deal_one_at_a_time(struct model *model, int ranks)
{
    for (int rounds = ranks; rounds > 0; rounds--)
        for (int host = 0; host < model->hosts; host++)
            for (int slot = 0; slot < model->slots[host] && ranks > 0; slot++)
                if (!model->most[host] || model->ranks[host] < model->most[host]) {
                    model->ranks[host]++;
                    ranks--;
                }
    return ranks == 0;
}

static void assert_alike(const struct machines *machines, const struct model *model)
{
    int used = 0, next_rank = 0;

    for (int host = 0; host < model->hosts; host++) {
        if (!model->ranks[host])
            continue;
        ck_assert_int_lt(used, machines->count);
        ck_assert_int_eq(machines->list[used].name[0], 'a' + host);
        ck_assert_int_eq(machines->list[used].first_rank, next_rank);
        ck_assert_int_eq(machines->list[used++].ranks, model->ranks[host]);
        next_rank += model->ranks[host];
    }
    ck_assert_int_eq(machines->count, used);
}

TEST(slots_fill_in_order_and_wrap_round_within_their_limits)
{
    uint64_t seed = 1;

    for (int round = 0; round < 2000; round++) {
        struct model model = {.hosts = 1 + (int)random_below(&seed, MOST_HOSTS)};
        struct machines machines = {0};
        int ranks = 1 + (int)random_below(&seed, 40);

        for (int host = 0; host < model.hosts; host++) {
            model.slots[host] = 1 + (int)random_below(&seed, 4);
            if (random_below(&seed, 2))
                model.most[host] = model.slots[host] + (int)random_below(&seed, 4);
            ck_assert(machines_add(&machines, (char[]){(char)('a' + host), '\0'}, model.slots[host],
                                   model.most[host]));
        }

        bool fits = deal_one_at_a_time(&model, ranks);

        ck_assert(machines_deal(&machines, ranks) == fits);
        if (fits)
            assert_alike(&machines, &model);
        machines_free(&machines);
    }
}

TEST(a_host_that_is_named_twice_has_room_for_both_lines)
{
    static const char text[] = "a slots=2 max_slots=2\na slots=2 max_slots=2\n";
    struct machines machines = {0};
    struct hostfile_error error;

    ck_assert(hostfile_parse(text, strlen(text), &machines, &error));
    ck_assert(machines_deal(&machines, machines.slots));
    ck_assert_int_eq(machines.list[0].ranks, 4);
    machines_free(&machines);
}
