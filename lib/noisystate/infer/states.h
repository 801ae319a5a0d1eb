/* The two stages of ns_infer(): the states, and then the rules that they follow. */
#ifndef NS_INFER_STATES_H
#define NS_INFER_STATES_H

#include "infer/fit.h"
#include "output/result.h"

/*
 * Fills in the result's probabilities, calls, levels and what it says of the model. If belief
 * propagation alone gave them, `fit` is left as it ended; otherwise it is empty.
 */
ns_status ns_find_states(ns_context *ctx, struct ns_problem *problem, const ns_options *options,
                         struct ns_fit *fit, ns_result *result);

/* The same from a fit of two levels, by any method. It takes the fit's priors. */
ns_status ns_report_fit(ns_context *ctx, struct ns_fit *fit, const ns_options *options,
                        ns_result *result);

/* Refuses a threshold for a gene that the data lack. */
ns_status ns_check_thresholds(ns_context *ctx, const ns_options *options, const ns_data *data);

/* Overrides the probabilities, calls and levels of the genes that have one. */
ns_status ns_apply_thresholds(ns_context *ctx, const ns_options *options, ns_result *result);

/* Sets the probabilities and states of the genes that the experiment holds on or off. */
void ns_apply_forcings(ns_result *result);

/* Learns the rules from the result's probabilities and relation, and fills in their figures. */
ns_status ns_find_tables(ns_context *ctx, const struct ns_problem *problem,
                         const struct ns_fit *fit, ns_result *result);

#endif
