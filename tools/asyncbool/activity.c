#include "commands.h"
#include "study.h"

struct activity {
    struct phenotypes phenotypes;
    size_t count; /* of variables and phenotypes */
    double *probabilities, *rows, *overall, bound;
};

static ab_status
write_attractors(struct cli_call *call, const struct study *study, const struct activity *activity)
{
    static const struct out_column leading[] = {
        {"pattern", "Pattern", 0}, {"states", "States", 0}, {"probability", "Probability", 0}};
    struct ranking ranking =
        study_rank(call, activity->probabilities, ab_dag_attractor_count(study->dag), false);

    study_begin_table(call, study->network, &activity->phenotypes, "attractors",
                      "Share of time on, in each attractor", leading, CLI_LENGTH(leading));
    for (size_t i = 0; i < ranking.listed; i++) {
        uint32_t attractor = ranking.items[i].index;
        CLI_TRY(ab_dag_attractor_pattern(call->ctx, study->dag, attractor, study->pattern));
        out_text(call->out, study->pattern);
        out_count(call->out, ab_dag_attractor_size(study->dag, attractor));
        out_number(call->out, activity->probabilities[attractor]);
        study_row(call->out, study->network, &activity->phenotypes,
                  activity->rows + attractor * activity->count, activity->bound);
    }
    out_end_table(call->out);
    study_left_out(call, "attractors", ranking.count, ranking.listed);
    return AB_OK;
}

static ab_status
run(struct cli_call *call)
{
    struct study study;
    struct activity activity;
    double steps, bound;

    CLI_TRY(study_begin(call, SCOPE_ENOUGH, &study));
    CLI_TRY(study_phenotypes(call, study.network, &activity.phenotypes));
    size_t attractors = ab_dag_attractor_count(study.dag);
    activity.count = ab_network_variable_count(study.network) + activity.phenotypes.count;
    if ((activity.rows = study_numbers(call, attractors, activity.count)) == NULL)
        return AB_ERR_NO_MEMORY;
    activity.overall = cli_alloc(call, activity.count, sizeof(double));
    activity.probabilities = cli_alloc(call, attractors, sizeof(double));
    CLI_TRY(ab_chain_activities(call->ctx, study.chain, activity.phenotypes.conditions,
                                activity.phenotypes.count, activity.rows, &activity.bound));
    CLI_TRY(ab_chain_absorb(call->ctx, study.chain, study.start, activity.probabilities, &steps,
                            &bound));
    activity.bound += bound;
    for (size_t a = 0; a < attractors; a++)
        for (size_t i = 0; i < activity.count; i++)
            activity.overall[i] +=
                activity.probabilities[a] * activity.rows[a * activity.count + i];

    report_variables(call->out, study.network);
    study_phenotype_names(call->out, &activity.phenotypes);
    study_bound(call->out, activity.bound);
    CLI_TRY(write_attractors(call, &study, &activity));
    study_begin_table(call, study.network, &activity.phenotypes, "overall",
                      "In the long run, over all attractors", NULL, 0);
    study_row(call->out, study.network, &activity.phenotypes, activity.overall, activity.bound);
    out_end_table(call->out);
    return AB_OK;
}

const struct cli_command command_activity = {
    .name = "activity",
    .operands = "MODEL",
    .summary = "Find for what share of time each variable is on in each attractor",
    .description =
        "Give the share of time for which each variable is on, and each "
        "phenotype holds, in each attractor that the start reaches and over all of them.",
    .options = CLI_OPTIONS(MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS, &option_phenotype,
                           &option_limit, CLI_OUTPUT_OPTIONS),
    .examples =
        CLI_EXAMPLES({"How active is NF-kB while it oscillates?", "apoptosis.bnet --fix TNF=1"},
                     {"How often is it free of its inhibitor?",
                      "apoptosis.bnet --phenotype 'free=NFkB & !IkB'"}),
    .run = run,
};
