/* Scenarios that read, build and write models. */
#include "asyncbool.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

static ab_status
note_network(ab_context *ctx, struct trial *trial, const ab_network *network, ab_format format)
{
    OWNED(ab_bytes, bytes);

    BASE_TRY(ab_network_write(ctx, network, format, &bytes));
    note(trial, ab_bytes_data(bytes), ab_bytes_size(bytes));
    return AB_OK;
}

enum {
    MOST_VARIABLES = 64
};

static ab_status
load(ab_context *ctx, struct trial *trial, const char *path)
{
    OWNED(ab_network, network);
    OWNED(ab_wiring, wiring);

    BASE_TRY(ab_network_load(ctx, path, AB_FORMAT_AUTO, &network));
    BASE_TRY(ab_wiring_find(ctx, network, &wiring));
    for (size_t i = 0; i < ab_wiring_count(wiring); i++) {
        note_text(trial, ab_network_label(network, ab_wiring_source(wiring, i)));
        note_text(trial, ab_network_display_name(network, ab_wiring_target(wiring, i)));
        note_number(trial, ab_wiring_sign(wiring, i));
    }
    uint8_t outputs[MOST_VARIABLES] = {0};
    if (ab_network_variable_count(network) <= MOST_VARIABLES)
        BASE_TRY(ab_network_outputs(ctx, network, outputs));
    note_number(trial, outputs[0]);
    BASE_TRY(note_network(ctx, trial, network, AB_FORMAT_SBML));
    return note_network(ctx, trial, network, AB_FORMAT_SNAPSHOT);
}

ab_status
read_text_formats(ab_context *ctx, struct trial *trial)
{
    BASE_TRY(load(ctx, trial, input_path("model.bnet").text));
    BASE_TRY(load(ctx, trial, input_path("model.aeon").text));
    BASE_TRY(load(ctx, trial, input_path("model.sif").text));
    return load(ctx, trial, input_path("model.booleannet").text);
}

ab_status
read_maboss(ab_context *ctx, struct trial *trial)
{
    static const char model[] = "NODE a { logic = !a; rate_up = $k; }", config[] = "$k = 0.25;";
    OWNED(ab_network, network);
    OWNED(ab_network, paired);
    OWNED(ab_network, twice);

    BASE_TRY(load(ctx, trial, input_path("model.bnd").text));
    BASE_TRY(ab_network_load_maboss(ctx, input_path("model.bnd").text, input_path("model.cfg").text,
                                    &paired));
    BASE_TRY(note_network(ctx, trial, paired, AB_FORMAT_MABOSS_CONFIG));
    BASE_TRY(ab_network_load_maboss_configs(
        ctx, input_path("model.bnd").text,
        (const char *[]){input_path("model.cfg").text, input_path("model.cfg").text}, 2, &twice));
    BASE_TRY(note_network(ctx, trial, twice, AB_FORMAT_SNAPSHOT));
    BASE_TRY(ab_network_parse_maboss(ctx, model, strlen(model), config, strlen(config), &network));
    return note_network(ctx, trial, network, AB_FORMAT_MABOSS);
}

ab_status
read_sbml(ab_context *ctx, struct trial *trial)
{
    return load(ctx, trial, input_path("model.sbml").text);
}

ab_status
read_ginml(ab_context *ctx, struct trial *trial)
{
    return load(ctx, trial, input_path("regulatoryGraph.ginml").text);
}

ab_status
read_zginml(ab_context *ctx, struct trial *trial)
{
    return load(ctx, trial, getenv("ZGINML"));
}

ab_status
take_stored_classes(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_network, network);
    OWNED(ab_network, ordered);

    BASE_TRY(ab_network_load(ctx, getenv("ZGINML"), AB_FORMAT_AUTO, &network));
    BASE_TRY(ab_network_prioritize(ctx, network, (const char *[]){"@fast"}, 1, &ordered));
    return note_network(ctx, trial, ordered, AB_FORMAT_SNAPSHOT);
}

static ab_status
write_and_read(ab_context *ctx, struct trial *trial, const ab_network *network, ab_format format)
{
    OWNED(ab_bytes, bytes);
    OWNED(ab_network, copy);

    BASE_TRY(ab_network_write(ctx, network, format, &bytes));
    note(trial, ab_bytes_data(bytes), ab_bytes_size(bytes));
    BASE_TRY(
        ab_network_parse(ctx, ab_bytes_data(bytes), ab_bytes_size(bytes), AB_FORMAT_AUTO, &copy));
    note_number(trial, (double)ab_network_variable_count(copy));
    return AB_OK;
}

static ab_status
write_each_format(ab_context *ctx, struct trial *trial, const ab_network *network)
{
    static const char *const names[] = {"BNET", "sbml", "aeon", "maboss", "snapshot"};
    OWNED(ab_bytes, rules);
    ab_format format;

    for (size_t i = 0; i < BASE_LENGTH(names); i++) {
        BASE_TRY(ab_format_lookup(ctx, names[i], &format));
        BASE_TRY(write_and_read(ctx, trial, network, format));
    }
    BASE_TRY(ab_network_write_rules(ctx, network, &rules));
    note_text(trial, ab_bytes_data(rules));
    return AB_OK;
}

ab_status
write_formats(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_network, fixed);

    BASE_TRY(ab_network_fix(ctx, trial->given->levels.network, "west=0", &fixed));
    return write_each_format(ctx, trial, fixed);
}

ab_status
follow_priorities(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_network, ordered);
    OWNED(ab_dag, dag);
    OWNED(ab_graph, graph);
    OWNED(ab_operational, operational);

    BASE_TRY(ab_network_prioritize(ctx, trial->given->levels.network,
                                   (const char *[]){"p, f0/up", "east"}, 2, &ordered));
    note_number(trial, ab_network_priority(ordered, 0, AB_FLIP_UP));
    BASE_TRY(write_and_read(ctx, trial, ordered, AB_FORMAT_SNAPSHOT));
    BASE_TRY(ab_graph_build(ctx, ordered, &graph));
    BASE_TRY(ab_dag_build(ctx, graph, &dag));
    BASE_TRY(ab_operational_from_component(ctx, dag, 0, 1, &operational));
    return note_network(ctx, trial, ab_operational_network(operational), AB_FORMAT_SNAPSHOT);
}

ab_status
save_files(ab_context *ctx, struct trial *trial)
{
    static const char *const names[] = {"model.bnd", "model.xml"};

    for (size_t i = 0; i < BASE_LENGTH(names); i++) {
        struct test_path path = trial_path(trial, names[i]);
        BASE_TRY(ab_network_save(ctx, trial->given->levels.network, path.text, AB_FORMAT_AUTO));
        note_file(trial, path.text);
    }
    note_file(trial, trial_path(trial, "model.cfg").text);
    return AB_OK;
}

ab_status
refuse_models(ab_context *ctx, struct trial *trial)
{
    static const char *const texts[] = {"a, (b & c", "node abc { logic = abd; }",
                                        "<sbml><model></sbml>", "PK\3\4 and no more"};
    const ab_network *network = trial->given->small.network;
    ab_network *none;
    ab_start *start;
    size_t variable;

    for (size_t i = 0; i < BASE_LENGTH(texts); i++)
        BASE_TRY(note_refusal(
            ctx, trial, ab_network_parse(ctx, texts[i], strlen(texts[i]), AB_FORMAT_AUTO, &none)));
    BASE_TRY(note_refusal(ctx, trial, ab_network_load(ctx, "/absent", AB_FORMAT_AUTO, &none)));
    BASE_TRY(note_refusal(ctx, trial, ab_network_lookup(ctx, network, "wets", &variable)));
    return note_refusal(ctx, trial, ab_start_parse(ctx, network, "f0=1.5", &start));
}

ab_status
build_in_code(ab_context *ctx, struct trial *trial)
{
    static const uint8_t table[] = {0, 1, 1, 0, 1, 0, 0, 0};
    OWNED(ab_builder, builder);
    OWNED(ab_network, network);
    ab_expression parts[3], whole;

    BASE_TRY(ab_builder_new(ctx, &builder));
    BASE_TRY(ab_builder_add_variable(ctx, builder, "p", 3, "p53"));
    BASE_TRY(ab_builder_parse(ctx, builder, "p >= 2", &parts[0]));
    BASE_TRY(ab_builder_parse(ctx, builder, "\"an input\"", &parts[1]));
    BASE_TRY(ab_builder_combine(ctx, builder, AB_CONNECTIVE_XOR, parts, 2, &parts[2]));
    BASE_TRY(ab_builder_table(ctx, builder, parts, 3, table, &whole));
    BASE_TRY(ab_builder_set_target(ctx, builder, "p", 3, whole));
    BASE_TRY(ab_builder_set_rule(ctx, builder, "x", "maj(x, y, p = 1)"));
    BASE_TRY(ab_builder_add_rate(ctx, builder, "x", AB_FLIP_DOWN, parts[2], 0.5));
    BASE_TRY(ab_builder_finish(ctx, builder, &network));
    return note_network(ctx, trial, network, AB_FORMAT_SNAPSHOT);
}

static ab_status
note_start(ab_context *ctx, struct trial *trial, const ab_start *start)
{
    double results[8] = {0};

    BASE_TRY(
        ab_chain_absorb(ctx, trial->given->levels.chain, start, results + 2, results, results + 1));
    note(trial, results, sizeof results);
    return AB_OK;
}

ab_status
parse_settings(ab_context *ctx, struct trial *trial)
{
    const ab_network *levels = trial->given->levels.network;
    OWNED(ab_network, network);
    OWNED(ab_weights, weights);
    OWNED(ab_start, typed);
    OWNED(ab_start, independent);
    OWNED(ab_start, listed);

    BASE_TRY(ab_network_load(ctx, input_path("model.bnet").text, AB_FORMAT_BNET, &network));
    BASE_TRY(ab_weights_new(ctx, network, &weights));
    BASE_TRY(ab_weights_load(ctx, weights, input_path("weights.txt").text));
    BASE_TRY(ab_weights_parse(ctx, weights, "third: F, In/UP = 0.125"));
    BASE_TRY(ab_weights_set(ctx, weights, 1, AB_FLIP_DOWN, 2));
    for (size_t flip = 0; flip < 2 * ab_network_variable_count(network); flip++)
        note_number(trial, ab_weights_get(weights, flip / 2, (ab_flip)(flip % 2)));

    BASE_TRY(ab_start_parse(ctx, levels, "p53=1, west=0.25", &typed));
    BASE_TRY(note_start(ctx, trial, typed));
    BASE_TRY(
        ab_start_from_probabilities(ctx, levels, (double[]){0.5, 0.25, 0, 0, 1}, &independent));
    BASE_TRY(note_start(ctx, trial, independent));
    BASE_TRY(ab_start_from_patterns(ctx, levels, (const char *[]){"1*00*", "00*00"},
                                    (double[]){1, 3}, 2, &listed));
    return note_start(ctx, trial, listed);
}

/* No frame of a recursion is as small as the stack over this depth. */
enum {
    DEPTH = 20000
};

static ab_status
make_deepest(ab_context *ctx, ab_network **out)
{
    struct base_text text = {.ctx = ctx};

    base_puts(&text, "a, !b\nb, a\nx, ");
    for (int i = 0; i < DEPTH; i++)
        base_puts(&text, i % 2 ? "a & (" : "b | (");
    base_puts(&text, "x");
    for (int i = 0; i < DEPTH; i++)
        base_puts(&text, ")");
    ab_status status = text.status != AB_OK
                           ? text.status
                           : ab_network_parse(ctx, text.data, text.length, AB_FORMAT_BNET, out);
    base_free(text.data);
    return status;
}

ab_status
use_deepest_model(ab_context *ctx, struct trial *trial)
{
    OWNED(ab_network, network);
    OWNED(ab_wiring, wiring);
    OWNED(ab_options, options);
    OWNED(ab_operational, region);

    BASE_TRY(make_deepest(ctx, &network));
    BASE_TRY(write_each_format(ctx, trial, network));
    BASE_TRY(ab_wiring_find(ctx, network, &wiring));
    BASE_TRY(ab_operational_from_states(ctx, network, "a=0", 1, &region));
    BASE_TRY(ab_options_new(ctx, &options));
    ab_options_set_tolerance(options, 0.5);
    for (ab_engine engine = AB_ENGINE_EXPLICIT; engine <= AB_ENGINE_SAMPLING; engine++) {
        OWNED(ab_analysis, analysis);
        ab_options_set_engine(options, engine);
        BASE_TRY(ab_analyze(ctx, network, options, &analysis));
        note_text(trial, ab_analysis_pattern(analysis, 0));
    }
    return AB_OK;
}
