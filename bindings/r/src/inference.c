/* The routines of libnoisystate. */
#include "arguments.h"
#include "record.h"

#include <string.h>

KIND(ns_structure)
KIND(ns_data)
KIND(ns_options)
KIND(ns_result)
KIND(ns_text)

#define NS_RUN(function, ...) check(call, (int)function(call->ns, __VA_ARGS__))
#define NS_MAKE(type, variable, ...) MAKE_IN(call->ns, type, variable, __VA_ARGS__)

/* A named list of double and character vectors, as the library takes it. */
struct frame {
    size_t rows, columns;
    const char *const *headers;
    const double **numbers;
    const char *const **texts;
};

static struct frame
frame_of(SEXP list, const char *name, bool with_numbers)
{
    struct frame frame = {.columns = (size_t)Rf_xlength(list)};

    if (TYPEOF(list) != VECSXP || frame.columns == 0 ||
        Rf_isNull(Rf_getAttrib(list, R_NamesSymbol)))
        refuse(name, "a path, or a table with named columns");
    frame.rows = (size_t)Rf_xlength(VECTOR_ELT(list, 0));
    frame.headers = texts_of(Rf_getAttrib(list, R_NamesSymbol));
    frame.numbers = SCRATCH(const double *, frame.columns);
    frame.texts = SCRATCH(const char *const *, frame.columns);
    for (size_t c = 0; c < frame.columns; c++) {
        SEXP column = VECTOR_ELT(list, (R_xlen_t)c);
        if ((size_t)Rf_xlength(column) != frame.rows || frame.headers[c] == NULL ||
            !(Rf_isString(column) || (with_numbers && Rf_isReal(column))))
            refuse(name, "a table of named columns of one length, each of numbers or of text");
        frame.numbers[c] = Rf_isReal(column) ? REAL(column) : NULL;
        frame.texts[c] = Rf_isString(column) ? texts_of(column) : NULL;
    }
    return frame;
}

static const ns_structure *
arg_structure(struct call *call)
{
    ns_structure *structure;

    if (!has(call, "structure"))
        return NULL;
    if (Rf_isString(arg(call, "structure"))) {
        NS_MAKE(ns_structure, structure, ns_structure_load, arg_path(call, "structure"));
    } else if (arg_flag(call, "from_graph")) {
        struct frame edges = frame_of(arg(call, "structure"), "structure", false);
        NS_MAKE(ns_structure, structure, ns_structure_new_signed, edges.texts[0],
                edges.texts[edges.columns > 1], edges.columns > 2 ? edges.texts[2] : NULL,
                edges.rows);
    } else {
        struct frame frame = frame_of(arg(call, "structure"), "structure", false);
        NS_MAKE(ns_structure, structure, ns_structure_from_frame, frame.rows, frame.columns,
                frame.headers, frame.texts);
    }
    return structure;
}

/* Refuses a part of a sparse matrix that is not of this type and length. */
static SEXP
sparse_part(SEXP matrix, const char *name, int type, R_xlen_t length)
{
    SEXP part = element(matrix, name);

    if (length < 0 || TYPEOF(part) != type || Rf_xlength(part) != length)
        refuse("data", "a valid sparse matrix");
    return part;
}

static const char *const *
sparse_names(SEXP matrix, const char *name, int count)
{
    return Rf_isNull(element(matrix, name)) ? NULL
                                            : texts_of(sparse_part(matrix, name, STRSXP, count));
}

/* R's columns are the library's rows. */
static const ns_data *
arg_sparse(struct call *call, const ns_structure *structure)
{
    SEXP matrix = arg(call, "sparse");
    const int *size = INTEGER(sparse_part(matrix, "size", INTSXP, 2));
    const int *starts = INTEGER(sparse_part(matrix, "starts", INTSXP, (R_xlen_t)size[1] + 1));
    const int *indices = INTEGER(sparse_part(matrix, "indices", INTSXP, starts[size[1]]));
    const double *values = REAL(sparse_part(matrix, "values", REALSXP, starts[size[1]]));
    struct frame labels = {.rows = (size_t)size[1]};
    ns_data *data;

    if (!Rf_isNull(element(matrix, "labels")))
        labels = frame_of(element(matrix, "labels"), "labels", false);
    if (labels.rows != (size_t)size[1])
        refuse("labels", "a table with a row for each column of `data`");
    NS_MAKE(ns_data, data, ns_data_from_matrix, labels.rows, (size_t)size[0], values, starts,
            indices, sparse_names(matrix, "column_names", size[1]),
            sparse_names(matrix, "row_names", size[0]), labels.columns, labels.headers,
            labels.texts, structure);
    return data;
}

static const ns_data *
arg_data(struct call *call, const ns_structure *structure)
{
    ns_data *data;

    if (has(call, "sparse"))
        return arg_sparse(call, structure);
    if (Rf_isString(arg(call, "data"))) {
        NS_MAKE(ns_data, data, ns_data_load, arg_path(call, "data"), structure);
    } else {
        struct frame frame = frame_of(arg(call, "data"), "data", true);
        NS_MAKE(ns_data, data, ns_data_from_frame, frame.rows, frame.columns, frame.headers,
                frame.numbers, frame.texts, structure);
    }
    return data;
}

static const ns_options *
arg_inference_options(struct call *call)
{
    ns_options *options;

    NS_MAKE(ns_options, options, ns_options_new);
    ns_options_set_method(options, (ns_method)CHOICE("method", "rules", "entropy", "threshold"));
    ns_options_set_steady(options, arg_flag(call, "steady"));
    ns_options_set_steps(options, (unsigned)arg_whole(call, "steps", UINT32_MAX));
    ns_options_set_stop(options, (ns_stop)CHOICE("stop", "peak", "fixed", "tau"));
    if (has(call, "eta"))
        ns_options_set_eta(options, arg_amount(call, "eta"));
    if (has(call, "tau"))
        ns_options_set_tau(options, arg_amount(call, "tau"));
    if (has(call, "thresholds")) {
        size_t count = (size_t)Rf_xlength(arg(call, "thresholds"));
        const double *values = arg_numbers(call, "thresholds", count);
        const char *const *genes = arg_texts(call, "threshold_genes", count);
        for (size_t i = 0; i < count; i++)
            NS_RUN(ns_options_set_threshold, options, genes[i], values[i]);
    }
    if (Rf_isString(arg(call, "levels"))) {
        ns_options_set_levels(options,
                              (ns_levels)CHOICE("levels", "auto", "centred", "shared", "per-gene"));
    } else {
        const double *levels = arg_numbers(call, "levels", 3);
        ns_options_set_fixed_levels(options, levels[0], levels[1], levels[2]);
    }
    return options;
}

/* Adds a field laid out as the data's values are, and returns its memory. */
static double *
put_cells(struct call *call, const char *name, const ns_data *data)
{
    return put_transposed(call->result, name, ns_data_sample_count(data), ns_data_gene_count(data));
}

/* Returns the table of genes. */
static SEXP
put_layout(struct call *call, const ns_data *data)
{
    SEXP genes = put_table(call->result, "genes", (double)ns_data_gene_count(data));
    SEXP labels = put_table(call->result, "labels", (double)ns_data_sample_count(data));
    size_t count = ns_data_label_count(data);
    SEXP names = put(call->result, "label_names", Rf_allocVector(STRSXP, (R_xlen_t)count));

    TEXTS(genes, "gene", ns_data_gene(data, i));
    for (size_t label = 0; label < count; label++) {
        TEXTS(labels, NULL, ns_data_label(data, label, i));
        SET_STRING_ELT(names, (R_xlen_t)label, make_text(ns_data_label_name(data, label)));
    }
    put_flag(call->result, "genes_in_rows",
             (ns_data_genes_in_rows(data) != 0) != has(call, "sparse"));
    return genes;
}

static SEXP
regulators_of(const ns_result *result, size_t gene)
{
    size_t count = ns_result_regulator_count(result, gene);
    SEXP names = PROTECT(Rf_allocVector(STRSXP, (R_xlen_t)count));

    for (size_t i = 0; i < count; i++) {
        size_t regulator = ns_result_regulators(result, gene)[i];
        SET_STRING_ELT(names, (R_xlen_t)i,
                       make_text(ns_data_gene(ns_result_data(result), regulator)));
    }
    UNPROTECT(1);
    return names;
}

/* R's NULL if there are no values. */
static SEXP
copy_numbers(const double *values, size_t count)
{
    if (values == NULL)
        return R_NilValue;
    SEXP numbers = Rf_allocVector(REALSXP, (R_xlen_t)count);
    memcpy(REAL(numbers), values, count * sizeof *values);
    return numbers;
}

static void
put_genes(SEXP genes, const ns_result *result)
{
    TEXTS(genes, "call", ns_call_name((ns_call)ns_result_calls(result)[i]));
    for (ns_gene_figure figure = 0; ns_gene_figure_name(figure) != NULL; figure++)
        NUMBERS(genes, ns_gene_figure_name(figure), ns_result_gene_figures(result, figure)[i]);
    TEXTS(genes, "rule", ns_result_rule(result, i));
    LISTS(genes, "regulators", regulators_of(result, i));
    LISTS(genes, "table",
          copy_numbers(ns_result_table(result, i),
                       (size_t)1 << ns_result_regulator_count(result, i)));
}

static void
put_edges(SEXP out, const ns_result *result)
{
    SEXP edges = put_table(out, "interactions", (double)ns_result_edge_count(result));
    const ns_data *data = ns_result_data(result);

    TEXTS(edges, "regulator", ns_data_gene(data, ns_result_edge_regulators(result)[i]));
    TEXTS(edges, "target", ns_data_gene(data, ns_result_edge_targets(result)[i]));
    for (ns_edge_figure figure = 0; ns_edge_figure_name(figure) != NULL; figure++)
        NUMBERS(edges, ns_edge_figure_name(figure), ns_result_edge_figures(result, figure)[i]);
}

static void
infer(struct call *call)
{
    const ns_options *options = arg_inference_options(call);
    const ns_structure *structure = arg_structure(call);
    const ns_data *data = arg_data(call, structure);
    size_t cells = ns_data_sample_count(data) * ns_data_gene_count(data);
    SEXP out = call->result;
    ns_result *result;

    NS_MAKE(ns_result, result, ns_infer, structure, data, options);
    put_genes(put_layout(call, data), result);
    put_edges(out, result);
    memcpy(put_cells(call, "values", data), ns_data_values(data), cells * sizeof(double));
    memcpy(put_cells(call, "probabilities", data), ns_result_probabilities(result),
           cells * sizeof(double));
    int *states = INTEGER(put(
        out, "states",
        Rf_allocMatrix(INTSXP, (int)ns_data_gene_count(data), (int)ns_data_sample_count(data))));
    const uint8_t *called = ns_result_states(result);
    for (size_t i = 0; i < cells; i++)
        states[i] = called[i];

    put_number(out, "samples", (double)ns_data_sample_count(data));
    put_number(out, "series", (double)ns_data_series_count(data));
    put_number(out, "edges", (double)ns_structure_edge_count(structure));
    put_flag(out, "steady", arg_flag(call, "steady"));
    put_text(out, "method", ns_method_name(ns_result_method(result)));
    put_text(out, "levels", ns_levels_name(ns_result_levels(result)));
    put_text(out, "scale", ns_result_log_scale(result) ? "logarithmic" : "as given");
    put_text(out, "noise", ns_result_noise(result));
    put_text(out, "measurement", ns_measurement_name(ns_result_measurement(result)));
    put_text(out, "relation", ns_relation_name(ns_result_relation(result)));
    put_flag(out, "shares_evidence", ns_result_shares_evidence(result));
    put_flag(out, "uses_structure", ns_result_uses_structure(result));
    put_number(out, "steps", ns_result_steps(result));
    put_flag(out, "converged", ns_result_converged(result));
    put(out, "entropies", copy_numbers(ns_result_entropies(result), ns_result_steps(result) + 1));
    put_handle(call, result);
}

static void
write_result(struct call *call)
{
    const ns_result *result = HANDLE(ns_result, "x");
    ns_output output =
        (ns_output)CHOICE("output", "states", "probabilities", "genes", "bnet", "edges");
    char *text;

    if (has(call, "path")) {
        NS_RUN(ns_result_save, result, output, arg_path(call, "path"));
    } else {
        NS_MAKE(ns_text, text, ns_result_text, result, output);
        put_text(call->result, "text", text);
    }
}

static void
entropy(struct call *call)
{
    const ns_structure *structure = arg_structure(call);
    const ns_data *data = arg_data(call, structure);

    put_layout(call, data);
    NS_RUN(ns_entropy, structure, data, arg_flag(call, "steady"),
           put_numbers(call->result, "entropy", 1), put_cells(call, "gradient", data));
}

const struct routine inference_routines[] = {
    {"infer", infer},
    {"write_inference", write_result},
    {"entropy", entropy},
    {0},
};
