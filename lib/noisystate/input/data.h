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
    NS_ROLE_NAME, /* the samples' names */
    NS_ROLE_OTHER
};

struct ns_label {
    enum ns_role role;
    size_t genes_before; /* its place among the fields */
    char *text;          /* the header, then the cells */
    size_t *cells;       /* offsets in `text` */
};

struct ns_data {
    size_t samples;
    struct base_names genes;
    double *values;
    struct ns_label *labels;
    size_t label_count, label_capacity;

    uint32_t *order; /* the samples by series and time */
    bool *continues; /* for each place in `order`: the next is of the same series */
    double *times;   /* for each place in `order`; NULL if no label gives the time */
    size_t series_count;
    char *disorder; /* why they are no time series, or NULL; steady states need no order */

    bool genes_in_rows, decimal_comma;
    char separator;
    struct ns_source source;
};

/* The largest magnitude of a value: its fourth power must be finite. */
#define NS_MAX_VALUE 1e60

ns_status ns_data_add_gene(ns_context *ctx, ns_data *data, const char *name);

/* Gives a sample's label: a text, or NULL and a number. */
typedef const char *ns_label_fn(const void *source, size_t sample, double *number);

ns_status ns_data_add_label(ns_context *ctx, ns_data *data, enum ns_role role, const char *header,
                            ns_label_fn *label, const void *source);

ns_status ns_data_allocate(ns_context *ctx, ns_data *data);

/* Fills in the genes, labels and values. */
ns_status ns_data_read(ns_context *ctx, struct base_sheet *sheet, const ns_structure *structure,
                       ns_data *data);

/* Fills in the order of the samples, from the labels. */
ns_status ns_data_sort(ns_context *ctx, ns_data *data);

#endif
