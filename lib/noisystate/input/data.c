#include "input/data.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#define MAX_COUNT ((size_t)1 << 30) /* of genes, and of samples */

static ns_status
add_repeated_gene(ns_context *ctx, ns_data *data, const char *name)
{
    struct base_text text = {.ctx = ctx};
    uint32_t gene;

    base_puts(&text, name);
    do
        base_printf(&text, ".%zu", data->genes.count + 1);
    while (text.status == NS_OK &&
           base_names_find(&data->genes, text.data, text.length) != BASE_NO_NAME);
    ns_status status = text.status;
    if (status == NS_OK && data->renamed_genes++ == 0)
        status = base_warn(ctx,
                           "the gene %s occurs twice; it and any other repeats were kept, with "
                           "their place after their name, as in %s",
                           name, text.data);
    if (status == NS_OK)
        status = base_names_add(ctx, &data->genes, text.data, text.length, &gene);
    base_free(text.data);
    return status;
}

ns_status
ns_data_add_gene(ns_context *ctx, ns_data *data, const ns_structure *structure, const char *name)
{
    size_t count = data->genes.count;
    uint32_t gene;

    if (name == NULL || name[0] == '\0')
        return base_fail(ctx, NS_ERR_SYNTAX, "gene %zu has no name", count + 1);
    BASE_TRY(base_names_add(ctx, &data->genes, name, strlen(name), &gene));
    if (gene == count)
        return NS_OK;
    if (structure != NULL && !ns_structure_knows(structure, name))
        return add_repeated_gene(ctx, data, name);
    return base_fail(ctx, NS_ERR_SYNTAX, "the gene %s occurs twice; keep one, or rename one", name);
}

ns_status
ns_data_note(ns_context *ctx, ns_data *data, const char *format, ...)
{
    char note[BASE_MESSAGE_SIZE];
    uint32_t number;
    va_list args;

    va_start(args, format);
    base_vformat(ctx, note, sizeof note, format, args);
    va_end(args);
    return base_names_add(ctx, &data->order_notes, note, strlen(note), &number);
}

int
ns_compare_numbers(const void *left, const void *right)
{
    double a = *(const double *)left, b = *(const double *)right;

    return (a > b) - (a < b);
}

void
ns_append_number(struct base_text *text, double number)
{
    char digits[32];

    if (isnan(number))
        return;
    base_format(text->ctx, digits, sizeof digits, "%.15g", number);
    if (base_parse_number(text->ctx, digits, NULL) != number)
        base_format(text->ctx, digits, sizeof digits, "%.17g", number);
    base_puts(text, digits);
}

ns_status
ns_data_add_label(ns_context *ctx, ns_data *data, enum ns_role role, const char *header,
                  ns_label_fn *label, const void *source)
{
    struct base_text text = {.ctx = ctx};

    BASE_TRY(BASE_RESERVE(ctx, data->labels, data->label_capacity, data->label_count + 1));
    size_t *cells = BASE_NEW(ctx, size_t, data->samples);
    if (cells == NULL)
        return NS_ERR_NO_MEMORY;
    base_puts(&text, header);
    for (size_t s = 0; s < data->samples; s++) {
        double number = NAN;
        const char *cell = label(source, s, &number);
        base_append(&text, "", 1);
        cells[s] = text.length;
        if (cell != NULL)
            base_puts(&text, cell);
        else
            ns_append_number(&text, number);
    }
    data->labels[data->label_count++] =
        (struct ns_label){role, data->genes.count, text.data, cells};
    return text.status;
}

ns_status
ns_data_allocate(ns_context *ctx, ns_data *data)
{
    if (data->samples == 0 || data->genes.count == 0)
        return base_fail(ctx, NS_ERR_SYNTAX, "the data have no %s",
                         data->samples == 0 ? "samples" : "genes");
    data->values = BASE_NEW(ctx, double, (uint64_t)data->samples * data->genes.count);
    return data->values != NULL ? NS_OK : NS_ERR_NO_MEMORY;
}

static void
drop_last_label(ns_data *data)
{
    data->label_count--;
    base_free(data->labels[data->label_count].text);
    base_free(data->labels[data->label_count].cells);
}

ns_status
ns_data_finish(ns_context *ctx, ns_status status, ns_data *data, bool order_is_given, ns_data **out)
{
    if (status == NS_OK)
        status = ns_data_review_negatives(ctx, data);
    if (status == NS_OK)
        status = ns_data_sort(ctx, data, order_is_given);
    if (status == NS_OK)
        status = ns_data_find_forcings(ctx, data);
    if (status == NS_OK && data->label_count > 0 &&
        data->labels[data->label_count - 1].role == NS_ROLE_TITLE)
        drop_last_label(data);
    if (status == NS_OK)
        *out = data;
    else
        ns_data_free(data);
    return status;
}

ns_status
ns_data_check_size(ns_context *ctx, size_t rows, size_t columns)
{
    if (rows > MAX_COUNT || columns > MAX_COUNT)
        return base_fail(ctx, NS_ERR_TOO_LARGE, "a table may have %zu rows and as many columns",
                         MAX_COUNT);
    return NS_OK;
}

/* `status` is that of making the sheet, which this clears. */
static ns_status
from_sheet(ns_context *ctx, ns_status status, struct base_sheet *sheet,
           const ns_structure *structure, ns_data **out)
{
    ns_data *data = NULL;

    if (status == NS_OK) {
        data = BASE_NEW(ctx, ns_data, 1);
        status = data != NULL ? ns_data_read(ctx, sheet, ns_structure_or_none(structure), data)
                              : NS_ERR_NO_MEMORY;
    }
    if (status == NS_OK && sheet->path != NULL)
        data->source = ns_source_of(sheet->path);
    base_sheet_clear(sheet);
    return ns_data_finish(ctx, status, data, false, out);
}

/* The formats of single-cell tools are read by those tools' own packages. */
static ns_status
check_format(ns_context *ctx, const char *path)
{
    if (ns_has_extension(path, " .h5ad .h5 .h5mu .loom "))
        return base_fail(ctx, NS_ERR_UNSUPPORTED,
                         "%s is an HDF5 file; read it as an AnnData in Python, as with "
                         "anndata.read_h5ad(), and give that to noisystate.infer()",
                         path);
    if (ns_has_extension(path, " .rds .rda .rdata .mtx "))
        return base_fail(ctx, NS_ERR_UNSUPPORTED,
                         "%s is no table of text; read it as a matrix in R, and give that to "
                         "asyncbool::infer()",
                         path);
    return NS_OK;
}

ns_status
ns_data_load(ns_context *ctx, const char *path, const ns_structure *structure, ns_data **out)
{
    struct base_sheet sheet = {0};

    BASE_ENTER(ctx, out, path != NULL);
    BASE_TRY(check_format(ctx, path));
    return from_sheet(ctx, base_sheet_load(ctx, path, &sheet), &sheet, structure, out);
}

ns_status
ns_data_from_frame(ns_context *ctx, size_t rows, size_t columns, const char *const *headers,
                   const double *const *numbers, const char *const *const *texts,
                   const ns_structure *structure, ns_data **out)
{
    struct base_sheet sheet = {0};

    BASE_ENTER(ctx, out, headers != NULL && numbers != NULL);
    BASE_TRY(ns_data_check_size(ctx, rows, columns));
    ns_status status = base_sheet_from_frame(ctx, rows, columns, headers, numbers, texts, &sheet);
    return from_sheet(ctx, status, &sheet, structure, out);
}

void
ns_data_free(ns_data *data)
{
    if (data == NULL || !base_release(data))
        return;
    while (data->label_count > 0)
        drop_last_label(data);
    base_names_clear(&data->order_notes);
    base_free(data->forcings);
    base_names_clear(&data->genes);
    base_free(data->values);
    base_free(data->labels);
    base_free(data->order);
    base_free(data->continues);
    base_free(data->times);
    base_free(data->disorder);
    base_free(data);
}

size_t
ns_data_sample_count(const ns_data *data)
{
    return data != NULL ? data->samples : 0;
}

size_t
ns_data_gene_count(const ns_data *data)
{
    return data != NULL ? data->genes.count : 0;
}

size_t
ns_data_series_count(const ns_data *data)
{
    return data != NULL ? data->series_count : 0;
}

const char *
ns_data_gene(const ns_data *data, size_t gene)
{
    return gene < ns_data_gene_count(data) ? data->genes.names[gene] : NULL;
}

const double *
ns_data_values(const ns_data *data)
{
    return data != NULL ? data->values : NULL;
}

int
ns_data_genes_in_rows(const ns_data *data)
{
    return data != NULL && data->genes_in_rows;
}

size_t
ns_data_label_count(const ns_data *data)
{
    return data != NULL ? data->label_count : 0;
}

const char *
ns_data_label_name(const ns_data *data, size_t label)
{
    return label < ns_data_label_count(data) ? data->labels[label].text : NULL;
}

const char *
ns_data_label(const ns_data *data, size_t label, size_t sample)
{
    if (label >= ns_data_label_count(data) || sample >= data->samples)
        return NULL;
    return data->labels[label].text + data->labels[label].cells[sample];
}
