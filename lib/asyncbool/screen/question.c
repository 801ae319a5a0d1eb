#include "screen/question.h"

#include "base/memory.h"
#include "network/start.h"
#include "network/weights.h"

/* A search upstream, through gates and the rules of the variables that they read. */
struct climb {
    const ab_network *network;
    bool *seen;
    uint32_t *stack;
    size_t depth;
};

static void
visit(struct climb *climb, ab_literal literal)
{
    uint32_t gate = ab_literal_gate(literal);

    if (!climb->seen[gate]) {
        climb->seen[gate] = true;
        climb->stack[climb->depth++] = gate;
    }
}

static void
visit_species(struct climb *climb, uint32_t variable, bool *matters)
{
    const ab_network *network = climb->network;
    const struct ab_species *species = &network->species[network->species_of[variable]];

    for (uint32_t v = species->first; v < species->first + species->max_level; v++) {
        matters[v] = true;
        visit(climb, network->variables[v].rule);
        for (int value = 0; value < 2; value++) {
            struct ab_rate rate = network->variables[v].rates[value];
            for (uint32_t i = 0; i < rate.count; i++)
                visit(climb, network->rate_cases[rate.first + i].when);
        }
    }
}

/* `*out` is for base_free(), even after a failure. */
static ab_status
find_what_matters(ab_context *ctx, const ab_network *network, const ab_options *options,
                  const struct ab_phenotypes *phenotypes, bool **out)
{
    const struct ab_logic *logic = &phenotypes->circuit.logic;
    struct climb climb = {network, BASE_NEW(ctx, bool, logic->count),
                          BASE_NEW(ctx, uint32_t, logic->count), 0};
    bool *matters = *out = BASE_NEW(ctx, bool, network->variable_count);
    bool ready = climb.seen != NULL && climb.stack != NULL && matters != NULL;

    for (size_t i = 0; ready && i < phenotypes->count; i++)
        visit(&climb, phenotypes->literals[i]);
    while (climb.depth > 0) {
        const struct ab_gate *gate = &logic->gates[climb.stack[--climb.depth]];
        if (ab_has_operands(gate)) {
            visit(&climb, gate->left);
            visit(&climb, gate->right);
        } else if (gate->kind == AB_GATE_VARIABLE && !matters[gate->left]) {
            visit_species(&climb, gate->left, matters);
        }
    }
    /* Every variable shapes the components, and so their chain; in discrete time, each takes ticks.
     */
    bool all = options->chain != AB_CHAIN_STATES || network->tick > 0;
    for (uint32_t v = 0; ready && all && v < network->variable_count; v++)
        matters[v] = true;
    base_free(climb.seen);
    base_free(climb.stack);
    return ready ? AB_OK : AB_ERR_NO_MEMORY;
}

static ab_status
parse_phenotypes(ab_context *ctx, const ab_network *network, const ab_options *options,
                 struct ab_phenotypes *phenotypes)
{
    return ab_phenotypes_parse(ctx, network, (const char *const *)options->phenotypes,
                               options->phenotype_count, phenotypes);
}

/* The caller may go on to change the weights, which the options only share. */
static ab_status
copy_weights(ab_context *ctx, const ab_network *network, const ab_weights *from, ab_weights **out)
{
    BASE_TRY(ab_weights_check(ctx, from, network));
    if (from == NULL)
        return AB_OK;
    BASE_TRY(ab_weights_new(ctx, network, out));
    for (size_t flip = 0; flip < 2 * (size_t)network->variable_count; flip++)
        (*out)->flips[flip].value = from->flips[flip].value;
    return AB_OK;
}

ab_status
ab_question_init(ab_context *ctx, const ab_network *network, const ab_options *options,
                 struct ab_question *question)
{
    ab_options given;

    *question = (struct ab_question){.network = base_retain(network)};
    BASE_TRY(ab_options_resolve(ctx, options, &given));
    if (given.phenotype_count == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT, "a screen needs a phenotype");
    BASE_TRY(ab_options_new(ctx, &question->options));

    ab_options *own = question->options;
    *own = (ab_options){.goal = AB_GOAL_PHENOTYPES,
                        .chain = given.chain,
                        .engine = given.engine,
                        .tolerance = given.tolerance,
                        .effort = given.effort,
                        .seed = given.seed};
    BASE_TRY(ab_options_set_phenotypes(ctx, own, (const char *const *)given.phenotypes,
                                       given.phenotype_count));
    BASE_TRY(copy_weights(ctx, network, given.weights, &own->weights));
    BASE_TRY(ab_start_resolve(ctx, network, given.start, &own->start));
    BASE_TRY(parse_phenotypes(ctx, network, own, &question->phenotypes));
    return find_what_matters(ctx, network, own, &question->phenotypes, &question->matters);
}

void
ab_question_clear(struct ab_question *question)
{
    ab_network_free(question->network);
    ab_options_free(question->options);
    ab_phenotypes_clear(&question->phenotypes);
    base_free(question->matters);
}

ab_status
ab_question_network(ab_context *ctx, const struct ab_question *question, const char *perturbation,
                    ab_network **out)
{
    size_t count = question->network->variable_count;
    struct ab_phenotypes phenotypes = {0};
    ab_network *fixed = NULL;
    bool *matters = NULL;
    char *pattern = BASE_NEW(ctx, char, count);
    ab_status status = pattern != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    *out = NULL;
    if (status == AB_OK)
        status = ab_network_fix(ctx, question->network, perturbation, &fixed);
    if (status == AB_OK)
        status = parse_phenotypes(ctx, fixed, question->options, &phenotypes);
    if (status == AB_OK)
        status = find_what_matters(ctx, fixed, question->options, &phenotypes, &matters);
    for (size_t v = 0; status == AB_OK && v < count; v++)
        pattern[v] = matters[v] || fixed->variables[v].fixed >= 0 ? '*' : '0';
    if (status == AB_OK)
        status = ab_network_fix_pattern(ctx, fixed, pattern, out);
    ab_phenotypes_clear(&phenotypes);
    ab_network_free(fixed);
    base_free(matters);
    base_free(pattern);
    return status;
}
