/*
 * The search for all attractors. Its cost can change a hundredfold with the order of the variables,
 * so each attempt has a budget. After one that overruns, the trap space gives way to enclosures if
 * it has any. Otherwise the budget grows, the order changes and, unless the budget is still small,
 * the trap space is split at an input. The strategy of symbolic/residuals.h may take turns with
 * this one.
 */
#include "symbolic/attractors.h"

#include "base/memory.h"
#include "symbolic/pending.h"
#include "symbolic/residuals.h"
#include "symbolic/schedule.h"

#include <math.h>
#include <string.h>

enum {
    SPLIT_BUDGET = 200000, /* the least at which a trap space is split */
    SPLIT_GROWTH = 3       /* the tenths that a budget gains for the halves, which are easier */
};

/*
 * Steps for the fixed points, and again for the minimal trap spaces, once the search has failed.
 * While it goes on under a time limit they get a share of its steps, whenever those have grown.
 */
#define TRAP_STEPS 1e8
#define TRAP_SHARE 0.5
#define TRAP_GROWTH 3
#define BRIEF_CENSUS_SHARE 0.1 /* of those steps, in a search that another question budgets */

/* Of all steps: the most that searches for enclosures may have spent in vain, before one more. */
#define ENCLOSURE_WASTE 0.08

/*
 * The diagrams of a wider module than this outgrow the cache, and are all but never finished. So an
 * attempt that fails there counts more against a limit on steps, by the square of the excess.
 */
#define WIDE_MODULE 500.0
#define MOST_SURCHARGE 32.0

struct search {
    ab_context *ctx;
    const ab_network *network;
    const ab_start *start;
    const char *within; /* a trap space, or NULL */
    ab_attractors *result;
    size_t width;
    struct ab_pending pending;
    struct ab_schedule schedule;

    struct ab_residual_search residuals;

    bool with_traps, with_residuals;
    double spent,
        spent_at_traps; /* the steps of all attempts: now, and when traps were last sought */
    double wasted_on_enclosures;
};

static ab_status
pack_constants(ab_context *ctx, struct ab_part *part, size_t n)
{
    part->constants = BASE_NEW(ctx, uint64_t, 2 * (n / 64 + 1));
    if (part->constants == NULL)
        return AB_ERR_NO_MEMORY;
    ab_part_pack_constants(part);
    return AB_OK;
}

static double
surcharge(const struct ab_encoding *encoding)
{
    double width = WIDE_MODULE;

    for (uint32_t m = 0; m < encoding->module_count; m++)
        width = BASE_MAX(width, encoding->first_member[m + 1] - encoding->first_member[m]);
    return BASE_MIN(width * width / (WIDE_MODULE * WIDE_MODULE) - 1, MOST_SURCHARGE);
}

/* Solves a part that has its encoding. Its totals become its first sets, unless they are 0. */
static ab_status
solve(struct search *s, struct ab_part *part)
{
    struct ab_dd dd;
    ab_set totals[AB_TOTAL_COUNT] = {AB_DD_FALSE};

    ab_schedule_open(s->ctx, &s->schedule, &part->encoding, &dd);
    if (ab_part_solve(&dd, s->network, s->start, part) == AB_OK)
        ab_part_count(&dd, part, NULL, 0, totals);
    if (totals[AB_TOTAL_ATTRACTORS] != AB_DD_FALSE && ab_dd_ok(&dd)) {
        memcpy(part->sets, totals, sizeof totals);
        part->nodes = ab_dd_export(&dd, part->sets, part->set_count, &part->node_count);
    }
    ab_status status = dd.status;
    s->spent += (double)dd.steps;
    if (status == AB_ERR_TOO_LARGE)
        s->schedule.left -=
            BASE_MIN(surcharge(&part->encoding) * (double)dd.steps, s->schedule.left);
    ab_schedule_close(&s->schedule, &dd);
    return status == AB_OK ? pack_constants(s->ctx, part, s->width) : status;
}

/* Moves a solved part into the result, which has room for it. */
static void
keep(struct search *s, struct ab_part *part)
{
    if (part->nodes == NULL)
        return;
    for (uint32_t position = 0; position < part->encoding.count; position++)
        s->result->may_oscillate[part->encoding.variables[position]] |= part->oscillates[position];
    s->result->parts[s->result->part_count++] = *part;
    *part = (struct ab_part){0};
}

/* Fails with AB_ERR_TOO_LARGE if the budget runs out. `stalled` is as in a part. */
static ab_status
attempt(struct search *s, const char *trap_space, uint32_t *stalled)
{
    ab_attractors *result = s->result;
    struct ab_part part = {0};

    BASE_TRY(BASE_RESERVE(s->ctx, result->parts, result->part_capacity, result->part_count + 1));
    ab_status status = ab_encoding_make(s->ctx, s->network, s->start, trap_space,
                                        s->schedule.ordering, &part.encoding);
    if (status == AB_OK)
        status = solve(s, &part);
    if (status == AB_OK)
        keep(s, &part);
    *stalled = part.stalled;
    ab_part_clear(&part);
    return status;
}

/* Tries to improve on `*best`. A lack of memory only leaves that as it is. */
static ab_status
improve_traps(struct search *s, ab_trap_kind kind, double steps, struct ab_traps **best)
{
    struct ab_traps *found;

    if (*best != NULL && (*best)->status == AB_OK)
        return AB_OK;
    ab_status status =
        ab_traps_find(s->ctx, s->network,
                      (struct ab_trap_query){kind, .start = s->start, .steps = steps}, &found);
    if (status != AB_OK)
        return status == AB_ERR_NO_MEMORY ? AB_OK : status;
    bool better =
        *best == NULL || found->status == AB_OK || found->count.value > (*best)->count.value;
    ab_traps_free(better ? *best : found);
    if (better)
        *best = found;
    return AB_OK;
}

static ab_status
try_census(struct search *s, double steps)
{
    if (s->result->census[AB_TOTAL_ATTRACTORS].digits != NULL)
        return AB_OK;
    ab_status status =
        ab_residuals_take_census(s->ctx, s->network, s->start, steps, s->result->census);
    return status == AB_ERR_NO_MEMORY || status == AB_ERR_TOO_LARGE ? AB_OK : status;
}

/* These are usually far cheaper than the attractors, and stand in for those that are not found. */
static ab_status
find_traps(struct search *s, double steps)
{
    s->spent_at_traps = s->spent;
    BASE_TRY(improve_traps(s, AB_TRAP_FIXED, steps, &s->result->fixed_points));
    BASE_TRY(improve_traps(s, AB_TRAP_MINIMAL, steps, &s->result->minimal_traps));
    ab_status status = try_census(s, s->with_residuals ? steps : BRIEF_CENSUS_SHARE * steps);
    base_stage(s->ctx, "searching for attractors", 0);
    return status == AB_ERR_TIME_LIMIT ? AB_OK : status; /* as for the trap spaces */
}

static void
drop_traps(ab_attractors *attractors)
{
    ab_traps_free(attractors->fixed_points);
    ab_traps_free(attractors->minimal_traps);
    attractors->fixed_points = attractors->minimal_traps = NULL;
    for (int t = 0; t < AB_TOTAL_COUNT; t++)
        ab_count_clear(&attractors->census[t]);
}

/* It keeps the order of the last attempt, in which the candidates were found. */
static ab_status
narrow(struct search *s, uint32_t variable, bool *narrowed)
{
    BASE_TRY(ab_pending_narrow(&s->pending, variable, &s->schedule, s->result->deciding, narrowed));
    s->wasted_on_enclosures += *narrowed ? 0 : (double)s->schedule.steps;
    return AB_OK;
}

/* Prepares the next attempt after one that ran out of budget or memory. */
static ab_status
regroup(struct search *s, ab_status failure, uint32_t stalled)
{
    size_t count = s->pending.count;
    bool hard = s->schedule.budget >= SPLIT_BUDGET || failure == AB_ERR_NO_MEMORY, narrowed = false;

    if (hard && stalled != 0 && s->wasted_on_enclosures <= ENCLOSURE_WASTE * s->spent)
        BASE_TRY(narrow(s, stalled - 1, &narrowed));
    if (narrowed)
        return AB_OK;
    if (hard)
        BASE_TRY(ab_pending_split(&s->pending));
    uint64_t budget = s->schedule.budget;
    ab_schedule_advance(&s->schedule);
    if (s->pending.count > count)
        s->schedule.budget = BASE_MIN(s->schedule.budget, budget + budget / 10 * SPLIT_GROWTH);

    /* Without an input to split at, only the first few orders may need less memory. */
    bool hope = s->pending.count > count || s->schedule.ordering.seed <= 3;
    if (failure == AB_ERR_NO_MEMORY && !hope)
        return failure;
    return AB_OK;
}

static ab_status
search(struct search *s)
{
    s->pending = (struct ab_pending){.ctx = s->ctx, .network = s->network, .start = s->start};
    BASE_TRY(ab_pending_begin(&s->pending, s->within));
    while (s->pending.count > 0) {
        uint32_t stalled = 0;
        ab_status status = attempt(s, ab_pending_top(&s->pending), &stalled);

        if (status == AB_OK) {
            s->pending.count--;
            continue;
        }
        if (status != AB_ERR_TOO_LARGE && status != AB_ERR_NO_MEMORY)
            return status;
        if (s->schedule.left <= 0)
            return AB_ERR_TOO_LARGE;
        if (s->with_residuals)
            BASE_TRY(ab_residuals_take_turn(s->ctx, &s->residuals, s->spent));
        if (s->residuals.finished)
            break;
        if (s->with_traps && s->ctx->deadline > 0 && s->spent > TRAP_GROWTH * s->spent_at_traps)
            BASE_TRY(find_traps(s, TRAP_SHARE * s->spent));
        BASE_TRY(regroup(s, status, stalled));
    }
    return AB_OK;
}

ab_status
ab_attractors_add_parts(ab_context *ctx, const ab_attractors *attractors, int total,
                        struct ab_number *sum)
{
    struct ab_number term = {0};
    ab_status status = AB_OK;

    for (size_t p = 0; p < attractors->part_count && status == AB_OK; p++) {
        status = ab_number_read(ctx, &term, attractors->parts[p].nodes,
                                attractors->parts[p].sets[total]);
        if (status == AB_OK)
            status = ab_number_add(ctx, sum, &term);
    }
    ab_number_clear(&term);
    return status;
}

/* The fixed points that lie in no part. `sum` is scratch, and 0 before and after. */
static ab_status
count_lone(ab_context *ctx, const ab_attractors *attractors, struct ab_number *lone,
           struct ab_number *sum)
{
    const struct ab_traps *points = attractors->fixed_points;

    if (points == NULL)
        return AB_OK;
    BASE_TRY(ab_trap_graph_count(ctx, &points->graph, points->sum, lone));
    BASE_TRY(ab_attractors_add_parts(ctx, attractors, AB_TOTAL_FIXED_POINTS, sum));
    ab_number_subtract(lone, sum);
    return ab_number_set(ctx, sum, 0);
}

static ab_status
add_up(ab_context *ctx, ab_attractors *attractors)
{
    struct ab_number lone = {0}, sum = {0};
    ab_status status = count_lone(ctx, attractors, &lone, &sum);

    for (int t = 0; t < AB_TOTAL_COUNT && status == AB_OK; t++) {
        status = ab_attractors_add_parts(ctx, attractors, t, &sum);
        if (status == AB_OK)
            status = ab_number_add(ctx, &sum, &lone);
        if (status == AB_OK)
            status = ab_count_take(ctx, &attractors->totals[t], &sum);
    }
    ab_number_clear(&lone);
    ab_number_clear(&sum);
    return status;
}

static void
drop_parts(ab_attractors *attractors)
{
    while (attractors->part_count > 0)
        ab_part_clear(&attractors->parts[--attractors->part_count]);
}

static ab_status
finish_from_residuals(struct search *s)
{
    drop_traps(s->result);
    drop_parts(s->result);
    s->result->start = s->start != NULL ? base_retain(s->start) : NULL;
    return ab_residuals_finish(s->ctx, &s->residuals, s->result);
}

static ab_status
finish_partial(struct search *s, ab_status limit, ab_at_limit at_limit)
{
    ab_attractors *result = s->result;
    bool kept = at_limit == AB_AT_LIMIT_KEEP || limit == AB_ERR_TOO_LARGE;

    if (kept && s->with_traps && limit != AB_ERR_TIME_LIMIT)
        BASE_TRY(find_traps(s, limit == AB_ERR_TOO_LARGE ? s->spent : TRAP_STEPS));

    /* Of an incomplete list, it is not known how many lie in the parts. */
    const struct ab_traps *points = result->fixed_points;
    if (points != NULL && points->status != AB_OK &&
        (result->part_count > 0 || ab_traps_numbered(points) == 0)) {
        ab_traps_free(result->fixed_points);
        result->fixed_points = NULL;
    }
    base_set_error(s->ctx,
                   "the %s ran out before all attractors were found; fixing inputs or key "
                   "variables makes the search much smaller",
                   limit == AB_ERR_NO_MEMORY ? "memory" : "time");
    result->status = limit;
    return kept ? AB_OK : limit;
}

static ab_status
fill(struct search *s, ab_at_limit at_limit)
{
    s->result->network = base_retain(s->network);
    s->result->may_oscillate = BASE_NEW(s->ctx, bool, s->width);
    s->result->deciding = BASE_NEW(s->ctx, bool, s->width);
    if (s->result->may_oscillate == NULL || s->result->deciding == NULL)
        return AB_ERR_NO_MEMORY;

    base_stage(s->ctx, "searching for attractors", 0);
    ab_status status = search(s);
    if (s->residuals.finished)
        return finish_from_residuals(s);
    ab_residuals_clear(&s->residuals);
    if (status == AB_OK)
        drop_traps(s->result);
    else if (ab_is_limit(status))
        status = finish_partial(s, status, at_limit);
    return status == AB_OK ? add_up(s->ctx, s->result) : status;
}

/* `s` has its context, network, strategies and `within`. */
static ab_status
find(struct search s, const ab_start *start, ab_at_limit at_limit, double *steps,
     ab_attractors **out)
{
    ab_start *resolved = NULL;

    if (start != NULL)
        BASE_TRY(ab_start_resolve(s.ctx, s.network, start, &resolved));
    s.start = s.residuals.start = resolved;
    s.residuals.network = s.network;
    s.width = s.network->variable_count;
    s.with_traps &= at_limit == AB_AT_LIMIT_KEEP;
    s.schedule = ab_schedule_start(s.network, *steps);
    s.result = BASE_NEW(s.ctx, ab_attractors, 1);
    ab_status status = s.result != NULL ? fill(&s, at_limit) : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        *out = s.result;
    else
        ab_attractors_free(s.result);
    ab_residuals_clear(&s.residuals);
    base_free(s.pending.patterns);
    ab_start_free(resolved);
    *steps = s.schedule.left;
    return status;
}

ab_status
ab_attractors_search(ab_context *ctx, const ab_network *network, const ab_start *start,
                     ab_at_limit at_limit, double *steps, ab_attractors **out)
{
    return find((struct search){.ctx = ctx, .network = network}, start, at_limit, steps, out);
}

ab_status
ab_attractors_search_with_traps(ab_context *ctx, const ab_network *network, const ab_start *start,
                                ab_at_limit at_limit, double *steps, ab_attractors **out)
{
    return find((struct search){.ctx = ctx, .network = network, .with_traps = true}, start,
                at_limit, steps, out);
}

ab_status
ab_attractors_find_parts(ab_context *ctx, const ab_attractors *attractors, const char *within,
                         ab_attractors **out)
{
    return find((struct search){.ctx = ctx, .network = attractors->network, .within = within},
                attractors->start, AB_AT_LIMIT_FAIL, &(double){INFINITY}, out);
}

ab_status
ab_attractors_find(ab_context *ctx, const ab_network *network, const ab_start *start,
                   ab_at_limit at_limit, ab_attractors **out)
{
    struct search s = {.ctx = ctx, .network = network, .with_traps = true, .with_residuals = true};

    BASE_ENTER(ctx, out, network != NULL);
    return find(s, start, at_limit, &(double){INFINITY}, out);
}

void
ab_attractors_free(ab_attractors *attractors)
{
    if (attractors == NULL || !base_release(attractors))
        return;
    drop_parts(attractors);
    ab_traps_free(attractors->subspaces);
    ab_start_free(attractors->start);
    for (int t = 0; t < AB_TOTAL_COUNT; t++)
        ab_count_clear(&attractors->totals[t]);
    drop_traps(attractors);
    ab_network_free(attractors->network);
    base_free(attractors->parts);
    base_free(attractors->may_oscillate);
    base_free(attractors->deciding);
    base_free(attractors);
}

ab_status
ab_attractors_status(const ab_attractors *attractors)
{
    return attractors != NULL ? attractors->status : AB_ERR_ARGUMENT;
}

static const struct ab_count *
find_total(const ab_attractors *attractors, ab_total total)
{
    return attractors != NULL && (unsigned)total < AB_TOTAL_COUNT ? &attractors->totals[total]
                                                                  : NULL;
}

double
ab_attractors_total(const ab_attractors *attractors, ab_total total)
{
    return ab_count_value(find_total(attractors, total));
}

size_t
ab_attractors_total_digits(const ab_attractors *attractors, ab_total total, char *digits,
                           size_t size)
{
    return ab_count_digits(find_total(attractors, total), digits, size);
}
