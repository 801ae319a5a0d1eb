/* Scenarios that change a model or its start. */
#include "asyncbool.h"

#include <stdlib.h>
#include <string.h>

ab_status
use_stored_names(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_network, network);
    OWNED(ab_network, mutant);
    OWNED(ab_network, copy);
    OWNED(ab_bytes, bytes);
    OWNED(ab_start, start);
    OWNED(ab_options, options);
    OWNED(ab_screen, screen);
    ab_network *none;
    ab_result *result;

    BASE_TRY(ab_network_load(ctx, getenv("ZGINML"), AB_FORMAT_AUTO, &network));
    BASE_TRY(note_refusal(ctx, trial, ab_network_fix(ctx, network, "@leeky", &none)));
    BASE_TRY(ab_network_fix(ctx, network, "@leaky, @deaf, p=1..2", &mutant));
    BASE_TRY(ab_network_write(ctx, mutant, AB_FORMAT_SNAPSHOT, &bytes));
    BASE_TRY(
        ab_network_parse(ctx, ab_bytes_data(bytes), ab_bytes_size(bytes), AB_FORMAT_AUTO, &copy));
    BASE_TRY(ab_start_parse(ctx, copy, "@at rest, *=0", &start));
    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_start(options, start);
    ab_options_set_engine(options, AB_ENGINE_EXPLICIT);
    BASE_TRY(ab_options_add_phenotype(ctx, options, copy, NULL, "@at rest"));
    NOTE(ab_ask_analysis(ctx, copy, options, &result));
    BASE_TRY(ab_screen_new(ctx, network, options, &screen));
    BASE_TRY(ab_screen_add_stored(ctx, screen));
    note_text(trial, ab_screen_name(screen, 1));
    return AB_OK;
}

ab_status
set_parameters(ab_context *ctx, struct trial *trial)
{
    static const char model[] = "node a { logic = !a; rate_up = $k; }";
    OWNED(ab_network, loaded);
    OWNED(ab_network, parsed);
    OWNED(ab_network, edited);
    OWNED(ab_bytes, bytes);
    OWNED(ab_screen, screen);
    ab_network *none;

    BASE_TRY(ab_network_parse_maboss_with(ctx, model, strlen(model), NULL, 0, "k=2", &parsed));
    BASE_TRY(note_refusal(
        ctx, trial,
        ab_network_load_maboss_with(ctx, input_path("model.bnd").text, NULL, 0, "fats=1", &none)));
    BASE_TRY(ab_network_load_maboss_with(ctx, input_path("model.bnd").text, NULL, 0, "$fast=3",
                                         &loaded));
    BASE_TRY(ab_network_replace_rule(ctx, loaded, "B", "A | !D", &edited));
    BASE_TRY(ab_network_write(ctx, edited, AB_FORMAT_SNAPSHOT, &bytes));
    note(trial, ab_bytes_data(bytes), ab_bytes_size(bytes));
    return ab_screen_new(ctx, edited, NULL, &screen);
}

static ab_status
make_switched_clock(ab_context *ctx, ab_network **out)
{
    static const char model[] = "on, on\na, on & !a\nmark, mark | a";

    return ab_network_parse(ctx, model, strlen(model), AB_FORMAT_BNET, out);
}

ab_status
start_in_attractor(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_network, network);
    OWNED(ab_start, start);
    OWNED(ab_options, options);
    ab_result *result;

    BASE_TRY(make_switched_clock(ctx, &network));
    BASE_TRY(ab_start_from_attractor(ctx, network, NULL, "on=1", "mark=0", &start));
    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_start(options, start);
    ab_options_set_engine(options, AB_ENGINE_EXPLICIT);
    BASE_TRY(ab_options_set_grouping(ctx, options, "a,mark"));
    NOTE(ab_ask_course(ctx, network, options, (double[]){0.5}, 1, &result));
    return AB_OK;
}

ab_status
reprogram_cells(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_network, network);
    OWNED(ab_options, options);
    ab_result *result;

    BASE_TRY(make_switched_clock(ctx, &network));
    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_engine(options, AB_ENGINE_EXPLICIT);
    NOTE(ab_ask_reprogramming(ctx, network, options, NULL, 0, 0, &result));
    BASE_TRY(ab_options_add_phenotype(ctx, options, network, NULL, "mark"));
    NOTE(ab_ask_reprogramming(ctx, network, options, (const char *[]){"on=1"}, 1, 1, &result));
    return AB_OK;
}
