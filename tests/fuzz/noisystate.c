#include "fuzz.h"

#include <noisystate/noisystate.h>

static void
structure(ns_context *ctx, struct input input)
{
    ns_structure *read = NULL;

    if (accepted(ctx, ns_structure_load(ctx, as_file(input), &read)))
        require(ctx, ns_structure_edge_count(read) <= input.length * input.length,
                "edges come from the file, though a gate joins each input to each output");
    ns_structure_free(read);
}

static void
infer(ns_context *ctx, const ns_structure *wiring, const ns_data *values, size_t choice)
{
    size_t cells = ns_data_sample_count(values) * ns_data_gene_count(values);
    ns_options *options = NULL;
    ns_result *result = NULL;
    char *text = NULL;

    require(ctx, ns_options_new(ctx, &options) == NS_OK, "there is memory for options");
    ns_options_set_method(options, (ns_method)(choice % 3));
    ns_options_set_steady(options, choice % 5 == 0);
    ns_options_set_steps(options, 2);
    if (accepted(ctx, ns_infer(ctx, wiring, values, options, &result))) {
        const double *on = ns_result_probabilities(result);
        for (size_t i = 0; i < cells; i++)
            require(ctx, on[i] >= 0 && on[i] <= 1, "probabilities lie between 0 and 1");
        accepted(ctx, ns_result_text(ctx, result, (ns_output)(choice / 3 % 5), &text));
    }
    ns_text_free(text);
    ns_result_free(result);
    ns_options_free(options);
}

static void
data(ns_context *ctx, struct input input)
{
    static const char *const regulators[] = {"A", "B", "A"}, *const regulated[] = {"B", "A", "A"};
    ns_structure *wiring = NULL;
    ns_data *values = NULL;

    require(ctx, ns_structure_new(ctx, regulators, regulated, 3, &wiring) == NS_OK,
            "the structure builds");
    if (accepted(ctx, ns_data_load(ctx, as_file(input), wiring, &values)))
        infer(ctx, wiring, values, input.length);
    ns_data_free(values);
    ns_structure_free(wiring);
}

static void
data_alone(ns_context *ctx, struct input input)
{
    ns_data *values = NULL;

    if (accepted(ctx, ns_data_load(ctx, as_file(input), NULL, &values)))
        infer(ctx, NULL, values, input.length);
    ns_data_free(values);
}

const struct target targets[] = {
    {"structure", structure}, {"data", data}, {"data_alone", data_alone}, {NULL, NULL}};
