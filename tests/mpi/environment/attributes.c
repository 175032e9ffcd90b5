/* Attributes on communicators and datatypes, and when their callbacks run. */
#include "cases.h"

static int values[] = {0, 1, 2, 3};
static int deleted[8], deletions; /* the values that the delete callbacks were given, in order */
static int verdict = MPI_SUCCESS; /* what the callbacks return */

/* The copy has the next value, unless the original has the first. */
static int copy_as_next(void *extra, void *value, void *copy, int *flag)
{
    CHECK_EQ(extra, values);
    *flag = value != values;
    *(int **)copy = (int *)value + 1;
    return verdict;
}

static int note_deletion(const int *value)
{
    if (verdict == MPI_SUCCESS)
        deleted[deletions++ % LENGTH(deleted)] = *value;
    return verdict;
}

static int copy_on_comm(MPI_Comm comm, int key, void *extra, void *value, void *copy, int *flag)
{
    CHECK(comm != MPI_COMM_NULL && key != MPI_KEYVAL_INVALID);
    return copy_as_next(extra, value, copy, flag);
}

static int delete_on_comm(MPI_Comm comm, int key, void *value, void *extra)
{
    int size;

    CHECK(key != MPI_KEYVAL_INVALID && extra == values);
    CHECK_EQ(MPI_Comm_size(comm, &size), MPI_SUCCESS);
    return note_deletion(value);
}

static int copy_on_type(MPI_Datatype type, int key, void *extra, void *value, void *copy, int *flag)
{
    CHECK(type != MPI_DATATYPE_NULL && key != MPI_KEYVAL_INVALID);
    return copy_as_next(extra, value, copy, flag);
}

static int delete_on_type(MPI_Datatype type, int key, void *value, void *extra)
{
    CHECK(type != MPI_DATATYPE_NULL && key != MPI_KEYVAL_INVALID && extra == values);
    return note_deletion(value);
}

static int new_key(void)
{
    int key;

    deletions = 0;
    MPI_Comm_create_keyval(copy_on_comm, delete_on_comm, &key, values);
    return key;
}

static int on_comm(MPI_Comm comm, int key)
{
    int *value, flag;

    MPI_Comm_get_attr(comm, key, &value, &flag);
    return flag ? *value : UNTOUCHED;
}

static int on_type(MPI_Datatype type, int key)
{
    int *value, flag;

    MPI_Type_get_attr(type, key, &value, &flag);
    return flag ? *value : UNTOUCHED;
}

CASE(the_world_has_the_predefined_attributes)
{
    int highest = on_comm(WORLD, MPI_TAG_UB), global = on_comm(WORLD, MPI_WTIME_IS_GLOBAL);
    int universe = on_comm(WORLD, MPI_UNIVERSE_SIZE), application = on_comm(WORLD, MPI_APPNUM);
    MPI_Status status;

    CHECK(highest >= 32767);
    MPI_Sendrecv(NULL, 0, MPI_INT, next, highest, NULL, 0, MPI_INT, previous, MPI_ANY_TAG, WORLD,
                 &status);
    CHECK_EQ(status.MPI_TAG, highest);
    CHECK_EQ(on_comm(WORLD, MPI_IO), MPI_ANY_SOURCE);
    CHECK(global == 0 || global == 1);
    CHECK(universe == UNTOUCHED || universe >= ranks);
    CHECK(application == UNTOUCHED || application == 0);
    let_errors_return();
    CHECK_CLASS(MPI_Comm_set_attr(WORLD, MPI_TAG_UB, values), MPI_ERR_KEYVAL);
}

CASE(replacing_or_deleting_a_value_calls_back)
{
    int key = new_key();

    CHECK_EQ(on_comm(WORLD, key), UNTOUCHED);
    MPI_Comm_set_attr(WORLD, key, &values[1]);
    MPI_Comm_set_attr(WORLD, key, &values[2]);
    CHECK_EQ(on_comm(WORLD, key), 2);
    CHECK_EQ(on_comm(MPI_COMM_SELF, key), UNTOUCHED);
    MPI_Comm_delete_attr(WORLD, key);
    CHECK_EQ(on_comm(WORLD, key), UNTOUCHED);
    CHECK_EQ(deletions, 2);
    CHECK_INTS(deleted, 1, 2);
    MPI_Comm_free_keyval(&key);
    CHECK_EQ(key, MPI_KEYVAL_INVALID);
}

COLLECTIVE_CASE(a_duplicate_gets_what_the_copy_callbacks_give)
{
    int keys[4] = {new_key(), new_key()};
    MPI_Comm copy, part;

    MPI_Comm_create_keyval(MPI_COMM_DUP_FN, MPI_COMM_NULL_DELETE_FN, &keys[2], NULL);
    MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, MPI_COMM_NULL_DELETE_FN, &keys[3], NULL);
    for (int i = 0; i < 4; i++)
        MPI_Comm_set_attr(WORLD, keys[i], &values[i]);
    COLLECTIVE(MPI_Comm_dup, MPI_Comm_idup, WORLD, &copy);
    MPI_Comm_split(WORLD, 0, 0, &part);
    for (int i = 0; i < 4; i++) {
        CHECK_EQ(on_comm(copy, keys[i]), i == 1 || i == 2 ? 2 : UNTOUCHED);
        CHECK_EQ(on_comm(part, keys[i]), UNTOUCHED);
    }
    MPI_Comm_free(&part);
    MPI_Comm_free(&copy);
    CHECK_EQ(deletions, 1);
    for (int i = 0; i < 4; i++) {
        MPI_Comm_delete_attr(WORLD, keys[i]);
        MPI_Comm_free_keyval(&keys[i]);
    }
}

CASE(a_freed_key_lasts_as_long_as_its_attributes)
{
    int key = new_key();
    MPI_Comm comm, copy;

    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_set_attr(comm, key, &values[1]);
    MPI_Comm_free_keyval(&key);
    MPI_Comm_dup(comm, &copy);
    MPI_Comm_free(&comm);
    MPI_Comm_free(&copy);
    CHECK_EQ(deletions, 2);
    CHECK_INTS(deleted, 1, 2);
}

CASE(a_callback_that_fails_makes_the_call_fail)
{
    int key = new_key();
    MPI_Comm copy;

    let_errors_return();
    MPI_Comm_set_attr(WORLD, key, &values[1]);
    verdict = MPI_ERR_OTHER;
    CHECK(MPI_Comm_dup(WORLD, &copy) != MPI_SUCCESS);
    CHECK(MPI_Comm_delete_attr(WORLD, key) != MPI_SUCCESS);
    verdict = MPI_SUCCESS;
    MPI_Comm_delete_attr(WORLD, key);
    MPI_Comm_free_keyval(&key);
}

CASE(datatypes_have_attributes_of_their_own_kind)
{
    MPI_Datatype copy, derived;
    int key, plain;

    deletions = 0;
    MPI_Type_create_keyval(copy_on_type, delete_on_type, &key, values);
    MPI_Type_create_keyval(MPI_TYPE_DUP_FN, MPI_TYPE_NULL_DELETE_FN, &plain, NULL);
    MPI_Type_set_attr(MPI_INT, key, &values[1]);
    MPI_Type_set_attr(MPI_INT, plain, &values[3]);
    MPI_Type_dup(MPI_INT, &copy);
    MPI_Type_contiguous(1, MPI_INT, &derived);
    CHECK_EQ(on_type(copy, key), 2);
    CHECK_EQ(on_type(copy, plain), 3);
    CHECK_EQ(on_type(derived, key), UNTOUCHED);
    CHECK_EQ(on_type(MPI_INT32_T, key), UNTOUCHED);
    MPI_Type_free(&derived);
    MPI_Type_free(&copy);
    MPI_Type_delete_attr(MPI_INT, key);
    MPI_Type_delete_attr(MPI_INT, plain);
    CHECK_EQ(deletions, 2);
    CHECK_INTS(deleted, 2, 1);
    let_errors_return();
    CHECK_CLASS(MPI_Comm_set_attr(WORLD, key, values), MPI_ERR_KEYVAL);
    MPI_Type_free_keyval(&key);
    MPI_Type_free_keyval(&plain);
}

CASE(the_calls_of_mpi_1_reach_the_same_attributes)
{
    int key, flag, *value;

    MPI_Keyval_create(MPI_DUP_FN, MPI_NULL_DELETE_FN, &key, NULL);
    MPI_Attr_put(WORLD, key, &values[3]);
    MPI_Attr_get(WORLD, key, &value, &flag);
    CHECK(flag && value == &values[3]);
    CHECK_EQ(on_comm(WORLD, key), 3);
    MPI_Attr_delete(WORLD, key);
    CHECK_EQ(on_comm(WORLD, key), UNTOUCHED);
    MPI_Keyval_free(&key);
}

static int left_at_finalize[3], deletions_at_finalize;

static int delete_at_finalize(MPI_Comm comm, int key, void *value, void *extra)
{
    int finalized, one = 1, sum;

    (void)key, (void)extra;
    MPI_Finalized(&finalized);
    MPI_Allreduce(&one, &sum, 1, MPI_INT, MPI_SUM, WORLD);
    if (comm == MPI_COMM_SELF && !finalized && sum == ranks)
        left_at_finalize[deletions_at_finalize++ % 3] = *(int *)value;
    return MPI_SUCCESS;
}

CASE(attributes_are_left_on_self)
{
    int keys[3];

    for (int i = 0; i < 3; i++)
        MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, delete_at_finalize, &keys[i], NULL);
    for (int i = 0; i < 3; i++) {
        MPI_Comm_set_attr(MPI_COMM_SELF, keys[(i + 1) % 3], &values[i + 1]);
        MPI_Comm_free_keyval(&keys[(i + 1) % 3]);
    }
}

CASE_AT(AFTER_FINALIZE, finalize_deleted_them_last_first_while_mpi_still_worked)
{
    CHECK_EQ(deletions_at_finalize, 3);
    CHECK_INTS(left_at_finalize, 3, 2, 1);
}
