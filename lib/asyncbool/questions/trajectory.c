/* One random trajectory, flip by flip. */
#include "base/memory.h"
#include "questions/ask.h"
#include "sampling/walker.h"

#include <string.h>

struct walk {
    struct ab_simulator simulator;
    uint64_t random, *first_state;
    uint64_t count, most; /* flips */
    uint32_t *variables;
    double *times;
    bool at_fixed_point;
};

static void
begin(void *job, struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const struct walk *walk = job;

    walker->random[lane] = walk->random;
    memcpy(state, walk->first_state, walk->simulator.words * sizeof *state);
}

/* One step more than is kept shows whether the last state is a fixed point. */
static void
after_step(void *job, struct ab_walker *walker)
{
    struct walk *walk = job;

    ab_walker_wait(walker);
    walk->at_fixed_point = walker->flips[0] == AB_NO_FLIP;
    if (walk->at_fixed_point || walk->count == walk->most) {
        ab_walker_finish(walker, 0);
        return;
    }
    walk->variables[walk->count] = walker->flips[0] / 2;
    walk->times[walk->count++] = walker->times[0];
}

static ab_status
simulate(ab_context *ctx, const struct ab_request *request, struct walk *walk)
{
    const ab_network *network = request->network;
    struct ab_process process = {network, request->options.weights, .logic = &network->logic};
    struct ab_simulation simulation = {1, (double)walk->most, walk, begin, after_step};
    struct ab_start_states starts;

    BASE_TRY(ab_start_states_init(ctx, network, request->start, &starts));
    walk->random = ab_stream(request->options.seed, 0);
    ab_start_states_draw(&starts, &walk->random, walk->first_state);
    ab_start_states_clear(&starts);

    base_stage(ctx, "following a trajectory", 0);
    ab_status status = ab_simulator_init(ctx, &process, &walk->simulator);
    if (status == AB_OK)
        status = ab_simulate(ctx, &walk->simulator, &simulation);
    ab_simulator_clear(&walk->simulator);
    return status;
}

static void
write_rows(struct ab_answer *answer, const struct walk *walk)
{
    struct ab_writer *w = &answer->writer;

    for (uint32_t v = 0; v < answer->request->network->variable_count; v++)
        answer->pattern[v] = "01"[ab_state_bit(walk->first_state, v)];
    AB_BEGIN_TABLE(w, "trajectory", (size_t)walk->count + 1, AB_COLUMN("step", COUNT),
                   AB_COLUMN("time", NUMBER), AB_COLUMN("variable", SPECIES),
                   AB_COLUMN("level", COUNT), AB_COLUMN("pattern", PATTERN));
    for (uint64_t step = 0; step <= walk->count && w->status == AB_OK; step++) {
        ab_put_whole(w, step);
        ab_put_number(w, step > 0 ? walk->times[step - 1] : 0);
        ab_put_flip(answer, step > 0 ? walk->variables[step - 1] : AB_NO_VARIABLE);
        ab_put_text(w, answer->pattern);
    }
}

static ab_status
follow(ab_context *ctx, struct ab_answer *answer)
{
    struct walk walk = {.most = *(const uint64_t *)answer->arguments};

    BASE_TRY(base_check_memory(ctx, (double)walk.most * (sizeof *walk.variables + sizeof(double)),
                               "a trajectory of so many steps", "ask for fewer"));
    BASE_TRY(AB_SCRATCH(ctx, answer, walk.first_state, ab_state_words(answer->request->network)));
    BASE_TRY(AB_SCRATCH(ctx, answer, walk.variables, walk.most));
    BASE_TRY(AB_SCRATCH(ctx, answer, walk.times, walk.most));
    BASE_TRY(simulate(ctx, answer->request, &walk));
    ab_field_whole(&answer->writer, "steps", walk.count);
    ab_field_flag(&answer->writer, "fixed_point", walk.at_fixed_point);
    ab_field_method(&answer->writer, "sampling", false, AB_OK);
    write_rows(answer, &walk);
    return AB_OK;
}

ab_status
ab_ask_trajectory(ab_context *ctx, const ab_network *network, const ab_options *options,
                  uint64_t steps, ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask_directly(ctx, network, options, NULL, follow, &steps, out);
}
