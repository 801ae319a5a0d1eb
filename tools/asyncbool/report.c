#include "report.h"

#include <math.h>
#include <string.h>

static bool
ends_with(const char *text, const char *end)
{
    return strlen(text) >= strlen(end) && strcmp(text + strlen(text) - strlen(end), end) == 0;
}

static ab_status
write_tables(struct cli_call *call, const ab_result *result, const struct heading *headings,
             bool leading)
{
    for (size_t i = 1; i < ab_result_table_count(result); i++) {
        /* Each table that leads sums up those before it. */
        const ab_table *table =
            ab_result_table(result, leading ? ab_result_table_count(result) - i : i);
        unsigned style = heading_find(headings, result, ab_table_name(table), NULL)->style;
        if (leading == ((style & LEADS) && out_format(call->out) == OUT_PLAIN))
            CLI_TRY(listing_table(call, result, table, headings));
    }
    return AB_OK;
}

/* What a list leaves out is said after it. */
ab_status
report_summary(struct cli_call *call, const ab_result *result, const struct heading *headings)
{
    const ab_table *summary = ab_result_table(result, 0);

    CLI_TRY(write_tables(call, result, headings, true));
    for (size_t column = 0; column < ab_table_column_count(summary); column++)
        if (!ends_with(ab_table_column_name(summary, column), LEFT_OUT))
            listing_field(call, result, column, headings);
    return AB_OK;
}

ab_status
report_tables(struct cli_call *call, const ab_result *result, const struct heading *headings)
{
    return write_tables(call, result, headings, false);
}

void
report_variables_with(struct cli_call *call, const ab_result *result, const char *pattern,
                      char digit, const char *label)
{
    const ab_table *summary = ab_result_table(result, 0);

    /* A long pattern is spelled out already. */
    if (names_replace_patterns(call->out, ab_result_network(result)))
        return;
    out_field(call->out, NULL, label);
    names_in_pattern(call->out, ab_result_network(result),
                     ab_table_patterns(summary, ab_table_find(summary, pattern)), digit);
}

void
report_scope(struct cli_call *call, const ab_result *result)
{
    if (strcmp(ab_result_method(result), "reached") == 0)
        out_remark(call->out, "The counts are of the states that the start reaches.");
}

ab_status
report_limits(struct cli_call *call, const ab_result *result)
{
    ab_status status = ab_result_status(result);

    if (status != AB_ERR_TIME_LIMIT && status != AB_ERR_NO_MEMORY)
        return AB_OK;
    return cli_fail(call, "the result is partial; raise %s, or fix some variables",
                    status == AB_ERR_TIME_LIMIT ? "--time-limit" : "--memory");
}

ab_status
report_result(struct cli_call *call, ab_status status, ab_result *const *result,
              const struct heading *headings)
{
    CLI_TRY(status);
    own_ab_result(call, *result);
    CLI_TRY(report_summary(call, *result, headings));
    CLI_TRY(report_tables(call, *result, headings));
    return report_limits(call, *result);
}

ab_status
report_path(struct cli_call *call, ab_status status, ab_result *const *result,
            const struct heading *headings)
{
    CLI_TRY(status);
    own_ab_result(call, *result);
    CLI_TRY(report_summary(call, *result, headings));

    const ab_network *network = ab_result_network(*result);
    const ab_table *path = ab_result_table(*result, 1);
    if (ab_table_row_count(path) > 0 && names_replace_patterns(call->out, network)) {
        out_field(call->out, NULL, "First state");
        names_pattern(call->out, network, ab_table_patterns(path, ab_table_find(path, "pattern")));
    }
    CLI_TRY(report_tables(call, *result, headings));
    return report_limits(call, *result);
}

bool
report_lacks(const ab_table *table, const char *column)
{
    const double *numbers = report_numbers(table, column);

    for (size_t row = 0; numbers != NULL && row < ab_table_row_count(table); row++)
        if (isnan(numbers[row]))
            return true;
    return false;
}
