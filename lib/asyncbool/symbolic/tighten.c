/* Each expression goes through its decision diagram, with the variables in the order read. */
#include "symbolic/tighten.h"

#include "base/memory.h"
#include "base/sort.h"
#include "symbolic/dd.h"

enum {
    MOST_READ = 256, /* variables of one expression */

    /* For each gate of the expression. */
    STEPS_PER_GATE = 64,
    NODES_PER_GATE = 2
};

struct tightening {
    struct ab_circuit *circuit;
    struct ab_dd dd;
    struct ab_cone cone;
    uint8_t *signs; /* for each given gate: 1 if it is read plainly, plus 2 if negated */
    ab_set *sets;   /* for each given gate */
    ab_literal variables[MOST_READ];
    uint64_t *nodes;
    ab_literal *images; /* for each node */
    size_t node_capacity, image_capacity;
};

static inline void
pass_signs(uint8_t *signs, ab_literal literal, unsigned from)
{
    signs[ab_literal_gate(literal)] |=
        ab_literal_negated(literal) ? (from & 1) << 1 | from >> 1 : from;
}

static bool
should_rewrite(struct tightening *t, ab_literal root)
{
    size_t read = 0;
    bool both_ways = false;

    pass_signs(t->signs, root, 1);
    for (size_t i = t->cone.count; i-- > 0;) {
        const struct ab_gate *gate = &t->circuit->logic.gates[t->cone.gates[i]];
        unsigned signs = gate->kind == AB_GATE_XOR ? 3 : t->signs[t->cone.gates[i]];

        t->signs[t->cone.gates[i]] = 0;
        if (ab_has_operands(gate)) {
            pass_signs(t->signs, gate->left, signs);
            pass_signs(t->signs, gate->right, signs);
        } else {
            read++;
            both_ways |= signs == 3;
        }
    }
    return both_ways && read <= MOST_READ;
}

static ab_set
make_diagram(struct tightening *t, ab_literal root)
{
    struct ab_dd *dd = &t->dd;
    uint32_t read = 0;

    for (size_t i = 0; i < t->cone.count; i++) {
        uint32_t g = t->cone.gates[i];
        const struct ab_gate *gate = &t->circuit->logic.gates[g];

        if (ab_has_operands(gate)) {
            ab_set left = ab_literal_image(t->sets, gate->left);
            ab_set right = ab_literal_image(t->sets, gate->right);
            t->sets[g] = gate->kind == AB_GATE_AND ? ab_dd_and(dd, left, right)
                                                   : ab_dd_equal(dd, left, ab_dd_not(right));
        } else {
            t->variables[read] = 2 * g;
            t->sets[g] = ab_dd_variable(dd, read++);
        }
    }
    return ab_literal_image(t->sets, root);
}

/* A node is true where both its children are, whatever its variable. */
static ab_literal
write_node(struct tightening *t, struct ab_dd_node node)
{
    struct ab_circuit *circuit = t->circuit;
    ab_set both = ab_dd_and(&t->dd, node.low, node.high);
    ab_literal low = ab_literal_image(t->images, node.low);
    ab_literal high = ab_literal_image(t->images, node.high), on = t->variables[node.var];

    if (both == node.low)
        return ab_or(circuit, low, ab_and(circuit, on, high));
    if (both == node.high)
        return ab_or(circuit, high, ab_and(circuit, ab_not(on), low));
    if (node.low == ab_dd_not(node.high))
        return ab_xor(circuit, on, low);
    ab_literal chosen = ab_choose(circuit, on, high, low);
    return both == AB_DD_FALSE ? chosen : ab_or(circuit, chosen, ab_and(circuit, low, high));
}

static ab_status
rewrite(struct tightening *t, ab_literal *root)
{
    struct ab_dd *dd = &t->dd;

    ab_dd_resume(dd, dd->steps + STEPS_PER_GATE * (uint64_t)t->cone.count);
    ab_set set = make_diagram(t, *root);
    uint32_t size = ab_dd_size(dd, set);
    if (ab_dd_resume(dd, UINT64_MAX) || !ab_dd_ok(dd) || size > NODES_PER_GATE * t->cone.count)
        return dd->status;

    BASE_TRY(BASE_RESERVE(dd->ctx, t->nodes, t->node_capacity, size));
    BASE_TRY(BASE_RESERVE(dd->ctx, t->images, t->image_capacity, dd->count));
    for (uint32_t i = 0; i < size; i++)
        t->nodes[i] = dd->visited[i];
    base_sort_words(t->nodes, size);
    for (uint32_t i = 0; i < size; i++)
        t->images[t->nodes[i]] = write_node(t, dd->nodes[t->nodes[i]]);
    *root = ab_literal_image(t->images, set);
    return ab_dd_ok(dd) ? t->circuit->status : dd->status;
}

static ab_status
tighten(struct tightening *t, ab_literal *root)
{
    ab_context *ctx = t->circuit->ctx;

    BASE_TRY(ab_cone_find(ctx, &t->circuit->logic, root, 1, &t->cone));
    if (!should_rewrite(t, *root))
        return AB_OK;
    if (t->dd.ctx == NULL)
        BASE_TRY(ab_dd_open(ctx, MOST_READ, &t->dd));
    ab_dd_collect(&t->dd, 1, NULL, 0);
    return rewrite(t, root);
}

ab_status
ab_circuit_tighten(struct ab_circuit *circuit, ab_literal *roots, size_t count)
{
    struct tightening t = {.circuit = circuit,
                           .signs = BASE_NEW(circuit->ctx, uint8_t, circuit->logic.count),
                           .sets = BASE_NEW(circuit->ctx, ab_set, circuit->logic.count)};
    ab_status status = t.signs != NULL && t.sets != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (size_t i = 0; i < count && status == AB_OK; i++)
        status = tighten(&t, &roots[i]);
    ab_dd_close(&t.dd);
    ab_cone_clear(&t.cone);
    base_free(t.signs);
    base_free(t.sets);
    base_free(t.nodes);
    base_free(t.images);
    return status;
}
