#include "sampling/average_apart.h"

#include "base/memory.h"

#include <math.h>

enum {
    MOST_ALONE = 50 /* a kind is run alone if it has one in so many of the hits */
};

/* In place of a kind: all those that are not run alone. */
#define THE_REST UINT32_MAX

struct separation {
    const struct ab_time_average_job *job;
    const struct ab_time_average *together;
    size_t columns;
    double hits;   /* of the attractors in which a literal has not mixed */
    double *known; /* the job's, with a NaN only in the part that is being run */
    struct ab_time_average *latest, *apart;

    /* Attractors are of one kind if their patterns agree upstream of the literals. */
    struct ab_state_set kinds;
    uint32_t *kind_of; /* each endpoint */
    double *kind_hits;
};

static bool
is_open(const struct separation *s, uint32_t endpoint, size_t column)
{
    return !s->together[column].mixed && isnan(s->job->known[endpoint * s->columns + column]) &&
           !ab_endpoint_is_trap(&s->job->tally->endpoints[endpoint]);
}

static double
open_hits(const struct separation *s, uint32_t endpoint)
{
    for (size_t i = 0; i < s->columns; i++)
        if (is_open(s, endpoint, i))
            return (double)s->job->tally->endpoints[endpoint].hits;
    return 0;
}

static ab_status
find_kinds(ab_context *ctx, struct separation *s)
{
    const struct ab_tally *tally = s->job->tally;
    const ab_network *network = s->job->process->network;
    uint64_t *upstream = BASE_NEW(ctx, uint64_t, tally->words);
    uint64_t *cube = BASE_NEW(ctx, uint64_t, s->kinds.words);
    ab_status status = upstream != NULL && cube != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (uint32_t v = 0; v < network->variable_count && status == AB_OK; v++)
        if (network->variables[v].fixed != 0)
            ab_state_flip(upstream, v);
    for (uint32_t e = 0; e < tally->cubes.count && status == AB_OK; e++) {
        for (size_t w = 0; w < s->kinds.words; w++)
            cube[w] = ab_state_set_state(&tally->cubes, e)[w] & upstream[w % tally->words];
        status = ab_state_set_add(ctx, &s->kinds, cube, &s->kind_of[e]);
        if (status == AB_OK)
            s->kind_hits[s->kind_of[e]] += open_hits(s, e);
        s->hits += open_hits(s, e);
    }
    base_free(upstream);
    base_free(cube);
    return status;
}

static uint32_t
part_of(const struct separation *s, uint32_t kind)
{
    return s->kind_hits[kind] * MOST_ALONE >= s->hits ? kind : THE_REST;
}

/* Leaves a NaN in this part alone, and returns its hits. */
static double
select_part(const struct separation *s, uint32_t part)
{
    double hits = 0;

    for (uint32_t e = 0; e < s->job->tally->cubes.count; e++) {
        bool inside = part_of(s, s->kind_of[e]) == part;
        for (size_t i = 0; i < s->columns; i++)
            s->known[e * s->columns + i] = inside && is_open(s, e, i) ? NAN : 0;
        hits += inside ? open_hits(s, e) : 0;
    }
    return hits;
}

static void
add_part(const struct separation *s, size_t column)
{
    const struct ab_tally *tally = s->job->tally;
    const struct ab_time_average *part = &s->latest[column];
    struct ab_time_average *all = &s->apart[column];

    all->mixed &= part->mixed;
    if (!part->mixed)
        return;
    all->mixed_sum += part->sum;
    all->error = hypot(all->error, part->error);
    all->unvisited += part->unvisited;
    for (uint32_t e = 0; e < tally->cubes.count; e++)
        if (isnan(s->known[e * s->columns + column]))
            all->mixed_hits += (double)tally->endpoints[e].hits;
}

/* With its share of the budget, a part has as many runs as it had among the others. */
static ab_status
run_part(ab_context *ctx, const struct separation *s, uint32_t part)
{
    struct ab_time_average_job job = *s->job;
    double hits = select_part(s, part);

    if (hits == 0 || hits == s->hits)
        return AB_OK;
    job.known = s->known;
    job.each = NULL;
    job.seed = ab_stream(job.seed, part);
    job.budget *= hits / s->hits;
    BASE_TRY(ab_average_over_time(ctx, &job, s->latest));
    for (size_t i = 0; i < s->columns; i++)
        add_part(s, i);
    return AB_OK;
}

static ab_status
run_parts(ab_context *ctx, struct separation *s, struct ab_time_average *results)
{
    BASE_TRY(find_kinds(ctx, s));
    for (size_t i = 0; i < s->columns; i++)
        s->apart[i] = (struct ab_time_average){.sum = results[i].sum, .mixed = true};
    for (uint32_t kind = 0; kind < s->kinds.count && s->hits > 0; kind++)
        if (part_of(s, kind) == kind)
            BASE_TRY(run_part(ctx, s, kind));
    BASE_TRY(run_part(ctx, s, THE_REST));
    /* If every part passes, the slow one has been missed. */
    for (size_t i = 0; i < s->columns; i++)
        if (!s->apart[i].mixed)
            results[i] = s->apart[i];
    return AB_OK;
}

ab_status
ab_average_apart(ab_context *ctx, const struct ab_time_average_job *job,
                 struct ab_time_average *results)
{
    size_t columns = job->process->observed_count;
    struct separation s = {.job = job,
                           .together = results,
                           .columns = columns,
                           .known =
                               base_alloc(ctx, job->tally->cubes.count, columns * sizeof(double)),
                           .latest = BASE_NEW(ctx, struct ab_time_average, columns),
                           .apart = BASE_NEW(ctx, struct ab_time_average, columns),
                           .kinds.words = 2 * job->tally->words,
                           .kind_of = BASE_NEW(ctx, uint32_t, job->tally->cubes.count),
                           .kind_hits = BASE_NEW(ctx, double, job->tally->cubes.count)};
    ab_status status = s.known != NULL && s.latest != NULL && s.apart != NULL &&
                               s.kind_of != NULL && s.kind_hits != NULL
                           ? run_parts(ctx, &s, results)
                           : AB_ERR_NO_MEMORY;

    base_free(s.known);
    base_free(s.latest);
    base_free(s.apart);
    ab_state_set_clear(&s.kinds);
    base_free(s.kind_of);
    base_free(s.kind_hits);
    return status;
}
