/* Which nodes of a succession diagram hold a subspace: the smallest one, and all above that. */
#include "base/memory.h"
#include "subspace/cubes.h"
#include "symbolic/succession.h"

enum {
    BRANCHES_PER_POLL = 1 << 16
};

struct ab_span
ab_branches_towards(const struct ab_succession *diagram, uint32_t node, const uint64_t *cube)
{
    struct ab_span span = {diagram->nodes[node].first_branch, diagram->nodes[node].branch_count};

    for (uint32_t i = 0; node == 0 && i < diagram->input_count; i++) {
        struct ab_span input = diagram->inputs[i];

        span.count /= input.count + 1;
        for (uint32_t v = input.first; v < input.first + input.count; v++)
            span.first += span.count * ab_state_bit(cube, v);
    }
    return span;
}

uint32_t
ab_succession_descend(const struct ab_succession *diagram, uint32_t node, const uint64_t *cube)
{
    for (struct ab_span left = ab_branches_towards(diagram, node, cube); left.count > 0;) {
        uint32_t target = diagram->branches.at[left.first++].target;

        left.count--;
        if (ab_cube_holds(ab_node_cube(diagram, target), cube, diagram->words)) {
            node = target;
            left = ab_branches_towards(diagram, node, cube);
        }
    }
    return node;
}

struct holders {
    const struct ab_succession *diagram;
    uint32_t *stack;
    uint32_t *seen; /* for each node: 1 more than the last node that it was tried with */
    uint64_t unpolled;
};

static ab_status
add_to_holders(ab_context *ctx, struct holders *h, uint32_t inner, double amount, double *sums)
{
    const struct ab_succession *diagram = h->diagram;
    const uint64_t *cube = ab_node_cube(diagram, inner);
    uint32_t depth = 0;

    for (h->stack[depth++] = 0; depth > 0;) {
        uint32_t node = h->stack[--depth];
        struct ab_span span = ab_branches_towards(diagram, node, cube);

        sums[node] += amount;
        for (uint32_t i = span.first; i < span.first + span.count; i++) {
            uint32_t target = diagram->branches.at[i].target;

            if (h->seen[target] != inner + 1 &&
                ab_cube_holds(ab_node_cube(diagram, target), cube, diagram->words))
                h->stack[depth++] = target;
            h->seen[target] = inner + 1;
        }
        h->unpolled += span.count + 1;
        if (h->unpolled >= BRANCHES_PER_POLL) {
            h->unpolled = 0;
            BASE_TRY(base_poll(ctx, 0));
        }
    }
    return AB_OK;
}

ab_status
ab_succession_accumulate(ab_context *ctx, const struct ab_succession *diagram, const double *own,
                         double *sums)
{
    uint32_t count = diagram->cubes.count;
    struct holders h = {diagram, BASE_NEW(ctx, uint32_t, count), BASE_NEW(ctx, uint32_t, count), 0};
    ab_status status = h.stack != NULL && h.seen != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t node = 0; node < count && status == AB_OK; node++)
        if (own[node] > 0)
            status = add_to_holders(ctx, &h, node, own[node], sums);
    base_free(h.stack);
    base_free(h.seen);
    return status;
}
