/* MPI_T: its counted init, and control and performance variables. */
#include "cases.h"

#define CHECK_OK(call) CHECK_EQ(call, MPI_SUCCESS)

enum {
    NAME_ROOM = 256
};

struct variable {
    char name[NAME_ROOM];
    int name_length, verbosity, binding, scope, class, readonly, continuous, atomic;
    MPI_Datatype type;
    MPI_T_enum choices;
};

static void begin(void)
{
    int level;

    CHECK_OK(MPI_T_init_thread(MPI_THREAD_SINGLE, &level));
}

static struct variable control(int index)
{
    struct variable found = {.name_length = NAME_ROOM};

    CHECK_OK(MPI_T_cvar_get_info(index, found.name, &found.name_length, &found.verbosity,
                                 &found.type, &found.choices, NULL, NULL, &found.binding,
                                 &found.scope));
    return found;
}

static struct variable performance(int index)
{
    struct variable found = {.name_length = NAME_ROOM};

    CHECK_OK(MPI_T_pvar_get_info(index, found.name, &found.name_length, &found.verbosity,
                                 &found.class, &found.type, &found.choices, NULL, NULL,
                                 &found.binding, &found.readonly, &found.continuous,
                                 &found.atomic));
    return found;
}

CASE_AT(BEFORE_INIT, init_is_counted_and_needs_no_mpi_init)
{
    int count;

    CHECK_EQ(MPI_T_cvar_get_num(&count), MPI_T_ERR_NOT_INITIALIZED);
    CHECK_EQ(MPI_T_finalize(), MPI_T_ERR_NOT_INITIALIZED);
    begin();
    begin();
    CHECK_OK(MPI_T_finalize());
    CHECK_OK(MPI_T_cvar_get_num(&count));
    CHECK(count > 0);
}

CASE(every_control_variable_is_found_by_its_name)
{
    int count, index;

    CHECK_OK(MPI_T_cvar_get_num(&count));
    for (int i = 0; i < count; i++) {
        struct variable variable = control(i);

        CHECK_EQ(variable.name_length, strlen(variable.name) + 1);
        CHECK_OK(MPI_T_cvar_get_index(variable.name, &index));
        CHECK_EQ(index, i);
    }
    CHECK_EQ(MPI_T_cvar_get_index("no such thing", &index), MPI_T_ERR_INVALID_NAME);
    CHECK_EQ(MPI_T_cvar_get_info(count, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL),
             MPI_T_ERR_INVALID_INDEX);
}

CASE(a_name_is_cut_to_the_room_given)
{
    struct variable whole = control(0);
    char name[4] = "---";
    int room = 0;

    CHECK_OK(MPI_T_cvar_get_info(0, name, &room, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    CHECK_EQ(room, whole.name_length);
    CHECK_TEXT(name, "---");
    room = 3;
    CHECK_OK(MPI_T_cvar_get_info(0, name, &room, NULL, NULL, NULL, NULL, NULL, NULL, NULL));
    whole.name[2] = '\0';
    CHECK_TEXT(name, whole.name);
}

static void check_choices(MPI_T_enum choices)
{
    char name[NAME_ROOM];
    int count, value, room = sizeof name;

    CHECK_OK(MPI_T_enum_get_info(choices, &count, name, &room));
    CHECK(count > 0);
    for (int i = 0; i < count; i++) {
        room = sizeof name;
        CHECK_OK(MPI_T_enum_get_item(choices, i, &value, name, &room));
        CHECK(*name);
    }
    CHECK(MPI_T_enum_get_item(choices, count, &value, name, &room) != MPI_SUCCESS);
}

CASE(every_control_variable_can_be_read)
{
    int count;

    CHECK_OK(MPI_T_cvar_get_num(&count));
    for (int i = 0; i < count; i++) {
        struct variable variable = control(i);
        MPI_T_cvar_handle handle;
        count_t size;
        int elements;

        if (variable.binding != MPI_T_BIND_NO_OBJECT)
            continue;
        if (variable.choices != MPI_T_ENUM_NULL)
            check_choices(variable.choices);
        CHECK_OK(MPI_T_cvar_handle_alloc(i, NULL, &handle, &elements));
        MPI_Type_size(variable.type, &size);
        CHECK_OK(MPI_T_cvar_read(handle, zeroed((size_t)(elements * size))));
        CHECK_OK(MPI_T_cvar_handle_free(&handle));
        CHECK_EQ(handle, MPI_T_CVAR_HANDLE_NULL);
    }
}

static void check_category(int category)
{
    char name[NAME_ROOM];
    int room = sizeof name, controls, performances, categories, events, index, *members;

    CHECK_OK(MPI_T_category_get_info(category, name, &room, NULL, NULL, &controls, &performances,
                                     &categories));
    CHECK_OK(MPI_T_category_get_index(name, &index));
    CHECK_EQ(index, category);
    members = untouched(controls + performances + categories);
    CHECK_OK(MPI_T_category_get_cvars(category, controls, members));
    for (int i = 0; i < controls; i++)
        CHECK(*control(members[i]).name);
    CHECK_OK(MPI_T_category_get_pvars(category, performances, members));
    for (int i = 0; i < performances; i++)
        CHECK(*performance(members[i]).name);
    CHECK_OK(MPI_T_category_get_categories(category, categories, members));
    CHECK_OK(MPI_T_category_get_num_events(category, &events));
    CHECK_OK(MPI_T_category_get_events(category, events, untouched(events)));
}

CASE(categories_hold_variables_that_exist)
{
    int count, before, after;

    CHECK_OK(MPI_T_category_changed(&before));
    CHECK_OK(MPI_T_category_get_num(&count));
    for (int i = 0; i < count; i++)
        check_category(i);
    CHECK_OK(MPI_T_category_changed(&after));
    CHECK_EQ(after, before);
}

CASE(every_performance_variable_is_found_and_read)
{
    MPI_T_pvar_session session;
    int count, index, elements;

    CHECK_OK(MPI_T_pvar_get_num(&count));
    CHECK_OK(MPI_T_pvar_session_create(&session));
    for (int i = 0; i < count; i++) {
        struct variable variable = performance(i);
        MPI_T_pvar_handle handle;

        CHECK_OK(MPI_T_pvar_get_index(variable.name, variable.class, &index));
        CHECK_EQ(index, i);
        CHECK_OK(MPI_T_pvar_handle_alloc(session, i, NULL, &handle, &elements));
        CHECK_OK(MPI_T_pvar_read(session, handle, zeroed((size_t)elements * sizeof(uint64_t))));
        CHECK_OK(MPI_T_pvar_handle_free(session, &handle));
        CHECK_EQ(handle, MPI_T_PVAR_HANDLE_NULL);
    }
    EXCEPT_ON_MPICH("its ABI library follows this constant as a pointer") {
        CHECK_OK(MPI_T_pvar_start(session, MPI_T_PVAR_ALL_HANDLES));
    }
    CHECK_OK(MPI_T_pvar_session_free(&session));
    CHECK_EQ(session, MPI_T_PVAR_SESSION_NULL);
}

CASE(there_are_no_events)
{
    int counts[2];

    CHECK_OK(MPI_T_event_get_num(&counts[0]));
    CHECK_OK(MPI_T_source_get_num(&counts[1]));
    EXCEPT_ON_MPICH("it has some") {
        CHECK_INTS(counts, 0, 0);
    }
}

/* The rest is about our own variables, which MPICH does not have. */

static MPI_T_cvar_handle setting(const char *name, MPI_Datatype type)
{
    MPI_T_cvar_handle handle;
    int index, elements;

    CHECK_OK(MPI_T_cvar_get_index(name, &index));
    CHECK_EQ(control(index).type, type);
    CHECK_OK(MPI_T_cvar_handle_alloc(index, NULL, &handle, &elements));
    return handle;
}

static void check_eager_limit(unsigned long long written, int outcome, unsigned long long expected)
{
    MPI_T_cvar_handle limit = setting("MPJ_EAGER_LIMIT", MPI_UNSIGNED_LONG_LONG);
    unsigned long long value = 0;

    CHECK_EQ(MPI_T_cvar_write(limit, &written), outcome);
    CHECK_OK(MPI_T_cvar_read(limit, &value));
    CHECK_EQ(value, expected);
    CHECK_OK(MPI_T_cvar_handle_free(&limit));
}

CASE_AT(BEFORE_INIT, any_setting_can_be_written_before_init)
{
    if (!on_mpich())
        check_eager_limit(65536, MPI_SUCCESS, 65536);
}

CASE(only_some_settings_can_be_written_later_and_only_within_their_range)
{
    MPI_T_cvar_handle spin;
    int value = 0;

    if (on_mpich())
        return;
    check_eager_limit(4096, MPI_T_ERR_CVAR_SET_NEVER, 65536);
    spin = setting("MPJ_SPIN_US", MPI_INT);
    CHECK_OK(MPI_T_cvar_write(spin, (int[]){123}));
    CHECK_EQ(MPI_T_cvar_write(spin, (int[]){-1}), MPI_T_ERR_INVALID);
    CHECK_OK(MPI_T_cvar_read(spin, &value));
    CHECK_EQ(value, 123);
    CHECK_OK(MPI_T_cvar_handle_free(&spin));
}

static MPI_T_pvar_handle counter(MPI_T_pvar_session session, const char *name, int class)
{
    MPI_T_pvar_handle handle;
    int index, elements;

    CHECK_OK(MPI_T_pvar_get_index(name, class, &index));
    CHECK_EQ(performance(index).type, MPI_UNSIGNED_LONG_LONG);
    CHECK_OK(MPI_T_pvar_handle_alloc(session, index, NULL, &handle, &elements));
    return handle;
}

static unsigned long long reading(MPI_T_pvar_session session, MPI_T_pvar_handle handle)
{
    unsigned long long value = 0;

    CHECK_OK(MPI_T_pvar_read(session, handle, &value));
    return value;
}

static void pass_round(int times)
{
    for (int i = 0, got; i < times; i++)
        MPI_Sendrecv(&me, 1, MPI_INT, next, 0, &got, 1, MPI_INT, previous, 0, WORLD,
                     MPI_STATUS_IGNORE);
}

CASE(a_counter_runs_from_when_its_handle_is_made_and_can_only_be_read)
{
    unsigned long long value = 0;
    MPI_T_pvar_session session;
    MPI_T_pvar_handle sent;

    if (on_mpich())
        return;
    CHECK_OK(MPI_T_pvar_session_create(&session));
    pass_round(2);
    sent = counter(session, "sent_short_messages", MPI_T_PVAR_CLASS_COUNTER);
    CHECK_EQ(reading(session, sent), 0);
    pass_round(3);
    CHECK_EQ(MPI_T_pvar_start(session, sent), MPI_T_ERR_PVAR_NO_STARTSTOP);
    CHECK_EQ(MPI_T_pvar_stop(session, sent), MPI_T_ERR_PVAR_NO_STARTSTOP);
    CHECK_EQ(MPI_T_pvar_reset(session, sent), MPI_T_ERR_PVAR_NO_WRITE);
    CHECK_EQ(MPI_T_pvar_readreset(session, sent, &value), MPI_T_ERR_PVAR_NO_WRITE);
    CHECK_EQ(MPI_T_pvar_write(session, sent, &value), MPI_T_ERR_PVAR_NO_WRITE);
    CHECK_EQ(reading(session, sent), 3);
    CHECK_OK(MPI_T_pvar_session_free(&session));
}

CASE(a_level_tells_how_much_there_is_now)
{
    MPI_T_pvar_session session;
    MPI_T_pvar_handle posted;
    MPI_Request request;

    if (on_mpich())
        return;
    CHECK_OK(MPI_T_pvar_session_create(&session));
    posted = counter(session, "posted_receives", MPI_T_PVAR_CLASS_LEVEL);
    MPI_Irecv(NULL, 0, MPI_INT, previous, 9, WORLD, &request);
    CHECK_EQ(reading(session, posted), 1);
    MPI_Cancel(&request);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(reading(session, posted), 0);
    CHECK_OK(MPI_T_pvar_session_free(&session));
}

CASE_AT(AFTER_FINALIZE, the_interface_outlives_mpi_and_ends_with_its_last_finalize)
{
    int count;

    CHECK_OK(MPI_T_cvar_get_num(&count));
    CHECK_OK(MPI_T_finalize());
    CHECK_EQ(MPI_T_cvar_get_num(&count), MPI_T_ERR_NOT_INITIALIZED);
}
