#include "screen/row.h"

#include "base/memory.h"
#include "base/text.h"
#include "sampling/stages.h"
#include "screen/timed.h"

#include <string.h>

/* The baseline and a coupled change each get this share of the tolerance. They add in squares. */
#define TOLERANCE_SHARE 0.7

/* A coupled change is also at most this share as wide as the baseline. */
#define BASELINE_SHARE 0.95

/* The coupled runs that are worth making, for each trajectory of the baseline; and in all. */
#define COUPLED_SHARE 0.25
#define MOST_COUPLED 0x1p21

static const struct ab_estimate unknown = {NAN, NAN, NAN};

/* One row's analysis. */
struct trial {
    const struct ab_screen_setup *setup;
    struct ab_leaf_cache *leaves;
    const char *perturbation;
    ab_options options;
    struct ab_estimate *estimates;
    bool plans_briefly;

    struct ab_row row;
    bool normal, plan_given_up;
    double trajectories;
};

static double
tolerance_of(const struct ab_screen_setup *setup)
{
    return setup->options->tolerance != 0 ? setup->options->tolerance : AB_DEFAULT_TOLERANCE;
}

static void
read_findings(ab_context *ctx, const struct ab_findings *findings, struct trial *t)
{
    bool within = !findings->exact && findings->status == AB_ERR_TOO_LARGE;

    /* The baseline aims at less than the tolerance, and need not reach that. */
    for (size_t i = 0; i < findings->phenotype_count; i++) {
        t->estimates[i] = findings->phenotypes[i];
        within &= ab_estimate_error(t->estimates[i]) <= tolerance_of(t->setup);
    }
    if (findings->status == AB_OK || within)
        t->row = (struct ab_row){.state = findings->exact ? AB_ROW_EXACT : AB_ROW_SAMPLED};
    else
        t->row = (struct ab_row){AB_ROW_PARTIAL, false,
                                 ctx->warning_count > 0 ? ctx->warnings[0] : NULL};
    t->normal = !findings->exact && findings->status == AB_OK &&
                findings->figures[AB_FIGURE_UNFINISHED] == 0;
    t->plan_given_up = !findings->exact && findings->plan_given_up;
    t->trajectories = findings->exact ? 0 : findings->figures[AB_FIGURE_TRAJECTORIES];
}

static ab_status
analyse(ab_context *ctx, struct trial *t, bool exact_only)
{
    ab_network *network;
    struct ab_request request = {0};
    ab_status status = ab_screen_setup_network(ctx, t->setup, t->perturbation, &network);

    if (status == AB_OK)
        status = ab_request_open(ctx, network, &t->options, &request);
    request.leaf_cache = t->leaves;
    request.exact_only = exact_only;
    request.plans_briefly = t->plans_briefly;
    if (status == AB_OK)
        status = isinf(t->setup->time) ? ab_analyze_request(ctx, &request)
                                       : ab_analyze_at_time(ctx, &request, t->setup->time);
    for (size_t i = 0; i < AB_ESTIMATES_PER_PHENOTYPE * t->setup->phenotypes.count; i++)
        t->estimates[i] = unknown;
    t->row = (struct ab_row){AB_ROW_FAILED, status == AB_ERR_NO_MEMORY, ctx->error};
    if (status == AB_OK)
        read_findings(ctx, request.findings, t);
    ab_findings_free(request.findings);
    ab_request_close(ctx, &request);
    ab_network_free(network);
    return status;
}

static struct trial
analyse_baseline(ab_context *ctx, const struct ab_screen_setup *setup,
                 struct ab_estimate *estimates)
{
    struct trial t = {setup, NULL, "", *setup->options, .estimates = estimates};
    size_t count = setup->phenotypes.count;
    struct ab_sample_terms terms;

    t.options.tolerance = TOLERANCE_SHARE * tolerance_of(setup);
    if (ab_options_sample(ctx, &t.options, setup->network, &terms) != AB_OK)
        t.options.tolerance = setup->options->tolerance;
    if (analyse(ctx, &t, false) == AB_OK)
        memset(estimates + count, 0, count * sizeof *estimates);
    return t;
}

ab_status
ab_baseline_find(ab_context *ctx, const struct ab_screen_setup *setup, struct ab_baseline *baseline)
{
    ab_baseline_clear(baseline);
    baseline->estimates = BASE_NEW(ctx, struct ab_estimate,
                                   AB_ESTIMATES_PER_PHENOTYPE * (uint64_t)setup->phenotypes.count);
    if (baseline->estimates == NULL)
        return AB_ERR_NO_MEMORY;
    struct trial t = analyse_baseline(ctx, setup, baseline->estimates);
    baseline->row = t.row;
    baseline->normal = t.normal;
    baseline->plan_given_up = t.plan_given_up;
    baseline->trajectories = t.trajectories;
    if (t.row.message == NULL)
        return AB_OK;
    baseline->row.message = base_copy_text(ctx, t.row.message, strlen(t.row.message));
    return baseline->row.message != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

ab_status
ab_baseline_couple(ab_context *ctx, const struct ab_screen_setup *setup,
                   struct ab_baseline *baseline)
{
    double size = fmin(COUPLED_SHARE * baseline->trajectories, MOST_COUPLED);
    double tolerance = tolerance_of(setup);

    baseline->coupling_tried = true;
    /* Coupled runs keep the order of the flips, but not their times. */
    if (!baseline->normal || isfinite(setup->time))
        return AB_OK;
    baseline->half_widths = BASE_NEW(ctx, double, setup->phenotypes.count);
    if (baseline->half_widths == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < setup->phenotypes.count; i++) {
        struct ab_estimate own = baseline->estimates[i];
        double error = ab_estimate_error(own), half = (own.upper - own.lower) / 2;
        double left = sqrt(fmax(tolerance * tolerance - error * error, 0));
        /* A phenotype that hardly varies must not keep the others from being coupled. */
        double cheap = ab_coupling_half_width(size / 2);
        baseline->half_widths[i] = fmin(left, fmax(BASELINE_SHARE * half, i > 0 ? cheap : 0));
        if (baseline->half_widths[i] < ab_coupling_half_width(size))
            return AB_OK;
    }
    ab_status status = ab_coupling_init(ctx, setup, (uint32_t)size, &baseline->coupling);
    if (status != AB_OK)
        ab_coupling_clear(&baseline->coupling);
    return ab_too_costly(status) ? AB_OK : status;
}

void
ab_baseline_clear(struct ab_baseline *baseline)
{
    ab_coupling_clear(&baseline->coupling);
    base_free(baseline->row.message);
    base_free(baseline->estimates);
    base_free(baseline->half_widths);
    *baseline = (struct ab_baseline){0};
}

/* Of two estimates whose errors are independent. */
static struct ab_estimate
add_independent(struct ab_estimate a, struct ab_estimate b)
{
    double sum = a.value + b.value;

    return (struct ab_estimate){sum, sum - hypot(a.value - a.lower, b.value - b.lower),
                                sum + hypot(a.upper - a.value, b.upper - b.value)};
}

static double
as_probability(double value)
{
    return fmin(fmax(value, 0), 1);
}

/* A row that can be exact must be, so it ends the comparison as one that is too costly would. */
static ab_status
prefer_exact(ab_context *ctx, void *job)
{
    struct trial *t = job;

    if (ab_plan_insists_on_sample(&t->options))
        return AB_OK;
    ab_status status = analyse(ctx, t, true);
    return status == AB_OK ? AB_ERR_TOO_LARGE : ab_too_costly(status) ? AB_OK : status;
}

/* False if the row is still to be analysed. */
static bool
couple(ab_context *ctx, const struct ab_baseline *baseline, struct trial *t)
{
    size_t count = t->setup->phenotypes.count;
    struct ab_estimate *changes = t->estimates + count;

    if (baseline->coupling.size == 0 ||
        ab_coupling_compare(ctx, &baseline->coupling, t->perturbation, baseline->half_widths,
                            prefer_exact, t, changes) != AB_OK)
        return t->row.state == AB_ROW_EXACT;
    for (size_t i = 0; i < count; i++) {
        struct ab_estimate sum = add_independent(baseline->estimates[i], changes[i]);
        t->estimates[i] = (struct ab_estimate){as_probability(sum.value), as_probability(sum.lower),
                                               as_probability(sum.upper)};
    }
    t->row = (struct ab_row){.state = AB_ROW_SAMPLED};
    return true;
}

struct ab_row
ab_row_find(ab_context *ctx, const struct ab_screen_setup *setup,
            const struct ab_baseline *baseline, struct ab_leaf_cache *leaves,
            const char *perturbation, struct ab_estimate *estimates)
{
    struct trial t = {setup, leaves, perturbation, *setup->options, .estimates = estimates};
    size_t count = setup->phenotypes.count;

    if (*perturbation == '\0' && baseline->estimates == NULL)
        return analyse_baseline(ctx, setup, estimates).row;
    if (*perturbation == '\0') {
        memcpy(estimates, baseline->estimates,
               AB_ESTIMATES_PER_PHENOTYPE * count * sizeof *estimates);
        return baseline->row;
    }
    t.plans_briefly = baseline->plan_given_up;
    t.options.seed = ab_independent_seed(t.options.seed);
    if (couple(ctx, baseline, &t) || analyse(ctx, &t, false) != AB_OK)
        return t.row;
    for (size_t i = 0; i < count && t.normal && baseline->normal; i++) {
        struct ab_estimate own = baseline->estimates[i];
        estimates[count + i] =
            add_independent(estimates[i], (struct ab_estimate){-own.value, -own.upper, -own.lower});
    }
    return t.row;
}
