/*
 * Every attractor holds a candidate, and so lies in any trap space around that. Only one module and
 * its regulators are searched, so the choices in other modules add no enclosures.
 */
#include "symbolic/enclosures.h"

#include "base/memory.h"
#include "symbolic/graph.h"
#include "symbolic/listing.h"

#include <string.h>

/* Of an attempt's budget: how long the candidates walk on, once that no longer thins them. */
#define IDLE_SHARE 0.05

enum {
    MOST_CANDIDATES = 64, /* more are solved sooner together, and slow the trajectories */
    IDLE_ROUNDS = 3
};

struct job {
    struct ab_enclosures *out;
    struct ab_symbolic_graph *graph;
    size_t width;
    uint32_t variable;
    bool *searched; /* for each module */
    uint32_t *vars; /* of those modules */
    uint32_t var_count;
    char *spare; /* one pattern */
};

static void
flag_regulators(struct job *job, uint32_t module)
{
    const struct ab_encoding *encoding = &job->graph->encoding;
    struct ab_dd *dd = &job->graph->dd;

    for (uint32_t m = encoding->first_member[module]; m < encoding->first_member[module + 1]; m++)
        for (uint32_t i = ab_dd_size(dd, job->graph->rules[encoding->members[m]]); i-- > 0;)
            job->searched[encoding->module_of[dd->nodes[dd->visited[i]].var / 2]] = true;
}

/* Drops from the whole graph all but the variable's module and those upstream of it. */
static void
keep_upstream(struct job *job, struct ab_subnetwork *subnet)
{
    const struct ab_encoding *encoding = &job->graph->encoding;
    struct ab_dd *dd = subnet->dd;

    job->searched[encoding->module_of[encoding->positions[job->variable]]] = true;
    for (uint32_t module = encoding->module_count; module-- > 0;)
        if (job->searched[module])
            flag_regulators(job, module);
    for (uint32_t position = 0; position < encoding->count; position++) {
        if (!job->searched[encoding->module_of[position]])
            continue;
        subnet->flips[job->var_count] = subnet->flips[position];
        subnet->rules[job->var_count] = subnet->rules[position];
        job->vars[job->var_count++] = ab_value_var(position);
    }
    subnet->count = job->var_count;
    subnet->var_set = ab_dd_var_set(dd, job->vars, job->var_count);
    subnet->care =
        ab_dd_exists(dd, subnet->care, ab_dd_exists(dd, job->graph->var_set, subnet->var_set));
}

static bool
are_few(const struct ab_subnetwork *subnet, ab_set states)
{
    struct ab_dd *dd = subnet->dd;

    return ab_dd_leaf_value(dd, ab_dd_sum(dd, states, subnet->var_set)) <= MOST_CANDIDATES;
}

/* A state of every attractor, or none if that takes too many. */
static ab_set
few_candidates(struct ab_subnetwork *subnet)
{
    struct ab_dd *dd = subnet->dd;
    ab_set fixed, moving = AB_DD_FALSE;

    ab_find_candidates(subnet, &fixed, &moving);
    if (!are_few(subnet, fixed))
        return AB_DD_FALSE;
    moving = ab_thin_candidates(subnet, moving, fixed, IDLE_ROUNDS,
                                (uint64_t)(IDLE_SHARE * (double)dd->budget));
    ab_set states = ab_dd_or(dd, fixed, moving);
    return are_few(subnet, states) && ab_dd_ok(dd) ? states : AB_DD_FALSE;
}

static char *
pattern_of(const struct job *job, size_t enclosure)
{
    return job->out->patterns + enclosure * job->width;
}

/* The trap space around a candidate, in which the variables that were not searched are free. */
static ab_status
enclose(const struct job *job, const uint8_t *values, char *pattern)
{
    const struct ab_encoding *encoding = &job->graph->encoding;
    ab_context *ctx = job->graph->dd.ctx;

    memcpy(pattern, encoding->trap_space, job->width);
    for (uint32_t position = 0; position < encoding->count; position++)
        pattern[encoding->variables[position]] = "01"[values[ab_value_var(position)]];
    BASE_TRY(ab_subspace_enclose(ctx, job->graph->network, pattern));
    for (size_t v = 0; v < job->width; v++) {
        uint32_t position = encoding->positions[v];
        if (position == AB_NO_VERTEX || !job->searched[encoding->module_of[position]])
            pattern[v] = encoding->trap_space[v];
    }
    return ab_subspace_percolate(ctx, job->graph->network, pattern);
}

static void
enclose_each(struct job *job, ab_set candidates)
{
    struct ab_dd *dd = &job->graph->dd;
    struct ab_listing listing;

    ab_listing_begin(dd, &listing, candidates, job->vars, job->var_count);
    for (; !listing.done && ab_dd_ok(dd); ab_listing_next(&listing))
        dd->status = enclose(job, listing.values, pattern_of(job, job->out->count++));
    ab_listing_end(&listing);
}

/* Whether all the patterns of a range give a variable a value, and not all the same one. */
static bool
separates(const struct job *job, uint32_t variable, size_t first, size_t end)
{
    bool differs = false;

    for (size_t i = first; i < end; i++) {
        if (pattern_of(job, i)[variable] == '*')
            return false;
        differs |= pattern_of(job, i)[variable] != pattern_of(job, first)[variable];
    }
    return differs;
}

/* An input if possible, and else a variable far upstream, which has few regulators. */
static uint32_t
choose_separator(const struct job *job, size_t first, size_t end)
{
    for (int inputs = 1; inputs >= 0; inputs--) {
        for (uint32_t i = 0; i < job->graph->encoding.count; i++) {
            uint32_t v = job->graph->encoding.variables[job->graph->encoding.members[i]];
            if ((ab_network_is_input(job->graph->network, v) != 0) == inputs &&
                separates(job, v, first, end))
                return v;
        }
    }
    return AB_NO_VERTEX;
}

/* Puts first the patterns of a range in which a variable is off, and returns where they end. */
static size_t
partition(const struct job *job, uint32_t variable, size_t first, size_t end)
{
    for (size_t i = first; i < end; i++) {
        if (pattern_of(job, i)[variable] != '0')
            continue;
        memcpy(job->spare, pattern_of(job, i), job->width);
        memmove(pattern_of(job, i), pattern_of(job, first), job->width);
        memcpy(pattern_of(job, first++), job->spare, job->width);
    }
    return first;
}

/* Leaves in `spare` the smallest subspace around a range. True if that is one of the range. */
static bool
is_nested(const struct job *job, size_t first, size_t end)
{
    memcpy(job->spare, pattern_of(job, first), job->width);
    for (size_t i = first + 1; i < end; i++)
        for (size_t v = 0; v < job->width; v++)
            if (pattern_of(job, i)[v] != job->spare[v])
                job->spare[v] = '*';
    while (first < end && memcmp(pattern_of(job, first), job->spare, job->width) != 0)
        first++;
    return first < end;
}

/*
 * Divides the patterns by one variable after another, and keeps the outermost of those that nest.
 * Returns how many are left, or 0 if they cannot be told apart so.
 */
static size_t
separate(struct job *job)
{
    size_t ends[MOST_CANDIDATES], kept = 0, first = 0, depth = 0;

    for (ends[depth++] = job->out->count; depth > 0;) {
        size_t end = ends[depth - 1];
        uint32_t v = choose_separator(job, first, end);

        if (v != AB_NO_VERTEX) {
            job->out->deciding[v] |= !ab_network_is_input(job->graph->network, v);
            ends[depth++] = partition(job, v, first, end);
            continue;
        }
        if (!is_nested(job, first, end) ||
            memcmp(job->spare, job->graph->encoding.trap_space, job->width) == 0)
            return 0;
        memcpy(pattern_of(job, kept++), job->spare, job->width);
        first = ends[--depth];
    }
    return kept;
}

static ab_status
find_in_graph(struct ab_symbolic_graph *graph, void *data)
{
    struct job *job = data;
    struct ab_dd *dd = &graph->dd;
    struct ab_subnetwork subnet = ab_symbolic_graph_subnetwork(graph);

    job->graph = graph;
    job->searched = AB_DD_NEW(dd, bool, graph->encoding.module_count);
    job->vars = AB_DD_NEW(dd, uint32_t, graph->encoding.count);
    job->spare = AB_DD_NEW(dd, char, job->width);
    job->out->patterns = ab_dd_alloc(dd, MOST_CANDIDATES, job->width);
    job->out->deciding = AB_DD_NEW(dd, bool, job->width);
    if (ab_dd_ok(dd)) {
        keep_upstream(job, &subnet);
        enclose_each(job, few_candidates(&subnet));
    }
    job->out->count = ab_dd_ok(dd) && job->out->count > 0 ? separate(job) : 0;
    base_free(subnet.turns);
    base_free(job->searched);
    base_free(job->vars);
    base_free(job->spare);
    return dd->status;
}

ab_status
ab_enclosures_find(ab_context *ctx, const ab_network *network, const char *trap_space,
                   uint32_t variable, struct ab_schedule *schedule, struct ab_enclosures *out)
{
    struct job job = {.out = out, .width = network->variable_count, .variable = variable};

    *out = (struct ab_enclosures){0};
    ab_status status =
        ab_symbolic_graph_try(ctx, network, trap_space, schedule, find_in_graph, &job);
    return status == AB_ERR_TOO_LARGE || status == AB_ERR_NO_MEMORY ? AB_OK : status;
}

void
ab_enclosures_clear(struct ab_enclosures *enclosures)
{
    base_free(enclosures->patterns);
    base_free(enclosures->deciding);
}
