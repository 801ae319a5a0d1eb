/*
 * The interactions at work in each node of a succession diagram. One is at work where the node has
 * two admissible states that differ in its source alone, and in its target's rule.
 */
#include "base/memory.h"
#include "network/draw.h"
#include "symbolic/succession.h"

#include <string.h>

struct mapping {
    struct ab_succession *diagram;
    struct ab_node_interactions *interactions;
    struct ab_regulators regulators;
    ab_set *rules;  /* for each position */
    ab_set *causes; /* for each interaction: where flipping its source changes the rule */
};

/* The states in which all the regulators of a variable have levels. */
static ab_set
admissible_regulators(const struct mapping *m, uint32_t target)
{
    const ab_network *network = m->diagram->network;
    struct ab_dd *dd = &m->diagram->keeps.dd;
    ab_set states = AB_DD_TRUE;

    for (size_t at = m->regulators.first[target]; at < m->regulators.first[target + 1]; at++) {
        const struct ab_species *species =
            &network->species[network->species_of[m->regulators.variables[at]]];

        for (uint32_t v = species->first + 1; v < species->first + species->max_level; v++)
            states = ab_dd_and(dd, states,
                               ab_encoding_admissible(dd, network, &m->diagram->encoding, v));
    }
    return states;
}

static ab_set
find_cause(const struct mapping *m, struct ab_interaction interaction, ab_set admissible)
{
    const uint32_t *positions = m->diagram->encoding.positions;
    struct ab_dd *dd = &m->diagram->keeps.dd;

    if (positions[interaction.source] == AB_NO_VERTEX ||
        positions[interaction.target] == AB_NO_VERTEX)
        return AB_DD_FALSE;
    uint32_t var = ab_value_var(positions[interaction.source]);
    ab_set rule = m->rules[positions[interaction.target]];
    ab_set same =
        ab_dd_equal(dd, ab_dd_cofactor(dd, rule, var, false), ab_dd_cofactor(dd, rule, var, true));
    ab_set both = ab_dd_and(dd, ab_dd_cofactor(dd, admissible, var, false),
                            ab_dd_cofactor(dd, admissible, var, true));
    return ab_dd_minus(dd, both, same);
}

static ab_status
list_interactions(ab_context *ctx, struct mapping *m)
{
    ab_network view;
    const ab_network *network = ab_network_without_priorities(m->diagram->network, &view);
    struct ab_node_interactions *found = m->interactions;
    struct ab_dd *dd = &m->diagram->keeps.dd;

    BASE_TRY(ab_regulators_find(ctx, network, &m->regulators));
    size_t most = m->regulators.first[network->variable_count];
    found->all = AB_DD_NEW(dd, struct ab_interaction, most);
    m->causes = AB_DD_NEW(dd, ab_set, most);
    m->rules = AB_DD_NEW(dd, ab_set, m->diagram->encoding.count);
    BASE_TRY(dd->status);
    BASE_TRY(ab_encoding_rules(dd, network, &m->diagram->encoding, m->rules));
    for (uint32_t target = 0; target < network->variable_count && ab_dd_ok(dd); target++) {
        ab_set admissible = admissible_regulators(m, target);

        for (size_t at = m->regulators.first[target]; at < m->regulators.first[target + 1]; at++) {
            struct ab_interaction interaction = {m->regulators.variables[at], target};

            if (ab_network_is_input(network, interaction.source))
                continue;
            m->causes[found->count] = find_cause(m, interaction, admissible);
            found->all[found->count++] = interaction;
        }
    }
    return dd->status;
}

/* Drops the idle ones from those that are at work in all of the node's sources. */
static void
judge_node(const struct mapping *m, uint32_t node, uint64_t *at_work)
{
    struct ab_succession *diagram = m->diagram;
    const uint64_t *free = ab_node_cube(diagram, node) + diagram->words;

    ab_succession_load(diagram, node);
    for (size_t w = 0; w < m->interactions->words; w++) {
        for (uint64_t bits = at_work[w]; bits != 0; bits &= bits - 1) {
            size_t i = 64 * w + (size_t)__builtin_ctzll(bits);

            if (i >= m->interactions->count ||
                !ab_state_bit(free, m->interactions->all[i].source) ||
                ab_keeps_evaluate(&diagram->keeps, m->causes[i]) == 0)
                ab_state_flip(at_work, i);
        }
    }
}

static ab_status
judge_nodes(ab_context *ctx, const struct mapping *m)
{
    struct ab_succession *diagram = m->diagram;
    size_t words = m->interactions->words = m->interactions->count / 64 + 1;
    uint64_t *at_work = BASE_NEW(ctx, uint64_t, (uint64_t)diagram->cubes.count * words);

    if (at_work == NULL)
        return AB_ERR_NO_MEMORY;
    m->interactions->at_work =
        memset(at_work, 0xFF, diagram->cubes.count * words * sizeof *at_work);
    for (uint32_t rank = 0; rank < diagram->cubes.count && ab_keeps_spend(&diagram->keeps, words);
         rank++) {
        uint32_t node = diagram->order[rank];

        judge_node(m, node, at_work + node * words);
        for (uint32_t i = 0; i < diagram->nodes[node].branch_count; i++)
            for (size_t w = 0; w < words; w++)
                at_work[ab_node_branches(diagram, node)[i].target * words + w] &=
                    at_work[node * words + w];
    }
    return diagram->keeps.dd.status;
}

ab_status
ab_node_interactions_find(ab_context *ctx, struct ab_succession *diagram,
                          struct ab_node_interactions *interactions)
{
    struct mapping m = {.diagram = diagram, .interactions = interactions};

    base_stage(ctx, "finding the interactions at work", 0);
    diagram->keeps.dd.budget = UINT64_MAX; /* the work follows the size of the diagram */
    ab_status status = list_interactions(ctx, &m);
    if (status == AB_OK)
        status = judge_nodes(ctx, &m);
    ab_regulators_clear(&m.regulators);
    base_free(m.rules);
    base_free(m.causes);
    return status;
}

void
ab_node_interactions_clear(struct ab_node_interactions *interactions)
{
    base_free(interactions->all);
    base_free(interactions->at_work);
    *interactions = (struct ab_node_interactions){0};
}
