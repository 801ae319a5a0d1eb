/* For the programs that time work on a DAG. */
#ifndef BENCH_BUILD_DAG_H
#define BENCH_BUILD_DAG_H

#include "stopwatch.h"

#include <asyncbool/asyncbool.h>

static inline ab_dag *
build_dag(ab_context *ctx, const ab_network *network)
{
    ab_graph *graph;
    ab_dag *dag;

    MUST(ctx, ab_graph_build(ctx, network, &graph));
    MUST(ctx, ab_dag_build(ctx, graph, &dag));
    ab_graph_free(graph);
    return dag;
}

#endif
