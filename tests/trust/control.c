/* Scenarios of the searches for interventions. */
#include "asyncbool.h"

#include <string.h>

/* Only decision diagrams show that two independent clocks are at times both off. */
ab_status
control_oscillations(ab_context *ctx, struct trial *trial)
{
    static const char text[] = "a, (!a & fuel) | (a & !fuel & b)\nb, !b\nfuel, fuel\n";
    OWNED(ab_network, network);
    OWNED(ab_options, options);
    ab_result *result;

    BASE_TRY(ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, &network));
    BASE_TRY(ab_options_new(ctx, &options));
    BASE_TRY(ab_options_set_phenotypes(ctx, options, (const char *[]){"a | b | !fuel"}, 1));
    for (int oscillating = 0; oscillating < 2; oscillating++) {
        ab_options_set_oscillating(options, oscillating);
        NOTE(ab_ask_interventions(ctx, network, options, (const char *[]){"a", "fuel"}, 2,
                                  AB_PERTURB_BOTH, 2, &result));
    }
    return AB_OK;
}
