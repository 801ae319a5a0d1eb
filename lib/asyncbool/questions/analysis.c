/* An analysis, as tables. */
#include "analysis/analysis.h"

#include "questions/ask.h"

#define ESTIMATE_COLUMNS                                                                           \
    AB_COLUMN("probability", NUMBER), AB_COLUMN("lower", NUMBER), AB_COLUMN("upper", NUMBER)

static const struct ab_heading figures[] = {
    [AB_FIGURE_STATES] = AB_COLUMN("states", COUNT),
    [AB_FIGURE_TRANSITIONS] = AB_COLUMN("transitions", COUNT),
    [AB_FIGURE_COMPONENTS] = AB_COLUMN("components", COUNT),
    [AB_FIGURE_LARGEST_COMPONENT] = AB_COLUMN("largest_component", COUNT),
    [AB_FIGURE_LEVELS] = AB_COLUMN("levels", COUNT),
    [AB_FIGURE_ATTRACTORS] = AB_COLUMN("attractor_count", COUNT),
    [AB_FIGURE_EXPECTED_STEPS] = AB_COLUMN("expected_steps", NUMBER),
    [AB_FIGURE_ERROR_BOUND] = AB_COLUMN("error_bound", NUMBER),
    [AB_FIGURE_STEPS_ERROR] = AB_COLUMN("expected_steps_error", NUMBER),
    [AB_FIGURE_TRAJECTORIES] = AB_COLUMN("trajectories", COUNT),
    [AB_FIGURE_UNFINISHED] = AB_COLUMN("unfinished", COUNT),
    [AB_FIGURE_STEPS_LOWER] = AB_COLUMN("expected_steps_lower", NUMBER),
};

static void
write_figure(struct ab_writer *w, const ab_analysis *found, ab_figure figure)
{
    ab_begin_field(w, figures[figure]);
    ab_put_count(w, found->figures[figure], found->digits[figure]);
}

static void
put_estimate(struct ab_writer *w, struct ab_estimate estimate)
{
    ab_put_number(w, estimate.value);
    ab_put_number(w, estimate.lower);
    ab_put_number(w, estimate.upper);
}

static void
write_attractors(struct ab_answer *answer, const ab_analysis *found)
{
    size_t listed = ab_rows_listed(&answer->request->options, found->listed_count);
    struct ab_writer *w = &answer->writer;

    AB_BEGIN_TABLE(w, "attractors", listed, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("states", COUNT), AB_COLUMN("weak_basin", COUNT),
                   AB_COLUMN("strong_basin", COUNT), ESTIMATE_COLUMNS);
    for (size_t i = 0; i < listed && w->status == AB_OK; i++) {
        const struct ab_listed *row = &found->listed[i];
        ab_put_text(w, row->pattern);
        for (int k = 0; k < AB_ATTRACTOR_COUNTS; k++)
            ab_put_count(w, row->counts[k], row->digits != NULL ? row->digits[k] : NULL);
        put_estimate(w, row->probability);
    }
    ab_field_left_out(w, "attractors_left_out", found->figures[AB_FIGURE_ATTRACTORS],
                      found->digits[AB_FIGURE_ATTRACTORS], listed);
}

static void
write_groups(struct ab_answer *answer, const ab_analysis *found)
{
    const ab_network *network = answer->request->network;
    size_t count = found->group_patterns.count;
    size_t listed = ab_rows_listed(&answer->request->options, count);
    struct ab_writer *w = &answer->writer;

    ab_begin_field(w, (struct ab_heading)AB_LIST("grouped_by", SPECIES));
    ab_begin_list(w);
    for (size_t s = 0; s < network->species_names.count; s++)
        if (found->groups[0].pattern[network->species[s].first] != '-')
            ab_put_number(w, network->species[s].first);
    ab_end_list(w);
    AB_BEGIN_TABLE(w, "groups", listed, AB_COLUMN("pattern", PATTERN), ESTIMATE_COLUMNS,
                   AB_COLUMN("values", TEXT));
    for (size_t i = 0; i < listed && w->status == AB_OK; i++) {
        ab_put_text(w, found->groups[i].pattern);
        put_estimate(w, found->groups[i].probability);
        ab_put_text(w, ab_grouped_values(found->groups[i].pattern, answer->pattern));
    }
    ab_field_left_out(w, "groups_left_out", (double)count, NULL, listed);
}

static void
write_phenotypes(struct ab_answer *answer, const ab_analysis *found)
{
    struct ab_writer *w = &answer->writer;

    AB_BEGIN_TABLE(w, "phenotypes", found->phenotype_count, AB_COLUMN("name", TEXT),
                   ESTIMATE_COLUMNS);
    for (size_t i = 0; i < found->phenotype_count; i++) {
        ab_put_text(w, answer->request->options.phenotype_names[i]);
        put_estimate(w, found->phenotypes[i]);
    }
}

static void
write_findings(struct ab_answer *answer, const ab_analysis *found)
{
    const ab_options *options = &answer->request->options;
    struct ab_writer *w = &answer->writer;

    for (ab_figure figure = AB_FIGURE_STATES; figure <= AB_FIGURE_ATTRACTORS; figure++)
        write_figure(w, found, figure);
    if (options->goal == AB_GOAL_COMPONENTS) {
        ab_field_method(w, found->method, found->exact, found->status);
        return;
    }
    write_figure(w, found, AB_FIGURE_EXPECTED_STEPS);
    write_figure(w, found, AB_FIGURE_STEPS_ERROR);
    write_figure(w, found, AB_FIGURE_STEPS_LOWER);
    ab_field_text(w, "chain", ab_chain_kind_name(options->chain));
    ab_field_method(w, found->method, found->exact, found->status);
    write_figure(w, found, AB_FIGURE_TRAJECTORIES);
    write_figure(w, found, AB_FIGURE_ERROR_BOUND);
    write_figure(w, found, AB_FIGURE_UNFINISHED);
    write_attractors(answer, found);
    if (found->group_patterns.count > 0)
        write_groups(answer, found);
    if (found->phenotype_count > 0)
        write_phenotypes(answer, found);
}

static ab_status
analyze(ab_context *ctx, struct ab_answer *answer)
{
    ab_status status = ab_analyze_request(ctx, answer->request);

    if (status == AB_OK)
        write_findings(answer, answer->request->result);
    ab_analysis_free(answer->request->result);
    return status;
}

ab_status
ab_ask_analysis(ab_context *ctx, const ab_network *network, const ab_options *options,
                ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask_directly(ctx, network, options, NULL, analyze, NULL, out);
}
