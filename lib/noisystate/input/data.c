#include "input/data.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

#define MAX_COUNT ((size_t)1 << 30) /* of genes, and of samples */

ns_status
ns_data_add_gene(ns_context *ctx, ns_data *data, const char *name)
{
    size_t count = data->genes.count;
    uint32_t gene;

    if (name == NULL || name[0] == '\0')
        return base_fail(ctx, NS_ERR_SYNTAX, "gene %zu has no name", count + 1);
    BASE_TRY(base_names_add(ctx, &data->genes, name, strlen(name), &gene));
    if (gene < count)
        return base_fail(ctx, NS_ERR_SYNTAX, "the gene %s occurs twice; keep one, or rename one",
                         name);
    return NS_OK;
}

static void
append_number(struct base_text *text, double number)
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
            append_number(&text, number);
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

/* Sorts the data and hands them over, or frees them after a failure. */
static ns_status
finish(ns_context *ctx, ns_status status, ns_data *data, ns_data **out)
{
    if (status == NS_OK)
        status = ns_data_sort(ctx, data);
    if (status == NS_OK)
        *out = data;
    else
        ns_data_free(data);
    return status;
}

static ns_status
check_size(ns_context *ctx, size_t rows, size_t columns)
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
        status = data != NULL ? ns_data_read(ctx, sheet, structure, data) : NS_ERR_NO_MEMORY;
    }
    if (status == NS_OK && sheet->path != NULL)
        data->source = ns_source_of(sheet->path);
    base_sheet_clear(sheet);
    return finish(ctx, status, data, out);
}

ns_status
ns_data_load(ns_context *ctx, const char *path, const ns_structure *structure, ns_data **out)
{
    struct base_sheet sheet = {0};

    BASE_ENTER(ctx, out, path != NULL && structure != NULL);
    return from_sheet(ctx, base_sheet_load(ctx, path, &sheet), &sheet, structure, out);
}

ns_status
ns_data_from_frame(ns_context *ctx, size_t rows, size_t columns, const char *const *headers,
                   const double *const *numbers, const char *const *const *texts,
                   const ns_structure *structure, ns_data **out)
{
    struct base_sheet sheet = {0};

    BASE_ENTER(ctx, out, headers != NULL && numbers != NULL && structure != NULL);
    BASE_TRY(check_size(ctx, rows, columns));
    ns_status status = base_sheet_from_frame(ctx, rows, columns, headers, numbers, texts, &sheet);
    return from_sheet(ctx, status, &sheet, structure, out);
}

static const char *
text_label(const void *texts, size_t sample, double *number)
{
    (void)number;
    return ((const char *const *)texts)[sample];
}

static const char *
number_label(const void *numbers, size_t sample, double *number)
{
    *number = ((const double *)numbers)[sample];
    return NULL;
}

static ns_status
copy_matrix(ns_context *ctx, ns_data *data, size_t genes, const double *values,
            const char *const *names)
{
    for (size_t g = 0; g < genes; g++)
        BASE_TRY(ns_data_add_gene(ctx, data, names[g]));
    BASE_TRY(ns_data_allocate(ctx, data));
    for (size_t i = 0; i < data->samples * genes; i++) {
        if (fabs(values[i]) > NS_MAX_VALUE)
            return base_fail(
                ctx, NS_ERR_SYNTAX,
                "sample %zu of %s is %g, which is too large; use NaN for a missing value",
                i / genes + 1, names[i % genes], values[i]);
        data->values[i] = values[i];
    }
    return NS_OK;
}

ns_status
ns_data_new(ns_context *ctx, size_t samples, size_t genes, const double *values,
            const char *const *names, const char *const *series, const double *times, ns_data **out)
{
    BASE_ENTER(ctx, out, values != NULL && names != NULL);
    BASE_TRY(check_size(ctx, samples, genes));
    ns_data *data = BASE_NEW(ctx, ns_data, 1);
    ns_status status = NS_OK;

    if (data == NULL)
        return NS_ERR_NO_MEMORY;
    data->samples = samples;
    data->separator = ',';
    if (series != NULL)
        status = ns_data_add_label(ctx, data, NS_ROLE_SERIES, "series", text_label, series);
    if (times != NULL && status == NS_OK)
        status = ns_data_add_label(ctx, data, NS_ROLE_TIME, "time", number_label, times);
    if (status == NS_OK)
        status = copy_matrix(ctx, data, genes, values, names);
    return finish(ctx, status, data, out);
}

void
ns_data_free(ns_data *data)
{
    if (!base_release(data))
        return;
    for (size_t i = 0; i < data->label_count; i++) {
        base_free(data->labels[i].text);
        base_free(data->labels[i].cells);
    }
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
