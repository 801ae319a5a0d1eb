#include "commands.h"
#include "explanation.h"

#include <string.h>

CLI_OWNER(ab_diagram)

enum graph {
    INTERACTIONS,
    COMPONENTS,
    TRANSITIONS,
    SUCCESSION
};

enum {
    READABLE_NODES = 64
};

static const struct cli_option option_graph = {
    .name = "graph",
    .kind = CLI_CHOICE,
    .value = "interactions|components|transitions|succession",
    .help = "What to draw (default: interactions)",
};
static const struct cli_option option_to = {
    .name = "to",
    .kind = CLI_CHOICE,
    .value = "dot|graphml",
    .help = "The format (default: from the output's extension, else dot)",
};
static const struct cli_option option_max_nodes = {
    .name = "max-nodes",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Summarise a graph of more than N components, states or nodes; 0 never does (default: "
            "64 for "
            "dot, 0 for graphml)",
};
static const struct cli_option option_output = {
    .name = "output",
    .letter = 'o',
    .kind = CLI_OUTPUT,
    .value = "FILE",
    .help = "Write to this file, not to standard output",
};

static ab_status
choose_format(struct cli_call *call, ab_diagram_format *format)
{
    const char *path = cli_text(call, &option_output);
    const char *extension = path != NULL ? strrchr(path, '.') : NULL;

    *format = (ab_diagram_format)cli_count(call, &option_to, AB_DIAGRAM_DOT);
    if (cli_has(call, &option_to) || extension == NULL || strchr(extension, '/') != NULL ||
        strcasecmp(extension, ".dot") == 0 || strcasecmp(extension, ".gv") == 0)
        return AB_OK;
    *format = AB_DIAGRAM_GRAPHML;
    if (strcasecmp(extension, ".graphml") == 0)
        return AB_OK;
    return cli_misuse(call,
                      "cannot write %s files: use .dot or .graphml, or --to; for an image, "
                      "pipe the output to Graphviz: | dot -Tsvg -o picture.svg",
                      extension);
}

static ab_status
draw_succession(struct cli_call *call, const struct model *model, uint64_t most,
                ab_diagram_format format, ab_diagram **diagram)
{
    ab_result *result;

    ab_options_set_row_limit(model->options, most);
    ab_options_set_at_limit(model->options, AB_AT_LIMIT_FAIL);
    CLI_TRY(ab_ask_succession(call->ctx, model->network, model->options,
                              cli_has(call, &option_branch_probabilities), 0, &result));
    own_ab_result(call, result);
    return ab_diagram_of_succession(call->ctx, result, format, diagram);
}

static ab_status
draw(struct cli_call *call, const struct model *model, ab_diagram_format format,
     ab_diagram **diagram)
{
    uint64_t graph = cli_count(call, &option_graph, INTERACTIONS);
    uint64_t most =
        cli_count(call, &option_max_nodes, format == AB_DIAGRAM_DOT ? READABLE_NODES : 0);
    ab_operational *region;
    ab_graph *transitions;
    ab_dag *dag;

    if (graph != SUCCESSION && cli_has(call, &option_branch_probabilities))
        return cli_misuse(call, "only --graph succession takes --probabilities");
    if (graph == INTERACTIONS && explain_region_count(call) == 0 && model->start != NULL)
        return cli_misuse(call, "to mark the interactions at work from some states on, use --from");
    if (graph == INTERACTIONS) {
        CLI_TRY(explain_region(call, model, &region));
        return ab_diagram_of_interactions(call->ctx, model->network, region, format, diagram);
    }
    if (explain_region_count(call) > 0)
        return cli_misuse(
            call, "a region marks only --graph interactions; to draw just its states, use --start");
    if (graph == SUCCESSION)
        return draw_succession(call, model, most, format, diagram);
    CLI_TRY(ab_graph_find(call->ctx, model->network, model->options, &transitions));
    own_ab_graph(call, transitions);
    CLI_TRY(ab_dag_build(call->ctx, transitions, &dag));
    own_ab_dag(call, dag);
    return (graph == COMPONENTS ? ab_diagram_of_components : ab_diagram_of_transitions)(
        call->ctx, dag, most < SIZE_MAX ? (size_t)most : 0, format, diagram);
}

static ab_status
run(struct cli_call *call)
{
    const char *path = cli_text(call, &option_output);
    ab_diagram_format format;
    struct model model;
    ab_diagram *diagram = NULL;

    CLI_TRY(choose_format(call, &format));
    CLI_TRY(model_open_whole(call, &model));
    CLI_TRY(draw(call, &model, format, &diagram));
    own_ab_diagram(call, diagram);
    if (ab_diagram_is_summary(diagram))
        cli_note(call, "the graph is too large to read, so this is a summary; see --max-nodes");
    if (path != NULL && !cli_is_dash(path))
        return ab_diagram_save(call->ctx, diagram, path);
    out_document(call->out, ab_diagram_text(diagram), strlen(ab_diagram_text(diagram)));
    return AB_OK;
}

const struct cli_command command_export = {
    .name = "export",
    .operands = "MODEL",
    .summary = "Write a graph for Graphviz, Cytoscape and the like",
    .description =
        "Write the interaction graph, the components by level, the transition graph or the "
        "succession diagram, as "
        "Graphviz DOT or as GraphML. A region marks the interactions that are at work in it. A "
        "picture too large to read is summarised by the attractors that each part can reach.",
    .options = CLI_OPTIONS(&option_graph, &option_to, &option_output, &option_max_nodes,
                           &option_branch_probabilities, REGION_OPTIONS, MODEL_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Draw what is at work in the oscillation",
         "apoptosis.bnet --attractor TNF=1 | dot -Tsvg -o oscillation.svg"},
        {"Draw the ways to the attractors", "apoptosis.bnet --graph components -o fates.dot"},
        {"Draw the last steps before the choice",
         "apoptosis.bnet --graph transitions --start 000001000100"},
        {"Draw the choices that are made for good",
         "apoptosis.bnet --graph succession --probabilities"},
        {"Export every transition", "apoptosis.bnet --graph transitions -o states.graphml"}),
    .run = run,
};
