/* MPI 5.0 for C, with the standard ABI, on MPJ.
 *
 * The MPI standard says what each call does, who owns its arguments, and which threads may make it.
 * Only the calls that the library has are declared. docs/mpi.md lists them, and gives the choices
 * that the standard leaves open. */
#ifndef MPJ_MPI_H
#define MPJ_MPI_H

#include <stdint.h>

#define MPI_VERSION 5
#define MPI_SUBVERSION 0
#define MPI_ABI_VERSION 1
#define MPI_ABI_SUBVERSION 0

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Numbers and statuses ---- */

typedef intptr_t MPI_Aint;
typedef int64_t MPI_Offset;
typedef int64_t MPI_Count;

typedef struct {
    int MPI_SOURCE;
    int MPI_TAG;
    int MPI_ERROR;
    int MPI_internal[5];
} MPI_Status;

/* ---- Handles ---- */

typedef struct MPI_ABI_Comm *MPI_Comm;
typedef struct MPI_ABI_Datatype *MPI_Datatype;
typedef struct MPI_ABI_Errhandler *MPI_Errhandler;
typedef struct MPI_ABI_File *MPI_File;
typedef struct MPI_ABI_Group *MPI_Group;
typedef struct MPI_ABI_Info *MPI_Info;
typedef struct MPI_ABI_Message *MPI_Message;
typedef struct MPI_ABI_Op *MPI_Op;
typedef struct MPI_ABI_Request *MPI_Request;
typedef struct MPI_ABI_Session *MPI_Session;
typedef struct MPI_ABI_Win *MPI_Win;

typedef struct MPI_ABI_T_enum *MPI_T_enum;
typedef struct MPI_ABI_T_cvar_handle *MPI_T_cvar_handle;
typedef struct MPI_ABI_T_pvar_handle *MPI_T_pvar_handle;
typedef struct MPI_ABI_T_pvar_session *MPI_T_pvar_session;
typedef struct MPI_ABI_T_event_instance *MPI_T_event_instance;
typedef struct MPI_ABI_T_event_registration *MPI_T_event_registration;

/* ---- Callbacks ---- */

typedef void MPI_User_function(void *in, void *inout, int *count, MPI_Datatype *type);
typedef void MPI_User_function_c(void *in, void *inout, MPI_Count *count, MPI_Datatype *type);

typedef void MPI_Comm_errhandler_function(MPI_Comm *comm, int *code, ...);
typedef MPI_Comm_errhandler_function MPI_Comm_errhandler_fn;

typedef int MPI_Comm_copy_attr_function(MPI_Comm comm, int key, void *state, void *value,
                                        void *copy, int *is_copied);
typedef int MPI_Comm_delete_attr_function(MPI_Comm comm, int key, void *value, void *state);
typedef int MPI_Type_copy_attr_function(MPI_Datatype type, int key, void *state, void *value,
                                        void *copy, int *is_copied);
typedef int MPI_Type_delete_attr_function(MPI_Datatype type, int key, void *value, void *state);
typedef MPI_Comm_copy_attr_function MPI_Copy_function;
typedef MPI_Comm_delete_attr_function MPI_Delete_function;

typedef int MPI_Grequest_query_function(void *state, MPI_Status *status);
typedef int MPI_Grequest_free_function(void *state);
typedef int MPI_Grequest_cancel_function(void *state, int is_complete);

/* ---- Types that only constants use, or calls that the library does not have ---- */

typedef void MPI_File_errhandler_function(MPI_File *file, int *code, ...);
typedef void MPI_Session_errhandler_function(MPI_Session *session, int *code, ...);
typedef void MPI_Win_errhandler_function(MPI_Win *window, int *code, ...);
typedef int MPI_Win_copy_attr_function(MPI_Win window, int key, void *state, void *value,
                                       void *copy, int *is_copied);
typedef int MPI_Win_delete_attr_function(MPI_Win window, int key, void *value, void *state);
typedef int MPI_Datarep_extent_function(MPI_Datatype type, MPI_Aint *extent, void *state);
typedef int MPI_Datarep_conversion_function(void *data, MPI_Datatype type, int count, void *stored,
                                            MPI_Offset position, void *state);
typedef int MPI_Datarep_conversion_function_c(void *data, MPI_Datatype type, MPI_Count count,
                                              void *stored, MPI_Offset position, void *state);

typedef enum MPI_T_cb_safety {
    MPI_T_CB_REQUIRE_NONE = 0,
    MPI_T_CB_REQUIRE_MPI_RESTRICTED = 3,
    MPI_T_CB_REQUIRE_THREAD_SAFE = 15,
    MPI_T_CB_REQUIRE_ASYNC_SIGNAL_SAFE = 63
} MPI_T_cb_safety;

typedef enum MPI_T_source_order {
    MPI_T_SOURCE_ORDERED = 1,
    MPI_T_SOURCE_UNORDERED = 2
} MPI_T_source_order;

#include "mpi_constants.h"

/* ---- Calls ---- */

#ifdef __has_attribute
#if __has_attribute(noplt) /* saves a jump in each call */
#define MPJ_MPI_DIRECT __attribute__((noplt))
#endif
#endif
#ifndef MPJ_MPI_DIRECT
#define MPJ_MPI_DIRECT
#endif

/* Declares a call, and the twin by which a profiler that replaces it reaches the library. */
#define MPJ_MPI(result, name, parameters)  \
    MPJ_MPI_DIRECT result name parameters; \
    MPJ_MPI_DIRECT result P##name parameters

#include "mpi_collectives.h"
#include "mpi_communicators.h"
#include "mpi_datatypes.h"
#include "mpi_environment.h"
#include "mpi_messages.h"

#undef MPJ_MPI
#undef MPJ_MPI_DIRECT

#ifdef __cplusplus
}
#endif
#endif
