/* The inside of weights. Share them with base_retain(). */
#ifndef NETWORK_WEIGHTS_H
#define NETWORK_WEIGHTS_H

#include "network/network.h"

#include <asyncbool/weights.h>

struct ab_weight {
    double value;
    uint32_t class_number; /* or BASE_NO_NAME */
};

struct ab_weights {
    ab_network *network;
    struct ab_weight *flips; /* at twice the variable, plus the value that it leaves */
    struct base_names classes;
};

/* Fails if the weights belong to another network. NULL suits any. */
ab_status ab_weights_check(ab_context *ctx, const ab_weights *weights, const ab_network *network);

/* Fails unless `weight` is in range. The error quotes it as it was typed. */
ab_status ab_weight_check(ab_context *ctx, const char *name, size_t name_length, const char *typed,
                          size_t typed_length, double weight);

/* Flags the flips of a list such as "A, B/up", each at the place that its weight has. */
ab_status ab_flips_parse(ab_context *ctx, const ab_network *network, const char *text, bool *flips);

/* What multiplies the model's rate of leaving `value`. `weights` may be NULL. */
static inline double
ab_weight(const ab_weights *weights, uint32_t variable, bool value)
{
    return weights != NULL ? weights->flips[2 * (size_t)variable + value].value : 1;
}

#endif
