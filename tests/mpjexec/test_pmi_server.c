/* The PMI-1 engine, fed a byte at a time. */
#include <pmi/key_store.h>
#include <pmi/pmi_server.h>
#include <pmi_line.h>
#include <suite.h>

#include <stdio.h>

#define INIT "cmd=init pmi_version=1 pmi_subversion=1\n"

static struct pmi_server *server;
static char heard[4 * PMI_MAX_LINE];

static void on_reply(void *context, int rank, const char *line)
{
    (void)context;
    ck_assert_ptr_eq(strchr(line, '\n'), line + strlen(line) - 1);
    snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%d: %s", rank, line);
}

static void on_failed(void *context, int rank, int status, const char *reason)
{
    (void)context;
    snprintf(heard + strlen(heard), sizeof heard - strlen(heard), "%d failed (%d): %s", rank,
             status, reason);
}

/* Returns all that the server did in answer. */
static const char *say(int rank, const char *text)
{
    heard[0] = '\0';
    for (; *text; text++)
        pmi_server_consume(server, rank, text, 1);
    return heard;
}

static void assert_answer_has(int rank, const char *text, const char *words)
{
    ck_assert_msg(strstr(say(rank, text), words), "\"%.99s\" got \"%.99s\"", text, heard);
}

static void start_two_ranks(void)
{
    static const struct pmi_server_events events = {.reply = on_reply, .failed = on_failed};

    if (server)
        pmi_server_free(server);
    server = pmi_server_new(2, "job", "(vector,(0,1,2))", &events, NULL);
    assert_answer_has(
        0, INIT, "0: cmd=response_to_init pmi_version=1 pmi_subversion=1 rc=0 mpj_inquiries=1\n");
    assert_answer_has(1, INIT, "rc=0");
}

TEST(questions_about_the_job_are_answered)
{
    start_two_ranks();
    ck_assert_str_eq(say(1, "cmd=get_maxes\ncmd=get_appnum\ncmd=get_universe_size\n"
                            "cmd=get_my_kvsname\ncmd=get kvsname=job key=PMI_process_mapping\n"),
                     "1: cmd=maxes kvsname_max=256 keylen_max=64 vallen_max=1024\n"
                     "1: cmd=appnum appnum=0\n"
                     "1: cmd=universe_size size=2\n"
                     "1: cmd=my_kvsname kvsname=job\n"
                     "1: cmd=get_result rc=0 msg=success value=(vector,(0,1,2))\n");
}

TEST(each_barrier_opens_when_the_last_rank_enters)
{
    start_two_ranks();
    for (int first = 0; first < 2; first++) {
        ck_assert_str_eq(say(first, "cmd=barrier_in\n"), "");
        ck_assert(pmi_server_in_barrier(server));
        ck_assert_str_eq(say(!first, "cmd=barrier_in\n"),
                         "0: cmd=barrier_out\n1: cmd=barrier_out\n");
        ck_assert(!pmi_server_in_barrier(server));
    }
}

TEST(a_put_that_cannot_be_kept_whole_is_refused)
{
    char line[PMI_MAX_LINE];

    start_two_ranks();
    snprintf(line, sizeof line, "cmd=put kvsname=job key=k value=%01024d\n", 0);
    assert_answer_has(0, line, "rc=-1 msg=value_");
    snprintf(line, sizeof line, "cmd=put kvsname=job key=%064d value=v\n", 0);
    assert_answer_has(0, line, "rc=-1 msg=key_");
    assert_answer_has(0, "cmd=put kvsname=job key=k value=a b\n", "rc=-1 msg=space");
    assert_answer_has(0, "cmd=put kvsname=other key=k value=v\n", "rc=-1 msg=unknown_kvsname");
    assert_answer_has(1, "cmd=get kvsname=job key=k\n", "rc=-1 msg=key_not_found");
    assert_answer_has(0, "cmd=put kvsname=job key=k value=a=b\n", "rc=0");
    assert_answer_has(1, "cmd=get kvsname=job key=k\n", "value=a=b\n");
}

TEST(a_rank_can_add_only_so_many_keys)
{
    char line[64];

    start_two_ranks();
    for (int key = 0; key < PMI_KEYS_PER_RANK; key++) {
        snprintf(line, sizeof line, "cmd=put kvsname=job key=%d value=v\n", key);
        say(0, line);
    }
    assert_answer_has(0, "cmd=put kvsname=job key=more value=v\n", "too_many_keys");
    assert_answer_has(0, line, "rc=0");
}

TEST(finalize_is_awaited_once_and_init_cannot_follow_it)
{
    start_two_ranks();
    ck_assert_str_eq(say(0, "cmd=finalize\n"), "0: cmd=finalize_ack\n");
    assert_answer_has(0, INIT, "rc=-1");
    ck_assert(!pmi_server_awaits_finalize(server, 0) && pmi_server_awaits_finalize(server, 1));
}

TEST(a_rank_that_aborts_or_breaks_the_protocol_fails_and_is_heard_no_more)
{
    char endless[PMI_MAX_LINE + 1] = "";
    const char *const cases[][2] = {
        {"cmd=abort exitcode=-1\n", "0 failed (255): aborted the job with code -1"},
        {"cmd=publish_name\n", "\"publish_name\", which is not served"},
        {"cmd=barrier_in\ncmd=barrier_in\n", "\"barrier_in\" out of turn"},
        {"hello\n", "not a PMI-1 request"},
        {memset(endless, 'x', PMI_MAX_LINE), "more than 2048 bytes"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        start_two_ranks();
        assert_answer_has(0, cases[i][0], cases[i][1]);
        ck_assert_str_eq(say(0, "\ncmd=get_maxes\n"), "");
    }
}

TEST(random_requests_from_one_rank_never_disturb_another)
{
    static const char *const pieces[] = {
        "cmd=put ",   "cmd=get ",      "cmd=init ",  "cmd=barrier_in ",
        "cmd=abort ", "cmd=finalize ", "key=",       "kvsname=job ",
        "value=",     "exitcode=",     "9",          " ",
        "%s\xff",     "\ncmd=put ",    "\ncmd=get ", "\n",
    };
    uint64_t seed = 3;

    for (int round = 0; round < 3000; round++) {
        start_two_ranks();
        for (int count = 0; count < 60; count++)
            say(0, pieces[random_below(&seed, COUNT_OF(pieces))]);
        ck_assert_str_eq(say(1, "cmd=get_appnum\n"), "1: cmd=appnum appnum=0\n");
    }
}

TEST(the_key_store_agrees_with_an_array)
{
    static char model[1000][16];
    struct key_store store = {0};
    uint64_t seed = 4;

    for (int step = 0; step < 10000; step++) {
        int slot = (int)random_below(&seed, 1000);
        char key[16];

        snprintf(key, sizeof key, "%d", slot);
        const char *found = key_store_get(&store, key);
        ck_assert_str_eq(found ? found : "", model[slot]);
        snprintf(model[slot], sizeof model[slot], "%d", step);
        key_store_put(&store, key, model[slot]);
    }
    key_store_free(&store);
}
