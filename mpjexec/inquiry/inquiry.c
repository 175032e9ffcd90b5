/* Invariant: in a round, `awaited` counts the ranks so marked. The timer runs unless idle. */
#include "inquiry.h"

#include <pmi_inquiry.h>

static void on_timer(uv_timer_t *timer);

static void end_round_if_answered(struct inquiry *inquiry)
{
    if (inquiry->awaited == 0)
        uv_timer_start(&inquiry->timer, on_timer, 0, 0);
}

static void ask(struct inquiry *inquiry, int rank)
{
    struct respondent *respondent = &inquiry->ranks[rank];

    /* Whoever let the first round pass is not waited for again. */
    respondent->awaited = inquiry->is_listening(inquiry->context, rank) &&
                          (!respondent->owes || inquiry->stage == INQUIRY_FIRST_ROUND);
    inquiry->awaited += respondent->awaited;
    if (!respondent->awaited || respondent->owes)
        return;
    respondent->owes = true;
    inquiry->send(inquiry->context, rank, "cmd=" PMI_QUESTION "\n");
}

static void start_round(struct inquiry *inquiry, enum inquiry_stage round)
{
    inquiry->stage = round;
    inquiry->awaited = 0;
    for (int rank = 0; rank < inquiry->size; rank++)
        ask(inquiry, rank);
    uv_update_time(inquiry->timer.loop);
    uv_timer_start(&inquiry->timer, on_timer, INQUIRY_PATIENCE_MS, 0);
    end_round_if_answered(inquiry);
}

static void start_pause(struct inquiry *inquiry)
{
    inquiry->stage = INQUIRY_PAUSE;
    uv_timer_start(&inquiry->timer, on_timer, INQUIRY_PAUSE_MS, 0);
}

static void on_timer(uv_timer_t *timer)
{
    struct inquiry *inquiry = timer->data;

    if (inquiry->stage == INQUIRY_FIRST_ROUND)
        start_pause(inquiry);
    else if (inquiry->stage == INQUIRY_PAUSE)
        start_round(inquiry, INQUIRY_SECOND_ROUND);
    else
        inquiry_cut_short(inquiry);
}

void inquiry_start(struct inquiry *inquiry, uv_loop_t *loop)
{
    if (!inquiry->ranks) {
        inquiry->ranks = allocate((size_t)inquiry->size, sizeof *inquiry->ranks);
        uv_timer_init(loop, &inquiry->timer);
        inquiry->timer.data = inquiry;
    }
    if (inquiry->stage == INQUIRY_IDLE)
        start_round(inquiry, INQUIRY_FIRST_ROUND);
}

static void keep_answer(struct inquiry *inquiry, struct respondent *respondent)
{
    respondent->earlier = respondent->latest;
    respondent->latest = respondent->arriving;
    respondent->arriving = (struct answer){0};
    if (!respondent->awaited)
        return;
    respondent->awaited = false;
    inquiry->awaited--;
    end_round_if_answered(inquiry);
}

void inquiry_take(struct inquiry *inquiry, int rank, const struct pmi_line *line)
{
    if (!inquiry->ranks || !inquiry->ranks[rank].owes)
        return;

    struct respondent *respondent = &inquiry->ranks[rank];

    answer_take(&respondent->arriving, line, inquiry->size);
    if (!respondent->arriving.whole)
        return;
    respondent->owes = false;
    /* One that comes in the pause would be too close to the next. */
    if (inquiry->stage == INQUIRY_IDLE || inquiry->stage == INQUIRY_PAUSE)
        answer_free(&respondent->arriving);
    else
        keep_answer(inquiry, respondent);
}

void inquiry_cut_short(struct inquiry *inquiry)
{
    if (inquiry->stage == INQUIRY_IDLE)
        return;
    inquiry->stage = INQUIRY_IDLE;
    uv_timer_stop(&inquiry->timer);
    inquiry->done(inquiry->context);
    for (int rank = 0; rank < inquiry->size; rank++) {
        answer_free(&inquiry->ranks[rank].earlier);
        answer_free(&inquiry->ranks[rank].latest);
    }
}
