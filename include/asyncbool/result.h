/**
 * @file
 * The answer to any question: named tables with named, typed columns.
 *
 * The first table is "summary", whose one row has the single figures. It always has the columns
 * "method", "exact" and "partial". If a table "X" may be cut short, it also has "X_left_out".
 *
 * A result never changes, and all that it hands out lives as long as it does. A table or column
 * that does not exist gives 0 or NULL, as does asking a column for values of another type.
 */
#ifndef ASYNCBOOL_RESULT_H
#define ASYNCBOOL_RESULT_H

#include <asyncbool/network.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ab_result ab_result;
typedef struct ab_table ab_table;

/** What a column's values are. All but the last two are doubles, with NaN for a missing one. */
typedef enum ab_type {
    AB_TYPE_NUMBER = 0,
    AB_TYPE_COUNT = 1,    /**< A whole number. From 2^53 on, ab_table_digits() has it exactly. */
    AB_TYPE_INDEX = 2,    /**< The number of a state or a component, from 0. */
    AB_TYPE_FLAG = 3,     /**< 0 or 1. */
    AB_TYPE_VARIABLE = 4, /**< The number of a variable of ab_result_network(). */
    AB_TYPE_SPECIES = 5,  /**< The same, but standing for all of a multi-level variable. */
    AB_TYPE_TEXT = 6,
    AB_TYPE_PATTERN = 7 /**< A character for each variable. */
} ab_type;

/** How many values a column has in each row. */
typedef enum ab_shape {
    AB_SHAPE_SINGLE = 0,
    AB_SHAPE_VECTOR = 1, /**< The same number in every row: see ab_table_width(). */
    AB_SHAPE_LIST = 2,   /**< Any number: see ab_table_offsets(). */
    AB_SHAPE_LISTS = 3   /**< Any number of lists. */
} ab_shape;

/** Release a result. */
AB_API void ab_result_free(ab_result *result);

/** The network whose variables the patterns and columns refer to. */
AB_API const ab_network *ab_result_network(const ab_result *result);

/** A word for how the result was found, such as "explicit" or "sampling". */
AB_API const char *ab_result_method(const ab_result *result);

/** Nonzero if the figures are certain to lie within their bounds; 0 if those are 95% intervals. */
AB_API int ab_result_is_exact(const ab_result *result);

/**
 * AB_OK if the result is whole. Otherwise it is partial, and a warning explains: this is the time
 * or memory limit, or AB_ERR_TOO_LARGE for the effort. Its bounds still hold.
 */
AB_API ab_status ab_result_status(const ab_result *result);

/** The number of tables, the summary included. */
AB_API size_t ab_result_table_count(const ab_result *result);

/** A table, by its number. */
AB_API const ab_table *ab_result_table(const ab_result *result, size_t table);

/** A table, by its name. */
AB_API const ab_table *ab_result_find(const ab_result *result, const char *name);

/** A figure of the summary, by its name; NaN if it is missing or no number. */
AB_API double ab_result_number(const ab_result *result, const char *name);

/** The table's name. */
AB_API const char *ab_table_name(const ab_table *table);

/** The number of rows. */
AB_API size_t ab_table_row_count(const ab_table *table);

/** The number of columns. */
AB_API size_t ab_table_column_count(const ab_table *table);

/** The number of the column with this name; SIZE_MAX if there is none. */
AB_API size_t ab_table_find(const ab_table *table, const char *name);

/** A column's name. */
AB_API const char *ab_table_column_name(const ab_table *table, size_t column);

/** The type of a column's values. */
AB_API ab_type ab_table_type(const ab_table *table, size_t column);

/** How a column's values divide among the rows. */
AB_API ab_shape ab_table_shape(const ab_table *table, size_t column);

/** The length of the array that holds a column's values. */
AB_API size_t ab_table_value_count(const ab_table *table, size_t column);

/** The values of a column that holds neither texts nor patterns. */
AB_API const double *ab_table_numbers(const ab_table *table, size_t column);

/** The decimal digits of a count, if it is 2^53 or more; otherwise NULL. */
AB_API const char *ab_table_digits(const ab_table *table, size_t column, size_t value);

/** The values of a column of texts, with NULL for a missing one. */
AB_API const char *const *ab_table_texts(const ab_table *table, size_t column);

/** The values of a column of patterns, end to end: a byte for each variable, and a terminator. */
AB_API const char *ab_table_patterns(const ab_table *table, size_t column);

/** The number of values in each row of a column of vectors. */
AB_API size_t ab_table_width(const ab_table *table, size_t column);

/** The vector of row r begins at value r times this, which may be more than the width. */
AB_API size_t ab_table_stride(const ab_table *table, size_t column);

/** What each entry of a column's vectors stands for; NULL if they have no names. */
AB_API const char *const *ab_table_labels(const ab_table *table, size_t column);

/**
 * At @p depth 0, row r has the items from offsets[r] up to offsets[r + 1]. Those are values or, in
 * a column of AB_SHAPE_LISTS, lists, whose values the offsets at depth 1 give in the same way.
 */
AB_API const int64_t *ab_table_offsets(const ab_table *table, size_t column, unsigned depth);

#ifdef __cplusplus
}
#endif

#endif
