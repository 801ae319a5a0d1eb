/*
 * Usage: time-trap-spaces MODEL KIND SECONDS. Times a count. KIND is a number from ab_trap_kind, or
 * one of the two below.
 */
#include "stopwatch.h"

#include <asyncbool/asyncbool.h>
#include <stdlib.h>

enum {
    SUCCESSION = AB_TRAP_FIXED + 1,
    ATTRACTORS
};

static ab_status
ask(ab_context *ctx, const ab_network *network, const ab_options *options, long kind,
    ab_result **result)
{
    if (kind == SUCCESSION)
        return ab_ask_succession(ctx, network, options, 0, 0, result);
    if (kind == ATTRACTORS)
        return ab_ask_attractor_count(ctx, network, options, result);
    return ab_ask_trap_spaces(ctx, network, options, (ab_trap_kind)kind, result);
}

static void
print_count(const ab_result *result, long kind)
{
    const char *name = kind == SUCCESSION   ? "node_count"
                       : kind == ATTRACTORS ? "attractor_count"
                                            : "trap_space_count";
    const ab_table *summary = ab_result_find(result, "summary");
    const char *digits = ab_table_digits(summary, ab_table_find(summary, name), 0);

    if (digits != NULL)
        printf("%s", digits);
    else
        printf("%.0f", ab_result_number(result, name));
}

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

    double start = stopwatch();
    ab_status status = ask(ctx, network, options, kind, &result);
    double seconds = stopwatch() - start;

    MUST(ctx, status != AB_ERR_TIME_LIMIT ? status : AB_OK);
    printf("{\"result\": ");
    if (status == AB_OK && ab_result_status(result) == AB_OK)
        print_count(result, kind);
    else
        printf("null");
    printf(", \"seconds\": %g}\n", seconds);
    ab_result_free(result);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
    return 0;
}
