/*
 * Many subspaces as a graph of sums and products. A sum is a list of terms, which share no
 * subspace. A term sets some variables, and takes one subspace from each of some earlier sums, its
 * factors.
 */
#ifndef SYMBOLIC_TRAP_GRAPH_H
#define SYMBOLIC_TRAP_GRAPH_H

#include "symbolic/keeps.h"

/* A growing list. Start from {0}. */
struct ab_words {
    uint32_t *at;
    size_t count, capacity;
};

/* Makes room for `more` after the present ones. */
ab_status ab_words_reserve(ab_context *ctx, struct ab_words *words, size_t more);

/*
 * A setting is a position and its value. AB_VALUE_OPEN there marks a follower, whose value follows
 * from its keeps once the term's factors and its later settings are known.
 */
static inline uint32_t
ab_setting(uint32_t position, unsigned value)
{
    return position << 2 | value;
}

static inline uint32_t
ab_setting_position(uint32_t setting)
{
    return setting >> 2;
}

static inline uint8_t
ab_setting_value(uint32_t setting)
{
    return setting & 3;
}

/* Sizes stop growing here. That is enough to find a subspace by its number. */
#define AB_MANY_TRAPS UINT32_MAX

/* The sum without terms. */
#define AB_EMPTY_SUM UINT32_MAX

struct ab_trap_term {
    size_t first_word; /* its settings, and then its factors */
    uint32_t setting_count, factor_count;
    uint32_t size_so_far; /* with the earlier terms of its sum */
};

struct ab_trap_sum {
    size_t first_term, term_count;
};

/* Start from {0}. */
struct ab_trap_graph {
    struct ab_words words;
    struct ab_trap_term *terms,
        *open_terms; /* the latter are a stack of those that have no sum yet */
    size_t term_count, term_capacity, open_count, open_capacity;
    struct ab_trap_sum *sums;
    size_t sum_count, sum_capacity;
};

/* A subproblem that is left unsolved. Its sum has one term, in which its variables are free. */
struct ab_residual {
    uint32_t sum;
    size_t first_keep;
};

struct ab_residuals {
    bool without_followers;
    struct ab_residual *at;
    size_t count, capacity;
    struct ab_words keeps; /* two sets for each variable, which in the end index `nodes` */
    struct ab_dd_node *nodes;
    uint32_t node_count;
};

void ab_trap_graph_clear(struct ab_trap_graph *graph);

/* Adds an open term. `words` has its settings, and then its factors, none of which is empty. */
ab_status ab_trap_graph_add_term(ab_context *ctx, struct ab_trap_graph *graph,
                                 const uint32_t *words, size_t setting_count, size_t factor_count);

/* Makes a sum of the open terms from `first` on. */
ab_status ab_trap_graph_add_sum(ab_context *ctx, struct ab_trap_graph *graph, size_t first,
                                uint32_t *sum);

/* Adds the terms of a sum, which may be empty, to the open ones again. */
ab_status ab_trap_graph_reopen(ab_context *ctx, struct ab_trap_graph *graph, uint32_t sum);

static inline const struct ab_trap_term *
ab_sum_terms(const struct ab_trap_graph *graph, uint32_t sum)
{
    return graph->terms + graph->sums[sum].first_term;
}

static inline uint32_t
ab_sum_size(const struct ab_trap_graph *graph, uint32_t sum)
{
    return sum == AB_EMPTY_SUM
               ? 0
               : ab_sum_terms(graph, sum)[graph->sums[sum].term_count - 1].size_so_far;
}

static inline uint32_t
ab_term_word(const struct ab_trap_graph *graph, const struct ab_trap_term *term, uint32_t index)
{
    return graph->words.at[term->first_word + index];
}

static inline uint32_t
ab_term_factor(const struct ab_trap_graph *graph, const struct ab_trap_term *term, uint32_t index)
{
    return ab_term_word(graph, term, term->setting_count + index);
}

/* The exact size of a sum. */
ab_status ab_trap_graph_count(ab_context *ctx, const struct ab_trap_graph *graph, uint32_t sum,
                              struct ab_number *size);

/* The term that holds a sum's subspace with this number, which becomes its number in the term. */
const struct ab_trap_term *ab_sum_select(const struct ab_trap_graph *graph, uint32_t sum,
                                         uint32_t *number);

#endif
