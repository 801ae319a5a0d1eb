/* The scenarios of libnoisystate. */
#include "trust.h"

#include <math.h>
#include <noisystate/noisystate.h>
#include <stdio.h>
#include <stdlib.h>

OWNER(ns_data)
OWNER(ns_options)
OWNER(ns_result)
OWNER(ns_structure)

struct given {
    ns_structure *structure, *example_structure;
    ns_data *data, *example;
    ns_result *result;
};

struct given *
given_new(ns_context *ctx)
{
    struct given *given = calloc(1, sizeof *given);

    MUST(ctx, ns_structure_load(ctx, input_path("wiring.tsv").text, &given->structure));
    MUST(ctx, ns_data_load(ctx, input_path("expression.csv").text, given->structure, &given->data));
    MUST(ctx, ns_infer(ctx, given->structure, given->data, NULL, &given->result));
    MUST(ctx, ns_structure_load(ctx, source_path("examples/noisy/wiring.tsv").text,
                                &given->example_structure));
    MUST(ctx, ns_data_load(ctx, source_path("examples/noisy/expression.csv").text,
                           given->example_structure, &given->example));
    return given;
}

void
given_free(struct given *given)
{
    ns_structure_free(given->structure);
    ns_structure_free(given->example_structure);
    ns_data_free(given->data);
    ns_data_free(given->example);
    ns_result_free(given->result);
    free(given);
}

static void
note_data(struct trial *trial, const ns_data *data)
{
    for (size_t i = 0; i < ns_data_sample_count(data) * ns_data_gene_count(data); i++)
        note_number(trial, ns_data_values(data)[i]);
    for (size_t label = 0; label < ns_data_label_count(data); label++) {
        note_text(trial, ns_data_label_name(data, label));
        note_text(trial, ns_data_label(data, label, 0));
    }
    note_text(trial, ns_data_gene(data, 0));
    note_number(trial, (double)ns_data_series_count(data));
    note_number(trial, ns_data_genes_in_rows(data));
}

static ns_status
load_files(ns_context *ctx, struct trial *trial)
{
    OWNED(ns_structure, structure);
    OWNED(ns_data, data);
    OWNED(ns_data, none);

    BASE_TRY(ns_structure_load(ctx, input_path("wiring.tsv").text, &structure));
    BASE_TRY(ns_data_load(ctx, input_path("expression.csv").text, structure, &data));
    note_number(trial, (double)ns_structure_edge_count(structure));
    note_data(trial, data);

    return note_refusal(ctx, trial,
                        ns_data_load(ctx, input_path("model.aeon").text, structure, &none));
}

static ns_status
take_frames(ns_context *ctx, struct trial *trial)
{
    static const char *const genes[] = {"A", "B"}, *const others[] = {"B", "A"};
    static const double first[] = {0.5, 2.25}, second[] = {3, NAN};
    OWNED(ns_structure, listed);
    OWNED(ns_structure, framed);
    OWNED(ns_data, plain);
    OWNED(ns_data, turned);

    BASE_TRY(ns_structure_new(ctx, genes, others, 2, &listed));
    BASE_TRY(ns_structure_from_frame(ctx, 2, 2, (const char *[]){"TARGET", "REGULATOR"},
                                     (const char *const *[]){genes, others}, &framed));
    BASE_TRY(ns_data_new(ctx, 2, 2, (double[]){1, 2, 3, 4}, genes, (const char *[]){"s", "s"},
                         (double[]){1.5, 0.5}, &plain));
    BASE_TRY(ns_data_from_frame(ctx, 2, 3, (const char *[]){"", "t0", "t1"},
                                (const double *[]){NULL, first, second},
                                (const char *const *[]){genes, NULL, NULL}, framed, &turned));
    note_data(trial, plain);
    note_data(trial, turned);
    return NS_OK;
}

static ns_status
take_a_sparse_matrix(ns_context *ctx, struct trial *trial)
{
    static const char *const genes[] = {"A", "B", "C", "C"}, *const others[] = {"B", "A"};
    static const char *const cells[] = {"t0", "t1", "t1"}, *const knocked[] = {"", "A+b", "wt"};
    OWNED(ns_structure, structure);
    OWNED(ns_data, data);

    BASE_TRY(
        ns_structure_new_signed(ctx, genes, others, (const char *[]){"+", "-1"}, 2, &structure));
    BASE_TRY(ns_data_from_matrix(
        ctx, 3, 4, (double[]){1, 2, 3}, (int32_t[]){0, 2, 2, 3}, (int32_t[]){0, 3, 1}, cells, genes,
        1, (const char *[]){"knockout"}, (const char *const *[]){knocked}, structure, &data));
    note_data(trial, data);
    return NS_OK;
}

static ns_status
take_other_layouts(ns_context *ctx, struct trial *trial)
{
    static const char *const genes[] = {"A", "B", "A", "B"}, *const links[] = {"0", "1"};
    static const double times[] = {0, 0, 1, 1}, values[] = {1, 2, 3, 4};
    OWNED(ns_structure, adjacency);
    OWNED(ns_data, widened);

    BASE_TRY(ns_structure_from_frame(ctx, 2, 3, (const char *[]){"", "A", "B"},
                                     (const char *const *[]){genes, links, links}, &adjacency));
    BASE_TRY(ns_data_from_frame(ctx, 4, 3, (const char *[]){"time", "gene", "value"},
                                (const double *[]){times, NULL, values},
                                (const char *const *[]){NULL, genes, NULL}, NULL, &widened));
    note_number(trial, (double)ns_structure_edge_count(adjacency));
    note_data(trial, widened);
    return NS_OK;
}

static ns_status
infer(ns_context *ctx, struct trial *trial, const ns_structure *structure, const ns_data *data,
      const ns_options *options)
{
    OWNED(ns_result, result);

    BASE_TRY(ns_infer(ctx, structure, data, options, &result));
    note(trial, ns_result_probabilities(result),
         ns_data_sample_count(data) * ns_data_gene_count(data) * sizeof(double));
    ns_output last =
        ns_result_method(result) == NS_METHOD_RULES ? NS_OUTPUT_EDGES : NS_OUTPUT_GENES;
    for (ns_output output = NS_OUTPUT_GENES; output <= last; output++) {
        char *text;
        BASE_TRY(ns_result_text(ctx, result, output, &text));
        note_text(trial, text);
        ns_text_free(text);
    }
    return NS_OK;
}

static ns_status
use_each_method(ns_context *ctx, struct trial *trial, const ns_structure *structure,
                const ns_data *data, int steady)
{
    OWNED(ns_options, options);

    BASE_TRY(ns_options_new(ctx, &options));
    ns_options_set_steady(options, steady);
    ns_options_set_steps(options, 2);
    for (ns_method method = NS_METHOD_RULES; method <= NS_METHOD_THRESHOLD; method++) {
        ns_options_set_method(options, method);
        BASE_TRY(infer(ctx, trial, structure, data, options));
    }
    return NS_OK;
}

static ns_status
infer_series(ns_context *ctx, struct trial *trial)
{
    return use_each_method(ctx, trial, trial->given->structure, trial->given->data, 0);
}

static ns_status
infer_steady_states(ns_context *ctx, struct trial *trial)
{
    return use_each_method(ctx, trial, trial->given->structure, trial->given->data, 1);
}

static ns_status
infer_the_example(ns_context *ctx, struct trial *trial)
{
    return use_each_method(ctx, trial, trial->given->example_structure, trial->given->example, 0);
}

/* Counts of two types of cell, whose depths must be estimated. */
static ns_status
infer_counts(ns_context *ctx, struct trial *trial)
{
    double counts[16][3];
    OWNED(ns_data, data);

    for (size_t s = 0; s < BASE_LENGTH(counts); s++)
        for (size_t g = 0; g < 3; g++)
            counts[s][g] = (s + g) % 2 == 0 ? (double)((s + 3 * g) % 5) : 0;
    BASE_TRY(ns_data_new(ctx, BASE_LENGTH(counts), 3, &counts[0][0],
                         (const char *[]){"a", "b", "c"}, NULL, NULL, &data));
    return infer(ctx, trial, NULL, data, NULL);
}

/* Two series that rise or fall by degrees, in samples with sizes and accession numbers. */
static ns_status
infer_gradual_series(ns_context *ctx, struct trial *trial)
{
    enum {
        TIMES = 16,
        SAMPLES = 2 * TIMES,
        GENES = 8
    };
    double values[SAMPLES][GENES];
    char texts[SAMPLES][32];
    const char *names[SAMPLES];
    OWNED(ns_data, data);

    for (size_t s = 0; s < SAMPLES; s++) {
        double course = 2 * tanh((double)(s % TIMES) / 2 - 3) * (s < TIMES ? 1 : -1);
        snprintf(texts[s], sizeof texts[s], "GSM%zu_D%zu_r%zu", s, 2 * (s % TIMES), s / TIMES);
        names[s] = texts[s];
        for (size_t g = 0; g < GENES; g++)
            values[s][g] = 9 + (g < 2 ? course : 0) +
                           (sin(2.0 * (double)s) + sin((double)(s * s))) / 2 +
                           sin((double)(s * s * (g + 2))) / 5;
    }
    BASE_TRY(ns_data_from_matrix(ctx, SAMPLES, GENES, &values[0][0], NULL, NULL, names,
                                 (const char *[]){"a", "b", "c", "d", "e", "f", "g", "h"}, 0, NULL,
                                 NULL, NULL, &data));
    return infer(ctx, trial, NULL, data, NULL);
}

static ns_status
use_each_model(ns_context *ctx, struct trial *trial)
{
    const struct given *given = trial->given;
    double results[1 + 16];
    OWNED(ns_options, options);

    BASE_TRY(ns_entropy(ctx, given->structure, given->data, 0, results, results + 1));
    note(trial, results, sizeof results);
    BASE_TRY(ns_options_new(ctx, &options));
    ns_options_set_steps(options, 2);
    BASE_TRY(ns_options_set_threshold(ctx, options, ns_data_gene(given->data, 0), 1));
    ns_options_set_fixed_levels(options, 0.25, 5, 0.5);
    for (ns_levels levels = NS_LEVELS_CENTRED; levels <= NS_LEVELS_FIXED; levels++) {
        ns_options_set_levels(options, levels);
        BASE_TRY(infer(ctx, trial, given->structure, given->data, options));
    }
    return NS_OK;
}

static ns_status
write_results(ns_context *ctx, struct trial *trial)
{
    struct test_path path = trial_path(trial, "result");

    for (size_t way = 0; way < writer_count; way++) {
        BASE_TRY(write_file(ctx, trial->given, way, path.text));
        note_file(trial, path.text);
    }
    return NS_OK;
}

/* A new feature gets a row here, or a call in one of these. */
const struct scenario scenarios[] = {
    SCENARIO(load_files, 0),
    SCENARIO(take_frames, 0),
    SCENARIO(take_a_sparse_matrix, 0),
    SCENARIO(take_other_layouts, 0),
    SCENARIO(infer_series, 0),
    SCENARIO(infer_steady_states, 0),
    SCENARIO(use_each_model, 0),
    SCENARIO(write_results, 0),
    SCENARIO(infer_the_example, LARGE),
    SCENARIO(infer_counts, LARGE),
    SCENARIO(infer_gradual_series, LARGE),
};
const size_t scenario_count = BASE_LENGTH(scenarios);

const size_t writer_count = NS_OUTPUT_EDGES + 1, reader_count = 2;

ns_status
write_file(ns_context *ctx, const struct given *given, size_t way, const char *path)
{
    return ns_result_save(ctx, given->result, (ns_output)way, path);
}

ns_status
read_file(ns_context *ctx, const struct given *given, size_t way, const char *path)
{
    OWNED(ns_structure, structure);
    OWNED(ns_data, data);

    return way == 0 ? ns_structure_load(ctx, path, &structure)
                    : ns_data_load(ctx, path, given->structure, &data);
}
