/* MPI's calls about the job, errors, info objects, attributes and tools; <mpi.h> includes this. */
#include "mpi.h" /* before the guard, so that this file also compiles alone */

#ifndef MPJ_MPI_ENVIRONMENT_H
#define MPJ_MPI_ENVIRONMENT_H

/* ---- The job ---- */

MPJ_MPI(int, MPI_Init, (int *argc, char ***argv));
MPJ_MPI(int, MPI_Init_thread, (int *argc, char ***argv, int required, int *provided));
MPJ_MPI(int, MPI_Initialized, (int *flag));
MPJ_MPI(int, MPI_Finalize, (void));
MPJ_MPI(int, MPI_Finalized, (int *flag));
MPJ_MPI(int, MPI_Abort, (MPI_Comm comm, int code));
MPJ_MPI(int, MPI_Query_thread, (int *provided));
MPJ_MPI(int, MPI_Is_thread_main, (int *flag));

/* ---- The library and the host ---- */

MPJ_MPI(int, MPI_Get_version, (int *version, int *subversion));
MPJ_MPI(int, MPI_Get_library_version, (char *version, int *length));
MPJ_MPI(int, MPI_Abi_get_version, (int *abi_major, int *abi_minor));
MPJ_MPI(int, MPI_Abi_get_info, (MPI_Info * info));
MPJ_MPI(int, MPI_Abi_get_fortran_info, (MPI_Info * info));
MPJ_MPI(int, MPI_Get_processor_name, (char *name, int *length));
MPJ_MPI(int, MPI_Get_hw_resource_info, (MPI_Info * hw_info));
MPJ_MPI(double, MPI_Wtime, (void));
MPJ_MPI(double, MPI_Wtick, (void));
MPJ_MPI(int, MPI_Alloc_mem, (MPI_Aint size, MPI_Info info, void *baseptr));
MPJ_MPI(int, MPI_Free_mem, (void *base));
MPJ_MPI(int, MPI_Pcontrol, (int level, ...));

/* ---- Errors ---- */

MPJ_MPI(int, MPI_Error_class, (int code, int *error_class));
MPJ_MPI(int, MPI_Error_string, (int code, char *string, int *length));
MPJ_MPI(int, MPI_Add_error_class, (int *error_class));
MPJ_MPI(int, MPI_Add_error_code, (int error_class, int *code));
MPJ_MPI(int, MPI_Add_error_string, (int code, const char *string));
MPJ_MPI(int, MPI_Remove_error_class, (int error_class));
MPJ_MPI(int, MPI_Remove_error_code, (int code));
MPJ_MPI(int, MPI_Remove_error_string, (int code));
MPJ_MPI(int, MPI_Comm_call_errhandler, (MPI_Comm comm, int code));
MPJ_MPI(int, MPI_Comm_create_errhandler,
        (MPI_Comm_errhandler_function * comm_errhandler_fn, MPI_Errhandler *handler));
MPJ_MPI(int, MPI_Comm_get_errhandler, (MPI_Comm comm, MPI_Errhandler *handler));
MPJ_MPI(int, MPI_Comm_set_errhandler, (MPI_Comm comm, MPI_Errhandler handler));
MPJ_MPI(int, MPI_Errhandler_free, (MPI_Errhandler * handler));

/* ---- Info objects ---- */

MPJ_MPI(int, MPI_Info_create, (MPI_Info * info));
MPJ_MPI(int, MPI_Info_create_env, (int argc, char *argv[], MPI_Info *info));
MPJ_MPI(int, MPI_Info_delete, (MPI_Info info, const char *key));
MPJ_MPI(int, MPI_Info_dup, (MPI_Info info, MPI_Info *made));
MPJ_MPI(int, MPI_Info_free, (MPI_Info * info));
MPJ_MPI(int, MPI_Info_get, (MPI_Info info, const char *key, int valuelen, char *value, int *flag));
MPJ_MPI(int, MPI_Info_get_nkeys, (MPI_Info info, int *nkeys));
MPJ_MPI(int, MPI_Info_get_nthkey, (MPI_Info info, int n, char *key));
MPJ_MPI(int, MPI_Info_get_string,
        (MPI_Info info, const char *key, int *buflen, char *value, int *flag));
MPJ_MPI(int, MPI_Info_get_valuelen, (MPI_Info info, const char *key, int *valuelen, int *flag));
MPJ_MPI(int, MPI_Info_set, (MPI_Info info, const char *key, const char *value));

/* ---- Attributes ---- */

MPJ_MPI(int, MPI_Comm_create_keyval,
        (MPI_Comm_copy_attr_function * comm_copy_attr_fn,
         MPI_Comm_delete_attr_function *comm_delete_attr_fn, int *key, void *state));
MPJ_MPI(int, MPI_Comm_free_keyval, (int *key));
MPJ_MPI(int, MPI_Comm_delete_attr, (MPI_Comm comm, int key));
MPJ_MPI(int, MPI_Comm_get_attr, (MPI_Comm comm, int key, void *value, int *flag));
MPJ_MPI(int, MPI_Comm_set_attr, (MPI_Comm comm, int key, void *value));
MPJ_MPI(int, MPI_Type_create_keyval,
        (MPI_Type_copy_attr_function * type_copy_attr_fn,
         MPI_Type_delete_attr_function *type_delete_attr_fn, int *key, void *state));
MPJ_MPI(int, MPI_Type_free_keyval, (int *key));
MPJ_MPI(int, MPI_Type_delete_attr, (MPI_Datatype type, int key));
MPJ_MPI(int, MPI_Type_get_attr, (MPI_Datatype type, int key, void *value, int *flag));
MPJ_MPI(int, MPI_Type_set_attr, (MPI_Datatype type, int key, void *value));
MPJ_MPI(int, MPI_Keyval_create,
        (MPI_Copy_function * copy_fn, MPI_Delete_function *delete_fn, int *key, void *state));
MPJ_MPI(int, MPI_Keyval_free, (int *key));
MPJ_MPI(int, MPI_Attr_delete, (MPI_Comm comm, int key));
MPJ_MPI(int, MPI_Attr_get, (MPI_Comm comm, int key, void *value, int *flag));
MPJ_MPI(int, MPI_Attr_put, (MPI_Comm comm, int key, void *value));

/* ---- Handles as integers ---- */

MPJ_MPI(MPI_Comm, MPI_Comm_fromint, (int comm));
MPJ_MPI(int, MPI_Comm_toint, (MPI_Comm comm));
MPJ_MPI(MPI_Errhandler, MPI_Errhandler_fromint, (int handler));
MPJ_MPI(int, MPI_Errhandler_toint, (MPI_Errhandler handler));
MPJ_MPI(MPI_Group, MPI_Group_fromint, (int group));
MPJ_MPI(int, MPI_Group_toint, (MPI_Group group));
MPJ_MPI(MPI_Info, MPI_Info_fromint, (int info));
MPJ_MPI(int, MPI_Info_toint, (MPI_Info info));
MPJ_MPI(MPI_Message, MPI_Message_fromint, (int message));
MPJ_MPI(int, MPI_Message_toint, (MPI_Message message));
MPJ_MPI(MPI_Op, MPI_Op_fromint, (int op));
MPJ_MPI(int, MPI_Op_toint, (MPI_Op op));
MPJ_MPI(MPI_Request, MPI_Request_fromint, (int request));
MPJ_MPI(int, MPI_Request_toint, (MPI_Request request));
MPJ_MPI(MPI_Datatype, MPI_Type_fromint, (int type));
MPJ_MPI(int, MPI_Type_toint, (MPI_Datatype type));

/* ---- The tool interface ---- */

MPJ_MPI(int, MPI_T_init_thread, (int required, int *provided));
MPJ_MPI(int, MPI_T_finalize, (void));
MPJ_MPI(int, MPI_T_enum_get_info, (MPI_T_enum enumtype, int *num, char *name, int *name_len));
MPJ_MPI(int, MPI_T_enum_get_item,
        (MPI_T_enum enumtype, int index, int *value, char *name, int *name_len));
MPJ_MPI(int, MPI_T_cvar_get_index, (const char *name, int *cvar_index));
MPJ_MPI(int, MPI_T_cvar_get_info,
        (int cvar_index, char *name, int *name_len, int *verbosity, MPI_Datatype *type,
         MPI_T_enum *enumtype, char *desc, int *desc_len, int *bind, int *scope));
MPJ_MPI(int, MPI_T_cvar_get_num, (int *num_cvar));
MPJ_MPI(int, MPI_T_cvar_handle_alloc,
        (int cvar_index, void *obj_handle, MPI_T_cvar_handle *handle, int *count));
MPJ_MPI(int, MPI_T_cvar_handle_free, (MPI_T_cvar_handle * handle));
MPJ_MPI(int, MPI_T_cvar_read, (MPI_T_cvar_handle handle, void *data));
MPJ_MPI(int, MPI_T_cvar_write, (MPI_T_cvar_handle handle, const void *data));
MPJ_MPI(int, MPI_T_pvar_get_index, (const char *name, int var_class, int *pvar_index));
MPJ_MPI(int, MPI_T_pvar_get_info,
        (int pvar_index, char *name, int *name_len, int *verbosity, int *var_class,
         MPI_Datatype *type, MPI_T_enum *enumtype, char *desc, int *desc_len, int *bind,
         int *readonly, int *continuous, int *atomic));
MPJ_MPI(int, MPI_T_pvar_get_num, (int *num_pvar));
MPJ_MPI(int, MPI_T_pvar_handle_alloc,
        (MPI_T_pvar_session session, int pvar_index, void *obj_handle, MPI_T_pvar_handle *handle,
         int *count));
MPJ_MPI(int, MPI_T_pvar_handle_free, (MPI_T_pvar_session session, MPI_T_pvar_handle *handle));
MPJ_MPI(int, MPI_T_pvar_read, (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *data));
MPJ_MPI(int, MPI_T_pvar_readreset,
        (MPI_T_pvar_session session, MPI_T_pvar_handle handle, void *data));
MPJ_MPI(int, MPI_T_pvar_reset, (MPI_T_pvar_session session, MPI_T_pvar_handle handle));
MPJ_MPI(int, MPI_T_pvar_session_create, (MPI_T_pvar_session * session));
MPJ_MPI(int, MPI_T_pvar_session_free, (MPI_T_pvar_session * session));
MPJ_MPI(int, MPI_T_pvar_start, (MPI_T_pvar_session session, MPI_T_pvar_handle handle));
MPJ_MPI(int, MPI_T_pvar_stop, (MPI_T_pvar_session session, MPI_T_pvar_handle handle));
MPJ_MPI(int, MPI_T_pvar_write,
        (MPI_T_pvar_session session, MPI_T_pvar_handle handle, const void *data));
MPJ_MPI(int, MPI_T_category_changed, (int *update_number));
MPJ_MPI(int, MPI_T_category_get_categories, (int cat_index, int len, int indices[]));
MPJ_MPI(int, MPI_T_category_get_cvars, (int cat_index, int len, int indices[]));
MPJ_MPI(int, MPI_T_category_get_events, (int cat_index, int len, int indices[]));
MPJ_MPI(int, MPI_T_category_get_index, (const char *name, int *cat_index));
MPJ_MPI(int, MPI_T_category_get_info,
        (int cat_index, char *name, int *name_len, char *desc, int *desc_len, int *num_cvars,
         int *num_pvars, int *num_categories));
MPJ_MPI(int, MPI_T_category_get_num, (int *num_cat));
MPJ_MPI(int, MPI_T_category_get_num_events, (int cat_index, int *num_events));
MPJ_MPI(int, MPI_T_category_get_pvars, (int cat_index, int len, int indices[]));
MPJ_MPI(int, MPI_T_event_get_num, (int *num_events));
MPJ_MPI(int, MPI_T_source_get_num, (int *num_sources));

#endif
