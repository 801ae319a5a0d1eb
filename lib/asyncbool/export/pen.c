#include "export/pen.h"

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

static const char *const role_names[] = {NULL, "attractor", "idle", "operational", "necessary"};

/* Graphviz reads XML's entities in a label too, but also backslashes. */
static void
put_escaped(struct ab_pen *pen, const char *text)
{
    const char *special = pen->format == AB_DIAGRAM_DOT ? "&<>\"\\" : "&<>\"";

    for (;; text++) {
        size_t plain = strcspn(text, special);
        base_append(&pen->text, text, plain);
        text += plain;
        if (*text == '\0')
            return;
        base_puts(&pen->text, *text == '&'   ? "&amp;"
                              : *text == '<' ? "&lt;"
                              : *text == '>' ? "&gt;"
                              : *text == '"' ? "&quot;"
                                             : "\\\\");
    }
}

/* printf() would take most of the time of a graph with millions of edges. */
static void
put_number(struct ab_pen *pen, const char *before, uint64_t number, const char *after)
{
    char digits[20];
    size_t at = sizeof digits;

    do
        digits[--at] = (char)('0' + number % 10);
    while ((number /= 10) > 0);
    base_puts(&pen->text, before);
    base_append(&pen->text, digits + at, sizeof digits - at);
    base_puts(&pen->text, after);
}

static void
begin_graphml(struct ab_pen *pen)
{
    static const char *const keys[][3] = {
        {"graph", "title", "string"},   {"graph", "variables", "string"},
        {"node", "name", "string"},     {"node", "pattern", "string"},
        {"node", "reaches", "string"},  {"node", "states", "long"},
        {"node", "components", "long"}, {"node", "level", "long"},
        {"node", "role", "string"},     {"edge", "role", "string"},
        {"edge", "sign", "string"},     {"edge", "variable", "string"},
    };

    base_puts(&pen->text, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n"
                          "<graphml xmlns=\"http://graphml.graphdrawing.org/xmlns\">\n");
    for (size_t i = 0; i < BASE_LENGTH(keys); i++)
        base_printf(&pen->text,
                    "<key id=\"%c_%s\" for=\"%s\" attr.name=\"%s\" attr.type=\"%s\"/>\n",
                    keys[i][0][0], keys[i][1], keys[i][0], keys[i][1], keys[i][2]);
    base_puts(&pen->text, "<graph id=\"G\" edgedefault=\"directed\">\n");
}

ab_status
ab_pen_begin(ab_context *ctx, struct ab_pen *pen, ab_diagram_format format)
{
    *pen = (struct ab_pen){.text = {.ctx = ctx}, .format = format};
    if (format == AB_DIAGRAM_GRAPHML)
        begin_graphml(pen);
    else if (format == AB_DIAGRAM_DOT)
        base_puts(&pen->text, "digraph {\n"
                              "  graph [fontname=Helvetica, labelloc=t];\n"
                              "  node [fontname=Helvetica, shape=box, style=\"rounded,filled\", "
                              "fillcolor=\"#eef3f8\"];\n"
                              "  edge [fontname=Helvetica, fontsize=10, color=\"#555555\"];\n");
    else
        return base_fail(ctx, AB_ERR_ARGUMENT, "there is no diagram format %d", (int)format);
    return AB_OK;
}

static void
put_data(struct ab_pen *pen, const char *key, const char *value)
{
    if (value == NULL)
        return;
    base_puts(&pen->text, "<data key=\"");
    base_puts(&pen->text, key);
    base_puts(&pen->text, "\">");
    put_escaped(pen, value);
    base_puts(&pen->text, "</data>");
}

void
ab_pen_caption(struct ab_pen *pen, const char *title, const ab_network *network)
{
    bool dot = pen->format == AB_DIAGRAM_DOT;

    base_puts(&pen->text, dot ? "  label=\"" : "<data key=\"g_title\">");
    put_escaped(pen, title);
    if (network != NULL)
        base_puts(&pen->text, dot ? "\\nDigits: " : "</data>\n<data key=\"g_variables\">");
    for (size_t v = 0, line = pen->text.length; network != NULL && v < network->variable_count;
         v++) {
        bool wrap = dot && pen->text.length - line > CAPTION_WIDTH;
        base_puts(&pen->text, v == 0 ? "" : wrap ? ",\\n" : ", ");
        line = wrap ? pen->text.length : line;
        put_escaped(pen, network->names.names[v]);
    }
    base_puts(&pen->text, dot ? "\\n \";\n" : "</data>\n");
}

static void
put_graphml_node(struct ab_pen *pen, const struct ab_pen_node *node)
{
    put_number(pen, "<node id=\"n", node->id, "\">");
    put_data(pen, "n_name", node->name);
    put_data(pen, "n_pattern", node->pattern);
    put_data(pen, "n_reaches", node->reaches);
    put_data(pen, "n_role", role_names[node->role]);
    if (node->states > 0)
        put_number(pen, "<data key=\"n_states\">", node->states, "</data>");
    if (node->components > 0)
        put_number(pen, "<data key=\"n_components\">", node->components, "</data>");
    if (node->level > 0)
        put_number(pen, "<data key=\"n_level\">", node->level, "</data>");
    base_puts(&pen->text, "</node>\n");
}

static void
put_dot_node(struct ab_pen *pen, const struct ab_pen_node *node)
{
    static const char *const styles[] = {
        [AB_ROLE_PLAIN] = "",
        [AB_ROLE_ATTRACTOR] = ", fillcolor=\"#ffd98e\", penwidth=2",
        [AB_ROLE_IDLE] = ", fillcolor=white, color=\"#aaaaaa\", fontcolor=\"#777777\"",
        [AB_ROLE_OPERATIONAL] = "",
        [AB_ROLE_NECESSARY] = "",
    };
    const char *lines[] = {node->name, node->pattern, node->reaches}, *between = "";

    put_number(pen, "  n", node->id, " [label=\"");
    for (size_t i = 0; i < BASE_LENGTH(lines); i++)
        if (lines[i] != NULL) {
            base_puts(&pen->text, between);
            base_puts(&pen->text, i == 2 ? "can reach " : "");
            put_escaped(pen, lines[i]);
            between = "\\n";
        }
    if (node->states > 1 || node->reaches != NULL)
        put_number(pen, between, node->states, node->states > 1 ? " states" : " state");
    if (node->components > 1)
        put_number(pen, " in ", node->components, " components");
    base_puts(&pen->text, "\"");
    base_puts(&pen->text, styles[node->role]);
    base_puts(&pen->text, "];\n");
}

void
ab_pen_node(struct ab_pen *pen, const struct ab_pen_node *node)
{
    (pen->format == AB_DIAGRAM_DOT ? put_dot_node : put_graphml_node)(pen, node);
}

static void
put_dot_edge(struct ab_pen *pen, const struct ab_pen_edge *edge)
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
    };

    put_number(pen, "  n", edge->source, " -> ");
    put_number(pen, "n", edge->target, " [");
    base_puts(&pen->text, heads[edge->sign]);
    base_puts(&pen->text, edge->role != AB_ROLE_IDLE ? colours[edge->sign] : "");
    base_puts(&pen->text, styles[edge->role]);
    if (edge->variable != NULL) {
        base_puts(&pen->text, "label=\" ");
        put_escaped(pen, edge->variable);
        base_puts(&pen->text, "\"");
    }
    base_puts(&pen->text, "];\n");
}

void
ab_pen_edge(struct ab_pen *pen, const struct ab_pen_edge *edge)
{
    if (pen->format == AB_DIAGRAM_DOT) {
        put_dot_edge(pen, edge);
        return;
    }
    put_number(pen, "<edge source=\"n", edge->source, "\" ");
    put_number(pen, "target=\"n", edge->target, "\">");
    put_data(pen, "e_sign", edge->sign != AB_SIGN_NONE ? ab_sign_name(edge->sign) : NULL);
    put_data(pen, "e_role", role_names[edge->role]);
    put_data(pen, "e_variable", edge->variable);
    base_puts(&pen->text, "</edge>\n");
}

void
ab_pen_rows(struct ab_pen *pen, const uint32_t *levels, uint32_t count, uint32_t level_count)
{
    if (pen->format != AB_DIAGRAM_DOT)
        return;
    for (uint32_t level = 1; level <= level_count; level++) {
        base_printf(&pen->text, "  level%u [label=\"level %u\", shape=plain, style=\"\"];\n", level,
                    level);
        if (level > 1)
            base_printf(&pen->text, "  level%u -> level%u [style=invis];\n", level - 1, level);
    }
    for (uint32_t node = 0; node < count; node++) {
        put_number(pen, "  {rank=same; level", levels[node], "; ");
        put_number(pen, "n", node, "}\n");
    }
}

ab_status
ab_pen_finish(struct ab_pen *pen, ab_status status, ab_diagram **out)
{
    if (status == AB_OK) {
        base_puts(&pen->text, pen->format == AB_DIAGRAM_DOT ? "}\n" : "</graph>\n</graphml>\n");
        status = pen->text.status;
    }
    *out = status == AB_OK ? BASE_NEW(pen->text.ctx, ab_diagram, 1) : NULL;
    if (*out == NULL) {
        base_free(pen->text.data);
        return status == AB_OK ? AB_ERR_NO_MEMORY : status;
    }
    **out = (ab_diagram){pen->text.data, pen->text.length, pen->summary};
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
