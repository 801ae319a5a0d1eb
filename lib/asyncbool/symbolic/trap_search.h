/*
 * The search for minimal trap spaces and fixed points. It branches, propagates the values, drops
 * the variables that merely follow, and solves each independent subproblem once.
 *
 * A subproblem is a list of keeps: its variables by ascending position, and then its requirements.
 */
#ifndef SYMBOLIC_TRAP_SEARCH_H
#define SYMBOLIC_TRAP_SEARCH_H

#include "symbolic/trap_clauses.h"

/* A growing list. Start from {0}. */
struct ab_keep_list {
    struct ab_keep *at;
    size_t count, capacity;
};

struct ab_subproblem {
    size_t first, count; /* in the search's `stack` */
};

/* How to choose the variable to branch on. */
enum ab_branching {
    AB_BRANCH_MOST_READ,
    AB_BRANCH_BEST_SEPARATOR,
    AB_BRANCH_FIRST
};

/* The subproblems that are solved. Start from {0}. */
struct ab_trap_cache {
    struct ab_trap_cache_entry *slots;
    size_t slot_count, count;
    struct ab_keep_list keys;
};

uint64_t ab_trap_cache_hash(const struct ab_keep *key, size_t count);
bool ab_trap_cache_find(const struct ab_trap_cache *cache, const struct ab_keep *key, size_t count,
                        uint64_t hash, uint32_t *sum);

/* A cache that has grown too large starts afresh. */
ab_status ab_trap_cache_add(ab_context *ctx, struct ab_trap_cache *cache, const struct ab_keep *key,
                            size_t count, uint64_t hash, uint32_t sum);
void ab_trap_cache_clear(struct ab_trap_cache *cache);

/* Scratch for one variable of the subproblem at hand. */
struct ab_trap_variable {
    uint32_t readers;
    uint32_t parent, group;
    uint8_t side;
    bool may_be_free, drives_loop;
};

struct ab_trap_search {
    struct ab_keeps *keeps; /* where failures are recorded */
    ab_trap_kind kind;
    struct ab_trap_graph *graph;
    struct ab_residuals *residuals; /* or NULL */
    struct ab_trap_clauses clauses;
    struct ab_trap_cache cache;

    uint64_t limit; /* on the steps of all strategies together */
    enum ab_branching branching;
    uint32_t most_enumerated; /* before branching, try to list a subproblem with so few answers */
    uint32_t *ranks;          /* for each position, once AB_BRANCH_BEST_SEPARATOR is in use */

    /* Stacks, of which each frame has a stretch. */
    struct ab_trap_frame *frames;
    size_t depth, frame_capacity;
    struct ab_keep_list stack;
    struct ab_subproblem *subproblems;
    size_t subproblem_count, subproblem_capacity;
    struct ab_words branches, term;

    /* Scratch for the subproblem at hand. */
    struct ab_keep_list work;
    uint32_t variable_count;
    uint32_t *index_of; /* for each position */
    struct ab_trap_variable *variables;
    uint32_t *queue;
    struct ab_digraph wiring;
    size_t source_capacity, sign_capacity;
    struct ab_components modules;
};

/*
 * Solves all the keeps. After a failure, the sum has what was found until then. With `residuals`,
 * it settles only the variables that oscillate in no attractor.
 */
uint32_t ab_trap_search_run(struct ab_keeps *keeps, ab_trap_kind kind, struct ab_trap_graph *graph,
                            struct ab_residuals *residuals);

/* Whether residuals are to give the attractors' states, and so have every variable that may move.
 */
static inline bool
ab_trap_keeps_followers(const struct ab_trap_search *s)
{
    return s->residuals != NULL && !s->residuals->without_followers;
}

/* Makes a subproblem the one at hand, with a copy in `work`. */
bool ab_trap_load(struct ab_trap_search *s, struct ab_subproblem subproblem);

/*
 * Applies settings to the subproblem at hand. Pushes those and all that follow on `term`, and what
 * is left on `subproblems`. False if that has no answer, or after a failure.
 */
bool ab_trap_simplify(struct ab_trap_search *s, const uint32_t *settings, size_t count);

/*
 * The position of a variable at hand that is 0 or 1 in every answer. Without one, it gives
 * AB_NO_VERTEX, and ab_trap_keep_first_module() may follow.
 */
uint32_t ab_trap_choose_variable(struct ab_trap_search *s);

/* Sets `may_be_free` for the variables at hand, whose `side` must be 0. */
void ab_trap_find_free_variables(struct ab_trap_search *s);

/* Leaves in `work` only a module that nothing else regulates, and the requirements on it alone. */
void ab_trap_keep_first_module(struct ab_trap_search *s);

/* Fills `ranks`, for the subproblem of all the keeps. */
void ab_trap_rank_variables(struct ab_trap_search *s);

/* Runs the statement after it for each variable that one keep or the other reads, perhaps twice. */
/* NOLINTBEGIN(bugprone-macro-parentheses): two arguments are names to declare */
#define AB_FOR_READINGS(keeps, keep, value, reading)                                               \
    for (unsigned value = ab_keep_is_plain(keep); (value) < 2; (value)++)                          \
        for (struct ab_support reading = ab_keeps_support(keeps, (keep)->at[value]);               \
             (reading).first != (reading).end; (reading).first++)
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
