/* Usage: time-control MODEL PHENOTYPE SIZE. Times the search for interventions, and prints them. */
#include "stopwatch.h"

#include <asyncbool/asyncbool.h>
#include <stdlib.h>

int
main(int argc, char **argv)
{
    ab_context *ctx = ab_context_new();
    ab_interventions *found;
    ab_network *network;
    ab_options *options;

    if (argc < 4)
        errx(2, "name a model, a phenotype and a size");
    ab_context_set_threads(ctx, 1);
    MUST(ctx, ab_network_load(ctx, argv[1], AB_FORMAT_AUTO, &network));
    unsigned size = (unsigned)strtoul(argv[3], NULL, 10);

    double start = stopwatch();
    MUST(ctx, ab_options_new(ctx, &options));
    MUST(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){argv[2]}, 1));
    MUST(ctx, ab_interventions_find(ctx, network, options, NULL, 0, AB_PERTURB_BOTH, size, &found));
    double seconds = stopwatch() - start;

    if (ab_interventions_status(found) != AB_OK)
        errx(1, "some interventions were left undecided");
    printf("{\"seconds\": %g, \"result\": [", seconds);
    for (size_t i = 0; i < ab_interventions_count(found); i++)
        printf("%s\"%s\"", i > 0 ? ", " : "", ab_interventions_perturbation(found, i));
    printf("]}\n");
    ab_interventions_free(found);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
    return 0;
}
