#include "rules/regime.h"

#include "base/memory.h"

#include <math.h>

#define DELAY_GAIN 2.5 /* the log-likelihood for each gene by which a delay must beat one step */
#define LEAST_MIXED 0.02
#define MIXED_WEIGHT 5.0  /* how many rows the usual share of mixed ones counts for */
#define MOST_SUBCUBES 1e5 /* of the sampled genes' tables together */

/* Noise can make gradual series look Boolean, but they have mixed rows and switch less promptly. */
#define PROMPT 0.92

enum {
    MANY_MOMENTS = 100, /* from which that shows */
    SAMPLED_GENES = 48,
    KINETIC_ROUNDS = 2
};

/*
 * How far each kind of data is trusted. In gradual data, a gene that is on its way to another state
 * misleads in the same way every time, so more samples add less and less. The figures were set on
 * published models, simulated as differential equations.
 */
static const struct caution {
    double mixed; /* as a multiple of the share that is seen */
    double misleading, misleading_per_mixed, leak;
    double trials, least_worth; /* what all moments together count for, and each at least */
    struct ns_wiring_trust wiring;
} cautions[] = {
    [NS_PROCESS_BOOLEAN_STEPS] = {0.2, 1e-5, 0.0005, 0.002, 0, 1, {2, 0.5}},
    [NS_PROCESS_GRADUAL] = {1, 0.002, 0.1, 0.001, 80, 0.25, {2, 0.5}},
    [NS_PROCESS_BOOLEAN_STEADY] = {0.2, 1e-4, 0.005, 0.005, 0, 1, {4, 0.5}},
    [NS_PROCESS_STEADY] = {1, 0.01, 0.1, 0.005, 150, 0.15, {4, 2}},
    [NS_PROCESS_CELLS] = {1, 0.08, 0.2, 0.005, 100, 0.06, {4, 5}},
};

struct sample {
    ns_context *ctx;
    const struct ns_rules *rules;
    struct ns_rows *rows;
    size_t genes[SAMPLED_GENES], count;
    struct ns_clues clues[SAMPLED_GENES];
};

static void
choose_genes(struct sample *sample)
{
    size_t regulated = 0, seen = 0;
    double subcubes = 0;

    for (size_t g = 0; g < sample->rules->gene_count; g++)
        regulated += sample->rules->genes[g].regulators.count > 0;
    for (size_t g = 0; g < sample->rules->gene_count; g++) {
        size_t regulators = sample->rules->genes[g].regulators.count;
        if (regulators == 0 || seen++ * SAMPLED_GENES % regulated >= SAMPLED_GENES)
            continue;
        double more = pow(3, (double)regulators);
        if (subcubes + more <= MOST_SUBCUBES) {
            sample->genes[sample->count++] = g;
            subcubes += more;
        }
    }
}

static ns_status
count_gene(const struct sample *sample, size_t i, bool weighs)
{
    ns_rows_count(sample->rows, sample->genes[i],
                  &sample->rules->genes[sample->genes[i]].regulators, weighs);
    return base_poll(sample->ctx, 0);
}

/* The delays are tried from the shortest on, until the likelihood falls. */
static ns_status
choose_delay(const struct sample *sample, struct ns_history *history)
{
    static const double delays[] = {NS_ONE_STEP, 0.5, 1, 2, 4, 8, 16, 32};
    double best = -INFINITY, chosen = NS_ONE_STEP, last = -INFINITY;
    struct ns_kinetics kinetics;

    for (size_t d = 0; d < BASE_LENGTH(delays); d++) {
        double score = d == 0 ? DELAY_GAIN * (double)sample->count : 0;
        ns_history_set_delay(history, delays[d]);
        for (size_t i = 0; i < sample->count; i++) {
            BASE_TRY(count_gene(sample, i, false));
            score += ns_rows_fit(sample->rows, NS_USUAL_KINETICS, &kinetics);
        }
        chosen = score > best ? delays[d] : chosen;
        best = fmax(best, score);
        if (d > 2 && score < last && score < best)
            break;
        last = score;
    }
    ns_history_set_delay(history, chosen);
    return NS_OK;
}

/* Sets the typical kinetics, and the share of mixed rows. */
static ns_status
find_kinetics(const struct sample *sample, struct ns_regime *regime)
{
    regime->kinetics = NS_USUAL_KINETICS;
    for (size_t round = 0; round < KINETIC_ROUNDS; round++) {
        struct ns_mixed_rows rows = {MIXED_WEIGHT, MIXED_WEIGHT * NS_USUALLY_MIXED};
        struct ns_kinetics sum = regime->kinetics, kinetics;
        for (size_t i = 0; i < sample->count; i++) {
            BASE_TRY(count_gene(sample, i, true));
            ns_rows_fit(sample->rows, regime->kinetics, &kinetics);
            ns_rows_find_mixed(sample->rows, kinetics, &rows);
            sum.toward += kinetics.toward;
            sum.away += kinetics.away;
        }
        regime->kinetics = (struct ns_kinetics){sum.toward / (double)(sample->count + 1),
                                                sum.away / (double)(sample->count + 1)};
        regime->trust.mixed = fmax(rows.mixed / rows.seen, LEAST_MIXED);
    }
    return NS_OK;
}

static ns_status
gather_clues(struct sample *sample, const struct ns_wiring *wiring, const struct ns_regime *regime)
{
    struct ns_kinetics kinetics;

    for (size_t i = 0; i < sample->count; i++) {
        const struct ns_regulators *regulators = &sample->rules->genes[sample->genes[i]].regulators;
        sample->clues[i].evidence = BASE_NEW(sample->ctx, double, 1U << regulators->count);
        if (sample->clues[i].evidence == NULL)
            return NS_ERR_NO_MEMORY;
        BASE_TRY(count_gene(sample, i, true));
        ns_rows_fit(sample->rows, regime->kinetics, &kinetics);
        ns_rows_weigh(sample->rows, kinetics, regime->trust, sample->clues[i].evidence);
        ns_clues_find(sample->rows, wiring, regulators, &sample->clues[i]);
    }
    return NS_OK;
}

ns_status
ns_regime_find(ns_context *ctx, const struct ns_wiring *wiring, enum ns_process process,
               const struct ns_rules *rules, struct ns_history *history, struct ns_rows *rows,
               struct ns_posterior *posterior, struct ns_regime *regime)
{
    struct sample sample = {.ctx = ctx, .rules = rules, .rows = rows};

    choose_genes(&sample);
    if (history->has_steps)
        BASE_TRY(choose_delay(&sample, history));
    BASE_TRY(find_kinetics(&sample, regime));
    if (process == NS_PROCESS_BOOLEAN_STEPS && history->moments >= MANY_MOMENTS &&
        regime->kinetics.toward < PROMPT && regime->trust.mixed > LEAST_MIXED)
        process = NS_PROCESS_GRADUAL;
    const struct caution *caution = &cautions[process];
    regime->trust = (struct ns_trust){
        .mixed = caution->mixed * regime->trust.mixed,
        .misleading = caution->misleading + caution->misleading_per_mixed * regime->trust.mixed,
        .leak = caution->leak,
        .worth = fmin(1, fmax(caution->trials / (double)history->moments, caution->least_worth))};

    ns_status status = gather_clues(&sample, wiring, regime);
    if (status == NS_OK)
        status = ns_prior_fit(ctx, posterior, sample.clues, sample.count, caution->wiring,
                              &regime->prior);
    for (size_t i = 0; i < sample.count; i++)
        base_free(sample.clues[i].evidence);
    return status;
}
