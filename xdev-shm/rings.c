/* Moves a link's frames: through a single-writer ring in each direction, and through two batons.
 *
 * A frame in a ring crosses twice between the cores, since the writer must first take the slot's
 * cache line from the reader that polls it. A baton is a longer slot that both sides share, written
 * by whichever last read it. An answer goes back in the line that brought the question, which made
 * a round trip between distant cores 40% shorter; with two, so does an exchange, where both sides
 * send at once. A baton's sequence gives the writer's side, and the position in that side's ring
 * before which its frame belongs. */
#include "doorbell.h"
#include "link.h"

#include <string.h>

/* Measured on the rate of 8-byte messages. Going further ahead takes lines that the other side is
 * still using. */
enum {
    WRITER_LOOKAHEAD = 4,
    READER_LOOKAHEAD = 2,
    BATCHES_PER_RING = 4
};

/* For baton_with_next_frame. A look takes about 25 ns. With finer fractions, two ranks that each
 * hold back for the other's delay drive it up. */
enum {
    FRACTIONS = 4,
    LONGEST_ANSWER = 16 * FRACTIONS
};

void rings_start(struct shm_link *link)
{
    const struct segment *own = &shm_of(link)->segment;
    int own_rank = shm_of(link)->config->rank, rank = link->link.rank;

    link->out = segment_ring(own, rank);
    link->out_mask = (uint32_t)own->header->ring_slots - 1;
    link->bulk.read = &link->peer.positions[own_rank];
    link->in = segment_ring(&link->peer, own_rank);
    link->in_mask = (uint32_t)link->peer.header->ring_slots - 1;
    link->batch_mask = link->in_mask / BATCHES_PER_RING;
    link->position = &own->positions[rank];
    link->side = own_rank < rank;
    link->trays.of_side[link->side] = own->trays;
    link->trays.of_side[!link->side] = link->peer.trays;
    link->held = 1;
    link->batons[0] = &link->peer.batons[own_rank];
    link->batons[1] = &own->batons[rank];
}

static uint32_t baton_sequence(uint32_t position, uint32_t side)
{
    return position << 2 | 2 | side; /* never 0, as a new one is */
}

/* ---- Writing ---- */

static bool goes_by_baton(const struct shm_link *link, size_t size)
{
    return link->held && size <= BATON_PAYLOAD;
}

static struct baton *next_baton(const struct shm_link *link)
{
    return link->batons[BATONS - link->held];
}

static bool ring_has_room(struct shm_link *link)
{
    if (link->written != link->out_limit)
        return true;
    bulk_unpin_read(&shm_of(link)->bulk, &link->bulk);
    /* Acquire: pairs with the release in rings_consume, so the reader is done with the slots. */
    link->out_limit =
        atomic_load_explicit(&link->bulk.read->frames, memory_order_acquire) + link->out_mask + 1;
    return link->written != link->out_limit;
}

static struct slot *next_slot(const struct shm_link *link)
{
    return &link->out[link->written & link->out_mask];
}

static bool goes_by_tray(struct shm_link *link, size_t size)
{
    return size > BATON_PAYLOAD && size <= TRAY_BYTES && (link->held || ring_has_room(link)) &&
           trays_have_one(&link->trays, link->side, &shm_of(link)->trays_used);
}

__attribute__((noinline)) static void *reserve_slowly(struct shm_link *link, size_t size)
{
    link->link.bypasses_cache = false;
    if (goes_by_tray(link, size)) {
        link->reserved = link->trays.held[link->trays.count - 1];
        return tray_bytes(&link->trays, link->reserved);
    }
    if (!ring_has_room(link))
        return NULL;
    if (size <= SLOT_PAYLOAD)
        return next_slot(link)->payload;

    void *room =
        bulk_take(&shm_of(link)->bulk, &link->bulk, size, link->written + 1, &link->reserved);
    link->link.bypasses_cache = room && size >= DISTANCE_MATTERS_FROM &&
                                distance_is_great(&link->distance, link->bulk.read);
    if (link->link.bypasses_cache)
        shm_of(link)->bulk.burst = 0; /* so that it is not warmed */
    return room;
}

void *rings_reserve(struct xdev_link *base, size_t size)
{
    struct shm_link *link = (struct shm_link *)base;

    if (goes_by_baton(link, size))
        return next_baton(link)->payload;
    if (size > SLOT_PAYLOAD || link->written == link->out_limit)
        return reserve_slowly(link, size);
    return next_slot(link)->payload;
}

static void seal(_Atomic uint32_t *place, uint32_t sequence)
{
    /* Release: pairs with the acquire in has_sequence, which then sees the frame. */
    atomic_store_explicit(place, sequence, memory_order_release);
}

static void pass_baton(struct shm_link *link, size_t size)
{
    struct baton *baton = next_baton(link);

    baton->size = (uint16_t)size;
    baton->turn = link->passed++;
    seal(&baton->sequence, baton_sequence(link->written, link->side));
    link->held--;
    link->looks_left = 1 + link->answer_time / FRACTIONS;
}

static void fill_slot(struct shm_link *link, size_t size)
{
    struct slot *slot = next_slot(link);

    if (size > SLOT_PAYLOAD)
        slot->place = link->reserved;
    slot->size = (uint32_t)size;
    seal(&slot->sequence, ++link->written);
    __builtin_prefetch(&link->out[(link->written + WRITER_LOOKAHEAD) & link->out_mask], 1);
}

void rings_publish(struct xdev_link *base, size_t size, bool more)
{
    struct shm_link *link = (struct shm_link *)base;
    bool is_in_tray = size > BATON_PAYLOAD && (link->reserved & PLACE_IS_TRAY);

    (void)more;
    if (is_in_tray) {
        link->trays.count--;
        if (link->held)
            next_baton(link)->place = link->reserved;
    }
    if (goes_by_baton(link, is_in_tray ? 0 : size))
        pass_baton(link, size);
    else
        fill_slot(link, size);
    doorbell_notify(link, BELL_FRAME);
}

/* ---- Reading ---- */

static bool has_sequence(const _Atomic uint32_t *place, uint32_t sequence)
{
    /* Acquire: pairs with the release in seal. */
    return atomic_load_explicit(place, memory_order_acquire) == sequence;
}

static bool is_next(const struct shm_link *link, const struct baton *baton)
{
    return has_sequence(&baton->sequence, baton_sequence(link->read, !link->side)) &&
           baton->turn == link->received;
}

/* A look before the answer is written takes the line away from its writer, and so costs two more
 * crossings. A spinning reader therefore holds its first look back, for as long as answers have
 * lately taken: much longer after each miss, and a little less after each hit. */
static struct baton *baton_with_next_frame(struct shm_link *link, bool may_hold_back)
{
    if (link->looks_left > 1 && may_hold_back) {
        link->looks_left--;
        return NULL;
    }

    struct baton *found = link->batons[BATONS - 1 - link->held];
    /* An answer is likely to be as long as the last, and its lines can then all cross at once. */
    for (uint32_t at = SLOT_PAYLOAD; at < link->baton_size && link->looks_left == 1;
         at += CACHE_LINE)
        __builtin_prefetch(&link->batons[link->answer_place]->payload[at], 1);
    if (!link->held && is_next(link, link->batons[0]))
        found = link->batons[0];
    else if (!is_next(link, found))
        found = NULL;
    if (link->looks_left == 1 && found)
        link->answer_time -= link->answer_time > 0;
    else if (link->looks_left == 1 && link->answer_time < LONGEST_ANSWER)
        link->answer_time += FRACTIONS;
    link->looks_left = 0;
    return found;
}

/* The peer polls the baton too, and would take its line away in the middle of the reading. */
static void show_baton(struct shm_link *link, struct xdev_frame *frame)
{
    const struct baton *baton = link->shown;
    size_t size = baton->size;

    link->baton_size = size > BATON_PAYLOAD ? 0 : (uint16_t)size;
    link->shown_tray = size > BATON_PAYLOAD ? baton->place : 0;
    memcpy(link->baton_frame, baton->payload, SLOT_PAYLOAD);
    for (uint32_t at = SLOT_PAYLOAD; at < link->baton_size; at += CACHE_LINE)
        memcpy(link->baton_frame + at, baton->payload + at, CACHE_LINE);
    *frame = (struct xdev_frame){
        link->shown_tray ? tray_bytes(&link->trays, link->shown_tray) : link->baton_frame, size};
}

static void note_long_frame_read(struct shm_link *link, uint32_t place)
{
    trays_note_arrival(&link->trays, place);
    distance_pulse(link->position);
}

static void take_baton(struct shm_link *link)
{
    link->answer_place = link->shown == link->batons[1];
    if (!link->held && !link->answer_place) {
        link->batons[0] = link->batons[1];
        link->batons[1] = link->shown;
    }
    if (link->shown_tray)
        note_long_frame_read(link, link->shown_tray);
    link->shown = NULL;
    link->held++;
    link->received++;
}

static void show_slot(struct shm_link *link, const struct slot *slot, struct xdev_frame *frame)
{
    frame->size = slot->size;
    frame->bytes = slot->size <= SLOT_PAYLOAD    ? slot->payload
                   : slot->place & PLACE_IS_TRAY ? tray_bytes(&link->trays, slot->place)
                                                 : link->peer.bulk + slot->place;
    if (!link->caught_up)
        __builtin_prefetch(&link->in[(link->read + READER_LOOKAHEAD) & link->in_mask]);
    link->caught_up = false;
}

/* Out of line, so that rings_peek needs no stack frame. */
__attribute__((noinline)) static int show_nothing(struct shm_link *link)
{
    if (link->hung_up) {
        link->link.end_reason = "it closed the connection";
        link->link.peer_died = !atomic_load(&link->bulk.read->has_left);
        return XDEV_ENDED;
    }
    bulk_warm(&shm_of(link)->bulk);
    return XDEV_NOTHING;
}

int rings_peek(struct xdev_link *base, struct xdev_frame *frame, enum xdev_look look)
{
    struct shm_link *link = (struct shm_link *)base;
    const struct slot *slot = &link->in[link->read & link->in_mask];
    /* The ring first: whoever sees a slot then sees a baton that was written before it. */
    bool slot_is_full = has_sequence(&slot->sequence, link->read + 1);

    if (link->held < BATONS && !link->is_shut_down &&
        (link->shown =
             baton_with_next_frame(link, look == XDEV_SPIN && !slot_is_full && !link->hung_up))) {
        show_baton(link, frame);
        return XDEV_FRAME;
    }
    if (slot_is_full && !link->is_shut_down) {
        show_slot(link, slot, frame);
        return XDEV_FRAME;
    }
    link->caught_up = true;
    return link->hung_up || bulk_wants_warming(&shm_of(link)->bulk) ? show_nothing(link)
                                                                    : XDEV_NOTHING;
}

/* Slots go back in batches, so that a writer which waits for them does not take the position's
 * cache line after every frame. It waits only on a full ring, which holds several batches. Bulk
 * space has no such floor, and goes back at once. */
void rings_consume(struct xdev_link *base)
{
    struct shm_link *link = (struct shm_link *)base;

    if (link->shown) {
        take_baton(link);
        return;
    }

    const struct slot *slot = &link->in[link->read++ & link->in_mask];
    if (slot->size <= SLOT_PAYLOAD && (link->read & link->batch_mask))
        return;
    if (slot->size > BATON_PAYLOAD)
        note_long_frame_read(link, slot->place);
    /* Release: pairs with the acquires in ring_has_room and bulk.c. */
    atomic_store_explicit(&link->position->frames, link->read, memory_order_release);
    doorbell_notify(link, BELL_ROOM);
}
