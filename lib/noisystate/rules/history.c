#include "rules/history.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define SHORTEST_INTERVAL 1e-3 /* which samples of one time have */
#define LONGEST_INTERVAL 1e6

/* How far a series' first state tells the activity, whose past is unknown. */
#define FIRST_ACTIVITY 0.5F

enum {
    MOST_MOMENTS = 1 << 14,
    STRETCH = 256 /* consecutive samples that are kept together when others are left out */
};

static void
choose_places(const ns_data *data, struct ns_history *history)
{
    size_t stretch = history->has_steps ? STRETCH : 1, stretches = MOST_MOMENTS / stretch;

    for (size_t i = 0; i < history->moments; i++) {
        uint64_t start = (uint64_t)(i / stretch) * data->samples / stretches;
        history->places[i] = (uint32_t)(data->samples > MOST_MOMENTS ? start + i % stretch : i);
    }
}

static double
interval_before(const ns_data *data, const struct ns_history *history, size_t moment)
{
    size_t place = history->places[moment];

    if (moment == 0 || history->places[moment - 1] + 1 != place || !data->continues[place - 1])
        return NAN;
    return data->times != NULL ? data->times[place] - data->times[place - 1] : 1;
}

static ns_status
find_intervals(ns_context *ctx, const ns_data *data, struct ns_history *history)
{
    double *sorted = BASE_NEW(ctx, double, history->moments);
    size_t count = 0;

    if (sorted == NULL)
        return NS_ERR_NO_MEMORY;
    for (size_t i = 0; i < history->moments; i++) {
        sorted[count] = interval_before(data, history, i);
        count += sorted[count] > 0;
    }
    qsort(sorted, count, sizeof *sorted, ns_compare_numbers);
    double median = count > 0 ? sorted[count / 2] : 1;
    for (size_t i = 0; i < history->moments; i++) {
        double interval = interval_before(data, history, i);
        if (!isnan(interval))
            history->intervals[i] =
                (float)fmin(fmax(interval / median, SHORTEST_INTERVAL), LONGEST_INTERVAL);
    }
    base_free(sorted);
    return NS_OK;
}

/* Returns the number of slots. */
static size_t
assign_slots(size_t genes, const struct ns_wiring *wiring, uint32_t *slots)
{
    uint32_t count = 0;

    for (size_t i = 0; i < wiring->starts[genes]; i++)
        slots[wiring->edges[i].regulator] = slots[wiring->edges[i].target] = 1;
    for (size_t g = 0; g < genes; g++)
        slots[g] = slots[g] != 0 ? count++ : NS_NO_SLOT;
    return count;
}

static ns_status
mark_forcings(ns_context *ctx, const ns_data *data, size_t slots, struct ns_history *history)
{
    uint32_t *moments = BASE_NEW(ctx, uint32_t, data->samples); /* of each sample, from 1 */

    history->is_forced = BASE_NEW(ctx, bool, (uint64_t)slots * history->moments);
    if (moments == NULL || history->is_forced == NULL) {
        base_free(moments);
        return NS_ERR_NO_MEMORY;
    }
    for (uint32_t i = 0; i < history->moments; i++)
        moments[data->order[history->places[i]]] = i + 1;
    for (size_t i = 0; i < data->forcing_count; i++) {
        uint32_t slot = history->slots[data->forcings[i].gene];
        uint32_t moment = moments[data->forcings[i].sample];
        if (slot != NS_NO_SLOT && moment > 0)
            history->is_forced[slot * history->moments + moment - 1] = true;
    }
    base_free(moments);
    return NS_OK;
}

ns_status
ns_history_init(ns_context *ctx, const ns_data *data, const struct ns_wiring *wiring,
                const double *probabilities, bool has_steps, struct ns_history *history)
{
    size_t genes = data->genes.count, moments = BASE_MIN(data->samples, MOST_MOMENTS);

    *history = (struct ns_history){.moments = moments,
                                   .has_steps = has_steps,
                                   .places = BASE_NEW(ctx, uint32_t, moments),
                                   .intervals = BASE_NEW(ctx, float, moments),
                                   .responses = BASE_NEW(ctx, struct ns_response, moments),
                                   .slots = BASE_NEW(ctx, uint32_t, genes)};
    if (!(history->places && history->intervals && history->responses && history->slots))
        return NS_ERR_NO_MEMORY;
    size_t slots = assign_slots(genes, wiring, history->slots);
    history->states = BASE_NEW(ctx, float, (uint64_t)slots *moments);
    if (history->states == NULL)
        return NS_ERR_NO_MEMORY;
    choose_places(data, history);
    for (size_t i = 0; i < moments; i++) {
        const double *sample = probabilities + data->order[history->places[i]] * genes;
        for (size_t g = 0; g < genes; g++)
            if (history->slots[g] != NS_NO_SLOT)
                history->states[history->slots[g] * moments + i] = (float)sample[g];
        BASE_TRY(base_poll(ctx, 0));
    }
    if (has_steps)
        BASE_TRY(find_intervals(ctx, data, history));
    ns_history_set_delay(history, NS_ONE_STEP);
    return data->forcing_count > 0 ? mark_forcings(ctx, data, slots, history) : NS_OK;
}

void
ns_history_clear(struct ns_history *history)
{
    base_free(history->places);
    base_free(history->intervals);
    base_free(history->responses);
    base_free(history->slots);
    base_free(history->states);
    base_free(history->is_forced);
}

struct ns_response
ns_response_after(double lifetimes)
{
    double kept = lifetimes > 0 ? exp(-lifetimes) : 0;
    double now = lifetimes > 0 ? 1 + expm1(-lifetimes) / lifetimes : 0;

    return (struct ns_response){(float)kept, (float)(1 - kept - now), (float)now};
}

void
ns_history_set_delay(struct ns_history *history, double delay)
{
    for (size_t i = 0; i < history->moments; i++)
        history->responses[i] =
            i > 0 && history->intervals[i] == history->intervals[i - 1]
                ? history->responses[i - 1]
                : ns_response_after(delay > 0 ? history->intervals[i] / delay : 0);
}

void
ns_history_trace(const struct ns_history *history, size_t gene, bool on_itself, float *activities)
{
    const float *states = ns_history_states(history, gene);

    if (!history->has_steps) {
        memcpy(activities, states, history->moments * sizeof *states);
        return;
    }
    for (size_t i = 0; i < history->moments; i++) {
        struct ns_response response = history->responses[i];
        if (ns_history_is_forced(history, gene, i) && history->intervals[i] == 0)
            activities[i] = states[i];
        else if (history->intervals[i] == 0)
            activities[i] = 0.5F + FIRST_ACTIVITY * (states[i] - 0.5F);
        else
            activities[i] = response.activity * activities[i - 1] +
                            response.before * states[i - 1] + response.now * states[i - on_itself];
    }
}
