/**
 * @file
 * Recovering the on/off state behind each value.
 */
#ifndef NOISYSTATE_INFER_H
#define NOISYSTATE_INFER_H

#include <noisystate/data.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ns_options ns_options;
typedef struct ns_result ns_result;

typedef enum ns_method {
    NS_METHOD_RULES = 0,    /**< Learn the states and the rules together: the default. */
    NS_METHOD_ENTROPY = 1,  /**< The entropy descent of Karlebach (2013). */
    NS_METHOD_THRESHOLD = 2 /**< On wherever the value is above the boundary. */
} ns_method;

/** The measurement model: where the levels of off and on lie. */
typedef enum ns_levels {
    NS_LEVELS_AUTO = 0,     /**< Chosen from the data: the default. */
    NS_LEVELS_CENTRED = 1,  /**< The same for all genes, with the boundary at 0. */
    NS_LEVELS_SHARED = 2,   /**< The same for all genes, with a learned boundary. */
    NS_LEVELS_PER_GENE = 3, /**< Each gene has its own. */
    NS_LEVELS_FIXED = 4     /**< Given to ns_options_set_fixed_levels(). */
} ns_levels;

/** When the entropy descent stops. A step's gain is the drop in entropy that it brings. */
typedef enum ns_stop {
    NS_STOP_PEAK = 0,  /**< After the first step that gains less than the one before: default. */
    NS_STOP_FIXED = 1, /**< After the number of steps that was set. */
    NS_STOP_TAU = 2    /**< After the first step that gains less than tau * eta * genes. */
} ns_stop;

/** Options at their defaults. ns_infer() checks the values that the setters were given. */
NS_API NS_MUST_CHECK ns_status ns_options_new(ns_context *ctx, ns_options **out);

/** Release options. */
NS_API void ns_options_free(ns_options *options);

/** Choose the method. */
NS_API void ns_options_set_method(ns_options *options, ns_method method);

/** Nonzero if each sample is a steady state, rather than a point of a time series. */
NS_API void ns_options_set_steady(ns_options *options, int steady);

/** Choose the measurement model. */
NS_API void ns_options_set_levels(ns_options *options, ns_levels levels);

/** Give the mean values of off and on, and the standard deviation of the noise. */
NS_API void ns_options_set_fixed_levels(ns_options *options, double low, double high, double noise);

/**
 * Call one gene on wherever its value is above `value`, in place of any model. The rules are then
 * learned from those states. A later threshold for the same gene replaces an earlier one.
 */
NS_API NS_MUST_CHECK ns_status ns_options_set_threshold(ns_context *ctx, ns_options *options,
                                                        const char *gene, double value);

/**
 * Limit the sweeps of rule learning, or the steps of the entropy descent. 0 restores the default:
 * 100 sweeps; 20 steps under NS_STOP_PEAK, 8 under NS_STOP_FIXED and 100 under NS_STOP_TAU.
 */
NS_API void ns_options_set_steps(ns_options *options, unsigned steps);

/** Choose when the entropy descent stops. */
NS_API void ns_options_set_stop(ns_options *options, ns_stop stop);

/** Set the entropy descent's step size, 1 by default. */
NS_API void ns_options_set_eta(ns_options *options, double eta);

/** Set the threshold of NS_STOP_TAU, 0.005 by default. */
NS_API void ns_options_set_tau(ns_options *options, double tau);

/**
 * Infer the states. Genes that cannot be called, and other doubts, are left as warnings.
 *
 * @param structure  NULL to call the states without a wiring.
 * @param options    NULL for the defaults.
 */
NS_API NS_MUST_CHECK ns_status ns_infer(ns_context *ctx, const ns_structure *structure,
                                        const ns_data *data, const ns_options *options,
                                        ns_result **out);

/**
 * The objective of the entropy method: the sum over genes of the entropy, in nats, of a gene given
 * its regulators. The values are taken as log-odds, and a missing one as 0.
 *
 * @param gradient  Receives the derivative by each value, laid out as the values are. May be NULL.
 */
NS_API NS_MUST_CHECK ns_status ns_entropy(ns_context *ctx, const ns_structure *structure,
                                          const ns_data *data, int steady, double *entropy,
                                          double *gradient);

#ifdef __cplusplus
}
#endif

#endif
