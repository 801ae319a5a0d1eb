/* Running rows. Those that differ only in variables that do not matter share one analysis. */
#include "base/memory.h"
#include "base/parallel.h"
#include "screen/screen.h"
#include "screen/subcontext.h"

#include <pthread.h>

#define NO_ROW UINT32_MAX
#define ANALYSIS_NANOSECONDS 2e5

struct batch {
    ab_screen *screen;
    struct base_names cases; /* the perturbations to analyse */
    uint32_t *first, *next;  /* each case's rows, as a linked list */
    pthread_mutex_t lock;    /* guards the screen's rows and file */
    struct ab_leaf_cache leaves;
};

static ab_status
run_case(ab_context *ctx, void *job, size_t item, unsigned worker)
{
    struct batch *batch = job;
    const ab_screen *screen = batch->screen;
    struct ab_estimate *estimates = BASE_NEW(ctx, struct ab_estimate, ab_row_width(screen));
    struct ab_subcontext subcontext;

    (void)worker;
    if (estimates == NULL)
        return AB_ERR_NO_MEMORY;
    ab_subcontext_open(ctx, &subcontext);
    struct ab_row outcome = ab_row_find(&subcontext.ctx, &screen->setup, &screen->baseline,
                                        &batch->leaves, batch->cases.names[item], estimates);
    ab_status status = subcontext.stop;

    pthread_mutex_lock(&batch->lock);
    for (uint32_t row = batch->first[item]; row != NO_ROW && status == AB_OK;
         row = batch->next[row])
        status = ab_screen_finish_row(ctx, batch->screen, row, &outcome, estimates);
    pthread_mutex_unlock(&batch->lock);
    base_free(estimates);
    ab_status closed = ab_subcontext_close(&subcontext);
    return status != AB_OK ? status : closed;
}

/* To hold variables where they would stay anyway is no perturbation. */
static ab_status
write_case(ab_context *ctx, const struct ab_screen_setup *setup, const char *perturbation,
           struct base_text *text)
{
    bool idle = false;

    BASE_TRY(ab_perturbation_normalise(setup->network, perturbation, setup->matters, text));
    if (setup->trap != NULL)
        BASE_TRY(ab_perturbation_fits(ctx, setup->network, text->data, setup->trap, &idle));
    return idle ? ab_perturbation_normalise(setup->network, "", NULL, text) : AB_OK;
}

static ab_status
gather_cases(ab_context *ctx, struct batch *batch, const bool *wanted, struct base_text *text)
{
    const ab_screen *screen = batch->screen;

    base_stage(ctx, "listing perturbations", 0);
    for (uint32_t row = 0; row < screen->perturbations.count; row++) {
        size_t known = batch->cases.count;
        uint32_t number;
        if (!wanted[row] || !ab_row_is_due(&screen->rows[row]))
            continue;
        BASE_TRY(write_case(ctx, &screen->setup, screen->perturbations.names[row], text));
        BASE_TRY(base_names_add(ctx, &batch->cases, text->data, text->length, &number));
        batch->next[row] = number < known ? batch->first[number] : NO_ROW;
        batch->first[number] = row;
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

/* A row 0 that is exact is all that the others need, and may be costly to find again. */
static ab_status
prepare_baseline(ab_context *ctx, ab_screen *screen, bool perturbed)
{
    struct ab_baseline *baseline = &screen->baseline;
    struct ab_subcontext subcontext;
    ab_status status = AB_OK;

    if (screen->rows[0].state == AB_ROW_EXACT)
        return AB_OK;
    ab_subcontext_open(ctx, &subcontext);
    if (baseline->estimates == NULL || baseline->row.retry)
        status = ab_baseline_find(&subcontext.ctx, &screen->setup, baseline);
    if (status == AB_OK && subcontext.stop == AB_OK && perturbed && !baseline->coupling_tried)
        status = ab_baseline_couple(&subcontext.ctx, &screen->setup, baseline);
    if (status != AB_OK && subcontext.stop == AB_OK)
        base_set_error(ctx, "%s", subcontext.ctx.error);
    ab_status closed = ab_subcontext_close(&subcontext);
    status = closed != AB_OK ? closed : status;
    if (status != AB_OK)
        ab_baseline_clear(baseline);
    return status;
}

static ab_status
run_rows(ab_context *ctx, ab_screen *screen, const bool *wanted, bool together)
{
    size_t rows = screen->perturbations.count;
    struct base_text text = {.ctx = ctx};
    struct batch batch = {.screen = screen,
                          .first = BASE_NEW(ctx, uint32_t, rows),
                          .next = BASE_NEW(ctx, uint32_t, rows),
                          .lock = PTHREAD_MUTEX_INITIALIZER,
                          .leaves = {.lock = PTHREAD_MUTEX_INITIALIZER}};
    ab_status status = batch.first != NULL && batch.next != NULL
                           ? gather_cases(ctx, &batch, wanted, &text)
                           : AB_ERR_NO_MEMORY;
    size_t count = batch.cases.count;

    if (status == AB_OK && count > 0) {
        base_stage(ctx, "screening perturbations", count + (screen->rows[0].state != AB_ROW_EXACT));
        status = prepare_baseline(ctx, screen, count > 1 || *batch.cases.names[0] != '\0');
    }
    if (status == AB_OK && count > 0)
        status = base_parallel(
            ctx, together ? base_workers(ctx, count, ANALYSIS_NANOSECONDS * (double)count) : 1,
            count, run_case, &batch);
    pthread_mutex_destroy(&batch.lock);
    ab_leaf_cache_clear(&batch.leaves);
    base_names_clear(&batch.cases);
    base_free(batch.first);
    base_free(batch.next);
    base_free(text.data);
    return status;
}

ab_status
ab_screen_run(ab_context *ctx, ab_screen *screen, const size_t *rows, size_t count)
{
    BASE_REQUIRE(ctx, screen != NULL);
    size_t total = screen->perturbations.count;
    for (size_t i = 0; rows != NULL && i < count; i++)
        if (rows[i] >= total)
            return base_fail(ctx, AB_ERR_ARGUMENT, "there is no row %zu in a screen of %zu",
                             rows[i], total);

    bool *wanted = BASE_NEW(ctx, bool, total);
    if (wanted == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t i = 0; i < (rows != NULL ? count : total); i++)
        wanted[rows != NULL ? rows[i] : i] = true;
    ab_status status = run_rows(ctx, screen, wanted, true);
    /* A row that lacked memory beside others may fit alone. */
    if (status == AB_OK && ctx->threads > 1)
        status = run_rows(ctx, screen, wanted, false);
    base_free(wanted);
    return status;
}
