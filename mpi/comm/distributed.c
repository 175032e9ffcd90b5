/* Graphs of which each rank knows only its own edges. */
#include "comm/topology.h"

#include <stdlib.h>

static int check_edges(const comm_t *parent, int count, const int *ranks, const int *weights,
                       const char *name)
{
    int result = check_ranks(count, ranks, parent->size, name);

    if (result || weights == MPI_UNWEIGHTED || !count)
        return result;
    if (!weights || weights == MPI_WEIGHTS_EMPTY)
        return mpj_fail(MPI_ERR_ARG, "the %d %s have no weights", count, name);
    for (int i = 0; i < count; i++)
        if (weights[i] < 0)
            return mpj_fail(MPI_ERR_ARG, "a weight is %d, but must be 0 or more", weights[i]);
    return MPI_SUCCESS;
}

static int graph_new(int sources, int dests, bool is_weighted, struct topology **graph)
{
    int result = topology_new(MPI_DIST_GRAPH, (int[]){sources, dests, sources, dests}, graph);

    if (!result)
        (*graph)->is_weighted = is_weighted;
    return result;
}

CALL(MPI_Dist_graph_create_adjacent, MPI_Comm handle, int source_count, const int sources[],
     const int *source_weights, int dest_count, const int dests[], const int *dest_weights,
     MPI_Info info, int reorder, MPI_Comm *made)
{
    bool is_weighted = source_weights != MPI_UNWEIGHTED || dest_weights != MPI_UNWEIGHTED;
    struct topology *graph;
    comm_t *parent;
    int result;

    (void)reorder;
    if ((result = parent_find(handle, INTRACOMM, made, &parent)) || (result = check_hints(info)) ||
        (result = check_edges(parent, source_count, sources, source_weights, "sources")) ||
        (result = check_edges(parent, dest_count, dests, dest_weights, "destinations")) ||
        (result = graph_new(source_count, dest_count, is_weighted, &graph)))
        return OUTCOME(handle, result);
    ints_fill(graph->sources, sources);
    ints_fill(graph->dests, dests);
    if (source_weights != MPI_UNWEIGHTED)
        ints_fill(graph->source_weights, source_weights);
    if (dest_weights != MPI_UNWEIGHTED)
        ints_fill(graph->dest_weights, dest_weights);
    return OUTCOME(handle, topology_attach(parent, 0, graph, made));
}

/* ---- Edges that any rank may name, and whose two ends are then told ---- */

struct given_edges {
    int count;
    const int *sources, *degrees, *dests, *weights;
};

/* One end of an edge, as its rank hears of it. */
struct end {
    int is_incoming, other, weight;
};

/* Ends on their way to or from each rank. Counts and places are in bytes. */
struct mail {
    size_t *counts;
    ptrdiff_t *places;
    struct end *ends;
    size_t end_count;
};

static int mail_open(struct mail *mail, int ranks)
{
    mail->counts = calloc((size_t)ranks, sizeof *mail->counts);
    mail->places = calloc((size_t)ranks, sizeof *mail->places);
    return mail->counts && mail->places ? MPI_SUCCESS : fail_for_memory("a graph");
}

/* Once the counts are known. */
static int mail_make_room(struct mail *mail, int ranks)
{
    size_t bytes = 0;

    for (int rank = 0; rank < ranks; bytes += mail->counts[rank++])
        mail->places[rank] = (ptrdiff_t)bytes;
    mail->end_count = bytes / sizeof(struct end);
    mail->ends = calloc(mail->end_count + 1, sizeof(struct end));
    return mail->ends ? MPI_SUCCESS : fail_for_memory("a graph");
}

static void mail_close(struct mail *mail)
{
    free(mail->counts);
    free(mail->places);
    free(mail->ends);
}

/* Until there is room, it only counts. */
static void mail_add(struct mail *mail, int rank, struct end end)
{
    if (mail->ends)
        mail->ends[((size_t)mail->places[rank] + mail->counts[rank]) / sizeof end] = end;
    mail->counts[rank] += sizeof end;
}

static void mail_add_all(struct mail *mail, int ranks, const struct given_edges *given)
{
    for (int rank = 0; rank < ranks; rank++)
        mail->counts[rank] = 0;
    for (int i = 0, edge = 0; i < given->count; i++) {
        for (int end = edge + given->degrees[i]; edge < end; edge++) {
            int weight = given->weights == MPI_UNWEIGHTED ? 0 : given->weights[edge];

            mail_add(mail, given->sources[i], (struct end){false, given->dests[edge], weight});
            mail_add(mail, given->dests[edge], (struct end){true, given->sources[i], weight});
        }
    }
}

static int deliver(const comm_t *comm, const struct given_edges *given, struct mail *out,
                   struct mail *in)
{
    int result;

    if ((result = mail_open(out, comm->size)) || (result = mail_open(in, comm->size)))
        return result;
    mail_add_all(out, comm->size, given);
    if ((result = mail_make_room(out, comm->size)) ||
        (result =
             mpjdev_alltoall(comm->dev, out->counts, in->counts, sizeof(size_t), MPJBUF_BYTE)) ||
        (result = mail_make_room(in, comm->size)))
        return result;
    mail_add_all(out, comm->size, given);
    return mpjdev_alltoallv(comm->dev, out->ends,
                            &(mpjdev_parts_t){out->counts, out->places, MPJBUF_BYTE, NULL},
                            in->ends, &(mpjdev_parts_t){in->counts, in->places, MPJBUF_BYTE, NULL});
}

static int graph_of_mail(const struct mail *mail, bool is_weighted, struct topology **made)
{
    int counts[2] = {0}, filled[2] = {0};

    if (mail->end_count > INT_MAX)
        return mpj_fail(MPI_ERR_ARG, "this rank has %zu edges, more than an int counts",
                        mail->end_count);
    for (size_t i = 0; i < mail->end_count; i++)
        counts[mail->ends[i].is_incoming]++;

    int result = graph_new(counts[true], counts[false], is_weighted, made);
    for (size_t i = 0; i < mail->end_count && !result; i++) {
        struct end end = mail->ends[i];
        int place = filled[end.is_incoming]++;

        (end.is_incoming ? (*made)->sources : (*made)->dests).at[place] = end.other;
        (end.is_incoming ? (*made)->source_weights : (*made)->dest_weights).at[place] = end.weight;
    }
    return result;
}

static int check_given(const comm_t *parent, const struct given_edges *given)
{
    int result, total = 0;

    if ((result = check_ranks(given->count, given->sources, parent->size, "sources")) ||
        (result = check_list(given->count, given->degrees, "degrees")))
        return result;
    for (int i = 0; i < given->count; i++)
        if (given->degrees[i] < 0 || __builtin_add_overflow(total, given->degrees[i], &total))
            return mpj_fail(MPI_ERR_ARG, "source %d cannot have a degree of %d", given->sources[i],
                            given->degrees[i]);
    return check_edges(parent, total, given->dests, given->weights, "destinations");
}

CALL(MPI_Dist_graph_create, MPI_Comm handle, int count, const int sources[], const int degrees[],
     const int dests[], const int *weights, MPI_Info info, int reorder, MPI_Comm *made)
{
    const struct given_edges given = {count, sources, degrees, dests, weights};
    struct mail out = {0}, in = {0};
    struct topology *graph = NULL;
    comm_t *parent;
    int result;

    (void)reorder;
    if (!(result = parent_find(handle, INTRACOMM, made, &parent)) &&
        !(result = check_hints(info)) && !(result = check_given(parent, &given)) &&
        !(result = deliver(parent, &given, &out, &in)) &&
        !(result = graph_of_mail(&in, weights != MPI_UNWEIGHTED, &graph)))
        result = topology_attach(parent, 0, graph, made);
    mail_close(&out);
    mail_close(&in);
    return OUTCOME(handle, result);
}

/* ---- Asking ---- */

CALL(MPI_Dist_graph_neighbors_count, MPI_Comm handle, int *sources, int *dests, int *is_weighted)
{
    comm_t *comm;
    int result;

    if (!(result = topology_find(handle, MPI_DIST_GRAPH, &comm)) &&
        !(result = ANSWER(sources, comm->topology->sources.count)) &&
        !(result = ANSWER(dests, comm->topology->dests.count)))
        result = ANSWER(is_weighted, comm->topology->is_weighted);
    return OUTCOME(handle, result);
}

static int answer_weights(const struct topology *graph, struct ints weights, int room, int *to)
{
    if (!graph->is_weighted || to == MPI_UNWEIGHTED || to == MPI_WEIGHTS_EMPTY)
        return MPI_SUCCESS;
    return ints_answer(weights, room, to, "weights");
}

CALL(MPI_Dist_graph_neighbors, MPI_Comm handle, int source_room, int sources[], int *source_weights,
     int dest_room, int dests[], int *dest_weights)
{
    comm_t *comm;
    int result = topology_find(handle, MPI_DIST_GRAPH, &comm);

    if (result)
        return OUTCOME(handle, result);

    const struct topology *graph = comm->topology;
    if (!(result = ints_answer(graph->sources, source_room, sources, "sources")) &&
        !(result = ints_answer(graph->dests, dest_room, dests, "destinations")) &&
        !(result = answer_weights(graph, graph->source_weights, source_room, source_weights)))
        result = answer_weights(graph, graph->dest_weights, dest_room, dest_weights);
    return OUTCOME(handle, result);
}
