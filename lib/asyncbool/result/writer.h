/*
 * Writes a result, a value at a time:
 *
 *     ab_writer_open(ctx, network, &w);
 *     ab_field_number(&w, "expected_steps", steps);
 *     AB_BEGIN_TABLE(&w, "attractors", count, AB_COLUMN("pattern", PATTERN),
 *                    AB_COLUMN("probability", NUMBER));
 *     for (...) {
 *         ab_put_text(&w, pattern);        a value for each column; rows end by themselves
 *         ab_put_number(&w, probability);
 *     }
 *     return ab_writer_finish(&w, status, out);
 *
 * It polls as rows go by. After a failure every call does nothing, and finishing reports it.
 */
#ifndef RESULT_WRITER_H
#define RESULT_WRITER_H

#include "result/result.h"

struct ab_writer {
    ab_context *ctx;
    ab_result *result;
    ab_status status;
    size_t column;  /* of the last table, where the next value goes */
    bool in_field;  /* unless it goes to the summary's last column */
    unsigned depth; /* of the open lists */
};

/* The summary begins with "variables", and "display_names" if the model has any. */
void ab_writer_open(ab_context *ctx, const ab_network *network, struct ab_writer *w);

/* Gives the result or, if `status` or the writer's own is a failure, frees it and returns that. */
ab_status ab_writer_finish(struct ab_writer *w, ab_status status, ab_result **out);

/* Every result says this once. `partial` is AB_OK, or what cut the work short. */
void ab_field_method(struct ab_writer *w, const char *method, bool exact, ab_status partial);

/* Adds a column to the summary, for the next value or list. It may come between two rows. */
void ab_begin_field(struct ab_writer *w, struct ab_heading heading);

void ab_field_number(struct ab_writer *w, const char *name, double value);
void ab_field_count(struct ab_writer *w, const char *name, double count, const char *digits);
void ab_field_whole(struct ab_writer *w, const char *name, uint64_t count);
void ab_field_flag(struct ab_writer *w, const char *name, bool flag);
void ab_field_text(struct ab_writer *w, const char *name, const char *text);
void ab_field_pattern(struct ab_writer *w, const char *name, const char *pattern);
void ab_field_texts(struct ab_writer *w, const char *name, const char *const *texts, size_t count);

/* How many of `total` rows, which may be NaN, are not among those `listed`. */
void ab_field_left_out(struct ab_writer *w, const char *name, double total, const char *digits,
                       uint64_t listed);

/*
 * Makes room for `rows`; more may come. A heading without a name is left out, and takes no value.
 * Columns of vectors come afterwards, from ab_add_vectors().
 */
void ab_begin_table(struct ab_writer *w, const char *name, size_t rows,
                    const struct ab_heading *headings, size_t count);

#define AB_BEGIN_TABLE(w, name, rows, ...)                                                         \
    ab_begin_table(w, name, rows, (const struct ab_heading[]){__VA_ARGS__},                        \
                   sizeof((const struct ab_heading[]){__VA_ARGS__}) / sizeof(struct ab_heading))

/* Headings of the usual kinds. */
#define AB_COLUMN(column_name, kind)                                                               \
    {                                                                                              \
        .name = (column_name), .type = AB_TYPE_##kind                                              \
    }
#define AB_LIST(column_name, kind)                                                                 \
    {                                                                                              \
        (column_name), AB_TYPE_##kind, AB_SHAPE_LIST                                               \
    }
#define AB_LISTS(column_name, kind)                                                                \
    {                                                                                              \
        (column_name), AB_TYPE_##kind, AB_SHAPE_LISTS                                              \
    }

/* A value of any type that is a double. */
void ab_put_number(struct ab_writer *w, double value);

/* A count, whose digits are read only from AB_INEXACT_COUNT on. */
void ab_put_count(struct ab_writer *w, double count, const char *digits);

/* A count, from an integer or from its digits alone. */
void ab_put_whole(struct ab_writer *w, uint64_t count);
void ab_put_digits(struct ab_writer *w, const char *digits);

/* A copy of a text, which may be NULL, or of a pattern. */
void ab_put_text(struct ab_writer *w, const char *text);

void ab_begin_list(struct ab_writer *w);
void ab_end_list(struct ab_writer *w);

/* Sorts the last table, whose columns must be single, by one column of patterns and then another.
 */
void ab_sort_by_patterns(struct ab_writer *w, const char *first, const char *second);

/* Some of the numbers in each row of a matrix. */
struct ab_vectors {
    const char *name;
    size_t width;
    const char *const *labels; /* one for each, or NULL */
};

/*
 * Ends the last table with columns that divide each row of `matrix` among them. The result takes
 * the matrix over, even after a failure.
 */
void ab_add_vectors(struct ab_writer *w, double *matrix, size_t rows,
                    const struct ab_vectors *parts, size_t count);

/* The result's own copy of a text, such as a name that is not static. NULL after a failure. */
const char *ab_keep_text(struct ab_writer *w, const char *text);

#endif
