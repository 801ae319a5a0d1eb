/* One table or field of a result, in the format that was asked for. */
#ifndef ASYNCBOOL_LISTING_H
#define ASYNCBOOL_LISTING_H

#include "headings.h"
#include "names.h"

#define LEFT_OUT "_left_out"

void listing_field(struct cli_call *call, const ab_result *result, size_t column,
                   const struct heading *headings);

/* With a remark on any rows that are left out. */
ab_status listing_table(struct cli_call *call, const ab_result *result, const ab_table *table,
                        const struct heading *headings);

/* The same for a table whose rows come from several results. */
struct page {
    uint64_t rows_before;
    bool is_last;
};
ab_status listing_page(struct cli_call *call, const ab_result *result, const ab_table *table,
                       const struct heading *headings, struct page page);

#endif
