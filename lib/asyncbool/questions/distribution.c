/* Where the network is after some flips. */
#include "dynamics/sparse_steps.h"
#include "questions/sampled.h"
#include "sampling/snapshot.h"

/* Of a time limit that keeps results. The rest is held back for a sample. */
#define EXACT_TIME_SHARE 0.5

static ab_status
from_chain(ab_context *ctx, struct ab_answer *answer)
{
    struct ab_writer *w = &answer->writer;
    uint64_t steps = *(const uint64_t *)answer->arguments, size = ab_chain_size(answer->chain);
    double *probabilities, bound;
    size_t listed;

    BASE_TRY(AB_SCRATCH(ctx, answer, probabilities, size));
    BASE_TRY(ab_chain_distribution(ctx, answer->chain, answer->request->start, steps, probabilities,
                                   &bound));
    BASE_TRY(ab_answer_rank(ctx, answer, probabilities, (size_t)size, false, &listed));
    ab_field_whole(w, "steps", steps);
    ab_field_chain_method(answer, bound);
    ab_field_whole(w, "trajectories", 0);
    AB_BEGIN_TABLE(w, "places", listed, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("probability", NUMBER));
    for (size_t i = 0; i < listed; i++) {
        BASE_TRY(ab_put_place(ctx, answer, answer->order.keys[i].row));
        ab_put_number(w, probabilities[answer->order.keys[i].row]);
    }
    ab_field_left_out(w, "places_left_out", (double)answer->order.count, NULL, listed);
    return AB_OK;
}

struct distribution {
    uint64_t steps;
    struct ab_simulator simulator;
    struct ab_start_states start;
    struct ab_weighted_states places; /* by probability or, in a sample, by hits */
    uint32_t trajectories;
    double error_bound;
    ab_status partial;
};

static ab_status
step_exactly(ab_context *ctx, const ab_options *options, struct distribution *d)
{
    double most =
        ab_plan_exact_states(options, AB_BUDGET_STATES_IN_PLAY) / (double)d->simulator.words;

    if (most == 0)
        return AB_ERR_TOO_LARGE;
    struct ab_trial trial = ab_trial_begin(ctx, options, EXACT_TIME_SHARE);
    ab_status status = ab_take_sparse_steps(ctx, &d->simulator, &d->start, d->steps, most,
                                            &d->places, &d->error_bound);
    return ab_trial_end(ctx, trial, status,
                        "the time limit is too short to list the states in play");
}

static ab_status
take_sample(ab_context *ctx, struct ab_answer *answer, struct distribution *d)
{
    const ab_options *options = &answer->request->options;
    size_t words = d->simulator.words;
    struct ab_sample_terms terms;
    uint64_t *states;

    ab_weighted_states_clear(&d->places);
    BASE_TRY(ab_options_sample(ctx, options, answer->request->network, &terms));
    BASE_TRY(AB_SCRATCH(ctx, answer, states, (uint64_t)terms.size * words));
    struct ab_snapshot_job job = {&d->simulator,
                                  &d->start,
                                  d->steps,
                                  INFINITY,
                                  options->seed,
                                  terms.size,
                                  ab_budget(AB_BUDGET_SAMPLE, terms.sample_effort)};
    ab_status status = ab_sample_snapshot(ctx, &job, states, &d->trajectories);
    BASE_TRY(d->trajectories > 0 ? ab_keep_partial(ctx, options, status, &d->partial) : status);
    if (options->at_limit == AB_AT_LIMIT_KEEP)
        ab_deadline_lift(ctx);
    for (uint32_t i = 0; i < d->trajectories; i++) {
        BASE_TRY(ab_weighted_states_add(ctx, &d->places, states + i * words, 1));
        BASE_TRY(base_poll_loop(ctx, i));
    }
    d->error_bound = ab_sample_error(0, d->trajectories);
    return ab_check_sample_error(ctx, &terms, d->trajectories, 0, d->error_bound, &d->partial);
}

static ab_status
write_states(ab_context *ctx, struct ab_answer *answer, const struct distribution *d)
{
    const struct ab_weighted_states *places = &d->places;
    struct ab_writer *w = &answer->writer;
    bool sampled = d->trajectories > 0;
    size_t listed;

    BASE_TRY(ab_answer_rank(ctx, answer, places->weights, places->states.count, false, &listed));
    ab_field_whole(w, "steps", d->steps);
    ab_field_sample_method(answer, sampled ? "sampling" : "steps", d->trajectories, d->partial,
                           d->error_bound);
    AB_BEGIN_TABLE(w, "places", listed, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("probability", NUMBER), AB_COLUMN_IF(sampled, "lower"),
                   AB_COLUMN_IF(sampled, "upper"));
    for (size_t i = 0; i < listed && w->status == AB_OK; i++) {
        uint32_t place = (uint32_t)answer->order.keys[i].row;
        const uint64_t *state = ab_state_set_state(&places->states, place);
        for (uint32_t v = 0; v < answer->request->network->variable_count; v++)
            answer->pattern[v] = (char)('0' + ab_state_bit(state, v));
        ab_put_text(w, answer->pattern);
        if (sampled)
            ab_put_estimate(w, ab_estimate_top_share(places->weights[place], 0, d->trajectories));
        else
            ab_put_number(w, places->weights[place]);
    }
    ab_field_left_out(w, "places_left_out", (double)answer->order.count, NULL, listed);
    return AB_OK;
}

static ab_status
distribute(ab_context *ctx, struct ab_answer *answer, struct distribution *d)
{
    const struct ab_request *request = answer->request;
    const ab_network *network = request->network;
    struct ab_process process = {network, request->options.weights, &network->logic, NULL, 0};

    BASE_TRY(ab_start_states_init(ctx, network, request->start, &d->start));
    BASE_TRY(ab_simulator_init(ctx, &process, &d->simulator));
    ab_status status = step_exactly(ctx, &request->options, d);
    BASE_TRY(ab_too_costly(status) ? take_sample(ctx, answer, d) : status);
    return write_states(ctx, answer, d);
}

static ab_status
without_graph(ab_context *ctx, struct ab_answer *answer)
{
    struct distribution d = {
        *(const uint64_t *)answer->arguments,
        .places = {.states = {.words = ab_state_words(answer->request->network)}}};
    ab_status status = distribute(ctx, answer, &d);

    ab_weighted_states_clear(&d.places);
    ab_simulator_clear(&d.simulator);
    ab_start_states_clear(&d.start);
    return status;
}

ab_status
ab_ask_distribution(ab_context *ctx, const ab_network *network, const ab_options *options,
                    uint64_t steps, ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_CHAIN, .from_chain = from_chain,
                                                 .without_graph = without_graph};

    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask(ctx, network, options, &kind, &steps, out);
}
