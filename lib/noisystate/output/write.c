/* Writes a result's tables. */
#include "output/result.h"

#include "base/file.h"
#include "base/memory.h"

#include <csv.h>
#include <math.h>
#include <string.h>

struct writer {
    struct base_text text;
    const ns_result *result;
    ns_output output;
    char separator, decimal_mark;
    bool row_is_begun;
};

static void
begin_cell(struct writer *writer)
{
    if (writer->row_is_begun)
        base_append(&writer->text, &writer->separator, 1);
    writer->row_is_begun = true;
}

static ns_status
end_row(struct writer *writer)
{
    base_puts(&writer->text, "\n");
    writer->row_is_begun = false;
    BASE_TRY(writer->text.status);
    return base_poll(writer->text.ctx, 1);
}

static void
append_quoted(struct base_text *text, const char *cell, size_t length)
{
    size_t size = csv_write(NULL, 0, cell, length);

    if (text->status == NS_OK)
        text->status = BASE_RESERVE(text->ctx, text->data, text->capacity, text->length + size + 1);
    if (text->status != NS_OK || text->data == NULL)
        return;
    text->length += csv_write(text->data + text->length, size, cell, length);
    text->data[text->length] = '\0';
}

/* An apostrophe keeps a spreadsheet from running a name as a formula. */
static void
put_text(struct writer *writer, const char *cell)
{
    struct base_text guarded = {.ctx = writer->text.ctx};
    double number;

    begin_cell(writer);
    if (cell[0] != '\0' && strchr("=+-@\t\r", cell[0]) != NULL &&
        ns_cell_read(guarded.ctx, cell, &number) == NS_CELL_TEXT) {
        base_printf(&guarded, "'%s", cell);
        writer->text.status = writer->text.status != NS_OK ? writer->text.status : guarded.status;
        cell = guarded.status == NS_OK ? guarded.data : "";
    }
    bool is_number = ns_cell_read(guarded.ctx, cell, &number) >= NS_CELL_WHOLE;
    if (strchr(cell, writer->separator) != NULL ||
        (!is_number && strpbrk(cell, "\",;\t\r\n") != NULL))
        append_quoted(&writer->text, cell, strlen(cell));
    else
        base_puts(&writer->text, cell);
    base_free(guarded.data);
}

static void
put_number(struct writer *writer, double number)
{
    char digits[32] = "";

    if (!isnan(number))
        base_format(writer->text.ctx, digits, sizeof digits, "%.6g", number);
    char *point = strchr(digits, '.');
    if (point != NULL)
        *point = writer->decimal_mark;
    put_text(writer, digits);
}

/* There can be millions of these, so they do without printf. */
static void
put_value(struct writer *writer, size_t sample, size_t gene)
{
    size_t i = sample * writer->result->data->genes.count + gene, length = 2;
    char cell[9] = {writer->separator, (char)('0' + writer->result->states[i]),
                    writer->decimal_mark};

    if (writer->output == NS_OUTPUT_PROBABILITIES) {
        long millionths = lrint(writer->result->probabilities[i] * 1e6);
        length = sizeof cell;
        for (size_t digit = length - 1; digit > 2; digit--, millionths /= 10)
            cell[digit] = (char)('0' + millionths % 10);
        cell[1] = (char)('0' + millionths);
    }
    base_append(&writer->text, cell + !writer->row_is_begun, length - !writer->row_is_begun);
    writer->row_is_begun = true;
}

/* Walks through the labels and the genes in the order of the data's table. */
struct field {
    size_t label, gene;
};

static bool
is_label(const ns_data *data, struct field field)
{
    return field.label < data->label_count && data->labels[field.label].genes_before == field.gene;
}

static struct field
next_field(const ns_data *data, struct field field)
{
    return is_label(data, field) ? (struct field){field.label + 1, field.gene}
                                 : (struct field){field.label, field.gene + 1};
}

static bool
has_field(const ns_data *data, struct field field)
{
    return field.label < data->label_count || field.gene < data->genes.count;
}

/* Place 0 of a field is its name, and the samples follow. */
static void
put_cell(struct writer *writer, struct field field, size_t place)
{
    const ns_data *data = writer->result->data;

    if (is_label(data, field))
        put_text(writer, place == 0 ? ns_data_label_name(data, field.label)
                                    : ns_data_label(data, field.label, place - 1));
    else if (place == 0)
        put_text(writer, data->genes.names[field.gene]);
    else
        put_value(writer, place - 1, field.gene);
}

static ns_status
write_cells(struct writer *writer)
{
    const ns_data *data = writer->result->data;

    if (data->genes_in_rows) {
        for (struct field field = {0}; has_field(data, field); field = next_field(data, field)) {
            for (size_t place = 0; place <= data->samples; place++)
                put_cell(writer, field, place);
            BASE_TRY(end_row(writer));
        }
        return NS_OK;
    }
    for (size_t place = 0; place <= data->samples; place++) {
        for (struct field field = {0}; has_field(data, field); field = next_field(data, field))
            put_cell(writer, field, place);
        BASE_TRY(end_row(writer));
    }
    return NS_OK;
}

static ns_status
write_genes(struct writer *writer)
{
    const ns_result *result = writer->result;

    put_text(writer, "gene");
    put_text(writer, "call");
    for (ns_gene_figure figure = 0; figure < NS_GENE_FIGURES; figure++)
        put_text(writer, ns_gene_figure_name(figure));
    put_text(writer, "rule");
    BASE_TRY(end_row(writer));
    for (size_t g = 0; g < result->data->genes.count; g++) {
        put_text(writer, result->data->genes.names[g]);
        put_text(writer, ns_call_name(result->calls[g]));
        for (ns_gene_figure figure = 0; figure < NS_GENE_FIGURES; figure++)
            put_number(writer, ns_result_gene_figures(result, figure)[g]);
        put_text(writer, result->rules != NULL ? ns_result_rule(result, g) : "");
        BASE_TRY(end_row(writer));
    }
    return NS_OK;
}

static ns_status
write_edges(struct writer *writer)
{
    const ns_result *result = writer->result;

    put_text(writer, "regulator");
    put_text(writer, "target");
    for (ns_edge_figure figure = 0; figure < NS_EDGE_FIGURES; figure++)
        put_text(writer, ns_edge_figure_name(figure));
    BASE_TRY(end_row(writer));
    for (size_t e = 0; e < result->learned.edge_count; e++) {
        put_text(writer, result->data->genes.names[result->learned.edge_regulators[e]]);
        put_text(writer, result->data->genes.names[result->learned.edge_targets[e]]);
        for (ns_edge_figure figure = 0; figure < NS_EDGE_FIGURES; figure++)
            put_number(writer, ns_result_edge_figures(result, figure)[e]);
        BASE_TRY(end_row(writer));
    }
    return NS_OK;
}

/* That of the data, unless the file's extension says otherwise. */
static char
separator_for(const ns_data *data, const char *path)
{
    const char *extension = strrchr(path, '.');

    if (extension != NULL && ns_cell_is_token(extension, " .tsv .tab "))
        return '\t';
    if (extension != NULL && ns_cell_is_token(extension, " .csv "))
        return data->separator == ';' ? ';' : ',';
    return (char)(data->separator == ' ' ? '\t' : data->separator);
}

/* The caller frees the text, after a failure too. */
static ns_status
render(ns_context *ctx, const ns_result *result, ns_output output, const char *path,
       struct writer *writer)
{
    char separator = separator_for(result->data, path);

    *writer = (struct writer){.text = {.ctx = ctx},
                              .result = result,
                              .output = output,
                              .separator = separator,
                              .decimal_mark =
                                  result->data->decimal_comma && separator != ',' ? ',' : '.'};
    base_stage(ctx, "writing", 0);
    if (output == NS_OUTPUT_STATES || output == NS_OUTPUT_PROBABILITIES)
        return write_cells(writer);
    if (output == NS_OUTPUT_GENES)
        return write_genes(writer);
    if (output != NS_OUTPUT_BNET && output != NS_OUTPUT_EDGES)
        return base_fail(ctx, NS_ERR_ARGUMENT, "unknown output %d", (int)output);
    if (result->rules == NULL)
        return base_fail(ctx, NS_ERR_ARGUMENT,
                         "the %s method learns no rules, so it has no network to write",
                         ns_method_name(result->method));
    if (output == NS_OUTPUT_EDGES)
        return write_edges(writer);
    ns_write_bnet(&writer->text, result);
    return writer->text.status;
}

static bool
is_same_file(struct ns_source a, struct ns_source b)
{
    return a.inode != 0 && a.inode == b.inode && a.device == b.device;
}

ns_status
ns_result_save(ns_context *ctx, const ns_result *result, ns_output output, const char *path)
{
    struct writer writer;

    BASE_REQUIRE(ctx, result != NULL && path != NULL);
    struct ns_source target = ns_source_of(path);
    if (is_same_file(target, result->data->source) ||
        is_same_file(target, result->structure_source))
        return base_fail(ctx, NS_ERR_IO, "%s is an input, and will not be overwritten", path);
    ns_status status = render(ctx, result, output, path, &writer);
    if (status == NS_OK)
        status = base_write_file(ctx, path, writer.text.data, writer.text.length);
    base_free(writer.text.data);
    return status;
}

ns_status
ns_result_text(ns_context *ctx, const ns_result *result, ns_output output, char **out)
{
    struct writer writer;

    BASE_ENTER(ctx, out, result != NULL);
    ns_status status = render(ctx, result, output, "", &writer);
    if (status == NS_OK)
        *out = writer.text.data;
    else
        base_free(writer.text.data);
    return status;
}

void
ns_text_free(char *text)
{
    base_free(text);
}
