/*
 * What people see of a result. JSON and CSV need none of this: they take the library's names.
 * A command's own headings go before the common ones, and the first that fits counts.
 */
#ifndef ASYNCBOOL_HEADINGS_H
#define ASYNCBOOL_HEADINGS_H

#include <asyncbool/result.h>
#include <stdbool.h>

enum style {
    /* The heading fits only such a result. */
    WHEN_EXACT = 1 << 0,
    WHEN_SAMPLED = 1 << 1,

    /* Who sees it. */
    HIDDEN = 1 << 2, /* in every format */
    JSON_ONLY = 1 << 3,
    NOT_IN_CSV = 1 << 4,
    IF_ANY = 1 << 5, /* people, only if there is a row, or a value other than 0 or null */

    /*
     * For a table: CSV names the variables which are on, or oscillate, in "pattern". People see
     * the patterns compared, as they also do wherever those are long.
     */
    WITH_ACTIVE = 1 << 6,
    WITH_OSCILLATING = 1 << 7,

    /* How people see a value. */
    ROUNDED_UP = 1 << 8, /* to one digit, as suits a bound */
    SIX_PLACES = 1 << 9,
    BEYOND_BOUND = 1 << 10, /* as 0 if the row's "error_bound" cannot tell it from that */
    AS_BYTES = 1 << 11,
    AS_LOOP = 1 << 12, /* with the first of a list again at its end */
    EMPTY_IS_NONE = 1 << 13,
    AS_VARIABLE = 1 << 14, /* a text that names one, by its display name */
    UNLESS_LONG = 1 << 15,
    AS_GROUP = 1 << 16, /* digits for the names in "grouped_by" */

    /* What people see of a table. */
    COMPARED = 1 << 17,
    LEADS = 1 << 18,         /* it comes before the summary */
    WITHOUT_ZEROS = 1 << 19, /* its last rows, of probability 0, only if --limit is given */

    /* What people see where patterns are long. */
    AS_COUNT = 1 << 20,       /* of a list, its length */
    AS_NUMBERS = 1 << 21,     /* of a vector, its entries' numbers in place of their labels */
    READOUTS_ONLY = 1 << 22,  /* of variables, the outputs if any, and none beside phenotypes */
    FRACTIONS_ONLY = 1 << 23, /* of a vector, the entries that are not 0 or 1 in every row */
    OWN_NUMBERS = 1 << 24,    /* of a table, the numbers from 0 in its first column */
    NOT_COMPARED = 1 << 25,   /* of a table, its rows alone, which say what changes */

    ONE_SCREENFUL = 1 << 26, /* of the rows that `shows_row` keeps, unless --limit is given */

    AS_MARGIN = 1 << 27,    /* of a lower bound: how far either bound lies from the estimate */
    TO_THE_BOUND = 1 << 28, /* if sampled, to the digits that the result's "error_bound" leaves */
};

struct heading {
    const char *table;  /* NULL for any but the summary */
    const char *column; /* NULL for the table's title */
    const char *label;  /* NULL if people do not see it */
    unsigned style;
    const char *separators[2];  /* of a list, and of the lists in it */
    const char *unless;         /* a text that people need not see */
    const char *with, *without; /* figures that the summary must have above 0, and must lack */
    const char *rows_are;       /* what "X_left_out" calls the rows, if not the table's name */
    const char *rows_read_as;   /* what people read for them, if not that */
    bool (*shows_row)(const ab_table *table, size_t row); /* for people; NULL for all */
};

/* The list ends with an empty heading. */
#define HEADINGS(...) ((const struct heading[]){__VA_ARGS__, {.table = NULL}})
#define TITLE(name, ...)                                                                           \
    {                                                                                              \
        .table = (name), .label = __VA_ARGS__                                                      \
    }
#define FIELD(name, ...)                                                                           \
    {                                                                                              \
        .table = "summary", .column = (name), .label = __VA_ARGS__                                 \
    }
#define COLUMN(name, ...)                                                                          \
    {                                                                                              \
        .column = (name), .label = __VA_ARGS__                                                     \
    }
#define COLUMN_OF(of, name, ...)                                                                   \
    {                                                                                              \
        .table = (of), .column = (name), .label = __VA_ARGS__                                      \
    }

/* `own` may be NULL. Without a heading, this gives an empty one. */
const struct heading *heading_find(const struct heading *own, const ab_result *result,
                                   const char *table, const char *column);

#endif
