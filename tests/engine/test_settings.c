/* Settings are read as people write them, or refused with the variable's name and value. */
#include "settings/settings.h"

#include <stdio.h>
#include <stdlib.h>
#include <suite.h>

#define AS_ROW(field, name, kind, when, usual, least, most, ...) \
    {"MPJ_" #name, &settings.field, MPJDEV_##kind, usual, least, most},

static const struct row {
    const char *variable;
    const atomic_size_t *value;
    mpjdev_variable_kind_t kind;
    size_t usual, least, most;
} rows[] = {SETTINGS(AS_ROW)};

enum {
    ROWS = COUNT_OF(rows)
};

static int load_with(const char *variable, const char *text)
{
    for (int i = 0; i < ROWS; i++)
        unsetenv(rows[i].variable);
    setenv(variable, text, 1);
    settings_loosen();
    return settings_fix();
}

static int load_number(const char *variable, size_t number, const char *unit)
{
    char text[32];

    snprintf(text, sizeof text, "%zu%s", number, unit);
    return load_with(variable, text);
}

TEST(a_variable_that_is_unset_or_empty_gives_the_default)
{
    memset(&settings, 0xff, sizeof settings);
    ASSERT_OK(load_with(rows[0].variable, ""));
    for (int i = 0; i < ROWS; i++)
        ck_assert_uint_eq(*rows[i].value, rows[i].usual);
}

TEST(every_number_takes_its_limits_and_nothing_beyond)
{
    for (const struct row *row = rows; row < rows + ROWS; row++) {
        if (row->kind != MPJDEV_INTEGER && row->kind != MPJDEV_SIZE)
            continue;
        ASSERT_OK(load_number(row->variable, row->least, ""));
        ck_assert_uint_eq(*row->value, row->least);
        ASSERT_OK(load_number(row->variable, row->most, ""));
        ck_assert_uint_eq(*row->value, row->most);
        ASSERT_FAILS(load_number(row->variable, row->most + 1, ""), MPJ_EINVAL, row->variable);
        ASSERT_FAILS(load_number(row->variable, row->least - 1, ""), MPJ_EINVAL, row->variable);
    }
}

TEST(a_size_may_have_a_unit_in_either_case)
{
    uint64_t seed = 1;

    for (int i = 0; i < 300; i++) {
        size_t number = random_below(&seed, 1000), unit = random_below(&seed, 6);

        ASSERT_OK(load_number("MPJ_UNEXPECTED_CAP", number, (char[]){"kKmMgG"[unit], 0}));
        ck_assert_uint_eq(settings.unexpected_cap, number << (10 + unit / 2 * 10));
    }
}

TEST(a_choice_is_a_whole_word_in_either_case)
{
    ASSERT_OK(load_with("MPJ_DEVICE", "TCP"));
    ck_assert_uint_eq(settings.device, DEVICE_TCP);
    ASSERT_OK(load_with("MPJ_DEVICE", "shm"));
    ck_assert_uint_eq(settings.device, DEVICE_SHM);
    ASSERT_FAILS(load_with("MPJ_DEVICE", "sh"), MPJ_EINVAL, "auto|shm|tcp");
    ASSERT_FAILS(load_with("MPJ_DEVICE", "shm|tcp"), MPJ_EINVAL, "\"shm|tcp\"");
}

TEST(a_bad_number_is_refused_with_its_text)
{
    const char *const sizes[] = {"-1",   "K",    "1T",           "1KK",
                                 "1.5M", "0x10", "17179869184G", "18446744073709551617"};

    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        ASSERT_FAILS(load_with("MPJ_UNEXPECTED_CAP", sizes[i]), MPJ_EINVAL, sizes[i]);
    ASSERT_FAILS(load_with("MPJ_SPIN_US", "1K"), MPJ_EINVAL, "a whole number");
    ASSERT_FAILS(load_with("MPJ_RING_SLOTS", "48"), MPJ_EINVAL, "a power of two");
}

TEST(random_text_gives_a_value_in_range_or_an_error)
{
    static const char letters[] = "0123456789KMGk-+. |\xff";
    uint64_t seed = 1;

    for (int i = 0; i < 5000; i++) {
        const struct row *row = &rows[random_below(&seed, ROWS)];
        char text[24] = {0};

        for (size_t length = 1 + random_below(&seed, i % 8 ? 4 : sizeof text - 1); length--;)
            text[length] = letters[random_below(&seed, sizeof letters - 1)];
        if (load_with(row->variable, text))
            ck_assert_ptr_nonnull(strstr(mpj_last_error(), row->variable));
        else
            ck_assert(*row->value >= row->least && *row->value <= row->most);
    }
}

TEST(an_unknown_name_is_shown_with_the_nearest_known_one)
{
    char printed[512] = "";

    clearenv();
    setenv("MPJ_DEVICES", "tcp", 1);
    setenv("MPJ_DEVICE", "tcp", 1);
    setenv("MPJ_spin_us", "1", 1);
    setenv("MPJ_SILENT_TIMEOUT", "", 1);
    setenv("MPJEXEC", "", 1);
    FILE *real = stderr;
    stderr = fmemopen(printed, sizeof printed, "w");
    settings_warn_of_unknown();
    fclose(stderr);
    stderr = real;
    ck_assert_str_eq(
        printed,
        "mpj: MPJ_DEVICES is not a setting, and has no effect; the nearest is MPJ_DEVICE\n"
        "mpj: MPJ_spin_us is not a setting, and has no effect; the nearest is MPJ_SPIN_US\n"
        "mpj: MPJ_SILENT_TIMEOUT is not a setting, and has no effect; the nearest is "
        "MPJ_SILENCE_TIMEOUT\n");
}
