#include "rules/shortlist.h"

#include "rules/regime.h"

#include <math.h>

enum {
    FULL_ROUNDS = 2, /* in which every candidate is tried; later rounds try the best of the last */
    KEPT = 24
};

struct candidate {
    uint32_t gene;
    double score;
};

/* The best candidates of a round, best first. */
struct ranking {
    struct candidate best[KEPT + 1];
    size_t count;
};

static ns_status
rank(ns_context *ctx, struct ns_rows *rows, size_t gene, struct ns_regulators regulators,
     uint32_t candidate, struct ranking *ranking)
{
    struct ns_kinetics kinetics;

    for (size_t j = 0; j < regulators.count; j++)
        if (regulators.genes[j] == candidate)
            return NS_OK;
    regulators.genes[regulators.count++] = candidate;
    ns_rows_count(rows, gene, &regulators, false);
    double score = ns_rows_fit(rows, NS_USUAL_KINETICS, &kinetics);
    size_t place = ranking->count;
    for (; place > 0 && ranking->best[place - 1].score < score; place--)
        ranking->best[place] = ranking->best[place - 1];
    ranking->best[place] = (struct candidate){candidate, score};
    ranking->count += ranking->count < KEPT;
    return base_poll(ctx, 0);
}

/*
 * Adds the candidate that best improves the prediction, while one does. The rest of the list are
 * those that predict best alone, since the first choices may only have stood in for them.
 */
ns_status
ns_shortlist(ns_context *ctx, struct ns_rows *rows, const struct ns_wiring *wiring, size_t gene,
             struct ns_regulators *chosen)
{
    struct ranking alone = {0}, last = {0};
    double score = -INFINITY;

    while (chosen->count < NS_SHORTLIST) {
        struct ranking next = {0};
        bool is_full = chosen->count < FULL_ROUNDS;
        for (size_t e = wiring->starts[gene]; is_full && e < wiring->starts[gene + 1]; e++)
            BASE_TRY(rank(ctx, rows, gene, *chosen, wiring->edges[e].regulator, &next));
        for (size_t i = 0; !is_full && i < last.count; i++)
            BASE_TRY(rank(ctx, rows, gene, *chosen, last.best[i].gene, &next));
        if (chosen->count == 0)
            alone = next;
        else if (next.best[0].score <= score)
            break;
        score = next.best[0].score;
        chosen->genes[chosen->count++] = next.best[0].gene;
        last = next;
    }
    for (size_t i = 0; chosen->count < NS_SHORTLIST; i++) {
        bool is_new = true;
        for (size_t j = 0; j < chosen->count; j++)
            is_new &= chosen->genes[j] != alone.best[i].gene;
        if (is_new)
            chosen->genes[chosen->count++] = alone.best[i].gene;
    }
    return NS_OK;
}
