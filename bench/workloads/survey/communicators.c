/* Operations that make a communicator, check it and free it. */
#include "operation.h"

static void check_and_free(comm_team_t team, int rank)
{
    expect("the rank in a new communicator", comm_team_rank(team), rank);
    comm_team_free(team);
}

static void duplicate(struct bout *bout)
{
    check_and_free(comm_team_dup(), bout->trial.rank);
}

/* This one counts whatever a library puts off until the first collective. */
static void duplicate_and_use(struct bout *bout)
{
    comm_team_t team = comm_team_dup();
    double term = (double)bout->trial.serial;

    expect("the sum in a new communicator", comm_team_sum(team, term), term * bout->trial.ranks);
    check_and_free(team, bout->trial.rank);
}

static void split(struct bout *bout)
{
    int from_last = bout->trial.ranks - 1 - bout->trial.rank;

    check_and_free(comm_team_split(from_last % 2, from_last), from_last / 2);
}

static void from_group(struct bout *bout)
{
    int reversed[MAX_PARCELS], ranks = bout->trial.ranks;

    for (int rank = 0; rank < ranks; rank++)
        reversed[rank] = ranks - 1 - rank;
    check_and_free(comm_team_of(reversed, (size_t)ranks), ranks - 1 - bout->trial.rank);
}

const struct operation communicator_operations[] = {
    {"communicator/dup", .step = duplicate},
    {"communicator/dup-and-use", .step = duplicate_and_use},
    {"communicator/split", .step = split},
    {"communicator/from-group", .step = from_group},
    {0},
};
