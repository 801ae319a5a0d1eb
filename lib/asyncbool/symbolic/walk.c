/*
 * Random walks of a whole set of states, all under one sequence of turns so that they tend to
 * merge. A vast set walks as a diagram. A few thousand states walk far faster side by side, each in
 * one bit of a machine word.
 */
#include "base/memory.h"
#include "base/random.h"
#include "symbolic/listing.h"
#include "symbolic/module.h"

#include <stdlib.h>
#include <string.h>

enum {
    PAUSE_ROUNDS = 4, /* for which a variable may move one way only */
    PAUSE_ODDS = 8,   /* one variable in so many does */

    /* The steps that one turn of a diagram may take: so many for each node, and some more. */
    TURN_STEPS_PER_NODE = 8,
    TURN_STEPS = 4000,

    LANES = 256, /* the states in a block */
    FEWEST_LANE_ROUNDS = 16,
    MOST_LANE_ROUNDS = 1000000,
    ROUNDS_PER_POLL = 16,
    GATES_PER_GUARD = 8, /* a first guess */

    /* What a block gets done in about the time of one step of the diagrams. */
    GATES_PER_STEP = 16,
    TURNS_PER_STEP = 4,

    /* Loading lanes may cost so many rounds of the diagram, but no more than one and some steps. */
    MOST_LOADING_ROUNDS = 4,
    MOST_LOADING_STEPS = 1000000,
    WALKING_PER_LOADING = 2 /* once loaded, they walk for so many times as long */
};

/* The fall in the set's logarithm to base 2 that counts as thinning: about 7% of its states. */
#define LEAST_THINNING 0.1

typedef uint64_t block __attribute__((vector_size(LANES / 8)));

/* A node of a guard. Its operands are slots: twice a slot's number, plus 1 if it is negated. */
struct gate {
    uint32_t choice, low, high;
};

/* Slot 0 is false. The vars follow, and then the gates of the guard that is being evaluated. */
struct circuit {
    struct ab_subnetwork *subnet;
    uint32_t *slot_of, *vars, var_count;
    ab_set var_set;
    struct gate *gates;
    size_t gate_count, gate_capacity;
    uint32_t *first_gate, *outputs; /* for each flip */
    uint32_t slot_count;
};

/*
 * The flips of one round, in a random order. Some are slow in one direction for a few rounds. That
 * lets states meet which would otherwise circle a negative loop for ever, half a turn apart.
 */
static void
draw_turns(struct ab_subnetwork *subnet)
{
    uint64_t pauses = base_mix(subnet->rounds++ / PAUSE_ROUNDS);

    for (uint32_t i = 0; i < subnet->count; i++) {
        uint64_t pause = base_mix(pauses + i);
        uint32_t other = (uint32_t)((base_random(&subnet->seed) >> 32) * (i + 1) >> 32);

        subnet->turns[i] = subnet->turns[other];
        subnet->turns[other] = (struct ab_turn){i, pause % PAUSE_ODDS == 0, pause >> 63};
    }
}

/* Skips the turns that would swell the diagram. */
static ab_set
walk_diagram(struct ab_subnetwork *subnet, ab_set states)
{
    struct ab_dd *dd = subnet->dd;
    uint32_t mark = ab_dd_mark(dd);
    uint64_t budget = dd->budget,
             most = TURN_STEPS_PER_NODE * (uint64_t)ab_dd_size(dd, states) + TURN_STEPS;

    draw_turns(subnet);
    for (uint32_t i = 0; i < subnet->count && dd->steps <= budget; i++) {
        struct ab_turn turn = subnet->turns[i];
        struct ab_dd_flip flip = subnet->flips[turn.flip];

        dd->budget = dd->steps + most;
        if (turn.one_way)
            flip.guard = ab_dd_and(dd, flip.guard, ab_dd_variable(dd, flip.var) ^ turn.rises);
        ab_set moved = ab_dd_move(dd, states, flip);
        if (!ab_dd_resume(dd, budget))
            states = moved;
        ab_dd_collect(dd, mark, &states, 1);
    }
    dd->steps += subnet->count;
    return states;
}

static void
use_vars(struct circuit *c, ab_set set)
{
    struct ab_dd *dd = c->subnet->dd;

    for (uint32_t i = ab_dd_size(dd, set); i-- > 0;)
        c->slot_of[dd->nodes[dd->visited[i]].var] = 1;
}

/* Gives a slot to each var that the guards or either set read. */
static void
find_vars(struct circuit *c, ab_set states, ab_set found)
{
    struct ab_subnetwork *subnet = c->subnet;

    use_vars(c, states);
    use_vars(c, found);
    for (uint32_t i = 0; i < subnet->count; i++) {
        c->slot_of[subnet->flips[i].var] = 1;
        use_vars(c, subnet->flips[i].guard);
    }
    for (uint32_t var = 0; var < subnet->dd->var_count; var++) {
        if (c->slot_of[var] != 0) {
            c->vars[c->var_count++] = var;
            c->slot_of[var] = c->var_count;
        }
    }
    c->var_set = ab_dd_var_set(subnet->dd, c->vars, c->var_count);
}

static int
compare_nodes(const void *left, const void *right)
{
    return *(const uint32_t *)left < *(const uint32_t *)right ? -1 : 1;
}

/* The operand for a diagram, while `dd->visited` lists its guard's nodes in order. */
static uint32_t
operand(const struct circuit *c, ab_set set, uint32_t size)
{
    const uint32_t *nodes = c->subnet->dd->visited;
    uint32_t first = 0;

    if (set <= AB_DD_TRUE)
        return set;
    for (; size > 1; size -= size / 2)
        first += nodes[first + size / 2] <= set >> 1 ? size / 2 : 0;
    return 2 * (c->var_count + 1 + first) + (set & 1);
}

static void
compile_guards(struct circuit *c)
{
    struct ab_dd *dd = c->subnet->dd;

    c->gate_capacity = GATES_PER_GUARD * (size_t)c->subnet->count;
    c->gates = AB_DD_NEW(dd, struct gate, c->gate_capacity);
    for (uint32_t i = 0; c->gates != NULL && i < c->subnet->count && ab_dd_ok(dd); i++) {
        ab_set guard = c->subnet->flips[i].guard;
        uint32_t size = ab_dd_size(dd, guard);

        if (ab_dd_ok(dd))
            dd->status = BASE_RESERVE(dd->ctx, c->gates, c->gate_capacity, c->gate_count + size);
        if (!ab_dd_ok(dd))
            return;
        qsort(dd->visited, size, sizeof *dd->visited, compare_nodes);
        for (uint32_t g = 0; g < size; g++) {
            const struct ab_dd_node *node = &dd->nodes[dd->visited[g]];
            c->gates[c->gate_count++] = (struct gate){
                c->slot_of[node->var], operand(c, node->low, size), operand(c, node->high, size)};
        }
        c->outputs[i] = operand(c, guard, size);
        c->first_gate[i + 1] = (uint32_t)c->gate_count;
        c->slot_count = BASE_MAX(c->slot_count, c->var_count + 1 + size);
    }
}

/* Evaluates a guard, and adds it to `*sum` by exclusive or. */
static inline void
apply_guard(const struct circuit *c, uint32_t flip, block *slots, block *sum)
{
    block *next = slots + c->var_count + 1;

    for (uint32_t g = c->first_gate[flip]; g < c->first_gate[flip + 1]; g++) {
        struct gate gate = c->gates[g];
        block low = slots[gate.low >> 1], high = slots[gate.high >> 1] ^ -(uint64_t)(gate.high & 1);
        *next++ = low ^ (slots[gate.choice] & (low ^ high));
    }
    *sum ^= slots[c->outputs[flip] >> 1] ^ -(uint64_t)(c->outputs[flip] & 1);
}

static inline void
take_turn(const struct circuit *c, struct ab_turn turn, block *slots)
{
    block *value = &slots[c->slot_of[c->subnet->flips[turn.flip].var]], enabled = {0};

    apply_guard(c, turn.flip, slots, &enabled);
    *value ^= enabled & ((*value ^ -(uint64_t)turn.rises) | -(uint64_t)!turn.one_way);
}

static uint32_t
load_block(const struct circuit *c, struct ab_listing *listing, block *slots)
{
    uint32_t lane = 0;

    memset(slots, 0, (c->var_count + 1) * sizeof *slots);
    for (; lane < LANES && !listing->done; lane++) {
        for (uint32_t i = 0; i < c->var_count; i++)
            slots[i + 1][lane / 64] |= (uint64_t)listing->values[c->vars[i]] << lane % 64;
        ab_listing_next(listing);
    }
    return lane;
}

/* Adds to a set the states of a block that can still move. */
static ab_set
unload_block(const struct circuit *c, block *slots, uint32_t lane_count, ab_set states)
{
    struct ab_dd *dd = c->subnet->dd;
    block moving = {0};

    for (uint32_t flip = 0; flip < c->subnet->count; flip++) {
        block enabled = {0};
        apply_guard(c, flip, slots, &enabled);
        moving |= enabled;
    }
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        ab_set state = moving[lane / 64] >> lane % 64 & 1;

        for (uint32_t i = c->var_count; i-- > 0 && state != AB_DD_FALSE; dd->steps++) {
            bool on = slots[i + 1][lane / 64] >> lane % 64 & 1;
            state =
                ab_dd_branch(dd, c->vars[i], on ? AB_DD_FALSE : state, on ? state : AB_DD_FALSE);
        }
        states = ab_dd_or(dd, states, state);
    }
    return states;
}

/* Walks each block of the set's members through the same rounds. */
static ab_set
walk_lanes(struct circuit *c, ab_set states, uint64_t rounds)
{
    struct ab_subnetwork *subnet = c->subnet;
    struct ab_dd *dd = subnet->dd;
    uint64_t seed = subnet->seed, first_round = subnet->rounds;
    uint32_t mark = ab_dd_mark(dd);
    block *slots = AB_DD_NEW(dd, block, c->slot_count);
    struct ab_listing listing;
    ab_set walked = AB_DD_FALSE;

    ab_listing_begin(dd, &listing, states, c->vars, c->var_count);
    while (slots != NULL && !listing.done && ab_dd_ok(dd)) {
        uint32_t lane_count = load_block(c, &listing, slots);

        subnet->seed = seed;
        subnet->rounds = first_round;
        for (uint64_t round = 0; round < rounds; round++) {
            if (round % ROUNDS_PER_POLL == ROUNDS_PER_POLL - 1 && !ab_dd_poll(dd))
                break;
            draw_turns(subnet);
            for (uint32_t i = 0; i < subnet->count; i++)
                take_turn(c, subnet->turns[i], slots);
            dd->steps += c->gate_count / GATES_PER_STEP + subnet->count / TURNS_PER_STEP + 1;
        }
        walked = unload_block(c, slots, lane_count, walked);
        ab_dd_collect(dd, mark, &walked, 1);
    }
    ab_listing_end(&listing);
    base_free(slots);
    return walked;
}

/* One stretch of the walk, which should take about `steps` if that many are given. */
static ab_set
walk(struct circuit *c, ab_set states, uint64_t steps, unsigned *rounds)
{
    struct ab_dd *dd = c->subnet->dd;
    double count = ab_dd_leaf_value(dd, ab_dd_sum(dd, states, c->var_set));
    double loading = count * c->var_count;
    double diagram_round = (double)ab_dd_size(dd, states) * c->subnet->count;
    double affordable =
        BASE_MIN(MOST_LOADING_ROUNDS * diagram_round, diagram_round + MOST_LOADING_STEPS);

    *rounds = 1;
    if (loading > affordable + (double)steps)
        return walk_diagram(c->subnet, states);
    if (c->gates == NULL)
        compile_guards(c);
    if (c->gates == NULL || !ab_dd_ok(dd))
        return AB_DD_FALSE;

    double block_round =
        (double)c->gate_count / GATES_PER_STEP + (double)c->subnet->count / TURNS_PER_STEP + 1;
    double lane_round = (count / LANES + 1) * block_round;
    double walking = BASE_MAX(WALKING_PER_LOADING * loading, (double)steps);
    *rounds = (unsigned)BASE_MIN(walking / lane_round + FEWEST_LANE_ROUNDS, MOST_LANE_ROUNDS);
    return walk_lanes(c, states, *rounds);
}

/*
 * Walks until the set has been idle, which is to have thinned little, for both `rounds` and
 * `steps`. Lanes take many rounds at once, so those count as idle even when they thin the set.
 */
static ab_set
thin(struct circuit *c, ab_set candidates, ab_set found, unsigned rounds, uint64_t steps)
{
    struct ab_dd *dd = c->subnet->dd;
    uint32_t mark = ab_dd_mark(dd);
    uint64_t thinned_at = dd->steps;
    double thinnest = ab_dd_log_share(dd, candidates);
    unsigned idle_rounds = 0;
    enum {
        NOW,
        KEPT,
        SETS
    };
    ab_set sets[SETS] = {candidates, candidates};

    while ((idle_rounds < rounds || dd->steps - thinned_at < steps) && sets[NOW] != AB_DD_FALSE &&
           ab_dd_poll(dd)) {
        unsigned walked;
        sets[NOW] = ab_dd_minus(dd, walk(c, sets[NOW], steps, &walked), found);

        double log_share = ab_dd_log_share(dd, sets[NOW]);
        bool thinned = log_share < thinnest - LEAST_THINNING;
        bool in_lanes = walked > 1;
        if (thinned) {
            thinnest = log_share;
            thinned_at = dd->steps;
        }
        idle_rounds = thinned && !in_lanes ? 0 : idle_rounds + walked;

        /* An idle round may only swell the diagram, so it is undone unless steps were asked for. */
        if (thinned || in_lanes || steps > 0)
            sets[KEPT] = sets[NOW];
        ab_dd_collect(dd, mark, sets, SETS);
    }
    return sets[KEPT];
}

ab_set
ab_thin_candidates(struct ab_subnetwork *subnet, ab_set candidates, ab_set found, unsigned rounds,
                   uint64_t steps)
{
    struct ab_dd *dd = subnet->dd;
    struct circuit c = {.subnet = subnet};

    c.slot_of = AB_DD_NEW(dd, uint32_t, dd->var_count);
    c.vars = AB_DD_NEW(dd, uint32_t, dd->var_count);
    c.outputs = AB_DD_NEW(dd, uint32_t, subnet->count);
    c.first_gate = AB_DD_NEW(dd, uint32_t, (uint64_t)subnet->count + 1);
    if (c.slot_of != NULL && c.vars != NULL && c.outputs != NULL && c.first_gate != NULL) {
        find_vars(&c, candidates, found);
        candidates = thin(&c, candidates, found, rounds, steps);
    }
    base_free(c.slot_of);
    base_free(c.vars);
    base_free(c.outputs);
    base_free(c.first_gate);
    base_free(c.gates);
    return ab_dd_ok(dd) ? candidates : AB_DD_FALSE;
}
