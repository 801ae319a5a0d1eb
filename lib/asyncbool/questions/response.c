/* The switch experiment, by the level of the DAG at which the switch is made. */
#include "base/memory.h"
#include "dynamics/switch.h"
#include "questions/ask.h"

#include <math.h>

#define NEAREST "`response` at given times makes the switch by the clock, not by level"

struct experiment {
    const char *assignments;
    int hold;
    uint64_t steps;
    const ab_switch *change;
};

/* The probabilities have a row for each level; `overall` is over all the switched states. */
struct response {
    const ab_switch *change;
    size_t count, listed; /* attractors */
    double *probabilities, *overall;
};

static void
average_levels(const struct response *response)
{
    const uint32_t *counts = response->change->state_counts;
    double states = 0;

    for (size_t row = 0; row < response->change->level_count; row++) {
        states += counts[row];
        for (size_t a = 0; a < response->count; a++)
            response->overall[a] +=
                counts[row] * response->probabilities[row * response->count + a];
    }
    for (size_t a = 0; a < response->count; a++)
        response->overall[a] /= states;
}

static ab_status
write_levels(ab_context *ctx, struct ab_answer *answer, const struct response *response)
{
    const ab_switch *change = response->change;
    struct ab_writer *w = &answer->writer;
    const char **patterns;
    double *shown;

    BASE_TRY(AB_SCRATCH(ctx, answer, patterns, response->listed));
    for (size_t i = 0; i < response->listed; i++) {
        BASE_TRY(
            ab_dag_attractor_pattern(ctx, answer->dag, answer->order.keys[i].row, answer->pattern));
        patterns[i] = ab_keep_text(w, answer->pattern);
        BASE_TRY(base_poll_loop(ctx, i));
    }
    BASE_TRY(ab_matrix_new(ctx, change->level_count, response->listed, &shown));
    AB_BEGIN_TABLE(w, "levels", change->level_count, AB_COLUMN("level", COUNT),
                   AB_COLUMN("states", COUNT));
    for (size_t row = 0; row < change->level_count; row++) {
        ab_put_number(w, change->levels[row]);
        ab_put_number(w, change->state_counts[row]);
        for (size_t i = 0; i < response->listed; i++)
            shown[row * response->listed + i] =
                response->probabilities[row * response->count + answer->order.keys[i].row];
    }
    ab_add_vectors(w, shown, change->level_count,
                   &(struct ab_vectors){"probabilities", response->listed, patterns}, 1);
    return AB_OK;
}

static ab_status
write_attractors(ab_context *ctx, struct ab_answer *answer, const struct response *response)
{
    struct ab_writer *w = &answer->writer;
    uint32_t *components;

    BASE_TRY(AB_SCRATCH(ctx, answer, components, response->count));
    BASE_TRY(ab_dag_attractor_components(ctx, answer->dag, components));
    AB_BEGIN_TABLE(w, "attractors", response->listed, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("probability", NUMBER), AB_COLUMN("states", COUNT),
                   AB_COLUMN("component", INDEX));
    for (size_t i = 0; i < response->listed; i++) {
        size_t a = answer->order.keys[i].row;
        ab_put_attractor(answer, a);
        ab_put_number(w, response->overall[a]);
        ab_put_number(w, answer->dag->attractors[a].count);
        ab_put_number(w, components[a]);
    }
    ab_field_left_out(w, "attractors_left_out", (double)response->count, NULL, response->listed);
    return AB_OK;
}

static ab_status
respond(ab_context *ctx, struct ab_answer *answer, const ab_switch *change, uint64_t steps)
{
    struct response response = {change, .count = change->dag->attractor_count};
    double bound;

    answer->dag = change->dag;
    BASE_TRY(ab_answer_make_chain(ctx, answer));
    BASE_TRY(AB_SCRATCH(ctx, answer, response.probabilities,
                        (uint64_t)change->level_count * response.count));
    BASE_TRY(AB_SCRATCH(ctx, answer, response.overall, response.count));
    BASE_TRY(ab_switch_respond(ctx, change, answer->chain, steps, response.probabilities, &bound));
    average_levels(&response);
    BASE_TRY(ab_answer_rank(ctx, answer, response.overall, response.count, true, &response.listed));

    if (steps == AB_IN_THE_LIMIT)
        ab_field_count(&answer->writer, "steps", NAN, NULL);
    else
        ab_field_whole(&answer->writer, "steps", steps);
    ab_field_chain_method(answer, bound);
    BASE_TRY(write_levels(ctx, answer, &response));
    return write_attractors(ctx, answer, &response);
}

static ab_status
from_dag(ab_context *ctx, struct ab_answer *answer)
{
    const struct experiment *experiment = answer->arguments;
    ab_switch *change;

    if (experiment->change != NULL)
        return respond(ctx, answer, experiment->change, experiment->steps);
    BASE_TRY(ab_switch_new(ctx, answer->dag, experiment->assignments, experiment->hold, &change));
    ab_status status = respond(ctx, answer, change, experiment->steps);
    ab_switch_free(change);
    return status;
}

ab_status
ab_ask_response(ab_context *ctx, const ab_network *network, const ab_options *options,
                const char *assignments, int hold, uint64_t steps, ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_REACH, .from_dag = from_dag,
                                                 .nearest = NEAREST};

    BASE_ENTER(ctx, out, network != NULL && assignments != NULL);
    return ab_ask(ctx, network, options, &kind,
                  &(struct experiment){assignments, hold, steps, NULL}, out);
}

ab_status
ab_switch_find(ab_context *ctx, const ab_network *network, const ab_options *options,
               const char *assignments, int hold, ab_switch **out)
{
    ab_dag *dag;

    BASE_ENTER(ctx, out, network != NULL && assignments != NULL);
    BASE_TRY(ab_plan_dag(ctx, network, options, AB_NEED_REACH, NEAREST, &dag));
    ab_status status = ab_switch_new(ctx, dag, assignments, hold, out);
    ab_dag_free(dag);
    return status;
}

ab_status
ab_switch_result(ab_context *ctx, const ab_switch *change, const ab_options *options,
                 uint64_t steps, ab_result **out)
{
    BASE_ENTER(ctx, out, change != NULL);
    return ab_ask_directly(ctx, change->dag->graph->network, options, change->dag, from_dag,
                           &(struct experiment){.steps = steps, .change = change}, out);
}
