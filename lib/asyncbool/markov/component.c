#include "markov/component.h"

#include "markov/elimination.h"
#include "markov/refine.h"
#include "markov/tiling.h"

enum {
    SORT_FROM = 512, /* smaller components fit the first cache in any order */
    DIGIT_BITS = 8
};

/* Neighbours then sit near each other, and rows of like length too. Sets the array in use. */
static ab_status
sort_nodes(ab_context *ctx, uint32_t **nodes, uint32_t *spare, uint32_t count)
{
    uint32_t varying = ab_varying_bits(*nodes, count);

    while (varying != 0) {
        uint32_t next[(1 << DIGIT_BITS) + 1] = {0}, *from = *nodes, digits = (1 << DIGIT_BITS) - 1;
        int shift = __builtin_ctz(varying);
        for (uint32_t i = 0; i < count; i++)
            next[(from[i] >> shift & digits) + 1]++;
        for (uint32_t digit = 1; digit <= digits; digit++)
            next[digit] += next[digit - 1];
        for (uint32_t i = 0; i < count; i++) {
            spare[next[from[i] >> shift & digits]++] = from[i];
            BASE_TRY(ab_poll_rows(ctx, i));
        }
        *nodes = spare;
        spare = from;
        varying &= ~(digits << shift);
    }
    return AB_OK;
}

/* Each half ends with at least one row of padding, at which padding entries can point. */
static uint32_t
padded(uint32_t rows)
{
    return (rows / AB_SLICE + 1) * AB_SLICE;
}

static ab_status
split_by_parity(ab_context *ctx, struct ab_component *component, uint32_t size)
{
    const struct ab_block *block = component->block;
    uint32_t *nodes = (uint32_t *)component->solution, odd = 0;

    memcpy(nodes, component->nodes, size * sizeof *nodes);
    if (size >= SORT_FROM)
        BASE_TRY(sort_nodes(ctx, &nodes, nodes + size, size));
    for (uint32_t i = 0; i < size; i++)
        odd += ab_graph_parity(block->graph, nodes[i]);
    component->odd_start = padded(size - odd);
    component->rows = component->odd_start + padded(odd);

    uint32_t next[2] = {0, component->odd_start};
    for (uint32_t i = 0; i < size; i++) {
        component->nodes[next[ab_graph_parity(block->graph, nodes[i])]++] = nodes[i];
        BASE_TRY(ab_poll_rows(ctx, i));
    }
    while (next[0] < component->odd_start)
        component->nodes[next[0]++] = AB_NO_NODE;
    while (next[1] < component->rows)
        component->nodes[next[1]++] = AB_NO_NODE;
    return AB_OK;
}

static void
take_values(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    const struct ab_component *component = job;
    double *values = component->pass->values;

    (void)ctx;
    for (uint32_t row = first; row < end; row++) {
        uint32_t node = component->nodes[row];
        component->known[row] = node != AB_NO_NODE ? values[node] : 0;
        if (node != AB_NO_NODE)
            values[node] = ab_row_value(row);
    }
}

static void
return_values(const ab_context *ctx, void *job, uint32_t first, uint32_t end)
{
    const struct ab_component *component = job;

    (void)ctx;
    for (uint32_t row = first; row < end; row++)
        if (component->nodes[row] != AB_NO_NODE)
            component->pass->values[component->nodes[row]] = component->solution[row];
}

static ab_status
grow_arrays(ab_context *ctx, const struct ab_component *c, uint64_t rows)
{
    struct ab_scratch *scratch = c->solver->scratch;
    uint64_t edges = AB_SLICE * ((uint64_t)c->pass->chain->max_degree + 1);

    c->solver->rows = 0;
    if (!ab_scratch_take(ctx, &scratch[AB_SCRATCH_RATES], edges * sizeof *c->rates) ||
        !ab_scratch_take(ctx, &scratch[AB_SCRATCH_TARGETS], edges * sizeof *c->targets) ||
        !ab_scratch_take(ctx, &scratch[AB_SCRATCH_KNOWN], rows * sizeof *c->known) ||
        !ab_scratch_take(ctx, &scratch[AB_SCRATCH_OUTFLOW], rows * sizeof *c->outflow) ||
        !ab_scratch_take(ctx, &scratch[AB_SCRATCH_SOLUTION], rows * sizeof *c->solution) ||
        !ab_scratch_take(ctx, &scratch[AB_SCRATCH_NODES], rows * sizeof *c->nodes))
        return AB_ERR_NO_MEMORY;
    c->solver->rows = rows;
    return AB_OK;
}

static ab_status
take_arrays(ab_context *ctx, struct ab_component *component)
{
    const struct ab_scratch *scratch = component->solver->scratch;
    uint64_t rows = padded(component->rows) + AB_SLICE;

    if (rows > component->solver->rows)
        BASE_TRY(grow_arrays(ctx, component, rows));
    component->rates = scratch[AB_SCRATCH_RATES].data;
    component->targets = scratch[AB_SCRATCH_TARGETS].data;
    component->known = scratch[AB_SCRATCH_KNOWN].data;
    component->outflow = scratch[AB_SCRATCH_OUTFLOW].data;
    component->solution = scratch[AB_SCRATCH_SOLUTION].data;
    component->nodes = scratch[AB_SCRATCH_NODES].data;
    return AB_OK;
}

static ab_status
open_component(ab_context *ctx, struct ab_component *component, const uint32_t *entries,
               uint32_t size)
{
    bool large = size > component->pass->chain->dense_limit;

    component->rows = size;
    if (large)
        BASE_TRY(ab_choose_tiling(ctx, component, entries, size));
    BASE_TRY(take_arrays(ctx, component));

    for (uint32_t i = 0; i < size && component->tiling == NULL; i++)
        component->nodes[i] = entries[i] & component->block->node_mask;
    if (large)
        BASE_TRY(component->tiling != NULL ? ab_assign_tiles(ctx, component, entries, size)
                                           : split_by_parity(ctx, component, size));

    return ab_each_rows(ctx, component->rows, 3, take_values, component);
}

/* Members get their share too, which costs less than telling them apart; it is overwritten. */
static ab_status
push_on(ab_context *ctx, struct ab_component *component, struct ab_sum *visits)
{
    const struct ab_block *block = component->block;
    const ab_chain *chain = component->pass->chain;
    double *values = component->pass->values;

    for (uint32_t row = 0; row < component->rows; row++) {
        double time = component->solution[row];
        if (component->nodes[row] == AB_NO_NODE)
            continue;
        ab_sum_add(visits, component->outflow[row] * time);
        for (struct ab_edge edge = ab_inner_edges(block, component->nodes[row], !block->flips);
             component->tiling == NULL && ab_next_edge(&edge);)
            values[edge.target] += chain->unit ? time : ab_inner_rate(chain, block, &edge) * time;
        BASE_TRY(ab_poll_rows(ctx, row));
    }
    return component->tiling != NULL ? BASE_SIMD_PICK(ctx, ab_push_from_tiles)(ctx, component)
                                     : AB_OK;
}

/* Nothing to solve where a start does not reach. */
static bool
is_idle(const struct ab_pass *pass, const struct ab_block *block, const uint32_t *entries,
        uint32_t size)
{
    for (uint32_t i = 0; i < size; i++)
        if (pass->direction == AB_BACKWARD || pass->values[entries[i] & block->node_mask] != 0)
            return false;
    return true;
}

static ab_status
eliminate(ab_context *ctx, struct ab_component *component)
{
    double *matrix = ab_scratch_take(ctx, &component->solver->scratch[AB_SCRATCH_WORK],
                                     ab_elimination_bytes(component->rows));

    if (matrix == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(BASE_SIMD_PICK(ctx, ab_eliminate)(ctx, component, matrix, component->solution));
    return BASE_SIMD_PICK(ctx, ab_back_substitute)(ctx, component, matrix, component->solution);
}

ab_status
ab_solve_component(ab_context *ctx, const struct ab_pass *pass, const struct ab_block *block,
                   struct ab_solver *solver, const uint32_t *entries, uint32_t size,
                   struct ab_sum *visits)
{
    struct ab_component component = {.pass = pass, .block = block, .solver = solver, .size = size};

    if (!is_idle(pass, block, entries, size)) {
        BASE_TRY(open_component(ctx, &component, entries, size));
        BASE_TRY(size <= pass->chain->dense_limit ? eliminate(ctx, &component)
                                                  : ab_refine(ctx, &component));
        if (pass->direction == AB_FORWARD)
            BASE_TRY(push_on(ctx, &component, visits));
        BASE_TRY(ab_each_rows(ctx, component.rows, 2, return_values, &component));
    }
    return ab_poll_states(ctx, &solver->unpolled, size - 1);
}
