/* The public calls that send and receive at once. The receive is checked first, so that a send
 * never starts without it; and the send starts first, so that a buffer may be on both sides. */
#include "api/arguments.h"

#include <stdio.h>

static int check_receive(mpjdev_comm_t handle, int source, int tag)
{
    const struct mpjdev_comm *comm = comm_find(handle);

    return comm ? check_wanted(comm, source, tag) : comm_refuse(handle);
}

static int end_send(mpjdev_request_t send, int receive_result)
{
    char sentence[1024];

    if (!receive_result)
        return send == REQUEST_ALREADY_DONE ? MPJ_OK : mpjdev_wait(&send, NULL);
    snprintf(sentence, sizeof sentence, "%s", mpj_last_error());
    return mpjdev_wait(&send, NULL) ? mpj_fail(receive_result, "%s", sentence) : receive_result;
}

int mpjdev_sendrecv(mpjdev_comm_t comm, const mpjbuf_t *sent, int dest, int send_tag,
                    mpjbuf_t *received, int source, int receive_tag, mpjdev_status_t *status)
{
    mpjdev_request_t send;
    int result;

    if (received == sent && mpjbuf_is_fixed(received))
        return mpj_fail(MPJ_EINVAL,
                        "a wrapped or opened buffer cannot be sent and received into at once");
    if ((result = check_receive(comm, source, receive_tag)) ||
        (result = buffer_as_target(received, &(struct target){0})) ||
        (result = mpjdev_isend(comm, sent, dest, send_tag, &send)))
        return result;
    return end_send(send, mpjdev_recv(comm, received, source, receive_tag, status));
}

int mpjdev_sendrecv_array(mpjdev_comm_t comm, const void *sent, size_t count,
                          mpjbuf_type_t sent_type, int dest, int send_tag, void *received,
                          size_t capacity, mpjbuf_type_t received_type, int source, int receive_tag,
                          mpjdev_status_t *status)
{
    mpjdev_request_t send;
    int result;

    if ((result = check_receive(comm, source, receive_tag)) ||
        (result = array_as_target(received, capacity, received_type, &(struct target){0})) ||
        (result = mpjdev_isend_array(comm, sent, count, sent_type, dest, send_tag, &send)))
        return result;
    return end_send(send, mpjdev_recv_array(comm, received, capacity, received_type, source,
                                            receive_tag, status));
}
