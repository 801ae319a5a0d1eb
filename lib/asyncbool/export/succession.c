/* The succession diagram, from its tables. */
#include "base/memory.h"
#include "export/exporter.h"
#include "result/result.h"

#include <math.h>
#include <string.h>

/* In a picture. */
enum {
    READABLE_PATTERN = 40,
    READABLE_MOTIFS = 48
};

struct drawing {
    struct ab_exporter exporter;
    const ab_result *result;
    const ab_table *nodes, *edges;
    bool with_patterns;
    struct base_text motifs;
};

/* NULL if the table has none for this row. */
static const double *
probability_of(const ab_table *table, size_t row)
{
    const double *all = ab_table_numbers(table, ab_table_find(table, "probability"));

    return all != NULL && !isnan(all[row]) ? &all[row] : NULL;
}

static void
draw_caption(struct drawing *d)
{
    double count = ab_result_number(d->result, "node_count");
    char title[96] = "Succession diagram";

    d->exporter.summary = (double)d->nodes->row_count < count;
    if (d->exporter.summary)
        base_format(d->motifs.ctx, title, sizeof title,
                    "Succession diagram: the first %zu of %.0f nodes", d->nodes->row_count, count);
    else if (d->result->status != AB_OK)
        base_format(d->motifs.ctx, title, sizeof title, "%s", "Succession diagram (partial)");
    ab_exporter_caption(&d->exporter, title, d->with_patterns ? d->result->network : NULL);
}

static void
draw_node(struct drawing *d, size_t row)
{
    const char *patterns = ab_table_patterns(d->nodes, ab_table_find(d->nodes, "pattern"));
    size_t size = d->result->network->variable_count + (size_t)1;
    char name[32];

    base_format(d->motifs.ctx, name, sizeof name, "node %zu", row);
    ab_exporter_node(
        &d->exporter,
        &(struct ab_exporter_node){
            .id = (uint32_t)row,
            .role = ab_table_number_at(d->nodes, "leaf", row) == 1 ? AB_ROLE_LEAF : AB_ROLE_PLAIN,
            .name = name,
            .pattern = d->with_patterns ? patterns + row * size : NULL,
            .level = (uint32_t)ab_table_number_at(d->nodes, "level", row),
            .probability = probability_of(d->nodes, row)});
}

static void
draw_edge(struct drawing *d, size_t row)
{
    size_t column = ab_table_find(d->edges, "motifs");
    const int64_t *offsets = ab_table_offsets(d->edges, column, 0) + row;
    char cut[READABLE_MOTIFS];

    d->motifs.length = 0;
    for (int64_t at = offsets[0]; at < offsets[1]; at++) {
        base_puts(&d->motifs, at > offsets[0] ? " or " : "");
        base_puts(&d->motifs, ab_table_texts(d->edges, column)[at]);
    }
    if (d->exporter.format == AB_DIAGRAM_DOT && d->motifs.length > READABLE_MOTIFS) {
        base_format(d->motifs.ctx, cut, sizeof cut, "%s", d->motifs.data);
        d->motifs.length = 0;
        base_printf(&d->motifs, "%s...", cut);
    }
    ab_exporter_edge(
        &d->exporter,
        &(struct ab_exporter_edge){.source = (uint32_t)ab_table_number_at(d->edges, "source", row),
                                   .target = (uint32_t)ab_table_number_at(d->edges, "target", row),
                                   .motifs = d->motifs.data,
                                   .probability = probability_of(d->edges, row)});
}

static ab_status
draw(ab_context *ctx, struct drawing *d)
{
    d->with_patterns = d->exporter.format != AB_DIAGRAM_DOT ||
                       d->result->network->variable_count <= READABLE_PATTERN;
    draw_caption(d);
    for (size_t row = 0; row < d->nodes->row_count; row++) {
        draw_node(d, row);
        BASE_TRY(base_poll_loop(ctx, row));
    }
    for (size_t row = 0; row < d->edges->row_count && d->motifs.status == AB_OK; row++) {
        draw_edge(d, row);
        BASE_TRY(base_poll_loop(ctx, row));
    }
    return d->motifs.status;
}

ab_status
ab_diagram_of_succession(ab_context *ctx, const ab_result *succession, ab_diagram_format format,
                         ab_diagram **out)
{
    BASE_ENTER(ctx, out, succession != NULL);
    struct drawing d = {.result = succession,
                        .nodes = ab_result_find(succession, "nodes"),
                        .edges = ab_result_find(succession, "edges"),
                        .motifs.ctx = ctx};

    if (d.nodes == NULL || d.edges == NULL)
        return base_fail(ctx, AB_ERR_ARGUMENT, "the result is not a succession diagram");
    BASE_TRY(ab_exporter_begin(ctx, &d.exporter, format));
    ab_status status = draw(ctx, &d);
    base_free(d.motifs.data);
    return ab_exporter_finish(&d.exporter, status, out);
}
