/* What was read from a model, and what an analysis of it would cost. */
#include "analysis/analysis.h"
#include "formats/ginsim_classes.h"
#include "network/priority.h"
#include "questions/ask.h"

#include <asyncbool/wiring.h>
#include <math.h>

static void
write_model(struct ab_writer *w, const ab_network *network)
{
    double tick = ab_network_time_tick(network);

    ab_begin_field(w, (struct ab_heading)AB_LIST("inputs", SPECIES));
    ab_begin_list(w);
    for (size_t s = 0; s < network->species_names.count; s++)
        if (ab_species_is_input(network, &network->species[s]))
            ab_put_number(w, network->species[s].first);
    ab_end_list(w);
    ab_field_flag(w, "has_rates", ab_network_has_rates(network));
    ab_field_flag(w, "has_start", ab_network_has_start(network));
    ab_field_number(w, "time_tick", tick > 0 ? tick : NAN);
    ab_field_number(w, "max_time", network->max_time > 0 ? network->max_time : NAN);
    ab_begin_field(w, (struct ab_heading)AB_LIST("declared_outputs", SPECIES));
    ab_begin_list(w);
    for (size_t s = 0; network->declared_outputs != NULL && s < network->species_names.count; s++)
        if (network->declared_outputs[s])
            ab_put_number(w, network->species[s].first);
    ab_end_list(w);
}

static void
write_stored(struct ab_writer *w, const struct ab_stored *stored)
{
    static const char *const kinds[] = {"state", "inputs", "mutant"};

    AB_BEGIN_TABLE(w, "stored", 0, AB_COLUMN("kind", TEXT), AB_COLUMN("name", TEXT),
                   AB_COLUMN("definition", TEXT));
    for (int kind = 0; kind < AB_STORED_KINDS; kind++) {
        for (size_t i = 0; i < stored->lists[kind].names.count; i++) {
            ab_put_text(w, kinds[kind]);
            ab_put_text(w, stored->lists[kind].names.names[i]);
            ab_put_text(w, stored->lists[kind].definitions[i]);
        }
    }
}

static ab_status
write_cost(ab_context *ctx, struct ab_answer *answer)
{
    static const char *const engines[] = {"auto", "explicit", "reached", "sampling"};
    const ab_network *network = answer->request->network;
    struct ab_writer *w = &answer->writer;
    double components, probabilities, limit = (double)ab_context_memory_limit(ctx);
    size_t size = network->variable_count / 3 + 2;
    ab_engine engine;
    bool reduced;
    char *states;

    BASE_TRY(AB_SCRATCH(ctx, answer, states, size));
    BASE_TRY(ab_count_states(ctx, network, states, size));
    BASE_TRY(ab_explicit_memory(ctx, network, AB_GOAL_COMPONENTS, &components));
    BASE_TRY(ab_explicit_memory(ctx, network, AB_GOAL_PROBABILITIES, &probabilities));
    BASE_TRY(ab_analysis_forecast(ctx, answer->request, &engine, &reduced));
    ab_begin_field(w, (struct ab_heading)AB_COLUMN("states", COUNT));
    ab_put_digits(w, states);
    ab_field_number(w, "components_bytes", components);
    ab_field_number(w, "analyze_bytes", probabilities);
    ab_field_number(w, "memory_limit", limit);
    ab_field_flag(w, "fits", probabilities <= limit);
    ab_field_text(w, "engine", reduced ? "reduced" : engines[engine]);
    return AB_OK;
}

static void
write_regulations(struct ab_writer *w, const ab_wiring *wiring, bool idle)
{
    AB_BEGIN_TABLE(w, idle ? "idle_regulators" : "interactions", 0, AB_COLUMN("source", SPECIES),
                   AB_COLUMN("target", SPECIES), AB_COLUMN(idle ? NULL : "sign", TEXT));
    for (size_t i = 0; i < ab_wiring_count(wiring); i++) {
        if ((ab_wiring_sign(wiring, i) == AB_SIGN_NONE) != idle)
            continue;
        ab_put_number(w, (double)ab_wiring_source(wiring, i));
        ab_put_number(w, (double)ab_wiring_target(wiring, i));
        if (!idle)
            ab_put_text(w, ab_sign_name(ab_wiring_sign(wiring, i)));
    }
}

static void
write_species(struct ab_writer *w, const ab_network *network)
{
    AB_BEGIN_TABLE(w, "species", network->species_names.count, AB_COLUMN("name", TEXT),
                   AB_COLUMN("display_name", TEXT), AB_COLUMN("max_level", COUNT),
                   AB_COLUMN("input", FLAG), AB_COLUMN("fixed", COUNT));
    for (size_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        int level = 0;

        for (uint32_t k = 0; k < species->max_level; k++)
            level += network->variables[species->first + k].fixed;
        ab_put_text(w, network->species_names.names[s]);
        ab_put_text(w, ab_network_display_name(network, species->first));
        ab_put_number(w, species->max_level);
        ab_put_number(w, ab_species_is_input(network, species));
        ab_put_number(w, level >= 0 ? (double)level : NAN);
    }
}

/* A row for each variable that has a flip in a class. */
static void
write_classes(struct ab_writer *w, const ab_network *given)
{
    AB_BEGIN_TABLE(w, "priorities", 0, AB_COLUMN("variable", VARIABLE), AB_COLUMN("up", COUNT),
                   AB_COLUMN("down", COUNT));
    for (uint32_t v = 0; v < given->variable_count; v++) {
        const uint32_t *classes = given->variables[v].classes;

        if (classes[0] == 0 && classes[1] == 0)
            continue;
        ab_put_number(w, v);
        for (int value = 0; value < 2; value++)
            ab_put_number(w, classes[value] > 0 ? (double)classes[value] : NAN);
    }
}

/* Settings that cannot be read are no reason to say nothing of the model. */
static ab_status
write_stored_priorities(ab_context *ctx, struct ab_writer *w, const ab_network *network)
{
    struct base_names names = {0};
    ab_status status = ab_stored_priorities(ctx, network, &names);

    if (status == AB_OK && names.count > 0)
        ab_field_texts(w, "stored_priorities", (const char *const *)names.names, names.count);
    base_names_clear(&names);
    return status == AB_ERR_SYNTAX ? base_warn(ctx, "%s", ctx->error) : status;
}

static ab_status
write_info(ab_context *ctx, struct ab_answer *answer)
{
    ab_network view;
    const ab_network *network = ab_network_without_priorities(answer->request->network, &view);
    struct ab_writer *w = &answer->writer;
    ab_wiring *wiring;

    write_model(w, network);
    BASE_TRY(write_stored_priorities(ctx, w, network));
    BASE_TRY(write_cost(ctx, answer));
    BASE_TRY(ab_wiring_find(ctx, network, &wiring));
    ab_field_method(w, "rules", true, AB_OK);
    write_regulations(w, wiring, false);
    write_regulations(w, wiring, true);
    write_species(w, network);
    write_stored(w, &network->stored);
    if (ab_has_priorities(answer->request->network))
        write_classes(w, network);
    ab_wiring_free(wiring);
    return AB_OK;
}

ab_status
ab_ask_info(ab_context *ctx, const ab_network *network, const ab_options *options, ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask_directly(ctx, network, options, NULL, write_info, NULL, out);
}
