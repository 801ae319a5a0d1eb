/* The inside of a start. Share one with base_retain(). */
#ifndef NETWORK_START_H
#define NETWORK_START_H

#include "network/network.h"

/*
 * Some variables, drawn together: one row is picked by its probability, and then each '*' in it
 * uniformly (for a multi-level variable, among the admissible levels that fit the row). Copies of a
 * start share its groups, so change one only while the start is being built.
 */
struct ab_start_group {
    uint32_t width, row_count;
    uint32_t *variables;   /* ascending; all of a multi-level variable's or none */
    char *rows;            /* `width` of '0', '1' and '*' for each row, not terminated */
    double *probabilities; /* positive, with a sum of 1 */
};

/* Independent groups without shared variables. A variable in none is uniform, like a '*'. */
struct ab_start {
    uint32_t variable_count;
    size_t group_count;
    struct ab_start_group *groups;
    size_t group_capacity;
    uint64_t identity; /* its network's */
};

/* A uniform start, to add groups to. */
ab_status ab_start_new(ab_context *ctx, const ab_network *network, ab_start **out);

/* Adds a copy of `group`. Its probabilities may be any weights, or NULL for equal ones. */
ab_status ab_start_add_group(ab_context *ctx, ab_start *start, const struct ab_start_group *group);

/* The last group takes its place. */
void ab_start_drop_group(ab_start *start, size_t index);

/* Adds a group that puts a species at one level. */
ab_status ab_start_add_level(ab_context *ctx, ab_start *start, const struct ab_species *species,
                             uint32_t level);

/* A copy of a start, which may be NULL, with other values as from ab_settings_parse(). */
ab_status ab_start_change(ab_context *ctx, const ab_network *network, const ab_start *start,
                          const double *values, ab_start **out);

/*
 * What an engine runs from: `given`, else the declared start, else the uniform one. Fails if it
 * belongs to another network. No group of the result holds a fixed variable, or a level outside a
 * range.
 */
ab_status ab_start_resolve(ab_context *ctx, const ab_network *network, const ab_start *given,
                           ab_start **out);

/* The character that all of a group's rows have in a column, or else '*'. */
char ab_group_column(const struct ab_start_group *group, uint32_t column);

/* True only if the start restricts nothing but inputs, so that no flip leaves its states. */
bool ab_start_limits_only_inputs(const ab_network *network, const ab_start *start);

#endif
