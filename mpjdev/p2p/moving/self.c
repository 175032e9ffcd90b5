#include "p2p/moving/self.h"

#include "p2p/matching/receive.h"
#include "p2p/moving/send.h"

static bool keep_for_later(struct peer *self, struct match_key key, const struct outgoing *message)
{
    if (message->size > send_short_limit(self->link) || credit_cost(message->size) > self->credit ||
        unexpected_add_short(key, message))
        return false;
    self->credit -= credit_cost(message->size);
    return true;
}

bool self_deliver(struct match_key key, const struct outgoing *message)
{
    struct peer *self = &peers.all[peers.rank];

    if (!self->link || tracing || peer_has_mail_for_itself())
        return false;

    struct mpjdev_request *receive = receive_take_posted(key);
    if (receive)
        receive_copy(receive, self, key, message);
    else if (!keep_for_later(self, key, message))
        return false;
    COUNT_MESSAGE(sent_short, message->size);
    COUNT_MESSAGE(received_short, message->size);
    return true;
}
