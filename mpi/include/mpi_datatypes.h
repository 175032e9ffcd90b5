/* MPI's calls about datatypes; <mpi.h> includes this. */
#include "mpi.h" /* before the guard, so that this file also compiles alone */

#ifndef MPJ_MPI_DATATYPES_H
#define MPJ_MPI_DATATYPES_H

/* ---- Constructors ---- */

MPJ_MPI(int, MPI_Type_contiguous, (int count, MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_contiguous_c, (MPI_Count count, MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_vector,
        (int count, int block, int stride, MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_vector_c,
        (MPI_Count count, MPI_Count block, MPI_Count stride, MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_hvector,
        (int count, int block, MPI_Aint stride, MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_hvector_c,
        (MPI_Count count, MPI_Count block, MPI_Count stride, MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_indexed,
        (int count, const int blocks[], const int displacements[], MPI_Datatype old,
         MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_indexed_c,
        (MPI_Count count, const MPI_Count blocks[], const MPI_Count displacements[],
         MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_hindexed,
        (int count, const int blocks[], const MPI_Aint displacements[], MPI_Datatype old,
         MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_hindexed_c,
        (MPI_Count count, const MPI_Count blocks[], const MPI_Count displacements[],
         MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_hindexed_block,
        (int count, int block, const MPI_Aint displacements[], MPI_Datatype old,
         MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_hindexed_block_c,
        (MPI_Count count, MPI_Count block, const MPI_Count displacements[], MPI_Datatype old,
         MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_indexed_block,
        (int count, int block, const int displacements[], MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_indexed_block_c,
        (MPI_Count count, MPI_Count block, const MPI_Count displacements[], MPI_Datatype old,
         MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_darray,
        (int size, int rank, int ndims, const int gsizes[], const int distribs[], const int dargs[],
         const int psizes[], int order, MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_darray_c,
        (int size, int rank, int ndims, const MPI_Count gsizes[], const int distribs[],
         const int dargs[], const int psizes[], int order, MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_resized,
        (MPI_Datatype old, MPI_Aint lb, MPI_Aint extent, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_resized_c,
        (MPI_Datatype old, MPI_Count lb, MPI_Count extent, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_struct,
        (int count, const int blocks[], const MPI_Aint displacements[], const MPI_Datatype types[],
         MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_struct_c,
        (MPI_Count count, const MPI_Count blocks[], const MPI_Count displacements[],
         const MPI_Datatype types[], MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_subarray,
        (int ndims, const int sizes[], const int subsizes[], const int starts[], int order,
         MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_create_subarray_c,
        (int ndims, const MPI_Count sizes[], const MPI_Count subsizes[], const MPI_Count starts[],
         int order, MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_dup, (MPI_Datatype old, MPI_Datatype *made));
MPJ_MPI(int, MPI_Type_commit, (MPI_Datatype * type));
MPJ_MPI(int, MPI_Type_free, (MPI_Datatype * type));

/* ---- Queries ---- */

MPJ_MPI(int, MPI_Type_size, (MPI_Datatype type, int *size));
MPJ_MPI(int, MPI_Type_size_c, (MPI_Datatype type, MPI_Count *size));
MPJ_MPI(int, MPI_Type_size_x, (MPI_Datatype type, MPI_Count *size));
MPJ_MPI(int, MPI_Type_get_contents,
        (MPI_Datatype type, int max_integers, int max_addresses, int max_datatypes, int integers[],
         MPI_Aint addresses[], MPI_Datatype datatypes[]));
MPJ_MPI(int, MPI_Type_get_contents_c,
        (MPI_Datatype type, MPI_Count max_integers, MPI_Count max_addresses,
         MPI_Count max_large_counts, MPI_Count max_datatypes, int integers[], MPI_Aint addresses[],
         MPI_Count large_counts[], MPI_Datatype datatypes[]));
MPJ_MPI(int, MPI_Type_get_envelope,
        (MPI_Datatype type, int *num_integers, int *num_addresses, int *num_datatypes,
         int *combiner));
MPJ_MPI(int, MPI_Type_get_envelope_c,
        (MPI_Datatype type, MPI_Count *num_integers, MPI_Count *num_addresses,
         MPI_Count *num_large_counts, MPI_Count *num_datatypes, int *combiner));
MPJ_MPI(int, MPI_Type_get_extent, (MPI_Datatype type, MPI_Aint *lb, MPI_Aint *extent));
MPJ_MPI(int, MPI_Type_get_extent_c, (MPI_Datatype type, MPI_Count *lb, MPI_Count *extent));
MPJ_MPI(int, MPI_Type_get_extent_x, (MPI_Datatype type, MPI_Count *lb, MPI_Count *extent));
MPJ_MPI(int, MPI_Type_get_name, (MPI_Datatype type, char *type_name, int *length));
MPJ_MPI(int, MPI_Type_get_true_extent,
        (MPI_Datatype type, MPI_Aint *true_lb, MPI_Aint *true_extent));
MPJ_MPI(int, MPI_Type_get_true_extent_c,
        (MPI_Datatype type, MPI_Count *true_lb, MPI_Count *true_extent));
MPJ_MPI(int, MPI_Type_get_true_extent_x,
        (MPI_Datatype type, MPI_Count *true_lb, MPI_Count *true_extent));
MPJ_MPI(int, MPI_Type_get_value_index,
        (MPI_Datatype value_type, MPI_Datatype index_type, MPI_Datatype *pair_type));
MPJ_MPI(int, MPI_Type_set_name, (MPI_Datatype type, const char *type_name));
MPJ_MPI(int, MPI_Type_match_size, (int typeclass, int size, MPI_Datatype *type));

/* ---- Addresses ---- */

MPJ_MPI(int, MPI_Get_address, (const void *location, MPI_Aint *address));
MPJ_MPI(MPI_Aint, MPI_Aint_add, (MPI_Aint base, MPI_Aint disp));
MPJ_MPI(MPI_Aint, MPI_Aint_diff, (MPI_Aint addr1, MPI_Aint addr2));

/* ---- Packing ---- */

MPJ_MPI(int, MPI_Pack,
        (const void *inbuf, int incount, MPI_Datatype type, void *outbuf, int outsize,
         int *position, MPI_Comm comm));
MPJ_MPI(int, MPI_Pack_c,
        (const void *inbuf, MPI_Count incount, MPI_Datatype type, void *outbuf, MPI_Count outsize,
         MPI_Count *position, MPI_Comm comm));
MPJ_MPI(int, MPI_Unpack,
        (const void *inbuf, int insize, int *position, void *outbuf, int outcount,
         MPI_Datatype type, MPI_Comm comm));
MPJ_MPI(int, MPI_Unpack_c,
        (const void *inbuf, MPI_Count insize, MPI_Count *position, void *outbuf, MPI_Count outcount,
         MPI_Datatype type, MPI_Comm comm));
MPJ_MPI(int, MPI_Pack_size, (int incount, MPI_Datatype type, MPI_Comm comm, int *size));
MPJ_MPI(int, MPI_Pack_size_c,
        (MPI_Count incount, MPI_Datatype type, MPI_Comm comm, MPI_Count *size));
MPJ_MPI(int, MPI_Pack_external,
        (const char *datarep, const void *inbuf, int incount, MPI_Datatype type, void *outbuf,
         MPI_Aint outsize, MPI_Aint *position));
MPJ_MPI(int, MPI_Pack_external_c,
        (const char *datarep, const void *inbuf, MPI_Count incount, MPI_Datatype type, void *outbuf,
         MPI_Count outsize, MPI_Count *position));
MPJ_MPI(int, MPI_Pack_external_size,
        (const char *datarep, int incount, MPI_Datatype type, MPI_Aint *size));
MPJ_MPI(int, MPI_Pack_external_size_c,
        (const char *datarep, MPI_Count incount, MPI_Datatype type, MPI_Count *size));
MPJ_MPI(int, MPI_Unpack_external,
        (const char datarep[], const void *inbuf, MPI_Aint insize, MPI_Aint *position, void *outbuf,
         int outcount, MPI_Datatype type));
MPJ_MPI(int, MPI_Unpack_external_c,
        (const char datarep[], const void *inbuf, MPI_Count insize, MPI_Count *position,
         void *outbuf, MPI_Count outcount, MPI_Datatype type));

#endif
