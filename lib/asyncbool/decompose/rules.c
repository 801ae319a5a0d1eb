#include "decompose/rules.h"

#include "base/memory.h"
#include "subspace/subspace.h"

#include <stdlib.h>
#include <string.h>

/* Reading so many nodes takes as long as a step of the diagrams. */
#define READS_PER_STEP 4

/* Counts a species' functions, and lists their literals unless `literals` is NULL. */
static uint32_t
list_literals(const ab_network *network, const struct ab_species *species, ab_literal *literals)
{
    const struct ab_variable *variables = network->variables + species->first;
    uint32_t count = species->max_level;

    for (uint32_t k = 0; k < species->max_level; k++) {
        if (literals != NULL)
            literals[k] = variables[k].rule;
        for (int value = 0; value < 2; value++) {
            struct ab_rate rate = variables[k].rates[value];
            for (uint32_t i = 0; i + 1 < rate.count; i++, count++)
                if (literals != NULL)
                    literals[count] = network->rate_cases[rate.first + i].when;
        }
    }
    return count;
}

static size_t
function_count(const struct ab_rules *rules)
{
    return rules->first_function[rules->species_count];
}

static ab_status
translate(struct ab_rules *rules, struct ab_subnetwork *whole)
{
    const ab_network *network = rules->network;
    struct ab_dd *dd = &rules->dd;
    ab_set *variables = AB_DD_NEW(dd, ab_set, network->variable_count);

    whole->pattern = AB_DD_NEW(dd, char, network->variable_count);
    whole->functions = AB_DD_NEW(dd, ab_set, function_count(rules));
    if (ab_dd_ok(dd)) {
        ab_subspace_whole(network, whole->pattern);
        for (uint32_t v = 0; v < network->variable_count; v++)
            variables[v] = ab_dd_variable(dd, v);
        for (uint32_t s = 0; s < rules->species_count; s++)
            list_literals(network, &network->species[s],
                          whole->functions + rules->first_function[s]);
        ab_dd_from_logic(dd, &network->logic, variables, whole->functions, function_count(rules),
                         whole->functions);
    }
    base_free(variables);
    return dd->status;
}

ab_status
ab_rules_open(ab_context *ctx, const ab_network *network, double steps, struct ab_rules *rules,
              struct ab_subnetwork *whole)
{
    uint32_t count = (uint32_t)network->species_names.count;
    struct ab_dd *dd = &rules->dd;

    *rules = (struct ab_rules){.network = network, .species_count = count};
    *whole = (struct ab_subnetwork){0};
    ab_dd_open(ctx, network->variable_count, dd);
    dd->budget = (uint64_t)BASE_MIN(steps, 0x1p62);
    rules->first_function = AB_DD_NEW(dd, uint32_t, (uint64_t)count + 1);
    rules->stack = AB_DD_NEW(dd, uint32_t, count);
    rules->seen = AB_DD_NEW(dd, bool, count);
    BASE_TRY(dd->status);
    for (uint32_t s = 0; s < count; s++)
        rules->first_function[s + 1] =
            rules->first_function[s] + list_literals(network, &network->species[s], NULL);
    rules->key = AB_DD_NEW(dd, uint32_t, count + function_count(rules));
    return translate(rules, whole);
}

void
ab_rules_close(struct ab_rules *rules)
{
    ab_dd_close(&rules->dd);
    base_free(rules->first_function);
    base_free(rules->stack);
    base_free(rules->seen);
    base_free(rules->key);
    base_free(rules->regulators);
    base_free(rules->images);
}

ab_status
ab_subnetwork_copy(struct ab_rules *rules, const struct ab_subnetwork *from,
                   struct ab_subnetwork *to)
{
    ab_context *ctx = rules->dd.ctx;

    to->pattern = base_copy(ctx, from->pattern, rules->network->variable_count, 1);
    to->functions = base_copy(ctx, from->functions, function_count(rules), sizeof(ab_set));
    rules->dd.steps += function_count(rules); /* for the passes over the copy too */
    return to->pattern != NULL && to->functions != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_subnetwork_clear(struct ab_subnetwork *subnetwork)
{
    base_free(subnetwork->pattern);
    base_free(subnetwork->functions);
    *subnetwork = (struct ab_subnetwork){0};
}

bool
ab_is_frozen(struct ab_rules *rules, const struct ab_subnetwork *subnetwork, uint32_t species)
{
    const struct ab_species *levels = &rules->network->species[species];
    const ab_set *functions = subnetwork->functions + rules->first_function[species];
    bool frozen = ab_is_member(rules, subnetwork, species);

    for (uint32_t k = 0; k < levels->max_level && frozen; k++)
        frozen = ab_dd_top_var(rules->dd.nodes, functions[k]) == levels->first + k &&
                 functions[k] == ab_dd_variable(&rules->dd, levels->first + k);
    return frozen;
}

size_t
ab_list_regulators(struct ab_rules *rules, const struct ab_subnetwork *subnetwork, uint32_t species)
{
    struct ab_dd *dd = &rules->dd;
    size_t count = 0;

    /* Whatever its rates read, they are never used. */
    if (ab_is_frozen(rules, subnetwork, species))
        return 0;
    for (uint32_t f = rules->first_function[species]; f < rules->first_function[species + 1]; f++) {
        uint32_t size = ab_dd_size(dd, subnetwork->functions[f]);
        if (ab_dd_ok(dd))
            dd->status =
                BASE_RESERVE(dd->ctx, rules->regulators, rules->regulator_capacity, count + size);
        for (uint32_t i = 0; i < size && ab_dd_ok(dd); i++)
            rules->regulators[count++] = rules->network->species_of[dd->nodes[dd->visited[i]].var];
    }
    dd->steps += 1 + count / READS_PER_STEP;
    return count;
}

void
ab_subnetwork_set(const struct ab_rules *rules, struct ab_subnetwork *subnetwork, uint32_t species,
                  uint32_t level)
{
    const struct ab_species *levels = &rules->network->species[species];

    memset(subnetwork->pattern + levels->first, '0', levels->max_level);
    memset(subnetwork->pattern + levels->first, '1', level);
}

static ab_set
substitute(struct ab_dd *dd, const char *pattern, ab_set function)
{
    for (uint32_t i = ab_dd_size(dd, function); i-- > 0 && ab_dd_ok(dd);) {
        uint32_t variable = dd->nodes[dd->visited[i]].var;
        if (pattern[variable] == '*')
            continue;
        function = ab_dd_cofactor(dd, function, variable, pattern[variable] == '1');
        i = ab_dd_size(dd, function);
        dd->steps += i / READS_PER_STEP;
    }
    dd->steps++;
    return function;
}

void
ab_subnetwork_substitute(struct ab_rules *rules, struct ab_subnetwork *subnetwork)
{
    for (uint32_t s = 0; s < rules->species_count; s++)
        for (uint32_t f = rules->first_function[s];
             f < rules->first_function[s + 1] && ab_is_member(rules, subnetwork, s); f++)
            subnetwork->functions[f] =
                substitute(&rules->dd, subnetwork->pattern, subnetwork->functions[f]);
}

void
ab_subnetwork_percolate(struct ab_rules *rules, struct ab_subnetwork *subnetwork)
{
    for (bool changed = true; changed && ab_dd_poll(&rules->dd);) {
        changed = false;
        for (uint32_t s = 0; s < rules->species_count; s++) {
            ab_set rule = subnetwork->functions[rules->first_function[s]];
            if (ab_is_member(rules, subnetwork, s) && rules->network->species[s].max_level == 1 &&
                rule <= AB_DD_TRUE) {
                ab_subnetwork_set(rules, subnetwork, s, rule == AB_DD_TRUE);
                changed = true;
            }
        }
        if (changed)
            ab_subnetwork_substitute(rules, subnetwork);
    }
}

uint32_t
ab_list_upstream(struct ab_rules *rules, const struct ab_subnetwork *subnetwork,
                 const bool *targets)
{
    uint32_t count = 0;

    for (uint32_t s = 0; s < rules->species_count; s++) {
        rules->seen[s] = targets[s] && ab_is_member(rules, subnetwork, s);
        if (rules->seen[s])
            rules->stack[count++] = s;
    }
    for (uint32_t next = 0; next < count; next++) {
        for (size_t i = ab_list_regulators(rules, subnetwork, rules->stack[next]); i-- > 0;) {
            uint32_t regulator = rules->regulators[i];
            if (!rules->seen[regulator])
                rules->stack[count++] = regulator;
            rules->seen[regulator] = true;
        }
    }
    return count;
}

void
ab_subnetwork_keep_upstream(struct ab_rules *rules, struct ab_subnetwork *subnetwork,
                            const bool *targets)
{
    const struct ab_species *species = rules->network->species;

    ab_list_upstream(rules, subnetwork, targets);
    for (uint32_t s = 0; s < rules->species_count; s++)
        if (!rules->seen[s] && ab_is_member(rules, subnetwork, s))
            memset(subnetwork->pattern + species[s].first, '-', species[s].max_level);
}

size_t
ab_subnetwork_key(struct ab_rules *rules, const struct ab_subnetwork *subnetwork)
{
    size_t length = 0;

    for (uint32_t s = 0; s < rules->species_count; s++) {
        if (!ab_is_member(rules, subnetwork, s))
            continue;
        rules->key[length++] = s;
        for (uint32_t f = rules->first_function[s]; f < rules->first_function[s + 1]; f++)
            rules->key[length++] = subnetwork->functions[f];
    }
    return length * sizeof *rules->key;
}

ab_status
ab_subnetwork_realise(ab_context *ctx, const ab_network *network, const char *pattern,
                      ab_network **out)
{
    char *values = base_copy(ctx, pattern, network->variable_count, 1);

    *out = NULL;
    if (values == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < network->variable_count; v++)
        if (values[v] == '-')
            values[v] = '0';
    ab_status status = ab_network_fix_pattern(ctx, network, values, out);
    base_free(values);
    return status;
}

static int
compare_nodes(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    return (a > b) - (a < b);
}

/* `images` has room for each node's literal, and a node's number is above its children's. */
static ab_literal
write_gates(struct ab_dd *dd, ab_set function, struct ab_circuit *circuit, ab_literal *images)
{
    uint32_t size = ab_dd_size(dd, function);

    if (size > 1)
        qsort(dd->visited, size, sizeof *dd->visited, compare_nodes);
    for (uint32_t i = 0; i < size; i++) {
        const struct ab_dd_node *node = &dd->nodes[dd->visited[i]];
        images[dd->visited[i]] =
            ab_choose(circuit, ab_read_variable(circuit, node->var),
                      ab_literal_image(images, node->high), ab_literal_image(images, node->low));
    }
    dd->steps += 2 * (uint64_t)size;
    return ab_dd_ok(dd) ? ab_literal_image(images, function) : AB_FALSE;
}

static void
write_rules(struct ab_rules *rules, const struct ab_subnetwork *subnetwork,
            struct ab_circuit *circuit, struct ab_variable *variables)
{
    const ab_network *network = rules->network;

    rules->images[0] = AB_FALSE;
    for (uint32_t v = 0; v < network->variable_count; v++) {
        uint32_t species = network->species_of[v];
        uint32_t function = rules->first_function[species] + v - network->species[species].first;
        ab_literal rule =
            subnetwork->pattern[v] == '*'
                ? write_gates(&rules->dd, subnetwork->functions[function], circuit, rules->images)
                : AB_FALSE;
        variables[v] = (struct ab_variable){.rule = rule,
                                            .target = rule,
                                            .fixed = -1,
                                            .threshold = network->variables[v].threshold};
    }
}

ab_status
ab_subnetwork_rewrite(struct ab_rules *rules, const struct ab_subnetwork *subnetwork,
                      ab_network **out)
{
    ab_context *ctx = rules->dd.ctx;
    ab_network given, view = *ab_network_as_given(rules->network, &given);
    struct ab_circuit circuit;

    *out = NULL;
    BASE_TRY(BASE_RESERVE(ctx, rules->images, rules->image_capacity, rules->dd.count));
    view.variables = BASE_NEW(ctx, struct ab_variable, view.variable_count);
    if (view.variables == NULL)
        return AB_ERR_NO_MEMORY;
    if (ab_circuit_init(ctx, &circuit, NULL) == AB_OK)
        write_rules(rules, subnetwork, &circuit, view.variables);
    view.logic = circuit.logic;
    view.rate_case_count = 0;
    view.origin = view.origin != NULL ? view.origin : (ab_network *)rules->network;
    ab_status status = circuit.status != AB_OK ? circuit.status : rules->dd.status;
    if (status == AB_OK)
        status = ab_subnetwork_realise(ctx, &view, subnetwork->pattern, out);
    ab_circuit_clear(&circuit);
    base_free(view.variables);
    return status;
}
