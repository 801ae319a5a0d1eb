#include "graph/layout.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

/* Shorter fibres would not repay the work done once for each. */
enum {
    MIN_FIBRE_BITS = 5
};

/* How far influence is followed along the wiring, and what a target counts for beside its own. */
#define INFLUENCE_DEPTH 3
#define TARGET_WORTH 0.3

/* Sets of unfixed variables are masks in the order of a public state index. */
struct wiring {
    unsigned count;
    uint32_t variable[AB_NODE_BITS];
    uint32_t upstream[AB_NODE_BITS]; /* those that can affect each, itself included */
    uint32_t regulators[AB_NODE_BITS];
    uint32_t inputs;
    uint32_t upper_levels; /* those that stand for a further level of the one before */
};

uint32_t
ab_free_variable_count(const ab_network *network)
{
    uint32_t count = 0;

    for (uint32_t v = 0; v < network->variable_count; v++)
        count += network->variables[v].fixed < 0;
    return count;
}

static uint32_t
bit_of(const struct wiring *wiring, uint32_t variable)
{
    for (unsigned i = 0; i < wiring->count; i++)
        if (wiring->variable[i] == variable)
            return 1U << i;
    return 0;
}

static ab_status
find_regulators(ab_context *ctx, const ab_network *network, struct wiring *wiring)
{
    struct ab_regulators regulators;

    BASE_TRY(ab_regulators_find(ctx, network, &regulators));
    for (unsigned i = 0; i < wiring->count; i++) {
        uint32_t v = wiring->variable[i];

        for (size_t r = regulators.first[v]; r < regulators.first[v + 1]; r++)
            wiring->regulators[i] |= bit_of(wiring, regulators.variables[r]);
        wiring->upstream[i] = wiring->regulators[i] | 1U << i;
        /* No cut may separate the levels of one variable. */
        if (i > 0 && network->variables[v].threshold > 1) {
            wiring->upstream[i] |= 1U << (i - 1);
            wiring->upstream[i - 1] |= 1U << i;
            wiring->upper_levels |= 1U << i;
        }
        wiring->inputs |= (uint32_t)(ab_network_is_input(network, v) != 0) << i;
    }
    ab_regulators_clear(&regulators);

    for (unsigned via = 0; via < wiring->count; via++)
        for (unsigned i = 0; i < wiring->count; i++)
            if (wiring->upstream[i] >> via & 1)
                wiring->upstream[i] |= wiring->upstream[via];
    return AB_OK;
}

/* The smallest module of `left` that affects no other; one of inputs only if no other remains. */
static uint32_t
next_module(const struct wiring *wiring, uint32_t left)
{
    uint32_t best = left;

    for (unsigned i = 0; i < wiring->count; i++) {
        uint32_t downstream = 0;
        for (unsigned j = 0; j < wiring->count; j++)
            downstream |= (wiring->upstream[j] >> i & 1) << j;
        downstream &= left;

        bool last = (left >> i & 1) && (downstream & ~wiring->upstream[i]) == 0;
        bool waits = (downstream & ~wiring->inputs) == 0 && (left & ~wiring->inputs) != 0;
        if (last && !waits && __builtin_popcount(downstream) < __builtin_popcount(best))
            best = downstream;
    }
    return best;
}

/* Estimates how much each of `among` moves the others, if a rule's regulators share it equally. */
static void
measure_influence(const struct wiring *wiring, uint32_t among, double *influence)
{
    for (unsigned i = 0; i < wiring->count; i++)
        influence[i] = 1;
    for (int depth = 0; depth < INFLUENCE_DEPTH; depth++) {
        double next[AB_NODE_BITS] = {0};
        for (uint32_t targets = among; targets != 0; targets &= targets - 1) {
            int target = __builtin_ctz(targets);
            uint32_t others = wiring->regulators[target] & ~(1U << target);
            double share =
                (TARGET_WORTH + influence[target]) / BASE_MAX(__builtin_popcount(others), 1);
            for (; others != 0; others &= others - 1)
                next[__builtin_ctz(others)] += share;
        }
        memcpy(influence, next, sizeof next);
    }
}

/* The variable of `among` with the least influence, and its further levels. */
static uint32_t
next_variable(const struct wiring *wiring, uint32_t among)
{
    double influence[AB_NODE_BITS], least = INFINITY;
    uint32_t best = 0;

    measure_influence(wiring, among, influence);
    while (among != 0) {
        uint32_t levels = 0;
        double sum = 0;
        do {
            sum += influence[__builtin_ctz(among)];
            levels |= among & -among;
            among &= among - 1;
        } while (among & -among & wiring->upper_levels);
        best = sum < least ? levels : best;
        least = BASE_MIN(sum, least);
    }
    return best;
}

static void
add_module(const ab_network *network, const struct wiring *wiring, uint32_t module,
           struct ab_layout *layout)
{
    bool low = layout->bits < MIN_FIBRE_BITS;

    for (uint32_t left = module, levels = 0; left != 0; levels &= levels - 1) {
        levels = levels != 0 ? levels : next_variable(wiring, left);
        uint32_t variable = wiring->variable[__builtin_ctz(levels)];
        layout->stacked |= (uint32_t)(network->variables[variable].threshold > 1) << layout->bits;
        layout->index_bit[layout->bits] = levels & -levels;
        layout->variable[layout->bits++] = variable;
        left ^= levels & -levels;
    }
    if (low)
        layout->fibre_bits = layout->bits;
    if (low || (module & ~wiring->inputs) != 0)
        layout->block_bits = layout->bits;
}

ab_status
ab_layout_choose(ab_context *ctx, const ab_network *network, struct ab_layout *layout)
{
    struct wiring wiring = {0};
    uint32_t count = ab_free_variable_count(network);

    *layout = (struct ab_layout){0};
    if (count > AB_NODE_BITS)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "the network has %u unfixed variables, so 2^%u states, but at most 2^%d "
                         "can be enumerated; fix more variables, inputs first",
                         count, count, AB_NODE_BITS);
    for (uint32_t v = 0; v < network->variable_count; v++)
        if (network->variables[v].fixed < 0)
            wiring.variable[wiring.count++] = v;
    BASE_TRY(find_regulators(ctx, network, &wiring));

    for (uint32_t left = (1U << count) - 1; left != 0;) {
        uint32_t module = next_module(&wiring, left);
        add_module(network, &wiring, module, layout);
        left &= ~module;
    }
    for (unsigned low = 0; low < layout->fibre_bits; low++)
        for (unsigned high = layout->fibre_bits; high < count; high++)
            if (wiring.regulators[__builtin_ctz(layout->index_bit[low])] & layout->index_bit[high])
                layout->upper_regulators |= 1U << high;
    return AB_OK;
}

uint32_t
ab_layout_count(const struct ab_layout *layout, unsigned low, unsigned high)
{
    uint32_t count = 1, levels = 1;

    for (unsigned bit = high; bit-- > low;) {
        levels++;
        if ((layout->stacked >> bit & 1) == 0) {
            count *= levels;
            levels = 1;
        }
    }
    return count;
}
