/* Error classes, strings and handlers, and the class that each bad argument gets. */
#include "cases.h"

static struct {
    int calls, code;
    MPI_Comm comm;
} handled;

static void note_error(MPI_Comm *comm, int *code, ...)
{
    handled.calls++;
    handled.code = *code;
    handled.comm = *comm;
}

static void note_errors_of(MPI_Comm comm)
{
    MPI_Errhandler handler;

    handled.calls = 0;
    MPI_Comm_create_errhandler(note_error, &handler);
    MPI_Comm_set_errhandler(comm, handler);
    MPI_Errhandler_free(&handler);
    CHECK_EQ(handler, MPI_ERRHANDLER_NULL);
}

static void check_handled(int returned, int class)
{
    CHECK_CLASS(handled.code, class);
    EXCEPT_ON_MPICH("a call succeeds once the program's handler has run") {
        CHECK_EQ(returned, handled.code);
    }
}

static const char *string_of(int code)
{
    static char text[MPI_MAX_ERROR_STRING];
    int length;

    MPI_Error_string(code, text, &length);
    CHECK_EQ(length, strlen(text));
    return text;
}

CASE_AT(BEFORE_INIT, classes_and_strings_are_known_before_init)
{
    CHECK_CLASS(MPI_ERR_RANK, MPI_ERR_RANK);
    CHECK(*string_of(MPI_ERR_RANK));
}

CASE(every_class_is_its_own_class_and_has_a_string)
{
    for (int class = MPI_SUCCESS; class <= MPI_ERR_RMA_FLAVOR; class ++) {
        CHECK_CLASS(class, class);
        CHECK(*string_of(class));
    }
}

CASE(errors_are_fatal_by_default)
{
    MPI_Errhandler handler;

    MPI_Comm_get_errhandler(WORLD, &handler);
    CHECK_EQ(handler, MPI_ERRORS_ARE_FATAL);
    MPI_Errhandler_free(&handler);
    CHECK_EQ(handler, MPI_ERRHANDLER_NULL);
}

CASE(a_handler_gets_the_communicator_and_the_code_once)
{
    note_errors_of(WORLD);
    check_handled(MPI_Send(&me, 1, MPI_INT, ranks, 0, WORLD), MPI_ERR_RANK);
    CHECK_EQ(handled.calls, 1);
    CHECK_EQ(handled.comm, WORLD);
    CHECK_EQ(MPI_Comm_call_errhandler(WORLD, MPI_ERR_OTHER), MPI_SUCCESS);
    CHECK_EQ(handled.calls, 2);
    CHECK_EQ(handled.code, MPI_ERR_OTHER);
}

CASE(a_new_communicator_inherits_the_handler)
{
    MPI_Comm made[2];

    note_errors_of(WORLD);
    MPI_Comm_dup(WORLD, &made[0]);
    MPI_Comm_split(WORLD, 0, 0, &made[1]);
    MPI_Comm_set_errhandler(WORLD, MPI_ERRORS_ARE_FATAL);
    for (int i = 0; i < 2; i++) {
        check_handled(MPI_Bcast(&me, 1, MPI_INT, ranks, made[i]), MPI_ERR_ROOT);
        CHECK_EQ(handled.calls, i + 1);
        CHECK_EQ(handled.comm, made[i]);
        MPI_Comm_free(&made[i]);
    }
}

CASE(an_error_without_a_communicator_goes_to_self)
{
    MPI_Datatype type;

    note_errors_of(MPI_COMM_SELF);
    check_handled(MPI_Type_contiguous(-1, MPI_INT, &type), MPI_ERR_COUNT);
    check_handled(MPI_Barrier(MPI_COMM_NULL), MPI_ERR_COMM);
    CHECK_EQ(handled.calls, 2);
    CHECK_EQ(handled.comm, MPI_COMM_SELF);
}

CASE(the_error_of_a_request_goes_to_its_communicator)
{
    MPI_Request request;
    MPI_Comm comm;
    int got;

    MPI_Comm_dup(WORLD, &comm);
    note_errors_of(comm);
    MPI_Irecv(&got, 1, MPI_INT, previous, 0, comm, &request);
    MPI_Send(ints(2, 0, 1), 2, MPI_INT, next, 0, comm);
    check_handled(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_ERR_TRUNCATE);
    CHECK_EQ(handled.calls, 1);
    CHECK_EQ(handled.comm, comm);
    MPI_Comm_free(&comm);
}

CASE(a_program_adds_and_removes_classes_codes_and_strings)
{
    int class, code, flag, *last;

    MPI_Add_error_class(&class);
    MPI_Add_error_code(class, &code);
    CHECK(class > MPI_ERR_LASTCODE);
    CHECK_CLASS(code, class);
    CHECK_CLASS(class, class);
    MPI_Comm_get_attr(WORLD, MPI_LASTUSEDCODE, &last, &flag);
    CHECK(flag && *last >= class);
    CHECK_TEXT(string_of(code), "");
    MPI_Add_error_string(code, "first");
    MPI_Add_error_string(code, "the mesh is torn");
    CHECK_TEXT(string_of(code), "the mesh is torn");
    MPI_Remove_error_string(code);
    CHECK_TEXT(string_of(code), "");
    EXCEPT_ON_MPICH("it counts a replaced string twice") {
        MPI_Remove_error_code(code);
        MPI_Remove_error_class(class);
    }
}

CASE(bad_arguments_of_a_transfer_have_their_classes)
{
    MPI_Status status;
    int value = 0;

    let_errors_return();
    CHECK_CLASS(MPI_Send(&value, 1, MPI_INT, 0, 0, MPI_COMM_NULL), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Send(&value, -1, MPI_INT, 0, 0, WORLD), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Send(&value, 1, MPI_DATATYPE_NULL, 0, 0, WORLD), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Send(&value, 1, MPI_INT, ranks, 0, WORLD), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Send(&value, 1, MPI_INT, MPI_ANY_SOURCE, 0, WORLD), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Send(&value, 1, MPI_INT, 0, MPI_ANY_TAG, WORLD), MPI_ERR_TAG);
    CHECK_CLASS(MPI_Send(NULL, 1, MPI_INT, 0, 0, WORLD), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Recv(&value, -1, MPI_INT, 0, 0, WORLD, &status), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Recv(&value, 1, MPI_INT, -99, 0, WORLD, &status), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Recv(&value, 1, MPI_INT, 0, -99, WORLD, &status), MPI_ERR_TAG);
    CHECK_CLASS(MPI_Recv(NULL, 1, MPI_INT, 0, 0, WORLD, &status), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Probe(ranks, 0, WORLD, &status), MPI_ERR_RANK);
    CHECK_CLASS(MPI_Sendrecv(&me, 1, MPI_INT, 0, -99, &value, 1, MPI_INT, 0, 0, WORLD, &status),
                MPI_ERR_TAG);
}

CASE(an_uncommitted_type_is_refused)
{
    int *values = ints(4, 0, 1);
    count_t position = 0;
    MPI_Request request;
    MPI_Datatype type;

    let_errors_return();
    MPI_Type_contiguous(2, MPI_INT, &type);
    CHECK_CLASS(MPI_Send(values, 1, type, 0, 0, WORLD), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Irecv(values, 1, type, 0, 0, WORLD, &request), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Bcast(values, 1, type, 0, WORLD), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Pack(values, 1, type, values + 2, 8, &position, WORLD), MPI_ERR_TYPE);
    MPI_Type_free(&type);
}

CASE(a_null_output_is_a_bad_argument)
{
    MPI_Status status;

    let_errors_return();
    CHECK_CLASS(MPI_Comm_rank(WORLD, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Comm_size(WORLD, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Type_size(MPI_INT, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Iprobe(0, 0, WORLD, NULL, &status), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Group_size(MPI_GROUP_EMPTY, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Isend(&me, 1, MPI_INT, 0, 0, WORLD, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Ibarrier(WORLD, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Wait(NULL, &status), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Comm_dup(WORLD, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Comm_group(WORLD, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Type_contiguous(1, MPI_INT, NULL), MPI_ERR_ARG);
    CHECK_CLASS(MPI_Info_create(NULL), MPI_ERR_ARG);
}

CASE(a_null_handle_has_the_class_of_its_kind)
{
    MPI_Request request = MPI_REQUEST_NULL;
    MPI_Datatype type;
    int value;

    let_errors_return();
    CHECK_CLASS(MPI_Comm_rank(MPI_COMM_NULL, &value), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Group_size(MPI_GROUP_NULL, &value), MPI_ERR_GROUP);
    CHECK_CLASS(MPI_Type_dup(MPI_DATATYPE_NULL, &type), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Allreduce(&me, &value, 1, MPI_INT, MPI_OP_NULL, WORLD), MPI_ERR_OP);
    CHECK_CLASS(MPI_Start(&request), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Request_free(&request), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Cancel(&request), MPI_ERR_REQUEST);
    CHECK_CLASS(MPI_Comm_set_attr(WORLD, MPI_KEYVAL_INVALID, NULL), MPI_ERR_KEYVAL);
    CHECK_CLASS(MPI_Comm_set_errhandler(WORLD, MPI_ERRHANDLER_NULL), MPI_ERR_ERRHANDLER);
}

CASE(predefined_objects_cannot_be_freed)
{
    MPI_Datatype type = MPI_INT;
    MPI_Comm comm = WORLD;
    MPI_Op op = MPI_SUM;

    let_errors_return();
    CHECK_CLASS(MPI_Type_free(&type), MPI_ERR_TYPE);
    CHECK_CLASS(MPI_Comm_free(&comm), MPI_ERR_COMM);
    CHECK_CLASS(MPI_Op_free(&op), MPI_ERR_OP);
}

CASE(bad_arguments_of_a_collective_have_their_classes)
{
    double in = 1, out;

    let_errors_return();
    CHECK_CLASS(MPI_Bcast(&in, 1, MPI_DOUBLE, -99, WORLD), MPI_ERR_ROOT);
    CHECK_CLASS(MPI_Bcast(&in, -1, MPI_DOUBLE, 0, WORLD), MPI_ERR_COUNT);
    CHECK_CLASS(MPI_Reduce(&in, &out, 1, MPI_DOUBLE, MPI_SUM, ranks, WORLD), MPI_ERR_ROOT);
    EXCEPT_ON_MPICH("it crashes") {
        CHECK_CLASS(MPI_Allreduce(&in, &out, -1, MPI_DOUBLE, MPI_SUM, WORLD), MPI_ERR_COUNT);
    }
    CHECK_CLASS(MPI_Allreduce(&in, &out, 1, MPI_DOUBLE, MPI_BAND, WORLD), MPI_ERR_OP);
    CHECK_CLASS(MPI_Allreduce(&in, &out, 1, MPI_DOUBLE, MPI_MAXLOC, WORLD), MPI_ERR_OP);
    CHECK_CLASS(MPI_Allreduce(&in, &out, 1, MPI_C_FLOAT_COMPLEX, MPI_MAX, WORLD), MPI_ERR_OP);
    CHECK_CLASS(MPI_Allreduce(&in, &out, 1, MPI_DOUBLE, MPI_REPLACE, WORLD), MPI_ERR_OP);
    CHECK_CLASS(MPI_Allreduce(&in, MPI_IN_PLACE, 1, MPI_DOUBLE, MPI_SUM, WORLD), MPI_ERR_BUFFER);
    CHECK_CLASS(MPI_Allgather(&in, 1, MPI_DOUBLE, &out, 1, MPI_DATATYPE_NULL, WORLD), MPI_ERR_TYPE);
}

CASE(bad_arguments_about_groups_and_topologies_have_their_classes)
{
    MPI_Group world, group;
    int value, dims[2] = {2, 0};

    let_errors_return();
    MPI_Comm_group(WORLD, &world);
    CHECK_CLASS(MPI_Group_incl(world, 1, &ranks, &group), MPI_ERR_RANK);
    EXCEPT_ON_MPICH("it answers for any communicator") {
        CHECK_CLASS(MPI_Comm_remote_size(WORLD, &value), MPI_ERR_COMM);
    }
    CHECK_CLASS(MPI_Cartdim_get(WORLD, &value), MPI_ERR_TOPOLOGY);
    CHECK_CLASS(MPI_Graph_neighbors_count(WORLD, 0, &value), MPI_ERR_TOPOLOGY);
    CHECK_CLASS(MPI_Dims_create(7, 2, dims), MPI_ERR_DIMS);
    MPI_Group_free(&world);
}

CASE(a_message_that_is_too_long_is_an_error_and_is_gone)
{
    const int counts[] = {4, LONG_COUNT};

    let_errors_return();
    for (int i = 0; i < LENGTH(counts); i++) {
        int count = counts[i], *got = untouched(count), flag;
        MPI_Request request;
        MPI_Status status;

        MPI_Isend(ints(count, 0, 1), count, MPI_INT, next, i, WORLD, &request);
        CHECK_CLASS(MPI_Recv(got, count / 2, MPI_INT, previous, i, WORLD, &status),
                    MPI_ERR_TRUNCATE);
        CHECK_EQ(status.MPI_SOURCE, previous);
        CHECK_EQ(status.MPI_TAG, i);
        CHECK_EQ(strays(got + count / 2, count / 2, UNTOUCHED, 0), 0);
        CHECK_EQ(MPI_Wait(&request, MPI_STATUS_IGNORE), MPI_SUCCESS);
        MPI_Iprobe(previous, i, WORLD, &flag, &status);
        CHECK(!flag);
    }
}

/* Two receives, of which the second has met a message that is too long. */
static void one_good_and_one_truncated(MPI_Request requests[2])
{
    int *values = ints(4, 0, 1);

    MPI_Irecv(values, 1, MPI_INT, previous, 0, WORLD, &requests[0]);
    MPI_Irecv(values + 1, 1, MPI_INT, previous, 1, WORLD, &requests[1]);
    MPI_Send(values + 2, 1, MPI_INT, next, 0, WORLD);
    MPI_Send(values + 2, 2, MPI_INT, next, 1, WORLD);
    MPI_Sendrecv(NULL, 0, MPI_INT, next, 2, NULL, 0, MPI_INT, previous, 2, WORLD,
                 MPI_STATUS_IGNORE);
}

CASE(completing_several_requests_puts_each_error_in_its_status)
{
    let_errors_return();
    for (int form = 0; form < 4; form++) {
        MPI_Status statuses[2] = {{.MPI_ERROR = UNTOUCHED}, {.MPI_ERROR = UNTOUCHED}};
        MPI_Request requests[2];
        int done = 0, indices[2], code;

        one_good_and_one_truncated(requests);
        code = form == 0   ? MPI_Waitall(2, requests, statuses)
               : form == 1 ? MPI_Testall(2, requests, &done, statuses)
               : form == 2 ? MPI_Waitsome(2, requests, &done, indices, statuses)
                           : MPI_Testsome(2, requests, &done, indices, statuses);
        CHECK_CLASS(code, MPI_ERR_IN_STATUS);
        CHECK_EQ(statuses[0].MPI_ERROR, MPI_SUCCESS);
        CHECK_CLASS(statuses[1].MPI_ERROR, MPI_ERR_TRUNCATE);
        CHECK_EQ(requests[0], MPI_REQUEST_NULL);
    }
}

CASE(completing_any_request_returns_its_error_itself)
{
    MPI_Request requests[2];
    int index;

    let_errors_return();
    one_good_and_one_truncated(requests);
    MPI_Wait(&requests[0], MPI_STATUS_IGNORE);
    CHECK_CLASS(MPI_Waitany(2, requests, &index, MPI_STATUS_IGNORE), MPI_ERR_TRUNCATE);
    CHECK_EQ(index, 1);
}
