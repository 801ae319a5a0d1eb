/* Screens and interventions, as tables. */
#include "base/memory.h"
#include "base/text.h"
#include "questions/ask.h"
#include "screen/screen.h"

static const char *const figure_names[] = {"probability", "lower",        "upper",
                                           "change",      "change_lower", "change_upper"};

enum {
    FIGURES = BASE_LENGTH(figure_names)
};

struct ranking {
    const ab_screen *screen;
    ab_rank rank;
    uint64_t limit;
};

static void
write_tally(struct ab_writer *w, const ab_screen *screen)
{
    size_t rows = ab_screen_row_count(screen), tally[AB_ROW_FAILED + 1] = {0};

    for (size_t row = 0; row < rows; row++)
        tally[screen->rows[row].state]++;
    ab_field_whole(w, "perturbation_count", rows - 1);
    ab_field_whole(w, "failed", tally[AB_ROW_FAILED]);
    ab_field_whole(w, "pending", tally[AB_ROW_PENDING]);
    ab_field_method(w, "screen", tally[AB_ROW_SAMPLED] + tally[AB_ROW_PARTIAL] == 0,
                    tally[AB_ROW_EXACT] + tally[AB_ROW_SAMPLED] < rows ? AB_ERR_TOO_LARGE : AB_OK);
}

/*
 * The first phenotype's columns have the plain names, and each other one's begin with its own. A
 * name that is taken gets a number, as the change_lower of a phenotype called "change" would be.
 */
static ab_status
name_figure(ab_context *ctx, const ab_options *options, size_t column, struct base_names *names)
{
    struct base_text name = {.ctx = ctx};
    uint32_t number;

    if (column >= FIGURES)
        base_printf(&name, "%s_", options->phenotype_names[column / FIGURES]);
    base_puts(&name, figure_names[column % FIGURES]);
    for (size_t copy = 2, length = name.length;
         name.status == AB_OK && base_names_find(names, name.data, name.length) != BASE_NO_NAME;
         copy++) {
        name.length = length;
        base_printf(&name, "_%zu", copy);
    }
    ab_status status = name.status;
    if (status == AB_OK)
        status = base_names_add(ctx, names, name.data, name.length, &number);
    base_free(name.data);
    return status;
}

static ab_status
begin_rows(ab_context *ctx, struct ab_answer *answer, size_t rows, bool named)
{
    const ab_options *options = &answer->request->options;
    struct base_names names = {0};
    struct ab_heading *headings;
    ab_status status = AB_OK;
    size_t count = 0;

    BASE_TRY(AB_SCRATCH(ctx, answer, headings, options->phenotype_count * FIGURES + 4));
    for (size_t i = 0; i < options->phenotype_count * FIGURES && status == AB_OK; i++)
        status = name_figure(ctx, options, i, &names);
    headings[count++] = (struct ab_heading)AB_COLUMN("perturbation", TEXT);
    for (size_t i = 0; i < names.count; i++)
        headings[count++] =
            (struct ab_heading)AB_COLUMN(ab_keep_text(&answer->writer, names.names[i]), NUMBER);
    headings[count++] = (struct ab_heading)AB_COLUMN("state", TEXT);
    headings[count++] = (struct ab_heading)AB_COLUMN("message", TEXT);
    headings[count++] = (struct ab_heading)AB_COLUMN(named ? "name" : NULL, TEXT);
    if (status == AB_OK)
        ab_begin_table(&answer->writer, "rows", rows, headings, count);
    base_names_clear(&names);
    return status;
}

static void
put_row(struct ab_writer *w, const ab_screen *screen, size_t row)
{
    ab_put_text(w, ab_screen_perturbation(screen, row));
    for (size_t i = 0; i < screen->setup.phenotypes.count * FIGURES; i++)
        ab_put_number(w, ab_screen_figure(screen, row, i / FIGURES, (ab_column)(i % FIGURES)));
    ab_put_text(w, ab_row_state_name(screen->rows[row].state));
    ab_put_text(w, *ab_screen_message(screen, row) != '\0' ? ab_screen_message(screen, row) : NULL);
    if (screen->stored.perturbations.count > 0)
        ab_put_text(w, *ab_screen_name(screen, row) != '\0' ? ab_screen_name(screen, row) : NULL);
}

static ab_status
write_screen(ab_context *ctx, struct ab_answer *answer)
{
    const struct ranking *ranking = answer->arguments;
    const ab_screen *screen = ranking->screen;
    size_t count = ab_screen_row_count(screen), *order;
    size_t listed = ab_rows_listed(&(ab_options){.row_limit = ranking->limit}, count - 1);

    BASE_TRY(AB_SCRATCH(ctx, answer, order, count));
    BASE_TRY(ab_screen_rank(ctx, screen, 0, ranking->rank, order));
    ab_field_phenotypes(answer);
    ab_field_number(&answer->writer, "time", ab_screen_time_or_nan(screen));
    write_tally(&answer->writer, screen);
    BASE_TRY(begin_rows(ctx, answer, listed + 1, screen->stored.perturbations.count > 0));
    put_row(&answer->writer, screen, 0);
    for (size_t written = 0; written < listed; order++) {
        if (*order != 0) {
            put_row(&answer->writer, screen, *order);
            written++;
        }
    }
    ab_field_left_out(&answer->writer, "rows_left_out", (double)count - 1, NULL, listed);
    return AB_OK;
}

ab_status
ab_screen_result(ab_context *ctx, const ab_screen *screen, ab_rank rank, uint64_t limit,
                 ab_result **out)
{
    BASE_ENTER(ctx, out, screen != NULL);
    /* The finished rows are wanted most when the run was stopped. */
    struct ab_deadline outer = ab_deadline_share(ctx, 1);
    ab_progress_fn progress = ctx->progress;

    ab_deadline_lift(ctx);
    ctx->progress = NULL;
    ab_status status = ab_ask_directly(ctx, screen->setup.network, screen->setup.options, NULL,
                                       write_screen, &(struct ranking){screen, rank, limit}, out);
    ctx->progress = progress;
    ab_deadline_restore(ctx, outer);
    return status;
}

struct search {
    const char *const *targets;
    size_t target_count;
    ab_perturb perturb;
    unsigned most;
};

static ab_status
write_interventions(ab_context *ctx, struct ab_answer *answer)
{
    const struct ab_request *request = answer->request;
    const struct search *search = answer->arguments;
    struct ab_writer *w = &answer->writer;
    ab_interventions *found;

    BASE_TRY(ab_interventions_find(ctx, request->network, &request->options, search->targets,
                                   search->target_count, search->perturb, search->most, &found));
    size_t count = ab_interventions_count(found), listed = ab_rows_listed(&request->options, count);
    ab_deadline_lift(ctx);
    ab_field_phenotypes(answer);
    ab_field_text(w, "goal", request->options.oscillating ? "oscillates" : "holds");
    ab_field_whole(w, "size", search->most);
    ab_field_method(w, "symbolic", true, ab_interventions_status(found));
    AB_BEGIN_TABLE(w, "interventions", listed, AB_COLUMN("perturbation", TEXT),
                   AB_COLUMN("size", COUNT), AB_COLUMN("verdict", TEXT));
    for (size_t i = 0; i < listed; i++) {
        ab_put_text(w, ab_interventions_perturbation(found, i));
        ab_put_number(w, ab_interventions_size(found, i));
        ab_put_text(w, ab_interventions_is_proved(found, i) ? "certain" : "undecided");
    }
    ab_field_left_out(w, "interventions_left_out", (double)count, NULL, listed);
    ab_interventions_free(found);
    return AB_OK;
}

ab_status
ab_ask_interventions(ab_context *ctx, const ab_network *network, const ab_options *options,
                     const char *const *targets, size_t target_count, ab_perturb perturb,
                     unsigned most, ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask_directly(ctx, network, options, NULL, write_interventions,
                           &(struct search){targets, target_count, perturb, most}, out);
}
