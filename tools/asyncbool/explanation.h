/* Choosing a region, and writing its operational graph. */
#ifndef ASYNCBOOL_EXPLANATION_H
#define ASYNCBOOL_EXPLANATION_H

#include "report.h"

CLI_OWNER(ab_operational)

extern const struct cli_option option_from, option_attractor, option_component, option_list_limit,
    option_reduced;

/* The options that explain_region() reads. */
#define REGION_OPTIONS                                                                             \
    &option_from, &option_attractor, &option_component, SCOPE_OPTIONS, &option_within

/* How many regions were named. */
int explain_region_count(const struct cli_call *call);

/* Explains the region that they name; NULL if there is none. */
ab_status explain_region(struct cli_call *call, const struct model *model, ab_operational **result);

/* The limit that operational.h takes, from option_list_limit. */
size_t explain_limit(const struct cli_call *call);

/* Writes the reduced network if option_reduced asks, and then all the fields and tables. */
ab_status explain_report(struct cli_call *call, const ab_operational *operational);

#endif
