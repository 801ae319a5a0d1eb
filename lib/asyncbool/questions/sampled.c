#include "questions/sampled.h"

#include "analysis/reduced.h"
#include "base/memory.h"
#include "operational/naming.h"
#include "operational/region.h"
#include "subspace/cubes.h"

#include <inttypes.h>

/* A tolerance that is too fine for a sample is still met where the inputs decide everything. */
static ab_status
run_analysis(ab_context *ctx, struct ab_sampled_analysis *s)
{
    const struct ab_request *request = s->request;
    struct ab_sample_terms terms;

    s->exact_only = s->without_steps &&
                    ab_options_sample(ctx, &request->options, request->network, &terms) != AB_OK;
    s->exact_only |= request->exact_only;
    ab_status status = ab_sampled_analysis_search(ctx, s);
    if (status == AB_OK)
        status = ab_sampled_analysis_list(ctx, s);
    if (status == AB_OK && s->may_reduce)
        status = ab_determine_by_reduction(ctx, s);
    if (status == AB_OK && request->exact_only && !s->determined)
        return AB_ERR_TOO_LARGE;
    if (!request->exact_only && s->exact_only && !s->determined &&
        (status == AB_OK || status == AB_ERR_TOO_LARGE))
        return ab_options_sample(ctx, &request->options, request->network, &terms);
    return status == AB_OK ? ab_sampled_analysis_sample(ctx, s) : status;
}

ab_status
ab_answer_from_sample(ab_context *ctx, struct ab_answer *answer, struct ab_sampled_analysis s,
                      double time_share, ab_sampled_answer_fn *write)
{
    bool keeps = answer->request->options.at_limit == AB_AT_LIMIT_KEEP;

    s.request = answer->request;
    s.rows_only = true;
    struct ab_deadline outer = ab_deadline_share(ctx, keeps ? time_share : 1);
    ab_status status = ab_findings_begin(ctx, answer->request);
    if (status == AB_OK)
        status = run_analysis(ctx, &s);
    if (keeps)
        ab_deadline_lift(ctx);
    if (status == AB_OK)
        status = write(ctx, answer, &s);
    ab_deadline_restore(ctx, outer);
    ab_sampled_analysis_clear(&s);
    ab_findings_free(answer->request->findings);
    answer->request->findings = NULL;
    return status;
}

void
ab_field_sample_method(struct ab_answer *answer, const char *method, uint64_t trajectories,
                       ab_status partial, double error_bound)
{
    ab_field_text(&answer->writer, "chain", ab_chain_kind_name(AB_CHAIN_STATES));
    ab_field_method(&answer->writer, method, trajectories == 0, partial);
    ab_field_whole(&answer->writer, "trajectories", trajectories);
    ab_field_number(&answer->writer, "error_bound", error_bound);
}

ab_status
ab_rank_endpoints(ab_context *ctx, struct ab_answer *answer, const struct ab_sampled_analysis *s,
                  size_t *listed)
{
    double *probabilities;

    BASE_TRY(AB_SCRATCH(ctx, answer, probabilities, s->tally.cubes.count));
    for (uint32_t e = 0; e < s->tally.cubes.count; e++) {
        if (!ab_sampled_analysis_lists(s, e))
            continue;
        /* One that was met only once may be estimated at 0, but has a row. */
        probabilities[e] = BASE_MAX(ab_strata_estimate(&s->strata, &s->tally, e).value,
                                    s->tally.endpoints[e].hits > 0 ? DBL_MIN : 0);
        BASE_TRY(base_poll_loop(ctx, e));
    }
    return ab_answer_rank(ctx, answer, probabilities, s->tally.cubes.count, false, listed);
}

void
ab_field_unlisted(struct ab_answer *answer, const struct ab_sampled_analysis *s, size_t listed)
{
    const struct ab_findings *found = s->request->findings;

    ab_field_whole(&answer->writer, "unfinished", s->tally.unfinished);
    ab_field_left_out(&answer->writer, "attractors_left_out", found->figures[AB_FIGURE_ATTRACTORS],
                      found->digits[AB_FIGURE_ATTRACTORS], listed);
}

const char *
ab_endpoint_pattern(struct ab_answer *answer, const struct ab_tally *tally, size_t endpoint)
{
    ab_cube_write(ab_state_set_state(&tally->cubes, (uint32_t)endpoint), tally->words,
                  answer->request->network->variable_count, answer->pattern);
    return answer->pattern;
}

/* Asks one search for the attractor of a state. */
static ab_status
fit_state(ab_context *ctx, struct ab_answer *answer, struct ab_tally *tally,
          const ab_attractors *search, struct ab_naming *naming, uint32_t *endpoint)
{
    ab_status status = AB_OK;
    ab_cursor *cursor;
    uint64_t *cube;

    BASE_TRY(AB_SCRATCH(ctx, answer, cube, 2 * tally->words));
    BASE_TRY(ab_cursor_new(ctx, search, &cursor));
    ab_cube_read(cube, tally->words, naming->wanted);
    if (ab_cursor_seek(cursor, cube)) {
        ab_cursor_identify(cursor);
        ab_cursor_cube(cursor, tally->words, cube);
        status = ab_tally_attractor(ctx, tally, cube, cursor, endpoint);
        ab_naming_offer(naming, cursor->pattern, true);
    }
    ab_cursor_free(cursor);
    return status;
}

static ab_status
fit_endpoints(ab_context *ctx, struct ab_answer *answer, struct ab_sampled_analysis *s,
              struct ab_naming *naming, uint32_t *endpoint)
{
    for (uint32_t e = 0; e < s->tally.cubes.count; e++) {
        if (ab_sampled_analysis_lists(s, e) &&
            ab_naming_offer(naming, ab_endpoint_pattern(answer, &s->tally, e), false))
            *endpoint = e;
        BASE_TRY(base_poll_loop(ctx, e));
    }
    if (naming->best != AB_FIT_NONE || !ab_naming_wants_state(naming))
        return AB_OK;
    BASE_TRY(fit_state(ctx, answer, &s->tally, s->attractors, naming, endpoint));
    for (uint32_t e = 0; e < s->tally.cubes.count && naming->best == AB_FIT_NONE; e++) {
        const ab_attractors *search = s->tally.endpoints[e].search;
        if (search != NULL && search != s->attractors)
            BASE_TRY(fit_state(ctx, answer, &s->tally, search, naming, endpoint));
    }
    return AB_OK;
}

ab_status
ab_find_endpoint(ab_context *ctx, struct ab_answer *answer, struct ab_sampled_analysis *s,
                 const char *text, uint32_t *endpoint)
{
    const ab_network *network = s->request->network;
    char *wanted;

    BASE_TRY(ab_states_parse(ctx, network, text, &wanted));
    struct ab_naming naming = {.text = text, .wanted = wanted};
    ab_status status = fit_endpoints(ctx, answer, s, &naming, endpoint);
    base_free(wanted);
    BASE_TRY(status);
    if (naming.best == AB_FIT_NONE && !s->all_listed)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "no attractor that a trajectory met fits '%.200s'; give one of its "
                         "states, or ask about a phenotype",
                         text);
    for (uint32_t v = 0; naming.best != AB_FIT_NONE && v < network->variable_count; v++)
        answer->pattern[v] =
            (char)('0' + ab_state_bit(s->tally.members + *endpoint * s->tally.words, v));
    return ab_naming_check(ctx, &naming, answer->pattern);
}

ab_status
ab_check_sample_error(ab_context *ctx, const struct ab_sample_terms *terms, uint64_t trajectories,
                      uint64_t unfinished, double error, ab_status *partial)
{
    const char *advice = ab_shortfall_advice(*partial);

    if (error <= terms->tolerance)
        return AB_OK;
    if (*partial == AB_OK)
        *partial = AB_ERR_TOO_LARGE;
    if (unfinished > 0)
        return base_warn(ctx,
                         "of %" PRIu64 " trajectories, %" PRIu64
                         " are unfinished, so a probability may be off by %.2g; %s",
                         trajectories, unfinished, error, advice);
    return base_warn(ctx,
                     "the trajectories are so long that only %" PRIu64
                     " were taken, and a probability may be off by %.2g; %s",
                     trajectories, error, advice);
}
