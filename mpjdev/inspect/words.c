#include "inspect/words.h"

#include "coll/dispute.h"

#include <stdarg.h>
#include <stdio.h>

enum {
    MOST_RANKS_NAMED = 8
};

void words_add(struct words *words, const char *format, ...)
{
    va_list values;

    if (words_are_cut(words))
        return;
    va_start(values, format);
    words->length += (size_t)vsnprintf(words->text + words->length,
                                       sizeof words->text - words->length, format, values);
    va_end(values);
}

/* Ranks are the world's throughout, since the report's lines are. */
static void add_rank(struct words *words, const struct mpjdev_comm *comm, int world_rank)
{
    if (world_rank == MPJDEV_ANY_SOURCE)
        words_add(words, "any rank");
    else if (comm && comm_from_world(comm, world_rank) != world_rank)
        words_add(words, "rank %d (%d there)", world_rank, comm_from_world(comm, world_rank));
    else
        words_add(words, "rank %d", world_rank);
}

static void add_communicator(struct words *words, uint64_t id)
{
    if (id == WORLD_ID || id == SELF_ID)
        words_add(words, " on %s", id == WORLD_ID ? "WORLD" : "SELF");
    else
        words_add(words, " on communicator %zu", (size_t)id);
}

static void add_key(struct words *words, const struct mpjdev_comm *comm, struct match_key key)
{
    add_rank(words, comm, key.source);
    if (context_is_collective(key.context))
        words_add(words, " in its %s", call_name(context_call_kind(key.context)));
    else if (key.tag == MPJDEV_ANY_TAG)
        words_add(words, " with any tag");
    else
        words_add(words, " with tag %d", key.tag);
    add_communicator(words, context_id(key.context));
}

void words_add_envelope(struct words *words, const struct mpjdev_request *request)
{
    if (!request->is_receive)
        words_add(words, "of %zu bytes ", body_size(request->message.size));
    words_add(words, request->is_receive ? "from " : "to ");
    add_key(words, request->comm, request->entry.key);
    if (request->peer && request->peer->state == PEER_CONNECTING)
        words_add(words, " (still connecting)");
}

void words_add_collective(struct words *words, const struct schedule *schedule)
{
    int named = 0;

    words_add(words, "%s", signature_describe(&schedule->call.signature).text);
    add_communicator(words, comm_id(schedule->comm));
    for (size_t i = 0; i <= schedule->next_step && named <= MOST_RANKS_NAMED; i++) {
        const struct peer *peer = schedule_awaited_peer(schedule, i);

        if (peer && named++ == MOST_RANKS_NAMED) {
            words_add(words, " and more");
        } else if (peer) {
            words_add(words, named == 1 ? ", for " : ", ");
            add_rank(words, schedule->comm, peer->rank);
        }
    }
}

void words_add_request(struct words *words, const struct mpjdev_request *request)
{
    const struct schedule *schedule = schedule_with_outcome(request);

    if (schedule) {
        words_add_collective(words, schedule);
        return;
    }
    words_add(words, request->is_receive    ? "a receive "
                     : request->synchronous ? "a synchronous send "
                                            : "a send ");
    words_add_envelope(words, request);
}

void words_add_message(struct words *words, const struct message *message)
{
    mpjbuf_header_t header = mpjbuf_header_decode(message->announcement.head);
    size_t size = message->announcement.size;

    if (size && mpjbuf_element_size(header.type) > 1 &&
        header.count * mpjbuf_element_size(header.type) == body_size(size))
        words_add(words, "%zu %s from ", header.count, mpjbuf_type_name(header.type));
    else
        words_add(words, "%zu bytes from ", body_size(size));
    add_key(words, comm_by_id(context_id(message->entry.key.context)), message->entry.key);
}
