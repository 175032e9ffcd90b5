/* Info objects. */
#include "cases.h"

static const char *value_of(MPI_Info info, const char *key)
{
    static char value[MPI_MAX_INFO_VAL + 1];
    int room = sizeof value, flag;

    MPI_Info_get_string(info, key, &room, value, &flag);
    return flag ? value : "(none)";
}

static int key_count(MPI_Info info)
{
    int count;

    MPI_Info_get_nkeys(info, &count);
    return count;
}

static MPI_Info colour_and_shape(void)
{
    MPI_Info info;

    MPI_Info_create(&info);
    MPI_Info_set(info, "colour", "green");
    MPI_Info_set(info, "shape", "round");
    return info;
}

static void check_setting_and_deleting(void)
{
    MPI_Info info = colour_and_shape();

    MPI_Info_set(info, "colour", "red");
    CHECK_EQ(key_count(info), 2);
    CHECK_TEXT(value_of(info, "colour"), "red");
    CHECK_TEXT(value_of(info, "Colour"), "(none)");
    MPI_Info_delete(info, "colour");
    CHECK_EQ(key_count(info), 1);
    CHECK_TEXT(value_of(info, "colour"), "(none)");
    CHECK_TEXT(value_of(info, "shape"), "round");
    MPI_Info_free(&info);
    CHECK_EQ(info, MPI_INFO_NULL);
}

CASE_AT(BEFORE_INIT, info_works_before_init)
{
    check_setting_and_deleting();
}

CASE(a_key_has_its_last_value_until_it_is_deleted)
{
    check_setting_and_deleting();
}

CASE_AT(AFTER_FINALIZE, info_works_after_finalize)
{
    check_setting_and_deleting();
}

CASE(a_duplicate_has_the_same_order_and_a_life_of_its_own)
{
    MPI_Info info = colour_and_shape(), copy;
    char key[MPI_MAX_INFO_KEY], copied_key[MPI_MAX_INFO_KEY];

    MPI_Info_dup(info, &copy);
    for (int i = 0; i < 2; i++) {
        MPI_Info_get_nthkey(info, i, key);
        MPI_Info_get_nthkey(copy, i, copied_key);
        CHECK_TEXT(copied_key, key);
        CHECK_EQ(strlen(value_of(copy, key)), 5);
    }
    MPI_Info_set(info, "shape", "square");
    MPI_Info_free(&info);
    CHECK_TEXT(value_of(copy, "shape"), "round");
    MPI_Info_free(&copy);
}

CASE(a_value_is_cut_to_the_room_given)
{
    MPI_Info info = colour_and_shape();
    char value[8] = "-------";
    int room = 0, flag;

    MPI_Info_get_string(info, "colour", &room, value, &flag);
    CHECK(flag);
    CHECK_EQ(room, 6);
    CHECK_TEXT(value, "-------");
    room = 3;
    MPI_Info_get_string(info, "colour", &room, value, &flag);
    CHECK_EQ(room, 6);
    CHECK_TEXT(value, "gr");
    MPI_Info_get_string(info, "size", &room, value, &flag);
    CHECK(!flag);
    CHECK_EQ(room, 6);

    /* The older calls do not count the NUL. */
    MPI_Info_get_valuelen(info, "shape", &room, &flag);
    CHECK_EQ(room, 5);
    MPI_Info_get(info, "shape", 5, value, &flag);
    CHECK_TEXT(value, "round");
    EXCEPT_ON_MPICH("it refuses, where the standard cuts the value") {
        MPI_Info_get(info, "shape", 3, value, &flag);
        CHECK_TEXT(value, "rou");
    }
    MPI_Info_free(&info);
}

CASE(the_environment_can_be_read_and_copied)
{
    MPI_Info info;

    MPI_Info_dup(MPI_INFO_ENV, &info);
    CHECK_EQ(key_count(info), key_count(MPI_INFO_ENV));
    MPI_Info_free(&info);
    MPI_Info_create_env(0, NULL, &info);
    MPI_Info_set(info, "mine", "yes");
    CHECK_TEXT(value_of(info, "mine"), "yes");
    CHECK_TEXT(value_of(MPI_INFO_ENV, "mine"), "(none)");
    MPI_Info_free(&info);
}

CASE(bad_keys_and_values_have_their_classes)
{
    MPI_Info info = colour_and_shape();
    char *too_long = memset(zeroed(MPI_MAX_INFO_VAL + 3), 'x', MPI_MAX_INFO_VAL + 2);
    char key[MPI_MAX_INFO_KEY];

    let_errors_return();
    CHECK_CLASS(MPI_Info_set(info, too_long, "v"), MPI_ERR_INFO_KEY);
    CHECK_CLASS(MPI_Info_set(info, "k", too_long), MPI_ERR_INFO_VALUE);
    CHECK_CLASS(MPI_Info_delete(info, "size"), MPI_ERR_INFO_NOKEY);
    CHECK_CLASS(MPI_Info_get_nthkey(info, 2, key), MPI_ERR_ARG);
    EXCEPT_ON_MPICH("it gives MPI_ERR_ARG") {
        CHECK_CLASS(MPI_Info_set(MPI_INFO_NULL, "k", "v"), MPI_ERR_INFO);
    }
    CHECK_EQ(key_count(info), 2);
    MPI_Info_free(&info);
}
