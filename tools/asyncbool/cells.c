#include "cells.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    READABLE_TEXT = 400,
    FEWEST_PLACES = 2,
    MOST_PLACES = 6
};

double
cells_scale(double bound)
{
    return pow(10, ceil(-log10(fmax(bound, 1e-15))) - (bound < 1e-6));
}

/* Such as "change_lower" for "change", and "lower" for "probability". */
static bool
is_bound(const char *name, const char *estimate, const char *side)
{
    if (name == NULL || strlen(name) < strlen(side))
        return false;

    size_t stem = strlen(name) - strlen(side);
    if (strcmp(name + stem, side) != 0)
        return false;
    if (stem == strlen(estimate) + 1)
        return strncmp(name, estimate, stem - 1) == 0;
    return strncmp(name, estimate, stem) == 0 && strcmp(estimate + stem, "probability") == 0;
}

/* An estimate's bounds are the two columns after it. */
static void
find_interval(struct cells *cells)
{
    const ab_table *table = cells->table;

    for (size_t back = 0; back <= 2 && back <= cells->column; back++) {
        size_t first = cells->column - back;
        const char *name = ab_table_column_name(table, first);

        if (name != NULL && ab_table_type(table, first) == AB_TYPE_NUMBER &&
            is_bound(ab_table_column_name(table, first + 1), name, "lower") &&
            is_bound(ab_table_column_name(table, first + 2), name, "upper")) {
            cells->estimate = ab_table_numbers(table, first);
            cells->lower = ab_table_numbers(table, first + 1);
            cells->upper = ab_table_numbers(table, first + 2);
        }
    }
}

struct cells
cells_open(const struct out *out, const ab_result *result, const ab_table *table, size_t column,
           const struct heading *heading)
{
    double bound = ab_result_number(result, "error_bound");
    struct cells cells = {
        .network = ab_result_network(result),
        .summary = ab_result_table(result, 0),
        .table = table,
        .column = column,
        .type = ab_table_type(table, column),
        .shape = ab_table_shape(table, column),
        .numbers = ab_table_numbers(table, column),
        .style = out_format(out) == OUT_PLAIN ? heading->style : 0,
        .separators = {heading->separators[0], heading->separators[1]},
        .bounds = ab_table_numbers(table, ab_table_find(table, "error_bound")),
        .sampled = !ab_result_is_exact(result),
    };

    if (cells.shape == AB_SHAPE_LIST && cells.type == AB_TYPE_VARIABLE && !cells.separators[0])
        cells.separators[0] = names_separator(out, cells.network);
    for (int depth = 0; depth < 2; depth++)
        cells.separators[depth] = cells.separators[depth] != NULL ? cells.separators[depth] : " ";
    if (out_format(out) == OUT_PLAIN &&
        (cells_spread(out, &cells) || (cells.sampled && (cells.style & TO_THE_BOUND))))
        cells.scale = cells_scale(bound);
    if (!names_replace_patterns(out, cells.network))
        cells.style &= ~(unsigned)(AS_COUNT | AS_NUMBERS | READOUTS_ONLY | FRACTIONS_ONLY);
    if (cells.style & SIX_PLACES)
        cells.scale = 1e6;
    if (out_format(out) == OUT_PLAIN && cells.sampled && cells.shape == AB_SHAPE_SINGLE)
        find_interval(&cells);
    return cells;
}

bool
cells_any(const struct cells *cells)
{
    const char *const *texts = ab_table_texts(cells->table, cells->column);

    for (size_t i = 0; i < ab_table_value_count(cells->table, cells->column); i++)
        if (cells->numbers != NULL ? fabs(cells->numbers[i]) > 0
                                   : texts == NULL || texts[i] != NULL)
            return true;
    return false;
}

struct out_column
cells_describe(const struct cells *cells, const struct heading *heading)
{
    const char *const *texts = ab_table_texts(cells->table, cells->column);
    bool idle = ((heading->style & IF_ANY) && !cells_any(cells)) ||
                (heading->unless != NULL && strcmp(texts[0], heading->unless) == 0);

    return (struct out_column){ab_table_column_name(cells->table, cells->column),
                               idle ? NULL : heading->label,
                               heading->style & HIDDEN       ? OUT_PLAIN | OUT_JSON | OUT_CSV
                               : heading->style & JSON_ONLY  ? OUT_PLAIN | OUT_CSV
                               : heading->style & NOT_IN_CSV ? OUT_CSV
                                                             : 0};
}

bool
cells_spread(const struct out *out, const struct cells *cells)
{
    return out_format(out) != OUT_JSON && cells->shape == AB_SHAPE_VECTOR &&
           (ab_table_labels(cells->table, cells->column) != NULL ||
            ab_table_width(cells->table, cells->column) == 0);
}

static void
write_bytes(struct out *out, double bytes)
{
    static const char units[][6] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    char text[64] = "too many states";
    size_t unit = 0;

    for (; bytes >= 1000 && unit < CLI_LENGTH(units); unit++)
        bytes /= 1024;
    if (unit < CLI_LENGTH(units))
        snprintf(text, sizeof text, "%.3g %s", bytes, units[unit]);
    out_text(out, text);
}

/* Down to the first digit that a margin leaves in doubt. */
static int
places_for(double margin)
{
    return (int)fmax(ceil(-log10(fmax(margin, 1e-15))), FEWEST_PLACES);
}

/* Zeros at the end stay, since they are known. */
static void
write_places(struct out *out, double number, int places, double (*rounding)(double))
{
    double scale = pow(10, places);
    char text[32];

    if (trunc(number) == number) {
        out_number(out, number + 0.0);
        return;
    }
    snprintf(text, sizeof text, "%.*f", places, rounding(number * scale) / scale + 0.0);
    out_mark(out, text);
}

/* Bounds are rounded outwards. False if one is so near that the number is written as usual. */
static bool
write_estimate(struct out *out, const struct cells *cells, size_t row)
{
    double below = cells->estimate[row] - cells->lower[row];
    double above = cells->upper[row] - cells->estimate[row];
    double farther = fmax(below, above);
    int places = places_for(below > 0 && above > 0 ? fmin(below, above) : farther);

    if (cells->style & AS_MARGIN) {
        places = places_for(farther);
        write_places(out, places > MOST_PLACES ? 0 : farther, places, ceil);
        return true;
    }
    if (places > MOST_PLACES)
        return false;
    write_places(out, cells->numbers[row], places,
                 cells->numbers == cells->lower   ? floor
                 : cells->numbers == cells->upper ? ceil
                                                  : round);
    return true;
}

static void
write_number(struct out *out, const struct cells *cells, size_t at)
{
    double number = cells->numbers[at];

    if (cells->style & AS_BYTES) {
        write_bytes(out, number);
        return;
    }
    if (cells->estimate != NULL && write_estimate(out, cells, at))
        return;
    if (cells->scale > 0)
        number = round(number * cells->scale) / cells->scale + 0.0; /* which turns -0 into 0 */
    if ((cells->style & BEYOND_BOUND) && fabs(number) <= cells->bounds[at])
        number = 0;
    if ((cells->style & BEYOND_BOUND) && cells->sampled)
        number = round(number * cells_scale(cells->bounds[at])) / cells_scale(cells->bounds[at]);
    if ((cells->style & ROUNDED_UP) && number > 0) {
        double unit = pow(10, floor(log10(number)));
        number = ceil(number / unit) * unit;
    }
    out_number(out, number);
}

static void
write_text(struct out *out, const struct cells *cells, const char *text)
{
    size_t candidates = cells->style & AS_VARIABLE ? ab_network_variable_count(cells->network) : 0;

    for (size_t v = 0; v < candidates; v++) {
        if (strcmp(text, ab_network_variable_name(cells->network, v)) == 0) {
            names_variable(out, cells->network, v);
            return;
        }
    }
    if ((cells->style & UNLESS_LONG) && text != NULL && strlen(text) > READABLE_TEXT)
        text = "(too long to read here: see --json or --output)";
    out_text(out,
             (cells->style & EMPTY_IS_NONE) && text != NULL && *text == '\0' ? "(none)" : text);
}

static const char *
pattern_at(const struct cells *cells, size_t column, size_t at)
{
    return ab_table_patterns(cells->table, column) +
           at * (ab_network_variable_count(cells->network) + 1);
}

/* Such as "A B=2; oscillating: C". The digits of any phenotypes follow those of the variables. */
static void
write_group(struct out *out, const struct cells *cells, size_t row)
{
    const char *const *names =
        ab_table_texts(cells->summary, ab_table_find(cells->summary, "grouped_by"));
    const char *values = ab_table_texts(cells->table, cells->column)[row];
    const char *pattern = pattern_at(cells, ab_table_find(cells->table, "pattern"), row);
    size_t first_phenotype = 0;

    for (const char *at = pattern; *at != '\0'; at++)
        first_phenotype += *at != '-';
    out_begin_list(out, "; ");
    for (const char *digit = "1*"; *digit != '\0'; digit++) {
        if (!names_any(cells->network, pattern, *digit) &&
            strchr(values + first_phenotype, *digit) == NULL)
            continue;
        out_begin_list(out, names_separator(out, cells->network));
        out_prefix(out, *digit == '*' ? "oscillating: " : "");
        names_each(out, cells->network, pattern, *digit);
        for (const char *at = values + first_phenotype; (at = strchr(at, *digit)) != NULL; at++)
            out_text(out, names[at - values]);
        out_end_list(out);
    }
    if (strpbrk(values, "1*") == NULL)
        out_text(out, "(none on)");
    out_end_list(out);
}

static void
write_value(struct out *out, const struct cells *cells, size_t at)
{
    const char *text;

    if (cells->type == AB_TYPE_PATTERN) {
        names_pattern(out, cells->network, pattern_at(cells, cells->column, at));
    } else if (cells->style & AS_GROUP) {
        write_group(out, cells, at);
    } else if (cells->type == AB_TYPE_TEXT) {
        write_text(out, cells, ab_table_texts(cells->table, cells->column)[at]);
    } else if (isnan(cells->numbers[at])) {
        out_null(out);
    } else if (cells->type == AB_TYPE_NUMBER) {
        write_number(out, cells, at);
    } else if (cells->type == AB_TYPE_FLAG) {
        out_flag(out, cells->numbers[at] != 0);
    } else if (cells->type == AB_TYPE_VARIABLE) {
        names_variable(out, cells->network, (size_t)cells->numbers[at]);
    } else if (cells->type == AB_TYPE_SPECIES) {
        out_text(out, names_species(out, cells->network, (size_t)cells->numbers[at]));
    } else if ((text = ab_table_digits(cells->table, cells->column, at)) != NULL) {
        out_digits(out, text);
    } else {
        out_count(out, (uint64_t)cells->numbers[at]);
    }
}

static void
write_list(struct out *out, const struct cells *cells, unsigned depth, size_t first, size_t end)
{
    out_begin_list(out, cells->separators[depth]);
    for (size_t at = first; at < end; at++)
        write_value(out, cells, at);
    if (cells->style & AS_LOOP)
        write_value(out, cells, first);
    out_end_list(out);
}

static void
write_vector(struct out *out, const struct cells *cells, size_t row)
{
    size_t first = row * ab_table_stride(cells->table, cells->column);
    size_t end = first + ab_table_width(cells->table, cells->column);

    if (!cells_spread(out, cells))
        write_list(out, cells, 0, first, end);
    for (size_t at = first; cells_spread(out, cells) && at < end; at++)
        if (cells->shown == NULL || cells->shown[at - first])
            write_value(out, cells, at);
}

static void
write_several(struct out *out, const struct cells *cells, size_t row)
{
    const int64_t *outer = ab_table_offsets(cells->table, cells->column, 0);
    const int64_t *inner = ab_table_offsets(cells->table, cells->column, 1);
    if (cells->shape == AB_SHAPE_VECTOR) {
        write_vector(out, cells, row);
    } else if (cells->style & AS_COUNT) {
        out_count(out, (uint64_t)(outer[row + 1] - outer[row]));
    } else if (cells->shape == AB_SHAPE_LIST) {
        write_list(out, cells, 0, (size_t)outer[row], (size_t)outer[row + 1]);
    } else {
        out_begin_list(out, cells->separators[0]);
        for (int64_t list = outer[row]; list < outer[row + 1]; list++)
            write_list(out, cells, 1, (size_t)inner[list], (size_t)inner[list + 1]);
        out_end_list(out);
    }
}

void
cells_write(struct out *out, const struct cells *cells, size_t row)
{
    /* Long tables are mostly plain numbers. */
    if (cells->shape != AB_SHAPE_SINGLE)
        write_several(out, cells, row);
    else if (cells->type == AB_TYPE_NUMBER && cells->style == 0 && cells->estimate == NULL)
        out_number(out, cells->numbers[row]);
    else
        write_value(out, cells, row);
}
