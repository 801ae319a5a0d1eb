/* A column's time is the sum of the moments at which it stopped holding, less those it began. */
#include "sampling/runs.h"

#include "base/memory.h"

/* The burn-in is longer than a stretch by up to this share. */
#define STAGGER 0.5

/* What counting adds to a flip, and what each other literal does, up to the most that may change.
 */
#define COUNTING_COST 2.5
#define LITERAL_COST 2.0
#define CHANGING_LITERALS 4

/* Returns the number of other literals. */
static uint32_t
sort_columns(const struct ab_process *process, struct ab_runs *runs)
{
    uint32_t count = 0;

    for (uint32_t v = 0; v < runs->variables; v++) {
        runs->column_of[v] = process->observed_count;
        if (process->network->variables[v].fixed != 0)
            ab_state_flip(runs->kept, v);
    }
    for (uint32_t i = 0; i < process->observed_count; i++) {
        ab_literal literal = process->observed[i];
        const struct ab_gate *gate = &process->logic->gates[ab_literal_gate(literal)];
        if (gate->kind == AB_GATE_VARIABLE && !ab_literal_negated(literal) &&
            runs->column_of[gate->left] == process->observed_count) {
            runs->column_of[gate->left] = i;
        } else {
            runs->others[count] = literal;
            runs->other_columns[count++] = i;
        }
    }
    return count;
}

ab_status
ab_runs_init(ab_context *ctx, const struct ab_process *process, struct ab_runs *runs)
{
    struct ab_process simulated = *process;

    *runs = (struct ab_runs){.columns = process->observed_count,
                             .variables = process->network->variable_count};
    runs->kept = BASE_NEW(ctx, uint64_t, ab_state_words(process->network));
    runs->column_of = BASE_NEW(ctx, uint32_t, runs->variables);
    runs->others = BASE_NEW(ctx, ab_literal, runs->columns);
    runs->other_columns = BASE_NEW(ctx, uint32_t, runs->columns);
    if (!runs->kept || !runs->column_of || !runs->others || !runs->other_columns)
        return AB_ERR_NO_MEMORY;
    simulated.observed = runs->others;
    simulated.observed_count = sort_columns(process, runs);
    return ab_simulator_init(ctx, &simulated, &runs->simulator);
}

static void
free_present(struct ab_runs *runs)
{
    base_free(runs->starts);
    base_free(runs->burn_ins);
    base_free(runs->times);
    base_free(runs->counts);
    base_free(runs->held);
}

void
ab_runs_clear(struct ab_runs *runs)
{
    free_present(runs);
    ab_simulator_clear(&runs->simulator);
    base_free(runs->kept);
    base_free(runs->column_of);
    base_free(runs->others);
    base_free(runs->other_columns);
    *runs = (struct ab_runs){0};
}

static size_t
other_words(const struct ab_runs *runs)
{
    return runs->simulator.value_words - runs->simulator.channel_words;
}

ab_status
ab_runs_make(ab_context *ctx, struct ab_runs *runs, uint32_t count, bool with_counts)
{
    uint64_t stretches = (uint64_t)count * AB_STRETCHES;

    free_present(runs);
    runs->count = count;
    runs->starts = BASE_NEW(ctx, uint64_t, (uint64_t)count * runs->simulator.words);
    runs->burn_ins = BASE_NEW(ctx, uint32_t, count);
    runs->times = BASE_NEW(ctx, double, (runs->columns + 1) * stretches);
    runs->counts = with_counts ? BASE_NEW(ctx, int32_t, runs->variables * stretches) : NULL;
    runs->held = BASE_NEW(ctx, uint32_t, other_words(runs) * (uint64_t)count);
    return runs->starts && runs->burn_ins && runs->times && runs->held &&
                   (runs->counts || !with_counts)
               ? AB_OK
               : AB_ERR_NO_MEMORY;
}

/* A lane's mark is its stretch, among those of all runs. Its time is that of the stretch. */
static void
begin_stretch(const struct ab_runs *runs, struct ab_walker *walker, uint32_t lane,
              const uint64_t *state, uint32_t flips)
{
    walker->times[lane] = 0;
    ab_walker_set_alarm(walker, lane, flips);
    for (size_t v = 0; runs->counts != NULL && v < runs->variables; v++)
        runs->counts[walker->marks[lane] * runs->variables + v] =
            ab_state_bit(state, v) * (int32_t)flips;
}

static void
begin(void *argument, struct ab_walker *walker, uint32_t lane, uint64_t *state)
{
    const struct ab_runs *runs = argument;
    uint32_t run = walker->lanes[lane].item;

    walker->random[lane] = ab_stream(runs->seed, run);
    walker->marks[lane] = run * AB_STRETCHES;
    runs->burn_ins[run] =
        (uint32_t)(runs->length * (1 + STAGGER * base_random_unit(&walker->random[lane])));
    for (size_t w = 0; w < runs->simulator.words; w++)
        state[w] = runs->starts[run * runs->simulator.words + w] & runs->kept[w];
    begin_stretch(runs, walker, lane, state, runs->burn_ins[run]);
}

static double *
times_of(const struct ab_runs *runs, size_t stretch)
{
    return runs->times + stretch * (runs->columns + 1);
}

static uint32_t *
held_by(const struct ab_runs *runs, size_t stretch)
{
    return runs->held + stretch / AB_STRETCHES * other_words(runs);
}

/* Before the wait, since they are those of the state that it is spent in. */
static void
enter_others(const struct ab_runs *runs, const struct ab_walker *walker, uint32_t lane)
{
    uint32_t *held = held_by(runs, walker->marks[lane]);

    for (size_t w = 0; w < other_words(runs); w++) {
        uint32_t now = ab_walker_observed(walker, lane, w);
        for (uint32_t left = held[w] ^ now; left != 0; left &= left - 1) {
            size_t bit = (size_t)__builtin_ctz(left);
            times_of(runs, walker->marks[lane])[runs->other_columns[32 * w + bit]] +=
                walker->times[lane] * (1 - 2 * (double)(now >> bit & 1));
        }
        held[w] = now;
    }
}

/* A variable without a column adds to the last, which the end of the stretch overwrites. */
static void
enter_flips(const struct ab_runs *runs, const struct ab_walker *walker)
{
    static const double signs[] = {-1, 1};
    uint32_t count = walker->count, round = (uint32_t)walker->round;

    for (uint32_t lane = 0; lane < count; lane++) {
        uint32_t flip = walker->flips[lane];
        times_of(runs, walker->marks[lane])[runs->column_of[flip / 2]] +=
            signs[flip % 2] * walker->times[lane];
    }
    for (uint32_t lane = 0; runs->counts != NULL && lane < count; lane++) {
        uint32_t flip = walker->flips[lane];
        runs->counts[walker->marks[lane] * runs->variables + flip / 2] +=
            (1 - 2 * (int32_t)(flip % 2)) * (int32_t)(walker->alarms[lane] - round);
    }
}

static void
end_stretch(const struct ab_runs *runs, struct ab_walker *walker, uint32_t lane)
{
    double *times = times_of(runs, walker->marks[lane]), time = walker->times[lane];
    const uint32_t *held = held_by(runs, walker->marks[lane]);

    ab_walker_read(walker, lane, walker->state);
    for (size_t v = 0; v < runs->variables; v++)
        times[runs->column_of[v]] += time * ab_state_bit(walker->state, v);
    for (size_t i = 0; i < runs->simulator.process.observed_count; i++)
        times[runs->other_columns[i]] += time * (held[i / 32] >> i % 32 & 1);
    times[runs->columns] = time;
    if (++walker->marks[lane] % AB_STRETCHES == 0)
        ab_walker_finish(walker, lane);
    else
        begin_stretch(runs, walker, lane, walker->state, (uint32_t)runs->length);
}

static void
after_step(void *argument, struct ab_walker *walker)
{
    const struct ab_runs *runs = argument;

    for (uint32_t lane = 0; other_words(runs) > 0 && lane < walker->count; lane++)
        enter_others(runs, walker, lane);
    ab_walker_wait_on_average(walker);
    enter_flips(runs, walker);
    ab_walker_list_due(walker);
    for (uint32_t i = 0; i < walker->due_count; i++)
        end_stretch(runs, walker, walker->due[i]);
}

static double
run_flips(const struct ab_runs *runs)
{
    return (AB_STRETCHES + STAGGER / 2) * runs->length;
}

ab_status
ab_runs_take(ab_context *ctx, struct ab_runs *runs, uint64_t seed)
{
    runs->seed = seed;
    return ab_simulate(ctx, &runs->simulator,
                       &(struct ab_simulation){runs->count, runs->count * run_flips(runs), runs,
                                               begin, after_step});
}

double
ab_run_cost(const struct ab_runs *runs)
{
    double literals = BASE_MIN(runs->simulator.process.observed_count, CHANGING_LITERALS);

    return run_flips(runs) * (runs->simulator.step_cost + COUNTING_COST + LITERAL_COST * literals);
}

/*
 * A run has a set number of flips, not a set time, so its share of time is biased by the inverse
 * of its length. The jackknife over its two stretches removes that.
 */
double
ab_runs_share(const struct ab_runs *runs, size_t run, size_t column)
{
    size_t all = runs->columns;
    const double *first = times_of(runs, run * AB_STRETCHES + 1), *second = first + all + 1;

    return 2 * (first[column] + second[column]) / (first[all] + second[all]) -
           (first[column] / first[all] + second[column] / second[all]) / 2;
}

void
ab_runs_column_means(const struct ab_runs *runs, size_t column, float *means)
{
    for (size_t s = 0; s < (size_t)runs->count * AB_STRETCHES; s++)
        means[s] = (float)(times_of(runs, s)[column] / times_of(runs, s)[runs->columns]);
}

void
ab_runs_variable_means(const struct ab_runs *runs, uint32_t variable, float *means)
{
    for (size_t s = 0; s < (size_t)runs->count * AB_STRETCHES; s++) {
        uint32_t burn_in = runs->burn_ins[s / AB_STRETCHES];
        double flips = s % AB_STRETCHES == 0 ? burn_in : runs->length;
        means[s] = (float)(runs->counts[s * runs->variables + variable] / flips);
    }
}
