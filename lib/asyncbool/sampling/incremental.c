#include "sampling/incremental.h"

#include "base/memory.h"

/* The model of the work, in nanoseconds. */
#define DRAW_COST 50.0
#define READER_COST 15.0
#define RATES_COST_PER_READER 30.0
#define GATE_COST 2.0
#define TRANSPOSE_COST_PER_WORD 2.5

void
ab_readers_free(struct ab_readers *readers)
{
    if (readers == NULL)
        return;
    base_free(readers->formulas);
    base_free(readers->code.gates);
    base_free(readers->first);
    base_free(readers->readers);
    base_free(readers);
}

/* Counts each variable's readers, and stops once a flip would cost more than `most` on average. */
static ab_status
copy_formulas(ab_context *ctx, const struct ab_simulator *simulator, struct ab_cone *cone,
              ab_literal *images, double most, struct ab_readers *r, double *cost)
{
    const struct ab_logic *logic = simulator->process.logic;
    double per_reader = READER_COST + (simulator->factors != NULL ? RATES_COST_PER_READER : 0);

    *cost = DRAW_COST + per_reader;
    for (uint32_t i = 0; i < simulator->literal_count && *cost < most; i++) {
        BASE_TRY(ab_cone_find(ctx, logic, &simulator->literals[i], 1, cone));
        BASE_TRY(
            BASE_RESERVE(ctx, r->code.gates, r->code.capacity, r->code.count + cone->count + 1));
        struct ab_logic copy = {r->code.gates + r->code.count, 0, cone->count + 1};
        ab_cone_copy(logic, cone, images, &copy);
        r->formulas[i] = (struct ab_formula){r->code.count,
                                             (uint32_t)copy.count,
                                             ab_literal_image(images, simulator->literals[i]),
                                             {0, 0}};
        r->code.count += copy.count;
        r->longest = BASE_MAX(r->longest, (uint32_t)copy.count);
        for (size_t g = 1; g < copy.count; g++) {
            if (copy.gates[g].kind != AB_GATE_VARIABLE)
                continue;
            r->first[copy.gates[g].left + 2]++;
            *cost += (per_reader + GATE_COST * (double)copy.count) /
                     simulator->process.network->variable_count;
        }
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

static ab_status
list_readers(ab_context *ctx, const struct ab_simulator *simulator, struct ab_readers *r)
{
    const ab_network *network = simulator->process.network;
    struct ab_formula *cases =
        r->formulas + 64 * simulator->words + simulator->process.observed_count;

    for (uint32_t v = 0; v < network->variable_count; v++) {
        r->first[v + 2] += r->first[v + 1];
        r->formulas[v].owners = (struct ab_span){v, 1};
        for (int value = 0; value < 2 && simulator->has_cases; value++)
            for (uint32_t k = 0; k < network->variables[v].rates[value].count; k++) {
                struct ab_span *owners =
                    &cases[network->variables[v].rates[value].first + k].owners;
                owners->first = owners->count > 0 ? owners->first : v;
                owners->count = v + 1 - owners->first;
            }
    }
    if ((r->readers = BASE_NEW(ctx, uint32_t, r->first[network->variable_count + 1])) == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < simulator->literal_count; i++) {
        const struct ab_gate *gates = r->code.gates + r->formulas[i].first;
        for (uint32_t g = 1; g < r->formulas[i].length; g++)
            if (gates[g].kind == AB_GATE_VARIABLE)
                r->readers[r->first[gates[g].left + 1]++] = i;
    }
    for (r->leaves = 1; r->leaves < simulator->words;)
        r->leaves *= 2;
    return AB_OK;
}

ab_status
ab_readers_find(ab_context *ctx, struct ab_simulator *simulator)
{
    double cost = simulator->step_cost;

    if (cost < 2 * (DRAW_COST + READER_COST))
        return AB_OK;
    struct ab_readers *r = BASE_NEW(ctx, struct ab_readers, 1);
    if (r == NULL)
        return AB_ERR_NO_MEMORY;
    ab_literal *images = BASE_NEW(ctx, ab_literal, simulator->process.logic->count + 1);
    struct ab_cone cone = {0};
    r->formulas = BASE_NEW(ctx, struct ab_formula, simulator->literal_count);
    r->first = BASE_NEW(ctx, size_t, (uint64_t)simulator->process.network->variable_count + 2);
    ab_status status =
        images != NULL && r->formulas != NULL && r->first != NULL
            ? copy_formulas(ctx, simulator, &cone, images, simulator->step_cost, r, &cost)
            : AB_ERR_NO_MEMORY;
    ab_cone_clear(&cone);
    base_free(images);
    if (status != AB_OK || cost >= simulator->step_cost) {
        ab_readers_free(r);
        return status;
    }
    simulator->readers = r;
    simulator->batch_cost = simulator->round_cost + TRANSPOSE_COST_PER_WORD *
                                                        (double)simulator->words *
                                                        AB_INCREMENTAL_LANES;
    simulator->step_cost = simulator->round_cost = cost;
    return list_readers(ctx, simulator, r);
}

/* One lane's part of the walker. */
struct view {
    const struct ab_simulator *simulator;
    uint64_t *state, *results;
    double *tree; /* node i sums nodes 2i and 2i + 1; a leaf, the enabled rates in one word */
    uint8_t *values;
};

static struct view
view_of(struct ab_walker *walker, uint32_t lane)
{
    const struct ab_simulator *simulator = walker->simulator;

    return (struct view){simulator, ab_walker_state(walker, lane),
                         walker->batch.results + lane * walker->batch.result_words,
                         walker->trees + 2 * simulator->readers->leaves * walker->lanes[lane].slot,
                         walker->gate_values};
}

/* Whether the literal has changed. */
static bool
evaluate(const struct view *view, uint32_t literal)
{
    const struct ab_formula *formula = &view->simulator->readers->formulas[literal];
    const struct ab_gate *gates = view->simulator->readers->code.gates + formula->first;
    uint8_t *values = view->values;

    for (uint32_t g = 1; g < formula->length; g++) {
        struct ab_gate gate = gates[g];
        if (gate.kind == AB_GATE_VARIABLE) {
            values[g] = ab_state_bit(view->state, gate.left);
            continue;
        }
        unsigned left = values[gate.left / 2] ^ (gate.left & 1),
                 right = values[gate.right / 2] ^ (gate.right & 1);
        values[g] = (uint8_t)(gate.kind == AB_GATE_XOR ? left ^ right : left & right);
    }
    uint64_t changed =
        values[formula->root / 2] ^ (formula->root & 1) ^ ab_state_bit(view->results, literal);
    view->results[literal / 64] ^= changed << literal % 64;
    return changed;
}

static double
rate_of(const struct view *view, size_t word, uint64_t enabled)
{
    uint32_t v = (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(enabled);

    return ab_flip_rate(view->simulator, view->results + view->simulator->words, v,
                        ab_state_bit(view->state, v));
}

static double
sum_word(const struct view *view, size_t word)
{
    uint64_t enabled = view->state[word] ^ view->results[word];
    double sum = 0;

    if (view->simulator->factors == NULL)
        return __builtin_popcountll(enabled);
    for (; enabled != 0; enabled &= enabled - 1)
        sum += rate_of(view, word, enabled);
    return sum;
}

/* Sums are formed anew and never corrected, so that they depend on the state alone. */
static void
update_tree(const struct view *view, uint32_t variable)
{
    size_t node = view->simulator->readers->leaves + variable / 64;
    double sum = view->tree[node] = sum_word(view, variable / 64);

    for (; node > 1; node /= 2)
        view->tree[node / 2] = sum += view->tree[node ^ 1];
}

static void
build_tree(const struct view *view)
{
    size_t leaves = view->simulator->readers->leaves;

    for (size_t word = 0; word < view->simulator->words; word++)
        view->tree[leaves + word] = sum_word(view, word);
    for (size_t node = leaves - 1; node > 0; node--)
        view->tree[node] = view->tree[2 * node] + view->tree[2 * node + 1];
}

static void
follow_flip(const struct view *view, uint32_t variable)
{
    const struct ab_readers *r = view->simulator->readers;

    for (size_t at = r->first[variable]; at < r->first[variable + 1]; at++) {
        uint32_t reader = r->readers[at];
        struct ab_span owners = r->formulas[reader].owners;
        for (uint32_t i = evaluate(view, reader) ? owners.count : 0; i-- > 0;)
            update_tree(view, owners.first + i);
    }
    update_tree(view, variable);
}

/* Rounding may leave the point past the last rate, but never picks a flip that is not enabled. */
static uint32_t
draw(const struct view *view, uint64_t *random)
{
    size_t leaves = view->simulator->readers->leaves, node = 1;
    bool even = view->simulator->factors == NULL;
    double point = even ? base_random_below(random, (uint32_t)view->tree[1])
                        : base_random_unit(random) * view->tree[1];

    while (node < leaves) {
        double left = view->tree[2 * node];
        bool right = (point >= left) & (view->tree[2 * node + 1] > 0);
        point -= right * left;
        node = 2 * node + right;
    }
    size_t word = node - leaves;
    uint64_t enabled = view->state[word] ^ view->results[word];
    while ((enabled & (enabled - 1)) != 0 &&
           (point -= even ? 1 : rate_of(view, word, enabled)) >= 0)
        enabled &= enabled - 1;
    return (uint32_t)(64 * word) + (uint32_t)__builtin_ctzll(enabled);
}

void
ab_step_incrementally(struct ab_walker *walker)
{
    const struct ab_simulator *simulator = walker->simulator;
    double new_states = 0;

    for (uint32_t lane = 0; lane < walker->count; lane++) {
        struct view view = view_of(walker, lane);
        new_states += walker->flipped[lane] == AB_NEW_STATE;
        if (walker->flipped[lane] < AB_NEW_STATE)
            follow_flip(&view, walker->flipped[lane]);
    }
    bool together =
        new_states * GATE_COST * (double)simulator->readers->code.count > simulator->batch_cost;
    if (together)
        ab_batch_evaluate(&walker->batch, walker->states, walker->count);
    for (uint32_t lane = 0; lane < walker->count; lane++) {
        struct view view = view_of(walker, lane);
        if (walker->flipped[lane] == AB_NEW_STATE) {
            for (uint32_t i = 0; i < simulator->literal_count && !together; i++)
                evaluate(&view, i);
            build_tree(&view);
        }
        walker->outflow[lane] = view.tree[1];
        walker->flipped[lane] = view.tree[1] > 0 ? draw(&view, &walker->random[lane]) : AB_NO_FLIP;
        if (walker->flipped[lane] != AB_NO_FLIP)
            ab_state_flip(view.state, walker->flipped[lane]);
    }
}
