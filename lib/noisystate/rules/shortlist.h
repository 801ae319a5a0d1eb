/* Narrows a gene's candidates down to as many as one table can have. */
#ifndef NS_RULES_SHORTLIST_H
#define NS_RULES_SHORTLIST_H

#include "rules/rows.h"

enum {
    NS_SHORTLIST = 8
};

/* The number of regulators in a gene's table. */
static inline size_t
ns_shortlist_size(const struct ns_wiring *wiring, size_t gene)
{
    size_t candidates = ns_wiring_candidates(wiring, gene);

    return candidates > NS_MAX_REGULATORS ? NS_SHORTLIST : candidates;
}

/* For a gene with more than NS_MAX_REGULATORS candidates. Chooses NS_SHORTLIST of them. */
ns_status ns_shortlist(ns_context *ctx, struct ns_rows *rows, const struct ns_wiring *wiring,
                       size_t gene, struct ns_regulators *chosen);

#endif
