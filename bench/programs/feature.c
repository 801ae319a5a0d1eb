/*
 * Times one feature on one thread, from reading its files to a figure that sums up the result.
 *
 *     time-feature ROUNDS FEATURE FILE ARGUMENT
 *
 * Prints JSON: the figure, and the mean CPU seconds of at least that many rounds.
 * feature.py and feature.R do the same.
 */
#include "build_dag.h"
#include "stopwatch.h"

#include <asyncbool/asyncbool.h>
#include <noisystate/noisystate.h>

#include <stdlib.h>
#include <string.h>

#define LEAST_SECONDS 0.25
#define ROWS 40

struct job {
    ab_context *ctx;
    ns_context *ns;
    ab_network *network;
    ab_options *options;
    const char *file, *argument;
};

static void *
allocate(size_t count, size_t size)
{
    void *memory = calloc(count, size);

    if (memory == NULL)
        errx(1, "out of memory");
    return memory;
}

static double
sum(const double *values, size_t count)
{
    double total = 0;

    for (size_t i = 0; i < count; i++)
        total += values[i];
    return total;
}

static ab_analysis *
analysis_of(const struct job *job)
{
    ab_analysis *analysis;

    MUST(job->ctx, ab_analyze(job->ctx, job->network, job->options, &analysis));
    return analysis;
}

static double
analysis_figure(const struct job *job, ab_figure figure)
{
    ab_analysis *analysis = analysis_of(job);
    double value = ab_analysis_figure(analysis, figure);

    ab_analysis_free(analysis);
    return value;
}

static double
load(const struct job *job)
{
    return (double)ab_network_variable_count(job->network);
}

static double
analyze(const struct job *job)
{
    return analysis_figure(job, AB_FIGURE_EXPECTED_STEPS);
}

static double
patterns(const struct job *job)
{
    ab_analysis *analysis = analysis_of(job);
    size_t digits = 0;

    for (size_t i = 0; i < ab_analysis_listed(analysis); i++)
        digits += strlen(ab_analysis_pattern(analysis, i));
    ab_analysis_free(analysis);
    return (double)digits;
}

static double
frame(const struct job *job)
{
    ab_analysis *analysis = analysis_of(job);
    double states = 0;

    for (size_t i = 0; i < ab_analysis_listed(analysis); i++)
        states += ab_analysis_attractor_figure(analysis, i, AB_ATTRACTOR_WEAK_BASIN);
    ab_analysis_free(analysis);
    return states;
}

static double
components(const struct job *job)
{
    ab_options_set_goal(job->options, AB_GOAL_COMPONENTS);
    return analysis_figure(job, AB_FIGURE_COMPONENTS);
}

static double
attractors(const struct job *job)
{
    size_t width = ab_network_variable_count(job->network) + 1, listed;
    ab_attractors *all;
    ab_cursor *cursor;
    int found;

    MUST(job->ctx, ab_attractors_find(job->ctx, job->network, NULL, AB_AT_LIMIT_FAIL, &all));
    MUST(job->ctx, ab_cursor_new(job->ctx, all, &cursor));
    size_t rows = (size_t)ab_attractors_total(all, AB_TOTAL_ATTRACTORS);
    char *texts = allocate(2 * rows, width);
    double *sizes = allocate(rows, sizeof(double));
    for (size_t row = 0; row < rows; row += listed)
        MUST(job->ctx, ab_cursor_read(job->ctx, cursor, rows - row, texts + row * width,
                                      texts + (rows + row) * width, sizes + row, &listed, &found));
    double states = sum(sizes, rows);
    free(sizes);
    free(texts);
    ab_cursor_free(cursor);
    ab_attractors_free(all);
    return states;
}

static double
course(const struct job *job)
{
    enum {
        TIMES = 21
    };
    double times[TIMES];
    ab_course *result;

    for (int i = 0; i < TIMES; i++)
        times[i] = 0.5 * i;
    MUST(job->ctx, ab_course_run(job->ctx, job->network, NULL, times, TIMES, &result));
    double total = sum(ab_course_values(result), TIMES * ab_course_column_count(result));
    ab_course_free(result);
    return total;
}

static double
sample(const struct job *job)
{
    ab_options_set_engine(job->options, AB_ENGINE_SAMPLING);
    return analyze(job);
}

static double
screen(const struct job *job)
{
    ab_screen *result;

    MUST(job->ctx, ab_options_set_phenotypes(job->ctx, job->options, &job->argument, 1));
    MUST(job->ctx, ab_screen_new(job->ctx, job->network, job->options, &result));
    MUST(job->ctx, ab_screen_add_all(job->ctx, result, NULL, 0, AB_PERTURB_BOTH, 1));
    MUST(job->ctx, ab_screen_run(job->ctx, result, NULL, 0));
    size_t rows = ab_screen_row_count(result);
    double *probabilities = allocate(rows, sizeof(double));
    ab_screen_column(result, 0, AB_COLUMN_PROBABILITY, probabilities);
    double total = sum(probabilities, rows);
    free(probabilities);
    ab_screen_free(result);
    return total;
}

static double
operational(const struct job *job)
{
    ab_operational *graph;
    size_t length = 0;

    MUST(job->ctx,
         ab_operational_from_states(job->ctx, job->network, job->argument, 10000, &graph));
    for (size_t i = 0; i < ab_operational_loops_listed(graph); i++)
        length += ab_operational_loop_length(graph, i);
    ab_operational_free(graph);
    return (double)length;
}

static double
map(const struct job *job)
{
    ab_dag *dag = build_dag(job->ctx, job->network);
    ab_map *result;
    uint64_t total = 0;

    MUST(job->ctx, ab_map_build(job->ctx, dag, &result));
    for (size_t i = 0; i < ab_map_interaction_count(result); i++)
        total += ab_map_interaction_figure(result, i, AB_INTERACTION_COMPONENTS);
    ab_map_free(result);
    ab_dag_free(dag);
    return (double)total;
}

static double
expected_times(const struct job *job)
{
    ab_dag *dag = build_dag(job->ctx, job->network);
    ab_chain *chain;
    double total = 0, bound;

    MUST(job->ctx, ab_chain_new(job->ctx, dag, NULL, &chain));
    double *times = allocate(ab_chain_size(chain), sizeof(double));
    for (ab_clock clock = AB_CLOCK_STEPS; clock <= AB_CLOCK_TIME; clock++) {
        MUST(job->ctx, ab_chain_times(job->ctx, chain, clock, times, &bound));
        total += sum(times, strtoul(job->argument, NULL, 10));
    }
    free(times);
    ab_chain_free(chain);
    ab_dag_free(dag);
    return total;
}

/* Sums a column of a result, and frees that. */
static double
sum_column(ab_result *result, const char *name, const char *column)
{
    const ab_table *table = ab_result_find(result, name);
    double total =
        sum(ab_table_numbers(table, ab_table_find(table, column)), ab_table_row_count(table));

    ab_result_free(result);
    return total;
}

static double
error_bound_of(const struct job *job,
               ab_status (*ask)(ab_context *, const ab_network *, const ab_options *, ab_result **))
{
    ab_result *result;

    ab_options_set_row_limit(job->options, ROWS);
    MUST(job->ctx, ask(job->ctx, job->network, job->options, &result));
    return sum_column(result, "summary", "error_bound");
}

static double
analysis_bound(const struct job *job)
{
    return error_bound_of(job, ab_ask_analysis);
}

static double
arrival(const struct job *job)
{
    return error_bound_of(job, ab_ask_times);
}

static double
activity(const struct job *job)
{
    return error_bound_of(job, ab_ask_activity);
}

static double
sensitivity(const struct job *job)
{
    ab_result *result;

    MUST(job->ctx, ab_options_set_phenotypes(job->ctx, job->options, &job->argument, 1));
    MUST(job->ctx, ab_ask_sensitivity(job->ctx, job->network, job->options, NULL, &result));
    return sum_column(result, "summary", "probability");
}

static double
distribution(const struct job *job)
{
    ab_result *result;

    ab_options_set_row_limit(job->options, ROWS);
    MUST(job->ctx, ab_ask_distribution(job->ctx, job->network, job->options, 10, &result));
    return sum_column(result, "places", "probability");
}

static double
response(const struct job *job)
{
    char change[256];
    ab_result *result;

    snprintf(change, sizeof change, "%s=0", job->argument);
    ab_options_set_row_limit(job->options, ROWS);
    MUST(job->ctx, ab_ask_response_at(job->ctx, job->network, job->options, change, 0,
                                      (double[]){0, 1, 5}, 3, &result));
    return sum_column(result, "attractors", "probability");
}

static double
infer(const struct job *job)
{
    ns_context *ctx = job->ns;
    ns_structure *structure;
    ns_data *data;
    ns_result *result;

    if (ns_structure_load(ctx, job->file, &structure) != NS_OK ||
        ns_data_load(ctx, job->argument, structure, &data) != NS_OK ||
        ns_infer(ctx, structure, data, NULL, &result) != NS_OK)
        errx(1, "%s", ns_context_error(ctx));
    double fit = sum(ns_result_gene_figures(result, NS_GENE_FIT), ns_data_gene_count(data));
    ns_result_free(result);
    ns_data_free(data);
    ns_structure_free(structure);
    ns_context_clear_warnings(ctx);
    return fit;
}

static const struct feature {
    const char *name;
    double (*run)(const struct job *job);
} features[] = {
    {"load", load},
    {"analyze", analyze},
    {"patterns", patterns},
    {"frame", frame},
    {"components", components},
    {"attractors", attractors},
    {"course", course},
    {"sample", sample},
    {"screen", screen},
    {"operational", operational},
    {"map", map},
    {"times", expected_times},
    {"analysis", analysis_bound},
    {"arrival", arrival},
    {"activity", activity},
    {"sensitivity", sensitivity},
    {"distribution", distribution},
    {"response", response},
    {"infer", infer},
};

static const struct feature *
find_feature(const char *name)
{
    for (size_t i = 0; i < sizeof features / sizeof *features; i++)
        if (strcmp(features[i].name, name) == 0)
            return &features[i];
    errx(2, "no feature %s", name);
}

static double
once(const struct feature *feature, struct job job)
{
    MUST(job.ctx, ab_options_new(job.ctx, &job.options));
    if (feature->run != infer)
        MUST(job.ctx, ab_network_load(job.ctx, job.file, AB_FORMAT_AUTO, &job.network));
    double figure = feature->run(&job);
    ab_network_free(job.network);
    ab_options_free(job.options);
    ab_context_clear_warnings(job.ctx);
    return figure;
}

static double
cpu_seconds(void)
{
    return (double)clock() / CLOCKS_PER_SEC;
}

int
main(int argc, char **argv)
{
    if (argc != 5)
        errx(2, "usage: time-feature ROUNDS FEATURE FILE ARGUMENT");
    const struct feature *feature = find_feature(argv[2]);
    struct job job = {
        .ctx = ab_context_new(), .ns = ns_context_new(), .file = argv[3], .argument = argv[4]};

    ab_context_set_threads(job.ctx, 1);
    ns_context_set_threads(job.ns, 1);
    double figure = once(feature, job), started = cpu_seconds();
    long least = strtol(argv[1], NULL, 10), rounds = 0;
    for (; rounds < least || cpu_seconds() - started < LEAST_SECONDS; rounds++)
        once(feature, job);
    printf("{\"seconds\": %g, \"figure\": %.17g}\n", (cpu_seconds() - started) / (double)rounds,
           figure);
    ns_context_free(job.ns);
    ab_context_free(job.ctx);
    return 0;
}
