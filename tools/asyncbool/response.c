#include "commands.h"
#include "study.h"

CLI_OWNER(ab_switch)

enum {
    SHOWN_ATTRACTORS = 6
};

static const struct cli_option option_switch = {
    .name = "switch",
    .kind = CLI_TEXT,
    .value = "A=0",
    .help = "The sudden change",
    .repeatable = true,
    .required = true,
};

static const struct cli_option option_hold = {
    .name = "hold",
    .kind = CLI_FLAG,
    .help = "Keep the new values; otherwise those variables follow their rules again",
};

static const struct cli_option option_steps = {
    .name = "steps",
    .kind = CLI_COUNT,
    .value = "N",
    .help = "Look N flips after the switch (default: in the limit)",
};

struct response {
    const ab_switch *change;
    size_t attractors, width;
    double *probabilities, *overall, bound;
    char *patterns;
};

/* Over all the switched states, whatever their level. */
static void
average_levels(const struct response *response)
{
    const uint32_t *counts = ab_switch_state_counts(response->change);
    double states = 0;

    for (size_t row = 0; row < ab_switch_level_count(response->change); row++) {
        states += counts[row];
        for (size_t a = 0; a < response->attractors; a++)
            response->overall[a] +=
                counts[row] * response->probabilities[row * response->attractors + a];
    }
    for (size_t a = 0; a < response->attractors; a++)
        response->overall[a] /= states;
}

/* JSON has every attractor, in one list; people get a column for each of the most probable. */
static void
write_levels(struct cli_call *call, const struct response *response, struct ranking shown)
{
    struct out *out = call->out;
    bool list = out_format(out) == OUT_JSON;
    struct out_column *columns = cli_alloc(call, shown.listed + 3, sizeof *columns);
    double *values = cli_alloc(call, shown.listed + 1, sizeof *values);

    columns[0] = (struct out_column){"level", "Level", 0};
    columns[1] = (struct out_column){"states", "States", 0};
    columns[2] = (struct out_column){"probabilities", NULL, 0};
    for (size_t i = 0; i < shown.listed && !list; i++) {
        const char *pattern = response->patterns + shown.items[i].index * response->width;
        columns[2 + i] = (struct out_column){pattern, pattern, 0};
    }
    out_begin_table(out, "levels", "Probability of each attractor, by the level at the switch",
                    columns, 2 + (list ? 1 : shown.listed));
    for (size_t row = 0; row < ab_switch_level_count(response->change); row++) {
        out_count(out, ab_switch_levels(response->change)[row]);
        out_count(out, ab_switch_state_counts(response->change)[row]);
        for (size_t i = 0; i < shown.listed; i++)
            values[i] = response->probabilities[row * response->attractors + shown.items[i].index];
        study_probabilities(out, values, shown.listed, response->bound);
    }
    out_end_table(out);
}

static void
write_attractors(struct cli_call *call, const ab_network *network, const struct response *response,
                 struct ranking shown)
{
    static const struct out_column columns[] = {{"pattern", "Pattern", 0},
                                                {"probability", "From all levels", 0},
                                                {"active", "Active", OUT_JSON},
                                                {"oscillating", "Oscillating", OUT_JSON}};

    out_begin_table(call->out, "attractors", "Attractors", columns, CLI_LENGTH(columns));
    for (size_t i = 0; i < shown.listed; i++) {
        const char *pattern = response->patterns + shown.items[i].index * response->width;
        out_text(call->out, pattern);
        out_number(call->out, response->overall[shown.items[i].index]);
        report_names(call->out, network, pattern, '1');
        report_names(call->out, network, pattern, '*');
    }
    out_end_table(call->out);
    study_left_out(call, "attractors", shown.count, shown.listed);
}

static ab_status
run(struct cli_call *call)
{
    struct out *out = call->out;
    uint64_t steps = cli_count(call, &option_steps, AB_IN_THE_LIMIT);
    struct study study;
    ab_switch *change;

    CLI_TRY(study_dag(call, SCOPE_START, &study));
    CLI_TRY(cli_blame(call, &option_switch,
                      ab_switch_new(call->ctx, study.dag, cli_joined(call, &option_switch),
                                    cli_has(call, &option_hold), &change)));
    own_ab_switch(call, change);
    study.dag = ab_switch_dag(change);
    CLI_TRY(study_chain(call, &study));

    struct response response = {change, ab_dag_attractor_count(study.dag),
                                .width = ab_network_variable_count(study.network) + 1};
    response.probabilities =
        study_numbers(call, ab_switch_level_count(change) + 1, response.attractors);
    if (response.probabilities == NULL)
        return AB_ERR_NO_MEMORY;
    response.overall = response.probabilities + ab_switch_level_count(change) * response.attractors;
    CLI_TRY(ab_switch_respond(call->ctx, change, study.chain, steps, response.probabilities,
                              &response.bound));
    average_levels(&response);
    response.patterns = cli_alloc(call, response.attractors, response.width);
    for (size_t a = 0; a < response.attractors; a++)
        CLI_TRY(ab_dag_attractor_pattern(call->ctx, study.dag, a,
                                         response.patterns + a * response.width));

    bool for_people = out_format(out) == OUT_PLAIN;
    struct ranking shown = study_rank(call, response.overall, response.attractors, !for_people);
    if (for_people && !cli_has(call, &option_limit) && shown.listed > SHOWN_ATTRACTORS)
        shown.listed = SHOWN_ATTRACTORS;
    report_variables(out, study.network);
    report_chain(call);
    out_field(out, "steps", "Flips after the switch");
    if (steps == AB_IN_THE_LIMIT)
        out_null(out);
    else
        out_count(out, steps);
    study_bound(out, response.bound);
    write_levels(call, &response, shown);
    write_attractors(call, study.network, &response, shown);
    return AB_OK;
}

const struct cli_command command_response = {
    .name = "response",
    .operands = "MODEL",
    .summary = "Switch a variable at each stage, and see where the network then goes",
    .description =
        "For each level of the DAG, take the states that the switch would change, change them, and "
        "average the probability of each attractor from there. Higher levels come later, so this "
        "shows how the outcome depends on when the switch happens. With --start, or start values "
        "in the model's file, only the states "
        "that the start reaches count.",
    .options =
        CLI_OPTIONS(&option_switch, &option_hold, &option_steps, MODEL_OPTIONS, &option_start,
                    WEIGHT_OPTIONS, &option_chain, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Does the cell survive if TNF is withdrawn?", "apoptosis.bnet --switch TNF=0"},
        {"The same as Tournier and Chaves computed it",
         "apoptosis.bnet --switch TNF=0 --chain components --steps 50"},
        {"Inhibit a caspase from some moment on", "apoptosis.bnet --switch C3a=0 --hold"}),
    .run = run,
};
