/* The rows of an analysis without a graph, with their groups and basins. */
#include "analysis/sampled_steps.h"
#include "base/memory.h"
#include "subspace/cubes.h"

/* Basins are counted only where that adds little to a sample: see ab_cursor_find_basins(). */
#define BASIN_EFFORT 0.005

enum {
    WITH_BASINS = 64
};

/* Writes the rows, and each one's hits. Without `hits`, `estimate` gives the probabilities. */
static ab_status
fill_rows(ab_context *ctx, const struct ab_sampled_analysis *s, ab_attractor_estimator estimate,
          void *job, double *hits)
{
    const struct ab_tally *tally = &s->tally;
    struct ab_findings *result = s->request->findings;
    size_t n = s->request->network->variable_count, count = 0;
    double *bound = &result->figures[AB_FIGURE_ERROR_BOUND];

    BASE_TRY(ab_findings_make_rows(ctx, result, tally->cubes.count, n));
    for (uint32_t e = 0; e < tally->cubes.count; e++) {
        const struct ab_endpoint *endpoint = &tally->endpoints[e];
        const uint64_t *cube = ab_state_set_state(&tally->cubes, e);
        if (!ab_sampled_analysis_lists(s, e))
            continue;
        struct ab_listed *row = &result->listed[count];
        ab_cube_write(cube, tally->words, n, result->patterns + count * (n + 1));
        BASE_TRY(
            ab_listed_set_count(ctx, row, AB_ATTRACTOR_STATES, endpoint->size, endpoint->digits));
        if (hits == NULL) {
            row->probability = estimate(job, cube);
        } else {
            row->probability = ab_strata_ranked_estimate(&s->strata, tally, e);
            *bound = BASE_MAX(*bound, ab_estimate_error(row->probability));
            hits[count] =
                s->all_listed && ab_strata_decide(&s->strata, e) ? NAN : (double)endpoint->hits;
        }
        count++;
        BASE_TRY(base_poll_loop(ctx, e));
    }
    result->listed_count = count;
    return AB_OK;
}

/* Row i is endpoint i. Stops at the first attractor whose basins are too costly. */
static ab_status
count_basins(ab_context *ctx, const struct ab_sampled_analysis *s, ab_cursor *cursor)
{
    struct ab_findings *result = s->request->findings;
    double effort = BASIN_EFFORT * s->terms.effort / (double)result->listed_count;

    for (size_t i = 0; i < result->listed_count; i++) {
        ab_cursor_seek(cursor, s->tally.members + i * s->tally.words);
        BASE_TRY(ab_cursor_describe(ctx, cursor));
        BASE_TRY(ab_cursor_find_basins(ctx, cursor, effort));
        if (isnan(ab_cursor_basin(cursor, AB_BASIN_STRONG)))
            return AB_OK;
        for (ab_basin basin = AB_BASIN_WEAK; basin <= AB_BASIN_STRONG; basin++)
            BASE_TRY(ab_listed_set_count(
                ctx, &result->listed[i],
                basin == AB_BASIN_WEAK ? AB_ATTRACTOR_WEAK_BASIN : AB_ATTRACTOR_STRONG_BASIN,
                cursor->basins[basin].value, cursor->basins[basin].digits));
    }
    return AB_OK;
}

static ab_status
add_basins(ab_context *ctx, const struct ab_sampled_analysis *s)
{
    ab_cursor *cursor;

    if (s->rows_only || !s->all_listed || s->request->findings->status == AB_ERR_TIME_LIMIT ||
        (double)s->request->findings->listed_count > WITH_BASINS * s->request->options.effort)
        return AB_OK;
    BASE_TRY(ab_cursor_new(ctx, s->attractors, &cursor));
    ab_status status = count_basins(ctx, s, cursor);
    ab_cursor_free(cursor);
    return status;
}

static ab_status
add_groups(ab_context *ctx, const struct ab_sampled_analysis *s, const double *hits)
{
    struct ab_row_hits sample = {
        hits, {0, 1, 0, (double)s->tally.unfinished, (double)s->tally.trajectories}};
    double *bound = &s->request->findings->figures[AB_FIGURE_ERROR_BOUND];

    if (s->request->grouping == NULL)
        BASE_TRY(ab_grouping_choose(ctx, s->request));
    if (s->determined)
        return ab_group_rows(ctx, s->request, NULL);
    if (s->all_listed)
        sample.others = ab_strata_undecided(&s->strata);
    *bound = BASE_MAX(*bound, ab_evidence_error(sample.others));
    return ab_group_rows(ctx, s->request, &sample);
}

ab_status
ab_sampled_list_rows(ab_context *ctx, struct ab_sampled_analysis *s)
{
    struct ab_findings *result = s->request->findings;
    double *hits = BASE_NEW(ctx, double, s->tally.cubes.count);
    double *bound = &result->figures[AB_FIGURE_ERROR_BOUND];

    *bound = BASE_MAX(*bound, s->strata.error);
    ab_status status = hits != NULL ? fill_rows(ctx, s, NULL, NULL, hits) : AB_ERR_NO_MEMORY;
    if (status == AB_OK && ab_sampled_has_groups(s, result->listed_count))
        status = add_groups(ctx, s, hits);
    base_free(hits);
    return status == AB_OK ? add_basins(ctx, s) : status;
}

ab_status
ab_sampled_list_known_rows(ab_context *ctx, const struct ab_sampled_analysis *s,
                           ab_attractor_estimator estimate, void *job)
{
    BASE_TRY(fill_rows(ctx, s, estimate, job, NULL));
    return add_basins(ctx, s);
}
