/* Questions that take a network of any size: analyses, attractors and time courses. */
#include "model.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

KIND(ab_analysis)
KIND(ab_attractors)
KIND(ab_cursor)
KIND(ab_groups)
KIND(ab_reachable)
KIND(ab_course)

/* From here on a double may not hold a count, so its digits go beside it. */
#define INEXACT 0x1p53

enum {
    NAME_SIZE = 32
};

struct digits {
    char *text;
    size_t size;
};

/* Room for any count of a network. */
static struct digits
digits_for(size_t variables)
{
    size_t size = variables / 3 + 32;

    return (struct digits){SCRATCH(char, size), size};
}

/* It allocates nothing, so a new vector beside it in a call is safe. */
#define DIGITS_NAME(name) digits_name((char[NAME_SIZE]){0}, name)

static const char *
digits_name(char *text, const char *name)
{
    snprintf(text, NAME_SIZE, "%s_digits", name);
    return text;
}

ab_chain_kind
arg_chain_kind(const struct call *call)
{
    return has(call, "chain") ? (ab_chain_kind)CHOICE("chain", "states", "components")
                              : AB_CHAIN_STATES;
}

static ab_at_limit
arg_at_limit(const struct call *call)
{
    return has(call, "partial") && arg_flag(call, "partial") ? AB_AT_LIMIT_KEEP : AB_AT_LIMIT_FAIL;
}

static ab_goal
arg_goal(const struct call *call)
{
    return (ab_goal)CHOICE("goal", "probabilities", "components", "phenotypes");
}

ab_options *
arg_options(struct call *call, const ab_network *network)
{
    size_t phenotypes = arg_length(call, "phenotypes");
    ab_options *options;

    MAKE(ab_options, options, ab_options_new);
    ab_options_set_start(options, arg_start(call, network));
    ab_options_set_weights(options, arg_weights(call, network));
    ab_options_set_chain(options, arg_chain_kind(call));
    ab_options_set_engine(options,
                          (ab_engine)CHOICE("engine", "auto", "explicit", "reached", "sampling"));
    ab_options_set_tolerance(options, arg_amount(call, "tolerance"));
    ab_options_set_seed(options, arg_whole(call, "seed", UINT64_MAX));
    ab_options_set_effort(options, arg_amount(call, "effort"));
    ab_options_set_list_limit(options, arg_count(call, "limit"));
    ab_options_set_at_limit(options, arg_at_limit(call));
    RUN(ab_options_set_phenotypes, options, arg_texts(call, "phenotypes", phenotypes), phenotypes);
    return options;
}

static void
put_figures(SEXP record, const ab_analysis *analysis, struct digits digits)
{
    static const char *const names[] = {
        [AB_FIGURE_STATES] = "states",
        [AB_FIGURE_TRANSITIONS] = "transitions",
        [AB_FIGURE_COMPONENTS] = "components",
        [AB_FIGURE_LARGEST_COMPONENT] = "largest_component",
        [AB_FIGURE_LEVELS] = "levels",
        [AB_FIGURE_ATTRACTORS] = "attractor_count",
        [AB_FIGURE_EXPECTED_STEPS] = "expected_steps",
        [AB_FIGURE_ERROR_BOUND] = "error_bound",
        [AB_FIGURE_STEPS_ERROR] = "expected_steps_error",
        [AB_FIGURE_TRAJECTORIES] = "trajectories",
        [AB_FIGURE_UNFINISHED] = "unfinished",
        [AB_FIGURE_STEPS_LOWER] = "expected_steps_lower",
    };

    for (ab_figure figure = 0; figure < sizeof names / sizeof *names; figure++) {
        double value = ab_analysis_figure(analysis, figure);
        put_number(record, names[figure], value);
        if (value >= INEXACT && ab_analysis_digits(analysis, figure, digits.text, digits.size) > 0)
            put_text(record, DIGITS_NAME(names[figure]), digits.text);
    }
}

static const char *const attractor_columns[] = {
    [AB_ATTRACTOR_STATES] = "states",
    [AB_ATTRACTOR_WEAK_BASIN] = "weak_basin",
    [AB_ATTRACTOR_STRONG_BASIN] = "strong_basin",
    [AB_ATTRACTOR_PROBABILITY] = "probability",
    [AB_ATTRACTOR_LOWER] = "lower",
    [AB_ATTRACTOR_UPPER] = "upper",
};

/* An exact result has no intervals to show. */
static ab_attractor_figure
last_column(const ab_analysis *analysis)
{
    return ab_analysis_is_exact(analysis) ? AB_ATTRACTOR_PROBABILITY : AB_ATTRACTOR_UPPER;
}

static bool
any_inexact(const double *counts, size_t length)
{
    bool found = false;

    for (size_t i = 0; i < length; i++)
        found |= counts[i] >= INEXACT;
    return found;
}

static void
put_attractors(SEXP record, const ab_analysis *analysis, size_t width, struct digits digits)
{
    size_t count = ab_analysis_listed(analysis);
    SEXP table = put_table(record, "attractors", (double)count);

    ab_analysis_patterns(analysis, put_patterns(table, "pattern", width));
    for (ab_attractor_figure k = 0; k <= last_column(analysis); k++) {
        double *column = put_numbers(table, attractor_columns[k], count);
        ab_analysis_attractor_figures(analysis, k, column);
        mark_missing(column, count);
        if (k < AB_ATTRACTOR_PROBABILITY && any_inexact(column, count))
            TEXTS(table, DIGITS_NAME(attractor_columns[k]),
                  ab_analysis_attractor_digits(analysis, i, k, digits.text, digits.size) > 0
                      ? digits.text
                      : NULL);
    }
}

static void
put_sums(SEXP record, const ab_analysis *analysis, size_t phenotype_count)
{
    if (ab_analysis_group_count(analysis) > 0) {
        SEXP groups = put_table(record, "groups", (double)ab_analysis_group_count(analysis));
        TEXTS(groups, "pattern", ab_analysis_group_pattern(analysis, i));
        for (ab_attractor_figure k = AB_ATTRACTOR_PROBABILITY; k <= last_column(analysis); k++)
            NUMBERS(groups, attractor_columns[k], ab_analysis_group_figure(analysis, i, k));
    }
    if (phenotype_count > 0) {
        SEXP phenotypes = put_table(record, "phenotypes", (double)phenotype_count);
        for (ab_attractor_figure k = AB_ATTRACTOR_PROBABILITY; k <= AB_ATTRACTOR_UPPER; k++)
            NUMBERS(phenotypes, attractor_columns[k], ab_analysis_phenotype_figure(analysis, i, k));
    }
}

static void
analyze(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");
    size_t width = ab_network_variable_count(network);
    ab_options *options = arg_options(call, network);
    ab_analysis *analysis;

    ab_options_set_goal(options, arg_goal(call));
    if (has(call, "group_by"))
        RUN(ab_options_set_grouping, options, arg_text(call, "group_by"));
    MAKE(ab_analysis, analysis, ab_analyze, network, options);

    put_variables(call->result, network);
    put_figures(call->result, analysis, digits_for(width));
    put_text(call->result, "chain", arg_text(call, "chain"));
    put_text(call->result, "method", ab_analysis_method(analysis));
    put_flag(call->result, "exact", ab_analysis_is_exact(analysis));
    put_flag(call->result, "partial", ab_analysis_status(analysis) != AB_OK);
    put_attractors(call->result, analysis, width, digits_for(width));
    put_number(call->result, "attractors_left_out",
               ab_analysis_figure(analysis, AB_FIGURE_ATTRACTORS) -
                   (double)ab_analysis_listed(analysis));
    put_sums(call->result, analysis, arg_length(call, "phenotypes"));
}

static void
memory(struct call *call)
{
    RUN(ab_explicit_memory, HANDLE(ab_network, "network"), arg_goal(call),
        put_numbers(call->result, "bytes", 1));
}

/* A column of counts, which gains a column of digits if one needs them. */
struct counts {
    SEXP table, digits;
    const char *name;
    double *values;
};

static struct counts
counts_new(SEXP table, const char *name)
{
    return (struct counts){table, NULL, name, put_numbers(table, name, table_rows(table))};
}

/* `digits` is read only for a count that needs them. */
static void
counts_set(struct counts *counts, size_t row, double value, const char *digits)
{
    counts->values[row] = or_missing(value);
    if (!(value >= INEXACT))
        return;
    if (counts->digits == NULL) {
        R_xlen_t rows = (R_xlen_t)table_rows(counts->table);
        const char *name = DIGITS_NAME(counts->name);
        counts->digits = put(counts->table, name, Rf_allocVector(STRSXP, rows));
        for (R_xlen_t i = 0; i < rows; i++)
            SET_STRING_ELT(counts->digits, i, NA_STRING);
    }
    SET_STRING_ELT(counts->digits, (R_xlen_t)row, make_text(digits));
}

/* The table of the attractors that a cursor visits. */
struct visits {
    char *patterns, *states;
    struct counts sizes, basins[AB_BASIN_STRONG + 1];
    size_t width;
    struct digits digits;
    double effort; /* for the basins, whose columns may be absent */
};

static struct visits
visits_new(struct call *call, size_t width, double rows)
{
    SEXP table = put_table(call->result, "attractors", rows);
    struct visits visits = {.width = width, .digits = digits_for(width)};

    visits.patterns = put_patterns(table, "pattern", width);
    visits.sizes = counts_new(table, "states");
    visits.states = put_patterns(table, "state", width);
    if (arg_flag(call, "basins")) {
        visits.effort = arg_amount(call, "effort");
        if (visits.effort == 0)
            refuse("effort", "above 0");
        visits.basins[AB_BASIN_WEAK] = counts_new(table, "weak_basin");
        visits.basins[AB_BASIN_STRONG] = counts_new(table, "strong_basin");
    }
    return visits;
}

/* A cursor at no attractor leaves empty texts. */
static void
visit(struct call *call, struct visits *visits, size_t row, ab_cursor *cursor)
{
    size_t at = row * (visits->width + 1);
    bool found = ab_cursor_pattern(cursor) != NULL;
    struct digits digits = visits->digits;

    *stpncpy(visits->patterns + at, found ? ab_cursor_pattern(cursor) : "", visits->width) = '\0';
    *stpncpy(visits->states + at, found ? ab_cursor_state(cursor) : "", visits->width) = '\0';
    if (ab_cursor_size(cursor) >= INEXACT)
        ab_cursor_size_digits(cursor, digits.text, digits.size);
    counts_set(&visits->sizes, row, ab_cursor_size(cursor), digits.text);
    if (visits->basins[AB_BASIN_WEAK].values == NULL)
        return;
    if (found)
        RUN(ab_cursor_find_basins, cursor, visits->effort);
    for (ab_basin basin = 0; basin <= AB_BASIN_STRONG; basin++) {
        ab_cursor_basin_digits(cursor, basin, digits.text, digits.size);
        counts_set(&visits->basins[basin], row, ab_cursor_basin(cursor, basin), digits.text);
    }
}

static const char *const totals[] = {
    [AB_TOTAL_ATTRACTORS] = "attractor_count",
    [AB_TOTAL_FIXED_POINTS] = "fixed_point_count",
    [AB_TOTAL_STATES] = "attractor_states",
};

static void
put_groups(struct call *call, const ab_attractors *found, struct digits digits)
{
    size_t phenotypes = arg_length(call, "phenotypes");
    ab_groups *groups;

    MAKE(ab_groups, groups, ab_groups_find, found,
         has(call, "group_by") ? arg_text(call, "group_by") : NULL,
         arg_texts(call, "phenotypes", phenotypes), phenotypes);
    SEXP table = put_table(call->result, "groups", (double)ab_groups_count(groups));
    TEXTS(table, "pattern", ab_groups_pattern(groups, i));
    for (ab_total total = 0; total <= AB_TOTAL_STATES; total++) {
        struct counts counts = counts_new(table, totals[total]);
        for (size_t i = 0; i < ab_groups_count(groups); i++) {
            ab_groups_total_digits(groups, i, total, digits.text, digits.size);
            counts_set(&counts, i, ab_groups_total(groups, i, total), digits.text);
        }
    }
}

static void
put_reachable(struct call *call, const ab_network *network, const struct visits *visits,
              size_t rows)
{
    const char **states = SCRATCH(const char *, rows);
    uint8_t *verdicts = SCRATCH(uint8_t, rows);
    ab_reachable *reachable;

    MAKE(ab_reachable, reachable, ab_reachable_find, network, arg_start(call, network),
         arg_amount(call, "effort"));
    for (size_t i = 0; i < rows; i++)
        states[i] = visits->states + i * (visits->width + 1);
    RUN(ab_reachable_test, reachable, states, rows, verdicts);
    int *flags =
        LOGICAL(put(visits->sizes.table, "reachable", Rf_allocVector(LGLSXP, (R_xlen_t)rows)));
    for (size_t i = 0; i < rows; i++)
        flags[i] = verdicts[i] == AB_REACHABILITY_UNKNOWN ? NA_LOGICAL
                                                          : verdicts[i] == AB_REACHABILITY_YES;
    put_text(call->result, "counted", "all with the start's inputs, reachable or not");
}

static void
attractors(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");
    size_t width = ab_network_variable_count(network);
    uint64_t limit = arg_count(call, "limit");
    struct digits digits = digits_for(width);
    ab_attractors *found;
    ab_cursor *cursor;
    int more;

    MAKE(ab_attractors, found, ab_attractors_find, network, arg_start(call, network),
         arg_at_limit(call));
    put_variables(call->result, network);
    for (ab_total total = 0; total <= AB_TOTAL_STATES; total++) {
        put_number(call->result, totals[total], ab_attractors_total(found, total));
        if (ab_attractors_total(found, total) >= INEXACT &&
            ab_attractors_total_digits(found, total, digits.text, digits.size) > 0)
            put_text(call->result, DIGITS_NAME(totals[total]), digits.text);
    }
    put_flag(call->result, "partial", ab_attractors_status(found) != AB_OK);
    if (ab_attractors_status(found) != AB_OK) {
        put_text(call->result, "stopped_by", ab_context_error(call->ab));
        ab_context_set_time_limit(call->ab, 0);
    }

    double count = ab_attractors_total(found, AB_TOTAL_ATTRACTORS);
    double rows = limit > 0 ? fmin(count, (double)limit) : count;
    struct visits visits = visits_new(call, width, rows);
    MAKE(ab_cursor, cursor, ab_cursor_new, found);
    for (size_t i = 0; i < (size_t)rows; i++) {
        RUN(ab_cursor_next, cursor, &more);
        visit(call, &visits, i, cursor);
    }
    put_number(call->result, "attractors_left_out", count - rows);
    if (has(call, "start"))
        put_reachable(call, network, &visits, (size_t)rows);
    if (has(call, "group_by") || has(call, "phenotypes"))
        put_groups(call, found, digits);
    put_handle(call, found);
}

static void
locate(struct call *call)
{
    size_t count = arg_length(call, "state");
    const char *const *states = arg_texts(call, "state", count);
    struct visits visits = visits_new(call, arg_length(call, "variables"), (double)count);
    ab_cursor *cursor;
    int inside;

    MAKE(ab_cursor, cursor, ab_cursor_new, HANDLE(ab_attractors, "x"));
    for (size_t i = 0; i < count; i++) {
        RUN(ab_cursor_locate, cursor, states[i], &inside);
        visit(call, &visits, i, cursor);
    }
}

static void
course(struct call *call)
{
    const ab_network *network = HANDLE(ab_network, "network");
    size_t times = arg_length(call, "times");
    ab_course *found;

    MAKE(ab_course, found, ab_course_run, network, arg_options(call, network),
         arg_numbers(call, "times", times), times);
    size_t columns = ab_course_column_count(found);
    put_variables(call->result, network);
    put_text(call->result, "method", ab_course_method(found));
    put_flag(call->result, "exact", ab_course_trajectories(found) == 0);
    put_number(call->result, "trajectories", (double)ab_course_trajectories(found));
    put_number(call->result, "error_bound", ab_course_error_bound(found));
    memcpy(put_transposed(call->result, "course", times, columns), ab_course_values(found),
           times * columns * sizeof(double));
}

const struct routine analysis_routines[] = {
    {"analyze", analyze}, {"memory", memory}, {"attractors", attractors},
    {"locate", locate},   {"course", course}, {0},
};
