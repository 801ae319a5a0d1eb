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
    PAUSE_ROUNDS = 4,
    PAUSE_ODDS = 8,
    MOST_SWELLING = 8, /* the steps that one turn may take, for each node */
    FEWEST_LANE_ROUNDS = 16,
    LANES = 256,        /* the states in a block */
    GATES_PER_STEP = 16 /* on a block, in about the time of one step of the diagrams */
};

typedef uint64_t block __attribute__((vector_size(LANES / 8)));

/* A node of a guard. Its operands are slots: twice a slot's number, plus 1 if it is negated. */
struct gate {
    uint32_t choice, low, high;
};

/* Slot 0 is false. The vars follow, and then the gates of the guard that is being evaluated. */
struct machine {
    struct ab_subnetwork *subnet;
    uint32_t *slot_of, *vars, var_count;
    ab_set var_set;
    struct gate *gates;
    size_t gate_count, gate_capacity;
    uint32_t *first_gate, *outputs; /* for each flip */
    uint32_t slot_count;
};

/* The flips of one round, in a random order. Some sit out a few rounds, as slow ones would. */
static uint32_t
draw_turns(struct ab_subnetwork *subnet)
{
    uint64_t spell = base_mix(subnet->rounds++ / PAUSE_ROUNDS);
    uint32_t count = 0;

    for (uint32_t i = 0; i < subnet->count; i++) {
        uint64_t random = base_random(&subnet->seed);
        if (base_mix(spell + i) % PAUSE_ODDS == 0)
            continue;
        uint32_t other = (uint32_t)((random >> 32) * (count + 1) >> 32);
        subnet->turns[count++] = subnet->turns[other];
        subnet->turns[other] = i;
    }
    return count;
}

/* Skips the turns that would swell the diagram. */
static ab_set
walk_diagram(struct ab_subnetwork *subnet, ab_set states)
{
    struct ab_dd *dd = subnet->dd;
    uint32_t mark = ab_dd_mark(dd), count = draw_turns(subnet);
    uint64_t budget = dd->budget, most = MOST_SWELLING * (uint64_t)ab_dd_size(dd, states) + 4000;

    for (uint32_t i = 0; i < count && dd->steps <= budget; i++) {
        dd->budget = dd->steps + most;
        ab_set moved = ab_dd_move(dd, states, subnet->flips[subnet->turns[i]]);
        if (!ab_dd_resume(dd, budget))
            states = moved;
        ab_dd_collect(dd, mark, &states, 1);
    }
    dd->steps += subnet->count;
    return states;
}

static void
use_vars(struct machine *m, ab_set set)
{
    struct ab_dd *dd = m->subnet->dd;

    for (uint32_t i = ab_dd_size(dd, set); i-- > 0;)
        m->slot_of[dd->nodes[dd->visited[i]].var] = 1;
}

/* Gives a slot to each var that the guards or either set read. */
static void
find_vars(struct machine *m, ab_set states, ab_set found)
{
    struct ab_subnetwork *subnet = m->subnet;

    use_vars(m, states);
    use_vars(m, found);
    for (uint32_t i = 0; i < subnet->count; i++) {
        m->slot_of[subnet->flips[i].var] = 1;
        use_vars(m, subnet->flips[i].guard);
    }
    for (uint32_t var = 0; var < subnet->dd->var_count; var++) {
        if (m->slot_of[var] != 0) {
            m->vars[m->var_count++] = var;
            m->slot_of[var] = m->var_count;
        }
    }
    m->var_set = ab_dd_var_set(subnet->dd, m->vars, m->var_count);
}

static int
compare_nodes(const void *left, const void *right)
{
    return *(const uint32_t *)left < *(const uint32_t *)right ? -1 : 1;
}

/* The operand for a diagram, while `dd->visited` lists its guard's nodes in order. */
static uint32_t
operand(const struct machine *m, ab_set set, uint32_t size)
{
    const uint32_t *nodes = m->subnet->dd->visited;
    uint32_t first = 0;

    if (set <= AB_DD_TRUE)
        return set;
    for (; size > 1; size -= size / 2)
        first += nodes[first + size / 2] <= set >> 1 ? size / 2 : 0;
    return 2 * (m->var_count + 1 + first) + (set & 1);
}

static void
compile_guards(struct machine *m)
{
    struct ab_dd *dd = m->subnet->dd;

    m->gate_capacity = 8 * (size_t)m->subnet->count;
    m->gates = AB_DD_NEW(dd, struct gate, m->gate_capacity);
    for (uint32_t i = 0; m->gates != NULL && i < m->subnet->count && ab_dd_ok(dd); i++) {
        ab_set guard = m->subnet->flips[i].guard;
        uint32_t size = ab_dd_size(dd, guard);

        if (ab_dd_ok(dd))
            dd->status = BASE_RESERVE(dd->ctx, m->gates, m->gate_capacity, m->gate_count + size);
        if (!ab_dd_ok(dd))
            return;
        qsort(dd->visited, size, sizeof *dd->visited, compare_nodes);
        for (uint32_t g = 0; g < size; g++) {
            const struct ab_dd_node *node = &dd->nodes[dd->visited[g]];
            m->gates[m->gate_count++] = (struct gate){
                m->slot_of[node->var], operand(m, node->low, size), operand(m, node->high, size)};
        }
        m->outputs[i] = operand(m, guard, size);
        m->first_gate[i + 1] = (uint32_t)m->gate_count;
        m->slot_count = BASE_MAX(m->slot_count, m->var_count + 1 + size);
    }
}

/* Evaluates a guard, and adds it to `*sum` by exclusive or. */
static inline void
apply_guard(const struct machine *m, uint32_t flip, block *slots, block *sum)
{
    block *next = slots + m->var_count + 1;

    for (uint32_t g = m->first_gate[flip]; g < m->first_gate[flip + 1]; g++) {
        struct gate gate = m->gates[g];
        block low = slots[gate.low >> 1], high = slots[gate.high >> 1] ^ -(uint64_t)(gate.high & 1);
        *next++ = low ^ (slots[gate.choice] & (low ^ high));
    }
    *sum ^= slots[m->outputs[flip] >> 1] ^ -(uint64_t)(m->outputs[flip] & 1);
}

static uint32_t
load_block(const struct machine *m, struct ab_listing *listing, block *slots)
{
    uint32_t lane = 0;

    memset(slots, 0, (m->var_count + 1) * sizeof *slots);
    for (; lane < LANES && !listing->done; lane++) {
        for (uint32_t i = 0; i < m->var_count; i++)
            slots[i + 1][lane / 64] |= (uint64_t)listing->values[m->vars[i]] << lane % 64;
        ab_listing_next(listing);
    }
    return lane;
}

/* Adds to a set the states of a block that can still move. */
static ab_set
unload_block(const struct machine *m, block *slots, uint32_t lane_count, ab_set states)
{
    struct ab_dd *dd = m->subnet->dd;
    block moving = {0};

    for (uint32_t flip = 0; flip < m->subnet->count; flip++) {
        block enabled = {0};
        apply_guard(m, flip, slots, &enabled);
        moving |= enabled;
    }
    for (uint32_t lane = 0; lane < lane_count; lane++) {
        ab_set state = moving[lane / 64] >> lane % 64 & 1;

        for (uint32_t i = m->var_count; i-- > 0 && state != AB_DD_FALSE; dd->steps++) {
            bool on = slots[i + 1][lane / 64] >> lane % 64 & 1;
            state =
                ab_dd_branch(dd, m->vars[i], on ? AB_DD_FALSE : state, on ? state : AB_DD_FALSE);
        }
        states = ab_dd_or(dd, states, state);
    }
    return states;
}

/* Walks each block of the set's members through the same rounds. */
static ab_set
walk_lanes(struct machine *m, ab_set states, uint64_t rounds)
{
    struct ab_subnetwork *subnet = m->subnet;
    struct ab_dd *dd = subnet->dd;
    uint64_t seed = subnet->seed, first_round = subnet->rounds;
    uint32_t mark = ab_dd_mark(dd);
    block *slots = AB_DD_NEW(dd, block, m->slot_count);
    struct ab_listing listing;
    ab_set walked = AB_DD_FALSE;

    ab_listing_begin(dd, &listing, states, m->vars, m->var_count);
    while (slots != NULL && !listing.done && ab_dd_ok(dd)) {
        uint32_t lane_count = load_block(m, &listing, slots);

        subnet->seed = seed;
        subnet->rounds = first_round;
        for (uint64_t round = 0; round < rounds && (round % 16 != 15 || ab_dd_poll(dd)); round++) {
            for (uint32_t i = 0, count = draw_turns(subnet); i < count; i++)
                apply_guard(m, subnet->turns[i], slots,
                            &slots[m->slot_of[subnet->flips[subnet->turns[i]].var]]);
            dd->steps += m->gate_count / GATES_PER_STEP + subnet->count / 4 + 1;
        }
        walked = unload_block(m, slots, lane_count, walked);
        ab_dd_collect(dd, mark, &walked, 1);
    }
    ab_listing_end(&listing);
    base_free(slots);
    return walked;
}

/* One stretch of the walk, which should take about `steps` if that many are given. */
static ab_set
walk(struct machine *m, ab_set states, uint64_t steps, unsigned *rounds)
{
    struct ab_dd *dd = m->subnet->dd;
    double count = ab_dd_leaf_value(dd, ab_dd_sum(dd, states, m->var_set));
    double loading = count * m->var_count,
           round = (double)ab_dd_size(dd, states) * m->subnet->count;

    /* Lanes are worth loading if that costs what a few rounds of the diagram would. */
    *rounds = 1;
    if (loading > BASE_MIN(4 * round, round + 1e6) + (double)steps)
        return walk_diagram(m->subnet, states);
    if (m->gates == NULL)
        compile_guards(m);
    if (m->gates == NULL || !ab_dd_ok(dd))
        return AB_DD_FALSE;

    round =
        (count / LANES + 1) * ((double)m->gate_count / GATES_PER_STEP + m->subnet->count / 4.0 + 1);
    *rounds =
        (unsigned)BASE_MIN(BASE_MAX(2 * loading, (double)steps) / round + FEWEST_LANE_ROUNDS, 1e6);
    return walk_lanes(m, states, *rounds);
}

ab_set
ab_thin_candidates(struct ab_subnetwork *subnet, ab_set candidates, ab_set found, unsigned rounds,
                   uint64_t steps)
{
    struct ab_dd *dd = subnet->dd;
    struct machine m = {.subnet = subnet};

    m.slot_of = AB_DD_NEW(dd, uint32_t, 2 * ((uint64_t)dd->var_count + subnet->count) + 1);
    if (m.slot_of == NULL)
        return AB_DD_FALSE;
    m.vars = m.slot_of + dd->var_count;
    m.outputs = m.vars + dd->var_count;
    m.first_gate = m.outputs + subnet->count;
    find_vars(&m, candidates, found);
    uint32_t mark = ab_dd_mark(dd);
    uint64_t thinned_at = dd->steps;
    double least = ab_dd_log_share(dd, candidates);
    ab_set sets[2] = {candidates, candidates}; /* now, and after the last stretch that helped */

    for (unsigned idle = 0, walked; (idle < rounds || dd->steps - thinned_at < steps) &&
                                    sets[0] != AB_DD_FALSE && ab_dd_poll(dd);) {
        sets[0] = ab_dd_minus(dd, walk(&m, sets[0], steps, &walked), found);

        double share = ab_dd_log_share(dd, sets[0]);
        idle += walked;
        if (share < least - 0.1) {
            least = share;
            thinned_at = dd->steps;
            idle = walked > 1 ? idle : 0;
        }
        if (idle == 0 || walked > 1 || steps > 0)
            sets[1] = sets[0];
        ab_dd_collect(dd, mark, sets, 2);
    }
    base_free(m.slot_of);
    base_free(m.gates);
    return ab_dd_ok(dd) ? sets[1] : AB_DD_FALSE;
}
