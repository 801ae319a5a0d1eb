/*
 * A shorter way to write out a rule whose gates are read many times, such as a majority.
 *
 * Each level of the rule's decision diagram is a matrix, which says under what condition each node
 * leads to each of the next. Multiplied in pairs, then pairs of pairs, the matrices give a formula
 * of about (2 w)^log(n) names for n levels of width w, where the gates may give 2^n.
 */
#include "formats/writer.h"

#include "base/memory.h"
#include "symbolic/dd.h"

enum {
    MAX_STEPS = 1000000,
    MAX_WIDTH = 128,
    MAX_ENTRIES = 1 << 18 /* of all levels together */
};

struct matrix {
    ab_literal *entries; /* by row */
    uint32_t rows, columns;
};

/* The nodes that cross one level, other than the empty set. */
struct layer {
    ab_set sets[MAX_WIDTH];
    uint32_t count;
};

struct balancer {
    struct ab_circuit *circuit;
    struct ab_dd dd;
    ab_set *sets;       /* for each variable */
    ab_literal *tested; /* for each level */
    struct matrix *matrices;
    uint32_t level_count;
};

static ab_status
new_matrix(ab_context *ctx, uint32_t rows, uint32_t columns, struct matrix *out)
{
    *out = (struct matrix){BASE_NEW(ctx, ab_literal, (uint64_t)rows * columns), rows, columns};
    return out->entries != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

/* The set's place in the layer, which gains it if it is new; MAX_WIDTH if there is no room. */
static uint32_t
place_of(struct layer *layer, ab_set set)
{
    uint32_t place = 0;

    while (place < layer->count && layer->sets[place] != set)
        place++;
    if (place == layer->count && place < MAX_WIDTH)
        layer->sets[layer->count++] = set;
    return place;
}

static ab_set
follow(const struct ab_dd *dd, ab_set set, uint32_t level, bool value)
{
    return ab_dd_top_var(dd->nodes, set) == level ? ab_dd_child(dd->nodes, set, value) : set;
}

/* Makes one level's matrix, and moves the layer below it. False if that is too wide. */
static bool
cross_level(struct balancer *b, uint32_t level, struct layer *layer)
{
    struct matrix *matrix = &b->matrices[level];
    struct layer next = {.count = 0};
    uint32_t places[2 * MAX_WIDTH];

    for (uint32_t i = 0; i < 2 * layer->count; i++) {
        ab_set child = follow(&b->dd, layer->sets[i / 2], level, i % 2);
        places[i] = child != AB_DD_FALSE ? place_of(&next, child) : UINT32_MAX;
        if (places[i] == MAX_WIDTH)
            return false;
    }
    if (b->circuit->status == AB_OK)
        b->circuit->status = new_matrix(b->circuit->ctx, layer->count, next.count, matrix);
    if (b->circuit->status != AB_OK)
        return false;
    for (uint32_t i = 0; i < 2 * layer->count; i++) {
        if (places[i] == UINT32_MAX)
            continue;
        ab_literal *entry = &matrix->entries[i / 2 * next.count + places[i]];
        *entry = ab_or(b->circuit, *entry, b->tested[level] ^ (i % 2 == 0));
    }
    *layer = next;
    return true;
}

/* Replaces `left` by its product with `right`. */
static ab_status
multiply(struct ab_circuit *circuit, struct matrix *left, const struct matrix *right)
{
    struct matrix product;

    BASE_TRY(new_matrix(circuit->ctx, left->rows, right->columns, &product));
    for (size_t i = 0; i < (size_t)left->rows * left->columns; i++) {
        ab_literal *row = product.entries + i / left->columns * right->columns;
        const ab_literal *onward = right->entries + i % left->columns * right->columns;
        for (uint32_t j = 0; left->entries[i] != AB_FALSE && j < right->columns; j++)
            row[j] = ab_or(circuit, row[j], ab_and(circuit, left->entries[i], onward[j]));
    }
    base_free(left->entries);
    *left = product;
    return circuit->status;
}

/* The levels are the regulators, in the order in which the rule reads them. */
static ab_status
balance(struct balancer *b, const struct ab_cone *cone, ab_literal *literal)
{
    const struct ab_logic *logic = &b->circuit->logic;
    struct layer layer = {.count = 1};
    size_t entries = 0;

    BASE_TRY(ab_dd_open(b->circuit->ctx, (uint32_t)cone->count, &b->dd));
    for (size_t i = 0; i < cone->count; i++) {
        const struct ab_gate *gate = &logic->gates[cone->gates[i]];
        if (gate->kind == AB_GATE_VARIABLE) {
            b->sets[gate->left] = ab_dd_variable(&b->dd, b->level_count);
            b->tested[b->level_count++] = 2 * cone->gates[i];
        }
    }
    ab_dd_resume(&b->dd, MAX_STEPS);
    ab_dd_from_logic(&b->dd, logic, b->sets, literal, 1, layer.sets);
    if (ab_dd_resume(&b->dd, UINT64_MAX) || !ab_dd_ok(&b->dd))
        return b->dd.status;
    if (layer.sets[0] == AB_DD_FALSE) {
        *literal = AB_FALSE;
        return AB_OK;
    }
    for (uint32_t level = 0; level < b->level_count; level++) {
        if (entries > MAX_ENTRIES || !cross_level(b, level, &layer))
            return b->circuit->status;
        entries += (size_t)b->matrices[level].rows * b->matrices[level].columns;
    }
    for (uint32_t stride = 1; stride < b->level_count; stride *= 2)
        for (uint32_t level = 0; level + stride < b->level_count; level += 2 * stride)
            BASE_TRY(multiply(b->circuit, &b->matrices[level], &b->matrices[level + stride]));
    *literal = b->matrices[0].entries[0];
    return AB_OK;
}

ab_status
ab_balance(struct ab_circuit *circuit, uint32_t variable_count, const struct ab_cone *cone,
           ab_literal *literal)
{
    ab_context *ctx = circuit->ctx;
    struct balancer b = {.circuit = circuit,
                         .sets = BASE_NEW(ctx, ab_set, variable_count),
                         .tested = BASE_NEW(ctx, ab_literal, cone->count),
                         .matrices = BASE_NEW(ctx, struct matrix, cone->count)};
    ab_status status = b.sets != NULL && b.tested != NULL && b.matrices != NULL
                           ? balance(&b, cone, literal)
                           : AB_ERR_NO_MEMORY;

    for (uint32_t level = 0; b.matrices != NULL && level < b.level_count; level++)
        base_free(b.matrices[level].entries);
    ab_dd_close(&b.dd);
    base_free(b.sets);
    base_free(b.tested);
    base_free(b.matrices);
    return status;
}
