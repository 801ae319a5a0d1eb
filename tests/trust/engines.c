/* Scenarios of the calls that take a whole network. */
#include "asyncbool.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    SCREEN_ROWS = 8
};

static const char *const phenotypes[] = {"f0 | east"};

static void
note_attractor(struct trial *trial, const ab_analysis *analysis, size_t a)
{
    const char *pattern = ab_analysis_pattern(analysis, a);
    double figures[AB_ATTRACTOR_UPPER + 1];
    char subject[128];

    note_text(trial, pattern);
    for (ab_attractor_figure figure = 0; figure <= AB_ATTRACTOR_UPPER; figure++) {
        figures[figure] = ab_analysis_attractor_figure(analysis, a, figure);
        snprintf(subject, sizeof subject, "%s %d", pattern, figure);
        if (figure == AB_ATTRACTOR_WEAK_BASIN || figure == AB_ATTRACTOR_STRONG_BASIN)
            note_if_known(trial, subject, figures[figure]);
        else
            note_number(trial, figures[figure]);
    }
    note_bounds(trial, pattern, figures[AB_ATTRACTOR_LOWER], figures[AB_ATTRACTOR_UPPER],
                ab_analysis_is_exact(analysis));
}

/* A phenotype's share of a cycle has methods of its own, which the analysis does not name. */
static void
note_sums(struct trial *trial, const ab_analysis *analysis)
{
    double phenotype = ab_analysis_phenotype_figure(analysis, 0, AB_ATTRACTOR_PROBABILITY);
    bool is_exact = ab_analysis_is_exact(analysis);

    for (size_t g = 0; g < ab_analysis_group_count(analysis); g++) {
        note_number(trial, ab_analysis_group_figure(analysis, g, AB_ATTRACTOR_PROBABILITY));
        note_bounds(trial, ab_analysis_group_pattern(analysis, g),
                    ab_analysis_group_figure(analysis, g, AB_ATTRACTOR_LOWER),
                    ab_analysis_group_figure(analysis, g, AB_ATTRACTOR_UPPER), is_exact);
    }
    note_bounded(trial, &phenotype, sizeof phenotype);
    note_bounds(trial, "phenotype", ab_analysis_phenotype_figure(analysis, 0, AB_ATTRACTOR_LOWER),
                ab_analysis_phenotype_figure(analysis, 0, AB_ATTRACTOR_UPPER), is_exact);
}

/* However short of memory or time an analysis was, its bounds must leave room for a sum of 1. */
static ab_status
analyze(ab_context *ctx, struct trial *trial, const ab_network *network, const ab_options *options)
{
    OWNED(ab_analysis, analysis);
    double lower = 0;
    char digits[64];

    BASE_TRY(ab_analyze(ctx, network, options, &analysis));
    note_number(trial, ab_analysis_status(analysis));
    for (ab_figure figure = AB_FIGURE_STATES; figure <= AB_FIGURE_STEPS_LOWER; figure++) {
        note_number(trial, ab_analysis_figure(analysis, figure));
        note(trial, digits, ab_analysis_digits(analysis, figure, digits, sizeof digits));
    }
    for (size_t a = 0; a < ab_analysis_listed(analysis); a++) {
        note_attractor(trial, analysis, a);
        lower += ab_analysis_attractor_figure(analysis, a, AB_ATTRACTOR_LOWER);
    }
    note_sums(trial, analysis);
    end_answer(trial, ab_analysis_method(analysis), ab_analysis_status(analysis) != AB_OK);
    if (lower > 1 + 1e-9)
        ck_abort_msg("the lower bounds add up to %g", lower);
    return AB_OK;
}

static ab_status
new_options(ab_context *ctx, ab_engine engine, ab_options **out)
{
    BASE_TRY(ab_options_new(ctx, out));
    ab_options_set_engine(*out, engine);
    ab_options_set_tolerance(*out, 0.3);
    BASE_TRY(ab_options_set_phenotypes(ctx, *out, phenotypes, 1));
    return ab_options_set_grouping(ctx, *out, "west");
}

ab_status
analyze_explicit(ab_context *ctx, struct trial *trial)
{
    const struct given *given = trial->given;
    OWNED(ab_options, options);
    double bytes;

    BASE_TRY(ab_explicit_memory(ctx, given->small.network, AB_GOAL_PROBABILITIES, &bytes));
    BASE_TRY(new_options(ctx, AB_ENGINE_EXPLICIT, &options));
    BASE_TRY(analyze(ctx, trial, given->small.network, options));
    ab_options_set_weights(options, given->levels.weights);
    ab_options_set_goal(options, AB_GOAL_PHENOTYPES);
    BASE_TRY(analyze(ctx, trial, given->levels.network, options));
    ab_options_set_goal(options, AB_GOAL_PROBABILITIES);
    BASE_TRY(ab_options_set_phenotypes(ctx, options, NULL, 0));
    ab_options_set_chain(options, AB_CHAIN_COMPONENTS);
    return analyze(ctx, trial, given->levels.network, options);
}

ab_status
analyze_reached(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_options, options);

    BASE_TRY(new_options(ctx, AB_ENGINE_REACHED, &options));
    BASE_TRY(analyze(ctx, trial, trial->given->levels.network, options));
    ab_options_set_start(options, trial->given->ring_start);
    return analyze(ctx, trial, trial->given->ring, options);
}

ab_status
analyze_sampled(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_network, race);
    OWNED(ab_options, options);

    BASE_TRY(analyze(ctx, trial, trial->given->levels.network, trial->given->sampling));
    BASE_TRY(make_race(ctx, 10, 1, &race));
    BASE_TRY(new_options(ctx, AB_ENGINE_SAMPLING, &options));
    ab_options_set_effort(options, 0.01); /* so that the attractors are sampled too */
    BASE_TRY(ab_options_set_phenotypes(
        ctx, options, (const char *[]){"f0 & east | f1 & f2 & f3 & f4 & f5 & f6 & f7 & f8 & f9"},
        1));
    return analyze(ctx, trial, race, options);
}

ab_status
size_up_networks(ab_context *ctx, struct trial *trial)
{
    const ab_network *networks[] = {trial->given->levels.network, trial->given->wide};

    for (size_t i = 0; i < BASE_LENGTH(networks); i++) {
        char digits[32];
        ab_engine engine;
        BASE_TRY(ab_count_states(ctx, networks[i], digits, sizeof digits));
        note_text(trial, digits);
        BASE_TRY(ab_default_engine(ctx, networks[i], &engine));
        note_number(trial, engine);
    }
    return AB_OK;
}

ab_status
analyze_automatically(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_options, options);

    BASE_TRY(new_options(ctx, AB_ENGINE_AUTO, &options));
    BASE_TRY(analyze(ctx, trial, trial->given->levels.network, options));
    return analyze(ctx, trial, trial->given->wide, options);
}

static void
note_course(struct trial *trial, const ab_course *course)
{
    const double *values = ab_course_values(course), error = ab_course_error_bound(course);
    char place[32];

    for (size_t i = 0; i < ab_course_row_count(course) * ab_course_column_count(course); i++) {
        snprintf(place, sizeof place, "%zu", i);
        note_number(trial, values[i]);
        note_bounds(trial, place, values[i] - error, values[i] + error,
                    ab_course_trajectories(course) == 0);
    }
    end_answer(trial, ab_course_method(course), false);
}

static ab_status
follow(ab_context *ctx, struct trial *trial, const ab_network *network, const ab_options *options)
{
    OWNED(ab_course, course);

    BASE_TRY(ab_course_run(ctx, network, options, (double[]){1.5, 0.25}, 2, &course));
    note_course(trial, course);
    return AB_OK;
}

ab_status
follow_courses(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_options, options);

    BASE_TRY(new_options(ctx, AB_ENGINE_EXPLICIT, &options));
    for (ab_engine engine = AB_ENGINE_EXPLICIT; engine <= AB_ENGINE_SAMPLING; engine++) {
        ab_options_set_engine(options, engine);
        BASE_TRY(follow(ctx, trial, trial->given->levels.network, options));
        BASE_TRY(follow(ctx, trial, trial->given->small.network, options));
    }
    return follow(ctx, trial, trial->given->wide, options);
}

/* With rates that mean "at once", in continuous and in discrete time. */
ab_status
follow_instant_flips(ab_context *ctx, struct trial *trial)
{
    static const char model[] = "node a { rate_up = 1; rate_down = b ? 1e300 : 2; } "
                                "node b { logic = a; } node c { logic = !c; }";
    static const char *const configs[] = {"discrete_time = 0;", "discrete_time = 1;"};

    for (size_t i = 0; i < BASE_LENGTH(configs); i++) {
        OWNED(ab_network, network);
        OWNED(ab_network, fixed);
        OWNED(ab_course, course);

        BASE_TRY(ab_network_parse_maboss(ctx, model, strlen(model), configs[i], strlen(configs[i]),
                                         &network));
        BASE_TRY(ab_network_fix(ctx, network, "c=0", &fixed));
        BASE_TRY(ab_course_run(ctx, fixed, NULL, (const double[]){0, 1}, 2, &course));
        note_course(trial, course);
    }
    return AB_OK;
}

/* A search may get over a lack of memory by splitting the space. It must then still be right. */
ab_status
find_attractors(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_attractors, attractors);
    OWNED(ab_groups, groups);
    char digits[64];

    BASE_TRY(ab_attractors_find(ctx, trial->given->wide, NULL, AB_AT_LIMIT_FAIL, &attractors));
    for (ab_total total = AB_TOTAL_ATTRACTORS; total <= AB_TOTAL_STATES; total++)
        note(trial, digits, ab_attractors_total_digits(attractors, total, digits, sizeof digits));
    BASE_TRY(ab_groups_find(ctx, attractors, "west,j", phenotypes, 1, &groups));
    for (size_t g = 0; g < ab_groups_count(groups); g++) {
        note_text(trial, ab_groups_pattern(groups, g));
        note_number(trial, ab_groups_total(groups, g, AB_TOTAL_STATES));
    }
    return AB_OK;
}

ab_status
walk_attractors(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_cursor, cursor);
    OWNED(ab_operational, region);
    char patterns[3 * 80] = "", states[3 * 80] = "";
    double sizes[3];
    size_t count;
    int found;

    BASE_TRY(ab_cursor_new(ctx, trial->given->attractors, &cursor));
    BASE_TRY(ab_cursor_read(ctx, cursor, 3, patterns, states, sizes, &count, &found));
    note(trial, patterns, sizeof patterns);
    BASE_TRY(ab_cursor_next(ctx, cursor, &found));
    note_text(trial, ab_cursor_state(cursor));
    BASE_TRY(ab_cursor_contains(ctx, cursor, states, &found));
    note_number(trial, found);
    BASE_TRY(ab_cursor_locate(ctx, cursor, states, &found));
    BASE_TRY(ab_cursor_find_basins(ctx, cursor, 1));
    note_if_known(trial, "basin", ab_cursor_basin(cursor, AB_BASIN_STRONG));
    BASE_TRY(ab_operational_from_named_attractor(ctx, trial->given->levels.network, "west=0,east=1",
                                                 2, &region));
    note_text(trial, ab_operational_state_digits(region));
    return AB_OK;
}

ab_status
test_reachability(ab_context *ctx, struct trial *trial)
{
    static const char model[] = "a, !b\nb, !a\nc, a\n";
    OWNED(ab_network, network);
    OWNED(ab_start, start);
    OWNED(ab_reachable, reachable);
    static const char *const states[] = {"101", "111"};
    uint8_t verdicts[2];

    BASE_TRY(ab_network_parse(ctx, model, strlen(model), AB_FORMAT_BNET, &network));
    BASE_TRY(ab_start_parse(ctx, network, "000", &start));
    BASE_TRY(ab_reachable_find(ctx, network, start, 1, &reachable));
    BASE_TRY(ab_reachable_test(ctx, reachable, states, 2, verdicts));
    for (size_t i = 0; i < BASE_LENGTH(states); i++)
        note_if_known(trial, states[i],
                      verdicts[i] == AB_REACHABILITY_UNKNOWN ? NAN : (double)verdicts[i]);
    return AB_OK;
}

ab_status
keep_partial_results(ab_context *ctx, struct trial *trial)
{
    const struct given *given = trial->given;
    OWNED(ab_attractors, attractors);
    OWNED(ab_options, options);

    BASE_TRY(ab_attractors_find(ctx, given->levels.network, NULL, AB_AT_LIMIT_KEEP, &attractors));
    double found = ab_attractors_total(attractors, AB_TOTAL_ATTRACTORS);
    double all = (double)ab_dag_attractor_count(given->levels.dag);
    if (ab_attractors_status(attractors) == AB_OK ? found != all : !(found <= all))
        ck_abort_msg("%g attractors of %g", found, all);
    ab_context_set_time_limit(ctx, 0);

    BASE_TRY(new_options(ctx, AB_ENGINE_AUTO, &options));
    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    BASE_TRY(analyze(ctx, trial, given->levels.network, options));
    ab_options_set_engine(options, AB_ENGINE_SAMPLING);
    return analyze(ctx, trial, given->small.network, options);
}

static void
note_row_bounds(struct trial *trial, const ab_screen *screen, const uint8_t *states,
                ab_column lower_column, ab_column upper_column)
{
    double lower[SCREEN_ROWS], upper[SCREEN_ROWS];
    char subject[64];

    ab_screen_column(screen, 0, lower_column, lower);
    ab_screen_column(screen, 0, upper_column, upper);
    for (size_t row = 0; row < ab_screen_row_count(screen); row++) {
        snprintf(subject, sizeof subject, "%zu %d", row, lower_column);
        note_bounds(trial, subject, lower[row], upper[row],
                    states[0] == AB_ROW_EXACT && states[row] == AB_ROW_EXACT);
    }
}

/* A row tells only whether it is exact, and exact engines differ in the last digits. */
static void
note_screen(struct trial *trial, const ab_screen *screen)
{
    uint8_t states[SCREEN_ROWS];
    char methods[SCREEN_ROWS + 1] = "";
    bool is_partial = false;

    if (ab_screen_row_count(screen) > SCREEN_ROWS)
        ck_abort_msg("the screen has too many rows");
    ab_screen_states(screen, states);
    for (size_t row = 0; row < ab_screen_row_count(screen); row++) {
        note_text(trial, ab_screen_perturbation(screen, row));
        methods[row] = (char)('0' + states[row]);
        is_partial |= states[row] == AB_ROW_PARTIAL || states[row] == AB_ROW_FAILED;
    }
    note_row_bounds(trial, screen, states, AB_COLUMN_LOWER, AB_COLUMN_UPPER);
    note_row_bounds(trial, screen, states, AB_COLUMN_CHANGE_LOWER, AB_COLUMN_CHANGE_UPPER);
    end_answer(trial, methods, is_partial);
}

ab_status
run_screen(ab_context *ctx, struct trial *trial)
{
    const ab_network *network = trial->given->levels.network;
    struct test_path path = trial_path(trial, "screen");
    OWNED(ab_options, options);
    OWNED(ab_screen, screen);
    OWNED(ab_screen, copy);
    const char *text;
    double changes[SCREEN_ROWS] = {0};
    size_t order[SCREEN_ROWS] = {0};

    unlink(path.text);
    BASE_TRY(new_options(ctx, AB_ENGINE_AUTO, &options));
    BASE_TRY(ab_screen_new(ctx, network, options, &screen));
    BASE_TRY(ab_screen_add_all(ctx, screen, (const char *[]){"west"}, 1, AB_PERTURB_BOTH, 1));
    BASE_TRY(ab_screen_add_file(ctx, screen, input_path("perturbations.txt").text));
    BASE_TRY(ab_screen_resume(ctx, screen, path.text));
    BASE_TRY(ab_screen_run(ctx, screen, NULL, 0));
    BASE_TRY(ab_screen_save(ctx, screen, &text));
    note_bounded(trial, text, strlen(text));
    note_screen(trial, screen);

    BASE_TRY(ab_screen_new(ctx, network, options, &copy));
    BASE_TRY(ab_screen_add(ctx, copy, "west=1", NULL));
    BASE_TRY(ab_screen_resume(ctx, copy, path.text));
    BASE_TRY(ab_screen_restore(ctx, copy, text));
    BASE_TRY(ab_screen_rank(ctx, copy, 0, AB_RANK_DECREASE, order));
    ab_screen_column(copy, 0, AB_COLUMN_CHANGE, changes);
    note(trial, order, sizeof order);
    note_bounded(trial, changes, sizeof changes);
    note_screen(trial, copy);
    return AB_OK;
}

static ab_status
screen_early(ab_context *ctx, struct trial *trial, ab_engine engine)
{
    OWNED(ab_options, options);
    OWNED(ab_screen, screen);
    const char *text;

    BASE_TRY(new_options(ctx, engine, &options));
    BASE_TRY(ab_screen_new_at(ctx, trial->given->small.network, options, 0.1, &screen));
    BASE_TRY(ab_screen_add(ctx, screen, "f0=0,f1=1", NULL));
    BASE_TRY(ab_screen_add_parts(ctx, screen));
    BASE_TRY(ab_screen_run(ctx, screen, (size_t[]){0, 2}, 2));
    BASE_TRY(ab_screen_run_parts(ctx, screen));
    BASE_TRY(ab_screen_save(ctx, screen, &text));
    note_bounded(trial, text, strlen(text));
    note_screen(trial, screen);
    return AB_OK;
}

ab_status
screen_at_time(ab_context *ctx, struct trial *trial)
{
    BASE_TRY(screen_early(ctx, trial, AB_ENGINE_AUTO));
    return screen_early(ctx, trial, AB_ENGINE_SAMPLING);
}

static double
known_probability(const struct question *question, const char *perturbation)
{
    double probabilities[64];
    size_t count = ab_screen_row_count(question->answers);

    if (count > BASE_LENGTH(probabilities))
        ck_abort_msg("there are %zu answers", count);
    ab_screen_column(question->answers, 0, AB_COLUMN_PROBABILITY, probabilities);
    for (size_t row = 0; row < count; row++)
        if (strcmp(ab_screen_perturbation(question->answers, row), perturbation) == 0)
            return probabilities[row];
    return 0;
}

/* A lack of memory may leave a perturbation undecided, but never proves a wrong one. */
static ab_status
intervene(ab_context *ctx, struct trial *trial, const struct question *question)
{
    OWNED(ab_interventions, found);

    BASE_TRY(ab_interventions_find(ctx, question->network, question->options, NULL, 0,
                                   AB_PERTURB_EVERY_LEVEL, 2, &found));
    note_number(trial, ab_interventions_status(found));
    if (ab_interventions_count(found) == 0)
        ck_abort_msg("the interventions were lost");
    for (size_t i = 0; i < ab_interventions_count(found); i++) {
        const char *perturbation = ab_interventions_perturbation(found, i);
        note_text(trial, perturbation);
        note_number(trial, ab_interventions_is_proved(found, i));
        if (ab_interventions_is_proved(found, i) &&
            !(known_probability(question, perturbation) > 1 - 1e-9))
            ck_abort_msg("'%s' was proved, but is not certain", perturbation);
    }
    end_answer(trial, "", ab_interventions_status(found) != AB_OK);
    return AB_OK;
}

ab_status
find_interventions(ab_context *ctx, struct trial *trial)
{
    BASE_TRY(intervene(ctx, trial, &trial->given->questions[0]));
    return intervene(ctx, trial, &trial->given->questions[1]);
}

ab_status
sample_on_threads(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_options, options);

    BASE_TRY(new_options(ctx, AB_ENGINE_SAMPLING, &options));
    ab_options_set_tolerance(options, 0.02);
    BASE_TRY(analyze(ctx, trial, trial->given->small.network, options));
    return follow(ctx, trial, trial->given->small.network, options);
}
