/*
 * The share is that of the last stretch. The weights change it through the flips of that stretch
 * and of the one before, whose score measures this, and through the waits themselves. The first
 * stretch is a burn-in, and its share is a baseline that no later flip can have affected.
 */
#include "sampling/share_runs.h"

#include "base/memory.h"

#include <string.h>

enum {
    LAST = AB_SHARE_RUN_STRETCHES - 1
};

struct run {
    double times[AB_SHARE_RUN_STRETCHES][2]; /* by whether the literal held */
};

struct running {
    const struct ab_share_runs *job;
    size_t flips;
    struct run *runs;
    double *wait_slopes; /* for each run: two rows, for the times of the last stretch */
};

static void
begin(void *argument, struct ab_walker *walker, uint32_t index, uint64_t *state)
{
    const struct ab_share_runs *job = ((const struct running *)argument)->job;
    struct ab_lane *lane = &walker->lanes[index];
    size_t words = job->simulator->words;

    walker->random[index] = ab_stream(job->seed, lane->item);
    memcpy(state, job->starts + lane->item * words, words * sizeof *state);
    /* A burn-in of random length keeps the run out of step with any period. */
    lane->steps = job->length +
                  (uint64_t)((double)job->length / 2 * base_random_unit(&walker->random[index]));
}

/* A lane's mark is its stretch, and `steps` the flips that are left of it. */
static void
after_step(void *argument, struct ab_walker *walker)
{
    const struct running *r = argument;
    bool continuous = r->job->simulator->process.network->tick == 0;

    for (uint32_t i = 0, count = walker->count; i < count; i++) {
        struct ab_lane *lane = &walker->lanes[i];
        bool holds = ab_walker_observed(walker, i, 0) & 1;
        double wait = 1 / walker->outflow[i];

        r->runs[lane->item].times[walker->marks[i]][holds] += wait;
        if (walker->marks[i] > 0)
            ab_walker_score(walker, i, r->job->slopes + lane->item * r->flips);
        if (walker->marks[i] == LAST && continuous)
            ab_walker_add_chances(walker, i, -wait,
                                  r->wait_slopes + (2 * (size_t)lane->item + holds) * r->flips);
        if (--lane->steps > 0)
            continue;
        lane->steps = r->job->length;
        if (walker->marks[i]++ == LAST)
            ab_walker_finish(walker, i);
    }
}

static void
conclude(const struct running *r, size_t run)
{
    const double *first = r->runs[run].times[0], *last = r->runs[run].times[LAST];
    const double *off = r->wait_slopes + 2 * run * r->flips, *on = off + r->flips;
    double time = last[0] + last[1], share = r->job->shares[run] = last[1] / time;
    double gain = share - first[1] / (first[0] + first[1]),
           *slopes = r->job->slopes + run * r->flips;

    for (size_t flip = 0; flip < r->flips; flip++)
        slopes[flip] = gain * slopes[flip] + ((1 - share) * on[flip] - share * off[flip]) / time;
}

ab_status
ab_take_share_runs(ab_context *ctx, const struct ab_share_runs *job)
{
    size_t flips = 2 * (size_t)job->simulator->process.network->variable_count;
    struct running r = {job, flips, BASE_NEW(ctx, struct run, job->count),
                        base_alloc(ctx, job->count, 2 * flips * sizeof(double))};
    double steps = (double)job->count * AB_SHARE_RUN_STRETCHES * (double)job->length;
    ab_status status = AB_ERR_NO_MEMORY;

    memset(job->slopes, 0, job->count * flips * sizeof *job->slopes);
    if (r.runs != NULL && r.wait_slopes != NULL)
        status = ab_simulate(ctx, job->simulator,
                             &(struct ab_simulation){job->count, steps, &r, begin, after_step});
    for (size_t run = 0; run < job->count && status == AB_OK; run++)
        conclude(&r, run);
    base_free(r.runs);
    base_free(r.wait_slopes);
    return status;
}
