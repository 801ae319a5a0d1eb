/* An analysis as tables, and the typed way to read those. */
#include "analysis/analysis.h"

#include "base/memory.h"
#include "questions/ask.h"
#include "questions/sampled.h"

#include <string.h>

#define ESTIMATE_COLUMNS                                                                           \
    AB_COLUMN("probability", NUMBER), AB_COLUMN("lower", NUMBER), AB_COLUMN("upper", NUMBER)

static const struct ab_heading figures[] = {
    [AB_FIGURE_STATES] = AB_COLUMN("states", COUNT),
    [AB_FIGURE_TRANSITIONS] = AB_COLUMN("transitions", COUNT),
    [AB_FIGURE_COMPONENTS] = AB_COLUMN("components", COUNT),
    [AB_FIGURE_LARGEST_COMPONENT] = AB_COLUMN("largest_component", COUNT),
    [AB_FIGURE_LEVELS] = AB_COLUMN("levels", COUNT),
    [AB_FIGURE_ATTRACTORS] = AB_COLUMN("attractor_count", COUNT),
    [AB_FIGURE_EXPECTED_STEPS] = AB_COLUMN("expected_steps", NUMBER),
    [AB_FIGURE_ERROR_BOUND] = AB_COLUMN("error_bound", NUMBER),
    [AB_FIGURE_STEPS_ERROR] = AB_COLUMN("expected_steps_error", NUMBER),
    [AB_FIGURE_TRAJECTORIES] = AB_COLUMN("trajectories", COUNT),
    [AB_FIGURE_UNFINISHED] = AB_COLUMN("unfinished", COUNT),
    [AB_FIGURE_STEPS_LOWER] = AB_COLUMN("expected_steps_lower", NUMBER),
};

static void
write_figure(struct ab_writer *w, const struct ab_findings *found, ab_figure figure)
{
    ab_begin_field(w, figures[figure]);
    ab_put_count(w, found->figures[figure], found->digits[figure]);
}

/* The most probable first, and those that are equally so in the order of their patterns. */
static ab_status
rank(ab_context *ctx, struct ab_answer *answer, const struct ab_listed *rows, size_t count,
     const char *patterns)
{
    size_t stride = (size_t)answer->request->network->variable_count + 1;
    size_t listed = ab_rows_listed(&answer->request->options, count);

    BASE_TRY(ab_order_all(ctx, count, &answer->order));
    if (count < 2)
        return AB_OK;
    if (listed < count / 2) {
        BASE_TRY(ab_order_by_size(ctx, &rows->probability.value, sizeof *rows, &answer->order));
        BASE_TRY(ab_order_keep_first(ctx, patterns, stride, listed, &answer->order));
    }
    BASE_TRY(ab_order_by_pattern(ctx, patterns, stride, &answer->order));
    return ab_order_by_size(ctx, &rows->probability.value, sizeof *rows, &answer->order);
}

static ab_status
write_attractors(ab_context *ctx, struct ab_answer *answer, const struct ab_findings *found)
{
    size_t listed = ab_rows_listed(&answer->request->options, found->listed_count);
    struct ab_writer *w = &answer->writer;

    BASE_TRY(rank(ctx, answer, found->listed, found->listed_count, found->patterns));
    AB_BEGIN_TABLE(w, "attractors", listed, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("states", COUNT), AB_COLUMN("weak_basin", COUNT),
                   AB_COLUMN("strong_basin", COUNT), ESTIMATE_COLUMNS);
    for (size_t i = 0; i < listed && w->status == AB_OK; i++) {
        const struct ab_listed *row = &found->listed[answer->order.keys[i].row];
        ab_put_text(w, row->pattern);
        for (int k = 0; k < AB_ATTRACTOR_COUNTS; k++)
            ab_put_count(w, row->counts[k], row->digits != NULL ? row->digits[k] : NULL);
        ab_put_estimate(w, row->probability);
    }
    ab_field_left_out(w, "attractors_left_out", found->figures[AB_FIGURE_ATTRACTORS],
                      found->digits[AB_FIGURE_ATTRACTORS], listed);
    return AB_OK;
}

static ab_status
write_groups(ab_context *ctx, struct ab_answer *answer, const struct ab_findings *found)
{
    const ab_network *network = answer->request->network;
    size_t count = found->group_patterns.count;
    size_t listed = ab_rows_listed(&answer->request->options, count);
    size_t size = (size_t)network->variable_count + 1;
    struct ab_writer *w = &answer->writer;
    char *patterns;

    BASE_TRY(AB_SCRATCH(ctx, answer, patterns, (uint64_t)count * size));
    for (size_t i = 0; i < count; i++)
        memcpy(patterns + i * size, found->groups[i].pattern, size);
    BASE_TRY(rank(ctx, answer, found->groups, count, patterns));
    ab_begin_field(w, (struct ab_heading)AB_LIST("grouped_by", SPECIES));
    ab_begin_list(w);
    for (size_t s = 0; s < network->species_names.count; s++)
        if (found->groups[0].pattern[network->species[s].first] != '-')
            ab_put_number(w, network->species[s].first);
    ab_end_list(w);
    AB_BEGIN_TABLE(w, "groups", listed, AB_COLUMN("pattern", PATTERN), ESTIMATE_COLUMNS,
                   AB_COLUMN("values", TEXT));
    for (size_t i = 0; i < listed && w->status == AB_OK; i++) {
        const struct ab_listed *group = &found->groups[answer->order.keys[i].row];
        ab_put_text(w, group->pattern);
        ab_put_estimate(w, group->probability);
        ab_put_text(w, ab_grouped_values(group->pattern, answer->pattern));
    }
    ab_field_left_out(w, "groups_left_out", (double)count, NULL, listed);
    return AB_OK;
}

static void
write_phenotypes(struct ab_answer *answer, const struct ab_findings *found)
{
    struct ab_writer *w = &answer->writer;

    AB_BEGIN_TABLE(w, "phenotypes", found->phenotype_count, AB_COLUMN("name", TEXT),
                   ESTIMATE_COLUMNS);
    for (size_t i = 0; i < found->phenotype_count; i++) {
        ab_put_text(w, answer->request->options.phenotype_names[i]);
        ab_put_estimate(w, found->phenotypes[i]);
    }
}

static ab_status
write_findings(ab_context *ctx, struct ab_answer *answer, const struct ab_findings *found)
{
    const ab_options *options = &answer->request->options;
    struct ab_writer *w = &answer->writer;

    for (ab_figure figure = AB_FIGURE_STATES; figure <= AB_FIGURE_ATTRACTORS; figure++)
        write_figure(w, found, figure);
    write_figure(w, found, AB_FIGURE_EXPECTED_STEPS);
    write_figure(w, found, AB_FIGURE_STEPS_ERROR);
    write_figure(w, found, AB_FIGURE_STEPS_LOWER);
    ab_field_text(w, "chain", ab_chain_kind_name(options->chain));
    ab_field_method(w, found->method, found->exact, found->status);
    write_figure(w, found, AB_FIGURE_TRAJECTORIES);
    write_figure(w, found, AB_FIGURE_ERROR_BOUND);
    write_figure(w, found, AB_FIGURE_UNFINISHED);
    BASE_TRY(write_attractors(ctx, answer, found));
    if (found->group_patterns.count > 0)
        BASE_TRY(write_groups(ctx, answer, found));
    if (found->phenotype_count > 0)
        write_phenotypes(answer, found);
    return ab_write_known_traps(ctx, answer, found->unfinished_search, true);
}

static ab_status
analyze(ab_context *ctx, struct ab_answer *answer)
{
    ab_status status = ab_analyze_request(ctx, answer->request);

    ab_deadline_lift(ctx);
    if (status == AB_OK && answer->request->options.output_groups)
        status = ab_group_by_outputs(ctx, answer->request);
    if (status == AB_OK)
        status = write_findings(ctx, answer, answer->request->findings);
    ab_findings_free(answer->request->findings);
    return status;
}

ab_status
ab_ask_analysis(ab_context *ctx, const ab_network *network, const ab_options *options,
                ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask_directly(ctx, network, options, NULL, analyze, NULL, out);
}

static const char *const attractor_figures[] = {"states",      "weak_basin", "strong_basin",
                                                "probability", "lower",      "upper"};

/* An analysis is its result, under another type. */
static const ab_result *
result_of(const ab_analysis *analysis)
{
    return (const ab_result *)analysis;
}

static const ab_table *
table_of(const ab_analysis *analysis, const char *name)
{
    return ab_result_find(result_of(analysis), name);
}

static const char *
name_of(ab_figure figure)
{
    return (unsigned)figure < BASE_LENGTH(figures) ? figures[figure].name : NULL;
}

static const char *
column_of(ab_attractor_figure figure)
{
    return (unsigned)figure < BASE_LENGTH(attractor_figures) ? attractor_figures[figure] : NULL;
}

ab_status
ab_analyze(ab_context *ctx, const ab_network *network, const ab_options *options, ab_analysis **out)
{
    ab_result *result;

    BASE_ENTER(ctx, out, network != NULL);
    BASE_TRY(ab_ask_analysis(ctx, network, options, &result));
    *out = (ab_analysis *)result;
    return AB_OK;
}

void
ab_analysis_free(ab_analysis *analysis)
{
    ab_result_free((ab_result *)analysis);
}

const char *
ab_analysis_method(const ab_analysis *analysis)
{
    return ab_result_method(result_of(analysis));
}

int
ab_analysis_is_exact(const ab_analysis *analysis)
{
    return ab_result_is_exact(result_of(analysis));
}

ab_status
ab_analysis_status(const ab_analysis *analysis)
{
    return ab_result_status(result_of(analysis));
}

double
ab_analysis_figure(const ab_analysis *analysis, ab_figure figure)
{
    return ab_result_number(result_of(analysis), name_of(figure));
}

size_t
ab_analysis_digits(const ab_analysis *analysis, ab_figure figure, char *digits, size_t size)
{
    return ab_table_digits_at(table_of(analysis, "summary"), name_of(figure), 0, digits, size);
}

size_t
ab_analysis_listed(const ab_analysis *analysis)
{
    return ab_table_row_count(table_of(analysis, "attractors"));
}

const char *
ab_analysis_pattern(const ab_analysis *analysis, size_t attractor)
{
    return ab_table_text_at(table_of(analysis, "attractors"), "pattern", attractor);
}

double
ab_analysis_attractor_figure(const ab_analysis *analysis, size_t attractor,
                             ab_attractor_figure figure)
{
    return ab_table_number_at(table_of(analysis, "attractors"), column_of(figure), attractor);
}

size_t
ab_analysis_attractor_digits(const ab_analysis *analysis, size_t attractor,
                             ab_attractor_figure figure, char *digits, size_t size)
{
    return ab_table_digits_at(table_of(analysis, "attractors"), column_of(figure), attractor,
                              digits, size);
}

void
ab_analysis_patterns(const ab_analysis *analysis, char *patterns)
{
    size_t count = ab_analysis_listed(analysis);

    if (count > 0)
        memcpy(patterns, ab_analysis_pattern(analysis, 0),
               count * (result_of(analysis)->network->variable_count + 1));
}

void
ab_analysis_attractor_figures(const ab_analysis *analysis, ab_attractor_figure figure,
                              double *values)
{
    const ab_table *table = table_of(analysis, "attractors");
    const double *numbers = ab_table_numbers(table, ab_table_find(table, column_of(figure)));

    for (size_t i = 0; i < ab_table_row_count(table); i++)
        values[i] = numbers != NULL ? numbers[i] : NAN;
}

size_t
ab_analysis_group_count(const ab_analysis *analysis)
{
    return ab_table_row_count(table_of(analysis, "groups"));
}

const char *
ab_analysis_group_pattern(const ab_analysis *analysis, size_t group)
{
    return ab_table_text_at(table_of(analysis, "groups"), "pattern", group);
}

double
ab_analysis_group_figure(const ab_analysis *analysis, size_t group, ab_attractor_figure figure)
{
    return ab_table_number_at(table_of(analysis, "groups"), column_of(figure), group);
}

double
ab_analysis_phenotype_figure(const ab_analysis *analysis, size_t phenotype,
                             ab_attractor_figure figure)
{
    return ab_table_number_at(table_of(analysis, "phenotypes"), column_of(figure), phenotype);
}
