/*
 * The inside of a builder, which the readers use too. Species and their variables are numbered
 * here as they are first named. In the finished network the declared ones come first, in the
 * order of their declarations, and the others follow sorted by name. So if each is declared
 * before any other is named, the numbers stay as they are.
 */
#ifndef NETWORK_BUILDER_H
#define NETWORK_BUILDER_H

#include "network/evaluate.h"

#include <asyncbool/builder.h>

struct ab_draft_species {
    struct ab_span span;
    ab_literal active;  /* where its level is at least 1 */
    uint32_t position;  /* among the finished species; BASE_NO_NAME until it is declared */
    uint32_t display;   /* in `display_names`, or BASE_NO_NAME */
    uint32_t last_read; /* the species that last mentioned it */
    uint32_t rule_at;   /* for its reader: where its rule is in the source */
    uint32_t first_use; /* likewise, if a rule brought its name in */
    bool has_rule;      /* without one it is an input */
};

struct ab_draft_rate {
    uint32_t species, leaving, order;
    uint32_t position; /* of its species, set on finishing */
    struct ab_rate_case rate;
};

struct ab_builder {
    struct ab_circuit circuit; /* its context is the one in use */
    struct base_names names, display_names;
    struct ab_draft_species *species;
    size_t species_capacity;
    uint32_t declared_count;

    ab_literal *targets; /* for each variable: where its species tends to its level or more */
    size_t variable_count, target_capacity;

    struct ab_draft_rate *rates;
    size_t rate_count, rate_capacity;
    struct ab_mention *mentions;
    size_t mention_count, mention_capacity;
    uint32_t reader; /* the species whose rule is being read, or BASE_NO_NAME */

    /* A rule may bring in a new name of digits without quotes, which is otherwise a slip. */
    bool numbered_names;

    /* The targets and rates are those of a finished network, and keep their shape. */
    bool settled;
};

/* A name's species. If it is new it is added, undeclared, with these levels. */
ab_status ab_draft_name(ab_builder *builder, const char *name, size_t length, uint32_t max_level,
                        uint32_t *species);

/* Gives a species the next position, unless it has one. */
void ab_draft_declare(ab_builder *builder, uint32_t species);

/* Spaces are tidied; a blank name, or the species' own, changes nothing. */
ab_status ab_draft_display_name(ab_builder *builder, uint32_t species, const char *name);

/* The species tends to at least `level` where `when` holds. Given none, it tends to 0. */
void ab_draft_add_target(ab_builder *builder, uint32_t species, uint32_t level, ab_literal when);

/* The first case that holds counts, else a rate of 1. A rate of 0 forbids the flip. */
ab_status ab_draft_add_rate(ab_builder *builder, uint32_t species, unsigned leaving,
                            ab_literal when, double rate);

ab_status ab_draft_mention(ab_builder *builder, struct ab_mention mention);

/* The value of a species in the rule of `reader`, which records the mention. */
ab_status ab_draft_read(ab_builder *builder, uint32_t species, struct ab_value *out);

/* An evaluator whose names are this builder's species; it adds those that are new. */
struct ab_evaluator ab_draft_evaluator(ab_builder *builder, const struct ab_source *source);

#endif
