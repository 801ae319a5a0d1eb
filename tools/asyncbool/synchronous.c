#include "synchronous.h"

#include "comparison.h"
#include "listing.h"
#include "report.h"

#include <stdio.h>

enum {
    LONGEST_CYCLE_SHOWN = 32,
    NUMBER_SIZE = 32
};

static const struct heading headings[] = {
    FIELD("update", "Update"),
    FIELD("attractor_states", "States in attractors"),
    FIELD("method", NULL),
    FIELD("partial", "Partial: there may be more", .style = WHEN_SAMPLED),
    TITLE("cycle_lengths", "Attractors by length"),
    COLUMN("length", "Length"),
    COLUMN("attractor_count", "Attractors"),
    TITLE("attractors", "Attractors, the shortest first", .style = COMPARED),
    COLUMN("basin", "Basin", .style = IF_ANY),
    COLUMN("probability", "Probability", .style = IF_ANY),
    COLUMN("cycle", NULL),
    {0},
};

/* In JSON each length is a key, so that a program can look it up. */
static ab_status
write_lengths(struct cli_call *call, const ab_result *result)
{
    const ab_table *table = ab_result_find(result, "cycle_lengths");
    size_t counts = ab_table_find(table, "attractor_count");
    char length[NUMBER_SIZE];

    if (out_format(call->out) != OUT_JSON)
        return listing_table(call, result, table, headings);
    out_field(call->out, ab_table_name(table), NULL);
    out_begin_object(call->out);
    for (size_t row = 0; row < ab_table_row_count(table); row++) {
        snprintf(length, sizeof length, "%.0f", report_numbers(table, "length")[row]);
        out_key(call->out, length);
        if (ab_table_digits(table, counts, row) != NULL)
            out_digits(call->out, ab_table_digits(table, counts, row));
        else
            out_count(call->out, (uint64_t)ab_table_numbers(table, counts)[row]);
    }
    out_end_object(call->out);
    return AB_OK;
}

/* For people: the states of each cycle in turn, by the variables that change in it. */
static void
write_cycle(struct cli_call *call, const ab_result *result, const ab_table *table, size_t row)
{
    static const struct out_column columns[] = {{NULL, "Step", 0},
                                                {NULL, "On, of those that change", 0}};
    const ab_network *network = ab_result_network(result);
    size_t column = ab_table_find(table, "cycle"), size = ab_network_variable_count(network) + 1;
    const int64_t *first = ab_table_offsets(table, column, 0) + row;
    const char *pattern = ab_table_patterns(table, ab_table_find(table, "pattern")) + row * size;
    char *changing = cli_alloc(call, size, 1), title[2 * NUMBER_SIZE];

    snprintf(title, sizeof title, "The cycle of attractor %zu", row + 1);
    out_begin_table(call->out, NULL, title, columns, CLI_LENGTH(columns));
    for (int64_t at = first[0]; at < first[1] && at < first[0] + LONGEST_CYCLE_SHOWN; at++) {
        const char *state = ab_table_patterns(table, column) + (size_t)at * size;

        for (size_t v = 0; v + 1 < size; v++)
            changing[v] = (char)(pattern[v] == '*' ? state[v] : '0');
        out_count(call->out, (uint64_t)(at - first[0]));
        names_in_pattern(call->out, network, changing, '1');
    }
    out_end_table(call->out);
    if (first[1] - first[0] > LONGEST_CYCLE_SHOWN)
        out_remark(call->out, "It goes on; --json and --csv have all its states.");
}

ab_status
synchronous_run(struct cli_call *call, const struct model *model, bool has_limit)
{
    bool for_people = out_format(call->out) == OUT_PLAIN;
    ab_result *result;

    if (!has_limit)
        ab_options_set_row_limit(model->options, for_people ? MOST_COMPARED : LISTED_FOR_PROGRAMS);
    CLI_TRY(ab_ask_synchronous_attractors(call->ctx, model->network, model->options, &result));
    own_ab_result(call, result);
    const ab_table *table = ab_result_find(result, "attractors");
    CLI_TRY(report_summary(call, result, headings));
    CLI_TRY(listing_table(call, result, table, headings));
    for (size_t row = 0; for_people && row < ab_table_row_count(table); row++)
        if (report_numbers(table, "states")[row] > 1)
            write_cycle(call, result, table, row);
    CLI_TRY(write_lengths(call, result));
    if (ab_result_status(result) == AB_OK && report_lacks(table, "basin"))
        out_remark(call->out, "For more basins, give --basins, and then a higher --effort.");
    if (ab_result_status(result) != AB_OK)
        out_remark(call->out, "For all fixed points, which are found far sooner, use trap-spaces "
                              "--kind fixed.");
    return report_limits(call, result);
}
