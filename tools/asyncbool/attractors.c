#include "commands.h"
#include "report.h"
#include "synchronous.h"

#include <math.h>
#include <stdio.h>

CLI_OWNER(ab_attractors)
CLI_OWNER(ab_cursor)

/* Without --limit, programs get all attractors up to the first number, and otherwise the second. */
enum {
    MOST_LISTED = 1 << 17,
    LISTED_OF_MANY = 1000
};

/* A page may take this share of the memory limit, and a row about this many bytes a variable. */
#define PAGE_SHARE 0.25
#define ROW_BYTES(variables) (3.0 * (double)(variables) + 100)

#define ENDLESS_LIST 4e9

static const struct cli_option option_basins = {
    .name = "basins",
    .help = "Also count the basins of each attractor listed, where --effort suffices",
};
static const struct cli_option option_count_only = {
    .name = "count-only",
    .help = "Count the attractors without working out their states, which is often far quicker",
};
static const struct cli_option option_rows = {
    .name = "limit",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "List at most N attractors and groups; 0 for all (default: a screenful; with --json or "
            "--csv, "
            "all groups, and all of up to 131072 attractors or else 1000)",
};

enum update {
    ASYNCHRONOUS,
    SYNCHRONOUS
};

static const struct cli_option option_update = {
    .name = "update",
    .kind = CLI_CHOICE,
    .value = "asynchronous|synchronous",
    .help = "Flip one variable at a time (the default), or update all at once",
};

static const struct heading headings[] = {
    FIELD("attractor_states", "States in attractors"),
    FIELD("method", NULL),
    FIELD("partial", "Partial: there may be more", .style = WHEN_SAMPLED),
    FIELD("counted", "Counted"),
    TITLE("groups", "Groups of attractors", .style = WHEN_EXACT),
    TITLE("groups", "Groups of attractors, where the search finished"),
    COLUMN("attractor_count", "Attractors"),
    COLUMN("fixed_point_count", "Fixed points"),
    COLUMN("attractor_states", "States"),
    COLUMN_OF("groups", "pattern", NULL, .style = JSON_ONLY),
    TITLE("attractors", "Attractors", .style = COMPARED),
    COLUMN("reachable", "Reachable"),
    {0},
};

/* How many of `count` attractors to list. */
static double
rows_wanted(const struct cli_call *call, double count)
{
    bool for_programs = !cli_has(call, &option_rows) && out_format(call->out) != OUT_PLAIN;
    return for_programs && count > MOST_LISTED ? LISTED_OF_MANY
                                               : fmin((double)model_limit(call), count);
}

static ab_status
write_table(struct cli_call *call, const ab_result *result, const char *name)
{
    const ab_table *table = ab_result_find(result, name);
    return table != NULL ? listing_table(call, result, table, headings) : AB_OK;
}

static ab_status
write_page(struct cli_call *call, const ab_result *result, struct page page)
{
    const ab_table *table = ab_result_find(result, "attractors");

    if (page.rows_before == 0) {
        CLI_TRY(report_summary(call, result, headings));
        CLI_TRY(write_table(call, result, "groups"));
        CLI_TRY(write_table(call, result, "trap_spaces"));
    }
    return listing_page(call, result, table, headings, page);
}

static void
explain_gaps(struct cli_call *call, const ab_table *table)
{
    if (report_lacks(table, "weak_basin") || report_lacks(table, "strong_basin"))
        out_remark(call->out, "Basins shown as - were not computed; --effort tries longer.");
    if (report_lacks(table, "reachable"))
        out_remark(call->out, "Where it is not known whether the start reaches an attractor, "
                              "--effort tries longer, and analyze samples.");
}

/* A list that is too long to be sorted comes in pages, so that it need not fit in memory. */
static uint64_t
page_rows(const struct cli_call *call, const ab_network *network, uint64_t wanted)
{
    double bytes = PAGE_SHARE * (double)ab_context_memory_limit(call->ctx);
    double fitting = ceil(bytes / ROW_BYTES(ab_network_variable_count(network)));

    return wanted <= MOST_LISTED ? wanted : (uint64_t)fmin(fitting, MOST_LISTED);
}

/* A page that meets a limit is the last, unless that was the one which stopped the search. */
static ab_status
write_pages(struct cli_call *call, const struct model *model, const ab_attractors *attractors,
            uint64_t wanted)
{
    uint64_t rows = page_rows(call, model->network, wanted);
    ab_cursor *cursor;

    CLI_TRY(ab_cursor_new(call->ctx, attractors, &cursor));
    own_ab_cursor(call, cursor);
    for (uint64_t listed = 0;;) {
        ab_result *page;

        CLI_TRY(ab_cursor_result(call->ctx, cursor, model->options,
                                 wanted - listed < rows ? wanted - listed : rows, &page));
        const ab_table *table = ab_result_find(page, "attractors");
        uint64_t before = listed;
        listed += ab_table_row_count(table);
        bool is_last =
            listed >= wanted || ab_result_status(page) != ab_attractors_status(attractors);
        ab_status status = write_page(call, page, (struct page){before, is_last});
        if (is_last || status != AB_OK) {
            own_ab_result(call, page);
            CLI_TRY(status);
            if (ab_result_status(page) == AB_OK)
                explain_gaps(call, table);
            return report_limits(call, page);
        }
        ab_result_free(page);
    }
}

static ab_status
count_only(struct cli_call *call, const struct model *model)
{
    ab_result *result;

    if (cli_count(call, &option_update, ASYNCHRONOUS) == SYNCHRONOUS)
        return cli_misuse(call, "--count-only is for asynchronous update; try --limit 1");
    if (cli_has(call, &option_group) || cli_has(call, &option_phenotype) ||
        cli_has(call, &option_basins))
        return cli_misuse(call, "groups and basins need the states that --count-only leaves out");
    return report_result(call,
                         ab_ask_attractor_count(call->ctx, model->network, model->options, &result),
                         &result, headings);
}

static ab_status
run(struct cli_call *call)
{
    struct model model;
    ab_attractors *attractors;
    char stopped[sizeof call->message];

    if (cli_number(call, &option_effort, 1) == 0)
        return cli_misuse(call, "--effort must be above 0");
    CLI_TRY((cli_has(call, &option_start) ? model_open : model_open_whole)(call, &model));
    if (cli_has(call, &option_count_only))
        return count_only(call, &model);
    ab_options_set_basins(model.options, cli_has(call, &option_basins));
    if (cli_count(call, &option_update, ASYNCHRONOUS) == SYNCHRONOUS)
        return synchronous_run(call, &model, cli_has(call, &option_rows));
    CLI_TRY(
        ab_attractors_find(call->ctx, model.network, model.start, AB_AT_LIMIT_KEEP, &attractors));
    own_ab_attractors(call, attractors);
    snprintf(stopped, sizeof stopped, "%s", ab_context_error(call->ctx));

    double count = ab_attractors_total(attractors, AB_TOTAL_ATTRACTORS);
    if (rows_wanted(call, count) > ENDLESS_LIST)
        return cli_fail(
            call,
            "there are %.3g attractors, too many to list; lower --limit, count them with "
            "--group-by, or --fix inputs",
            count);
    ab_status status = write_pages(call, &model, attractors, (uint64_t)rows_wanted(call, count));
    if (ab_attractors_status(attractors) != AB_OK)
        return cli_fail(call, "the result is partial: %s", stopped);
    return status;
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
        "and says of each attractor that is left whether it is reachable.\n\nWith --update "
        "synchronous, all variables are updated at once, and each attractor is a cycle of states. "
        "--start then gives only those that it leads to.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, &option_start, &option_group, &option_phenotype,
                           &option_update, &option_basins, &option_count_only, &option_effort,
                           &option_rows, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"What can the network end up doing?", "apoptosis.bnet"},
        {"From how many states?", "apoptosis.bnet --basins"},
        {"Its cycles, if all variables keep in step", "apoptosis.bnet --update synchronous"},
        {"Count the ways to die, with and without TNF",
         "apoptosis.bnet --group-by TNF --phenotype 'dying=C3a & !IAP'"}),
    .run = run,
};
