#include "control/path.h"

#include "base/memory.h"
#include "base/random.h"

enum {
    MOST_SWEEPS = 48 /* in each, every variable that can flip does so with even odds */
};

ab_status
ab_control_path_open(ab_context *ctx, const struct ab_screen_setup *setup,
                     struct ab_constants *constants, struct ab_control_path *path)
{
    uint64_t gates = constants->cone->circuit.logic.count;

    *path = (struct ab_control_path){
        .constants = constants,
        .drawn = BASE_NEW(ctx, uint64_t, ab_state_words(setup->network)),
        .state = BASE_NEW(ctx, bool, 2 * gates),
        .flips = BASE_NEW(ctx, uint32_t, (uint64_t)MOST_SWEEPS * constants->cone->count),
        .pending = BASE_NEW(ctx, uint32_t, gates),
        .is_pending = BASE_NEW(ctx, bool, gates)};
    if (!path->drawn || !path->state || !path->flips || !path->pending || !path->is_pending)
        return AB_ERR_NO_MEMORY;
    return ab_start_states_init(ctx, setup->network, setup->options->start, &path->starts);
}

void
ab_control_path_close(struct ab_control_path *path)
{
    ab_start_states_clear(&path->starts);
    base_free(path->drawn);
    base_free(path->state);
    base_free(path->flips);
    base_free(path->pending);
    base_free(path->is_pending);
}

static inline void
set_gate(bool *state, size_t g, bool value)
{
    state[2 * g] = value;
    state[2 * g + 1] = !value;
}

static inline bool
evaluate(const bool *state, const struct ab_gate *gate)
{
    return gate->kind == AB_GATE_AND ? state[gate->left] && state[gate->right]
                                     : state[gate->left] != state[gate->right];
}

/* The pending gates make a queue in a ring, which has each at most once. */
static void
flip(struct ab_control_path *path, uint32_t variable)
{
    const struct ab_control_cone *cone = path->constants->cone;
    uint32_t size = (uint32_t)cone->circuit.logic.count, first = 0, end = 1;

    for (path->pending[0] = variable; first != end; first = first + 1 < size ? first + 1 : 0) {
        uint32_t g = path->pending[first];
        bool before = path->state[2 * (size_t)g];

        path->is_pending[g] = false;
        path->constants->steps_left--;
        if (g != variable && evaluate(path->state, &cone->circuit.logic.gates[g]) == before)
            continue;
        set_gate(path->state, g, !before);
        for (uint32_t i = cone->first_reader[g]; i < cone->first_reader[g + 1]; i++) {
            uint32_t reader = cone->readers[i];
            if (reader > cone->count && !path->is_pending[reader]) {
                path->is_pending[reader] = true;
                path->pending[end] = reader;
                end = end + 1 < size ? end + 1 : 0;
            }
        }
    }
}

static void
begin(struct ab_control_path *path, uint64_t *random)
{
    const struct ab_constants *c = path->constants;
    const struct ab_control_cone *cone = c->cone;

    ab_start_states_draw(&path->starts, random, path->drawn);
    set_gate(path->state, 0, false);
    for (uint32_t g = 1; g <= cone->count; g++)
        set_gate(path->state, g,
                 c->holds[g] != 0 ? c->known[2 * (size_t)g]
                                  : ab_state_bit(path->drawn, cone->variables[g].number));
    for (size_t g = cone->count + 1; g < cone->circuit.logic.count; g++)
        set_gate(path->state, g, evaluate(path->state, &cone->circuit.logic.gates[g]));
    path->constants->steps_left -= (int64_t)cone->circuit.logic.count;
    path->count = 0;
}

void
ab_control_path_walk(struct ab_control_path *path, uint64_t *random)
{
    const struct ab_constants *c = path->constants;
    bool moving = true;

    begin(path, random);
    for (unsigned sweep = 0; sweep < MOST_SWEEPS && moving; sweep++) {
        moving = false;
        for (uint32_t g = c->cone->count; g > 0 && c->steps_left > 0; g--) {
            if (c->holds[g] != 0 ||
                path->state[2 * (size_t)g] == path->state[c->cone->variables[g].rule])
                continue;
            moving = true;
            if (base_random(random) & 1) {
                path->flips[path->count++] = g;
                flip(path, g);
            }
        }
    }
}

/* The other flips can be left out, whatever is held. */
void
ab_control_path_explain(struct ab_control_path *path, struct ab_explainer *e)
{
    while (path->count > 0) {
        uint32_t g = path->flips[--path->count];

        flip(path, g);
        if (e->needed[g]) {
            e->needed[g] = false;
            ab_explain_value(e, path->state, path->constants->cone->variables[g].rule);
        }
    }
}
