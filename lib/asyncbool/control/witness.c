/* Most perturbations fail, and a few trajectories usually prove it at a fraction of a search. */
#include "base/memory.h"
#include "control/proof.h"
#include "sampling/walker.h"
#include "subspace/cubes.h"

#include <string.h>

enum {
    FEW_WALKS = 8,
    MANY_WALKS = 512,
    STEPS_PER_VARIABLE = 4
};

struct walks {
    struct ab_simulator simulator;
    struct ab_start_states starts;
    uint64_t most_steps;
    uint64_t *cubes; /* where each one ends */
};

static void
begin(void *job, struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const struct walks *walks = job;

    walker->random[lane] = ab_stream(0, walker->lanes[lane].item);
    ab_start_states_draw(&walks->starts, &walker->random[lane], state);
}

static void
after_step(void *job, struct ab_walker *walker)
{
    const struct walks *walks = job;
    size_t words = walks->simulator.words;

    for (uint32_t lane = 0; lane < walker->count; lane++) {
        if (walker->flips[lane] != AB_NO_FLIP && ++walker->lanes[lane].steps < walks->most_steps)
            continue;
        uint64_t *cube = walks->cubes + 2 * words * walker->lanes[lane].item;
        ab_walker_read(walker, lane, cube);
        memset(cube + words, 0, words * sizeof *cube);
        ab_walker_finish(walker, lane);
    }
}

static ab_status
walk(ab_context *ctx, const struct ab_claim *claim, struct walks *walks, uint32_t count,
     enum ab_answer *answer)
{
    struct ab_simulation simulation = {count, (double)walks->most_steps * count, walks, begin,
                                       after_step};
    size_t stride = 2 * walks->simulator.words;
    uint8_t verdicts[MANY_WALKS];

    BASE_TRY(ab_simulate(ctx, &walks->simulator, &simulation));
    BASE_TRY(ab_cubes_close(ctx, claim->network, walks->cubes, count));
    BASE_TRY(ab_cubes_judge(ctx, claim->network, &claim->phenotype.circuit.logic,
                            claim->phenotype.literals, 1, walks->cubes, stride, count, verdicts));
    if (memchr(verdicts, AB_NEVER, count) != NULL ||
        (claim->oscillating && memchr(verdicts, AB_ALWAYS, count) != NULL))
        *answer = AB_ANSWER_NO;
    return AB_OK;
}

ab_status
ab_refute_by_walks(ab_context *ctx, const struct ab_claim *claim, enum ab_answer *answer)
{
    const ab_network *network = claim->network;
    struct ab_process process = {network, NULL, &network->logic, NULL, 0};
    struct walks walks = {
        .most_steps = STEPS_PER_VARIABLE * (uint64_t)network->variable_count,
        .cubes = BASE_NEW(ctx, uint64_t, 2 * (uint64_t)MANY_WALKS * ab_state_words(network))};
    ab_status status = walks.cubes != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = ab_start_states_init(ctx, network, claim->start, &walks.starts);
    if (status == AB_OK)
        status = ab_simulator_init(ctx, &process, &walks.simulator);
    if (status == AB_OK)
        status = walk(ctx, claim, &walks, FEW_WALKS, answer);
    if (status == AB_OK && *answer == AB_ANSWER_OPEN)
        status = walk(ctx, claim, &walks, MANY_WALKS, answer);
    ab_simulator_clear(&walks.simulator);
    ab_start_states_clear(&walks.starts);
    base_free(walks.cubes);
    return status;
}
