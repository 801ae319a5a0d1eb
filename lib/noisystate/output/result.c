#include "output/result.h"

#include "base/memory.h"

void
ns_result_free(ns_result *result)
{
    if (result == NULL)
        return;
    ns_data_free(result->data);
    base_free(result->states);
    base_free(result->probabilities);
    base_free(result->entropies);
    base_free(result->calls);
    base_free(result->figures);
    base_free(result->regulators);
    ns_rules_clear(&result->learned);
    base_names_clear(&result->identifiers);
    base_free(result->rules);
    base_free(result->rule_starts);
    base_free(result);
}

ns_status
ns_result_allocate_cells(ns_context *ctx, ns_result *result)
{
    uint64_t cells = (uint64_t)result->data->samples * result->data->genes.count;

    result->states = BASE_NEW(ctx, uint8_t, cells);
    result->probabilities = BASE_NEW(ctx, double, cells);
    return result->states != NULL && result->probabilities != NULL ? NS_OK : NS_ERR_NO_MEMORY;
}

const ns_data *
ns_result_data(const ns_result *result)
{
    return result != NULL ? result->data : NULL;
}

const uint8_t *
ns_result_states(const ns_result *result)
{
    return result != NULL ? result->states : NULL;
}

const double *
ns_result_probabilities(const ns_result *result)
{
    return result != NULL ? result->probabilities : NULL;
}

ns_method
ns_result_method(const ns_result *result)
{
    return result != NULL ? result->method : NS_METHOD_RULES;
}

ns_levels
ns_result_levels(const ns_result *result)
{
    return result != NULL ? result->levels : NS_LEVELS_AUTO;
}

ns_measurement
ns_result_measurement(const ns_result *result)
{
    return result != NULL ? result->measurement : NS_MEASUREMENT_CONTINUOUS;
}

ns_relation
ns_result_relation(const ns_result *result)
{
    return result != NULL ? result->relation : NS_RELATION_CONSECUTIVE;
}

int
ns_result_shares_evidence(const ns_result *result)
{
    return result != NULL && result->shares_evidence;
}

int
ns_result_heavy_tails(const ns_result *result)
{
    return result != NULL && result->heavy_tails;
}

const char *
ns_result_noise(const ns_result *result)
{
    if (ns_is_counted(ns_result_measurement(result)))
        return "negative binomial";
    return ns_result_heavy_tails(result) ? "heavy-tailed" : "Gaussian";
}

int
ns_result_log_scale(const ns_result *result)
{
    return result != NULL && result->log_scale;
}

int
ns_result_uses_structure(const ns_result *result)
{
    return result != NULL && result->uses_structure;
}

unsigned
ns_result_steps(const ns_result *result)
{
    return result != NULL ? result->steps : 0;
}

int
ns_result_converged(const ns_result *result)
{
    return result != NULL && result->converged;
}

const double *
ns_result_entropies(const ns_result *result)
{
    return result != NULL ? result->entropies : NULL;
}

const uint8_t *
ns_result_calls(const ns_result *result)
{
    return result != NULL ? result->calls : NULL;
}

const double *
ns_result_gene_figures(const ns_result *result, ns_gene_figure figure)
{
    if (result == NULL || (unsigned)figure >= NS_GENE_FIGURES)
        return NULL;
    return result->figures + figure * result->data->genes.count;
}

static bool
has_gene(const ns_result *result, size_t gene)
{
    return result != NULL && gene < result->data->genes.count;
}

size_t
ns_result_regulator_count(const ns_result *result, size_t gene)
{
    return has_gene(result, gene) ? result->regulators[gene].count : 0;
}

const uint32_t *
ns_result_regulators(const ns_result *result, size_t gene)
{
    return has_gene(result, gene) ? result->regulators[gene].genes : NULL;
}

const double *
ns_result_table(const ns_result *result, size_t gene)
{
    return has_gene(result, gene) && result->learned.tables != NULL
               ? result->learned.tables + result->learned.genes[gene].start
               : NULL;
}

const char *
ns_result_rule(const ns_result *result, size_t gene)
{
    return has_gene(result, gene) && result->rules != NULL
               ? result->rules + result->rule_starts[gene]
               : NULL;
}

size_t
ns_result_edge_count(const ns_result *result)
{
    return result != NULL ? result->learned.edge_count : 0;
}

const uint32_t *
ns_result_edge_regulators(const ns_result *result)
{
    return result != NULL ? result->learned.edge_regulators : NULL;
}

const uint32_t *
ns_result_edge_targets(const ns_result *result)
{
    return result != NULL ? result->learned.edge_targets : NULL;
}

const double *
ns_result_edge_figures(const ns_result *result, ns_edge_figure figure)
{
    if (result == NULL || result->learned.edge_figures == NULL ||
        (unsigned)figure >= NS_EDGE_FIGURES)
        return NULL;
    return result->learned.edge_figures + figure * result->learned.edge_count;
}

#define NAME_OF(names, number) ((unsigned)(number) < BASE_LENGTH(names) ? (names)[number] : NULL)

const char *
ns_method_name(ns_method method)
{
    static const char names[][16] = {"rules", "entropy", "threshold"};

    return NAME_OF(names, method);
}

const char *
ns_levels_name(ns_levels levels)
{
    static const char names[][16] = {"auto", "centred", "shared", "per-gene", "fixed"};

    return NAME_OF(names, levels);
}

const char *
ns_measurement_name(ns_measurement measurement)
{
    static const char names[][24] = {"continuous", "dropout", "counts", "normalised counts"};

    return NAME_OF(names, measurement);
}

const char *
ns_relation_name(ns_relation relation)
{
    static const char names[][16] = {"consecutive", "steady", "unrelated"};

    return NAME_OF(names, relation);
}

const char *
ns_call_name(ns_call call)
{
    static const char names[][16] = {"called", "no values", "no variation", "no switch"};

    return NAME_OF(names, call);
}

const char *
ns_gene_figure_name(ns_gene_figure figure)
{
    static const char names[][16] = {"low", "high", "boundary",   "noise",    "missing",
                                     "fit", "hold", "confidence", "open_rows"};

    return NAME_OF(names, figure);
}

const char *
ns_edge_figure_name(ns_edge_figure figure)
{
    static const char names[][16] = {"given_sign", "sign", "probability", "support"};

    return NAME_OF(names, figure);
}
