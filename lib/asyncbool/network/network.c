#include "network/network.h"

#include "base/memory.h"
#include "network/source.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

const char *
ab_sign_name(ab_sign sign)
{
    static const char *const names[] = {"0", "+", "-", "+-", "rate", "unknown"};
    return (unsigned)sign < BASE_LENGTH(names) ? names[sign] : NULL;
}

static void
free_dynamics(ab_network *network)
{
    base_free(network->variables);
    base_free(network->logic.gates);
    base_free(network->rate_cases);
    base_free(network->given.variables);
    base_free(network->given.logic.gates);
    base_free(network->given.rate_cases);
}

static void
free_description(ab_network *network)
{
    for (size_t s = 0; s < network->species_names.count; s++)
        base_free(network->species[s].label);
    if (network->names.names != network->species_names.names)
        base_names_clear(&network->names);
    base_names_clear(&network->species_names);
    base_names_clear(&network->display_names);
    base_free(network->species);
    base_free(network->species_of);
    base_free(network->mentions);
    base_free(network->metadata.document);
    base_free(network->metadata.positions);
    base_free(network->metadata.simulations);
    ab_start_free(network->declared_start);
    base_free(network->declared_outputs);
    ab_stored_clear(&network->stored);
}

void
ab_network_free(ab_network *network)
{
    while (network != NULL && base_release(network)) {
        ab_network *lender = network->origin != NULL ? network->origin : network->unedited;

        free_dynamics(network);
        if (lender == NULL)
            free_description(network);
        base_free(network);
        network = lender;
    }
}

size_t
ab_network_variable_count(const ab_network *network)
{
    return network != NULL ? network->variable_count : 0;
}

static bool
exists(const ab_network *network, size_t variable)
{
    return variable < ab_network_variable_count(network);
}

const char *
ab_network_variable_name(const ab_network *network, size_t variable)
{
    return exists(network, variable) ? network->names.names[variable] : NULL;
}

const char *
ab_network_species_name(const ab_network *network, size_t variable)
{
    return exists(network, variable) ? network->species_names.names[network->species_of[variable]]
                                     : NULL;
}

const char *
ab_network_display_name(const ab_network *network, size_t variable)
{
    if (!exists(network, variable))
        return NULL;
    uint32_t display = network->species[network->species_of[variable]].display;
    return display != BASE_NO_NAME ? network->display_names.names[display]
                                   : ab_network_species_name(network, variable);
}

const char *
ab_network_label(const ab_network *network, size_t variable)
{
    const char *label =
        exists(network, variable) ? network->species[network->species_of[variable]].label : NULL;

    return label != NULL ? label : ab_network_display_name(network, variable);
}

unsigned
ab_network_threshold(const ab_network *network, size_t variable)
{
    return exists(network, variable) ? network->variables[variable].threshold : 0;
}

unsigned
ab_network_max_level(const ab_network *network, size_t variable)
{
    return exists(network, variable) ? network->species[network->species_of[variable]].max_level
                                     : 0;
}

ab_status
ab_network_place(ab_context *ctx, ab_network *network, uint32_t species,
                 struct ab_position position)
{
    struct ab_position **positions = &network->metadata.positions;

    if (!position.known || !isfinite(position.x) || !isfinite(position.y))
        return AB_OK;
    if (*positions == NULL)
        *positions = BASE_NEW(ctx, struct ab_position, network->species_names.count);
    if (*positions == NULL)
        return AB_ERR_NO_MEMORY;
    (*positions)[species] = position;
    return AB_OK;
}

static const struct ab_position *
position_of(const ab_network *network, size_t variable)
{
    if (!exists(network, variable) || network->metadata.positions == NULL)
        return NULL;
    const struct ab_position *position =
        &network->metadata.positions[network->species_of[variable]];
    return position->known ? position : NULL;
}

double
ab_network_position_x(const ab_network *network, size_t variable)
{
    const struct ab_position *position = position_of(network, variable);

    return position != NULL ? position->x : NAN;
}

double
ab_network_position_y(const ab_network *network, size_t variable)
{
    const struct ab_position *position = position_of(network, variable);

    return position != NULL ? position->y : NAN;
}

int
ab_network_has_rates(const ab_network *network)
{
    return network != NULL && network->rate_case_count > 0;
}

int
ab_network_has_start(const ab_network *network)
{
    return network != NULL && network->declared_start != NULL;
}

int
ab_network_has_outputs(const ab_network *network)
{
    return network != NULL && network->declared_outputs != NULL;
}

double
ab_network_max_time(const ab_network *network)
{
    return network != NULL ? network->max_time : 0;
}

int
ab_network_is_input(const ab_network *network, size_t variable)
{
    if (!exists(network, variable))
        return 0;
    ab_literal rule = network->variables[variable].rule;
    const struct ab_gate *gate = &network->logic.gates[ab_literal_gate(rule)];
    return !ab_literal_negated(rule) && gate->kind == AB_GATE_VARIABLE && gate->left == variable;
}

bool
ab_species_is_input(const ab_network *network, const struct ab_species *species)
{
    bool any = false;

    for (uint32_t v = species->first; v < species->first + species->max_level; v++) {
        if (ab_network_is_input(network, v))
            any = true;
        else if (!network->variables[v].confined)
            return false;
    }
    return any;
}

bool
ab_species_may_take(const ab_network *network, const struct ab_species *species, uint32_t level)
{
    for (uint32_t k = 0; k < species->max_level; k++)
        if (ab_held_value(&network->variables[species->first + k]) == (k >= level))
            return false;
    return true;
}

int
ab_network_fixed_value(const ab_network *network, size_t variable)
{
    return exists(network, variable) ? network->variables[variable].fixed : -1;
}

static ab_status
find_displayed(ab_context *ctx, const ab_network *network, uint32_t display, uint32_t *species)
{
    char *const *names = network->species_names.names;

    for (uint32_t other = 0; other < network->species_names.count; other++) {
        if (network->species[other].display != display)
            continue;
        if (*species != BASE_NO_NAME)
            return base_fail(ctx, AB_ERR_ARGUMENT,
                             "'%s' is ambiguous: both %s and %s have that display name",
                             network->display_names.names[display], names[*species], names[other]);
        *species = other;
    }
    return AB_OK;
}

ab_status
ab_network_span(ab_context *ctx, const ab_network *network, const char *name, size_t length,
                struct ab_span *out)
{
    *out = (struct ab_span){base_names_find(&network->names, name, length), 1};
    if (out->first != BASE_NO_NAME)
        return AB_OK;

    uint32_t species = base_names_find(&network->species_names, name, length);
    uint32_t display = base_names_find(&network->display_names, name, length);
    if (species == BASE_NO_NAME && display != BASE_NO_NAME)
        BASE_TRY(find_displayed(ctx, network, display, &species));
    if (species != BASE_NO_NAME) {
        *out =
            (struct ab_span){network->species[species].first, network->species[species].max_level};
        return AB_OK;
    }
    struct base_hint hint = base_names_suggest(ctx, &network->display_names, name, length);
    if (hint.text[0] == '\0')
        hint = base_names_suggest(ctx, &network->species_names, name, length);
    return base_fail(ctx, AB_ERR_ARGUMENT, "there is no variable '%.*s'%s", ab_shown(length), name,
                     hint.text);
}

ab_status
ab_network_lookup(ab_context *ctx, const ab_network *network, const char *name, size_t *variable)
{
    struct ab_span span;

    BASE_ENTER(ctx, variable, network != NULL && name != NULL);
    BASE_TRY(ab_network_span(ctx, network, name, strlen(name), &span));
    *variable = span.first;
    return AB_OK;
}

/* Copies every literal that the network holds into `roots`, or back. */
static void
exchange_roots(ab_network *network, ab_literal *roots)
{
    size_t n = network->variable_count;

    for (size_t i = 0; i < 2 * n + network->rate_case_count; i++) {
        ab_literal *held = i < n       ? &network->variables[i].rule
                           : i < 2 * n ? &network->variables[i - n].target
                                       : &network->rate_cases[i - 2 * n].when;
        ab_literal other = roots[i];
        roots[i] = *held;
        *held = other;
    }
}

/* Renumbering makes no gates equal, so this need not look for them. */
static ab_status
copy_renumbered(ab_context *ctx, const struct ab_logic *from, const uint32_t *numbers,
                ab_literal *roots, size_t count, struct ab_logic *out)
{
    ab_literal *images = BASE_NEW(ctx, ab_literal, from->count);
    struct ab_cone cone = {0};
    ab_status status =
        images != NULL ? ab_cone_find(ctx, from, roots, count, &cone) : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = BASE_RESERVE(ctx, out->gates, out->capacity, cone.count + 1);
    if (status == AB_OK) {
        ab_cone_copy(from, &cone, images, out);
        for (size_t g = 1; g < out->count; g++)
            if (out->gates[g].kind == AB_GATE_VARIABLE)
                out->gates[g].left = numbers[out->gates[g].left];
        for (size_t i = 0; i < count; i++)
            roots[i] = ab_literal_image(images, roots[i]);
    }
    ab_cone_clear(&cone);
    base_free(images);
    return status;
}

static ab_status
copy_fixed(ab_context *ctx, const ab_network *network, const struct ab_logic *from,
           ab_literal *roots, size_t count, struct ab_logic *out)
{
    ab_literal *images = BASE_NEW(ctx, ab_literal, network->variable_count);
    struct ab_circuit circuit;

    if (images == NULL)
        return AB_ERR_NO_MEMORY;
    ab_circuit_init(ctx, &circuit, NULL);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        int fixed = network->variables[v].fixed;
        images[v] = fixed >= 0 ? (ab_literal)fixed : ab_read_variable(&circuit, v);
    }
    ab_status status = circuit.status;
    if (status == AB_OK)
        status = ab_circuit_import(&circuit, from, images, roots, count);
    *out = circuit.logic;
    circuit.logic.gates = NULL;
    ab_circuit_clear(&circuit);
    base_free(images);
    return status;
}

ab_status
ab_network_adopt_logic(ab_context *ctx, ab_network *network, const struct ab_logic *from,
                       const uint32_t *numbers)
{
    size_t count = 2 * (size_t)network->variable_count + network->rate_case_count;
    ab_literal *roots = BASE_NEW(ctx, ab_literal, count);

    if (roots == NULL)
        return AB_ERR_NO_MEMORY;
    exchange_roots(network, roots);
    ab_status status = numbers != NULL
                           ? copy_renumbered(ctx, from, numbers, roots, count, &network->logic)
                           : copy_fixed(ctx, network, from, roots, count, &network->logic);
    exchange_roots(network, roots);
    base_free(roots);
    return status;
}

static int
compare_variables(const void *left, const void *right)
{
    uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;

    return (a > b) - (a < b);
}

static ab_status
list_regulators(ab_context *ctx, const ab_network *network, struct ab_cone *cone,
                struct ab_regulators *out)
{
    size_t count = 0, capacity = 0;

    BASE_TRY(BASE_RESERVE(ctx, out->variables, capacity, 4 * (size_t)network->variable_count + 1));
    for (uint32_t v = 0; v < network->variable_count; v++) {
        BASE_TRY(ab_cone_find(ctx, &network->logic, &network->variables[v].rule, 1, cone));
        for (size_t i = 0; i < cone->count; i++) {
            const struct ab_gate *gate = &network->logic.gates[cone->gates[i]];
            if (gate->kind != AB_GATE_VARIABLE)
                continue;
            BASE_TRY(BASE_RESERVE(ctx, out->variables, capacity, count + 1));
            out->variables[count++] = gate->left;
        }
        if (count > out->first[v])
            qsort(out->variables + out->first[v], count - out->first[v], sizeof *out->variables,
                  compare_variables);
        out->first[v + 1] = count;
    }
    return AB_OK;
}

ab_status
ab_regulators_find(ab_context *ctx, const ab_network *network, struct ab_regulators *out)
{
    struct ab_cone cone = {0};

    *out = (struct ab_regulators){BASE_NEW(ctx, size_t, network->variable_count + 1), NULL};
    ab_status status =
        out->first != NULL ? list_regulators(ctx, network, &cone, out) : AB_ERR_NO_MEMORY;
    ab_cone_clear(&cone);
    if (status != AB_OK)
        ab_regulators_clear(out);
    return status;
}

void
ab_regulators_clear(struct ab_regulators *regulators)
{
    base_free(regulators->first);
    base_free(regulators->variables);
    *regulators = (struct ab_regulators){0};
}

double
ab_network_time_tick(const ab_network *network)
{
    return network != NULL ? network->tick : 0;
}

ab_status
ab_network_outputs(ab_context *ctx, const ab_network *network, uint8_t *flags)
{
    struct ab_regulators regulators;

    BASE_REQUIRE(ctx, network != NULL && flags != NULL);
    if (network->declared_outputs != NULL) {
        for (uint32_t v = 0; v < network->variable_count; v++)
            flags[v] = network->declared_outputs[network->species_of[v]];
        return AB_OK;
    }
    /* A variable that others only wait for regulates none of them. */
    ab_network view;
    network = ab_network_as_given(network, &view);
    BASE_TRY(ab_regulators_find(ctx, network, &regulators));
    for (uint32_t v = 0; v < network->variable_count; v++)
        flags[v] = ab_network_can_change(network, v);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        for (size_t i = regulators.first[v]; i < regulators.first[v + 1]; i++) {
            uint32_t source = network->species_of[regulators.variables[i]];
            if (source != network->species_of[v])
                memset(flags + network->species[source].first, 0,
                       network->species[source].max_level);
        }
    }
    ab_regulators_clear(&regulators);
    return AB_OK;
}
