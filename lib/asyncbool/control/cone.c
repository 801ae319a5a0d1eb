#include "control/cone.h"

#include "base/memory.h"
#include "network/start.h"
#include "symbolic/tighten.h"

#include <math.h>

enum {
    COST_ROUNDS = 4 /* how many rules upstream a cost looks */
};

#define HIGHEST_COST 1e9F

/* Numbers the free variables, whole species at a time. `images` has their literals. */
static void
add_species(const ab_network *network, uint32_t variable, ab_literal *images,
            struct ab_control_cone *cone)
{
    const struct ab_species *species = &network->species[network->species_of[variable]];

    if (images[variable] != AB_FALSE || network->variables[variable].fixed >= 0)
        return;
    for (uint32_t k = 0; k < species->max_level; k++) {
        images[species->first + k] = ab_read_variable(&cone->circuit, cone->count++);
        cone->variables[cone->count] =
            (struct ab_control_variable){.number = species->first + k, .threshold = k + 1};
    }
}

/* A search in breadth, so that the variables nearest the phenotype come first. */
static ab_status
number_variables(ab_context *ctx, const struct ab_screen_setup *setup, ab_literal *images,
                 struct ab_control_cone *cone)
{
    const struct ab_logic *logic = &setup->phenotypes.circuit.logic;
    struct ab_cone below = {0};
    ab_status status = AB_OK;

    for (uint32_t g = 0; g <= cone->count && status == AB_OK; g++) {
        ab_literal root = g == 0 ? setup->phenotypes.literals[0]
                                 : setup->network->variables[cone->variables[g].number].rule;
        status = ab_cone_find(ctx, logic, &root, 1, &below);
        for (size_t i = 0; i < below.count && status == AB_OK; i++)
            if (logic->gates[below.gates[i]].kind == AB_GATE_VARIABLE)
                add_species(setup->network, logic->gates[below.gates[i]].left, images, cone);
        status = status == AB_OK ? cone->circuit.status : status;
    }
    ab_cone_clear(&below);
    return status;
}

static ab_status
import_rules(ab_context *ctx, const struct ab_screen_setup *setup, const ab_literal *images,
             struct ab_control_cone *cone)
{
    size_t count = (size_t)cone->count + 1;
    ab_literal *roots = BASE_NEW(ctx, ab_literal, count);
    struct ab_circuit tight;

    if (roots == NULL)
        return AB_ERR_NO_MEMORY;
    roots[0] = setup->phenotypes.literals[0];
    for (uint32_t g = 1; g <= cone->count; g++)
        roots[g] = setup->network->variables[cone->variables[g].number].rule;
    ab_status status = ab_circuit_init(ctx, &tight, &setup->phenotypes.circuit.logic);
    if (status == AB_OK)
        status = ab_circuit_tighten(&tight, roots, count);
    if (status == AB_OK)
        status = ab_circuit_import(&cone->circuit, &tight.logic, images, roots, count);
    ab_circuit_clear(&tight);
    cone->phenotype = roots[0];
    for (uint32_t g = 1; g <= cone->count; g++) {
        cone->variables[g].rule = roots[g];
        if (cone->variables[g].threshold > 1)
            cone->variables[g].out_of_order = ab_and(&cone->circuit, 2 * g, ab_not(2 * (g - 1)));
    }
    base_free(roots);
    return status == AB_OK ? cone->circuit.status : status;
}

static bool
is_free_in(const ab_network *network, const struct ab_start_group *group, uint32_t column)
{
    if (network->variables[group->variables[column]].threshold > 0)
        return false;
    if (group->width == 1)
        return ab_group_column(group, 0) == '*';
    for (uint32_t row = 0; row < group->row_count; row++)
        if (group->rows[(size_t)row * group->width + column] != '*')
            return false;
    return true;
}

static void
read_start(const ab_network *network, const ab_start *start, const ab_literal *images,
           struct ab_control_cone *cone)
{
    cone->starts_free = true;
    for (size_t i = 0; i < start->group_count; i++) {
        const struct ab_start_group *group = &start->groups[i];

        for (uint32_t column = 0; column < group->width; column++) {
            ab_literal own = images[group->variables[column]];
            ab_literal *rule = &cone->variables[ab_literal_gate(own)].rule;
            char value = ab_group_column(group, column);

            if (own != AB_FALSE && *rule == own && value != '*')
                *rule = value == '1' ? AB_TRUE : AB_FALSE;
            else if (own != AB_FALSE)
                cone->starts_free &= is_free_in(network, group, column);
        }
    }
}

static ab_status
order_menu(ab_context *ctx, const ab_network *network, const ab_literal *images,
           struct ab_menu *menu, struct ab_control_cone *cone)
{
    struct ab_hold *given = base_copy(ctx, menu->holds, menu->count, sizeof *given);

    cone->hold_gates = BASE_NEW(ctx, uint32_t, menu->count);
    for (uint32_t h = (uint32_t)menu->count; given != NULL && h-- > 0;) {
        uint32_t g = ab_literal_gate(images[network->species[given[h].species].first]);
        cone->variables[g].first_hold = h;
        cone->variables[g].hold_count++;
    }
    bool made = given != NULL && cone->hold_gates != NULL;
    menu->count = 0;
    for (uint32_t g = 1; made && g <= cone->count; g++) {
        struct ab_control_variable *variable = &cone->variables[g];

        if (variable->threshold > 1)
            variable->hold_count = variable[-1].hold_count;
        for (uint32_t i = 0; variable->threshold == 1 && i < variable->hold_count; i++) {
            cone->hold_gates[menu->count] = g;
            menu->holds[menu->count++] = given[variable->first_hold + i];
        }
        variable->first_hold = (uint32_t)menu->count - variable->hold_count;
    }
    base_free(given);
    return made ? AB_OK : AB_ERR_NO_MEMORY;
}

static ab_status
list_readers(ab_context *ctx, struct ab_control_cone *cone)
{
    uint32_t gates = (uint32_t)cone->circuit.logic.count, operands[2];

    cone->first_reader = BASE_NEW(ctx, uint32_t, (uint64_t)gates + 1);
    cone->readers = BASE_NEW(ctx, uint32_t, 2 * (uint64_t)gates);
    if (cone->first_reader == NULL || cone->readers == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t g = 1; g < gates; g++)
        for (unsigned i = ab_control_operands(cone, g, operands); i-- > 0;)
            cone->first_reader[operands[i]]++;
    for (uint32_t g = 0; g < gates; g++)
        cone->first_reader[g + 1] += cone->first_reader[g];
    for (uint32_t g = gates; g-- > 1;)
        for (unsigned i = ab_control_operands(cone, g, operands); i-- > 0;)
            cone->readers[--cone->first_reader[operands[i]]] = g;
    return AB_OK;
}

static float
cost_of(const struct ab_control_cone *cone, ab_literal literal)
{
    uint32_t g = ab_literal_gate(literal);
    const struct ab_gate *gate = &cone->circuit.logic.gates[g];
    const float *costs = cone->costs;
    bool negated = ab_literal_negated(literal);

    if (g <= cone->count)
        return 1 +
               (cone->variables[g].rule != 2 * g ? costs[cone->variables[g].rule ^ negated] : 0);
    if (gate->kind == AB_GATE_XOR)
        return fminf(costs[gate->left] + costs[gate->right ^ !negated],
                     costs[ab_not(gate->left)] + costs[gate->right ^ negated]);
    return negated ? fminf(costs[ab_not(gate->left)], costs[ab_not(gate->right)])
                   : costs[gate->left] + costs[gate->right];
}

static ab_status
find_costs(ab_context *ctx, struct ab_control_cone *cone)
{
    size_t literals = 2 * cone->circuit.logic.count;

    cone->costs = BASE_NEW(ctx, float, literals);
    if (cone->costs == NULL)
        return AB_ERR_NO_MEMORY;
    for (unsigned round = 0; round < COST_ROUNDS; round++) {
        for (ab_literal literal = 2; literal < literals; literal++)
            cone->costs[literal] = fminf(cost_of(cone, literal), HIGHEST_COST);
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

static ab_status
fill(ab_context *ctx, const struct ab_screen_setup *setup, ab_literal *images, struct ab_menu *menu,
     struct ab_control_cone *cone)
{
    BASE_TRY(ab_circuit_init(ctx, &cone->circuit, NULL));
    BASE_TRY(number_variables(ctx, setup, images, cone));
    BASE_TRY(import_rules(ctx, setup, images, cone));
    read_start(setup->network, setup->options->start, images, cone);
    BASE_TRY(order_menu(ctx, setup->network, images, menu, cone));
    BASE_TRY(list_readers(ctx, cone));
    return find_costs(ctx, cone);
}

ab_status
ab_control_cone_make(ab_context *ctx, const struct ab_screen_setup *setup, struct ab_menu *menu,
                     struct ab_control_cone *cone)
{
    uint64_t variables = setup->network->variable_count;
    ab_literal *images = BASE_NEW(ctx, ab_literal, variables);

    *cone = (struct ab_control_cone){
        .menu = menu, .variables = BASE_NEW(ctx, struct ab_control_variable, variables + 1)};
    ab_status status = images != NULL && cone->variables != NULL
                           ? fill(ctx, setup, images, menu, cone)
                           : AB_ERR_NO_MEMORY;
    base_free(images);
    return status;
}

void
ab_control_cone_clear(struct ab_control_cone *cone)
{
    ab_circuit_clear(&cone->circuit);
    base_free(cone->variables);
    base_free(cone->hold_gates);
    base_free(cone->first_reader);
    base_free(cone->readers);
    base_free(cone->costs);
}
