#include "infer/options.h"

#include "base/memory.h"
#include "input/data.h"

#include <math.h>
#include <string.h>

enum {
    MAX_STEPS = 1000000
};

ns_status
ns_options_new(ns_context *ctx, ns_options **out)
{
    BASE_ENTER(ctx, out, true);
    *out = base_copy(ctx, &NS_DEFAULT_OPTIONS, 1, sizeof **out);
    return *out != NULL ? NS_OK : NS_ERR_NO_MEMORY;
}

void
ns_options_free(ns_options *options)
{
    if (options == NULL)
        return;
    for (size_t i = 0; i < options->threshold_count; i++)
        base_free(options->thresholds[i].gene);
    base_free(options->thresholds);
    base_free(options);
}

void
ns_options_set_method(ns_options *options, ns_method method)
{
    if (options != NULL)
        options->method = method;
}

void
ns_options_set_steady(ns_options *options, int steady)
{
    if (options != NULL)
        options->steady = steady != 0;
}

void
ns_options_set_levels(ns_options *options, ns_levels levels)
{
    if (options != NULL)
        options->levels = levels;
}

void
ns_options_set_steps(ns_options *options, unsigned steps)
{
    if (options != NULL)
        options->steps = steps;
}

void
ns_options_set_stop(ns_options *options, ns_stop stop)
{
    if (options != NULL)
        options->stop = stop;
}

void
ns_options_set_eta(ns_options *options, double eta)
{
    if (options != NULL)
        options->eta = eta;
}

void
ns_options_set_tau(ns_options *options, double tau)
{
    if (options != NULL)
        options->tau = tau;
}

void
ns_options_set_fixed_levels(ns_options *options, double low, double high, double noise)
{
    if (options == NULL)
        return;
    options->levels = NS_LEVELS_FIXED;
    options->low = low;
    options->high = high;
    options->noise = noise;
}

ns_status
ns_options_set_threshold(ns_context *ctx, ns_options *options, const char *gene, double value)
{
    BASE_REQUIRE(ctx, options != NULL && gene != NULL);
    if (!isfinite(value))
        return base_fail(ctx, NS_ERR_ARGUMENT, "the threshold of %.60s must be a number", gene);
    BASE_TRY(BASE_RESERVE(ctx, options->thresholds, options->threshold_capacity,
                          options->threshold_count + 1));
    char *name = base_copy_text(ctx, gene, strlen(gene));
    if (name == NULL)
        return NS_ERR_NO_MEMORY;
    options->thresholds[options->threshold_count++] = (struct ns_threshold){name, value};
    return NS_OK;
}

ns_status
ns_options_check(ns_context *ctx, const ns_options *options)
{
    if ((unsigned)options->method > NS_METHOD_THRESHOLD ||
        (unsigned)options->levels > NS_LEVELS_FIXED || (unsigned)options->stop > NS_STOP_TAU)
        return base_fail(ctx, NS_ERR_ARGUMENT, "unknown method, levels or stopping rule");
    if (options->levels == NS_LEVELS_FIXED &&
        !(-NS_MAX_VALUE < options->low && options->low < options->high &&
          options->high < NS_MAX_VALUE && options->noise > 1 / NS_MAX_VALUE &&
          options->noise < NS_MAX_VALUE))
        return base_fail(ctx, NS_ERR_ARGUMENT,
                         "fixed levels need a low level below the high one, and a positive noise");
    if (!(options->eta > 0 && options->eta < NS_MAX_VALUE))
        return base_fail(ctx, NS_ERR_ARGUMENT, "eta must be a positive number");
    if (!(options->tau >= 0 && isfinite(options->tau)))
        return base_fail(ctx, NS_ERR_ARGUMENT, "tau must be a number from 0");
    if (options->steps > MAX_STEPS)
        return base_fail(ctx, NS_ERR_ARGUMENT, "the steps may be at most %d", MAX_STEPS);
    return NS_OK;
}
