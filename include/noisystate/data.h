/**
 * @file
 * Expression values: one for each sample (a time point or a steady state) and gene.
 */
#ifndef NOISYSTATE_DATA_H
#define NOISYSTATE_DATA_H

#include <noisystate/structure.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct ns_data ns_data;

/**
 * Read a table of values, with genes in columns or in rows, or with a row for each value. It may be
 * gzipped.
 *
 * @param structure  Its genes show where the table's names are. If NULL, the names must show that.
 */
NS_API NS_MUST_CHECK ns_status ns_data_load(ns_context *ctx, const char *path,
                                            const ns_structure *structure, ns_data **out);

/**
 * Copy a data frame or a named matrix, whose layout is recognised as that of a file is.
 * Pass row names as a first column of text, with the header "".
 *
 * @param numbers  For each column, its @p rows values (NaN if missing), or NULL for a text column.
 * @param texts    For each text column, its cells; a NULL cell is missing. NULL if there is none.
 */
NS_API NS_MUST_CHECK ns_status ns_data_from_frame(ns_context *ctx, size_t rows, size_t columns,
                                                  const char *const *headers,
                                                  const double *const *numbers,
                                                  const char *const *const *texts,
                                                  const ns_structure *structure, ns_data **out);

/**
 * Copy values whose layout is known.
 *
 * @param values  The value of sample s and gene g is at `s * genes + g`; NaN if it is missing.
 * @param series  The series of each sample; NULL if all belong to one.
 * @param times   The time of each sample; NULL if each series is in time order.
 */
NS_API NS_MUST_CHECK ns_status ns_data_new(ns_context *ctx, size_t samples, size_t genes,
                                           const double *values, const char *const *names,
                                           const char *const *series, const double *times,
                                           ns_data **out);

/**
 * Copy a dense or sparse matrix with names, such as that of an AnnData. Its rows are the samples,
 * unless it has no annotations and more of the structure's genes name rows than columns.
 *
 * @param values       Row by row: all values, or for a sparse matrix those that are not 0.
 * @param starts       For a sparse matrix, where each row's values begin, and then their number.
 *                     NULL for a dense one.
 * @param indices      For a sparse matrix, the column of each value.
 * @param row_names    NULL if the samples have no names.
 * @param annotations  The number of @p headers and @p texts: columns with a text for each row.
 *                     Those whose header names a series, a time or knock-outs become labels.
 * @param structure    May be NULL.
 */
NS_API NS_MUST_CHECK ns_status
ns_data_from_matrix(ns_context *ctx, size_t rows, size_t columns, const double *values,
                    const int32_t *starts, const int32_t *indices, const char *const *row_names,
                    const char *const *column_names, size_t annotations, const char *const *headers,
                    const char *const *const *texts, const ns_structure *structure, ns_data **out);

/** Release data. */
NS_API void ns_data_free(ns_data *data);

/** The number of samples. Here and in results they keep the order in which they were given. */
NS_API size_t ns_data_sample_count(const ns_data *data);

/** The number of genes. Here and in results they keep the order in which they were given. */
NS_API size_t ns_data_gene_count(const ns_data *data);

/** The number of series. */
NS_API size_t ns_data_series_count(const ns_data *data);

/** A gene's name, or NULL if there is no such gene. */
NS_API const char *ns_data_gene(const ns_data *data, size_t gene);

/** The values, laid out as for ns_data_new(). */
NS_API const double *ns_data_values(const ns_data *data);

/** Nonzero if the table had its genes in rows. */
NS_API int ns_data_genes_in_rows(const ns_data *data);

/** The number of labels: columns (or rows) that describe the samples, such as series and time. */
NS_API size_t ns_data_label_count(const ns_data *data);

/** A label's header, or NULL if there is no such label. */
NS_API const char *ns_data_label_name(const ns_data *data, size_t label);

/** A label's text for one sample, or NULL if either is out of range. */
NS_API const char *ns_data_label(const ns_data *data, size_t label, size_t sample);

#ifdef __cplusplus
}
#endif

#endif
