/* Reads the genes, labels and values of a sheet whose layout has been found. */
#include "input/layout.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#define QPCR_CYCLES 40.0 /* of a usual run */
#define MOST_CYCLES 60.0

enum {
    BLOCK_ROWS = 16 /* read together, so that genes in rows fill whole cache lines */
};

struct place {
    size_t row, column;
};

/* `field` and `sample` are a row and a column of the sheet, in the order that the layout says. */
static struct place
place_of(const struct ns_layout *layout, size_t field, size_t sample)
{
    return layout->genes_in_rows ? (struct place){field, sample} : (struct place){sample, field};
}

static const char *
text_at(const struct ns_layout *layout, struct place place)
{
    return base_sheet_text(layout->sheet, place.row, place.column);
}

struct field {
    const ns_context *ctx;
    const struct ns_layout *layout;
    size_t line; /* its row or column */
};

static const char *
field_label(const void *source, size_t sample, double *number)
{
    const struct field *field = source;
    struct place place = place_of(field->layout, field->line, field->layout->samples[sample]);
    const char *text = text_at(field->layout, place);

    ns_sheet_read(field->ctx, field->layout->sheet, place.row, place.column, number);
    return text[0] != '\0' ? text : NULL;
}

static bool
holds_only_text(const struct field *field)
{
    bool has_text = false;
    double value;

    for (size_t s = 0; s < field->layout->sample_count; s++) {
        struct place place = place_of(field->layout, field->line, field->layout->samples[s]);
        enum ns_cell_kind kind =
            ns_sheet_read(field->ctx, field->layout->sheet, place.row, place.column, &value);
        if (kind >= NS_CELL_WHOLE)
            return false;
        has_text |= kind == NS_CELL_TEXT;
    }
    return has_text;
}

static bool
holds_a_fraction(const struct field *field)
{
    double value;

    for (size_t s = 0; s < field->layout->sample_count; s++) {
        field_label(field, s, &value);
        if (value > floor(value))
            return true;
    }
    return false;
}

static bool
names_a_total(const char *name)
{
    return ns_cell_is_token(name, " total totals sum mean average ");
}

/* Headers of labels that name genes of flies and bacteria too. */
static bool
may_name_a_gene(const char *name)
{
    return ns_cell_is_token(name, " run step ko row rep ");
}

static bool
may_be_a_symbol(const char *name)
{
    return ns_cell_is_token(name, " t min hr tp it ");
}

static bool
is_listed_as_gene(const struct field *field)
{
    const struct ns_layout *layout = field->layout;

    return layout->first_gene > 0 && !layout->genes_in_rows && field->line >= layout->first_gene;
}

static enum ns_role
find_role(const struct field *field, const ns_structure *structure, const ns_data *data,
          const char *name, bool is_before_a_gene)
{
    enum ns_role role = ns_role_of(structure, name);
    bool is_first = data->genes.count + data->label_count == 0;

    /* Among the genes, a field without a name is a slip, and T and MIN are genes too. */
    if (data->genes.count > 0 && (name[0] == '\0' || may_be_a_symbol(name)))
        role = NS_ROLE_GENE;
    /* Labels come before the genes or after them, and not among them; and runs count in ones. */
    if (data->genes.count > 1 && may_name_a_gene(name) &&
        (is_before_a_gene ? !holds_only_text(field)
                          : role != NS_ROLE_TIME && holds_a_fraction(field)))
        role = NS_ROLE_GENE;
    if (is_listed_as_gene(field) && (may_name_a_gene(name) || may_be_a_symbol(name)))
        role = NS_ROLE_GENE;
    if (role != NS_ROLE_GENE || ns_structure_knows(structure, name))
        return role;
    if (is_first && field->layout->starts_with_header)
        return NS_ROLE_NAME;
    if (names_a_total(name))
        return NS_ROLE_OTHER;
    return name[0] != '\0' && holds_only_text(field) ? NS_ROLE_OTHER : NS_ROLE_GENE;
}

static size_t
find_last_gene(const ns_context *ctx, const struct ns_layout *layout, const ns_structure *structure)
{
    for (size_t f = layout->field_count; f-- > 0;) {
        struct field field = {ctx, layout, layout->fields[f]};
        const char *name = text_at(layout, place_of(layout, field.line, layout->names));
        if (ns_role_of(structure, name) == NS_ROLE_GENE && !holds_only_text(&field))
            return f;
    }
    return 0;
}

/* Ahead of the other genes, nothing tells Brachyury or hairless from a time. */
static ns_status
warn_of_gene_symbol(ns_context *ctx, const char *time)
{
    if (strcmp(time, "T") != 0 && strcmp(time, "Hr") != 0 && strcmp(time, "HR") != 0)
        return NS_OK;
    return base_warn(ctx,
                     "\"%s\" was taken for the time; if it is a gene, put it after another gene "
                     "or in the wiring",
                     time);
}

/* Leaves only the genes in the layout's fields. */
static ns_status
read_fields(ns_context *ctx, struct ns_layout *layout, const ns_structure *structure, ns_data *data)
{
    size_t last_gene = find_last_gene(ctx, layout, structure);

    for (size_t f = 0; f < layout->field_count; f++) {
        struct field field = {ctx, layout, layout->fields[f]};
        struct place place = place_of(layout, field.line, layout->names);
        const char *name = text_at(layout, place);
        enum ns_role role = find_role(&field, structure, data, name, f < last_gene);
        ns_status status;

        if (role == NS_ROLE_GENE) {
            layout->fields[data->genes.count] = field.line;
            status = ns_data_add_gene(ctx, data, structure, name);
        } else {
            status = ns_data_add_label(ctx, data, role, name, field_label, &field);
        }
        if (status == NS_ERR_SYNTAX)
            base_sheet_locate(ctx, layout->sheet, place.row);
        BASE_TRY(status);
        if (role == NS_ROLE_TIME)
            BASE_TRY(warn_of_gene_symbol(ctx, name));
        BASE_TRY(base_poll(ctx, 0));
    }
    layout->field_count = data->genes.count;
    return NS_OK;
}

/* One cell of each kind that the table has. */
struct examples {
    bool has[NS_CELL_KINDS];
    struct place places[NS_CELL_KINDS];
};

/* A comma or point is a decimal mark unless other cells suggest that it sets off thousands. */
static ns_status
check_marks(ns_context *ctx, const struct ns_layout *layout, const struct examples *examples)
{
    const bool *has = examples->has;
    enum ns_cell_kind comma = has[NS_CELL_COMMA] ? NS_CELL_COMMA : NS_CELL_GROUPED;
    enum ns_cell_kind point = has[NS_CELL_POINT] ? NS_CELL_POINT : NS_CELL_DOTTED;
    struct place place = examples->places[comma];

    if (has[comma] && has[point])
        return base_sheet_fail(ctx, layout->sheet, place.row,
                               "%s has a comma, but %s has a point; use one decimal mark, and no "
                               "thousands separators",
                               text_at(layout, place), text_at(layout, examples->places[point]));
    if (has[comma] && comma == NS_CELL_GROUPED && has[NS_CELL_WHOLE])
        return base_sheet_fail(
            ctx, layout->sheet, place.row,
            "the comma in %s may be a decimal mark or set off thousands; save the "
            "numbers with decimal points and no thousands separators",
            text_at(layout, place));
    if (has[point] && point == NS_CELL_DOTTED && has[NS_CELL_WHOLE] &&
        layout->sheet->path != NULL && layout->sheet->separator != ',')
        return base_sheet_fail(
            ctx, layout->sheet, examples->places[point].row,
            "the point in %s may be a decimal mark or set off thousands; save the "
            "table with commas between cells and no thousands separators",
            text_at(layout, examples->places[point]));
    return NS_OK;
}

static ns_status
refuse_cell(ns_context *ctx, const struct ns_layout *layout, struct place place, const char *gene,
            double value)
{
    if (!isnan(value))
        return base_sheet_fail(
            ctx, layout->sheet, place.row,
            "%s has the value %g, which is too large; write NA for a missing value", gene, value);
    return base_sheet_fail(ctx, layout->sheet, place.row,
                           "%s has the value \"%s\" in column %zu, which is not a finite number; "
                           "write NA for a missing value",
                           gene, text_at(layout, place), place.column + 1);
}

static ns_status
read_value(ns_context *ctx, const struct ns_layout *layout, size_t gene, size_t sample,
           ns_data *data, struct examples *examples)
{
    struct place place = place_of(layout, layout->fields[gene], layout->samples[sample]);
    double *value = &data->values[sample * layout->field_count + gene];
    enum ns_cell_kind kind = ns_sheet_read(ctx, layout->sheet, place.row, place.column, value);

    if (kind == NS_CELL_TEXT || fabs(*value) > NS_MAX_VALUE)
        return refuse_cell(ctx, layout, place, data->genes.names[gene], *value);
    if (kind == NS_CELL_UNDETECTED)
        *value = INFINITY;
    if (!examples->has[kind])
        examples->places[kind] = place;
    examples->has[kind] = true;
    return NS_OK;
}

/*
 * Fewer cycles mean more RNA, and an undetected gene has been read as infinitely many. `sign` is
 * the text that shows the values to be cycles.
 */
static ns_status
convert_cycles(ns_context *ctx, const struct ns_layout *layout, const char *sign, ns_data *data)
{
    size_t count = data->samples * data->genes.count;
    double last = QPCR_CYCLES;

    for (size_t i = 0; i < count; i++) {
        double value = data->values[i];
        if (isfinite(value) && (value <= 0 || value > MOST_CYCLES))
            return base_sheet_fail(ctx, layout->sheet,
                                   place_of(layout, layout->fields[i % data->genes.count],
                                            layout->samples[i / data->genes.count])
                                       .row,
                                   "\"%s\" belongs to a table of qPCR cycles, but %g is no cycle; "
                                   "write the value that stands for no expression, or NA",
                                   sign, value);
        last = isfinite(value) ? fmax(last, ceil(value)) : last;
    }
    for (size_t i = 0; i < count; i++)
        data->values[i] = isinf(data->values[i]) ? 0 : last - data->values[i];
    return base_warn(ctx,
                     "the values were taken for qPCR cycles, where low means on: each became %g "
                     "minus itself, and any undetermined one became 0; thresholds apply to these "
                     "new values",
                     last);
}

static ns_status
read_values(ns_context *ctx, const struct ns_layout *layout, ns_data *data)
{
    size_t genes = layout->field_count, block = layout->genes_in_rows ? BLOCK_ROWS : genes;
    struct examples examples = {.has = {false}};

    base_stage(ctx, "reading the values", (uint64_t)genes * data->samples);
    for (size_t first = 0; first < genes; first += block) {
        size_t end = BASE_MIN(first + block, genes);
        for (size_t sample = 0; sample < data->samples; sample++) {
            for (size_t gene = first; gene < end; gene++)
                BASE_TRY(read_value(ctx, layout, gene, sample, data, &examples));
            BASE_TRY(base_poll(ctx, end - first));
        }
    }
    data->decimal_comma = examples.has[NS_CELL_COMMA] || examples.has[NS_CELL_GROUPED];
    if (examples.has[NS_CELL_UNDETECTED])
        return convert_cycles(ctx, layout, text_at(layout, examples.places[NS_CELL_UNDETECTED]),
                              data);
    if (layout->holds_cycles)
        return convert_cycles(ctx, layout, "Ct", data);
    return check_marks(ctx, layout, &examples);
}

/* GEO heads its samples with accession numbers, and says above the table what they are. */
static ns_status
read_titles(ns_context *ctx, const struct ns_layout *layout, size_t top, ns_data *data)
{
    const struct base_sheet *sheet = layout->sheet;

    for (size_t r = 0; r < top && layout->genes_in_rows; r++)
        if (ns_cell_is_token(base_sheet_text(sheet, r, 0), " !sample_title ") &&
            sheet->rows[r].width == sheet->rows[top].width)
            return ns_data_add_label(ctx, data, NS_ROLE_TITLE, "", field_label,
                                     &(struct field){ctx, layout, r});
    return NS_OK;
}

/* A lone stranger ahead of the structure's genes is more often a label with an unusual name. */
static ns_status
warn_of_stranger(ns_context *ctx, const ns_structure *structure, const ns_data *data)
{
    const char *first = data->genes.names[0];

    if (structure->genes.count == 0 || data->label_count >= 2 ||
        ns_structure_knows(structure, first))
        return NS_OK;
    for (size_t g = 0, strangers = 0; g < data->genes.count; g++)
        if (!ns_structure_knows(structure, data->genes.names[g]) && ++strangers > 2)
            return NS_OK;
    return base_warn(ctx,
                     "\"%s\" is not in the wiring, and was taken for a gene; call it time "
                     "or series if that is what it holds",
                     first);
}

/* A spreadsheet's sums, means and spreads come after the last sample. */
static ns_status
drop_totals(ns_context *ctx, struct ns_layout *layout)
{
    while (layout->sample_count > 0 && layout->field_count > 0) {
        size_t last = layout->samples[layout->sample_count - 1];
        const char *name = text_at(layout, place_of(layout, layout->fields[0], last));
        if (!names_a_total(name) &&
            !ns_cell_is_token(name, " avg median min max sd std stdev stddev sem variance "))
            break;
        BASE_TRY(base_warn(ctx, "\"%s\" is no sample, and was not used", name));
        layout->sample_count--;
    }
    return NS_OK;
}

static ns_status
read_table(ns_context *ctx, struct ns_layout *layout, const ns_structure *structure, ns_data *data)
{
    if (layout->sheet->path != NULL)
        BASE_TRY(drop_totals(ctx, layout));
    if (layout->sample_count == 0)
        return base_sheet_fail(ctx, layout->sheet, 0, "the table has names, but no values");
    data->samples = layout->sample_count;
    data->genes_in_rows = layout->genes_in_rows;
    data->separator = layout->sheet->separator;
    size_t top = layout->fields[0];
    BASE_TRY(read_fields(ctx, layout, structure, data));
    BASE_TRY(read_titles(ctx, layout, top, data));
    BASE_TRY(ns_data_allocate(ctx, data));
    BASE_TRY(read_values(ctx, layout, data));
    return warn_of_stranger(ctx, structure, data);
}

ns_status
ns_data_read(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
             ns_data *data)
{
    struct ns_layout layout = {0};
    ns_status status = ns_layout_widen(ctx, sheet, structure, &layout);

    if (status == NS_OK)
        status = ns_layout_find(ctx, sheet, structure, &layout);
    if (status == NS_OK)
        status = read_table(ctx, &layout, structure, data);
    base_free(layout.fields);
    base_free(layout.samples);
    return status;
}
