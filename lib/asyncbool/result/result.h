/* The inside of a result. result/writer.h fills one. */
#ifndef RESULT_RESULT_H
#define RESULT_RESULT_H

#include "base/names.h"

#include <asyncbool/result.h>

/* From here on a double may not hold a count. */
#define AB_INEXACT_COUNT 0x1p53

enum {
    AB_MOST_DEPTH = 2
};

/* Names are static strings, or the result's own texts. */
struct ab_heading {
    const char *name;
    ab_type type;
    ab_shape shape;
};

struct ab_offsets {
    int64_t *values;
    size_t count, capacity;
};

struct ab_table_column {
    struct ab_heading heading;
    char *values; /* of `size` bytes each */
    size_t size, count, capacity;
    bool borrowed;       /* the values lie in another column's block */
    const char **digits; /* of each of the first `digit_capacity` values, or NULL */
    size_t digit_capacity;
    size_t width, stride;
    const char **labels;
    struct ab_offsets offsets[AB_MOST_DEPTH];
};

struct ab_table {
    const char *name;
    size_t row_count;
    struct ab_table_column *columns;
    size_t column_count, column_capacity;
};

struct ab_result {
    ab_network *network;
    const char *method;
    bool exact;
    ab_status status;
    ab_table *tables;
    size_t table_count, table_capacity;
    struct base_names texts; /* all that the columns point to */
};

/* A single value of a table, which may be NULL; NaN or NULL if there is none. */
double ab_table_number_at(const ab_table *table, const char *name, size_t row);
const char *ab_table_text_at(const ab_table *table, const char *name, size_t row);

/* A count's digits, in the manner of snprintf(); 0 if it is missing or no count. */
size_t ab_table_digits_at(const ab_table *table, const char *name, size_t row, char *digits,
                          size_t size);

#endif
