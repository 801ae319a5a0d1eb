/* Scenarios of synchronous update. */
#include "asyncbool.h"

#include <stdio.h>
#include <string.h>

/* A ring whose links pass a value on only where their inputs allow, so that it has many cycles. */
static ab_status
make_ring(ab_context *ctx, int length, ab_network **out)
{
    char text[1024] = "";

    for (int i = 0; i < length; i++)
        snprintf(text + strlen(text), sizeof text - strlen(text), "x%d, !x%d & (x%d | in%d)\n", i,
                 i, (i + 1) % length, i);
    return ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, out);
}

ab_status
tabulate_cycles(ab_context *ctx, struct trial *trial)
{
    const struct question *question = &trial->given->questions[1];
    OWNED(ab_options, options);
    OWNED(ab_start, start);
    ab_result *result;

    NOTE(ab_ask_synchronous_attractors(ctx, trial->given->levels.network, NULL, &result));
    BASE_TRY(ab_options_new(ctx, &options));
    BASE_TRY(ab_start_parse(ctx, question->network, "", &start));
    ab_options_set_start(options, start);
    NOTE(ab_ask_synchronous_attractors(ctx, question->network, options, &result));
    return AB_OK;
}

/* The solver meets too many cycles, diagrams count them, and then those give a basin. */
ab_status
count_cycles(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_network, network);
    OWNED(ab_options, options);
    ab_result *result;

    BASE_TRY(make_ring(ctx, 10, &network));
    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_row_limit(options, 1);
    ab_options_set_basins(options, 1);
    ab_options_set_effort(options, 0.01);
    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    NOTE(ab_ask_synchronous_attractors(ctx, network, options, &result));
    return AB_OK;
}
