/* Usage: time-synchronous MODEL. Times the list of all synchronous attractors, with their cycles.
 */
#include "stopwatch.h"

#include <asyncbool/asyncbool.h>
#include <math.h>

int
main(int argc, char **argv)
{
    ab_context *ctx = ab_context_new();
    ab_network *network;
    ab_result *result = NULL;

    if (argc < 2)
        errx(2, "name a model");
    MUST(ctx, ab_network_load(ctx, argv[1], AB_FORMAT_AUTO, &network));

    /* A quick search is repeated, as BoolNet's is. */
    double seconds = INFINITY;
    for (int turn = 0; turn == 0 || (turn < 3 && seconds <= 0.05); turn++) {
        ab_result_free(result);
        double start = stopwatch();
        MUST(ctx, ab_ask_synchronous_attractors(ctx, network, NULL, &result));
        double took = stopwatch() - start;
        seconds = took < seconds ? took : seconds;
    }

    const ab_table *table = ab_result_find(result, "cycle_lengths");
    const double *lengths = ab_table_numbers(table, ab_table_find(table, "length"));
    const double *counts = ab_table_numbers(table, ab_table_find(table, "attractor_count"));
    printf("{\"seconds\": %g, \"result\": {", seconds);
    for (size_t row = 0; row < ab_table_row_count(table); row++)
        printf("%s\"%.0f\": %.0f", row > 0 ? ", " : "", lengths[row], counts[row]);
    printf("}}\n");
    ab_result_free(result);
    ab_network_free(network);
    ab_context_free(ctx);
    return 0;
}
