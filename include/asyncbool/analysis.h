/**
 * @file
 * A network's long-run behaviour in one call, by the engine that suits its size.
 *
 * A figure that the engine cannot give is NaN. doc/large-networks.md says which each gives.
 */
#ifndef ASYNCBOOL_ANALYSIS_H
#define ASYNCBOOL_ANALYSIS_H

#include <asyncbool/attractors.h>
#include <asyncbool/chain.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_options ab_options;
typedef struct ab_analysis ab_analysis;

/** How much to find out. */
typedef enum ab_goal {
    AB_GOAL_PROBABILITIES = 0, /**< Attractors, basins, probabilities and time: the default. */
    AB_GOAL_COMPONENTS = 1,    /**< Only the counts of the graph and its DAG. */
    /** Only phenotypes. By default they are exact if they depend on at most 20 variables. */
    AB_GOAL_PHENOTYPES = 2
} ab_goal;

/** How to find it out. */
typedef enum ab_engine {
    AB_ENGINE_AUTO = 0,     /**< Exactly if that is affordable, else by sampling: default. */
    AB_ENGINE_EXPLICIT = 1, /**< Exactly, from all states. */
    AB_ENGINE_REACHED = 2,  /**< Exactly, from the states that the start reaches. */
    AB_ENGINE_SAMPLING = 3  /**< Attractors symbolically, and probabilities from trajectories. */
} ab_engine;

/** A figure of the whole network or, from AB_ENGINE_REACHED, of the states in reach. */
typedef enum ab_figure {
    AB_FIGURE_STATES = 0,
    AB_FIGURE_TRANSITIONS = 1,
    AB_FIGURE_COMPONENTS = 2,
    AB_FIGURE_LARGEST_COMPONENT = 3,
    AB_FIGURE_LEVELS = 4,
    AB_FIGURE_ATTRACTORS = 5,
    AB_FIGURE_EXPECTED_STEPS = 6,
    AB_FIGURE_ERROR_BOUND = 7,  /**< For a sample, the greatest 95% half-width of a probability. */
    AB_FIGURE_STEPS_ERROR = 8,  /**< A bound on the error of the expected steps. */
    AB_FIGURE_TRAJECTORIES = 9, /**< The size of the sample. */
    AB_FIGURE_UNFINISHED = 10,  /**< Those of its trajectories that met no known attractor. */
    AB_FIGURE_STEPS_LOWER = 11 /**< A lower bound on the expected steps, even where they are NaN. */
} ab_figure;

/** A figure of one attractor. */
typedef enum ab_attractor_figure {
    AB_ATTRACTOR_STATES = 0,
    AB_ATTRACTOR_WEAK_BASIN = 1,
    AB_ATTRACTOR_STRONG_BASIN = 2,
    AB_ATTRACTOR_PROBABILITY = 3,
    AB_ATTRACTOR_LOWER = 4, /**< Bounds on the probability: for a sample, its 95% interval. */
    AB_ATTRACTOR_UPPER = 5
} ab_attractor_figure;

/** Options at their defaults. */
AB_API AB_MUST_CHECK ab_status ab_options_new(ab_context *ctx, ab_options **out);

/** Release options. */
AB_API void ab_options_free(ab_options *options);

/** Choose how much to find out. */
AB_API void ab_options_set_goal(ab_options *options, ab_goal goal);

/** Set the start, which the options keep alive. NULL restores the default. */
AB_API void ab_options_set_start(ab_options *options, const ab_start *start);

/** Set the weights, which the options keep alive. NULL restores the model's own rates. */
AB_API void ab_options_set_weights(ab_options *options, const ab_weights *weights);

/** Choose the chain that probabilities and times come from. */
AB_API void ab_options_set_chain(ab_options *options, ab_chain_kind chain);

/** Force an engine. If it cannot do the job, the call fails. Sampling cannot count components. */
AB_API void ab_options_set_engine(ab_options *options, ab_engine engine);

/**
 * The error allowed in a probability, from 1e-12 to 0.5. For a sample it is the 95% half-width, and
 * at least 1e-4. 0 restores the default: 0.005 for a sample, and 1e-6 for an exact time course.
 * An exact analysis is always within 1e-9.
 */
AB_API void ab_options_set_tolerance(ab_options *options, double tolerance);

/** Set the seed, 0 by default. It gives the same sample with any threads and vector width. */
AB_API void ab_options_set_seed(ab_options *options, uint64_t seed);

/**
 * Multiply the work that is allowed before an engine is passed over, or a search or a trajectory
 * is given up. It is counted in operations, not by the clock. 0 restores 1: a few seconds.
 */
AB_API void ab_options_set_effort(ab_options *options, double effort);

/**
 * A sampled result lists all attractors if there are at most 2^17, and they fit in memory. This
 * call raises that limit. Past it, the result lists only those that a trajectory met.
 */
AB_API void ab_options_set_list_limit(ab_options *options, uint64_t attractors);

/** A table of a result (questions.h) lists at most this many rows; 0, the default, lists all. */
AB_API void ab_options_set_row_limit(ab_options *options, uint64_t rows);

/** Whether ab_ask_attractors() counts the basins of each listed attractor, as effort allows. */
AB_API void ab_options_set_basins(ab_options *options, int wanted);

/**
 * Whether interventions are to make the phenotype oscillate: in every attractor that the start can
 * reach, it holds in some states and not in others.
 */
AB_API void ab_options_set_oscillating(ab_options *options, int wanted);

/** Whether the time or memory limit leaves a partial result: see ab_analysis_status(). */
AB_API void ab_options_set_at_limit(ab_options *options, ab_at_limit at_limit);

/**
 * Whether an analysis with no phenotypes or groups sums its attractors by the model's outputs, if
 * it has any. That changes no other figure.
 */
AB_API void ab_options_set_output_groups(ab_options *options, int wanted);

/**
 * Sum the probabilities of attractors that agree on some variables.
 *
 * @param names  Separated by commas, with quotes around a name that holds one. NULL restores the
 *               default: no groups, unless a sampled result has over 1,000 attractors. It then
 *               groups by the variables that regulate nothing or, without such, by all but the
 *               inputs.
 */
AB_API AB_MUST_CHECK ab_status ab_options_set_grouping(ab_context *ctx, ab_options *options,
                                                       const char *names);

/**
 * Ask for the long-run probability of conditions such as "C3a & !IAP" or "p53 >= 2". In a cyclic
 * attractor, a condition counts by the share of time for which it holds.
 */
AB_API AB_MUST_CHECK ab_status ab_options_set_phenotypes(ab_context *ctx, ab_options *options,
                                                         const char *const *conditions,
                                                         size_t count);

/**
 * Add one more phenotype, with a name for results. Those set without one go by their condition.
 *
 * @param network  May be NULL if there is a name.
 * @param name     NULL to read the condition as a person types it, with or without "NAME=" first.
 *                 That name must be no variable's, since "A=B" could mean a comparison.
 */
AB_API AB_MUST_CHECK ab_status ab_options_add_phenotype(ab_context *ctx, ab_options *options,
                                                        const ab_network *network, const char *name,
                                                        const char *condition);

/**
 * Analyse a network.
 *
 * @param options  NULL for the defaults.
 */
AB_API AB_MUST_CHECK ab_status ab_analyze(ab_context *ctx, const ab_network *network,
                                          const ab_options *options, ab_analysis **out);

/** Release an analysis. */
AB_API void ab_analysis_free(ab_analysis *analysis);

/**
 * The bytes that it takes, at least, to reach a goal by enumerating all the network's states;
 * infinity if there are too many to enumerate.
 */
AB_API AB_MUST_CHECK ab_status ab_explicit_memory(ab_context *ctx, const ab_network *network,
                                                  ab_goal goal, double *bytes);

/**
 * The engine that ab_analyze() begins with, under the default options. AB_ENGINE_REACHED gives way
 * to AB_ENGINE_SAMPLING if the start reaches too many states. AB_ENGINE_SAMPLING is also reported
 * for the exact methods "symbolic" and "reduced", which build no graph of the whole network.
 */
AB_API AB_MUST_CHECK ab_status ab_default_engine(ab_context *ctx, const ab_network *network,
                                                 ab_engine *engine);

/**
 * Write the number of the network's states in decimal digits, with a terminator.
 *
 * @param size  The bytes at `digits`. A third of the variables, plus 2, always suffices.
 */
AB_API AB_MUST_CHECK ab_status ab_count_states(ab_context *ctx, const ab_network *network,
                                               char *digits, size_t size);

/** How probabilities were found: "explicit", "reached", "symbolic", "reduced" or "sampling". */
AB_API const char *ab_analysis_method(const ab_analysis *analysis);

/** Whether the probabilities are certain to be within the error bound, not estimates. */
AB_API int ab_analysis_is_exact(const ab_analysis *analysis);

/**
 * AB_OK if the result is whole. Otherwise what left it partial, which a warning explains: the
 * time or memory limit, or AB_ERR_TOO_LARGE for the effort. The bounds still hold.
 */
AB_API ab_status ab_analysis_status(const ab_analysis *analysis);

/** A figure, or NaN if it was not computed. Counts are exact below 2^53. */
AB_API double ab_analysis_figure(const ab_analysis *analysis, ab_figure figure);

/**
 * Write a count in decimal digits, exact at any size, in the manner of snprintf().
 *
 * @return The number of digits; 0 if the figure is no count, or was not computed.
 */
AB_API size_t ab_analysis_digits(const ab_analysis *analysis, ab_figure figure, char *digits,
                                 size_t size);

/** The number of attractors listed: the most probable first, then in the order of patterns. */
AB_API size_t ab_analysis_listed(const ab_analysis *analysis);

/** The pattern lives as long as the analysis. NULL if there is no such attractor. */
AB_API const char *ab_analysis_pattern(const ab_analysis *analysis, size_t attractor);

/** As ab_analysis_figure(), for one attractor. */
AB_API double ab_analysis_attractor_figure(const ab_analysis *analysis, size_t attractor,
                                           ab_attractor_figure figure);

/** As ab_analysis_digits(), for one attractor. */
AB_API size_t ab_analysis_attractor_digits(const ab_analysis *analysis, size_t attractor,
                                           ab_attractor_figure figure, char *digits, size_t size);

/** Write the patterns of all listed attractors: for each, a byte a variable and a terminator. */
AB_API void ab_analysis_patterns(const ab_analysis *analysis, char *patterns);

/** Write one figure for each listed attractor. */
AB_API void ab_analysis_attractor_figures(const ab_analysis *analysis, ab_attractor_figure figure,
                                          double *values);

/** The number of groups of attractors: the most probable first, then in the order of patterns. */
AB_API size_t ab_analysis_group_count(const ab_analysis *analysis);

/** A pattern with '-' for each variable outside the grouping. NULL if there is no such group. */
AB_API const char *ab_analysis_group_pattern(const ab_analysis *analysis, size_t group);

/** A group's probability, or one of its bounds. */
AB_API double ab_analysis_group_figure(const ab_analysis *analysis, size_t group,
                                       ab_attractor_figure figure);

/** A phenotype's probability, or one of its bounds. They count from 0, as in the options. */
AB_API double ab_analysis_phenotype_figure(const ab_analysis *analysis, size_t phenotype,
                                           ab_attractor_figure figure);

#ifdef __cplusplus
}
#endif

#endif
