/* Operational graphs, decision points, the map, and diagrams. */
#include "model.h"

KIND(ab_operational)
KIND(ab_decision)
KIND(ab_map)
KIND(ab_diagram)

/* Inf and 0 both mean all. */
static size_t
arg_limit(const struct call *call)
{
    uint64_t limit = arg_count(call, "limit");

    return limit == UINT64_MAX ? 0 : limit;
}

static ab_operational *
find_region(struct call *call, size_t limit)
{
    const ab_network *network = HANDLE(ab_network, "network");
    ab_options *options = arg_options(call, network);
    ab_operational *graph;

    ab_options_set_row_limit(options, limit);
    MAKE(ab_operational, graph, ab_operational_find, network, options,
         arg_text_or_null(call, "from"), arg_text_or_null(call, "attractor"), AB_NO_COMPONENT);
    return graph;
}

static void
operational(struct call *call)
{
    const ab_dag *dag = has(call, "space") ? HANDLE(ab_dag, "space") : NULL;
    size_t limit = arg_limit(call);
    ab_operational *graph;

    if (dag == NULL)
        graph = find_region(call, limit);
    else if (has(call, "attractor"))
        MAKE(ab_operational, graph, ab_operational_from_attractor, dag,
             arg_attractor(call, "attractor", dag), limit);
    else
        MAKE(ab_operational, graph, ab_operational_from_component, dag,
             (uint32_t)arg_index(call, "component", ab_dag_component_count(dag)), limit);
    ANSWER(ab_operational_result, graph);
    put_handle(call, graph);
}

/* Both tables come with a column for each observation. */
static void
reveal(struct call *call)
{
    size_t width = arg_length(call, "variables"), cells = arg_length(call, "states");
    ab_operational *graph;

    MAKE(ab_operational, graph, ab_operational_from_table, arg_texts(call, "variables", width),
         width, arg_bits(call, "states", cells), arg_bits(call, "successors", cells),
         width > 0 ? cells / width : 0, NULL, arg_limit(call));
    ANSWER(ab_operational_result, graph);
    put_handle(call, graph);
}

static void
reveal_file(struct call *call)
{
    ab_operational *graph;

    MAKE(ab_operational, graph, ab_operational_from_file, arg_path(call, "path"), arg_limit(call));
    ANSWER(ab_operational_result, graph);
    put_handle(call, graph);
}

static void
reduced(struct call *call)
{
    ab_bytes *snapshot;

    MAKE(ab_bytes, snapshot, ab_network_write, ab_operational_network(HANDLE(ab_operational, "x")),
         AB_FORMAT_SNAPSHOT);
    put_snapshot(call->result, snapshot);
}

static void
decision(struct call *call)
{
    const ab_dag *dag = HANDLE(ab_dag, "space");
    size_t first = arg_attractor(call, "first", dag), second = arg_attractor(call, "second", dag);
    ab_decision *found;

    MAKE(ab_decision, found, ab_decision_find, dag, first, second, arg_limit(call));
    ANSWER(ab_decision_result, found);
}

static void
new_map(struct call *call)
{
    ab_map *map;

    MAKE(ab_map, map, ab_map_build, HANDLE(ab_dag, "space"));
    ANSWER(ab_map_result, map);
    put_handle(call, map);
}

static void
at_work(struct call *call)
{
    const ab_map *map = HANDLE(ab_map, "map");
    size_t count = arg_length(call, "components"), width = ab_map_interaction_count(map);
    const double *components = arg_numbers(call, "components", count);
    double last = arg_amount(call, "last");
    uint8_t *row = SCRATCH(uint8_t, width);
    int *flags =
        LOGICAL(put(call->result, "flags", Rf_allocMatrix(LGLSXP, (int)count, (int)width)));

    for (size_t c = 0; c < count; c++) {
        if (components[c] < 1 || components[c] > last || components[c] != (uint32_t)components[c])
            refuse("components", "numbers of components");
        RUN(ab_map_at_work, map, (uint32_t)components[c] - 1, 1, row);
        for (size_t i = 0; i < width; i++)
            flags[i * count + c] = row[i] != 0;
    }
}

static void
drop_outs(struct call *call)
{
    ab_csr *csr;

    MAKE(ab_csr, csr, ab_map_drop_outs, HANDLE(ab_map, "map"));
    put_csr(call, csr);
}

static ab_result *
find_succession(struct call *call)
{
    ab_options *options;
    ab_result *result;

    MAKE(ab_options, options, ab_options_new);
    ab_options_set_row_limit(options, arg_limit(call));
    MAKE(ab_result, result, ab_ask_succession, HANDLE(ab_network, "x"), options, 0, 0);
    return result;
}

static void
diagram(struct call *call)
{
    ab_diagram_format format = (ab_diagram_format)CHOICE("format", "dot", "graphml");
    int what = CHOICE("what", "interactions", "components", "transitions", "succession");
    ab_diagram *drawn;

    if (what == 0)
        MAKE(ab_diagram, drawn, ab_diagram_of_interactions, HANDLE(ab_network, "x"),
             has(call, "operational") ? HANDLE(ab_operational, "operational") : NULL, format);
    else if (what == 3)
        MAKE(ab_diagram, drawn, ab_diagram_of_succession, find_succession(call), format);
    else
        MAKE(ab_diagram, drawn, (what == 1 ? ab_diagram_of_components : ab_diagram_of_transitions),
             HANDLE(ab_dag, "x"), arg_limit(call), format);
    if (has(call, "path"))
        RUN(ab_diagram_save, drawn, arg_path(call, "path"));
    else
        put_text(call->result, "text", ab_diagram_text(drawn));
    put_flag(call->result, "is_summary", ab_diagram_is_summary(drawn));
}

const struct routine operational_routines[] = {
    {"operational", operational}, {"reveal", reveal},
    {"reveal_file", reveal_file}, {"reduced", reduced},
    {"decision", decision},       {"map", new_map},
    {"at_work", at_work},         {"drop_outs", drop_outs},
    {"diagram", diagram},         {0},
};
