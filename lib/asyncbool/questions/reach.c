/* Whether a start gets to a condition, by which path, and how probably. */
#include "questions/sampled.h"
#include "reach/diagrams.h"
#include "reach/path.h"
#include "reach/probability.h"

#include <math.h>

struct question {
    const char *goal, *avoided;
    bool with_probability;
};

struct findings {
    struct ab_reach_problem problem;
    struct ab_reach_findings path;
    struct ab_reach_chance chance;
    ab_status partial;
};

static ab_status
find_path(ab_context *ctx, struct findings *f)
{
    ab_status status = ab_reach_find_path(ctx, &f->problem, &f->path);

    if (status != AB_ERR_TOO_LARGE)
        return ab_keep_partial(ctx, &f->problem.request->options, status, &f->partial);
    f->partial = status;
    return base_warn(ctx, "%s; raise the effort", ctx->error);
}

static ab_status
find_probability(ab_context *ctx, struct findings *f)
{
    struct ab_reach_chance *chance = &f->chance;

    if (f->path.reachable == AB_REACHABILITY_NO) {
        chance->estimate = (struct ab_estimate){0, 0, 0};
        chance->error_bound = 0;
        return AB_OK;
    }
    if (f->partial != AB_ERR_TIME_LIMIT)
        BASE_TRY(ab_keep_partial(ctx, &f->problem.request->options,
                                 ab_reach_probability(ctx, &f->problem, chance), &f->partial));
    if (f->path.reachable == AB_REACHABILITY_UNKNOWN && chance->estimate.lower > 0)
        ab_reach_conclude(&f->path, true, "probability");
    if (chance->trajectories == 0)
        return AB_OK;
    return ab_check_sample_error(ctx, &chance->terms, chance->trajectories, chance->unfinished,
                                 chance->error_bound, &f->partial);
}

static void
field_flips(struct ab_writer *w, const char *name, bool known, uint32_t flips)
{
    ab_field_count(w, name, known ? (double)flips : NAN, NULL);
}

static void
write_summary(struct ab_writer *w, const struct findings *f)
{
    const struct ab_reach_findings *path = &f->path;
    const struct ab_reach_chance *chance = &f->chance;
    bool known = path->reachable != AB_REACHABILITY_UNKNOWN;
    const char *search = path->symbolic ? "symbolic" : "search";

    ab_begin_field(w, (struct ab_heading)AB_COLUMN("reachable", FLAG));
    ab_put_number(w, known ? (double)(path->reachable == AB_REACHABILITY_YES) : NAN);
    ab_field_text(w, "proof", path->proof);
    if (path->trap_space != NULL)
        ab_field_pattern(w, "trap_space", path->trap_space);
    field_flips(w, "flips", path->length == path->fewest, path->length);
    field_flips(w, "flips_lower", path->reachable != AB_REACHABILITY_NO, path->fewest);
    field_flips(w, "flips_upper", path->length != AB_NO_PATH, path->length);
    ab_field_number(w, "probability", chance->estimate.value);
    ab_field_number(w, "lower", chance->estimate.lower);
    ab_field_number(w, "upper", chance->estimate.upper);
    ab_field_method(w, chance->method != NULL ? chance->method : search, chance->trajectories == 0,
                    f->partial);
    ab_field_whole(w, "trajectories", chance->trajectories);
    ab_field_whole(w, "unfinished", chance->unfinished);
    ab_field_number(w, "error_bound", chance->error_bound);
}

static void
write_path(struct ab_answer *answer, const struct findings *f)
{
    struct ab_writer *w = &answer->writer;
    size_t count = f->path.length != AB_NO_PATH ? (size_t)f->path.length + 1 : 0;
    size_t listed = ab_rows_listed(&answer->request->options, count);

    AB_BEGIN_TABLE(w, "path", listed, AB_COLUMN("step", COUNT), AB_COLUMN("variable", SPECIES),
                   AB_COLUMN("level", COUNT), AB_COLUMN("pattern", PATTERN));
    if (count > 0)
        ab_reach_complete_start(&f->problem, f->path.first_state, answer->pattern);
    for (size_t step = 0; step < listed && w->status == AB_OK; step++) {
        ab_put_whole(w, step);
        ab_put_flip(answer, step > 0 ? f->path.variables[step - 1] : AB_NO_VARIABLE);
        ab_put_text(w, answer->pattern);
    }
    ab_field_left_out(w, "path_left_out", (double)count, NULL, listed);
}

static ab_status
answer_reach(ab_context *ctx, struct ab_answer *answer)
{
    const struct question *question = answer->arguments;
    struct findings f = {.chance = {.estimate = {NAN, NAN, NAN}, .error_bound = NAN}};
    ab_status status =
        ab_reach_open(ctx, answer->request, question->goal, question->avoided, &f.problem);

    if (status == AB_OK)
        status = find_path(ctx, &f);
    if (status == AB_OK && question->with_probability)
        status = find_probability(ctx, &f);
    if (status == AB_OK) {
        write_summary(&answer->writer, &f);
        write_path(answer, &f);
    }
    ab_reach_findings_clear(&f.path);
    ab_reach_close(&f.problem);
    return status;
}

ab_status
ab_ask_reach(ab_context *ctx, const ab_network *network, const ab_options *options,
             const char *goal, const char *avoided, int with_probability, ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL && goal != NULL);
    return ab_ask_directly(ctx, network, options, NULL, answer_reach,
                           &(struct question){goal, avoided, with_probability != 0}, out);
}

static ab_status
answer_count(ab_context *ctx, struct ab_answer *answer)
{
    struct ab_reach_problem problem;
    struct ab_count count = {0};
    ab_status status = ab_reach_open(ctx, answer->request, NULL, answer->arguments, &problem);

    if (status == AB_OK)
        status = ab_reach_count(ctx, &problem, &count);
    if (status == AB_OK) {
        ab_field_count(&answer->writer, "states", count.value, count.digits);
        ab_field_method(&answer->writer, "symbolic", true, AB_OK);
    }
    ab_count_clear(&count);
    ab_reach_close(&problem);
    return status;
}

ab_status
ab_ask_reachable_states(ab_context *ctx, const ab_network *network, const ab_options *options,
                        const char *avoided, ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask_directly(ctx, network, options, NULL, answer_count, avoided, out);
}
