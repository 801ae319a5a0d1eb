/* Usage: time-trap-spaces MODEL KIND SECONDS. Times the count; KIND is a number from ab_trap_kind,
 * or the next for the nodes of the succession diagram.
 */
#include "stopwatch.h"

#include <asyncbool/asyncbool.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
    ab_context *ctx = ab_context_new();
    ab_network *network;
    ab_options *options;
    ab_result *result;

    if (argc < 4)
        errx(2, "name a model, a kind and a time limit");
    MUST(ctx, ab_network_load(ctx, argv[1], AB_FORMAT_AUTO, &network));
    MUST(ctx, ab_options_new(ctx, &options));
    ab_options_set_row_limit(options, 1);
    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    ab_context_set_time_limit(ctx, strtod(argv[3], NULL));
    long kind = strtol(argv[2], NULL, 10);
    const char *count = kind > AB_TRAP_FIXED ? "node_count" : "trap_space_count";

    double start = stopwatch();
    if (kind > AB_TRAP_FIXED)
        MUST(ctx, ab_ask_succession(ctx, network, options, 0, 0, &result));
    else
        MUST(ctx, ab_ask_trap_spaces(ctx, network, options, (ab_trap_kind)kind, &result));
    double seconds = stopwatch() - start;

    const ab_table *summary = ab_result_find(result, "summary");
    const char *digits = ab_table_digits(summary, ab_table_find(summary, count), 0);
    if (ab_result_status(result) != AB_OK)
        printf("{\"result\": null");
    else if (digits != NULL)
        printf("{\"result\": %s", digits);
    else
        printf("{\"result\": %.0f", ab_result_number(result, count));
    printf(", \"seconds\": %g}\n", seconds);
    ab_result_free(result);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
    return 0;
}
