/* The values, with what is needed to order the samples and to write a table of the same layout. */
#ifndef NS_INPUT_DATA_H
#define NS_INPUT_DATA_H

#include "input/structure.h"

#include <noisystate/data.h>

/* What a field holds. A field is a column, or a row if the genes are in rows. */
enum ns_role {
    NS_ROLE_GENE,
    NS_ROLE_SERIES,
    NS_ROLE_TIME,
    NS_ROLE_PSEUDOTIME,
    NS_ROLE_KNOCKOUT,       /* the genes that are held off in each sample */
    NS_ROLE_OVEREXPRESSION, /* and on */
    NS_ROLE_NAME,           /* the samples' names */
    NS_ROLE_TITLE,          /* more names, from above the table: only for sorting */
    NS_ROLE_OTHER
};

struct ns_label {
    enum ns_role role;
    size_t genes_before; /* its place among the fields */
    char *text;          /* the header, then the cells */
    size_t *cells;       /* offsets in `text` */
};

/* A gene that the experiment holds in one state. */
struct ns_forcing {
    uint32_t gene, sample;
    bool is_on;
};

struct ns_data {
    size_t samples;
    struct base_names genes;
    size_t renamed_genes;
    double *values;
    struct ns_label *labels;
    size_t label_count, label_capacity;

    uint32_t *order; /* the samples by series and time */
    bool *continues; /* for each place in `order`: the next is of the same series */
    double *times;   /* for each place in `order`; NULL if no label gives the time */
    size_t series_count;
    char *disorder; /* why they are no time series, or NULL; steady states need no order */
    struct base_names order_notes; /* what was assumed, for a method that uses the order to tell */
    bool is_pseudotime;            /* each sample is another cell, and its time an estimate */

    struct ns_forcing *forcings; /* by gene */
    size_t forcing_count, forcing_capacity;

    bool genes_in_rows, decimal_comma;
    char separator;
    struct ns_source source;
};

/* The largest magnitude of a value: its fourth power must be finite. */
#define NS_MAX_VALUE 1e60

/* Beyond it, values are not logarithms or scores already. */
#define NS_LARGEST_LOG 30.0

/* For qsort(), on doubles. */
int ns_compare_numbers(const void *left, const void *right);

/* The role that a field's name gives it; NS_ROLE_GENE for any name that we do not know. */
enum ns_role ns_role_of(const ns_structure *structure, const char *name);

/* A name that repeats is made distinct, unless `structure` is NULL or has it. */
ns_status ns_data_add_gene(ns_context *ctx, ns_data *data, const ns_structure *structure,
                           const char *name);

/* Gives a sample's label: a text, or NULL and a number. */
typedef const char *ns_label_fn(const void *source, size_t sample, double *number);

ns_status ns_data_add_label(ns_context *ctx, ns_data *data, enum ns_role role, const char *header,
                            ns_label_fn *label, const void *source);

/* The shortest text that gives the number back; none for NaN. */
void ns_append_number(struct base_text *text, double number);

ns_status ns_data_allocate(ns_context *ctx, ns_data *data);

/* Fills in the genes, labels and values. */
ns_status ns_data_read(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
                       ns_data *data);

/* Replaces negative values that can be no expression, with a warning. */
ns_status ns_data_review_negatives(ns_context *ctx, ns_data *data);

/* Fills in the order of the samples, from the labels. `order_is_given`: in time, by the caller. */
ns_status ns_data_sort(ns_context *ctx, ns_data *data, bool order_is_given);

/* Adds to `order_notes`. */
ns_status ns_data_note(ns_context *ctx, ns_data *data, const char *format, ...) BASE_PRINTF(3, 4);

/* Fills in the forcings, from the labels. */
ns_status ns_data_find_forcings(ns_context *ctx, ns_data *data);

/* Reads the labels and hands the data over, or frees them after a failure. */
ns_status ns_data_finish(ns_context *ctx, ns_status status, ns_data *data, bool order_is_given,
                         ns_data **out);

ns_status ns_data_check_size(ns_context *ctx, size_t rows, size_t columns);

#endif
