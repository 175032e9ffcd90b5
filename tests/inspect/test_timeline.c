/* The parts of a trace that need no job: clocks, texts, and records that no rank would write. */
#include <suite.h>
#include <trace/json.h>
#include <trace/timeline.h>

static void run_series(struct clock_match *clock, uint64_t ours, uint64_t theirs)
{
    for (uint64_t trip = 0; trip < CLOCK_SERIES_TRIPS; trip++)
        clock_note_trip(clock, ours - (trip == 5 ? 10 : 700), theirs,
                        ours + (trip == 3 ? 10 : 5000));
}

TEST(the_quickest_trips_set_the_clock_and_its_drift_is_spread_between_them)
{
    struct clock_match clock = {0};

    ck_assert_uint_eq(clock_to_ours(&clock, 77), 77);
    run_series(&clock, 1000, 900000);
    ck_assert(!clock_wants_trip(&clock, false) && clock_wants_trip(&clock, true));
    run_series(&clock, 11100, 910000);
    ck_assert(!clock_wants_trip(&clock, true));
    ck_assert_uint_eq(clock_to_ours(&clock, 899500), 500);
    ck_assert_uint_eq(clock_to_ours(&clock, 905000), 6050);
    ck_assert_uint_eq(clock_to_ours(&clock, 920000), 21100);
}

TEST(text_is_escaped_and_only_well_formed_characters_pass)
{
    static const char *const cases[][2] = {
        {"a\"\\\n", "a\\u0022\\u005c\\u000a"},
        {"\xc3\xa9\xe2\x82\xac\xf4\x8f\xbf\xbf", "\xc3\xa9\xe2\x82\xac\xf4\x8f\xbf\xbf"},
        {"\x80x\xe2\x82", "\\ufffdx\\ufffd\\ufffd"},
        {"\xc0\xa2", "\\ufffd\\ufffd"},
        {"\xed\xa0\x80", "\\ufffd\\ufffd\\ufffd"},
        {"\xf4\x90\x80\x80", "\\ufffd\\ufffd\\ufffd\\ufffd"},
        {"\xf8\x90\x80\x80", "\\ufffd\\ufffd\\ufffd\\ufffd"},
    };

    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct bytes json = {0};

        json_escape(&json, cases[i][0], strlen(cases[i][0]));
        bytes_append(&json, "", 1);
        ck_assert_str_eq(json.data, cases[i][1]);
        bytes_free(&json);
    }
}

static uint64_t count_in(const struct bytes *json, const char *text)
{
    const char *at = json->data, *end = at + json->length;
    uint64_t count = 0;

    for (; (at = memchr(at, '\n', (size_t)(end - at))); at++)
        count += (size_t)(end - at) > strlen(text) && memcmp(at + 1, text, strlen(text)) == 0;
    return count;
}

TEST(every_record_is_shown_or_counted_as_dropped_whatever_it_holds)
{
    enum {
        RECORDS = 50000
    };
    struct canvas canvas = {.ranks = 2};
    struct trace_header header = {.count = RECORDS};
    struct clock_match clock = {0};
    uint64_t seed = 5;

    memset(header.names, '"', sizeof header.names);

    struct timeline *timeline = timeline_new(&canvas, 1, &header, &clock);

    for (int i = 0; i < RECORDS; i++) {
        struct trace_record record = {.kind = (uint8_t)random_below(&seed, 6)};

        record.name = (uint8_t)random_below(&seed, TRACE_NAMES + 2);
        record.thread = (uint16_t)(random_below(&seed, 4) * (UINT16_MAX / 3));
        record.peer = (int32_t)random_below(&seed, 6) - 3;
        record.time_ns = record.kind <= TRACE_END ? random_below(&seed, UINT64_MAX) : 0;
        timeline_take(timeline, &record);
    }

    uint64_t dropped = timeline_close(timeline), slices = count_in(&canvas.json, "{\"ph\":\"X\"");
    uint64_t flows =
        count_in(&canvas.json, "{\"ph\":\"s\"") + count_in(&canvas.json, "{\"ph\":\"f\"");

    /* A call has two records, unless it never ended. */
    ck_assert(slices > 100 && flows > 100 && 2 * slices + flows + dropped >= RECORDS);
    ck_assert_uint_le(2 * slices + flows + dropped, RECORDS + 4 * TIMELINE_MOST_DEPTH);
    bytes_free(&canvas.json);
}
