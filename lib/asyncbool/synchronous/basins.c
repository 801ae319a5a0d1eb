/* A cycle's basin as a decision diagram, which grows by its predecessors until it has them all. */
#include "base/memory.h"
#include "symbolic/graph.h"
#include "synchronous/compose.h"
#include "synchronous/search.h"

struct job {
    const struct ab_update *whole;
    uint64_t *state;
    uint32_t length;
    char *pattern;
    struct ab_number *count;
    struct ab_composer composer;
};

static ab_status
count_basin(struct ab_symbolic_graph *graph, void *data)
{
    struct job *job = data;
    struct ab_dd *dd = &graph->dd;
    uint32_t mark = ab_dd_mark(dd);
    ab_set basin = AB_DD_FALSE;

    for (uint32_t step = 0; step < job->length; step++) {
        ab_synchronous_write(job->whole, job->state, job->pattern);
        basin = ab_dd_or(dd, basin, ab_symbolic_graph_pattern(graph, job->pattern));
        ab_update_step(job->whole, job->state, job->state);
        ab_dd_collect(dd, mark, &basin, 1);
        if (!ab_dd_ok(dd))
            return dd->status;
    }
    for (bool grown = true; grown && ab_dd_ok(dd);) {
        ab_set wider = ab_compose(&job->composer, dd, basin, graph->rules);

        grown = wider != basin;
        basin = wider;
        ab_dd_collect(dd, mark, &basin, 1);
    }
    return ab_symbolic_graph_count(graph, basin, job->count);
}

ab_status
ab_synchronous_basin(ab_context *ctx, const struct ab_update *whole, const uint64_t *state,
                     uint32_t length, double steps, struct ab_number *count)
{
    const ab_network *network = whole->network;
    char *inputs = BASE_NEW(ctx, char, network->variable_count);
    struct job job = {whole,  base_copy(ctx, state, whole->words, sizeof *state),
                      length, BASE_NEW(ctx, char, network->variable_count),
                      count,  {0}};
    ab_status status = AB_ERR_NO_MEMORY;

    if (inputs != NULL && job.state != NULL && job.pattern != NULL) {
        ab_synchronous_write(whole, state, inputs);
        for (uint32_t v = 0; v < network->variable_count; v++)
            if (ab_network_can_change(network, v))
                inputs[v] = '*';
        status = ab_symbolic_graph_run(ctx, network, inputs, steps, count_basin, &job);
    }
    ab_composer_clear(&job.composer);
    base_free(inputs);
    base_free(job.state);
    base_free(job.pattern);
    return status;
}
