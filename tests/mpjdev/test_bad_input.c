/* A bad call gets its code and a sentence with the values, writes nothing, and leaves the next
 * correct call working. */
#include "traffic.h"

#include <stdio.h>

static void assert_exchange_works(int rank)
{
    send_int(100 + rank, 1 - rank, TAG);
    ck_assert_int_eq(receive_int(1 - rank, MPJDEV_ANY_TAG), 101 - rank);
}

static void assert_names_number(long long number)
{
    char text[32];

    snprintf(text, sizeof text, "%lld", number);
    ck_assert_msg(strstr(mpj_last_error(), text), "\"%s\" lacks %s", mpj_last_error(), text);
}

/* ---- Arguments ---- */

static void assert_sends_fail(mpjdev_comm_t comm, int dest, int tag, const char *words)
{
    struct parcel out = parcel_filled(IN_PLAIN_BUFFER, 1, 0);
    mpjdev_request_t requests[2];

    memset(requests, 0xFF, sizeof requests);
    ASSERT_FAILS(mpjdev_send(comm, out.buf, dest, tag), MPJ_EINVAL, words);
    ASSERT_FAILS(mpjdev_send_array(comm, "x", 1, MPJBUF_BYTE, dest, tag), MPJ_EINVAL, words);
    ASSERT_FAILS(mpjdev_isend(comm, out.buf, dest, tag, &requests[0]), MPJ_EINVAL, words);
    ASSERT_FAILS(mpjdev_isend_array(comm, "x", 1, MPJBUF_BYTE, dest, tag, &requests[1]), MPJ_EINVAL,
                 words);
    ck_assert(requests[0] == MPJDEV_REQUEST_NULL && requests[1] == MPJDEV_REQUEST_NULL);
    parcel_free(&out);
}

static void assert_receives_fail(mpjdev_comm_t comm, int source, int tag, const char *words)
{
    struct parcel in = parcel_empty(IN_PLAIN_BUFFER, 1);
    mpjdev_request_t requests[2];
    char byte;

    memset(requests, 0xFF, sizeof requests);
    ASSERT_FAILS(mpjdev_recv(comm, in.buf, source, tag, NULL), MPJ_EINVAL, words);
    ASSERT_FAILS(mpjdev_recv_array(comm, &byte, 1, MPJBUF_BYTE, source, tag, NULL), MPJ_EINVAL,
                 words);
    ASSERT_FAILS(mpjdev_irecv(comm, in.buf, source, tag, &requests[0]), MPJ_EINVAL, words);
    ASSERT_FAILS(mpjdev_irecv_array(comm, &byte, 1, MPJBUF_BYTE, source, tag, &requests[1]),
                 MPJ_EINVAL, words);
    ck_assert(requests[0] == MPJDEV_REQUEST_NULL && requests[1] == MPJDEV_REQUEST_NULL);
    parcel_free(&in);
}

static void assert_both_fail(mpjdev_comm_t comm, int peer, int tag, const char *words)
{
    assert_sends_fail(comm, peer, tag, words);
    assert_receives_fail(comm, peer, tag, words);
}

JOB_TEST(a_bad_rank_is_refused, 2)
{
    assert_both_fail(WORLD, 2, TAG, "2");
    assert_both_fail(WORLD, 4711, TAG, "4711");
    assert_both_fail(WORLD, -17, TAG, "-17");
    assert_both_fail(MPJDEV_SELF, 1, TAG, "1");
    assert_sends_fail(WORLD, MPJDEV_ANY_SOURCE, TAG, "");
    ASSERT_FAILS(mpjdev_bcast_array(WORLD, &size, 1, MPJBUF_INT32, 4711), MPJ_EINVAL, "4711");
    assert_exchange_works(rank);
    ASSERT_OK(mpjdev_barrier(WORLD));
}

JOB_TEST(a_bad_tag_is_refused, 2)
{
    assert_both_fail(WORLD, 1 - rank, -17, "-17");
    assert_both_fail(WORLD, 1 - rank, -1, "-1");
    assert_sends_fail(WORLD, 1 - rank, MPJDEV_ANY_TAG, "tag");
    assert_exchange_works(rank);
}

JOB_TEST(a_null_communicator_is_refused, 2)
{
    assert_both_fail(NULL, 0, TAG, "communicator");
    ck_assert_int_eq(mpjdev_id(NULL), MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_size(NULL), MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_barrier(NULL), MPJ_EINVAL);
    assert_exchange_works(rank);
}

JOB_TEST(null_pointers_are_refused, 2)
{
    int peer = 1 - rank;

    ck_assert_int_eq(mpjdev_send(WORLD, NULL, peer, TAG), MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_recv(WORLD, NULL, peer, TAG, NULL), MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_send_array(WORLD, NULL, 1, MPJBUF_INT32, peer, TAG), MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_recv_array(WORLD, NULL, 1, MPJBUF_INT32, peer, TAG, NULL), MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_send_array(WORLD, &size, 1, NULL, peer, TAG), MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_isend_array(WORLD, &size, 1, MPJBUF_INT32, peer, TAG, NULL),
                     MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_irecv_array(WORLD, &size, 1, MPJBUF_INT32, peer, TAG, NULL),
                     MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_wait(NULL, NULL), MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_wait_all(NULL, 1, NULL), MPJ_EINVAL);
    ck_assert_int_eq(mpjdev_buffer_new(0, NULL), MPJ_EINVAL);
    assert_exchange_works(rank);
}

JOB_TEST(a_count_whose_size_overflows_is_refused, 2)
{
    ck_assert_int_eq(mpjdev_send_array(WORLD, &size, SIZE_MAX / 4 + 2, MPJBUF_INT32, 1 - rank, TAG),
                     MPJ_EINVAL);
    assert_exchange_works(rank);
}

JOB_TEST(blobs_cannot_be_sent_as_an_array, 2)
{
    ASSERT_FAILS(mpjdev_send_array(WORLD, "x", 1, MPJBUF_BLOB, 1 - rank, TAG), MPJ_ETYPE, "blob");
    assert_exchange_works(rank);
}

/* ---- Buffers that are not fit to send ---- */

static void assert_unsendable(const mpjbuf_t *buf, int dest, int code)
{
    mpjdev_request_t request;

    ck_assert_int_eq(mpjdev_send(WORLD, buf, dest, TAG), code);
    ck_assert_int_eq(mpjdev_isend(WORLD, buf, dest, TAG, &request), code);
}

JOB_TEST(an_uncommitted_buffer_is_not_sent, 2)
{
    struct parcel out = parcel_empty(IN_PLAIN_BUFFER, 0);

    mpjbuf_write_section(out.buf, &size, 1);
    assert_unsendable(out.buf, 1 - rank, MPJ_ESTATE);
    ck_assert_ptr_nonnull(strstr(mpj_last_error(), "commit"));
    assert_exchange_works(rank);
    parcel_free(&out);
}

JOB_TEST(a_buffer_whose_write_failed_is_not_sent, 2)
{
    struct parcel out = parcel_empty(IN_WRAPPED_BUFFER, 16);

    mpjbuf_write_section(out.buf, payload(17, 0), 17);
    ck_assert_int_eq(mpjbuf_commit(out.buf), MPJ_EOVERFLOW);
    assert_unsendable(out.buf, 1 - rank, MPJ_EOVERFLOW);
    assert_exchange_works(rank);
    parcel_free(&out);
}

JOB_TEST(a_buffer_written_after_commit_is_not_sent, 2)
{
    struct parcel out = parcel_filled(IN_SHARED_BUFFER, 16, 0);

    ck_assert_int_eq(mpjbuf_write_section(out.buf, &size, 1), MPJ_ESTATE);
    assert_unsendable(out.buf, 1 - rank, MPJ_ESTATE);
    assert_exchange_works(rank);
    parcel_free(&out);
}

/* ---- Receives that do not fit their message ---- */

struct misfit {
    enum holder from;
    size_t size;
    bool posted_first;
};

static void send_misfit(struct misfit misfit)
{
    if (misfit.posted_first)
        await_nudge(1);
    struct parcel out = parcel_isend(misfit.from, misfit.size, 0, 1, TAG);
    if (!misfit.posted_first)
        nudge(1);
    parcel_end_send(&out);
    send_payload(misfit.size, 1, 1, TAG);
}

/* `in` has posted its receive. */
static void expect_refusal(struct misfit misfit, struct parcel *in, int code)
{
    mpjdev_status_t status;

    if (misfit.posted_first)
        nudge(0);
    ck_assert_int_eq(mpjdev_wait(&in->request, &status), code);
    ck_assert_ptr_eq(in->request, MPJDEV_REQUEST_NULL);
    ck_assert_int_eq(status.error, code);
    ck_assert_int_eq(status.source, 0);
    ck_assert_int_eq(status.tag, TAG);
    ck_assert_ptr_eq(status.type, MPJBUF_BYTE);
    ck_assert_uint_eq(status.count, misfit.size);
    assert_untouched(in->memory, in->memory_size);
    parcel_free(in);
}

static void for_each_misfit(int rank, void (*receive)(struct misfit))
{
    const size_t sizes[] = {17, 3001, 70001, 3000001};

    for (size_t i = 0; i < COUNT_OF(sizes) * HOLDER_COUNT * 2; i++) {
        struct misfit misfit = {.from = i / 2 % HOLDER_COUNT,
                                .size = sizes[i / 2 / HOLDER_COUNT],
                                .posted_first = i % 2};
        if (rank == 0) {
            send_misfit(misfit);
            continue;
        }
        if (!misfit.posted_first)
            await_nudge(0);
        receive(misfit);
        receive_payload(misfit.size, 1, 0, TAG);
    }
}

static void receive_into_short_array(struct misfit misfit)
{
    struct parcel in = parcel_irecv(IN_ARRAY, misfit.size - 1, 0, TAG);

    expect_refusal(misfit, &in, MPJ_ETRUNCATE);
    assert_names_number((long long)misfit.size);
    assert_names_number((long long)misfit.size - 1);
}

static void receive_into_short_buffer(struct misfit misfit)
{
    struct parcel in = parcel_irecv(IN_WRAPPED_BUFFER, misfit.size - 1, 0, TAG);

    expect_refusal(misfit, &in, MPJ_ETRUNCATE);
    assert_names_number((long long)misfit.size + SECTION_HEADER_SIZE);
    assert_names_number((long long)misfit.size + SECTION_HEADER_SIZE - 1);
}

static void receive_as_floats(struct misfit misfit)
{
    struct parcel in = parcel_empty(IN_ARRAY, misfit.size * sizeof(float));

    ASSERT_OK(mpjdev_irecv_array(WORLD, in.memory, misfit.size, MPJBUF_FLOAT, 0, TAG, &in.request));
    expect_refusal(misfit, &in, MPJ_ETYPE);
    ck_assert_ptr_nonnull(strstr(mpj_last_error(), "byte"));
    ck_assert_ptr_nonnull(strstr(mpj_last_error(), "float"));
}

JOB_TEST(a_short_array_is_left_untouched, 2, .slow_paths = true)
{
    for_each_misfit(rank, receive_into_short_array);
}

JOB_TEST(a_short_wrapped_buffer_is_left_untouched, 2)
{
    for_each_misfit(rank, receive_into_short_buffer);
}

JOB_TEST(an_array_of_another_type_is_left_untouched, 2)
{
    for_each_misfit(rank, receive_as_floats);
}

JOB_TEST(an_array_does_not_take_several_sections, 2)
{
    for (size_t bytes = 4; bytes <= 4 * MIB; bytes *= 32) {
        struct parcel parcel = parcel_empty(rank == 0 ? IN_PLAIN_BUFFER : IN_ARRAY, 3 * bytes + 16);

        if (rank == 0) {
            mpjbuf_write_section(parcel.buf, payload(bytes, 0), bytes);
            mpjbuf_write_section(parcel.buf, payload(bytes, 1), bytes);
            ASSERT_OK(mpjbuf_commit(parcel.buf));
            ASSERT_OK(mpjdev_send(WORLD, parcel.buf, 1, TAG));
        } else {
            ASSERT_FAILS(mpjdev_recv_array(WORLD, parcel.memory, parcel.memory_size, MPJBUF_BYTE, 0,
                                           TAG, NULL),
                         MPJ_ETYPE, "section");
            assert_untouched(parcel.memory, parcel.memory_size);
        }
        assert_exchange_works(rank);
        parcel_free(&parcel);
    }
}
