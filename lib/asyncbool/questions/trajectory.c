/* One random trajectory, flip by flip. */
#include "base/memory.h"
#include "questions/ask.h"
#include "sampling/walker.h"

#include <string.h>

enum {
    /* A run of this many flips is taken to go on for all that were asked for. */
    LONG_RUN = 1 << 20
};

struct flip {
    double time;
    uint32_t variable;
};

struct walk {
    ab_context *ctx; /* a simulation of one item stays on the caller's thread */
    struct ab_simulator simulator;
    uint64_t random, *first_state;
    uint64_t most; /* flips */
    struct flip *flips;
    size_t count, capacity;
    bool at_fixed_point;
    ab_status status;
};

static void
begin(void *job, struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const struct walk *walk = job;

    walker->random[lane] = walk->random;
    memcpy(state, walk->first_state, walk->simulator.words * sizeof *state);
}

/* A long run that cannot fit is refused early, and not once it has filled the memory. */
static ab_status
keep_flip(struct walk *walk, struct flip flip)
{
    if (walk->count == LONG_RUN)
        BASE_TRY(base_check_memory(walk->ctx, (double)(walk->most - walk->count) * sizeof flip,
                                   "a trajectory of so many steps", "ask for fewer"));
    BASE_TRY(BASE_RESERVE(walk->ctx, walk->flips, walk->capacity, walk->count + 1));
    walk->flips[walk->count++] = flip;
    return AB_OK;
}

/* One step more than is kept shows whether the last state is a fixed point. */
static void
after_step(void *job, struct ab_walker *walker)
{
    struct walk *walk = job;

    ab_walker_wait(walker);
    walk->at_fixed_point = walker->flips[0] == AB_NO_FLIP;
    bool ends = walk->at_fixed_point || walk->count == walk->most;
    if (!ends)
        walk->status = keep_flip(walk, (struct flip){walker->times[0], walker->flips[0] / 2});
    if (ends || walk->status != AB_OK)
        ab_walker_finish(walker, 0);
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
    return status != AB_OK ? status : walk->status;
}

static void
write_rows(struct ab_answer *answer, const struct walk *walk)
{
    struct ab_writer *w = &answer->writer;

    for (uint32_t v = 0; v < answer->request->network->variable_count; v++)
        answer->pattern[v] = "01"[ab_state_bit(walk->first_state, v)];
    AB_BEGIN_TABLE(w, "trajectory", walk->count + 1, AB_COLUMN("step", COUNT),
                   AB_COLUMN("time", NUMBER), AB_COLUMN("variable", SPECIES),
                   AB_COLUMN("level", COUNT), AB_COLUMN("pattern", PATTERN));
    for (size_t step = 0; step <= walk->count && w->status == AB_OK; step++) {
        ab_put_whole(w, step);
        ab_put_number(w, step > 0 ? walk->flips[step - 1].time : 0);
        ab_put_flip(answer, step > 0 ? walk->flips[step - 1].variable : AB_NO_VARIABLE);
        ab_put_text(w, answer->pattern);
    }
}

static ab_status
follow(ab_context *ctx, struct ab_answer *answer)
{
    struct walk walk = {ctx, .most = *(const uint64_t *)answer->arguments};

    BASE_TRY(AB_SCRATCH(ctx, answer, walk.first_state, ab_state_words(answer->request->network)));
    ab_status status = simulate(ctx, answer->request, &walk);
    if (status == AB_OK) {
        ab_field_whole(&answer->writer, "steps", walk.count);
        ab_field_flag(&answer->writer, "fixed_point", walk.at_fixed_point);
        ab_field_method(&answer->writer, "sampling", false, AB_OK);
        write_rows(answer, &walk);
    }
    base_free(walk.flips);
    return status;
}

ab_status
ab_ask_trajectory(ab_context *ctx, const ab_network *network, const ab_options *options,
                  uint64_t steps, ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask_directly(ctx, network, options, NULL, follow, &steps, out);
}
