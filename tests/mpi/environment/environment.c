/* Starting and ending, versions, names, time, memory, and handles as integers. */
#include "cases.h"

static void check_state(int initialized, int finalized)
{
    int flag = UNTOUCHED;

    CHECK_EQ(MPI_Initialized(&flag), MPI_SUCCESS);
    CHECK_EQ(flag, initialized);
    CHECK_EQ(MPI_Finalized(&flag), MPI_SUCCESS);
    CHECK_EQ(flag, finalized);
}

static void check_versions(void)
{
    char text[MPI_MAX_LIBRARY_VERSION_STRING];
    int version[2], length;

    MPI_Get_version(&version[0], &version[1]);
    CHECK_INTS(version, 5, 0);
    MPI_Abi_get_version(&version[0], &version[1]);
#ifdef MPI_ABI_VERSION
    CHECK_INTS(version, 1, 0);
#endif
    MPI_Get_library_version(text, &length);
    CHECK_EQ(length, strlen(text));
    CHECK(on_mpich() || strstr(text, "MPJ"));
}

CASE_AT(BEFORE_INIT, state_and_versions_are_known_before_init)
{
    check_state(0, 0);
    check_versions();
}

CASE(state_and_versions_are_known_in_the_job)
{
    check_state(1, 0);
    check_versions();
}

CASE_AT(AFTER_FINALIZE, state_and_versions_are_known_after_finalize)
{
    check_state(1, 1);
    check_versions();
}

#ifdef MPI_ABI_VERSION
CASE(the_abi_tells_the_sizes_of_its_integers)
{
    const char *keys[] = {"mpi_aint_size", "mpi_count_size", "mpi_offset_size"};
    const size_t sizes[] = {sizeof(MPI_Aint), sizeof(MPI_Count), sizeof(MPI_Offset)};
    MPI_Info info;

    MPI_Abi_get_info(&info);
    for (int i = 0; i < LENGTH(keys); i++) {
        char value[16] = "";
        int room = sizeof value, flag;

        MPI_Info_get_string(info, keys[i], &room, value, &flag);
        CHECK_EQ(strtol(value, NULL, 10), sizes[i]);
    }
    MPI_Info_free(&info);
}

CASE(there_is_no_fortran_to_describe)
{
    MPI_Info info;

    EXCEPT_ON_MPICH("it has Fortran") {
        MPI_Abi_get_fortran_info(&info);
        CHECK_EQ(info, MPI_INFO_NULL);
    }
}

CASE(a_predefined_handle_keeps_its_value_as_an_integer)
{
    CHECK_EQ(MPI_Comm_toint(WORLD), 0x101);
    CHECK_EQ(MPI_Comm_toint(MPI_COMM_NULL), 0x100);
    CHECK_EQ(MPI_Type_toint(MPI_INT), 0x209);
    CHECK_EQ(MPI_Op_toint(MPI_SUM), 0x21);
    CHECK_EQ(MPI_Group_toint(MPI_GROUP_EMPTY), 0x109);
    CHECK_EQ(MPI_Info_toint(MPI_INFO_ENV), 0x131);
    CHECK_EQ(MPI_Errhandler_toint(MPI_ERRORS_RETURN), 0x143);
    CHECK_EQ(MPI_Request_toint(MPI_REQUEST_NULL), 0x180);
    CHECK_EQ(MPI_Message_toint(MPI_MESSAGE_NO_PROC), 0x129);
    CHECK_EQ(MPI_Comm_fromint(0x102), MPI_COMM_SELF);
    CHECK_EQ(MPI_Type_fromint(0x214), MPI_DOUBLE);
    CHECK_EQ(MPI_Request_fromint(0x180), MPI_REQUEST_NULL);
}
#endif

static void never_folds(void *in, void *inout, count_t *count, MPI_Datatype *type)
{
    (void)in, (void)inout, (void)count, (void)type;
    abort();
}

static void never_handles(MPI_Comm *comm, int *code, ...)
{
    (void)comm, (void)code;
    abort();
}

#define CHECK_ROUND_TRIP(Kind, handle) \
    CHECK_EQ(MPI_##Kind##_fromint(MPI_##Kind##_toint(handle)), handle)

CASE(a_new_object_comes_back_from_its_integer)
{
    MPI_Datatype type = spaced_int();
    MPI_Errhandler handler;
    MPI_Group group;
    MPI_Comm comm;
    MPI_Info info;
    MPI_Op op;

    MPI_Comm_dup(WORLD, &comm);
    MPI_Comm_group(comm, &group);
    MPI_Info_create(&info);
    MPI_Op_create(never_folds, 1, &op);
    MPI_Comm_create_errhandler(never_handles, &handler);
    CHECK_ROUND_TRIP(Type, type);
    CHECK_ROUND_TRIP(Comm, comm);
    CHECK_ROUND_TRIP(Group, group);
    CHECK_ROUND_TRIP(Info, info);
    CHECK_ROUND_TRIP(Op, op);
    CHECK_ROUND_TRIP(Errhandler, handler);
    CHECK_EQ(MPI_Comm_toint(comm), MPI_Comm_toint(comm));
    MPI_Errhandler_free(&handler);
    MPI_Op_free(&op);
    MPI_Info_free(&info);
    MPI_Group_free(&group);
    MPI_Comm_free(&comm);
}

CASE(requests_and_messages_work_through_their_integers)
{
    MPI_Request request;
    MPI_Message message;
    int got;

    MPI_Issend(&me, 1, MPI_INT, next, 0, WORLD, &request);
    MPI_Mprobe(previous, 0, WORLD, &message, MPI_STATUS_IGNORE);
    request = MPI_Request_fromint(MPI_Request_toint(request));
    message = MPI_Message_fromint(MPI_Message_toint(message));
    MPI_Mrecv(&got, 1, MPI_INT, &message, MPI_STATUS_IGNORE);
    MPI_Wait(&request, MPI_STATUS_IGNORE);
    CHECK_EQ(got, previous);
}

CASE(the_processor_has_a_name)
{
    char name[MPI_MAX_PROCESSOR_NAME];
    int length;

    MPI_Get_processor_name(name, &length);
    CHECK(length > 0);
    CHECK_EQ(length, strlen(name));
}

CASE(hardware_resources_come_in_a_new_info)
{
    MPI_Info info = MPI_INFO_NULL;

    MPI_Get_hw_resource_info(&info);
    CHECK(info != MPI_INFO_NULL && info != MPI_INFO_ENV);
    MPI_Info_free(&info);
}

CASE(time_moves_forward)
{
    double start = MPI_Wtime(), now = start;

    CHECK(MPI_Wtick() > 0 && MPI_Wtick() < 0.1);
    while (now == start)
        now = MPI_Wtime();
    CHECK(now > start);
}

CASE(allocated_memory_is_aligned_and_carries_messages)
{
    int *from, *to;
    MPI_Info info;
    void *nothing;

    MPI_Info_create(&info);
    MPI_Info_set(info, "mpi_minimum_memory_alignment", "4096");
    MPI_Alloc_mem(LONG_COUNT * sizeof(int), MPI_INFO_NULL, &from);
    MPI_Alloc_mem(LONG_COUNT * sizeof(int), info, &to);
    CHECK_EQ((uintptr_t)from % _Alignof(long double), 0);
    CHECK_EQ((uintptr_t)to % 4096, 0);
    memcpy(from, ints(LONG_COUNT, me, 1), LONG_COUNT * sizeof(int));
    MPI_Sendrecv(from, LONG_COUNT, MPI_INT, next, 0, to, LONG_COUNT, MPI_INT, previous, 0, WORLD,
                 MPI_STATUS_IGNORE);
    memset(from, 0, LONG_COUNT * sizeof(int));
    MPI_Barrier(WORLD);
    CHECK_EQ(strays(to, LONG_COUNT, previous, 1), 0);
    MPI_Free_mem(from);
    MPI_Free_mem(to);
    MPI_Info_free(&info);
    MPI_Alloc_mem(0, MPI_INFO_NULL, &nothing);
    MPI_Free_mem(nothing);
}

CASE(addresses_add_and_subtract)
{
    double pair[2] = {0};
    MPI_Aint first, second;

    MPI_Get_address(&pair[0], &first);
    MPI_Get_address(&pair[1], &second);
    CHECK_EQ(MPI_Aint_diff(first, second), -(MPI_Aint)sizeof(double));
    CHECK_EQ(MPI_Aint_add(first, sizeof(double)), second);
}
