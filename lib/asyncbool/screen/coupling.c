#include "screen/coupling.h"

#include "base/memory.h"
#include "sampling/absorption.h"
#include "subspace/cubes.h"

#include <string.h>

enum {
    /* The first runs only tell how many are needed. To count them would favour lucky ones. */
    PILOT = 256,
    /* A run first gets this many flips, and this many more for each variable. */
    FIRST_FLIPS = 64,
    FIRST_FLIPS_PER_VARIABLE = 3,
    FLIPS_GROWTH = 4,
    MOST_ROUNDS = 4
};

/* Runs stop once this share is undecided, or if going on would cost so many first rounds. */
#define UNDECIDED_SHARE 2e-4
#define ROUND_BUDGET 4.0

/* Runs are added in steps of at least this factor. */
#define SIZE_STEP 1.1

/* Of one phenotype: the pairs in which it came to hold, ceased to, and may have done either. */
struct differences {
    double gains, losses, open;
};

/* One network's runs. */
struct runner {
    const struct ab_coupling *coupling;
    ab_network *network;
    struct ab_simulator simulator;
    uint64_t *held, *levels; /* flags the variables that it fixes anew, and those that are on */
};

static void
clear_ends(struct ab_run_ends *ends)
{
    base_free(ends->cubes);
    base_free(ends->settled);
    base_free(ends->verdicts);
}

static ab_status
open_runner(ab_context *ctx, const char *perturbation, struct runner *r)
{
    const struct ab_coupling *c = r->coupling;

    BASE_TRY(ab_network_fix(ctx, c->network, perturbation, &r->network));
    /* Edited rules may have flips that the unperturbed network lacks, and a range other starts. */
    if (r->network->origin != c->network->origin)
        return AB_ERR_TOO_LARGE;
    r->held = BASE_NEW(ctx, uint64_t, c->words);
    r->levels = BASE_NEW(ctx, uint64_t, c->words);
    if (r->held == NULL || r->levels == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < r->network->variable_count; v++) {
        int fixed = r->network->variables[v].fixed;
        if (fixed != c->network->variables[v].fixed)
            ab_state_flip(r->held, v);
        if (fixed == 1)
            ab_state_flip(r->levels, v);
    }
    struct ab_process process = {r->network, c->setup->options->weights, &r->network->logic, NULL,
                                 0};
    BASE_TRY(ab_simulator_init(ctx, &process, &r->simulator));
    return ab_simulator_couple(ctx, &r->simulator);
}

static void
close_runner(struct runner *r)
{
    ab_simulator_clear(&r->simulator);
    ab_network_free(r->network);
    base_free(r->held);
    base_free(r->levels);
}

/* Judges the chosen runs by their attractors or, where they are in none, by their trap spaces. */
static ab_status
judge(ab_context *ctx, const struct runner *r, const struct ab_chunk *chunk, const uint32_t *chosen,
      uint32_t count, bool settled, uint8_t *verdicts)
{
    const struct ab_coupling *c = r->coupling;
    size_t stride = 2 * c->words, columns = c->phenotypes.count, taken = 0;
    uint64_t *cubes = BASE_NEW(ctx, uint64_t, count * stride);
    uint8_t *found = BASE_NEW(ctx, uint8_t, count * columns);
    ab_status status = cubes != NULL && found != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t i = 0; i < count && status == AB_OK; i++)
        if (chunk->trajectories[chosen[i]].settled == settled)
            memcpy(cubes + taken++ * stride, chunk->cubes + chosen[i] * stride,
                   stride * sizeof *cubes);
    if (status == AB_OK && !settled)
        status = ab_cubes_close(ctx, r->network, cubes, taken);
    if (status == AB_OK)
        status = ab_cubes_judge(ctx, c->network, &c->phenotypes.circuit.logic,
                                c->phenotypes.literals, columns, cubes, stride, taken, found);
    for (uint32_t i = 0, next = 0; i < count && status == AB_OK; i++)
        if (chunk->trajectories[chosen[i]].settled == settled)
            memcpy(verdicts + chosen[i] * columns, found + next++ * columns, columns);
    base_free(cubes);
    base_free(found);
    return status;
}

/* Runs on until all is decided, or it is not worth it. */
static ab_status
run_rounds(ab_context *ctx, struct runner *r, struct ab_chunk *chunk, uint32_t *chosen,
           struct ab_run_ends *ends)
{
    const struct ab_coupling *c = r->coupling;
    size_t columns = c->phenotypes.count;
    uint64_t first = FIRST_FLIPS + FIRST_FLIPS_PER_VARIABLE * ab_free_variable_count(c->network);

    for (uint64_t steps = first, count = chunk->count, round = 1;; steps *= FLIPS_GROWTH, round++) {
        uint32_t left = 0;
        BASE_TRY(ab_run_to_attractors(ctx, &r->simulator, chunk, chosen, (uint32_t)count, steps,
                                      c->attractors, NULL));
        for (int settled = 0; settled < 2; settled++)
            BASE_TRY(judge(ctx, r, chunk, chosen, (uint32_t)count, settled, ends->verdicts));
        for (uint32_t i = 0; i < count; i++) {
            uint32_t run = chosen[i];
            ends->settled[run] = chunk->trajectories[run].settled;
            if (!ends->settled[run] && memchr(ends->verdicts + run * columns, AB_PERHAPS, columns))
                chosen[left++] = run;
        }
        count = left;
        if (left <= UNDECIDED_SHARE * chunk->count || round == MOST_ROUNDS ||
            (double)(count * steps * FLIPS_GROWTH) > ROUND_BUDGET * (double)(first * chunk->count))
            return AB_OK;
    }
}

/* Makes the runs from `first` on. Clear the ends even after a failure. */
static ab_status
run(ab_context *ctx, struct runner *r, uint32_t first, uint32_t count, struct ab_run_ends *ends)
{
    const struct ab_coupling *c = r->coupling;
    uint64_t *starts = BASE_NEW(ctx, uint64_t, ((uint64_t)first + count) * c->words);
    uint32_t *chosen = BASE_NEW(ctx, uint32_t, count);
    ab_status status = AB_ERR_NO_MEMORY;

    *ends = (struct ab_run_ends){BASE_NEW(ctx, uint64_t, 2 * c->words * count),
                                 BASE_NEW(ctx, bool, count),
                                 BASE_NEW(ctx, uint8_t, count * c->phenotypes.count)};
    struct ab_chunk chunk = {.seed = ~c->setup->options->seed,
                             .first = first,
                             .count = count,
                             .trajectories = BASE_NEW(ctx, struct ab_trajectory, count),
                             .cubes = ends->cubes,
                             .starts = starts};
    if (starts != NULL && chosen != NULL && chunk.trajectories != NULL && ends->cubes != NULL &&
        ends->settled != NULL && ends->verdicts != NULL) {
        for (uint32_t i = 0; i < count; i++) {
            chosen[i] = i;
            for (size_t w = 0, at = (first + i) * c->words; w < c->words; w++, at++)
                starts[at] = (c->starts[at] & ~r->held[w]) | r->levels[w];
        }
        status = run_rounds(ctx, r, &chunk, chosen, ends);
    }
    base_free(starts);
    base_free(chosen);
    base_free(chunk.trajectories);
    return status;
}

/* Whether both runs are in one attractor that the perturbation leaves as it is. */
static bool
end_alike(const struct runner *r, const struct ab_run_ends *ends, uint32_t own, uint32_t other)
{
    const struct ab_coupling *c = r->coupling;
    const uint64_t *cube = ends->cubes + 2 * c->words * own;
    bool alike =
        ends->settled[own] && c->ends.settled[other] &&
        memcmp(cube, c->ends.cubes + 2 * c->words * other, 2 * c->words * sizeof *cube) == 0;

    for (size_t w = 0; w < c->words; w++)
        alike &= (cube[c->words + w] & r->held[w]) == 0;
    return alike;
}

static ab_status
add_pairs(ab_context *ctx, struct runner *r, uint32_t first, uint32_t count,
          struct differences *differences)
{
    const struct ab_coupling *c = r->coupling;
    size_t columns = c->phenotypes.count;
    struct ab_run_ends ends;
    ab_status status = run(ctx, r, first, count, &ends);

    for (uint32_t i = 0; i < count && status == AB_OK; i++) {
        for (size_t k = end_alike(r, &ends, i, first + i) ? columns : 0; k < columns; k++) {
            uint8_t now = ends.verdicts[i * columns + k];
            uint8_t was = c->ends.verdicts[(first + i) * columns + k];
            differences[k].open += now == AB_PERHAPS || was == AB_PERHAPS;
            differences[k].gains += now == AB_ALWAYS && was == AB_NEVER;
            differences[k].losses += now == AB_NEVER && was == AB_ALWAYS;
        }
    }
    clear_ends(&ends);
    return status;
}

/*
 * From the intervals of the gains and of the losses, which exclude each other (Newcombe 1998). An
 * open pair may be either.
 */
static struct ab_estimate
estimate_change(struct differences d, double pairs)
{
    struct ab_estimate gains = ab_estimate_share(d.gains, 0, pairs);
    struct ab_estimate losses = ab_estimate_share(d.losses, 0, pairs);
    double joint = AB_Z95 * sqrt(2 * gains.value * losses.value / pairs);
    double below = hypot(hypot(gains.value - gains.lower, losses.upper - losses.value), joint);
    double above = hypot(hypot(gains.upper - gains.value, losses.value - losses.lower), joint);
    double open = d.open > 0 ? ab_estimate_share(d.open, 0, pairs).upper : 0;
    double value = gains.value - losses.value;

    return (struct ab_estimate){value, value - below - open, value + above + open};
}

/* The pairs that would do if they differed as often as those so far; past `most` if none would. */
static double
pairs_needed(const struct differences *differences, double pairs, const double *half_widths,
             size_t columns, double most)
{
    double needed = pairs;

    for (size_t k = 0; k < columns; k++) {
        struct differences d = differences[k];
        while (needed <= most) {
            double scale = needed / pairs;
            struct differences expected = {d.gains * scale, d.losses * scale, d.open * scale};
            if (ab_estimate_error(estimate_change(expected, needed)) <= half_widths[k])
                break;
            needed = ceil(needed * SIZE_STEP);
        }
    }
    return needed;
}

double
ab_coupling_half_width(double size)
{
    return size > 2 * PILOT ? SIZE_STEP * AB_Z95 * AB_Z95 / (size - PILOT) : INFINITY;
}

struct comparison {
    struct runner runner;
    const double *half_widths;
    ab_coupling_gate gate;
    void *job;
    struct differences *differences;
};

static ab_status
compare(ab_context *ctx, struct comparison *m, struct ab_estimate *changes)
{
    size_t columns = m->runner.coupling->phenotypes.count;
    double most = m->runner.coupling->size - PILOT, pairs = 0;

    BASE_TRY(add_pairs(ctx, &m->runner, 0, PILOT, m->differences));
    double needed = pairs_needed(m->differences, PILOT, m->half_widths, columns, most);
    if (needed > most)
        return AB_ERR_TOO_LARGE;
    BASE_TRY(m->gate(ctx, m->job));
    memset(m->differences, 0, columns * sizeof *m->differences);
    while (pairs < needed) {
        BASE_TRY(add_pairs(ctx, &m->runner, PILOT + (uint32_t)pairs, (uint32_t)(needed - pairs),
                           m->differences));
        pairs = needed;
        needed = pairs_needed(m->differences, pairs, m->half_widths, columns, most);
        if (needed > most)
            return AB_ERR_TOO_LARGE;
    }
    for (size_t k = 0; k < columns; k++)
        changes[k] = estimate_change(m->differences[k], pairs);
    return AB_OK;
}

ab_status
ab_coupling_compare(ab_context *ctx, const struct ab_coupling *coupling, const char *perturbation,
                    const double *half_widths, ab_coupling_gate gate, void *job,
                    struct ab_estimate *changes)
{
    struct comparison m = {{.coupling = coupling},
                           half_widths,
                           gate,
                           job,
                           BASE_NEW(ctx, struct differences, coupling->phenotypes.count)};
    ab_status status =
        m.differences != NULL ? open_runner(ctx, perturbation, &m.runner) : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = compare(ctx, &m, changes);
    close_runner(&m.runner);
    base_free(m.differences);
    return status;
}

static ab_status
draw_starts(ab_context *ctx, struct ab_coupling *c)
{
    const ab_options *options = c->setup->options;
    struct ab_start_states states = {0};
    ab_start *start;

    BASE_TRY(ab_start_resolve(ctx, c->network, options->start, &start));
    ab_status status = ab_start_states_init(ctx, c->network, start, &states);
    for (uint32_t i = 0; i < c->size && status == AB_OK; i++) {
        uint64_t random = ab_stream(~options->seed - 1, i);
        ab_start_states_draw(&states, &random, c->starts + i * c->words);
        status = base_poll_loop(ctx, i);
    }
    ab_start_states_clear(&states);
    ab_start_free(start);
    return status;
}

ab_status
ab_coupling_init(ab_context *ctx, const struct ab_screen_setup *setup, uint32_t size,
                 struct ab_coupling *c)
{
    const ab_options *options = setup->options;
    double steps = ab_budget_diagram_steps(AB_BUDGET_ATTRACTOR_SEARCH, options->effort);
    struct runner runner = {.coupling = c};

    /* A flip that goes first holds up others, which may then be free once it is prevented. */
    if (ab_orders_flips(setup->network))
        return AB_ERR_TOO_LARGE;
    *c =
        (struct ab_coupling){.setup = setup, .words = ab_state_words(setup->network), .size = size};
    BASE_TRY(ab_screen_setup_network(ctx, setup, "", &c->network));
    BASE_TRY(ab_phenotypes_parse(ctx, c->network, options->phenotypes, options->phenotype_count,
                                 &c->phenotypes));
    BASE_TRY(ab_attractors_search(ctx, c->network, options->start, AB_AT_LIMIT_FAIL, &steps,
                                  &c->attractors));
    BASE_TRY(c->attractors->status);
    c->starts = BASE_NEW(ctx, uint64_t, size * c->words);
    if (c->starts == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(draw_starts(ctx, c));

    ab_status status = open_runner(ctx, "", &runner);
    if (status == AB_OK)
        status = run(ctx, &runner, 0, size, &c->ends);
    close_runner(&runner);
    return status;
}

void
ab_coupling_clear(struct ab_coupling *coupling)
{
    ab_phenotypes_clear(&coupling->phenotypes);
    ab_attractors_free(coupling->attractors);
    ab_network_free(coupling->network);
    base_free(coupling->starts);
    clear_ends(&coupling->ends);
    *coupling = (struct ab_coupling){0};
}
