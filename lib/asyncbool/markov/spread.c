#include "markov/spread.h"

#include "base/memory.h"
#include "graph/reached.h"

/* A row of a group, over node bits. */
struct cube {
    uint32_t care, ones;
};

static struct cube
row_cube(const struct ab_run *run, const struct ab_start_group *group, uint32_t row)
{
    const char *digits = group->rows + (size_t)row * group->width;
    struct cube cube = {0, 0};

    for (uint32_t i = 0; i < group->width; i++) {
        cube.care |= digits[i] != '*' ? run->node_bit[group->variables[i]] : 0;
        cube.ones |= digits[i] == '1' ? run->node_bit[group->variables[i]] : 0;
    }
    return cube;
}

/* The number of admissible values of the bits in `over` that fit a cube. */
static double
count_fitting(const struct ab_layout *layout, uint32_t over, struct cube cube)
{
    double count = 1;

    for (unsigned bit = 0, width; bit < layout->bits; bit += width) {
        unsigned fitting = 0;
        for (width = 1; layout->stacked >> (bit + width) & 1;)
            width++;
        uint32_t own = ((1U << width) - 1) << bit;
        for (unsigned level = 0; level <= width; level++)
            fitting += (((((1U << level) - 1) << bit) ^ cube.ones) & cube.care & own) == 0;
        count *= over & own ? fitting : 1;
    }
    return count;
}

static uint32_t
group_bits(const struct ab_run *run, const struct ab_start_group *group)
{
    uint32_t bits = 0;

    for (uint32_t i = 0; i < group->width; i++)
        bits |= run->node_bit[group->variables[i]];
    return bits;
}

/* Groups of one variable make a product, which doubles in length with each bit. */
static ab_status
spread_independent(ab_context *ctx, const struct ab_run *run, const ab_start *start, double *values)
{
    double factor[AB_NODE_BITS][2] = {{0}};
    uint32_t grouped = 0, single = 0;

    for (size_t g = 0; g < start->group_count; g++) {
        const struct ab_start_group *group = &start->groups[g];
        uint32_t bits = group_bits(run, group);
        grouped |= bits;
        single |= group->width == 1 ? bits : 0;
        for (uint32_t row = 0; row < group->row_count && group->width == 1; row++) {
            double share = group->probabilities[row] / (group->rows[row] == '*' ? 2 : 1);
            factor[__builtin_ctz(bits)][0] += group->rows[row] != '1' ? share : 0;
            factor[__builtin_ctz(bits)][1] += group->rows[row] != '0' ? share : 0;
        }
    }

    values[0] = 1 / count_fitting(run->layout, ~grouped, (struct cube){0, 0});
    for (unsigned bit = 0; bit < run->layout->bits; bit++) {
        double off = single >> bit & 1 ? factor[bit][0] : 1,
               on = single >> bit & 1 ? factor[bit][1] : 1;
        if (1U << bit >= run->count)
            values[0] *= run->base >> bit & 1 ? on : off;
        factor[bit][0] = off;
        factor[bit][1] = on;
    }
    for (size_t bit = 0, half = 1; half < run->count; bit++, half *= 2) {
        for (size_t first = 0; first < half; first += BASE_POLL_STRIDE) {
            for (size_t node = first; node < BASE_MIN(half, first + BASE_POLL_STRIDE); node++) {
                values[half + node] = values[node] * factor[bit][1];
                values[node] *= factor[bit][0];
            }
            if (half > BASE_POLL_STRIDE)
                BASE_TRY(base_poll(ctx, 0));
        }
    }
    return AB_OK;
}

/* Visiting each row's own nodes keeps a long list of states cheap. */
static ab_status
multiply_by_group(ab_context *ctx, const struct ab_run *run, const struct ab_start_group *group,
                  double *shares, double *values)
{
    uint32_t bits = group_bits(run, group), turn = 0;

    for (uint32_t row = 0; row < group->row_count; row++) {
        struct cube cube = row_cube(run, group, row);
        if ((run->base ^ cube.ones) & cube.care & ~(run->count - 1))
            continue;
        double share = group->probabilities[row] / count_fitting(run->layout, bits, cube);
        uint32_t open = bits & ~cube.care & (run->count - 1), rest = 0;
        do {
            shares[(cube.ones & (run->count - 1)) | rest] += share;
            BASE_TRY(base_poll_loop(ctx, turn++));
        } while ((rest = (rest - open) & open) != 0);
    }
    for (uint32_t node = 0; node < run->count; node++) {
        values[node] *= shares[node & bits];
        BASE_TRY(base_poll_loop(ctx, node));
    }
    return AB_OK;
}

ab_status
ab_spread_over_run(ab_context *ctx, const struct ab_run *run, const ab_start *start, double *values)
{
    BASE_TRY(spread_independent(ctx, run, start, values));
    for (size_t g = 0; g < start->group_count; g++) {
        if (start->groups[g].width == 1)
            continue;
        double *shares =
            BASE_NEW(ctx, double, (group_bits(run, &start->groups[g]) & (run->count - 1)) + 1);
        ab_status status = AB_ERR_NO_MEMORY;
        if (shares != NULL)
            status = multiply_by_group(ctx, run, &start->groups[g], shares, values);
        base_free(shares);
        BASE_TRY(status);
    }
    for (uint32_t node = 0; run->layout->stacked != 0 && node < run->count; node++) {
        values[node] = ab_layout_admits(run->layout, run->base + node) ? values[node] : 0;
        BASE_TRY(base_poll_loop(ctx, node));
    }
    return AB_OK;
}

ab_status
ab_spread_start(ab_context *ctx, const struct ab_block *block, const ab_start *start,
                double *values)
{
    const ab_graph *graph = block->graph;
    struct ab_run run = {&graph->layout, graph->node_bit, block->base, block->node_count};

    return ab_graph_is_list(graph) ? ab_list_spread(ctx, graph, start, values)
                                   : ab_spread_over_run(ctx, &run, start, values);
}
