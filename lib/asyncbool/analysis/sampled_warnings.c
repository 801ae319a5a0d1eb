/* What an analysis says where its sample falls short. */
#include "analysis/sampled_steps.h"

#include <inttypes.h>

static ab_status
warn_of_unknown_steps(ab_context *ctx, const struct ab_sampled_analysis *s)
{
    const struct ab_findings *result = s->request->findings;

    if (s->tally.unfinished == 0)
        return AB_OK;
    return base_warn(ctx,
                     "%sthe expected flips are unknown: %" PRIu64 " of %" PRIu64
                     " trajectories had not reached an attractor; %s",
                     result->exact ? "the probabilities are exact, but " : "", s->tally.unfinished,
                     s->tally.trajectories, ab_shortfall_advice(result->status));
}

static ab_status
warn_of_shortfall(ab_context *ctx, const struct ab_sampled_analysis *s)
{
    struct ab_findings *result = s->request->findings;
    double bound = result->figures[AB_FIGURE_ERROR_BOUND];
    const char *advice = ab_shortfall_advice(result->status);

    if (s->determined || s->only_steps)
        return warn_of_unknown_steps(ctx, s);
    if (bound <= s->terms.tolerance && (s->phenotypes_only || s->tally.unfinished == 0))
        return AB_OK;
    if (result->status == AB_OK)
        result->status = AB_ERR_TOO_LARGE;
    if ((s->shares.unmixed || s->shares.noisy) && s->tally.unfinished == 0)
        return base_warn(ctx,
                         "an attractor changes too slowly for runs to show the shares of "
                         "time in it, so a probability may be off by %.2g; %s",
                         bound, advice);
    return base_warn(
        ctx,
        "the sample has %" PRIu64 " trajectories, of which %" PRIu64
        " are unfinished, so a probability may be off by %.2g%s; %s",
        s->tally.trajectories, s->tally.unfinished, bound,
        s->tally.unfinished > 0 && !s->without_steps ? " and the expected flips are unknown" : "",
        advice);
}

static ab_status
warn_of_long_runs(ab_context *ctx, const struct ab_sampled_analysis *s)
{
    const struct ab_findings *result = s->request->findings;

    if (s->without_steps || s->tally.unfinished > 0 || isfinite(s->longest.steps) ||
        (result->status != AB_OK && result->status != AB_ERR_TOO_LARGE))
        return AB_OK;
    return base_warn(ctx,
                     "the expected flips are at least %.3g, but may be far more: trajectories from "
                     "some rare states met no known attractor in far more flips than any in the "
                     "sample took; fix some inputs",
                     result->figures[AB_FIGURE_STEPS_LOWER]);
}

ab_status
ab_sampled_warn(ab_context *ctx, const struct ab_sampled_analysis *s)
{
    BASE_TRY(warn_of_shortfall(ctx, s));
    return warn_of_long_runs(ctx, s);
}
