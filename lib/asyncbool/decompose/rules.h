/*
 * Subnetworks, with their rules as diagrams. Setting an input then really removes the regulations
 * that it silences, and equal rules have equal numbers. Failures are recorded in the diagrams.
 */
#ifndef DECOMPOSE_RULES_H
#define DECOMPOSE_RULES_H

#include "network/network.h"
#include "symbolic/dd.h"

/* What the subnetworks of one network share. */
struct ab_rules {
    const ab_network *network;
    uint32_t species_count;
    struct ab_dd dd;          /* with a var for each variable */
    uint32_t *first_function; /* of each species, and one more */

    /* What the last calls below have written. */
    uint32_t *stack, *regulators, *key;
    bool *seen;
    ab_literal *images;
    size_t regulator_capacity, image_capacity;
};

struct ab_subnetwork {
    char *pattern;     /* '*' for a member, '-' for a variable that none reads, or its value */
    ab_set *functions; /* of each species: its rules, then the conditions of its rates */
};

/* The diagrams may take so many steps. Close the rules and clear the subnetwork even after a
 * failure. */
ab_status ab_rules_open(ab_context *ctx, const ab_network *network, double steps,
                        struct ab_rules *rules, struct ab_subnetwork *whole);
void ab_rules_close(struct ab_rules *rules);

ab_status ab_subnetwork_copy(struct ab_rules *rules, const struct ab_subnetwork *from,
                             struct ab_subnetwork *to);
void ab_subnetwork_clear(struct ab_subnetwork *subnetwork);

static inline bool
ab_is_member(const struct ab_rules *rules, const struct ab_subnetwork *subnetwork, uint32_t species)
{
    return subnetwork->pattern[rules->network->species[species].first] == '*';
}

/* Whether a species is a member that never flips. */
bool ab_is_frozen(struct ab_rules *rules, const struct ab_subnetwork *subnetwork, uint32_t species);

/* Puts the species that one reads in `regulators`, some more than once. Returns how many. */
size_t ab_list_regulators(struct ab_rules *rules, const struct ab_subnetwork *subnetwork,
                          uint32_t species);

/* Puts the flagged members and those upstream in `stack`, the nearest first, and flags them in
 * `seen`. */
uint32_t ab_list_upstream(struct ab_rules *rules, const struct ab_subnetwork *subnetwork,
                          const bool *targets);

/* Sets a level in the pattern. ab_subnetwork_substitute() must follow. */
void ab_subnetwork_set(const struct ab_rules *rules, struct ab_subnetwork *subnetwork,
                       uint32_t species, uint32_t level);
void ab_subnetwork_substitute(struct ab_rules *rules, struct ab_subnetwork *subnetwork);

/* Sets the Boolean members whose rules are constant. That keeps only the attractors. */
void ab_subnetwork_percolate(struct ab_rules *rules, struct ab_subnetwork *subnetwork);

/* Keeps the members that are flagged, by species, and those upstream of them. */
void ab_subnetwork_keep_upstream(struct ab_rules *rules, struct ab_subnetwork *subnetwork,
                                 const bool *targets);

/* Writes the members and their functions to the rules' `key`, and returns its length in bytes. */
size_t ab_subnetwork_key(struct ab_rules *rules, const struct ab_subnetwork *subnetwork);

/* The network in which only the members are free. `pattern` is a subnetwork's. */
ab_status ab_subnetwork_realise(ab_context *ctx, const ab_network *network, const char *pattern,
                                ab_network **out);

/* The same without rates, and with rules that mention no regulator that is idle. */
ab_status ab_subnetwork_rewrite(struct ab_rules *rules, const struct ab_subnetwork *subnetwork,
                                ab_network **out);

#endif
