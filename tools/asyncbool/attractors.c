#include "commands.h"
#include "study.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

CLI_OWNER(ab_attractors)
CLI_OWNER(ab_cursor)
CLI_OWNER(ab_groups)
CLI_OWNER(ab_reachable)

/* Without --limit, programs get all attractors up to the first number, and otherwise the second. */
enum {
    MOST_LISTED = 1 << 17,
    LISTED_OF_MANY = 1000,
    MOST_SORTED = 1 << 17
};

#define ENDLESS_LIST 4e9

static const struct cli_option option_group = {
    .name = "group-by",
    .kind = CLI_TEXT,
    .value = "A,B",
    .help = "Also count the attractors by the values of these variables",
    .repeatable = true,
};
static const struct cli_option option_basins = {
    .name = "basins",
    .help = "Also count the basins of each attractor listed, where --effort suffices",
};
static const struct cli_option option_rows = {
    .name = "limit",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "List at most N attractors and groups; 0 for all (default: 40; with --json or --csv, "
            "all of up to 131072 and otherwise 1000)",
};

struct listing {
    struct cli_call *call;
    const ab_network *network;
    const ab_attractors *attractors;
    ab_cursor *cursor;
    ab_reachable *reachable; /* NULL without --start */
    uint64_t verdicts[AB_REACHABILITY_UNKNOWN + 1];
    struct report_digits digits;
    ab_status basin_status; /* once it is a failure, no more basins are tried */
    uint64_t basins_missing;
};

static const char *
total_digits(const struct listing *l, ab_total total)
{
    ab_attractors_total_digits(l->attractors, total, l->digits.text, l->digits.size);
    return l->digits.text;
}

/* How many of `count` rows to list. */
static double
rows_wanted(const struct cli_call *call, double count)
{
    double limit = (double)cli_count(call, &option_rows, count > MOST_LISTED ? LISTED_OF_MANY : 0);

    if (!cli_has(call, &option_rows) && out_format(call->out) == OUT_PLAIN)
        limit = (double)report_limit(call);
    return limit > 0 ? fmin(limit, count) : count;
}

static ab_status
write_reachable(struct listing *l)
{
    const char *state = ab_cursor_state(l->cursor);
    uint8_t verdict;

    CLI_TRY(ab_reachable_test(l->call->ctx, l->reachable, &state, 1, &verdict));
    l->verdicts[verdict]++;
    if (verdict == AB_REACHABILITY_UNKNOWN)
        out_null(l->call->out);
    else
        out_flag(l->call->out, verdict == AB_REACHABILITY_YES);
    return AB_OK;
}

static ab_status
write_attractor(struct listing *l)
{
    struct out *out = l->call->out;
    bool basins = cli_has(l->call, &option_basins);

    if (basins && l->basin_status == AB_OK)
        l->basin_status =
            ab_cursor_find_basins(l->call->ctx, l->cursor, cli_number(l->call, &option_effort, 1));
    out_text(out, ab_cursor_pattern(l->cursor));
    ab_cursor_size_digits(l->cursor, l->digits.text, l->digits.size);
    out_digits(out, l->digits.text);
    out_text(out, ab_cursor_state(l->cursor));
    for (ab_basin basin = AB_BASIN_WEAK; basins && basin <= AB_BASIN_STRONG; basin++) {
        l->basins_missing +=
            ab_cursor_basin_digits(l->cursor, basin, l->digits.text, l->digits.size) == 0;
        out_digits(out, l->digits.text);
    }
    return l->reachable != NULL ? write_reachable(l) : AB_OK;
}

static int
compare_keys(const void *left, const void *right)
{
    return strcmp(left, right);
}

/* A key is an attractor's pattern and then its state. */
static ab_status
write_sorted(struct listing *l, size_t count)
{
    size_t n = ab_network_variable_count(l->network), size = 2 * n + 1;
    char *keys = cli_alloc(l->call, count + 1, size);
    int found;

    for (size_t i = 0; i < count; i++) {
        CLI_TRY(ab_cursor_next(l->call->ctx, l->cursor, &found));
        stpcpy(stpcpy(keys + i * size, ab_cursor_pattern(l->cursor)), ab_cursor_state(l->cursor));
    }
    qsort(keys, count, size, compare_keys);
    for (size_t i = 0; i < count; i++) {
        CLI_TRY(ab_cursor_locate(l->call->ctx, l->cursor, keys + i * size + n, &found));
        CLI_TRY(write_attractor(l));
    }
    return AB_OK;
}

static void
begin_attractors(struct listing *l)
{
    static const struct out_column all[] = {
        {"pattern", "Pattern", 0},
        {"states", "States", 0},
        {"state", NULL, 0},
        {"weak_basin", "Weak basin", 0},
        {"strong_basin", "Strong basin", 0},
        {"reachable", "Reachable", 0},
    };
    struct out_column *columns = memcpy(cli_alloc(l->call, 1, sizeof all), all, sizeof all);
    size_t count = CLI_LENGTH(all) - (cli_has(l->call, &option_basins) ? 1 : 3);

    if (l->reachable != NULL)
        columns[count++] = all[CLI_LENGTH(all) - 1];
    out_begin_table(l->call->out, "attractors", "Attractors", columns, count);
}

static ab_status
write_attractors(struct listing *l, uint64_t count)
{
    struct cli_call *call = l->call;
    int found;

    begin_attractors(l);
    if (count <= MOST_SORTED)
        CLI_TRY(write_sorted(l, count));
    for (uint64_t i = 0; count > MOST_SORTED && i < count; i++) {
        CLI_TRY(ab_cursor_next(call->ctx, l->cursor, &found));
        CLI_TRY(write_attractor(l));
    }
    out_end_table(call->out);
    report_left_out(call, "attractors_left_out", "attractors", total_digits(l, AB_TOTAL_ATTRACTORS),
                    count);
    if (l->basins_missing > 0)
        out_remark(call->out, "Basins shown as - were not computed; --effort tries longer.");
    if (l->verdicts[AB_REACHABILITY_UNKNOWN] > 0)
        out_remark(call->out, "Where it is not known whether the start reaches an attractor, "
                              "--effort tries longer, and analyze samples.");
    return AB_OK;
}

static void
write_group(struct listing *l, const ab_groups *groups, size_t group, char *values)
{
    struct out *out = l->call->out;
    const char *pattern = ab_groups_pattern(groups, group);
    size_t length = 0;

    for (size_t i = 0; pattern[i] != '\0'; i++) {
        if (pattern[i] != '-')
            values[length++] = pattern[i];
    }
    values[length] = '\0';
    out_text(out, values);
    for (ab_total total = AB_TOTAL_ATTRACTORS; total <= AB_TOTAL_STATES; total++) {
        ab_groups_total_digits(groups, group, total, l->digits.text, l->digits.size);
        out_digits(out, l->digits.text);
    }
}

static void
write_groups(struct listing *l, const ab_groups *groups, const struct phenotypes *phenotypes)
{
    static const struct out_column columns[] = {
        {"values", "Values", 0},
        {"attractor_count", "Attractors", 0},
        {"fixed_point_count", "Fixed points", 0},
        {"attractor_states", "States", 0},
    };
    struct out *out = l->call->out;
    size_t n = ab_network_variable_count(l->network), count = ab_groups_count(groups);
    size_t listed = (size_t)rows_wanted(l->call, (double)count);
    char *values = cli_alloc(l->call, n + phenotypes->count + 1, 1);

    out_field(out, "grouped_by", "Grouped by");
    out_begin_list(out, " ");
    for (size_t i = 0; i < n + phenotypes->count; i++) {
        if (i >= n)
            out_text(out, phenotypes->names[i - n]);
        else if (ab_groups_pattern(groups, 0)[i] != '-')
            report_variable(out, l->network, i);
    }
    out_end_list(out);
    out_begin_table(out, "groups", "Groups of attractors", columns, CLI_LENGTH(columns));
    for (size_t group = 0; group < listed; group++)
        write_group(l, groups, group, values);
    out_end_table(out);
    snprintf(l->digits.text, l->digits.size, "%zu", count);
    report_left_out(l->call, "groups_left_out", "groups", l->digits.text, listed);
}

static void
write_totals(struct listing *l)
{
    static const char *const fields[][2] = {
        {"attractor_count", "Attractors"},
        {"fixed_point_count", "Fixed points"},
        {"attractor_states", "States in attractors"},
    };
    struct out *out = l->call->out;
    bool partial = ab_attractors_status(l->attractors) != AB_OK;

    report_variables(out, l->network);
    for (ab_total total = AB_TOTAL_ATTRACTORS; total <= AB_TOTAL_STATES; total++) {
        out_field(out, fields[total][0], fields[total][1]);
        out_digits(out, total_digits(l, total));
    }
    out_field(out, "method", NULL);
    out_text(out, "symbolic");
    out_field(out, "exact", NULL);
    out_flag(out, !partial);
    out_field(out, "partial", partial ? "Partial: there may be more" : NULL);
    out_flag(out, partial);
    if (l->reachable != NULL) {
        out_field(out, "counted", "Counted");
        out_text(out, "all with the start's inputs, reachable or not");
    }
}

static ab_status
read_request(struct cli_call *call, ab_network **network, struct phenotypes *phenotypes,
             ab_start **start)
{
    *start = NULL;
    if (cli_number(call, &option_effort, 1) == 0)
        return cli_misuse(call, "--effort must be above 0");
    CLI_TRY(model_load(call, network));
    if (cli_has(call, &option_start))
        CLI_TRY(model_start(call, *network, start));
    return study_phenotypes(call, *network, phenotypes);
}

static ab_status
run(struct cli_call *call)
{
    const char *names = cli_joined(call, &option_group);
    struct phenotypes phenotypes = {0};
    ab_network *network = NULL;
    ab_start *start;
    ab_attractors *attractors;
    ab_groups *groups = NULL;
    char stopped[sizeof call->message];

    CLI_TRY(read_request(call, &network, &phenotypes, &start));
    CLI_TRY(ab_attractors_find(call->ctx, network, start, AB_AT_LIMIT_KEEP, &attractors));
    own_ab_attractors(call, attractors);
    bool partial = ab_attractors_status(attractors) != AB_OK;
    snprintf(stopped, sizeof stopped, "%s", ab_context_error(call->ctx));
    if ((names != NULL || phenotypes.count > 0) && !partial)
        CLI_TRY(ab_groups_find(call->ctx, attractors, names, phenotypes.conditions,
                               phenotypes.count, &groups));
    own_ab_groups(call, groups);

    struct listing l = {call, network, attractors, .digits = report_digits_new(call, network)};
    double count = rows_wanted(call, ab_attractors_total(attractors, AB_TOTAL_ATTRACTORS));
    if (count > ENDLESS_LIST)
        return cli_fail(call,
                        "there are %s attractors, too many to list; lower --limit, count them with "
                        "--group-by, or --fix inputs",
                        total_digits(&l, AB_TOTAL_ATTRACTORS));
    CLI_TRY(ab_cursor_new(call->ctx, attractors, &l.cursor));
    own_ab_cursor(call, l.cursor);
    if (start != NULL)
        CLI_TRY(ab_reachable_find(call->ctx, network, start, cli_number(call, &option_effort, 1),
                                  &l.reachable));
    own_ab_reachable(call, l.reachable);
    write_totals(&l);
    if (ab_groups_count(groups) > 0)
        write_groups(&l, groups, &phenotypes);
    CLI_TRY(write_attractors(&l, (uint64_t)count));
    return partial ? cli_fail(call, "the result is partial: %s", stopped) : l.basin_status;
}

const struct cli_command command_attractors = {
    .name = "attractors",
    .operands = "MODEL",
    .summary = "Count and list all attractors, for a network of any size",
    .description =
        "Find every attractor, for all values of the inputs, without listing the states. Counts "
        "are exact at any size.\n\nA pattern has a digit for each variable, in the order listed; * "
        "marks one that oscillates. In a group's values, a phenotype is 1 if it always holds, 0 if "
        "it never does, and otherwise *. --start leaves out the input values that it rules out, "
        "and "
        "says of each attractor that is left whether it is reachable.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, &option_start, &option_group, &option_phenotype,
                           &option_basins, &option_effort, &option_rows, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES({"What can the network end up doing?", "apoptosis.bnet"},
                             {"From how many states?", "apoptosis.bnet --basins"},
                             {"Count the ways to die, with and without TNF",
                              "apoptosis.bnet --group-by TNF --phenotype 'dying=C3a & !IAP'"}),
    .run = run,
};
