/* The inside of options. */
#ifndef PLAN_OPTIONS_H
#define PLAN_OPTIONS_H

#include "base/context.h"

#include <asyncbool/analysis.h>

struct ab_options {
    ab_goal goal;
    ab_start *start;
    ab_weights *weights;
    ab_chain_kind chain;
    ab_engine engine;
    double tolerance, effort;
    uint64_t seed, limit, row_limit;
    ab_at_limit at_limit;
    bool basins, oscillating, output_groups;
    char *grouping;
    const char **phenotypes, **phenotype_names;
    size_t phenotype_count, phenotype_capacity, name_capacity;
};

/* Checks the options, which may be NULL, and fills in the effort. The copy borrows from them. */
ab_status ab_options_resolve(ab_context *ctx, const ab_options *given, ab_options *options);

/* Adds a phenotype unchecked. Its name has `name_length` bytes. */
ab_status ab_options_append_phenotype(ab_context *ctx, ab_options *options, const char *name,
                                      size_t name_length, const char *condition);

/* Adds each output that the network's file names as a phenotype. */
ab_status ab_options_add_outputs(ab_context *ctx, ab_options *options, const ab_network *network);

/* Fails, for a name that is taken. */
ab_status ab_refuse_phenotype_name(ab_context *ctx, const char *name, size_t length);

static inline const char *
ab_chain_kind_name(ab_chain_kind kind)
{
    return kind == AB_CHAIN_COMPONENTS ? "components" : "states";
}

/* How many of `count` rows a table lists. */
static inline size_t
ab_rows_listed(const ab_options *options, size_t count)
{
    return options->row_limit > 0 && options->row_limit < count ? (size_t)options->row_limit
                                                                : count;
}

#endif
