/* Writes any result of the library, in the format that was asked for. */
#ifndef ASYNCBOOL_REPORT_H
#define ASYNCBOOL_REPORT_H

#include "listing.h"

CLI_OWNER(ab_result)

/*
 * Passes on the failure of the call that made the result; otherwise owns it, and writes it.
 * `headings` may be NULL.
 */
ab_status report_result(struct cli_call *call, ab_status status, ab_result *const *result,
                        const struct heading *headings);

/* The same where the first table, if any, is a path. People see its first state, even if long. */
ab_status report_path(struct cli_call *call, ab_status status, ab_result *const *result,
                      const struct heading *headings);

/* Its steps, for a command that writes more in between. The last fails if a limit was met. */
ab_status report_summary(struct cli_call *call, const ab_result *result,
                         const struct heading *headings);
ab_status report_tables(struct cli_call *call, const ab_result *result,
                        const struct heading *headings);
ab_status report_limits(struct cli_call *call, const ab_result *result);

/* A field for people alone: the variables that have `digit` in a pattern of the summary. */
void report_variables_with(struct cli_call *call, const ab_result *result, const char *pattern,
                           char digit, const char *label);

/* Tells people if counts of states are only of those that the start reaches. */
void report_scope(struct cli_call *call, const ab_result *result);

/* The numbers of a column, by its name; NULL if there is none. */
static inline const double *
report_numbers(const ab_table *table, const char *column)
{
    return ab_table_numbers(table, ab_table_find(table, column));
}

/* Whether such a column has a missing value. */
bool report_lacks(const ab_table *table, const char *column);

#endif
