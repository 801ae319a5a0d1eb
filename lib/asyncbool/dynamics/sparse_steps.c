#include "dynamics/sparse_steps.h"

#include "base/memory.h"
#include "graph/batch.h"
#include "markov/pass.h"

#include <string.h>

struct stepping {
    const struct ab_simulator *simulator;
    struct ab_batch batch;
    struct ab_weighted_states next;
    uint64_t *state; /* scratch space */
    double allowed;  /* further states and edges */
    bool moved;
};

ab_status
ab_weighted_states_add(ab_context *ctx, struct ab_weighted_states *set, const uint64_t *state,
                       double weight)
{
    uint32_t count = set->states.count, number;

    BASE_TRY(BASE_RESERVE(ctx, set->weights, set->capacity, (size_t)count + 1));
    BASE_TRY(ab_state_set_add(ctx, &set->states, state, &number));
    set->weights[number] = weight + (number < count ? set->weights[number] : 0);
    return AB_OK;
}

void
ab_weighted_states_clear(struct ab_weighted_states *set)
{
    size_t words = set->states.words;

    ab_state_set_clear(&set->states);
    base_free(set->weights);
    *set = (struct ab_weighted_states){.states = {.words = words}};
}

static ab_status
refuse(ab_context *ctx)
{
    return base_fail(ctx, AB_ERR_TOO_LARGE, "too many states are in play");
}

/* Shares a state's probability among its successors. `enabled` is its row of the batch. */
static ab_status
leave_state(ab_context *ctx, struct stepping *s, const uint64_t *state, const uint64_t *enabled,
            double probability)
{
    const struct ab_channel *channels = s->simulator->channels.list;
    size_t words = s->batch.result_words;
    double outflow = 0;

    for (size_t w = 0; w < words; w++)
        for (uint64_t left = enabled[w]; left != 0; left &= left - 1) {
            outflow += channels[64 * w + (size_t)__builtin_ctzll(left)].rate;
            s->allowed--;
        }
    if (--s->allowed < 0)
        return refuse(ctx);
    if (outflow == 0)
        return ab_weighted_states_add(ctx, &s->next, state, probability);
    s->moved = true;
    memcpy(s->state, state, s->simulator->words * sizeof *state);
    for (size_t w = 0; w < words; w++)
        for (uint64_t left = enabled[w]; left != 0; left &= left - 1) {
            struct ab_channel channel = channels[64 * w + (size_t)__builtin_ctzll(left)];
            ab_state_flip(s->state, channel.variable);
            BASE_TRY(ab_weighted_states_add(ctx, &s->next, s->state,
                                            probability * (channel.rate / outflow)));
            ab_state_flip(s->state, channel.variable);
        }
    return AB_OK;
}

static ab_status
take_step(ab_context *ctx, struct stepping *s, struct ab_weighted_states *set)
{
    s->moved = false;
    ab_state_set_reset(&s->next.states);
    for (uint32_t first = 0; first < set->states.count; first += AB_BATCH) {
        uint32_t count = BASE_MIN(set->states.count - first, AB_BATCH);
        ab_batch_evaluate(&s->batch, ab_state_set_state(&set->states, first), count);
        for (uint32_t i = 0; i < count; i++)
            BASE_TRY(leave_state(ctx, s, ab_state_set_state(&set->states, first + i),
                                 s->batch.results + i * s->batch.result_words,
                                 set->weights[first + i]));
        BASE_TRY(base_poll(ctx, 0));
    }
    struct ab_weighted_states before = *set;
    *set = s->next;
    s->next = before;
    return AB_OK;
}

static ab_status
add_start(ab_context *ctx, void *set, const uint64_t *state, double probability)
{
    return ab_weighted_states_add(ctx, set, state, probability);
}

static ab_status
take_steps(ab_context *ctx, struct stepping *s, const struct ab_start_states *start, uint64_t steps,
           struct ab_weighted_states *set, double *error_bound)
{
    const struct ab_simulator *simulator = s->simulator;
    const ab_network *network = simulator->process.network;
    /* A sum of rates, and one of the shares that a state gets. */
    double per_step = AB_ROUNDOFF * (2.0 * network->variable_count + 8);

    BASE_TRY(ab_batch_init(ctx, network, &simulator->channels.logic, simulator->literals,
                           simulator->literal_count, &s->batch));
    BASE_TRY(ab_start_states_each(ctx, start, add_start, set));
    *error_bound = per_step + AB_ROUNDOFF * (start->size - set->states.count);
    for (uint64_t step = 0; step < steps && s->moved; step++) {
        BASE_TRY(take_step(ctx, s, set));
        if ((*error_bound += per_step) > AB_TOLERANCE)
            return refuse(ctx);
    }
    return AB_OK;
}

ab_status
ab_take_sparse_steps(ab_context *ctx, const struct ab_simulator *simulator,
                     const struct ab_start_states *start, uint64_t steps, double most,
                     struct ab_weighted_states *set, double *error_bound)
{
    if (start->size > most)
        return refuse(ctx);
    struct stepping s = {simulator, .next = {.states = {.words = simulator->words}},
                         .state = BASE_NEW(ctx, uint64_t, simulator->words), .allowed = most,
                         .moved = true};

    base_stage(ctx, "taking steps", 0);
    ab_status status =
        s.state != NULL ? take_steps(ctx, &s, start, steps, set, error_bound) : AB_ERR_NO_MEMORY;
    ab_batch_clear(&s.batch);
    ab_weighted_states_clear(&s.next);
    base_free(s.state);
    return status;
}
