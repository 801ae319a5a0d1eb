/* A time course, by the engine that suits the size. */
#include "dynamics/course.h"

#include "analysis/analysis.h"
#include "base/memory.h"
#include "graph/reached.h"
#include "sampling/time_course.h"

#include <math.h>

#define DEFAULT_TOLERANCE 1e-6

/* For an effort of 1: the most states to follow exactly, and the budget of a sample. */
#define EXACT_SIZE 0x1p24
#define SAMPLE_BUDGET 2e10

/* A trajectory takes about as long to follow as this many states. */
#define STATES_PER_TRAJECTORY 2

static ab_status
build_graph(ab_context *ctx, const struct ab_course_job *job, const ab_options *options,
            ab_graph **out)
{
    uint32_t bits = ab_free_variable_count(job->network);
    double most = options->tolerance != 0
                      ? STATES_PER_TRAJECTORY * ab_sample_size(options->tolerance)
                      : EXACT_SIZE;

    most *= options->effort;
    if (options->engine == AB_ENGINE_EXPLICIT)
        return ab_graph_build(ctx, job->network, out);
    if (options->engine == AB_ENGINE_REACHED)
        return ab_graph_explore(ctx, job->network, job->start, out);
    if (bits <= AB_NODE_BITS && ldexp(1, (int)bits) <= most)
        return ab_graph_cover(ctx, job->network, job->start, out);
    return ab_graph_explore_within(ctx, job->network, job->start, most, out);
}

static ab_status
follow_exactly(ab_context *ctx, const struct ab_course_job *job, const ab_options *options,
               ab_course *course)
{
    ab_graph *graph = NULL;
    ab_dag *dag = NULL;
    ab_chain *chain = NULL;
    ab_status status = build_graph(ctx, job, options, &graph);

    if (status == AB_OK)
        status = ab_dag_build(ctx, graph, &dag);
    if (status == AB_OK)
        status = ab_chain_new(ctx, dag, job->weights, &chain);
    if (status == AB_OK)
        status = ab_uniformise(ctx, chain, job, course);
    ab_chain_free(chain);
    ab_dag_free(dag);
    ab_graph_free(graph);
    return status;
}

static ab_status
follow_sample(ab_context *ctx, const struct ab_course_job *job, const ab_options *options,
              ab_course *course)
{
    struct ab_process process = {job->network, job->weights, &job->phenotypes.circuit.logic,
                                 job->phenotypes.literals, (uint32_t)job->phenotypes.count};
    struct ab_sample_terms terms;
    struct ab_simulator simulator = {0};
    struct ab_dice dice;

    BASE_TRY(ab_options_sample(ctx, options, job->network, &terms));
    BASE_TRY(ab_dice_init(ctx, job->network, job->start, &dice));
    struct ab_sampled_course sampled = {&simulator,
                                        &dice,
                                        job->times,
                                        course->row_count,
                                        options->seed,
                                        terms.size,
                                        SAMPLE_BUDGET * terms.sample_effort};
    ab_status status = ab_simulator_init(ctx, &process, &simulator);
    if (status == AB_OK)
        status = ab_sample_course(ctx, &sampled, course->values, &course->trajectories);
    ab_simulator_clear(&simulator);
    ab_dice_clear(&dice);
    BASE_TRY(status);

    course->method = "sampling";
    course->error_bound = ab_sample_error(0, course->trajectories);
    if (course->error_bound <= terms.tolerance)
        return AB_OK;
    return base_warn(ctx,
                     "the trajectories are so long that only %u were taken, and a probability may "
                     "be off by %.2g; raise the effort",
                     course->trajectories, course->error_bound);
}

static ab_status
check_times(ab_context *ctx, const double *times, size_t count)
{
    if (count == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT, "a time course needs at least one time");
    for (size_t i = 0; i < count; i++)
        if (!(times[i] >= 0) || isinf(times[i]))
            return base_fail(ctx, AB_ERR_ARGUMENT, "a time must be finite and at least 0, not %g",
                             times[i]);
    return AB_OK;
}

static ab_status
follow(ab_context *ctx, struct ab_course_job *job, const ab_options *given, ab_course *course)
{
    ab_options options;

    BASE_TRY(ab_options_resolve(ctx, given, &options));
    if (options.chain != AB_CHAIN_STATES)
        return base_fail(
            ctx, AB_ERR_ARGUMENT,
            "the component chain does not know the variables, so it has no time course");
    job->weights = options.weights;
    job->tolerance = options.tolerance != 0 ? options.tolerance : DEFAULT_TOLERANCE;
    BASE_TRY(ab_start_resolve(ctx, job->network, options.start, &job->start));
    course->values = base_alloc(ctx, course->row_count, course->column_count * sizeof(double));
    if (course->values == NULL)
        return AB_ERR_NO_MEMORY;
    if (options.engine != AB_ENGINE_SAMPLING) {
        ab_status status = follow_exactly(ctx, job, &options, course);
        if (options.engine != AB_ENGINE_AUTO || !ab_too_costly(status))
            return status;
    }
    return follow_sample(ctx, job, &options, course);
}

ab_status
ab_course_run(ab_context *ctx, const ab_network *network, const ab_options *options,
              const double *times, size_t time_count, ab_course **out)
{
    const char *const *phenotypes =
        options != NULL ? (const char *const *)options->phenotypes : NULL;
    size_t phenotype_count = options != NULL ? options->phenotype_count : 0;
    struct ab_course_job job = {network, .times = times};

    BASE_ENTER(ctx, out, network != NULL && times != NULL);
    BASE_TRY(check_times(ctx, times, time_count));
    ab_course *course = BASE_NEW(ctx, ab_course, 1);
    if (course == NULL)
        return AB_ERR_NO_MEMORY;
    course->row_count = time_count;
    course->column_count = network->variable_count + phenotype_count;

    ab_status status =
        ab_phenotypes_parse(ctx, network, phenotypes, phenotype_count, &job.phenotypes);
    if (status == AB_OK)
        status = follow(ctx, &job, options, course);
    ab_phenotypes_clear(&job.phenotypes);
    ab_start_free(job.start);
    if (status == AB_OK)
        *out = course;
    else
        ab_course_free(course);
    return status;
}

void
ab_course_free(ab_course *course)
{
    if (course != NULL)
        base_free(course->values);
    base_free(course);
}

const char *
ab_course_method(const ab_course *course)
{
    return course->method;
}

uint64_t
ab_course_trajectories(const ab_course *course)
{
    return course->trajectories;
}

double
ab_course_error_bound(const ab_course *course)
{
    return course->error_bound;
}

size_t
ab_course_row_count(const ab_course *course)
{
    return course->row_count;
}

size_t
ab_course_column_count(const ab_course *course)
{
    return course->column_count;
}

const double *
ab_course_values(const ab_course *course)
{
    return course->values;
}
