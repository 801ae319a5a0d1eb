#include "export/exporter.h"

#include "base/file.h"
#include "base/memory.h"

#include <string.h>

enum {
    CAPTION_WIDTH = 80
};

struct ab_diagram {
    char *text;
    size_t length;
    bool summary;
};

static const char *const role_names[] = {NULL,          "attractor", "idle",
                                         "operational", "necessary", "leaf"};

/* Graphviz reads XML's entities in a label too, but also backslashes. */
static void
put_escaped(struct ab_exporter *exporter, const char *text)
{
    const char *special = exporter->format == AB_DIAGRAM_DOT ? "&<>\"\\" : "&<>\"";

    for (;; text++) {
        size_t plain = strcspn(text, special);
        base_append(&exporter->text, text, plain);
        text += plain;
        if (*text == '\0')
            return;
        base_puts(&exporter->text, *text == '&'   ? "&amp;"
                                   : *text == '<' ? "&lt;"
                                   : *text == '>' ? "&gt;"
                                   : *text == '"' ? "&quot;"
                                                  : "\\\\");
    }
}

/* printf() would take most of the time of a graph with millions of edges. */
static void
put_number(struct ab_exporter *exporter, const char *before, uint64_t number, const char *after)
{
    char digits[20];
    size_t at = sizeof digits;

    do
        digits[--at] = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    base_puts(&exporter->text, before);
    base_append(&exporter->text, digits + at, sizeof digits - at);
    base_puts(&exporter->text, after);
}

static void
begin_graphml(struct ab_exporter *exporter)
{
    static const char *const keys[][3] = {
        {"graph", "title", "string"},      {"graph", "variables", "string"},
        {"node", "name", "string"},        {"node", "pattern", "string"},
        {"node", "reaches", "string"},     {"node", "states", "long"},
        {"node", "components", "long"},    {"node", "level", "long"},
        {"node", "role", "string"},        {"edge", "role", "string"},
        {"edge", "sign", "string"},        {"edge", "variable", "string"},
        {"edge", "motifs", "string"},      {"node", "probability", "double"},
        {"edge", "probability", "double"},
    };

    base_puts(&exporter->text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                               "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    for (size_t i = 0; i < BASE_LENGTH(keys); i++)
        base_printf(&exporter->text,
                    "<key id=\"%c_%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n",
                    keys[i][0][0], keys[i][1], keys[i][0], keys[i][1], keys[i][2]);
    base_puts(&exporter->text, "<graph id=\"G\" edgedefault=\"directed\">\n");
}

ab_status
ab_exporter_begin(ab_context *ctx, struct ab_exporter *exporter, ab_diagram_format format)
{
    *exporter = (struct ab_exporter){.text = {.ctx = ctx}, .format = format};
    if (format == AB_DIAGRAM_GRAPHML)
        begin_graphml(exporter);
    else if (format == AB_DIAGRAM_DOT)
        base_puts(&exporter->text,
                  "digraph {\n"
                  "  graph [fontname=Helvetica, labelloc=t];\n"
                  "  node [fontname=Helvetica, shape=box, style=\"rounded,filled\", "
                  "fillcolor=\"#eef3f8\"];\n"
                  "  edge [fontname=Helvetica, fontsize=10, color=\"#555555\"];\n");
    else
        return base_fail(ctx, AB_ERR_ARGUMENT, "there is no diagram format %d", (int)format);
    return AB_OK;
}

static void
put_data(struct ab_exporter *exporter, const char *key, const char *value)
{
    if (value == NULL)
        return;
    base_puts(&exporter->text, "<data key=\"");
    base_puts(&exporter->text, key);
    base_puts(&exporter->text, "\">");
    put_escaped(exporter, value);
    base_puts(&exporter->text, "</data>");
}

/* On a new line of a label, or as the property of that key. */
static void
put_probability(struct ab_exporter *exporter, const char *key, const double *probability)
{
    if (probability != NULL && exporter->format == AB_DIAGRAM_DOT)
        base_printf(&exporter->text, "\\n%.3g", *probability);
    else if (probability != NULL)
        base_printf(&exporter->text, "<data key=\"%s\">%.17g</data>", key, *probability);
}

void
ab_exporter_caption(struct ab_exporter *exporter, const char *title, const ab_network *network)
{
    bool dot = exporter->format == AB_DIAGRAM_DOT;

    base_puts(&exporter->text, dot ? "  label=\"" : "<data key=\"g_title\">");
    put_escaped(exporter, title);
    if (network != NULL)
        base_puts(&exporter->text, dot ? "\\nDigits: " : "</data>\n<data key=\"g_variables\">");
    for (size_t v = 0, line = exporter->text.length; network != NULL && v < network->variable_count;
         v++) {
        bool wrap = dot && exporter->text.length - line > CAPTION_WIDTH;
        base_puts(&exporter->text, v == 0 ? "" : wrap ? ",\\n" : ", ");
        line = wrap ? exporter->text.length : line;
        put_escaped(exporter, network->names.names[v]);
    }
    base_puts(&exporter->text, dot ? "\\n \";\n" : "</data>\n");
}

static void
put_graphml_node(struct ab_exporter *exporter, const struct ab_exporter_node *node)
{
    put_number(exporter, "<node id=\"n", node->id, "\">");
    put_data(exporter, "n_name", node->name);
    put_data(exporter, "n_pattern", node->pattern);
    put_data(exporter, "n_reaches", node->reaches);
    put_data(exporter, "n_role", role_names[node->role]);
    if (node->states > 0)
        put_number(exporter, "<data key=\"n_states\">", node->states, "</data>");
    if (node->components > 0)
        put_number(exporter, "<data key=\"n_components\">", node->components, "</data>");
    if (node->level > 0)
        put_number(exporter, "<data key=\"n_level\">", node->level, "</data>");
    put_probability(exporter, "n_probability", node->probability);
    base_puts(&exporter->text, "</node>\n");
}

static void
put_dot_node(struct ab_exporter *exporter, const struct ab_exporter_node *node)
{
    static const char *const styles[] = {
        [AB_ROLE_PLAIN] = "",
        [AB_ROLE_ATTRACTOR] = ", fillcolor=\"#ffd98e\", penwidth=2",
        [AB_ROLE_IDLE] = ", fillcolor=white, color=\"#aaaaaa\", fontcolor=\"#777777\"",
        [AB_ROLE_OPERATIONAL] = "",
        [AB_ROLE_NECESSARY] = "",
        [AB_ROLE_LEAF] = ", fillcolor=\"#ffd98e\"",
    };
    const char *lines[] = {node->name, node->pattern, node->reaches}, *between = "";

    put_number(exporter, "  n", node->id, " [label=\"");
    for (size_t i = 0; i < BASE_LENGTH(lines); i++)
        if (lines[i] != NULL) {
            base_puts(&exporter->text, between);
            base_puts(&exporter->text, i == 2 ? "can reach " : "");
            put_escaped(exporter, lines[i]);
            between = "\\n";
        }
    if (node->states > 1 || node->reaches != NULL)
        put_number(exporter, between, node->states, node->states > 1 ? " states" : " state");
    if (node->components > 1)
        put_number(exporter, " in ", node->components, " components");
    put_probability(exporter, "n_probability", node->probability);
    base_puts(&exporter->text, "\"");
    base_puts(&exporter->text, styles[node->role]);
    base_puts(&exporter->text, "];\n");
}

void
ab_exporter_node(struct ab_exporter *exporter, const struct ab_exporter_node *node)
{
    (exporter->format == AB_DIAGRAM_DOT ? put_dot_node : put_graphml_node)(exporter, node);
}

static void
put_dot_edge(struct ab_exporter *exporter, const struct ab_exporter_edge *edge)
{
    static const char *const heads[] = {"", "arrowhead=normal ", "arrowhead=tee ",
                                        "arrowhead=diamond "};
    static const char *const colours[] = {"", "color=\"#0072b2\" ", "color=\"#d55e00\" ",
                                          "color=\"#7b3294\" "};
    static const char *const styles[] = {
        [AB_ROLE_PLAIN] = "",
        [AB_ROLE_ATTRACTOR] = "color=\"#b8860b\" penwidth=2 ",
        [AB_ROLE_IDLE] = "color=\"#cccccc\" ",
        [AB_ROLE_OPERATIONAL] = "penwidth=2.5 style=dashed ",
        [AB_ROLE_NECESSARY] = "penwidth=2.5 ",
        [AB_ROLE_LEAF] = "",
    };

    put_number(exporter, "  n", edge->source, " -> ");
    put_number(exporter, "n", edge->target, " [");
    base_puts(&exporter->text, heads[edge->sign]);
    base_puts(&exporter->text, edge->role != AB_ROLE_IDLE ? colours[edge->sign] : "");
    base_puts(&exporter->text, styles[edge->role]);
    if (edge->variable != NULL || edge->motifs != NULL) {
        base_puts(&exporter->text, "label=\" ");
        put_escaped(exporter, edge->variable != NULL ? edge->variable : edge->motifs);
        put_probability(exporter, "e_probability", edge->probability);
        base_puts(&exporter->text, "\"");
    }
    base_puts(&exporter->text, "];\n");
}

void
ab_exporter_edge(struct ab_exporter *exporter, const struct ab_exporter_edge *edge)
{
    if (exporter->format == AB_DIAGRAM_DOT) {
        put_dot_edge(exporter, edge);
        return;
    }
    put_number(exporter, "<edge source=\"n", edge->source, "\" ");
    put_number(exporter, "target=\"n", edge->target, "\">");
    put_data(exporter, "e_sign", edge->sign != AB_SIGN_NONE ? ab_sign_name(edge->sign) : NULL);
    put_data(exporter, "e_role", role_names[edge->role]);
    put_data(exporter, "e_variable", edge->variable);
    put_data(exporter, "e_motifs", edge->motifs);
    put_probability(exporter, "e_probability", edge->probability);
    base_puts(&exporter->text, "</edge>\n");
}

void
ab_exporter_rows(struct ab_exporter *exporter, const uint32_t *levels, uint32_t count,
                 uint32_t level_count)
{
    if (exporter->format != AB_DIAGRAM_DOT)
        return;
    for (uint32_t level = 1; level <= level_count; level++) {
        base_printf(&exporter->text, "  level%u [label=\"level %u\", shape=plain, style=\"\"];\n",
                    level, level);
        if (level > 1)
            base_printf(&exporter->text, "  level%u -> level%u [style=invis];\n", level - 1, level);
    }
    for (uint32_t node = 0; node < count; node++) {
        put_number(exporter, "  {rank=same; level", levels[node], "; ");
        put_number(exporter, "n", node, "}\n");
    }
}

ab_status
ab_exporter_finish(struct ab_exporter *exporter, ab_status status, ab_diagram **out)
{
    if (status == AB_OK) {
        base_puts(&exporter->text,
                  exporter->format == AB_DIAGRAM_DOT ? "}\n" : "</graph>\n</graphml>\n");
        status = exporter->text.status;
    }
    *out = status == AB_OK ? BASE_NEW(exporter->text.ctx, ab_diagram, 1) : NULL;
    if (*out == NULL) {
        base_free(exporter->text.data);
        return status == AB_OK ? AB_ERR_NO_MEMORY : status;
    }
    **out = (ab_diagram){exporter->text.data, exporter->text.length, exporter->summary};
    return AB_OK;
}

void
ab_diagram_free(ab_diagram *diagram)
{
    if (diagram != NULL)
        base_free(diagram->text);
    base_free(diagram);
}

const char *
ab_diagram_text(const ab_diagram *diagram)
{
    return diagram->text;
}

int
ab_diagram_is_summary(const ab_diagram *diagram)
{
    return diagram->summary;
}

ab_status
ab_diagram_save(ab_context *ctx, const ab_diagram *diagram, const char *path)
{
    BASE_REQUIRE(ctx, diagram != NULL && path != NULL);
    return base_write_file(ctx, path, diagram->text, diagram->length);
}
