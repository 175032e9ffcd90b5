/* MPI's point-to-point calls; <mpi.h> includes this. */
#include "mpi.h" /* before the guard, so that this file also compiles alone */

#ifndef MPJ_MPI_MESSAGES_H
#define MPJ_MPI_MESSAGES_H

/* ---- Sending ---- */

MPJ_MPI(int, MPI_Send,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm));
MPJ_MPI(int, MPI_Send_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm));
MPJ_MPI(int, MPI_Isend,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Isend_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Ssend,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm));
MPJ_MPI(int, MPI_Ssend_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm));
MPJ_MPI(int, MPI_Issend,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Issend_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Rsend,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm));
MPJ_MPI(int, MPI_Rsend_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm));
MPJ_MPI(int, MPI_Irsend,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Irsend_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Bsend,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm));
MPJ_MPI(int, MPI_Bsend_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm));
MPJ_MPI(int, MPI_Ibsend,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Ibsend_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));

/* ---- Room for buffered sends ---- */

MPJ_MPI(int, MPI_Buffer_attach, (void *buffer, int size));
MPJ_MPI(int, MPI_Buffer_attach_c, (void *buffer, MPI_Count size));
MPJ_MPI(int, MPI_Buffer_detach, (void *buffer_addr, int *size));
MPJ_MPI(int, MPI_Buffer_detach_c, (void *buffer_addr, MPI_Count *size));
MPJ_MPI(int, MPI_Buffer_flush, (void));
MPJ_MPI(int, MPI_Buffer_iflush, (MPI_Request * request));
MPJ_MPI(int, MPI_Comm_attach_buffer, (MPI_Comm comm, void *buffer, int size));
MPJ_MPI(int, MPI_Comm_attach_buffer_c, (MPI_Comm comm, void *buffer, MPI_Count size));
MPJ_MPI(int, MPI_Comm_detach_buffer, (MPI_Comm comm, void *buffer_addr, int *size));
MPJ_MPI(int, MPI_Comm_detach_buffer_c, (MPI_Comm comm, void *buffer_addr, MPI_Count *size));
MPJ_MPI(int, MPI_Comm_flush_buffer, (MPI_Comm comm));
MPJ_MPI(int, MPI_Comm_iflush_buffer, (MPI_Comm comm, MPI_Request *request));

/* ---- Receiving ---- */

MPJ_MPI(int, MPI_Recv,
        (void *data, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
         MPI_Status *status));
MPJ_MPI(int, MPI_Recv_c,
        (void *data, MPI_Count count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
         MPI_Status *status));
MPJ_MPI(int, MPI_Irecv,
        (void *data, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Irecv_c,
        (void *data, MPI_Count count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Sendrecv,
        (const void *in, int in_count, MPI_Datatype in_type, int dest, int send_tag, void *out,
         int out_count, MPI_Datatype out_type, int source, int receive_tag, MPI_Comm comm,
         MPI_Status *status));
MPJ_MPI(int, MPI_Sendrecv_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, int dest, int send_tag,
         void *out, MPI_Count out_count, MPI_Datatype out_type, int source, int receive_tag,
         MPI_Comm comm, MPI_Status *status));
MPJ_MPI(int, MPI_Isendrecv,
        (const void *in, int in_count, MPI_Datatype in_type, int dest, int send_tag, void *out,
         int out_count, MPI_Datatype out_type, int source, int receive_tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Isendrecv_c,
        (const void *in, MPI_Count in_count, MPI_Datatype in_type, int dest, int send_tag,
         void *out, MPI_Count out_count, MPI_Datatype out_type, int source, int receive_tag,
         MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Sendrecv_replace,
        (void *data, int count, MPI_Datatype type, int dest, int send_tag, int source,
         int receive_tag, MPI_Comm comm, MPI_Status *status));
MPJ_MPI(int, MPI_Sendrecv_replace_c,
        (void *data, MPI_Count count, MPI_Datatype type, int dest, int send_tag, int source,
         int receive_tag, MPI_Comm comm, MPI_Status *status));
MPJ_MPI(int, MPI_Isendrecv_replace,
        (void *data, int count, MPI_Datatype type, int dest, int send_tag, int source,
         int receive_tag, MPI_Comm comm, MPI_Request *request));
MPJ_MPI(int, MPI_Isendrecv_replace_c,
        (void *data, MPI_Count count, MPI_Datatype type, int dest, int send_tag, int source,
         int receive_tag, MPI_Comm comm, MPI_Request *request));

/* ---- Probing ---- */

MPJ_MPI(int, MPI_Probe, (int source, int tag, MPI_Comm comm, MPI_Status *status));
MPJ_MPI(int, MPI_Iprobe, (int source, int tag, MPI_Comm comm, int *flag, MPI_Status *status));
MPJ_MPI(int, MPI_Mprobe,
        (int source, int tag, MPI_Comm comm, MPI_Message *message, MPI_Status *status));
MPJ_MPI(int, MPI_Improbe,
        (int source, int tag, MPI_Comm comm, int *flag, MPI_Message *message, MPI_Status *status));
MPJ_MPI(int, MPI_Mrecv,
        (void *data, int count, MPI_Datatype type, MPI_Message *message, MPI_Status *status));
MPJ_MPI(int, MPI_Mrecv_c,
        (void *data, MPI_Count count, MPI_Datatype type, MPI_Message *message, MPI_Status *status));
MPJ_MPI(int, MPI_Imrecv,
        (void *data, int count, MPI_Datatype type, MPI_Message *message, MPI_Request *request));
MPJ_MPI(int, MPI_Imrecv_c,
        (void *data, MPI_Count count, MPI_Datatype type, MPI_Message *message,
         MPI_Request *request));

/* ---- Persistent requests ---- */

MPJ_MPI(int, MPI_Bsend_init,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Bsend_init_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Recv_init,
        (void *data, int count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Recv_init_c,
        (void *data, MPI_Count count, MPI_Datatype type, int source, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Rsend_init,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Rsend_init_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Send_init,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Send_init_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Ssend_init,
        (const void *data, int count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Ssend_init_c,
        (const void *data, MPI_Count count, MPI_Datatype type, int dest, int tag, MPI_Comm comm,
         MPI_Request *request));
MPJ_MPI(int, MPI_Start, (MPI_Request * request));
MPJ_MPI(int, MPI_Startall, (int count, MPI_Request requests[]));

/* ---- Ending requests ---- */

MPJ_MPI(int, MPI_Wait, (MPI_Request * request, MPI_Status *status));
MPJ_MPI(int, MPI_Test, (MPI_Request * request, int *flag, MPI_Status *status));
MPJ_MPI(int, MPI_Waitall, (int count, MPI_Request requests[], MPI_Status *statuses));
MPJ_MPI(int, MPI_Testall, (int count, MPI_Request requests[], int *flag, MPI_Status *statuses));
MPJ_MPI(int, MPI_Waitany, (int count, MPI_Request requests[], int *index, MPI_Status *status));
MPJ_MPI(int, MPI_Testany,
        (int count, MPI_Request requests[], int *index, int *flag, MPI_Status *status));
MPJ_MPI(int, MPI_Waitsome,
        (int incount, MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses));
MPJ_MPI(int, MPI_Testsome,
        (int incount, MPI_Request requests[], int *outcount, int indices[], MPI_Status *statuses));
MPJ_MPI(int, MPI_Request_get_status, (MPI_Request request, int *flag, MPI_Status *status));
MPJ_MPI(int, MPI_Request_get_status_all,
        (int count, const MPI_Request requests[], int *flag, MPI_Status *statuses));
MPJ_MPI(int, MPI_Request_get_status_any,
        (int count, const MPI_Request requests[], int *index, int *flag, MPI_Status *status));
MPJ_MPI(int, MPI_Request_get_status_some,
        (int incount, const MPI_Request requests[], int *outcount, int indices[],
         MPI_Status *statuses));
MPJ_MPI(int, MPI_Cancel, (MPI_Request * request));
MPJ_MPI(int, MPI_Request_free, (MPI_Request * request));

/* ---- Generalized requests ---- */

MPJ_MPI(int, MPI_Grequest_start,
        (MPI_Grequest_query_function * query_fn, MPI_Grequest_free_function *free_fn,
         MPI_Grequest_cancel_function *cancel_fn, void *state, MPI_Request *request));
MPJ_MPI(int, MPI_Grequest_complete, (MPI_Request request));

/* ---- Statuses ---- */

MPJ_MPI(int, MPI_Get_count, (const MPI_Status *status, MPI_Datatype type, int *count));
MPJ_MPI(int, MPI_Get_count_c, (const MPI_Status *status, MPI_Datatype type, MPI_Count *count));
MPJ_MPI(int, MPI_Get_elements, (const MPI_Status *status, MPI_Datatype type, int *count));
MPJ_MPI(int, MPI_Get_elements_c, (const MPI_Status *status, MPI_Datatype type, MPI_Count *count));
MPJ_MPI(int, MPI_Get_elements_x, (const MPI_Status *status, MPI_Datatype type, MPI_Count *count));
MPJ_MPI(int, MPI_Test_cancelled, (const MPI_Status *status, int *flag));
MPJ_MPI(int, MPI_Status_get_error, (const MPI_Status *status, int *error));
MPJ_MPI(int, MPI_Status_get_source, (const MPI_Status *status, int *source));
MPJ_MPI(int, MPI_Status_get_tag, (const MPI_Status *status, int *tag));
MPJ_MPI(int, MPI_Status_set_cancelled, (MPI_Status * status, int flag));
MPJ_MPI(int, MPI_Status_set_elements, (MPI_Status * status, MPI_Datatype type, int count));
MPJ_MPI(int, MPI_Status_set_elements_c, (MPI_Status * status, MPI_Datatype type, MPI_Count count));
MPJ_MPI(int, MPI_Status_set_elements_x, (MPI_Status * status, MPI_Datatype type, MPI_Count count));
MPJ_MPI(int, MPI_Status_set_error, (MPI_Status * status, int error));
MPJ_MPI(int, MPI_Status_set_source, (MPI_Status * status, int source));
MPJ_MPI(int, MPI_Status_set_tag, (MPI_Status * status, int tag));

#endif
