/* The usual order of the flips around a cyclic attractor. */
#include "base/memory.h"
#include "dynamics/turns.h"
#include "network/weights.h"
#include "operational/naming.h"
#include "questions/ask.h"
#include "symbolic/attractors.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

struct question {
    const char *attractor, *marker;
};

/* Free the cursor even after a failure. */
static ab_status
find_only_cycle(ab_context *ctx, const ab_network *network, ab_cursor **cursor)
{
    ab_attractors *attractors;
    int found = 1;

    BASE_TRY(ab_attractors_find(ctx, network, NULL, AB_AT_LIMIT_FAIL, &attractors));
    double all = ab_attractors_total(attractors, AB_TOTAL_ATTRACTORS);
    double cyclic = all - ab_attractors_total(attractors, AB_TOTAL_FIXED_POINTS);
    ab_status status = ab_cursor_new(ctx, attractors, cursor);
    ab_attractors_free(attractors);
    BASE_TRY(status);
    if (all > ab_budget_states(AB_BUDGET_NAMED_ATTRACTORS, 1))
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "there are %.3g attractors; name one by its inputs and other values", all);
    if (cyclic == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT, "every attractor is a fixed point");
    for (uint64_t turn = 0; turn == 0 || (found && !strchr((*cursor)->pattern, '*')); turn++) {
        BASE_TRY(base_poll_loop(ctx, turn));
        BASE_TRY(ab_cursor_next(ctx, *cursor, &found));
    }
    if (cyclic > 1)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "%.0f attractors are cyclic; name one by values that it keeps, or by a "
                         "state such as %.400s",
                         cyclic, (*cursor)->state);
    return AB_OK;
}

/* Without a direction it is a rise; of several levels, the lowest that oscillates. */
static ab_status
read_marker(ab_context *ctx, struct ab_answer *answer, const char *text, const char *pattern,
            uint32_t *marker)
{
    const ab_network *network = answer->request->network;
    uint32_t species = BASE_NO_NAME;
    bool *named;

    BASE_TRY(AB_SCRATCH(ctx, answer, named, 2 * (uint64_t)network->variable_count));
    BASE_TRY(ab_flips_parse(ctx, network, text, named));
    for (uint32_t flip = 2 * network->variable_count; flip-- > 0;) {
        if (!named[flip])
            continue;
        if (species != BASE_NO_NAME && species != network->species_of[flip / 2])
            return base_fail(ctx, AB_ERR_ARGUMENT, "a marker is one variable, not '%.200s'", text);
        species = network->species_of[flip / 2];
        *marker = pattern[flip / 2] == '*' ? flip : *marker;
    }
    if (*marker == AB_NO_FLIP)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "%.200s does not oscillate in this attractor, so it marks no turns", text);
    return AB_OK;
}

static void
write_events(struct ab_answer *answer, const struct ab_turns *turns)
{
    struct ab_writer *w = &answer->writer;
    size_t listed = ab_rows_listed(&answer->request->options, turns->event_count);

    AB_BEGIN_TABLE(w, "events", listed, AB_COLUMN("variable", SPECIES), AB_COLUMN("level", COUNT),
                   AB_COLUMN("direction", TEXT), AB_COLUMN("share", NUMBER),
                   AB_COLUMN("count", NUMBER), AB_COLUMN("step", NUMBER), AB_COLUMN("time", NUMBER),
                   AB_COLUMN("time_error", NUMBER), AB_COLUMN("in_order", NUMBER),
                   AB_COLUMN("in_order_error", NUMBER));
    for (size_t i = 0; i < listed; i++) {
        const struct ab_event *event = &turns->events[i];

        answer->pattern[event->flip / 2] = "01"[event->flip % 2];
        ab_put_flip(answer, event->flip / 2);
        ab_put_text(w, event->flip % 2 ? "down" : "up");
        ab_put_number(w, event->share.value);
        ab_put_number(w, event->count.value);
        ab_put_number(w, event->step.value);
        ab_put_number(w, event->time.value);
        ab_put_number(w, event->time.error);
        ab_put_number(w, event->in_order.value);
        ab_put_number(w, event->in_order.error);
    }
    ab_field_left_out(w, "events_left_out", (double)turns->event_count, NULL, listed);
}

static ab_status
write_turns(ab_context *ctx, struct ab_answer *answer, const char *pattern,
            const struct ab_turns *turns)
{
    struct ab_writer *w = &answer->writer;
    double error = 0;

    for (size_t i = 0; i < turns->event_count; i++)
        error = fmax(error, turns->events[i].share.error);
    if (turns->cut_short)
        BASE_TRY(base_warn(ctx, "the turns are so long that only %" PRIu64 " were followed; %s",
                           turns->count, ab_shortfall_advice(AB_ERR_TOO_LARGE)));
    ab_field_pattern(w, "attractor", pattern);
    ab_field_number(w, "period", turns->time.value);
    ab_field_number(w, "period_error", turns->time.error);
    ab_field_number(w, "period_steps", turns->steps.value);
    ab_field_method(w, "sampling", false, turns->cut_short ? AB_ERR_TOO_LARGE : AB_OK);
    ab_field_whole(w, "turns", turns->count);
    ab_field_number(w, "error_bound", error);
    write_events(answer, turns);
    return AB_OK;
}

static ab_status
follow_cycle(ab_context *ctx, struct ab_answer *answer, const ab_cursor *cursor)
{
    const struct question *question = answer->arguments;
    uint32_t marker = AB_NO_FLIP;
    struct ab_turns turns;

    if (strchr(cursor->pattern, '*') == NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT, "'%.200s' names a fixed point, where nothing flips",
                         question->attractor);
    if (question->marker != NULL)
        BASE_TRY(read_marker(ctx, answer, question->marker, cursor->pattern, &marker));
    ab_status status =
        ab_turns_sample(ctx, answer->request, cursor->pattern, cursor->state, marker, &turns);
    if (status == AB_OK)
        status = write_turns(ctx, answer, cursor->pattern, &turns);
    base_free(turns.events);
    return status;
}

static ab_status
find_order(ab_context *ctx, struct ab_answer *answer)
{
    const struct question *question = answer->arguments;
    const ab_network *network = answer->request->network;
    ab_cursor *cursor = NULL;
    ab_status status = question->attractor != NULL
                           ? ab_find_named_attractor(ctx, network, question->attractor, &cursor)
                           : find_only_cycle(ctx, network, &cursor);

    if (status == AB_OK)
        status = follow_cycle(ctx, answer, cursor);
    ab_cursor_free(cursor);
    return status;
}

ab_status
ab_ask_cycle_order(ab_context *ctx, const ab_network *network, const ab_options *options,
                   const char *attractor, const char *marker, ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask_directly(ctx, network, options, NULL, find_order,
                           &(struct question){attractor, marker}, out);
}
