/**
 * @file
 * What ns_infer() found. Arrays and texts live as long as the result.
 */
#ifndef NOISYSTATE_RESULT_H
#define NOISYSTATE_RESULT_H

#include <noisystate/infer.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Whether a gene's states could be called. A gene that could not has one state throughout. */
typedef enum ns_call {
    NS_CALL_MADE = 0,
    NS_CALL_NO_VALUES = 1, /**< All its values are missing. */
    NS_CALL_FLAT = 2,      /**< All its values are equal. */
    NS_CALL_NO_SWITCH = 3  /**< One level and noise explain its values as well as two levels. */
} ns_call;

/** The kind of measurement that the values were taken for. */
typedef enum ns_measurement {
    NS_MEASUREMENT_CONTINUOUS = 0,       /**< The gene's off or on level, plus noise. */
    NS_MEASUREMENT_DROPOUT = 1,          /**< The same, but a zero may hide any level. */
    NS_MEASUREMENT_COUNTS = 2,           /**< Counts of molecules, by each sample's depth. */
    NS_MEASUREMENT_NORMALISED_COUNTS = 3 /**< Counts divided by the depth, or their logarithms. */
} ns_measurement;

/** How consecutive samples of a series are related. */
typedef enum ns_relation {
    NS_RELATION_CONSECUTIVE = 0, /**< Each leads to the next, as in a tracked culture. */
    NS_RELATION_STEADY = 1,      /**< Each is a steady state, or the method needs no order. */
    NS_RELATION_UNRELATED = 2    /**< Apart from a trend, none predicts the next. */
} ns_relation;

/** A figure of each gene. Those from NS_GENE_FIT on come from rule learning alone. */
typedef enum ns_gene_figure {
    NS_GENE_LOW = 0,        /**< The mean value when off. */
    NS_GENE_HIGH = 1,       /**< The mean value when on. */
    NS_GENE_BOUNDARY = 2,   /**< The value at which off and on are equally likely. */
    NS_GENE_NOISE = 3,      /**< The scale of the noise: its standard deviation, if Gaussian. */
    NS_GENE_MISSING = 4,    /**< The number of missing values, whose states are inferred. */
    NS_GENE_FIT = 5,        /**< The share of its updates that its rule explains, from 0 to 1. */
    NS_GENE_HOLD = 6,       /**< The share of steps at which it is not updated. */
    NS_GENE_CONFIDENCE = 7, /**< The probability that the rows which are not open are all right. */
    NS_GENE_OPEN_ROWS = 8   /**< The number of rows of its table that the data leave open. */
} ns_gene_figure;

/** A figure of each edge, from rule learning. */
typedef enum ns_edge_figure {
    NS_EDGE_GIVEN_SIGN = 0,  /**< 1 or -1 as in the structure; 0 if it has none. */
    NS_EDGE_SIGN = 1,        /**< The likeliest sign, if it is in the rule; 0 for both ways. */
    NS_EDGE_PROBABILITY = 2, /**< Of being in the rule, given the data and the structure. */
    NS_EDGE_SUPPORT = 3      /**< That probability from the data alone; 0.5 is no evidence. */
} ns_edge_figure;

/** A text that a result can be written as. */
typedef enum ns_output {
    NS_OUTPUT_STATES = 0,        /**< A table in the layout of the data, with 0 and 1. */
    NS_OUTPUT_PROBABILITIES = 1, /**< The same, with the probabilities of being on. */
    NS_OUTPUT_GENES = 2,         /**< A table of each gene's call, figures and rule. */
    NS_OUTPUT_BNET = 3,          /**< The learned network, with its open rows as comments. */
    NS_OUTPUT_EDGES = 4          /**< A table of each edge's figures. */
} ns_output;

/** A row of a table is open unless one of its two values has at least this probability. */
#define NS_SETTLED 0.95

/** Release a result. */
NS_API void ns_result_free(ns_result *result);

/** The data that the result is about. */
NS_API const ns_data *ns_result_data(const ns_result *result);

/** The states, 0 or 1, laid out as ns_data_values() is. */
NS_API const uint8_t *ns_result_states(const ns_result *result);

/** The probabilities of being on, in the same layout. Only rule learning's are calibrated. */
NS_API const double *ns_result_probabilities(const ns_result *result);

/** The method that was used. */
NS_API ns_method ns_result_method(const ns_result *result);

/** The measurement model that was used; never NS_LEVELS_AUTO. */
NS_API ns_levels ns_result_levels(const ns_result *result);

/** The kind of measurement. Only rule learning tells them apart. */
NS_API ns_measurement ns_result_measurement(const ns_result *result);

/** How the samples stand to one another. Only rule learning tests it. */
NS_API ns_relation ns_result_relation(const ns_result *result);

/** Nonzero if the states draw on similar samples and times, and not on rules alone. */
NS_API int ns_result_shares_evidence(const ns_result *result);

/** Nonzero if the noise was modelled with heavy tails (Student's t), rather than as Gaussian. */
NS_API int ns_result_heavy_tails(const ns_result *result);

/** The noise in words: "Gaussian", "heavy-tailed" or "negative binomial". */
NS_API const char *ns_result_noise(const ns_result *result);

/**
 * Nonzero if the model was fitted to the values' logarithms, as NS_LEVELS_AUTO may choose.
 * The noise is then in doublings; the levels and the boundary are still in the data's units.
 */
NS_API int ns_result_log_scale(const ns_result *result);

/** Nonzero if the states draw on the structure. Rule learning drops one that predicts nothing. */
NS_API int ns_result_uses_structure(const ns_result *result);

/** The number of sweeps or steps that led to the result. */
NS_API unsigned ns_result_steps(const ns_result *result);

/** Zero if the limit on steps ended the run before its stopping rule did. */
NS_API int ns_result_converged(const ns_result *result);

/** The entropy at the start and after each of ns_result_steps(); NULL for the other methods. */
NS_API const double *ns_result_entropies(const ns_result *result);

/** An ns_call for each gene. */
NS_API const uint8_t *ns_result_calls(const ns_result *result);

/** A figure for each gene, NaN where there is none. NULL if there is no such figure. */
NS_API const double *ns_result_gene_figures(const ns_result *result, ns_gene_figure figure);

/**
 * The number of a gene's regulators. For steady states a gene is not its own regulator. If it has
 * more than NS_MAX_REGULATORS candidates, only those that predict it best are kept.
 */
NS_API size_t ns_result_regulator_count(const ns_result *result, size_t gene);

/** The gene numbers of a gene's regulators; NULL if there is no such gene. */
NS_API const uint32_t *ns_result_regulators(const ns_result *result, size_t gene);

/**
 * A gene's learned table: for each row, the probability that the rule gives 1. Regulator j is
 * bit j of the row's number. NULL if there is no such gene, or the method learns no rules.
 */
NS_API const double *ns_result_table(const ns_result *result, size_t gene);

/** A gene's rule as the .bnet file has it; NULL where ns_result_table() is. */
NS_API const char *ns_result_rule(const ns_result *result, size_t gene);

/** The number of the structure's edges between measured genes; 0 if the method learns no rules. */
NS_API size_t ns_result_edge_count(const ns_result *result);

/** The gene number of each edge's regulator. Edges are in the order of their targets. */
NS_API const uint32_t *ns_result_edge_regulators(const ns_result *result);

/** The gene number of each edge's target. */
NS_API const uint32_t *ns_result_edge_targets(const ns_result *result);

/** A figure for each edge, NaN where there is none. NULL if there is no such figure. */
NS_API const double *ns_result_edge_figures(const ns_result *result, ns_edge_figure figure);

/** Write a file whole or not at all. Refuses the files that the data and structure came from. */
NS_API NS_MUST_CHECK ns_status ns_result_save(ns_context *ctx, const ns_result *result,
                                              ns_output output, const char *path);

/** The same text in memory, to release with ns_text_free(). */
NS_API NS_MUST_CHECK ns_status ns_result_text(ns_context *ctx, const ns_result *result,
                                              ns_output output, char **out);

/** Release a text from ns_result_text(). */
NS_API void ns_text_free(char *text);

/** "rules", "entropy" or "threshold"; NULL if there is no such method. */
NS_API const char *ns_method_name(ns_method method);

/** "auto", "centred", "shared", "per-gene" or "fixed"; NULL if there is no such model. */
NS_API const char *ns_levels_name(ns_levels levels);

/** "continuous", "dropout", "counts" or "normalised counts"; NULL if there is no such kind. */
NS_API const char *ns_measurement_name(ns_measurement measurement);

/** "consecutive", "steady" or "unrelated"; NULL if there is no such relation. */
NS_API const char *ns_relation_name(ns_relation relation);

/** "called", "no values", "no variation" or "no switch"; NULL if there is no such call. */
NS_API const char *ns_call_name(ns_call call);

/** "low", "high", "boundary" and so on; NULL if there is no such figure. */
NS_API const char *ns_gene_figure_name(ns_gene_figure figure);

/** "given_sign", "sign", "probability" or "support"; NULL if there is no such figure. */
NS_API const char *ns_edge_figure_name(ns_edge_figure figure);

#ifdef __cplusplus
}
#endif

#endif
