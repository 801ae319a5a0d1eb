/* Chooses the regulators that help to infer each gene's states. */
#include "infer/problem.h"

#include "base/memory.h"

#include <math.h>

enum {
    SHORTLIST = 6, /* regulators for a gene that has too many candidates for one table */
    SAMPLED_TRANSITIONS = 2048 /* from which they are ranked */
};

/* The squared correlation of a regulator's values with its target's, `lag` samples later. */
static double
measure_edge(const ns_data *data, struct ns_edge edge, size_t lag)
{
    double count = 0, mean_x = 0, mean_y = 0, xx = 0, yy = 0, xy = 0;

    for (size_t i = 0; i < data->samples; i += data->samples / SAMPLED_TRANSITIONS | 1) {
        if (lag > 0 && !data->continues[i])
            continue;
        double x = data->values[data->order[i] * data->genes.count + edge.regulator];
        double y = data->values[data->order[i + lag] * data->genes.count + edge.target];
        if (isnan(x) || isnan(y))
            continue;
        double dx = x - mean_x, dy = y - mean_y;
        count++;
        mean_x += dx / count;
        mean_y += dy / count;
        xx += dx * (x - mean_x);
        yy += dy * (y - mean_y);
        xy += dx * (y - mean_y);
    }
    return xx > 0 && yy > 0 ? xy / xx * xy / yy : 0;
}

static ns_status
shortlist(ns_context *ctx, const ns_data *data, const struct ns_edge *edges, size_t count,
          size_t lag, struct ns_regulators *chosen)
{
    double strengths[SHORTLIST + 1];

    for (size_t i = 0; i < count; i++) {
        double strength = measure_edge(data, edges[i], lag);
        size_t place = chosen->count;
        for (; place > 0 && strengths[place - 1] < strength; place--) {
            strengths[place] = strengths[place - 1];
            chosen->genes[place] = chosen->genes[place - 1];
        }
        strengths[place] = strength;
        chosen->genes[place] = edges[i].regulator;
        chosen->count += chosen->count < SHORTLIST;
        BASE_TRY(base_poll(ctx, 0));
    }
    return NS_OK;
}

ns_status
ns_problem_bind(ns_context *ctx, const ns_structure *structure, bool steady,
                struct ns_problem *problem)
{
    const ns_data *data = problem->data;
    const struct ns_wiring *wiring = &problem->wiring;

    BASE_TRY(ns_wiring_match(ctx, ns_structure_or_none(structure), data, steady, &problem->wiring));
    for (size_t i = 0; i < data->order_notes.count && !steady; i++)
        BASE_TRY(base_warn(ctx, "%s", data->order_notes.names[i]));
    problem->regulators = BASE_NEW(ctx, struct ns_regulators, problem->genes);
    if (problem->regulators == NULL)
        return NS_ERR_NO_MEMORY;
    for (size_t g = 0; g < problem->genes; g++) {
        const struct ns_edge *edges = wiring->edges + wiring->starts[g];
        struct ns_regulators *chosen = &problem->regulators[g];
        size_t count = wiring->starts[g + 1] - wiring->starts[g];
        if (count > NS_MAX_REGULATORS)
            BASE_TRY(shortlist(ctx, data, edges, count, !steady, chosen));
        else
            for (; chosen->count < count; chosen->count++)
                chosen->genes[chosen->count] = edges[chosen->count].regulator;
        problem->most_regulators = BASE_MAX(problem->most_regulators, chosen->count);
        problem->table_rows += (size_t)1 << chosen->count;
    }
    return NS_OK;
}
