/* A state space is a DAG with its graph. R numbers states, components and attractors from 1. */
#include "model.h"

#include <limits.h>
#include <string.h>

KIND(ab_graph)

size_t
arg_attractor(struct call *call, const char *name, const ab_dag *dag)
{
    size_t attractor;

    if (!Rf_isString(arg(call, name)))
        return arg_index(call, name, ab_dag_attractor_count(dag));
    RUN(ab_dag_lookup_attractor, dag, arg_text(call, name), &attractor);
    return attractor;
}

static SEXP
put_dag_attractors(struct call *call, const ab_dag *dag)
{
    size_t width = ab_network_variable_count(network_of(dag));
    uint64_t *sizes = SCRATCH(uint64_t, ab_dag_attractor_count(dag));
    SEXP table = put_table(call->result, "attractors", (double)ab_dag_attractor_count(dag));

    RUN(ab_dag_attractors, dag, put_patterns(table, "pattern", width), sizes);
    NUMBERS(table, "states", sizes[i]);
    return table;
}

void
put_csr(struct call *call, const ab_csr *csr)
{
    size_t rows = ab_csr_row_count(csr);
    const int64_t *offsets = ab_csr_offsets(csr), *columns = ab_csr_columns(csr);
    size_t entries = (size_t)offsets[rows];

    if (entries > INT_MAX)
        Rf_errorcall(R_NilValue, "%zu entries are more than a sparse matrix can hold", entries);
    int *shape = put_integers(call->result, "Dim", 2);
    shape[0] = (int)ab_csr_column_count(csr);
    shape[1] = (int)rows;
    int *starts = put_integers(call->result, "p", rows + 1);
    for (size_t r = 0; r <= rows; r++)
        starts[r] = (int)offsets[r];
    int *places = put_integers(call->result, "i", entries);
    for (size_t e = 0; e < entries; e++)
        places[e] = (int)columns[e];
    if (ab_csr_values(csr) != NULL)
        memcpy(put_numbers(call->result, "x", entries), ab_csr_values(csr),
               entries * sizeof(double));
}

static void
space(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");
    ab_graph *graph;
    ab_dag *dag;

    if (arg_flag(call, "cover") && has(call, "start"))
        MAKE(ab_graph, graph, ab_graph_cover, network, arg_start(call, network));
    else
        MAKE(ab_graph, graph, ab_graph_find, network, arg_options(call, network));
    MAKE(ab_dag, dag, ab_dag_build, graph);

    put_variables(call->result, network);
    put_number(call->result, "states", (double)ab_graph_state_count(graph));
    put_number(call->result, "transitions", (double)ab_graph_transition_count(graph));
    put_number(call->result, "components", (double)ab_dag_component_count(dag));
    put_number(call->result, "largest_component", (double)ab_dag_largest_component(dag));
    put_number(call->result, "levels", (double)ab_dag_level_count(dag));
    put_number(call->result, "attractor_count", (double)ab_dag_attractor_count(dag));
    put_number(call->result, "indices", (double)ab_graph_index_count(graph));

    uint32_t *components = SCRATCH(uint32_t, ab_dag_attractor_count(dag));
    SEXP table = put_dag_attractors(call, dag);
    RUN(ab_dag_attractor_components, dag, components);
    INTEGERS(table, "component", components[i] + 1);
    put_handle(call, dag);
}

static void
basins(struct call *call)
{
    const ab_dag *dag = HANDLE(ab_dag, "space");
    size_t count = ab_dag_attractor_count(dag);
    uint64_t *weak = SCRATCH(uint64_t, count), *strong = SCRATCH(uint64_t, count);
    SEXP table = put_table(call->result, "basins", (double)count);

    RUN(ab_dag_basins, dag, weak, strong);
    NUMBERS(table, "weak_basin", weak[i]);
    NUMBERS(table, "strong_basin", strong[i]);
}

static void
components(struct call *call)
{
    const ab_dag *dag = HANDLE(ab_dag, "space");
    size_t count = ab_dag_component_count(dag);
    uint8_t *roots = SCRATCH(uint8_t, count);
    SEXP table = put_table(call->result, "components", (double)count);
    ab_csr *members;

    INTEGERS(table, "component", i + 1);
    RUN(ab_dag_levels, dag, (uint32_t *)put_integers(table, "level", count));
    MAKE(ab_csr, members, ab_dag_members, dag);
    const int64_t *offsets = ab_csr_offsets(members);
    INTEGERS(table, "states", offsets[i + 1] - offsets[i]);
    RUN(ab_dag_roots, dag, roots);
    FLAGS(table, "root", roots[i]);
}

static void
state_components(struct call *call)
{
    const ab_dag *dag = HANDLE(ab_dag, "space");
    size_t count = ab_graph_index_count(ab_dag_graph(dag));
    int *numbers = put_integers(call->result, "components", count);

    RUN(ab_dag_state_components, dag, (uint32_t *)numbers);
    for (size_t i = 0; i < count; i++)
        numbers[i] = (uint32_t)numbers[i] == AB_NO_COMPONENT ? NA_INTEGER : numbers[i] + 1;
}

static void
flip_masks(struct call *call)
{
    const ab_graph *graph = ab_dag_graph(HANDLE(ab_dag, "space"));

    RUN(ab_graph_flip_masks, graph,
        (uint32_t *)put_integers(call->result, "masks", ab_graph_index_count(graph)));
}

static void
state_patterns(struct call *call)
{
    const ab_graph *graph = ab_dag_graph(HANDLE(ab_dag, "space"));
    size_t count = arg_length(call, "index");
    size_t width = ab_network_variable_count(ab_graph_network(graph));
    const double *indices = arg_numbers(call, "index", count);
    double last = (double)ab_graph_index_count(graph);
    char *patterns =
        put_patterns(put_table(call->result, "states", (double)count), "pattern", width);

    for (size_t i = 0; i < count; i++) {
        if (indices[i] < 1 || indices[i] > last || indices[i] != (double)(uint64_t)indices[i])
            refuse("index", "whole numbers from 1 to the space's `indices`");
        RUN(ab_graph_state, graph, (uint64_t)indices[i] - 1, patterns + i * (width + 1));
    }
}

static void
state_indices(struct call *call)
{
    const ab_graph *graph = ab_dag_graph(HANDLE(ab_dag, "space"));
    size_t count = arg_length(call, "state");
    const char *const *states = arg_texts(call, "state", count);
    SEXP table = put_table(call->result, "states", (double)count);
    uint64_t index;

    INTEGERS(table, "index", (RUN(ab_graph_lookup, graph, states[i], &index), index + 1));
}

static void
connected(struct call *call)
{
    const ab_dag *dag = HANDLE(ab_dag, "space");
    size_t count = ab_dag_component_count(dag);
    uint32_t component = (uint32_t)arg_index(call, "component", count);
    uint8_t *flags = SCRATCH(uint8_t, count);
    SEXP table = put_table(call->result, "components", (double)count);

    if (arg_flag(call, "forwards"))
        RUN(ab_dag_reachability_set, dag, component, flags);
    else
        RUN(ab_dag_attraction_set, dag, component, flags);
    FLAGS(table, "member", flags[i]);
}

static void
adjacency(struct call *call)
{
    const ab_dag *dag = HANDLE(ab_dag, "space");
    int what = CHOICE("what", "transitions", "components", "members");
    ab_csr *csr;

    if (what == 0)
        MAKE(ab_csr, csr, ab_graph_edges, ab_dag_graph(dag));
    else
        MAKE(ab_csr, csr, (what == 1 ? ab_dag_edges : ab_dag_members), dag);
    put_csr(call, csr);
}

const struct routine space_routines[] = {
    {"space", space},
    {"basins", basins},
    {"components", components},
    {"state_components", state_components},
    {"flip_masks", flip_masks},
    {"state_patterns", state_patterns},
    {"state_indices", state_indices},
    {"connected", connected},
    {"adjacency", adjacency},
    {0},
};
