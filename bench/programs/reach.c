/* Usage: time-reach MODEL START [GOAL]. Times a shortest path, or else the count of states. */
#include "stopwatch.h"

#include <asyncbool/asyncbool.h>
#include <math.h>

static void
print_result(const ab_result *result, const char *figure)
{
    const ab_table *summary = ab_result_find(result, "summary");
    const char *digits = ab_table_digits(summary, ab_table_find(summary, figure), 0);
    double number = ab_result_number(result, figure);

    if (ab_result_status(result) != AB_OK)
        printf("{\"result\": null");
    else if (digits != NULL)
        printf("{\"result\": %s", digits);
    else if (isnan(number))
        printf("{\"result\": \"none\"");
    else
        printf("{\"result\": %.0f", number);
}

int
main(int argc, char **argv)
{
    ab_context *ctx = ab_context_new();
    ab_network *network;
    ab_options *options;
    ab_start *start;
    ab_result *result;

    if (argc < 3)
        errx(2, "name a model and a start");
    MUST(ctx, ab_network_load(ctx, argv[1], AB_FORMAT_AUTO, &network));

    double began = stopwatch();
    MUST(ctx, ab_options_new(ctx, &options));
    MUST(ctx, ab_start_parse(ctx, network, argv[2], &start));
    ab_options_set_start(options, start);
    MUST(ctx, argc > 3 ? ab_ask_reach(ctx, network, options, argv[3], NULL, 0, &result)
                       : ab_ask_reachable_states(ctx, network, options, NULL, &result));
    double seconds = stopwatch() - began;

    print_result(result, argc > 3 ? "flips" : "states");
    printf(", \"seconds\": %g}\n", seconds);
    ab_result_free(result);
    ab_start_free(start);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
    return 0;
}
