#include "commands.h"
#include "report.h"

#include <stdio.h>
#include <string.h>

CLI_OWNER(ab_wiring)

static bool
is_input(const ab_network *network, size_t first)
{
    for (size_t k = 0; k < ab_network_max_level(network, first); k++)
        if (!ab_network_is_input(network, first + k))
            return false;
    return true;
}

static void
write_summary(struct cli_call *call, const ab_network *network, const char *states)
{
    struct out *out = call->out;

    report_variables(out, network);
    out_field(out, "inputs", "Inputs");
    out_begin_list(out, ", ");
    for (size_t v = 0; v < ab_network_variable_count(network);
         v += ab_network_max_level(network, v))
        if (is_input(network, v))
            out_text(out, report_species(out, network, v));
    out_end_list(out);
    out_field(out, "has_rates", "Rates in the file");
    out_flag(out, ab_network_has_rates(network));
    out_field(out, "has_start", "Start values in the file");
    out_flag(out, ab_network_has_start(network));
    out_field(out, "time_tick", "Discrete time, with a tick of");
    if (ab_network_time_tick(network) > 0)
        out_number(out, ab_network_time_tick(network));
    else
        out_null(out);
    out_field(out, "states", "States");
    out_digits(out, states);
}

static void
write_bytes(struct out *out, const char *key, const char *label, double bytes)
{
    static const char units[][6] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    char text[64] = "too many states";
    size_t unit = 0;

    out_field(out, key, label);
    if (out_format(out) != OUT_PLAIN) {
        out_number(out, bytes);
        return;
    }
    for (; bytes >= 1000 && unit < CLI_LENGTH(units); unit++)
        bytes /= 1024;
    if (unit < CLI_LENGTH(units))
        snprintf(text, sizeof text, "%.3g %s", bytes, units[unit]);
    out_text(out, text);
}

static void
write_cost(struct cli_call *call, double components, double probabilities, ab_engine engine)
{
    static const char *const plans[][2] = {
        [AB_ENGINE_EXPLICIT] = {"explicit", "enumerate all states"},
        [AB_ENGINE_REACHED] = {"reached",
                               "enumerate what the start reaches, or sample if that is too much"},
        [AB_ENGINE_SAMPLING] = {"sampling",
                                "find the attractors symbolically, and sample trajectories"},
    };
    double limit = (double)ab_context_memory_limit(call->ctx);

    write_bytes(call->out, "components_bytes", "Memory to enumerate components", components);
    write_bytes(call->out, "analyze_bytes", "Memory to enumerate probabilities", probabilities);
    write_bytes(call->out, "memory_limit", "Memory limit", limit);
    out_field(call->out, "fits", "Enumeration fits");
    out_flag(call->out, probabilities <= limit);
    out_field(call->out, "engine", "By default, analyze will");
    out_text(call->out, plans[engine][out_format(call->out) == OUT_PLAIN]);
}

/* A variable is described only where its name does not say it all. */
static void
write_species(struct out *out, const ab_network *network)
{
    static const struct out_column columns[] = {
        {"name", "Name", 0},
        {"display_name", "Display name", 0},
        {"max_level", "Highest level", 0},
        {"input", "Input", 0},
        {"fixed", "Fixed at", 0},
    };
    size_t count = ab_network_variable_count(network);
    bool plain = true;

    for (size_t v = 0; v < count; v++)
        plain &=
            ab_network_threshold(network, v) == 0 && ab_network_fixed_value(network, v) < 0 &&
            strcmp(ab_network_display_name(network, v), ab_network_species_name(network, v)) == 0;
    out_begin_table(out, "species", plain ? NULL : "Variables as the model has them", columns,
                    CLI_LENGTH(columns));
    for (size_t v = 0; v < count; v += ab_network_max_level(network, v)) {
        int level = 0;
        for (size_t k = 0; k < ab_network_max_level(network, v); k++)
            level += ab_network_fixed_value(network, v + k);
        out_text(out, ab_network_species_name(network, v));
        out_text(out, ab_network_display_name(network, v));
        out_count(out, ab_network_max_level(network, v));
        out_flag(out, is_input(network, v));
        if (level >= 0)
            out_count(out, (uint64_t)level);
        else
            out_null(out);
    }
    out_end_table(out);
}

static void
write_wires(struct out *out, const ab_network *network, const ab_wiring *wiring, bool idle)
{
    static const char signs[][8] = {"", "+", "-", "+-", "rate", "unknown"};
    static const struct out_column columns[] = {
        {"source", "Regulator", 0}, {"target", "Target", 0}, {"sign", "Sign", 0}};
    const char *title = NULL;

    for (size_t i = 0; i < ab_wiring_count(wiring); i++)
        if ((ab_wiring_sign(wiring, i) == AB_SIGN_NONE) == idle)
            title = idle ? "Regulators that are declared but have no effect" : "Interactions";
    out_begin_table(out, idle ? "idle_regulators" : "interactions", title, columns, idle ? 2 : 3);
    for (size_t i = 0; i < ab_wiring_count(wiring); i++) {
        if ((ab_wiring_sign(wiring, i) == AB_SIGN_NONE) != idle)
            continue;
        out_text(out, report_species(out, network, ab_wiring_source(wiring, i)));
        out_text(out, report_species(out, network, ab_wiring_target(wiring, i)));
        if (!idle)
            out_text(out, signs[ab_wiring_sign(wiring, i)]);
    }
    out_end_table(out);
}

static ab_status
run(struct cli_call *call)
{
    ab_network *network;
    ab_wiring *wiring;
    ab_engine engine;
    double components, probabilities;

    CLI_TRY(model_load(call, &network));
    CLI_TRY(ab_wiring_find(call->ctx, network, &wiring));
    own_ab_wiring(call, wiring);
    CLI_TRY(ab_explicit_memory(call->ctx, network, AB_GOAL_COMPONENTS, &components));
    CLI_TRY(ab_explicit_memory(call->ctx, network, AB_GOAL_PROBABILITIES, &probabilities));
    CLI_TRY(ab_default_engine(call->ctx, network, &engine));
    struct report_digits states = report_digits_new(call, network);
    CLI_TRY(ab_count_states(call->ctx, network, states.text, states.size));

    write_summary(call, network, states.text);
    write_cost(call, components, probabilities, engine);
    write_wires(call->out, network, wiring, false);
    write_wires(call->out, network, wiring, true);
    write_species(call->out, network);
    return AB_OK;
}

const struct cli_command command_info = {
    .name = "info",
    .operands = "MODEL",
    .summary = "Show the variables, inputs and signed interactions, and an analysis's cost",
    .description =
        "Show what was read from a model: its variables and inputs, who regulates whom, and how "
        "much memory it would take to enumerate its states.\n\n"
        "Signs come from the rules, not from arrows in the file: + activates, - inhibits, +- does "
        "either, depending on the state, and rate changes only a rate. Regulators that the file "
        "lists or mentions, but that never matter, are listed apart.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, CLI_OUTPUT_OPTIONS),
    .examples =
        CLI_EXAMPLES({"Was the model read as I meant it?", "apoptosis.bnet"},
                     {"The interactions left without TNF", "apoptosis.bnet --fix TNF=0 --csv"}),
    .run = run,
};
