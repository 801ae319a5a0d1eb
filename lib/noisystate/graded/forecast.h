/*
 * In a series, a gene follows its regulators' products, which lag behind their expression. A linear
 * regression on these, on other genes and on its own course forecasts each value without seeing it.
 */
#ifndef NS_GRADED_FORECAST_H
#define NS_GRADED_FORECAST_H

#include "graded/grades.h"
#include "infer/design.h"

/*
 * `on` has the probabilities so far, laid out as the data's values. `forecasts` gets heights, from
 * -0.5 for low to 0.5 for high, gene by gene and in the order of the samples.
 */
ns_status ns_forecast(ns_context *ctx, const struct ns_grades *grades,
                      const struct ns_design *design, const double *on, float *forecasts);

#endif
