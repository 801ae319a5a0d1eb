/* The switch experiment, by the time of the switch. */
#include "base/memory.h"
#include "dynamics/course.h"
#include "dynamics/switch.h"
#include "questions/sampled.h"
#include "sampling/snapshot.h"
#include "sampling/stages.h"
#include "subspace/subspace.h"

#include <string.h>

enum {
    MOST_HELD = 1 << 24, /* probabilities of states, for all the times that are followed together */
    TRAJECTORIES_PER_LISTED =
        4 /* all attractors are listed if a whole sample has so many for each */
};

/* The samples of all the times share this many times the budget of one, where they would pass it.
 */
#define MOST_SAMPLES 2.5

/* Of the time that is left: for the attractor search, and at each time for the flips before it. */
#define SEARCH_TIME_SHARE 0.25
#define SNAPSHOT_TIME_SHARE 0.5

struct experiment {
    const char *assignments;
    bool hold;
    const double *times;
    size_t count;
};

/* The attractors with a column, in the answer's order. */
struct columns {
    size_t count;
    const char **patterns;
    double *means; /* over the times, for every attractor */
};

static ab_status
choose_columns(ab_context *ctx, struct ab_answer *answer, size_t attractors,
               struct columns *columns)
{
    BASE_TRY(ab_answer_rank(ctx, answer, columns->means, attractors, false, &columns->count));
    return AB_SCRATCH(ctx, answer, columns->patterns, columns->count);
}

/* The table takes the matrix over. */
static void
write_times(struct ab_answer *answer, const char *name, const struct columns *columns,
            double *matrix)
{
    const struct experiment *experiment = answer->arguments;
    struct ab_writer *w = &answer->writer;

    AB_BEGIN_TABLE(w, name, experiment->count, AB_COLUMN("time", NUMBER));
    for (size_t t = 0; t < experiment->count; t++)
        ab_put_number(w, experiment->times[t]);
    ab_add_vectors(w, matrix, experiment->count,
                   &(struct ab_vectors){"probabilities", columns->count, columns->patterns}, 1);
}

/* `tally` is NULL where the attractors are those of the answer's DAG. */
static void
write_attractors(struct ab_answer *answer, const struct columns *columns,
                 const struct ab_tally *tally)
{
    struct ab_writer *w = &answer->writer;

    AB_BEGIN_TABLE(w, "attractors", columns->count, AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("probability", NUMBER), AB_COLUMN("states", COUNT));
    for (size_t i = 0; i < columns->count; i++) {
        size_t a = answer->order.keys[i].row;
        ab_put_text(w, columns->patterns[i]);
        ab_put_number(w, columns->means[a]);
        if (tally != NULL)
            ab_put_count(w, tally->endpoints[a].size, tally->endpoints[a].digits);
        else
            ab_put_number(w, answer->dag->attractors[a].count);
    }
    ab_field_left_out(w, "attractors_left_out", (double)answer->order.count, NULL, columns->count);
}

/* Writes a row of the attractors' probabilities for each time. */
static ab_status
follow_exactly(ab_context *ctx, struct ab_answer *answer, const ab_switch *change,
               const ab_chain *after, double *probabilities, double *bound)
{
    const struct experiment *experiment = answer->arguments;
    const struct ab_request *request = answer->request;
    size_t nodes = answer->dag->graph->node_count;
    size_t together = BASE_MIN(BASE_MAX(MOST_HELD / nodes, 1), experiment->count);
    struct ab_course_job job = {request->network, request->options.weights, request->start,
                                .tolerance = ab_course_tolerance(request->options.tolerance)};
    struct ab_course_values course = {.column_count = request->network->variable_count};

    BASE_TRY(AB_SCRATCH(ctx, answer, course.values, (uint64_t)together * course.column_count));
    BASE_TRY(AB_SCRATCH(ctx, answer, course.distributions, (uint64_t)together * nodes));
    for (size_t first = 0; first < experiment->count; first += together) {
        job.times = experiment->times + first;
        course.row_count = BASE_MIN(together, experiment->count - first);
        memset(course.distributions, 0, course.row_count * nodes * sizeof(double));
        BASE_TRY(ab_uniformise(ctx, answer->chain, &job, &course));
        for (size_t t = 0; t < course.row_count; t++) {
            double error;
            BASE_TRY(ab_switch_absorb(ctx, change, after, course.distributions + t * nodes,
                                      probabilities + (first + t) * after->dag->attractor_count,
                                      &error));
            *bound = fmax(*bound, course.error_bound + error);
        }
    }
    return AB_OK;
}

static ab_status
respond_exactly(ab_context *ctx, struct ab_answer *answer, const ab_switch *change,
                const ab_chain *after)
{
    size_t times = ((const struct experiment *)answer->arguments)->count,
           count = after->dag->attractor_count;
    double *probabilities, *shown, bound = 0;
    struct columns columns;

    BASE_TRY(AB_SCRATCH(ctx, answer, probabilities, (uint64_t)times * count));
    BASE_TRY(AB_SCRATCH(ctx, answer, columns.means, count));
    BASE_TRY(follow_exactly(ctx, answer, change, after, probabilities, &bound));
    ab_field_chain_method(answer, bound);
    ab_field_whole(&answer->writer, "trajectories", 0);
    answer->dag = after->dag;
    for (size_t cell = 0; cell < times * count; cell++)
        columns.means[cell % count] += probabilities[cell] / (double)times;
    BASE_TRY(choose_columns(ctx, answer, count, &columns));
    for (size_t i = 0; i < columns.count; i++) {
        BASE_TRY(
            ab_dag_attractor_pattern(ctx, answer->dag, answer->order.keys[i].row, answer->pattern));
        columns.patterns[i] = ab_keep_text(&answer->writer, answer->pattern);
        BASE_TRY(base_poll_loop(ctx, i));
    }
    BASE_TRY(ab_matrix_new(ctx, times, columns.count, &shown));
    for (size_t t = 0; t < times; t++)
        for (size_t i = 0; i < columns.count; i++)
            shown[t * columns.count + i] = probabilities[t * count + answer->order.keys[i].row];
    write_times(answer, "times", &columns, shown);
    write_attractors(answer, &columns, NULL);
    return AB_OK;
}

static ab_status
from_chain(ab_context *ctx, struct ab_answer *answer)
{
    const struct experiment *experiment = answer->arguments;
    const ab_options *options = &answer->request->options;
    double most = ab_plan_exact_states(options, AB_BUDGET_COURSE);
    ab_chain *after = NULL;
    ab_switch *change;

    BASE_TRY(ab_switch_all_states(ctx, answer->dag, experiment->assignments, experiment->hold, most,
                                  &change));
    ab_status status = ab_chain_new(ctx, change->dag, options->weights, &after);
    if (status == AB_OK)
        status = respond_exactly(ctx, answer, change, after);
    ab_chain_free(after);
    ab_switch_free(change);
    return status;
}

/* The trajectories of one time. Their paths follow those of the time before. */
struct time_sample {
    uint64_t trajectories, unfinished;
    size_t first_path;
    double error;
};

struct sampled_response {
    struct ab_sample_terms terms;
    char *switched; /* a pattern */
    ab_network *held;
    struct ab_start_states start;
    struct ab_simulator before, after;
    ab_attractors *attractors;
    struct ab_tally tally; /* its hits are those of one time */
    bool all_listed;
    struct ab_strata strata; /* if so */
    uint64_t *states;
    struct time_sample *samples;
    ab_status partial;
};

/* Searches the subspace in which every switched state lies. */
static ab_status
find_attractors(ab_context *ctx, struct ab_answer *answer, struct sampled_response *r)
{
    const struct ab_request *request = answer->request;
    const ab_network *after = r->after.process.network;
    double budget = ab_budget_diagram_steps(AB_BUDGET_ATTRACTOR_SEARCH, r->terms.effort);
    ab_start *given = NULL, *start = NULL;

    ab_subspace_of_start(request->network, request->start, answer->pattern);
    BASE_TRY(ab_subspace_enclose(ctx, request->network, answer->pattern));
    for (uint32_t v = 0; v < after->variable_count; v++)
        if (r->switched[v] != '*')
            answer->pattern[v] = r->switched[v];
    ab_status status =
        ab_start_from_patterns(ctx, after, (const char *[]){answer->pattern}, NULL, 1, &given);
    if (status == AB_OK)
        status = ab_start_resolve(ctx, after, given, &start);
    struct ab_deadline outer = ab_deadline_share(
        ctx, request->options.at_limit == AB_AT_LIMIT_KEEP ? SEARCH_TIME_SHARE : 1);
    if (status == AB_OK)
        status = ab_attractors_search(ctx, after, start, AB_AT_LIMIT_KEEP, &budget, &r->attractors);
    if (status == AB_OK && r->attractors->status != AB_ERR_TOO_LARGE)
        status = ab_keep_partial(ctx, &request->options, r->attractors->status, &r->partial);
    ab_deadline_restore(ctx, outer);
    ab_start_free(start);
    ab_start_free(given);
    return status;
}

/* The start still gives the chances of the inputs that are not switched. */
static ab_status
list_attractors(ab_context *ctx, struct sampled_response *r)
{
    const ab_network *network = r->before.process.network;

    r->all_listed = r->attractors->status == AB_OK && r->partial == AB_OK &&
                    ab_attractors_total(r->attractors, AB_TOTAL_ATTRACTORS) <=
                        BASE_MIN(r->terms.size, ab_trajectories_for(AB_DEFAULT_TOLERANCE)) /
                            TRAJECTORIES_PER_LISTED;
    if (!r->all_listed)
        return AB_OK;
    memset(r->tally.input_mask, 0, r->tally.words * sizeof *r->tally.input_mask);
    for (uint32_t v = 0; v < network->variable_count; v++)
        if (ab_network_is_input(network, v) && r->switched[v] == '*')
            ab_state_flip(r->tally.input_mask, v);
    BASE_TRY(ab_tally_list(ctx, &r->tally, r->attractors));
    BASE_TRY(ab_strata_find(ctx, &r->start, &r->tally, &r->strata));
    return ab_strata_share_decisions(ctx, &r->strata, &r->tally);
}

static ab_status
stratify(ab_context *ctx, struct sampled_response *r)
{
    if (!r->all_listed)
        return AB_OK;
    BASE_TRY(ab_strata_find(ctx, &r->start, &r->tally, &r->strata));
    ab_strata_pool(&r->strata, &r->tally, AB_LISTED_ALL, r->terms.tolerance);
    return AB_OK;
}

/* Enters one time's trajectories in the tally, or takes them out again. */
static void
count_time(struct sampled_response *r, size_t t, bool entered)
{
    struct time_sample sample = r->samples[t];

    for (size_t i = 0; i < sample.trajectories; i++) {
        uint64_t *hits = &r->tally.endpoints[r->tally.paths[sample.first_path + i].endpoint].hits;
        *hits = entered ? *hits + 1 : 0;
    }
    r->tally.trajectories = entered ? sample.trajectories : 0;
    r->tally.unfinished = entered ? sample.unfinished : 0;
}

static void
switch_states(const struct sampled_response *r, uint32_t count)
{
    for (uint32_t v = 0; v < r->before.process.network->variable_count; v++)
        for (size_t i = 0; r->switched[v] != '*' && i < count; i++) {
            uint64_t *state = r->states + i * r->before.words;
            if (ab_state_bit(state, v) != (r->switched[v] == '1'))
                ab_state_flip(state, v);
        }
}

/* Warns of a time limit only once, however many times meet it. */
static ab_status
keep_partial(ab_context *ctx, const ab_options *options, struct sampled_response *r,
             ab_status status, uint64_t trajectories)
{
    if (trajectories == 0)
        return status;
    return status == r->partial ? AB_OK : ab_keep_partial(ctx, options, status, &r->partial);
}

/* Every time has the same trajectories before its switch, so that its row differs by less noise. */
static ab_status
sample_stage(ab_context *ctx, const struct ab_answer *answer, struct sampled_response *r, size_t t,
             const struct ab_stages *stages)
{
    const struct experiment *experiment = answer->arguments;
    const ab_options *options = &answer->request->options;
    double whole_effort = r->terms.sample_effort * ab_stage_budget_share(stages);
    double effort = whole_effort * fmin(MOST_SAMPLES / (double)experiment->count, 1);
    struct ab_snapshot_job before = {&r->before,
                                     &r->start,
                                     UINT64_MAX,
                                     experiment->times[t],
                                     stages->seed,
                                     (uint32_t)(stages->size - stages->taken),
                                     ab_budget(AB_BUDGET_SAMPLE, r->terms.sample_effort)};
    uint32_t size;

    struct ab_deadline outer =
        ab_deadline_share(ctx, options->at_limit == AB_AT_LIMIT_KEEP ? SNAPSHOT_TIME_SHARE : 1);
    ab_status status = ab_sample_snapshot(ctx, &before, r->states, &size);
    status = keep_partial(ctx, options, r, status, size + r->tally.trajectories);
    ab_deadline_restore(ctx, outer);
    if (status != AB_OK || size == 0)
        return status;

    switch_states(r, size);
    struct ab_sample_job after = {&r->after,
                                  NULL,
                                  r->attractors,
                                  ~stages->seed,
                                  size,
                                  ab_budget(AB_BUDGET_SAMPLE, effort),
                                  ab_budget_diagram_steps(AB_BUDGET_ATTRACTOR_SEARCH, effort),
                                  r->states};
    status = ab_sample_take(ctx, &after, &r->tally);
    return keep_partial(ctx, options, r, status, r->tally.trajectories);
}

/* It is too little work to lose the sample for, at a time limit. */
static ab_status
measure_error(ab_context *ctx, struct sampled_response *r, double *error)
{
    struct ab_deadline outer = ab_deadline_share(ctx, 1);

    ab_deadline_lift(ctx);
    ab_status status = stratify(ctx, r);
    ab_deadline_restore(ctx, outer);
    BASE_TRY(status);
    *error = r->all_listed
                 ? ab_strata_largest_error(&r->strata, &r->tally)
                 : ab_sample_error((double)r->tally.unfinished, (double)r->tally.trajectories);
    return AB_OK;
}

/* Only strata can bring the error within the tolerance before the sample is whole. */
static ab_status
sample_time(ab_context *ctx, const struct ab_answer *answer, struct sampled_response *r, size_t t)
{
    struct ab_stages stages = ab_first_stage(r->terms.size, answer->request->options.seed);
    struct time_sample *sample = &r->samples[t];

    sample->first_path = r->tally.path_count;
    stages.size = r->all_listed ? stages.size : stages.whole;
    do {
        BASE_TRY(sample_stage(ctx, answer, r, t, &stages));
        BASE_TRY(measure_error(ctx, r, &sample->error));
    } while (ab_next_stage(&stages, sample->error / r->terms.tolerance));
    sample->trajectories = r->tally.trajectories;
    sample->unfinished = r->tally.unfinished;
    count_time(r, t, false);
    return AB_OK;
}

static ab_status
prepare_sample(ab_context *ctx, struct ab_answer *answer, struct sampled_response *r)
{
    const struct experiment *experiment = answer->arguments;
    const struct ab_request *request = answer->request;
    const ab_network *network = request->network;
    struct ab_process process = {network, request->options.weights, &network->logic, NULL, 0};

    BASE_TRY(ab_options_sample(ctx, &request->options, network, &r->terms));
    BASE_TRY(AB_SCRATCH(ctx, answer, r->switched, (uint64_t)network->variable_count + 1));
    BASE_TRY(ab_switch_parse(ctx, network, experiment->assignments, r->switched));
    BASE_TRY(ab_start_states_init(ctx, network, request->start, &r->start));
    BASE_TRY(ab_simulator_init(ctx, &process, &r->before));
    if (experiment->hold) {
        BASE_TRY(ab_network_fix_pattern(ctx, network, r->switched, &r->held));
        process.network = r->held;
        process.logic = &r->held->logic;
    }
    BASE_TRY(ab_simulator_init(ctx, &process, &r->after));
    BASE_TRY(ab_tally_init(ctx, process.network, &r->tally));
    r->tally.keeps_paths = true;
    r->tally.most_timed = 0;
    BASE_TRY(AB_SCRATCH(ctx, answer, r->states, (uint64_t)r->terms.size * r->before.words));
    return AB_SCRATCH(ctx, answer, r->samples, experiment->count);
}

/* Of the time that the tally has. */
static struct ab_estimate
estimate(const struct sampled_response *r, uint32_t endpoint)
{
    const struct ab_tally *tally = &r->tally;

    return r->all_listed
               ? ab_strata_ranked_estimate(&r->strata, tally, endpoint)
               : ab_estimate_top_share((double)tally->endpoints[endpoint].hits,
                                       (double)tally->unfinished, (double)tally->trajectories);
}

static ab_status
add_to_means(ab_context *ctx, struct sampled_response *r, size_t t, double weight, double *means)
{
    struct time_sample sample = r->samples[t];

    if (!r->all_listed) {
        for (size_t i = 0; i < sample.trajectories; i++)
            means[r->tally.paths[sample.first_path + i].endpoint] +=
                weight / (double)sample.trajectories;
        return AB_OK;
    }
    count_time(r, t, true);
    BASE_TRY(stratify(ctx, r));
    for (uint32_t e = 0; e < r->tally.cubes.count; e++)
        if (!ab_endpoint_is_trap(&r->tally.endpoints[e]))
            means[e] += weight * ab_strata_estimate(&r->strata, &r->tally, e).value;
    count_time(r, t, false);
    return AB_OK;
}

/* Writes the tables of the estimates, and of their lower and upper ends. */
static ab_status
write_estimates(ab_context *ctx, struct ab_answer *answer, struct sampled_response *r,
                const struct columns *columns)
{
    static const char *const tables[] = {"times", "times_lower", "times_upper"};
    size_t times = ((const struct experiment *)answer->arguments)->count;
    struct ab_estimate *cells;

    BASE_TRY(AB_SCRATCH(ctx, answer, cells, (uint64_t)times * columns->count));
    for (size_t t = 0; t < times; t++) {
        count_time(r, t, true);
        BASE_TRY(stratify(ctx, r));
        for (size_t i = 0; i < columns->count; i++)
            cells[t * columns->count + i] = estimate(r, (uint32_t)answer->order.keys[i].row);
        count_time(r, t, false);
        BASE_TRY(base_poll(ctx, 0));
    }
    for (size_t end = 0; end < BASE_LENGTH(tables); end++) {
        double *matrix;
        BASE_TRY(ab_matrix_new(ctx, times, columns->count, &matrix));
        for (size_t i = 0; i < times * columns->count; i++)
            matrix[i] = (double[]){cells[i].value, cells[i].lower, cells[i].upper}[end];
        write_times(answer, tables[end], columns, matrix);
    }
    return AB_OK;
}

static ab_status
write_sample(ab_context *ctx, struct ab_answer *answer, struct sampled_response *r)
{
    size_t times = ((const struct experiment *)answer->arguments)->count;
    struct time_sample worst = r->samples[0]; /* the one with the greatest error */
    struct columns columns;

    BASE_TRY(AB_SCRATCH(ctx, answer, columns.means, r->tally.cubes.count));
    for (size_t t = 0; t < times; t++) {
        BASE_TRY(add_to_means(ctx, r, t, 1 / (double)times, columns.means));
        worst = r->samples[t].error > worst.error ? r->samples[t] : worst;
    }
    for (uint32_t e = 0; e < r->tally.cubes.count; e++)
        if (ab_endpoint_is_trap(&r->tally.endpoints[e]))
            columns.means[e] = 0;
    BASE_TRY(ab_check_sample_error(ctx, &r->terms, worst.trajectories, worst.unfinished,
                                   worst.error, &r->partial));
    ab_field_sample_method(answer, "sampling", worst.trajectories, r->partial, worst.error);
    ab_field_whole(&answer->writer, "unfinished", worst.unfinished);
    BASE_TRY(choose_columns(ctx, answer, r->tally.cubes.count, &columns));
    for (size_t i = 0; i < columns.count; i++) {
        columns.patterns[i] = ab_keep_text(
            &answer->writer, ab_endpoint_pattern(answer, &r->tally, answer->order.keys[i].row));
        BASE_TRY(base_poll_loop(ctx, i));
    }
    BASE_TRY(write_estimates(ctx, answer, r, &columns));
    write_attractors(answer, &columns, &r->tally);
    return AB_OK;
}

static ab_status
respond_by_sample(ab_context *ctx, struct ab_answer *answer, struct sampled_response *r)
{
    size_t times = ((const struct experiment *)answer->arguments)->count;
    bool keeps = answer->request->options.at_limit == AB_AT_LIMIT_KEEP;

    BASE_TRY(prepare_sample(ctx, answer, r));
    BASE_TRY(find_attractors(ctx, answer, r));
    BASE_TRY(list_attractors(ctx, r));
    for (size_t t = 0; t < times; t++) {
        struct ab_deadline outer = ab_deadline_share(ctx, keeps ? 1 / (double)(times - t) : 1);
        ab_status status = sample_time(ctx, answer, r, t);
        ab_deadline_restore(ctx, outer);
        BASE_TRY(status);
    }
    if (keeps)
        ab_deadline_lift(ctx);
    return write_sample(ctx, answer, r);
}

static ab_status
without_graph(ab_context *ctx, struct ab_answer *answer)
{
    struct sampled_response r = {0};
    ab_status status = respond_by_sample(ctx, answer, &r);

    ab_strata_clear(&r.strata);
    ab_tally_clear(&r.tally);
    ab_attractors_free(r.attractors);
    ab_simulator_clear(&r.before);
    ab_simulator_clear(&r.after);
    ab_start_states_clear(&r.start);
    ab_network_free(r.held);
    return status;
}

ab_status
ab_ask_response_at(ab_context *ctx, const ab_network *network, const ab_options *options,
                   const char *assignments, int hold, const double *times, size_t time_count,
                   ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_COURSE, .from_chain = from_chain,
                                                 .without_graph = without_graph};

    BASE_ENTER(ctx, out, network != NULL && assignments != NULL && times != NULL);
    BASE_TRY(ab_check_course(ctx, options, times, time_count));
    return ab_ask(ctx, network, options, &kind,
                  &(struct experiment){assignments, hold != 0, times, time_count}, out);
}
