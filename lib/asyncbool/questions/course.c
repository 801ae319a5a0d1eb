/* A time course, and the typed way to read one. */
#include "dynamics/course.h"

#include "base/memory.h"
#include "questions/joint_states.h"
#include "questions/sampled.h"
#include "sampling/time_course.h"

#include <math.h>
#include <string.h>

struct times {
    const double *values;
    size_t count;
};

static ab_status
follow_exactly(ab_context *ctx, const struct ab_answer *answer, struct ab_course_values *course)
{
    const struct ab_request *request = answer->request;
    const struct times *times = answer->arguments;
    struct ab_course_job job = {
        request->network, request->options.weights,
        request->start,   request->phenotypes,
        times->values,    .tolerance = ab_course_tolerance(request->options.tolerance)};

    return ab_uniformise(ctx, answer->chain, &job, course);
}

static ab_status
follow_sample(ab_context *ctx, const struct ab_answer *answer, struct ab_course_values *course,
              ab_status *partial)
{
    const struct times *times = answer->arguments;
    struct ab_sampled_course sampled = {times->values, times->count, AB_BUDGET_COURSE_SAMPLE,
                                        .shares = course->values};

    BASE_TRY(ab_sample_course(ctx, answer->request, &sampled));
    course->method = "sampling";
    course->trajectories = sampled.size;
    course->error_bound = ab_sample_error(0, sampled.size);
    return ab_check_sample_error(ctx, &sampled.terms, sampled.size, 0, course->error_bound,
                                 partial);
}

/* The result takes the values over, unless they also hold joint states. */
static ab_status
write_course(ab_context *ctx, struct ab_answer *answer, struct ab_course_values *course)
{
    const struct ab_request *request = answer->request;
    const struct times *times = answer->arguments;
    size_t width = request->network->variable_count + request->options.phenotype_count;
    double *kept = course->values;

    if (request->grouping == NULL)
        course->values = NULL;
    else
        BASE_TRY(ab_matrix_new(ctx, times->count, width, &kept));
    AB_BEGIN_TABLE(&answer->writer, "course", times->count, AB_COLUMN("time", NUMBER));
    for (size_t i = 0; i < times->count; i++) {
        ab_put_number(&answer->writer, times->values[i]);
        if (request->grouping != NULL)
            memcpy(kept + i * width, course->values + i * course->column_count,
                   width * sizeof *kept);
    }
    ab_add_probabilities(answer, kept, times->count);
    if (request->grouping == NULL)
        return AB_OK;
    return ab_joint_states_write(ctx, answer, times->values, times->count, course->values);
}

static ab_status
follow(ab_context *ctx, struct ab_answer *answer)
{
    struct ab_request *request = answer->request;
    const struct times *times = answer->arguments;
    struct ab_writer *w = &answer->writer;
    struct ab_course_values course = {.row_count = times->count};
    ab_status partial = AB_OK;

    BASE_TRY(ab_check_column_names(ctx, request));
    BASE_TRY(ab_joint_states_add(ctx, request));
    course.column_count = request->network->variable_count + request->phenotypes.count;
    BASE_TRY(ab_matrix_new(ctx, course.row_count, course.column_count, &course.values));
    ab_status status = answer->chain != NULL ? follow_exactly(ctx, answer, &course)
                                             : follow_sample(ctx, answer, &course, &partial);
    if (status == AB_OK) {
        ab_field_phenotypes(answer);
        ab_field_method(w, course.method, course.trajectories == 0, partial);
        ab_field_whole(w, "trajectories", course.trajectories);
        ab_field_number(w, "error_bound", course.error_bound);
        status = write_course(ctx, answer, &course);
    }
    base_free(course.values);
    return status;
}

ab_status
ab_check_course(ab_context *ctx, const ab_options *options, const double *times, size_t count)
{
    if (count == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT, "this question needs at least one time");
    for (size_t i = 0; i < count; i++)
        if (!(times[i] >= 0) || isinf(times[i]))
            return base_fail(ctx, AB_ERR_ARGUMENT, "a time must be finite and at least 0, not %g",
                             times[i]);
    if (options != NULL && options->chain != AB_CHAIN_STATES)
        return base_fail(
            ctx, AB_ERR_ARGUMENT,
            "the component chain does not know the variables, so it has no time course");
    return AB_OK;
}

ab_status
ab_ask_course(ab_context *ctx, const ab_network *network, const ab_options *options,
              const double *times, size_t time_count, ab_result **out)
{
    static const struct ab_question_kind kind = {AB_NEED_COURSE, .from_chain = follow,
                                                 .without_graph = follow};

    BASE_ENTER(ctx, out, network != NULL && times != NULL);
    BASE_TRY(ab_check_course(ctx, options, times, time_count));
    return ab_ask(ctx, network, options, &kind, &(struct times){times, time_count}, out);
}

/* A course is its result, under another type. */
static const ab_result *
result_of(const ab_course *course)
{
    return (const ab_result *)course;
}

static const ab_table *
table_of(const ab_course *course)
{
    return ab_result_find(result_of(course), "course");
}

ab_status
ab_course_run(ab_context *ctx, const ab_network *network, const ab_options *options,
              const double *times, size_t time_count, ab_course **out)
{
    ab_result *result;

    BASE_ENTER(ctx, out, network != NULL && times != NULL);
    BASE_TRY(ab_ask_course(ctx, network, options, times, time_count, &result));
    *out = (ab_course *)result;
    return AB_OK;
}

void
ab_course_free(ab_course *course)
{
    ab_result_free((ab_result *)course);
}

const char *
ab_course_method(const ab_course *course)
{
    return ab_result_method(result_of(course));
}

uint64_t
ab_course_trajectories(const ab_course *course)
{
    return (uint64_t)ab_result_number(result_of(course), "trajectories");
}

double
ab_course_error_bound(const ab_course *course)
{
    return ab_result_number(result_of(course), "error_bound");
}

size_t
ab_course_row_count(const ab_course *course)
{
    return ab_table_row_count(table_of(course));
}

size_t
ab_course_column_count(const ab_course *course)
{
    return ab_table_stride(table_of(course), ab_table_find(table_of(course), "variables"));
}

const double *
ab_course_values(const ab_course *course)
{
    return ab_table_numbers(table_of(course), ab_table_find(table_of(course), "variables"));
}
