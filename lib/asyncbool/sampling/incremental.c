#include "sampling/incremental.h"

#include "base/memory.h"

/* The model of the work, in nanoseconds. */
#define DRAW_COST 40.0
#define READER_COST 10.0
#define RATES_COST_PER_READER 10.0
#define GATE_COST 2.0
#define TRANSPOSE_COST_PER_WORD 200.0

void
ab_readers_free(struct ab_readers *readers)
{
    if (readers == NULL)
        return;
    base_free(readers->formulas);
    base_free(readers->tables);
    base_free(readers->code.gates);
    base_free(readers->first);
    base_free(readers->readers);
    base_free(readers);
}

/* `values` is scratch space for each gate. */
static struct ab_truth_table
tabulate(const struct ab_logic *formula, ab_literal root, uint64_t *values)
{
    static const uint64_t columns[AB_TABLE_VARIABLES] = {0xAAAAAAAAAAAAAAAAU, 0xCCCCCCCCCCCCCCCCU,
                                                         0xF0F0F0F0F0F0F0F0U, 0xFF00FF00FF00FF00U,
                                                         0xFFFF0000FFFF0000U, 0xFFFFFFFF00000000U};
    struct ab_truth_table table = {0};

    for (size_t g = 1; g < formula->count; g++) {
        struct ab_gate gate = formula->gates[g];
        if (gate.kind != AB_GATE_VARIABLE) {
            uint64_t left = values[gate.left / 2] ^ -(uint64_t)(gate.left & 1),
                     right = values[gate.right / 2] ^ -(uint64_t)(gate.right & 1);
            values[g] = gate.kind == AB_GATE_XOR ? left ^ right : left & right;
        } else if (table.count++ < AB_TABLE_VARIABLES) {
            values[g] = columns[table.count - 1];
            table.variables[table.count - 1] = gate.left;
        }
    }
    table.values = values[root / 2] ^ -(uint64_t)(root & 1);
    return table;
}

/* Counts each variable's readers, and stops once a flip would cost more than it does now. */
static ab_status
copy_formulas(ab_context *ctx, const struct ab_simulator *simulator, struct ab_cone *cone,
              ab_literal *images, uint64_t *values, struct ab_readers *r, double *cost)
{
    const struct ab_logic *logic = &simulator->channels.logic;
    double per_reader = READER_COST + (simulator->channels.even ? 0 : RATES_COST_PER_READER);

    *cost = DRAW_COST;
    for (uint32_t i = 0; i < simulator->literal_count && *cost < simulator->step_cost; i++) {
        BASE_TRY(ab_cone_find(ctx, logic, &simulator->literals[i], 1, cone));
        BASE_TRY(
            BASE_RESERVE(ctx, r->code.gates, r->code.capacity, r->code.count + cone->count + 1));
        struct ab_logic copy = {r->code.gates + r->code.count, 0, cone->count + 1};
        ab_cone_copy(logic, cone, images, &copy);
        r->formulas[i] = (struct ab_formula){r->code.count, (uint32_t)copy.count,
                                             ab_literal_image(images, simulator->literals[i])};
        r->tables[i] = tabulate(&copy, r->formulas[i].root, values);
        double gates = r->tables[i].count > AB_TABLE_VARIABLES ? (double)copy.count : 0;
        r->code.count += copy.count;
        r->longest = BASE_MAX(r->longest, (uint32_t)copy.count);
        for (size_t g = 1; g < copy.count; g++) {
            if (copy.gates[g].kind != AB_GATE_VARIABLE)
                continue;
            r->first[copy.gates[g].left + 2]++;
            *cost += (per_reader + GATE_COST * gates) / simulator->process.network->variable_count;
        }
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return AB_OK;
}

static ab_status
list_readers(ab_context *ctx, const struct ab_simulator *simulator, struct ab_readers *r)
{
    const ab_network *network = simulator->process.network;

    for (uint32_t v = 0; v < network->variable_count; v++)
        r->first[v + 2] += r->first[v + 1];
    if ((r->readers = BASE_NEW(ctx, uint32_t, r->first[network->variable_count + 1])) == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t i = 0; i < simulator->literal_count; i++) {
        const struct ab_gate *gates = r->code.gates + r->formulas[i].first;
        for (uint32_t g = 1; g < r->formulas[i].length; g++)
            if (gates[g].kind == AB_GATE_VARIABLE)
                r->readers[r->first[gates[g].left + 1]++] = i;
    }
    for (r->leaves = 1; r->leaves < simulator->channel_words;)
        r->leaves *= 2;
    return AB_OK;
}

ab_status
ab_readers_find(ab_context *ctx, struct ab_simulator *simulator)
{
    double cost = simulator->step_cost;

    if (cost < DRAW_COST + 2 * READER_COST)
        return AB_OK;
    struct ab_readers *r = BASE_NEW(ctx, struct ab_readers, 1);
    if (r == NULL)
        return AB_ERR_NO_MEMORY;
    ab_literal *images = BASE_NEW(ctx, ab_literal, simulator->channels.logic.count + 1);
    uint64_t *values = BASE_NEW(ctx, uint64_t, simulator->channels.logic.count + 1);
    struct ab_cone cone = {0};
    r->formulas = BASE_NEW(ctx, struct ab_formula, simulator->literal_count);
    r->tables = BASE_NEW(ctx, struct ab_truth_table, simulator->literal_count);
    r->first = BASE_NEW(ctx, size_t, (uint64_t)simulator->process.network->variable_count + 2);
    ab_status status = images && values && r->formulas && r->tables && r->first
                           ? copy_formulas(ctx, simulator, &cone, images, values, r, &cost)
                           : AB_ERR_NO_MEMORY;
    ab_cone_clear(&cone);
    base_free(images);
    base_free(values);
    if (status != AB_OK || cost >= simulator->step_cost) {
        ab_readers_free(r);
        return status;
    }
    simulator->readers = r;
    simulator->batch_cost =
        simulator->round_cost + TRANSPOSE_COST_PER_WORD * (double)simulator->value_words;
    simulator->step_cost = simulator->round_cost = cost;
    return list_readers(ctx, simulator, r);
}

/* One lane's part of the walker. */
struct view {
    const struct ab_simulator *simulator;
    uint32_t *state, *values; /* as those of lane 0 */
    double *tree; /* node i sums nodes 2i and 2i + 1; a leaf, the enabled rates in one word */
    uint8_t *gate_values;
};

static struct view
view_of(struct ab_walker *walker, uint32_t lane)
{
    const struct ab_simulator *simulator = walker->simulator;

    return (struct view){simulator, walker->states + lane, walker->values + lane,
                         walker->trees + 2 * simulator->readers->leaves * walker->slots[lane],
                         walker->gate_values};
}

static uint32_t
run_formula(const struct view *view, uint32_t literal)
{
    const struct ab_formula *formula = &view->simulator->readers->formulas[literal];
    const struct ab_gate *gates = view->simulator->readers->code.gates + formula->first;
    uint8_t *values = view->gate_values;

    for (uint32_t g = 1; g < formula->length; g++) {
        struct ab_gate gate = gates[g];
        if (gate.kind == AB_GATE_VARIABLE) {
            values[g] = ab_lane_bit(view->state, 0, gate.left);
            continue;
        }
        unsigned left = values[gate.left / 2] ^ (gate.left & 1),
                 right = values[gate.right / 2] ^ (gate.right & 1);
        values[g] = (uint8_t)(gate.kind == AB_GATE_XOR ? left ^ right : left & right);
    }
    return values[formula->root / 2] ^ (formula->root & 1);
}

/* Whether the literal has changed. */
static inline bool
evaluate(const struct view *view, uint32_t literal)
{
    const struct ab_truth_table *table = &view->simulator->readers->tables[literal];
    uint32_t row = 0, changed = ab_lane_bit(view->values, 0, literal);

    if (table->count > AB_TABLE_VARIABLES) {
        changed ^= run_formula(view, literal);
    } else {
        for (uint32_t i = table->count; i-- > 0;)
            row = 2 * row + ab_lane_bit(view->state, 0, table->variables[i]);
        changed ^= table->values >> row & 1;
    }
    view->values[(size_t)literal / 32 * AB_WORD_STRIDE] ^= changed << literal % 32;
    return changed;
}

static const struct ab_channel *
first_channel(const struct view *view, size_t word, uint32_t enabled)
{
    return &view->simulator->channels.list[32 * word + (size_t)__builtin_ctz(enabled)];
}

static double
sum_word(const struct view *view, size_t word)
{
    uint32_t enabled = view->values[word * AB_WORD_STRIDE];
    double sum = 0;

    if (view->simulator->channels.even)
        return __builtin_popcount(enabled);
    for (; enabled != 0; enabled &= enabled - 1)
        sum += first_channel(view, word, enabled)->rate;
    return sum;
}

/* Sums are formed anew and never corrected, so that they depend on the state alone. */
static void
update_tree(const struct view *view, size_t word)
{
    size_t node = view->simulator->readers->leaves + word;
    double sum = view->tree[node] = sum_word(view, word);

    for (; node > 1; node /= 2)
        view->tree[node / 2] = sum += view->tree[node ^ 1];
}

static void
build_tree(const struct view *view)
{
    size_t leaves = view->simulator->readers->leaves;

    for (size_t word = 0; word < view->simulator->channel_words; word++)
        view->tree[leaves + word] = sum_word(view, word);
    for (size_t node = leaves - 1; node > 0; node--)
        view->tree[node] = view->tree[2 * node] + view->tree[2 * node + 1];
}

static void
follow_flip(const struct view *view, uint32_t variable)
{
    const struct ab_readers *r = view->simulator->readers;

    for (size_t at = r->first[variable]; at < r->first[variable + 1]; at++)
        if (evaluate(view, r->readers[at]) && r->readers[at] / 32 < view->simulator->channel_words)
            update_tree(view, r->readers[at] / 32);
}

/* A draw on its way down a lane's tree. */
struct descent {
    const double *tree;
    size_t node;
    double point;
};

/* Level by level, so that the lanes' waits for memory overlap. */
static void
descend(struct descent *descents, uint32_t count, size_t leaves)
{
    for (size_t level = 1; level < leaves; level *= 2) {
        for (struct descent *d = descents; d < descents + count; d++) {
            double left = d->tree[2 * d->node];
            bool right = (d->point >= left) & (d->tree[2 * d->node + 1] > 0);
            d->point -= (double[]){0, left}[right];
            d->node = 2 * d->node + right;
        }
    }
}

/* Rounding may leave the point past the last rate, but never picks a flip that is not enabled. */
static uint32_t
find_variable(const struct view *view, size_t word, double point)
{
    uint32_t enabled = view->values[word * AB_WORD_STRIDE];

    if (view->simulator->channels.even) {
        for (uint32_t rank = (uint32_t)point; rank > 0; rank--)
            enabled &= enabled - 1;
        return (uint32_t)(32 * word) + (uint32_t)__builtin_ctz(enabled);
    }
    while ((enabled & (enabled - 1)) != 0 &&
           (point -= first_channel(view, word, enabled)->rate) >= 0)
        enabled &= enabled - 1;
    return first_channel(view, word, enabled)->variable;
}

static void
draw_flips(struct ab_walker *walker)
{
    size_t leaves = walker->simulator->readers->leaves;
    struct descent descents[AB_INCREMENTAL_LANES];

    for (uint32_t lane = 0; lane < walker->count; lane++) {
        const double *tree = view_of(walker, lane).tree;
        uint64_t *random = &walker->random[lane];
        walker->outflow[lane] = tree[1];
        descents[lane] = (struct descent){tree, 1,
                                          walker->simulator->channels.even
                                              ? base_random_below(random, (uint32_t)tree[1])
                                              : base_random_unit(random) * tree[1]};
    }
    descend(descents, walker->count, leaves);
    for (uint32_t lane = 0; lane < walker->count; lane++) {
        struct view view = view_of(walker, lane);
        if (walker->outflow[lane] > 0)
            ab_walker_flip(
                walker, lane,
                find_variable(&view, descents[lane].node - leaves, descents[lane].point));
        else
            walker->flips[lane] = AB_NO_FLIP;
    }
}

void
ab_step_incrementally(struct ab_walker *walker)
{
    const struct ab_simulator *simulator = walker->simulator;
    double new_states = 0;

    for (uint32_t lane = 0; lane < walker->count; lane++) {
        struct view view = view_of(walker, lane);
        new_states += walker->flips[lane] == AB_NEW_STATE;
        if (walker->flips[lane] < AB_NEW_STATE)
            follow_flip(&view, walker->flips[lane] / 2);
    }
    bool together =
        new_states * GATE_COST * (double)simulator->readers->code.count > simulator->batch_cost;
    if (together)
        walker->kernel->evaluate(walker);
    for (uint32_t lane = 0; lane < walker->count; lane++) {
        struct view view = view_of(walker, lane);
        if (walker->flips[lane] == AB_NEW_STATE) {
            for (uint32_t i = 0; i < simulator->literal_count && !together; i++)
                evaluate(&view, i);
            build_tree(&view);
        }
    }
    draw_flips(walker);
}
