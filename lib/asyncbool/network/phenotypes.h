/* The conditions that a caller wants followed, beside the variables. */
#ifndef NETWORK_PHENOTYPES_H
#define NETWORK_PHENOTYPES_H

#include "network/network.h"

struct ab_phenotypes {
    struct ab_circuit circuit; /* extends the network's logic */
    ab_literal *literals;
    size_t count;
};

/* Clear the result even after a failure. */
ab_status ab_phenotypes_parse(ab_context *ctx, const ab_network *network, const char *const *texts,
                              size_t count, struct ab_phenotypes *phenotypes);
void ab_phenotypes_clear(struct ab_phenotypes *phenotypes);

/* Puts each variable, as a phenotype of its own, before the others. */
ab_status ab_phenotypes_add_variables(ab_context *ctx, const ab_network *network,
                                      struct ab_phenotypes *phenotypes);

#endif
