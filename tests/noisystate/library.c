/* What an embedder relies on: frames, lifetimes and limits. */
#include "suites.h"

#include "base/memory.h"
#include "input/data.h"
#include "support/files.h"

#include <math.h>
#include <string.h>

START_TEST(a_job_past_the_memory_limit_says_what_it_needs)
{
    ns_context *ctx = ns_context_new();
    struct simulation made = simulate(ctx, 149, 12, 1000, 1);
    ns_result *result;

    ns_context_set_memory_limit(ctx, 100 << 20);
    ck_assert_int_eq(ns_infer(ctx, made.structure, made.data, NULL, &result), NS_ERR_NO_MEMORY);
    ck_assert_ptr_null(result);
    ck_assert_ptr_nonnull(strstr(ns_context_error(ctx), "rule learning needs 4."));
    simulation_clear(&made);
    ns_context_free(ctx);
}
END_TEST

static void
check_states(ns_context *ctx, const ns_structure *structure, ns_data *data, const char *expected)
{
    ns_options *options;
    ns_result *result;
    char *text;

    MUST(ctx, ns_options_new(ctx, &options));
    ns_options_set_method(options, NS_METHOD_THRESHOLD);
    ns_options_set_fixed_levels(options, 0, 10, 1);
    MUST(ctx, ns_infer(ctx, structure, data, options, &result));
    ns_data_free(data);
    MUST(ctx, ns_result_text(ctx, result, NS_OUTPUT_STATES, &text));
    ck_assert_str_eq(text, expected);
    ns_text_free(text);
    ns_result_free(result);
    ns_options_free(options);
}

START_TEST(frames_are_read_as_files_are)
{
    ns_context *ctx = ns_context_new();
    const char *targets[] = {"B"}, *regulators[] = {"A"}, *series[] = {"wt", "wt", "ko"},
               *genes[] = {"B", "A"};
    const double times[] = {0.5, 0, 0}, a[] = {9, 1, NAN}, b[] = {2, 8, 7};
    ns_structure *structure;
    ns_data *data;

    MUST(ctx, ns_structure_from_frame(ctx, 1, 2, (const char *[]){"to", "from"},
                                      (const char *const *[]){targets, regulators}, &structure));
    ck_assert_uint_eq(ns_structure_edge_count(structure), 1);
    MUST(ctx,
         ns_data_from_frame(ctx, 3, 4, (const char *[]){"A", "Time", "strain", "B"},
                            (const double *[]){a, times, NULL, b},
                            (const char *const *[]){NULL, NULL, series, NULL}, structure, &data));
    ck_assert(ns_data_series_count(data) == 2 && ns_data_label_count(data) == 2);
    check_states(ctx, structure, data, "A,Time,strain,B\n1,0.5,wt,0\n0,0,wt,1\n0,0,ko,1\n");

    MUST(ctx, ns_data_from_frame(ctx, 2, 3, (const char *[]){"", "t0", "t1"},
                                 (const double *[]){NULL, a, b},
                                 (const char *const *[]){genes, NULL, NULL}, structure, &data));
    ck_assert(ns_data_genes_in_rows(data));
    check_states(ctx, structure, data, ",t0,t1\nB,1,0\nA,0,1\n");
    ns_structure_free(structure);
    ns_context_free(ctx);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    ns_context *ctx = ns_context_new();
    struct simulation made = simulate(ctx, 5, 1, 10, 1);
    const ns_options bad[] = {{.method = 3, .eta = 1},
                              {.levels = NS_LEVELS_FIXED, .eta = 1},
                              {.eta = NAN},
                              {.eta = 1, .tau = -1}};
    ns_result *result;
    ns_data *data;

    for (size_t i = 0; i < BASE_LENGTH(bad); i++)
        ck_assert_int_eq(ns_infer(ctx, made.structure, made.data, &bad[i], &result),
                         NS_ERR_ARGUMENT);
    ck_assert_int_eq(ns_infer(ctx, made.structure, NULL, NULL, &result), NS_ERR_ARGUMENT);
    ck_assert_int_eq(
        ns_data_new(ctx, 1, 1, (double[]){INFINITY}, (const char *[]){"A"}, NULL, NULL, &data),
        NS_ERR_SYNTAX);
    ck_assert_int_eq(
        ns_data_new(ctx, 1, 2, (double[]){1, 2}, (const char *[]){"A", "A"}, NULL, NULL, &data),
        NS_ERR_SYNTAX);
    simulation_clear(&made);
    ns_context_free(ctx);
}
END_TEST

START_TEST(series_are_sorted_by_the_numbers_in_their_names)
{
    const char *series[] = {"m10", "m9b", "wt", "m", "m9", "m09", "m9a10", "m9a2", "m-1"};
    const uint32_t expected[] = {3, 8, 4, 7, 6, 1, 5, 0, 2};
    ns_context *ctx = ns_context_new();
    ns_data *data;

    MUST(ctx, ns_data_new(ctx, 9, 1, (double[9]){0}, (const char *[]){"A"}, series, NULL, &data));
    ck_assert_uint_eq(ns_data_series_count(data), 9);
    ck_assert_mem_eq(data->order, expected, sizeof expected);
    ns_data_free(data);
    ns_context_free(ctx);
}
END_TEST

void
add_library_tests(TCase *tests)
{
    tcase_add_test(tests, a_job_past_the_memory_limit_says_what_it_needs);
    tcase_add_test(tests, frames_are_read_as_files_are);
    tcase_add_test(tests, bad_arguments_are_refused);
    tcase_add_test(tests, series_are_sorted_by_the_numbers_in_their_names);
}
