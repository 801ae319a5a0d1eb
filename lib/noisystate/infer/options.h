#ifndef NS_INFER_OPTIONS_H
#define NS_INFER_OPTIONS_H

#include "base/context.h"

#include <noisystate/infer.h>

struct ns_threshold {
    char *gene;
    double value;
};

struct ns_options {
    ns_method method;
    ns_levels levels;
    ns_stop stop;
    unsigned steps;
    double low, high, noise;
    double eta, tau;
    struct ns_threshold *thresholds;
    size_t threshold_count, threshold_capacity;
    bool steady;

    /* For tests and benchmarks: one sample at a time, with Gaussian noise and no second thoughts.
     */
    bool sequential;
};

#define NS_DEFAULT_OPTIONS ((ns_options){.eta = 1, .tau = 0.005})

ns_status ns_options_check(ns_context *ctx, const ns_options *options);

#endif
