/*
 * Weighted counts of attractors. The decomposition becomes a few diagrams with real leaves, whose
 * product is the probability of an attractor's labels, and the search's own count sums over those.
 */
#include "base/memory.h"
#include "decompose/decomposition.h"
#include "symbolic/listing.h"

/* Writing a sum takes as long as this many steps of the diagrams, and one for each condition. */
#define STEPS_PER_SUM 16

struct weighted_count {
    const struct ab_decomposition *d;
    struct ab_conditions conditions;
    struct ab_dd dd;
    const struct ab_part *part;
    ab_set *node_weights, *factors;
    ab_set totals[2]; /* of all attractors, and of those that depend on no sample */
};

/* The labels under which a variable is '0', '1' or '*'. */
static ab_set
where_variable_is(struct weighted_count *c, uint32_t variable, char symbol)
{
    const struct ab_encoding *encoding = &c->part->encoding;
    uint32_t position = encoding->positions[variable];

    if (position == AB_NO_VERTEX)
        return encoding->trap_space[variable] == symbol ? AB_DD_TRUE : AB_DD_FALSE;
    ab_set moves = c->part->oscillates[position]
                       ? ab_dd_variable(&c->dd, ab_oscillation_var(position))
                       : AB_DD_FALSE;
    ab_set value = ab_dd_variable(&c->dd, ab_value_var(position));
    return symbol == '*' ? moves
                         : ab_dd_minus(&c->dd, symbol == '1' ? value : ab_dd_not(value), moves);
}

static ab_set
where_level_is(struct weighted_count *c, uint32_t species, uint32_t level)
{
    const struct ab_species *levels = &c->d->request->network->species[species];
    ab_set set = AB_DD_TRUE;

    for (uint32_t k = 0; k < levels->max_level; k++)
        set = ab_dd_and(&c->dd, set, where_variable_is(c, levels->first + k, "01"[k < level]));
    return set;
}

static ab_set
add_scaled(struct ab_dd *dd, ab_set sum, ab_set term, double factor)
{
    return ab_dd_add(dd, sum, ab_dd_multiply(dd, term, ab_dd_real(dd, factor)));
}

static ab_set
weigh_leaf(struct weighted_count *c, const struct ab_subnetwork_node *node)
{
    const struct ab_leaf *leaf = &node->leaf;
    ab_set sum = AB_DD_FALSE;

    if (leaf->probabilities == NULL)
        return AB_DD_TRUE;
    for (uint32_t e = 0; e < leaf->cubes.count && ab_dd_poll(&c->dd); e++) {
        const uint64_t *cube = ab_state_set_state(&leaf->cubes, e);
        ab_set set = leaf->probabilities[e] > 0 ? AB_DD_TRUE : AB_DD_FALSE;
        for (uint32_t v = c->part->encoding.width; v-- > 0 && set != AB_DD_FALSE;) {
            if (node->pattern[v] != '*')
                continue;
            int symbol = ab_state_bit(cube + c->d->words, v) ? 2 : ab_state_bit(cube, v);
            set = ab_dd_and(&c->dd, set, where_variable_is(c, v, "01*"[symbol]));
        }
        sum = add_scaled(&c->dd, sum, set, leaf->probabilities[e]);
    }
    return sum;
}

static ab_set
weigh_branch(struct weighted_count *c, const struct ab_subnetwork_node *node)
{
    const struct ab_decomposition *d = c->d;
    ab_set sum = AB_DD_FALSE;

    for (uint32_t k = 0; k <= d->request->network->species[node->branch].max_level; k++) {
        const struct ab_factorisation *level = &d->factorisations[node->first_level + k];
        ab_set product = where_level_is(c, node->branch, k);
        for (uint32_t i = 0; i < level->count; i++)
            product =
                ab_dd_multiply(&c->dd, product, c->node_weights[d->children[level->first + i]]);
        sum = add_scaled(&c->dd, sum, product, d->inputs[node->branch] ? 1 : level->chance);
    }
    return sum;
}

static ab_set
weigh_input(struct weighted_count *c, uint32_t species)
{
    struct ab_dd *dd = &c->dd;
    ab_set sum = AB_DD_FALSE;

    for (uint32_t k = 0; k <= c->d->request->network->species[species].max_level && ab_dd_ok(dd);
         k++) {
        double chance;
        dd->status = ab_level_chance(dd->ctx, c->d, species, k, &chance);
        sum = add_scaled(dd, sum, where_level_is(c, species, k), chance);
    }
    return sum;
}

/* Fills the factors, and returns how many there are. */
static size_t
list_factors(struct weighted_count *c, bool with_samples)
{
    const struct ab_decomposition *d = c->d;
    size_t count = 0;

    for (size_t i = d->node_count; i-- > 0;) {
        const struct ab_subnetwork_node *node = &d->nodes[d->order[i]];
        ab_set *weight = &c->node_weights[d->order[i]];
        if (node->branch != BASE_NO_NAME)
            *weight = weigh_branch(c, node);
        else
            *weight =
                with_samples || node->leaf.trajectories == 0 ? weigh_leaf(c, node) : AB_DD_FALSE;
    }
    for (uint32_t i = 0; i < d->factorisations[0].count; i++)
        c->factors[count++] = c->node_weights[d->children[i]];
    for (uint32_t s = 0; s < d->request->network->species_names.count; s++)
        if (d->inputs[s])
            c->factors[count++] = weigh_input(c, s);
    return count;
}

static void
add_part(struct weighted_count *c, const struct ab_part *solved)
{
    struct ab_dd *dd = &c->dd;
    struct ab_part part;
    ab_set *ties = AB_DD_NEW(dd, ab_set, c->conditions.count);

    ab_part_import(dd, solved, &c->conditions, &part, ties);
    c->part = &part;
    for (int pass = 0; pass < 1 + (c->d->trajectories > 0) && ab_dd_ok(dd); pass++) {
        size_t count = list_factors(c, pass == 0);
        for (uint32_t i = 0; i < c->conditions.count; i++)
            c->factors[count++] = ties[i];
        c->totals[pass] = ab_dd_add(dd, c->totals[pass], ab_part_sum(dd, &part, c->factors, count));
    }
    c->part = NULL;
    base_free(part.sets);
    base_free(ties);
}

static ab_status
report_sums(struct weighted_count *c, ab_sum_task task, void *job)
{
    struct ab_dd *dd = &c->dd;
    const uint32_t *vars = c->conditions.vars;
    char *verdicts = AB_DD_NEW(dd, char, c->conditions.count);
    ab_set solved = c->totals[c->d->trajectories > 0];
    struct ab_listing listing;

    ab_listing_begin(dd, &listing, c->totals[0], vars, 2 * c->conditions.count);
    for (; !listing.done && ab_dd_poll(dd); ab_listing_next(&listing)) {
        const uint8_t *values = listing.values;
        for (size_t i = 0; i < c->conditions.count; i++)
            verdicts[i] = "01*"[2 * values[vars[2 * i]] + values[vars[2 * i + 1]]];
        struct ab_attractor_sum sum = {
            ab_dd_real_value(dd, ab_dd_evaluate(dd->nodes, c->totals[0], values)),
            ab_dd_real_value(dd, ab_dd_evaluate(dd->nodes, solved, values))};
        dd->status = task(dd->ctx, job, verdicts, sum);
        dd->steps += STEPS_PER_SUM + c->conditions.count;
    }
    ab_listing_end(&listing);
    base_free(verdicts);
    return dd->status;
}

ab_status
ab_decomposition_sum(ab_context *ctx, const struct ab_decomposition *d,
                     const struct ab_logic *logic, const ab_literal *conditions, uint32_t count,
                     double budget, ab_sum_task task, void *job)
{
    uint32_t n = d->request->network->variable_count;
    struct weighted_count c = {.d = d};
    struct ab_dd *dd = &c.dd;

    base_stage(ctx, "summing attractors", 0);
    ab_dd_open(ctx, 2 * (n + count), dd);
    dd->real = true;
    dd->budget = (uint64_t)BASE_MIN(budget / AB_COST_OF_DIAGRAM_STEP, 0x1p62);
    uint32_t *vars = AB_DD_NEW(dd, uint32_t, 2 * (uint64_t)count);
    c.conditions = (struct ab_conditions){logic, conditions, vars, count};
    c.node_weights = AB_DD_NEW(dd, ab_set, d->node_count);
    c.factors = AB_DD_NEW(dd, ab_set, (uint64_t)n + d->node_count + count);
    for (uint32_t i = 0; i < 2 * count && ab_dd_ok(dd); i++)
        vars[i] = 2 * n + i;
    for (size_t p = 0; p < d->attractors->part_count && ab_dd_ok(dd); p++) {
        add_part(&c, &d->attractors->parts[p]);
        ab_dd_collect(dd, 1, c.totals, BASE_LENGTH(c.totals));
    }
    ab_status status = ab_dd_ok(dd) ? report_sums(&c, task, job) : dd->status;
    base_free(vars);
    base_free(c.node_weights);
    base_free(c.factors);
    ab_dd_close(dd);
    return status;
}
