#include "commands.h"
#include "study.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

static const struct cli_option option_group = {
    .name = "group-by",
    .kind = CLI_TEXT,
    .value = "A,B",
    .help = "Also sum the probabilities of attractors that agree on these variables",
    .repeatable = true,
};

/* An exact result has no intervals to show. */
static unsigned
interval_hidden(const ab_analysis *analysis)
{
    return ab_analysis_is_exact(analysis) ? OUT_PLAIN | OUT_JSON | OUT_CSV : 0;
}

static unsigned
hidden_if_unknown(const ab_analysis *analysis, ab_attractor_figure figure)
{
    for (size_t i = 0; i < ab_analysis_listed(analysis); i++)
        if (!isnan(ab_analysis_attractor_figure(analysis, i, figure)))
            return 0;
    return OUT_PLAIN;
}

static void
write_attractors(struct cli_call *call, const ab_network *network, const ab_analysis *analysis)
{
    const struct out_column columns[] = {
        {"pattern", "Pattern", 0},
        {"states", "States", 0},
        {"weak_basin", "Weak basin", hidden_if_unknown(analysis, AB_ATTRACTOR_WEAK_BASIN)},
        {"strong_basin", "Strong basin", hidden_if_unknown(analysis, AB_ATTRACTOR_STRONG_BASIN)},
        {"probability", "Probability", 0},
        {"lower", "From", interval_hidden(analysis)},
        {"upper", "To", interval_hidden(analysis)},
        {"active", "Active", OUT_JSON},
        {"oscillating", "Oscillating", OUT_JSON},
    };
    struct out *out = call->out;
    struct report_digits digits = report_digits_new(call, network);
    uint64_t listed = report_limit(call);

    if (listed > ab_analysis_listed(analysis))
        listed = ab_analysis_listed(analysis);
    out_begin_table(out, "attractors", "Attractors, the most probable first", columns,
                    CLI_LENGTH(columns));
    for (size_t i = 0; i < listed; i++) {
        const char *pattern = ab_analysis_pattern(analysis, i);
        out_text(out, pattern);
        for (ab_attractor_figure k = AB_ATTRACTOR_STATES; k <= AB_ATTRACTOR_STRONG_BASIN; k++)
            out_digits(out, report_attractor_count(digits, analysis, i, k));
        for (ab_attractor_figure k = AB_ATTRACTOR_PROBABILITY; k <= AB_ATTRACTOR_UPPER; k++)
            out_number(out, ab_analysis_attractor_figure(analysis, i, k));
        report_names(out, network, pattern, '1');
        report_names(out, network, pattern, '*');
    }
    out_end_table(out);

    const char *total = report_count(digits, analysis, AB_FIGURE_ATTRACTORS);
    if (total[0] != '\0') {
        report_left_out(call, "attractors_left_out", "attractors", total, listed);
        return;
    }
    out_field(out, "attractors_left_out", NULL);
    out_null(out);
    out_remark(out, "Listed: %zu of the %zu attractors that trajectories met; there may be others.",
               (size_t)listed, ab_analysis_listed(analysis));
}

static void
write_grouping(struct out *out, const ab_network *network, const char *pattern)
{
    out_field(out, "grouped_by", "Grouped by");
    out_begin_list(out, " ");
    for (size_t v = 0; pattern[v] != '\0'; v += ab_network_max_level(network, v))
        if (pattern[v] != '-')
            out_text(out, report_species(out, network, v));
    out_end_list(out);
}

static void
write_groups(struct cli_call *call, const ab_network *network, const ab_analysis *analysis)
{
    const struct out_column columns[] = {
        {"pattern", NULL, 0},
        {"probability", "Probability", 0},
        {"lower", "From", interval_hidden(analysis)},
        {"upper", "To", interval_hidden(analysis)},
        {"active", "Active", OUT_JSON},
        {"oscillating", "Oscillating", OUT_JSON},
    };
    struct out *out = call->out;
    size_t count = ab_analysis_group_count(analysis), listed = 0;
    char *shown = cli_alloc(call, ab_network_variable_count(network) + 1, 1), total[32];

    write_grouping(out, network, ab_analysis_group_pattern(analysis, 0));
    out_begin_table(out, "groups", "Groups of attractors, the most probable first", columns,
                    CLI_LENGTH(columns));
    for (; listed < count && listed < report_limit(call); listed++) {
        const char *pattern = ab_analysis_group_pattern(analysis, listed);
        for (size_t v = 0; pattern[v] != '\0'; v++)
            shown[v] = (char)(pattern[v] == '-' ? '0' : pattern[v]);
        out_text(out, pattern);
        for (ab_attractor_figure k = AB_ATTRACTOR_PROBABILITY; k <= AB_ATTRACTOR_UPPER; k++)
            out_number(out, ab_analysis_group_figure(analysis, listed, k));
        report_names(out, network, shown, '1');
        report_names(out, network, shown, '*');
    }
    out_end_table(out);
    snprintf(total, sizeof total, "%zu", count);
    report_left_out(call, "groups_left_out", "groups", total, listed);
}

static void
write_phenotypes(struct out *out, const struct phenotypes *phenotypes, const ab_analysis *analysis)
{
    const struct out_column columns[] = {
        {"name", "Phenotype", 0},
        {"probability", "Probability", 0},
        {"lower", "From", interval_hidden(analysis) & OUT_PLAIN},
        {"upper", "To", interval_hidden(analysis) & OUT_PLAIN},
    };

    out_begin_table(out, "phenotypes", "Phenotypes, in the long run", columns, CLI_LENGTH(columns));
    for (size_t i = 0; i < phenotypes->count; i++) {
        out_text(out, phenotypes->names[i]);
        for (ab_attractor_figure k = AB_ATTRACTOR_PROBABILITY; k <= AB_ATTRACTOR_UPPER; k++)
            out_number(out, ab_analysis_phenotype_figure(analysis, i, k));
    }
    out_end_table(out);
}

static void
write_method(struct cli_call *call, const ab_analysis *analysis)
{
    struct out *out = call->out;
    double trajectories = ab_analysis_figure(analysis, AB_FIGURE_TRAJECTORIES);
    double unfinished = ab_analysis_figure(analysis, AB_FIGURE_UNFINISHED);
    double bound = ab_analysis_figure(analysis, AB_FIGURE_ERROR_BOUND);
    bool partial = ab_analysis_status(analysis) != AB_OK;
    double steps = ab_analysis_figure(analysis, AB_FIGURE_EXPECTED_STEPS);
    double least_steps = ab_analysis_figure(analysis, AB_FIGURE_STEPS_LOWER);

    out_field(out, "expected_steps", "Expected flips to an attractor");
    out_number(out, steps);
    out_field(out, "expected_steps_error",
              trajectories > 0 && !isnan(steps) ? "  sampled, give or take" : NULL);
    out_number(out, ab_analysis_figure(analysis, AB_FIGURE_STEPS_ERROR));
    out_field(out, "expected_steps_lower", isnan(steps) && least_steps > 0 ? "  at least" : NULL);
    out_number(out, least_steps);
    report_chain(call);
    out_field(out, "method", "Method");
    out_text(out, ab_analysis_method(analysis));
    out_field(out, "exact", NULL);
    out_flag(out, ab_analysis_is_exact(analysis));
    out_field(out, "partial", partial ? "Partial" : NULL);
    out_flag(out, partial);
    if (ab_analysis_is_exact(analysis)) {
        study_bound(out, bound);
    } else {
        report_sample(out, trajectories, bound);
        out_field(out, "unfinished", unfinished > 0 ? "Unfinished trajectories" : NULL);
        out_count(out, (uint64_t)unfinished);
    }
    if (strcmp(ab_analysis_method(analysis), "reached") == 0)
        out_remark(out, "The counts are of the states that the start reaches.");
}

static ab_status
run(struct cli_call *call)
{
    ab_network *network;
    ab_options *options;
    ab_analysis *analysis;
    struct phenotypes phenotypes;

    CLI_TRY(model_load(call, &network));
    CLI_TRY(model_options(call, network, &options));
    CLI_TRY(study_phenotypes(call, network, &phenotypes));
    CLI_TRY(ab_options_set_phenotypes(call->ctx, options, phenotypes.conditions, phenotypes.count));
    CLI_TRY(ab_options_set_grouping(call->ctx, options, cli_joined(call, &option_group)));
    ab_options_set_list_limit(options, cli_has(call, &option_limit) ? report_limit(call) : 0);
    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    CLI_TRY(ab_analyze(call->ctx, network, options, &analysis));
    own_ab_analysis(call, analysis);

    report_structure(call, network, analysis);
    write_method(call, analysis);
    write_attractors(call, network, analysis);
    if (ab_analysis_group_count(analysis) > 0)
        write_groups(call, network, analysis);
    if (phenotypes.count > 0)
        write_phenotypes(call->out, &phenotypes, analysis);

    ab_status status = ab_analysis_status(analysis);
    if (status == AB_ERR_TIME_LIMIT || status == AB_ERR_NO_MEMORY)
        return cli_fail(call, "the result is partial; raise %s, or fix some variables",
                        status == AB_ERR_TIME_LIMIT ? "--time-limit" : "--memory");
    return AB_OK;
}

const struct cli_command command_analyze = {
    .name = "analyze",
    .operands = "MODEL",
    .summary = "Find the attractors, their basins and their probabilities",
    .description =
        "Find where the network can end up (its attractors), from how many states (their basins), "
        "how likely each end is, and how many flips it takes to get there.\n\n"
        "A pattern has a digit for each variable, in the order listed; * marks one that "
        "oscillates. The weak basin can reach the attractor; the strong basin can reach no "
        "other.\n\n"
        "The answer is exact up to 28 variables, and beyond if the start reaches few states. "
        "Otherwise the attractors are still exact, and the probabilities come from a sample, with "
        "95% intervals.",
    .options =
        CLI_OPTIONS(MODEL_OPTIONS, &option_start, WEIGHT_OPTIONS, &option_chain, &option_phenotype,
                    &option_group, ENGINE_OPTIONS, &option_limit, CLI_OUTPUT_OPTIONS),
    .examples = CLI_EXAMPLES(
        {"Where does the network end up, and how often?", "apoptosis.bnet"},
        {"Knock out IAP, with TNF absent", "apoptosis.bnet --fix IAP=0,TNF=0"},
        {"Start with C3a on in a tenth of the cells", "apoptosis.bnet --start C3a=0.1 --json"},
        {"Estimate by sampling, as for a large network",
         "apoptosis.bnet --engine sampling --group-by C3a"}),
    .run = run,
};
