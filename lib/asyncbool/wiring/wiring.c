/* Exact signs, from a decision diagram of each rule over its own regulators. */
#include "wiring/wiring.h"

#include "base/memory.h"
#include "symbolic/dd.h"

#include <stdlib.h>

enum {
    STEPS_PER_RULE = 50000000
};

struct tracer {
    ab_context *ctx;
    const ab_network *network;
    enum ab_wiring_view view;
    ab_wiring *wiring;
    struct ab_dd dd;
    struct ab_cone cone;

    /* The gates of one rule, renumbered, so that it costs no more than its own size. */
    struct ab_logic local;
    ab_literal *images;

    /* The rule's regulators in the order in which it reads them, which suits its diagram. */
    uint32_t *regulators;
    uint32_t level_count;
    ab_set *sets; /* for each variable; AB_DD_FALSE unless it is a regulator */
};

static struct ab_span
span_of(const struct tracer *tracer, uint32_t variable)
{
    const struct ab_species *species =
        &tracer->network->species[tracer->network->species_of[variable]];

    return tracer->view == AB_WIRING_SPECIES ? (struct ab_span){species->first, species->max_level}
                                             : (struct ab_span){variable, 1};
}

static ab_status
add_wire(ab_context *ctx, ab_wiring *wiring, struct ab_wire wire)
{
    BASE_TRY(BASE_RESERVE(ctx, wiring->wires, wiring->capacity, wiring->count + 1));
    wiring->wires[wiring->count++] = wire;
    return AB_OK;
}

/* Reading a threshold as "on, with all below it" makes every assignment an admissible state. */
static void
add_regulator(struct tracer *tracer, uint32_t variable)
{
    struct ab_span span = span_of(tracer, variable);
    ab_set reached = AB_DD_TRUE;

    if (tracer->sets[variable] != AB_DD_FALSE)
        return;
    for (uint32_t v = span.first; v < span.first + span.count; v++) {
        reached = ab_dd_and(&tracer->dd, reached, ab_dd_variable(&tracer->dd, tracer->level_count));
        tracer->sets[v] = ab_dd_ok(&tracer->dd) ? reached : AB_DD_TRUE;
        tracer->regulators[tracer->level_count++] = v;
    }
}

static ab_status
isolate(struct tracer *tracer, ab_literal *roots, size_t count)
{
    const struct ab_logic *logic = &tracer->network->logic;

    while (tracer->level_count > 0)
        tracer->sets[tracer->regulators[--tracer->level_count]] = AB_DD_FALSE;
    BASE_TRY(ab_cone_find(tracer->ctx, logic, roots, count, &tracer->cone));
    ab_cone_copy(logic, &tracer->cone, tracer->images, &tracer->local);
    for (size_t g = 1; g < tracer->local.count; g++)
        if (tracer->local.gates[g].kind == AB_GATE_VARIABLE)
            add_regulator(tracer, tracer->local.gates[g].left);
    for (size_t i = 0; i < count; i++)
        roots[i] = ab_literal_image(tracer->images, roots[i]);
    return tracer->dd.status;
}

static ab_status
trace(struct tracer *tracer, struct ab_span target)
{
    struct ab_dd *dd = &tracer->dd;
    ab_literal roots[AB_MAX_LEVEL];
    ab_set functions[AB_MAX_LEVEL] = {0};
    uint32_t mark = ab_dd_mark(dd);

    for (uint32_t k = 0; k < target.count; k++) {
        const struct ab_variable *variable = &tracer->network->variables[target.first + k];
        roots[k] = tracer->view == AB_WIRING_SPECIES ? variable->target : variable->rule;
    }
    BASE_TRY(isolate(tracer, roots, target.count));
    ab_dd_resume(dd, dd->steps + STEPS_PER_RULE);
    ab_dd_from_logic(dd, &tracer->local, tracer->sets, roots, target.count, functions);
    for (uint32_t level = 0; level < tracer->level_count; level++) {
        unsigned influence = 0;
        for (uint32_t k = 0; k < target.count; k++)
            influence |= ab_dd_influence(dd, functions[k], level);
        BASE_TRY(add_wire(tracer->ctx, tracer->wiring,
                          (struct ab_wire){span_of(tracer, tracer->regulators[level]).first,
                                           target.first,
                                           ab_dd_ok(dd) ? (ab_sign)influence : AB_SIGN_UNKNOWN}));
        ab_dd_collect(dd, mark, functions, target.count);
    }
    ab_dd_resume(dd, UINT64_MAX);
    ab_dd_collect(dd, mark, functions, 0);
    return dd->status;
}

static int
compare_wires(const void *left, const void *right)
{
    const struct ab_wire *a = left, *b = right;

    if (a->target != b->target)
        return a->target < b->target ? -1 : 1;
    return (a->source > b->source) - (a->source < b->source);
}

static ab_sign
join_effects(ab_sign a, ab_sign b)
{
    if (a == AB_SIGN_UNKNOWN || b == AB_SIGN_UNKNOWN)
        return AB_SIGN_UNKNOWN;
    unsigned signs = ((unsigned)a | (unsigned)b) & AB_SIGN_BOTH;
    return signs != 0 ? (ab_sign)signs : BASE_MAX(a, b);
}

static void
merge_wires(ab_wiring *wiring)
{
    struct ab_wire *wires = wiring->wires;
    size_t kept = 0;

    if (wiring->count > 0)
        qsort(wires, wiring->count, sizeof *wires, compare_wires);
    for (size_t i = 0; i < wiring->count; i++) {
        if (kept > 0 && compare_wires(&wires[kept - 1], &wires[i]) == 0)
            wires[kept - 1].effect = join_effects(wires[kept - 1].effect, wires[i].effect);
        else
            wires[kept++] = wires[i];
    }
    wiring->count = kept;
}

static ab_status
trace_all(struct tracer *tracer)
{
    const ab_network *network = tracer->network;

    if (tracer->wiring == NULL || tracer->local.gates == NULL || tracer->images == NULL ||
        tracer->regulators == NULL || tracer->sets == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_dd_open(tracer->ctx, network->variable_count, &tracer->dd));
    base_stage(tracer->ctx, "deriving signs", network->variable_count);
    for (uint32_t v = 0; v < network->variable_count; v += span_of(tracer, v).count) {
        BASE_TRY(trace(tracer, span_of(tracer, v)));
        BASE_TRY(base_poll(tracer->ctx, span_of(tracer, v).count));
    }
    merge_wires(tracer->wiring);
    return AB_OK;
}

ab_status
ab_wiring_derive(ab_context *ctx, const ab_network *network, enum ab_wiring_view view,
                 ab_wiring **out)
{
    struct tracer tracer = {
        .ctx = ctx,
        .network = network,
        .view = view,
        .wiring = BASE_NEW(ctx, ab_wiring, 1),
        .local.gates = BASE_NEW(ctx, struct ab_gate, network->logic.count),
        .images = BASE_NEW(ctx, ab_literal, network->logic.count),
        .regulators = BASE_NEW(ctx, uint32_t, network->variable_count),
        .sets = BASE_NEW(ctx, ab_set, network->variable_count),
    };
    ab_status status = trace_all(&tracer);

    *out = status == AB_OK ? tracer.wiring : NULL;
    if (status != AB_OK)
        ab_wiring_free(tracer.wiring);
    ab_dd_close(&tracer.dd);
    ab_cone_clear(&tracer.cone);
    base_free(tracer.local.gates);
    base_free(tracer.images);
    base_free(tracer.regulators);
    base_free(tracer.sets);
    return status;
}

static ab_status
add_rate_readers(ab_context *ctx, const ab_network *network, uint32_t target, struct ab_rate rate,
                 struct ab_cone *cone, ab_wiring *wiring)
{
    for (uint32_t i = rate.first; i < rate.first + rate.count; i++) {
        BASE_TRY(ab_cone_find(ctx, &network->logic, &network->rate_cases[i].when, 1, cone));
        for (size_t j = 0; j < cone->count; j++) {
            const struct ab_gate *gate = &network->logic.gates[cone->gates[j]];
            if (gate->kind != AB_GATE_VARIABLE)
                continue;
            uint32_t source = network->species[network->species_of[gate->left]].first;
            BASE_TRY(add_wire(ctx, wiring, (struct ab_wire){source, target, AB_SIGN_RATE}));
        }
    }
    return AB_OK;
}

static struct ab_wire
wire_of(const ab_network *network, const struct ab_mention *mention)
{
    return (struct ab_wire){network->species[mention->source].first,
                            network->species[mention->target].first, AB_SIGN_NONE};
}

static ab_status
add_unread(ab_context *ctx, const ab_network *network, ab_wiring *wiring)
{
    struct ab_cone cone = {0};
    ab_status status = AB_OK;

    for (size_t i = 0; status == AB_OK && i < 2 * network->species_names.count; i++) {
        uint32_t first = network->species[i / 2].first;
        if (network->variables[first].fixed < 0)
            status = add_rate_readers(ctx, network, first, network->variables[first].rates[i % 2],
                                      &cone, wiring);
    }
    for (size_t i = 0; status == AB_OK && i < network->mention_count; i++) {
        struct ab_wire wire = wire_of(network, &network->mentions[i]);
        if (network->variables[wire.source].fixed < 0 && network->variables[wire.target].fixed < 0)
            status = add_wire(ctx, wiring, wire);
    }
    ab_cone_clear(&cone);
    merge_wires(wiring);
    return status;
}

static ab_status
check_declared_signs(ab_context *ctx, const ab_network *network, const ab_wiring *wiring)
{
    for (size_t i = 0; i < network->mention_count && wiring->count > 0; i++) {
        const struct ab_mention *mention = &network->mentions[i];
        struct ab_wire key = wire_of(network, mention);
        const struct ab_wire *wire =
            bsearch(&key, wiring->wires, wiring->count, sizeof key, compare_wires);
        ab_sign opposite = mention->sign > 0 ? AB_SIGN_NEGATIVE : AB_SIGN_POSITIVE;

        if (mention->sign == 0 || wire == NULL ||
            (wire->effect != opposite && wire->effect != AB_SIGN_BOTH))
            continue;
        BASE_TRY(base_warn(
            ctx, "the model declares that %s %s %s, but by the rule it can %s it",
            ab_network_label(network, key.source), mention->sign > 0 ? "activates" : "inhibits",
            ab_network_label(network, key.target), mention->sign > 0 ? "inhibit" : "activate"));
    }
    return AB_OK;
}

ab_status
ab_wiring_find(ab_context *ctx, const ab_network *network, ab_wiring **out)
{
    ab_wiring *wiring;
    ab_network view;

    BASE_ENTER(ctx, out, network != NULL);
    network = ab_network_as_given(network, &view);
    BASE_TRY(ab_wiring_derive(ctx, network, AB_WIRING_SPECIES, &wiring));
    ab_status status = add_unread(ctx, network, wiring);
    if (status == AB_OK)
        status = check_declared_signs(ctx, network, wiring);
    if (status == AB_OK)
        *out = wiring;
    else
        ab_wiring_free(wiring);
    return status;
}

void
ab_wiring_free(ab_wiring *wiring)
{
    if (wiring != NULL)
        base_free(wiring->wires);
    base_free(wiring);
}

size_t
ab_wiring_count(const ab_wiring *wiring)
{
    return wiring != NULL ? wiring->count : 0;
}

size_t
ab_wiring_source(const ab_wiring *wiring, size_t index)
{
    return index < ab_wiring_count(wiring) ? wiring->wires[index].source : SIZE_MAX;
}

size_t
ab_wiring_target(const ab_wiring *wiring, size_t index)
{
    return index < ab_wiring_count(wiring) ? wiring->wires[index].target : SIZE_MAX;
}

ab_sign
ab_wiring_sign(const ab_wiring *wiring, size_t index)
{
    return index < ab_wiring_count(wiring) ? wiring->wires[index].effect : AB_SIGN_NONE;
}
