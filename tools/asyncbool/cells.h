/* The values of a result's column, written one row at a time. */
#ifndef ASYNCBOOL_CELLS_H
#define ASYNCBOOL_CELLS_H

#include "headings.h"
#include "names.h"

struct cells {
    const ab_network *network;
    const ab_table *summary, *table;
    size_t column;
    ab_type type;
    ab_shape shape;
    const double *numbers;
    unsigned style; /* for this format */
    const char *separators[2];
    double scale;         /* of a vector's values */
    const double *bounds; /* for BEYOND_BOUND */
    /* For people, if this column is a sampled estimate or one of its bounds: all three. */
    const double *estimate, *lower, *upper;
    bool sampled;
    const uint8_t *shown; /* for each entry of a vector; NULL for all */
};

/* Digits far below a bound would mislead, so people see values to the nearest 1 / scale. */
double cells_scale(double bound);

struct cells cells_open(const struct out *out, const ab_result *result, const ab_table *table,
                        size_t column, const struct heading *heading);

/* Whether any value is neither 0 nor null. */
bool cells_any(const struct cells *cells);

/* Outside JSON, a vector whose entries have labels takes a column for each. */
bool cells_spread(const struct out *out, const struct cells *cells);

/* How it goes into a table or the summary. */
struct out_column cells_describe(const struct cells *cells, const struct heading *heading);

void cells_write(struct out *out, const struct cells *cells, size_t row);

#endif
