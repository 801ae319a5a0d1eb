#include "rules/learn.h"

#include "base/memory.h"
#include "base/parallel.h"
#include "rules/draws.h"
#include "rules/regime.h"
#include "rules/shortlist.h"

#include <math.h>

/* The weight of the data alone in each table. It keeps the signs from settling a row by themselves.
 */
#define DOUBT 0.15

/* The most confidence in rules from samples that nothing shows to be near a steady state. */
#define PRESUMED_STEADY 0.9

/* A gene without regulators is a constant, and no input, if it goes to one state this readily. */
#define CONSTANT_FIT 0.9
#define CONSTANT_HOLD 0.5

#define NANOSECONDS_PER_GENE 1e5

enum {
    SUPPORT_DRAWS = NS_MOST_DRAWS / 2
};

struct worker {
    struct ns_rows rows;
    struct ns_clues clues;
    struct ns_posterior posterior;
    struct ns_draws with_signs, without_signs;
};

struct learner {
    const ns_data *data;
    const struct ns_wiring *wiring;
    enum ns_process process;
    struct ns_rules *rules;
    struct ns_history history;
    struct ns_regime regime;
    struct worker *workers;
    unsigned worker_count;
};

static double *
edge_figure(const struct ns_rules *rules, ns_edge_figure figure, size_t edge)
{
    return &rules->edge_figures[figure * rules->edge_count + edge];
}

static ns_status
choose_regulators(ns_context *ctx, void *job, size_t gene, unsigned worker)
{
    const struct learner *learner = job;
    const struct ns_wiring *wiring = learner->wiring;
    struct ns_regulators *chosen = &learner->rules->genes[gene].regulators;

    if (ns_wiring_candidates(wiring, gene) > NS_MAX_REGULATORS)
        return ns_shortlist(ctx, &learner->workers[worker].rows, wiring, gene, chosen);
    for (size_t e = wiring->starts[gene]; e < wiring->starts[gene + 1]; e++)
        chosen->genes[chosen->count++] = wiring->edges[e].regulator;
    return NS_OK;
}

static void
report_edges(const struct learner *learner, const struct worker *worker, size_t gene)
{
    const struct ns_rules *rules = learner->rules;
    const struct ns_regulators *regulators = &rules->genes[gene].regulators;

    for (size_t j = 0; j < regulators->count; j++) {
        size_t edge = ns_wiring_find(learner->wiring, regulators->genes[j], gene);
        struct ns_effect effect = ns_draws_effect(&worker->with_signs, j);
        double both_ways = effect.used - effect.activates - effect.inhibits;
        double lead = effect.activates - effect.inhibits;
        if (effect.used > 0)
            *edge_figure(rules, NS_EDGE_SIGN, edge) =
                both_ways > fmax(effect.activates, effect.inhibits) ? 0 : (lead > 0) - (lead < 0);
        *edge_figure(rules, NS_EDGE_PROBABILITY, edge) = fmin(effect.used, 1);
        *edge_figure(rules, NS_EDGE_SUPPORT, edge) =
            fmin(ns_draws_effect(&worker->without_signs, j).used, 1);
    }
}

static void
draw_rules(struct worker *worker, struct ns_rule_prior prior, size_t count, struct ns_draws *draws)
{
    ns_posterior_find(&worker->posterior, &prior, worker->clues.evidence);
    ns_draws_take(draws, &worker->posterior, count);
}

static void
learn_table(const struct learner *learner, struct worker *worker, struct ns_rule *rule)
{
    const struct ns_network_prior *network = &learner->regime.prior;
    size_t rows = (size_t)1 << rule->regulators.count;
    double *table = learner->rules->tables + rule->start;
    bool *values = learner->rules->values + rule->start, has_signs = false;

    ns_clues_find(&worker->rows, learner->wiring, &rule->regulators, &worker->clues);
    draw_rules(worker, ns_prior_without_signs(network, &worker->clues), SUPPORT_DRAWS,
               &worker->without_signs);
    draw_rules(worker, ns_prior_with_signs(network, &worker->clues), NS_MOST_DRAWS,
               &worker->with_signs);
    ns_draws_add(&worker->without_signs, DOUBT, table);
    ns_draws_add(&worker->with_signs, 1 - DOUBT, table);
    double confidence = DOUBT * ns_draws_choose(&worker->without_signs, table, values);
    confidence += (1 - DOUBT) * ns_draws_choose(&worker->with_signs, table, values);
    if (learner->process == NS_PROCESS_CELLS && !learner->data->is_pseudotime)
        confidence *= PRESUMED_STEADY;

    for (size_t c = 0; c < rows; c++)
        rule->open_rows += ns_row_is_open(table[c]);
    for (size_t j = 0; j < rule->regulators.count; j++)
        has_signs |= worker->clues.signs[j] != 0;
    rule->confidence = rule->open_rows < rows ? confidence : NAN;
    /* Among many candidates, signs alone cannot say which act. */
    rule->is_input = rule->open_rows == rows &&
                     (!has_signs || worker->clues.candidates > worker->clues.regulators);
}

static void
learn_constant(const struct learner *learner, double evidence, struct ns_rule *rule)
{
    double on = 1 / (1 + exp(-evidence));

    rule->is_input = !learner->history.has_steps || ns_row_is_open(on) ||
                     !(rule->fit >= CONSTANT_FIT && rule->hold <= CONSTANT_HOLD);
    rule->open_rows = rule->is_input;
    rule->confidence = rule->is_input ? NAN : fmax(on, 1 - on);
    learner->rules->tables[rule->start] = rule->is_input ? 0.5 : on;
    learner->rules->values[rule->start] = on > 0.5;
}

static ns_status
learn_gene(ns_context *ctx, void *job, size_t gene, unsigned number)
{
    const struct learner *learner = job;
    struct worker *worker = &learner->workers[number];
    struct ns_rule *rule = &learner->rules->genes[gene];
    struct ns_kinetics kinetics;

    rule->fit = rule->hold = NAN;
    if (!ns_history_has(&learner->history, gene)) {
        learn_constant(learner, 0, rule);
        return base_poll(ctx, 1);
    }
    ns_rows_count(&worker->rows, gene, &rule->regulators, true);
    if (ns_rows_fit(&worker->rows, learner->regime.kinetics, &kinetics) < 0) {
        rule->fit = (kinetics.toward - kinetics.away) / (kinetics.toward + kinetics.away);
        rule->hold = learner->history.has_steps ? fmax(1 - kinetics.toward - kinetics.away, 0) : 0;
    }
    ns_rows_weigh(&worker->rows, kinetics, learner->regime.trust, worker->clues.evidence);
    if (rule->regulators.count > 0) {
        learn_table(learner, worker, rule);
        report_edges(learner, worker, gene);
    } else {
        learn_constant(learner, worker->clues.evidence[0], rule);
    }
    return base_poll(ctx, 1);
}

static ns_status
start_rules(ns_context *ctx, const struct ns_wiring *wiring, size_t genes, struct ns_rules *rules)
{
    size_t rows = 0, edges = wiring->starts[genes];

    *rules =
        (struct ns_rules){.gene_count = genes,
                          .edge_count = edges,
                          .genes = BASE_NEW(ctx, struct ns_rule, genes),
                          .edge_regulators = BASE_NEW(ctx, uint32_t, edges),
                          .edge_targets = BASE_NEW(ctx, uint32_t, edges),
                          .edge_figures = BASE_NEW(ctx, double, (uint64_t)NS_EDGE_FIGURES *edges)};
    if (!(rules->genes && rules->edge_regulators && rules->edge_targets && rules->edge_figures))
        return NS_ERR_NO_MEMORY;
    for (size_t e = 0; e < edges; e++) {
        rules->edge_regulators[e] = wiring->edges[e].regulator;
        rules->edge_targets[e] = wiring->edges[e].target;
        *edge_figure(rules, NS_EDGE_GIVEN_SIGN, e) = wiring->edges[e].sign;
        *edge_figure(rules, NS_EDGE_SIGN, e) = *edge_figure(rules, NS_EDGE_SUPPORT, e) = NAN;
    }
    for (size_t g = 0; g < genes; g++) {
        rules->genes[g].start = rows;
        rows += (size_t)1 << ns_shortlist_size(wiring, g);
    }
    rules->tables = BASE_NEW(ctx, double, rows);
    rules->values = BASE_NEW(ctx, bool, rows);
    return rules->tables != NULL && rules->values != NULL ? NS_OK : NS_ERR_NO_MEMORY;
}

static ns_status
start_workers(ns_context *ctx, struct learner *learner)
{
    size_t genes = learner->rules->gene_count, most = 0, regulated = 0;

    for (size_t g = 0; g < genes; g++) {
        most = BASE_MAX(most, ns_shortlist_size(learner->wiring, g));
        regulated += ns_shortlist_size(learner->wiring, g) > 0;
    }
    unsigned count = base_workers(ctx, genes, NANOSECONDS_PER_GENE * (double)regulated);
    learner->workers = BASE_NEW(ctx, struct worker, count);
    if (learner->workers == NULL)
        return NS_ERR_NO_MEMORY;
    learner->worker_count = count;
    for (struct worker *worker = learner->workers; worker < learner->workers + count; worker++) {
        BASE_TRY(ns_rows_init(ctx, &learner->history, most, &worker->rows));
        BASE_TRY(ns_posterior_init(ctx, most, &worker->posterior));
        worker->clues.evidence = BASE_NEW(ctx, double, 1U << most);
        worker->with_signs.tables = BASE_NEW(ctx, uint64_t, NS_MOST_DRAWS * NS_TABLE_WORDS(most));
        worker->without_signs.tables =
            BASE_NEW(ctx, uint64_t, SUPPORT_DRAWS * NS_TABLE_WORDS(most));
        if (!(worker->clues.evidence && worker->with_signs.tables && worker->without_signs.tables))
            return NS_ERR_NO_MEMORY;
    }
    return NS_OK;
}

static ns_status
learn(ns_context *ctx, struct learner *learner, const double *probabilities)
{
    size_t genes = learner->data->genes.count;

    base_stage(ctx, "weighing the rules", genes);
    BASE_TRY(start_rules(ctx, learner->wiring, genes, learner->rules));
    BASE_TRY(ns_history_init(ctx, learner->data, learner->wiring, probabilities,
                             learner->process <= NS_PROCESS_GRADUAL, &learner->history));
    BASE_TRY(start_workers(ctx, learner));
    BASE_TRY(base_parallel(ctx, learner->worker_count, genes, choose_regulators, learner));
    BASE_TRY(ns_regime_find(ctx, learner->wiring, learner->process, learner->rules,
                            &learner->history, &learner->workers->rows,
                            &learner->workers->posterior, &learner->regime));
    return base_parallel(ctx, learner->worker_count, genes, learn_gene, learner);
}

ns_status
ns_rules_learn(ns_context *ctx, const ns_data *data, const struct ns_wiring *wiring,
               const double *probabilities, enum ns_process process, struct ns_rules *rules)
{
    struct learner learner = {.data = data, .wiring = wiring, .process = process, .rules = rules};
    ns_status status = learn(ctx, &learner, probabilities);

    for (unsigned i = 0; i < learner.worker_count; i++) {
        struct worker *worker = &learner.workers[i];
        ns_rows_clear(&worker->rows);
        ns_posterior_clear(&worker->posterior);
        base_free(worker->clues.evidence);
        base_free(worker->with_signs.tables);
        base_free(worker->without_signs.tables);
    }
    base_free(learner.workers);
    ns_history_clear(&learner.history);
    return status;
}

void
ns_rules_clear(struct ns_rules *rules)
{
    base_free(rules->genes);
    base_free(rules->tables);
    base_free(rules->values);
    base_free(rules->edge_regulators);
    base_free(rules->edge_targets);
    base_free(rules->edge_figures);
}
