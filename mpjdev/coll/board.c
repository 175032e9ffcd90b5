#include "coll/board.h"

#include "boot/devices.h"
#include "coll/steps.h"
#include "p2p/peer.h"
#include "progress/wait.h"

#include <sched.h>

enum {
    FEWEST_RANKS = 3, /* two are served better by messages, which answer in the question's lines */
    LINGERING_LOOKS = 256, /* about two context switches; eight ranks gain no more beyond it */
    SIDE_BYTES = XDEV_BOARD_BYTES / 2,
};

/* A few numbers share the stamp's cache line. */
struct side_of_board {
    _Atomic uint64_t stamp;
    mpjbuf_type_t element;
    _Atomic long core; /* where its owner ran as it posted */
    uint8_t data[];
};

_Static_assert(sizeof(struct side_of_board) + PLAN_BOARD_BYTES <= SIDE_BYTES, "a post fits a side");

struct list board_queue = LIST_INIT(board_queue);

static struct xdev_space spaces[TEAM_RADIX];
static int ranks_met;
static size_t rounds; /* that this rank has posted for */

bool board_exists(void)
{
    return devices.all_share_memory && peers.size >= FEWEST_RANKS && peers.size <= TEAM_RADIX;
}

static void keep_board(int rank, struct xdev_space space)
{
    spaces[rank] = space;
    xdev_mapping_retain(space.mapping);
}

void board_meet(struct xdev_link *link)
{
    if (!board_exists() || link->rank == peers.rank)
        return;
    if (!ranks_met++)
        keep_board(peers.rank, link->transport->space(link->dev, NULL));
    keep_board(link->rank, link->transport->space(link->dev, link));
}

void board_stop(void)
{
    for (int rank = 0; rank < TEAM_RADIX; rank++)
        if (spaces[rank].mapping)
            xdev_mapping_release(spaces[rank].mapping);
}

static struct side_of_board *side_at(int rank, size_t round)
{
    return (struct side_of_board *)(void *)(spaces[rank].board + round % 2 * SIDE_BYTES);
}

static struct side_of_board *side_of(int rank)
{
    return side_at(rank, rounds);
}

/* As with messages, the posts of ranks that disagree never match. It is never 0. */
static uint64_t stamp_of(const struct schedule *schedule)
{
    return schedule->number << CONTEXT_CALL_BITS | schedule->context;
}

static int blame(const struct peer *peer)
{
    return mpj_fail(MPJ_EPEER, "rank %d %s", peer->rank, peer_fate(peer));
}

/* A rank that has no link yet could not be woken. */
static int meet_everyone(void)
{
    for (int rank = 0; rank < peers.size; rank++) {
        if (rank == peers.rank || spaces[rank].mapping)
            continue;
        peer_connect(&peers.all[rank]);
        if (peer_has_left(&peers.all[rank]))
            return blame(&peers.all[rank]);
    }
    return STEP_NOT_YET;
}

static long core_at(int rank, size_t round)
{
    return atomic_load_explicit(&side_at(rank, round)->core, memory_order_relaxed);
}

/* Watches for the others' posts for a moment, unless one that is missing last ran on this core.
 * Otherwise, giving the core up would only bring on a rank that must wait as well. */
static void linger(const struct schedule *schedule)
{
    int looks = LINGERING_LOOKS;

    for (int rank = 0; rank < peers.size; rank++)
        if (core_at(rank, rounds - 1) == core_at(peers.rank, rounds) && board_lacks(schedule, rank))
            return;
    for (int rank = 0; rank < peers.size; rank++)
        while (board_lacks(schedule, rank) && looks-- > 0)
            wait_relax();
}

int board_post(struct schedule *schedule, const struct step *step, bool may_spin)
{
    if (!list_is_linked(&schedule->board_node))
        list_append(&board_queue, &schedule->board_node);
    if (board_queue.next != &schedule->board_node)
        return STEP_NOT_YET;
    if (UNLIKELY(ranks_met < peers.size - 1))
        return meet_everyone();

    rounds++;

    struct side_of_board *own = side_of(peers.rank);
    body_read(&step->data.body, 0, own->data, step->data.capacity);
    own->element = step->data.type;
    atomic_store_explicit(&own->core, sched_getcpu(), memory_order_relaxed);
    /* Release: pairs with the acquire in board_lacks, which then sees the data. */
    atomic_store_explicit(&own->stamp, stamp_of(schedule), memory_order_release);
    for (int rank = 0; rank < peers.size; rank++) {
        struct xdev_link *link = peers.all[rank].link;

        if (link && rank != peers.rank)
            link->transport->wake(link);
    }
    if (may_spin)
        linger(schedule);
    return MPJ_OK;
}

bool board_lacks(const struct schedule *schedule, int rank)
{
    return atomic_load_explicit(&side_of(rank)->stamp, memory_order_acquire) != stamp_of(schedule);
}

/* What a peer posted is there to be seen by the time that its leaving is. */
int board_read(const struct schedule *schedule, const struct step *step)
{
    const struct side_of_board *theirs = side_of(step->rank);

    if (board_lacks(schedule, step->rank))
        return peer_has_left(&peers.all[step->rank]) ? blame(&peers.all[step->rank]) : STEP_NOT_YET;
    if (step->data.capacity && !elements_agree(theirs->element, step->data.type))
        return step_refuse_type(step, theirs->element);
    body_write(&step->data.body, 0, theirs->data + step->offset, step->data.capacity);
    return MPJ_OK;
}
