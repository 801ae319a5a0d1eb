/* Proofs by decision diagrams. A violation is a state in which the phenotype does not hold. */
#include "control/proof.h"

#include "base/memory.h"
#include "symbolic/attractors.h"
#include "symbolic/guards.h"

static ab_set
phenotype_set(struct ab_dd *dd, const struct ab_claim *claim, const struct ab_encoding *encoding)
{
    ab_set holds = AB_DD_TRUE;

    ab_encoding_literals(dd, encoding, &claim->phenotype.circuit.logic, claim->phenotype.literals,
                         1, &holds);
    return holds;
}

/* Whether all of `reach` can get to a goal, by flips that are reversed. */
static bool
all_lead_to(struct ab_dd *dd, ab_set reach, ab_set goal, const struct ab_dd_flip *reversed,
            size_t count)
{
    return ab_dd_minus(dd, reach, ab_dd_closure(dd, goal, reversed, count)) == AB_DD_FALSE;
}

/*
 * The phenotype holds if every state in reach can go on to one from which no violation is in reach.
 * It oscillates if each can go on both to a violation and to another state.
 */
static bool
is_true_in_reach(struct ab_dd *dd, const struct ab_claim *claim, const struct ab_encoding *encoding,
                 const ab_set *rules, struct ab_dd_flip *flips)
{
    uint32_t count = encoding->count;

    for (uint32_t position = 0; position < count; position++) {
        uint32_t var = ab_value_var(position);
        flips[position] = (struct ab_dd_flip){
            var, ab_dd_not(ab_dd_equal(dd, rules[position], ab_dd_variable(dd, var)))};
    }
    ab_set reach = ab_dd_closure(dd, ab_encoding_start(dd, claim->network, encoding, claim->start),
                                 flips, count);
    ab_set violations = ab_dd_minus(dd, reach, phenotype_set(dd, claim, encoding));
    if (violations == AB_DD_FALSE)
        return !claim->oscillating;
    for (uint32_t position = 0; position < count; position++)
        flips[position] = ab_dd_reverse(dd, flips[position]);
    ab_set safe = ab_dd_minus(dd, reach, ab_dd_closure(dd, violations, flips, count));
    if (!claim->oscillating)
        return all_lead_to(dd, reach, safe, flips, count);
    return safe == AB_DD_FALSE &&
           all_lead_to(dd, reach, ab_dd_minus(dd, reach, violations), flips, count);
}

static ab_status
explore(ab_context *ctx, const struct ab_claim *claim, const struct ab_encoding *encoding,
        enum ab_answer *answer)
{
    struct ab_dd dd;

    ab_dd_open(ctx, 2 * encoding->count, &dd);
    dd.budget = (uint64_t)claim->budget;
    ab_set *rules = AB_DD_NEW(&dd, ab_set, encoding->count);
    struct ab_dd_flip *flips = AB_DD_NEW(&dd, struct ab_dd_flip, encoding->count);
    bool holds = rules != NULL && flips != NULL && ab_dd_ok(&dd) &&
                 ab_encoding_rules(&dd, claim->network, encoding, rules) == AB_OK &&
                 is_true_in_reach(&dd, claim, encoding, rules, flips);
    ab_status status = dd.status;
    if (status == AB_OK)
        *answer = holds ? AB_ANSWER_YES : AB_ANSWER_NO;
    base_free(rules);
    base_free(flips);
    ab_dd_close(&dd);
    return status;
}

ab_status
ab_decide_by_reach(ab_context *ctx, const struct ab_claim *claim, enum ab_answer *answer)
{
    char *trap_space = BASE_NEW(ctx, char, claim->network->variable_count);
    struct ab_encoding encoding;

    if (trap_space == NULL)
        return AB_ERR_NO_MEMORY;
    ab_subspace_whole(claim->network, trap_space);
    ab_status status =
        ab_encoding_make(ctx, claim->network, NULL, trap_space, (struct ab_ordering){0}, &encoding);
    if (status == AB_OK)
        status = explore(ctx, claim, &encoding, answer);
    ab_encoding_clear(&encoding);
    base_free(trap_space);
    return status;
}

/* The part's sets must be diagrams of `dd`. */
static bool
has_counter_example(struct ab_dd *dd, const struct ab_claim *claim, const struct ab_part *part)
{
    struct ab_translator translator;
    ab_set labels = AB_DD_FALSE, totals[AB_TOTAL_COUNT];

    ab_translator_open(dd, part, &translator);
    if (ab_dd_ok(dd)) {
        struct ab_guards can =
            ab_translate(&translator, AB_NO_VERTEX, phenotype_set(dd, claim, &part->encoding));
        labels = claim->oscillating ? ab_dd_not(ab_dd_and(dd, can.rises, can.falls)) : can.falls;
    }
    ab_translator_close(&translator);
    if (labels == AB_DD_FALSE)
        return false;
    ab_part_count(dd, part, &labels, 1, totals);
    return totals[AB_TOTAL_ATTRACTORS] != AB_DD_FALSE;
}

/* Judges all the attractors of a part at once, however many they are. */
static ab_status
judge_part(ab_context *ctx, const struct ab_claim *claim, const struct ab_part *solved,
           enum ab_answer *answer)
{
    struct ab_part part = *solved;
    struct ab_dd dd;

    part.sets = base_copy(ctx, solved->sets, part.set_count, sizeof *part.sets);
    if (part.sets == NULL)
        return AB_ERR_NO_MEMORY;
    if (ab_dd_open(ctx, 2 * part.encoding.count, &dd) == AB_OK) {
        ab_dd_import(&dd, part.nodes, part.node_count, part.sets, part.set_count);
        dd.budget = dd.steps + (uint64_t)claim->budget;
    }
    if (ab_dd_ok(&dd) && has_counter_example(&dd, claim, &part))
        *answer = AB_ANSWER_NO;
    ab_status status = dd.status;
    base_free(part.sets);
    ab_dd_close(&dd);
    return status;
}

ab_status
ab_decide_by_attractors(ab_context *ctx, const struct ab_claim *claim, enum ab_answer *answer)
{
    ab_attractors *attractors;
    enum ab_answer found = AB_ANSWER_YES;

    BASE_TRY(ab_attractors_search(ctx, claim->network, claim->start, AB_AT_LIMIT_KEEP,
                                  &(double){claim->budget}, &attractors));
    ab_status status = AB_OK;
    for (size_t p = 0; p < attractors->part_count && found == AB_ANSWER_YES && status == AB_OK; p++)
        status = judge_part(ctx, claim, &attractors->parts[p], &found);
    if (status == AB_OK &&
        (found == AB_ANSWER_YES ? attractors->status == AB_OK
                                : ab_start_limits_only_inputs(claim->network, claim->start)))
        *answer = found;
    ab_attractors_free(attractors);
    return status;
}
