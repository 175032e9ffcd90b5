/* MPI's groups, communicators and topologies; <mpi.h> includes this. */
#include "mpi.h" /* before the guard, so that this file also compiles alone */

#ifndef MPJ_MPI_COMMUNICATORS_H
#define MPJ_MPI_COMMUNICATORS_H

/* ---- Groups ---- */

MPJ_MPI(int, MPI_Comm_group, (MPI_Comm comm, MPI_Group *group));
MPJ_MPI(int, MPI_Group_compare, (MPI_Group group1, MPI_Group group2, int *result));
MPJ_MPI(int, MPI_Group_difference, (MPI_Group group1, MPI_Group group2, MPI_Group *made));
MPJ_MPI(int, MPI_Group_excl, (MPI_Group group, int n, const int ranks[], MPI_Group *made));
MPJ_MPI(int, MPI_Group_free, (MPI_Group * group));
MPJ_MPI(int, MPI_Group_incl, (MPI_Group group, int n, const int ranks[], MPI_Group *made));
MPJ_MPI(int, MPI_Group_intersection, (MPI_Group group1, MPI_Group group2, MPI_Group *made));
MPJ_MPI(int, MPI_Group_range_excl, (MPI_Group group, int n, int ranges[][3], MPI_Group *made));
MPJ_MPI(int, MPI_Group_range_incl, (MPI_Group group, int n, int ranges[][3], MPI_Group *made));
MPJ_MPI(int, MPI_Group_rank, (MPI_Group group, int *rank));
MPJ_MPI(int, MPI_Group_size, (MPI_Group group, int *size));
MPJ_MPI(int, MPI_Group_translate_ranks,
        (MPI_Group group1, int n, const int ranks1[], MPI_Group group2, int ranks2[]));
MPJ_MPI(int, MPI_Group_union, (MPI_Group group1, MPI_Group group2, MPI_Group *made));

/* ---- Communicators ---- */

MPJ_MPI(int, MPI_Comm_compare, (MPI_Comm comm1, MPI_Comm comm2, int *result));
MPJ_MPI(int, MPI_Comm_rank, (MPI_Comm comm, int *rank));
MPJ_MPI(int, MPI_Comm_size, (MPI_Comm comm, int *size));
MPJ_MPI(int, MPI_Comm_dup, (MPI_Comm comm, MPI_Comm *made));
MPJ_MPI(int, MPI_Comm_dup_with_info, (MPI_Comm comm, MPI_Info info, MPI_Comm *made));
MPJ_MPI(int, MPI_Comm_idup, (MPI_Comm comm, MPI_Comm *made, MPI_Request *request));
MPJ_MPI(int, MPI_Comm_idup_with_info,
        (MPI_Comm comm, MPI_Info info, MPI_Comm *made, MPI_Request *request));
MPJ_MPI(int, MPI_Comm_create, (MPI_Comm comm, MPI_Group group, MPI_Comm *made));
MPJ_MPI(int, MPI_Comm_create_group, (MPI_Comm comm, MPI_Group group, int tag, MPI_Comm *made));
MPJ_MPI(int, MPI_Comm_free, (MPI_Comm * comm));
MPJ_MPI(int, MPI_Comm_split, (MPI_Comm comm, int color, int key, MPI_Comm *made));
MPJ_MPI(int, MPI_Comm_split_type,
        (MPI_Comm comm, int split_type, int key, MPI_Info info, MPI_Comm *made));
MPJ_MPI(int, MPI_Comm_get_info, (MPI_Comm comm, MPI_Info *info_used));
MPJ_MPI(int, MPI_Comm_get_name, (MPI_Comm comm, char *comm_name, int *length));
MPJ_MPI(int, MPI_Comm_set_info, (MPI_Comm comm, MPI_Info info));
MPJ_MPI(int, MPI_Comm_set_name, (MPI_Comm comm, const char *comm_name));

/* ---- Intercommunicators ---- */

MPJ_MPI(int, MPI_Intercomm_create,
        (MPI_Comm local_comm, int local_leader, MPI_Comm peer_comm, int remote_leader, int tag,
         MPI_Comm *newintercomm));
MPJ_MPI(int, MPI_Intercomm_merge, (MPI_Comm intercomm, int high, MPI_Comm *newintracomm));
MPJ_MPI(int, MPI_Comm_test_inter, (MPI_Comm comm, int *flag));
MPJ_MPI(int, MPI_Comm_remote_group, (MPI_Comm comm, MPI_Group *group));
MPJ_MPI(int, MPI_Comm_remote_size, (MPI_Comm comm, int *size));

/* ---- Topologies ---- */

MPJ_MPI(int, MPI_Topo_test, (MPI_Comm comm, int *status));
MPJ_MPI(int, MPI_Dims_create, (int nnodes, int ndims, int dims[]));
MPJ_MPI(int, MPI_Cart_coords, (MPI_Comm comm, int rank, int maxdims, int coords[]));
MPJ_MPI(int, MPI_Cart_create,
        (MPI_Comm comm, int ndims, const int dims[], const int periods[], int reorder,
         MPI_Comm *comm_cart));
MPJ_MPI(int, MPI_Cart_get, (MPI_Comm comm, int maxdims, int dims[], int periods[], int coords[]));
MPJ_MPI(int, MPI_Cart_map,
        (MPI_Comm comm, int ndims, const int dims[], const int periods[], int *newrank));
MPJ_MPI(int, MPI_Cart_rank, (MPI_Comm comm, const int coords[], int *rank));
MPJ_MPI(int, MPI_Cart_shift,
        (MPI_Comm comm, int direction, int disp, int *rank_source, int *rank_dest));
MPJ_MPI(int, MPI_Cart_sub, (MPI_Comm comm, const int remain_dims[], MPI_Comm *made));
MPJ_MPI(int, MPI_Cartdim_get, (MPI_Comm comm, int *ndims));
MPJ_MPI(int, MPI_Graph_create,
        (MPI_Comm comm, int nnodes, const int index[], const int edges[], int reorder,
         MPI_Comm *comm_graph));
MPJ_MPI(int, MPI_Graph_get, (MPI_Comm comm, int maxindex, int maxedges, int index[], int edges[]));
MPJ_MPI(int, MPI_Graph_map,
        (MPI_Comm comm, int nnodes, const int index[], const int edges[], int *newrank));
MPJ_MPI(int, MPI_Graph_neighbors, (MPI_Comm comm, int rank, int maxneighbors, int neighbors[]));
MPJ_MPI(int, MPI_Graph_neighbors_count, (MPI_Comm comm, int rank, int *nneighbors));
MPJ_MPI(int, MPI_Graphdims_get, (MPI_Comm comm, int *nnodes, int *nedges));
MPJ_MPI(int, MPI_Dist_graph_create,
        (MPI_Comm comm, int n, const int sources[], const int degrees[], const int destinations[],
         const int *weights, MPI_Info info, int reorder, MPI_Comm *comm_dist_graph));
MPJ_MPI(int, MPI_Dist_graph_create_adjacent,
        (MPI_Comm comm, int indegree, const int sources[], const int *sourceweights, int outdegree,
         const int destinations[], const int *destweights, MPI_Info info, int reorder,
         MPI_Comm *comm_dist_graph));
MPJ_MPI(int, MPI_Dist_graph_neighbors,
        (MPI_Comm comm, int maxindegree, int sources[], int *sourceweights, int maxoutdegree,
         int destinations[], int *destweights));
MPJ_MPI(int, MPI_Dist_graph_neighbors_count,
        (MPI_Comm comm, int *indegree, int *outdegree, int *weighted));

#endif
