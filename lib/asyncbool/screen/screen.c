/* A screen's rows: adding, reading and ranking them. */
#include "screen/screen.h"

#include "base/file.h"
#include "base/memory.h"
#include "network/source.h"

#include <stdlib.h>
#include <string.h>

static ab_status
add_row(ab_context *ctx, ab_screen *screen, const char *perturbation, size_t *row)
{
    size_t count = screen->perturbations.count, width = ab_row_width(screen);
    uint32_t number = base_names_find(&screen->perturbations, perturbation, strlen(perturbation));

    if (number == BASE_NO_NAME) {
        if (count == AB_MOST_PERTURBATIONS)
            return base_fail(ctx, AB_ERR_TOO_LARGE, "a screen has at most 2^24 rows");
        BASE_TRY(BASE_RESERVE(ctx, screen->rows, screen->row_capacity, count + 1));
        BASE_TRY(BASE_RESERVE(ctx, screen->estimates, screen->estimate_capacity,
                              (uint64_t)(count + 1) * width));
        BASE_TRY(base_names_add(ctx, &screen->perturbations, perturbation, strlen(perturbation),
                                &number));
        screen->rows[number] = (struct ab_row){.state = AB_ROW_PENDING};
        for (size_t i = 0; i < width; i++)
            ab_row_estimates(screen, number)[i] = (struct ab_estimate){NAN, NAN, NAN};
    }
    if (row != NULL)
        *row = number;
    return AB_OK;
}

ab_status
ab_screen_new(ab_context *ctx, const ab_network *network, const ab_options *options,
              ab_screen **out)
{
    return ab_screen_new_at(ctx, network, options, INFINITY, out);
}

ab_status
ab_screen_new_at(ab_context *ctx, const ab_network *network, const ab_options *options, double time,
                 ab_screen **out)
{
    BASE_ENTER(ctx, out, network != NULL);
    ab_screen *screen = BASE_NEW(ctx, ab_screen, 1);
    if (screen == NULL)
        return AB_ERR_NO_MEMORY;

    ab_status status = ab_screen_setup_init(ctx, network, options, &screen->setup);
    if (status == AB_OK)
        status = ab_screen_setup_time(ctx, &screen->setup, time);
    if (status == AB_OK)
        status = ab_screen_setup_fingerprint(ctx, &screen->setup, &screen->fingerprint);
    if (status == AB_OK)
        status = ab_row_names_find(ctx, network, &screen->stored);
    if (status == AB_OK)
        status = add_row(ctx, screen, "", NULL);
    if (status == AB_OK)
        *out = screen;
    else
        ab_screen_free(screen);
    return status;
}

void
ab_screen_free(ab_screen *screen)
{
    if (screen == NULL)
        return;
    ab_screen_close_file(screen);
    for (size_t row = 0; row < screen->perturbations.count; row++)
        base_free(screen->rows[row].message);
    ab_baseline_clear(&screen->baseline);
    ab_screen_setup_clear(&screen->setup);
    base_names_clear(&screen->perturbations);
    ab_row_names_clear(&screen->stored);
    base_free(screen->rows);
    base_free(screen->estimates);
    base_free(screen->saved);
    base_free(screen);
}

ab_status
ab_screen_add(ab_context *ctx, ab_screen *screen, const char *perturbation, size_t *row)
{
    struct base_text text = {.ctx = ctx};

    BASE_REQUIRE(ctx, screen != NULL && perturbation != NULL);
    ab_status status = ab_perturbation_normalise(screen->setup.network, perturbation, NULL, &text);
    if (status == AB_OK)
        status = add_row(ctx, screen, text.data, row);
    base_free(text.data);
    return status;
}

/* Drops a comment, and the quotes that a spreadsheet puts around a cell with commas. */
static char *
trim_line(char *line)
{
    line[strcspn(line, "#\r\n")] = '\0';
    char *closing = line[0] == '"' ? strchr(line + 1, '"') : NULL;
    if (closing == NULL || memchr(line, '=', (size_t)(closing - line)) == NULL)
        return line;
    *closing = ' ';
    return line + 1;
}

ab_status
ab_screen_add_file(ab_context *ctx, ab_screen *screen, const char *path)
{
    struct base_text text = {.ctx = ctx};

    BASE_REQUIRE(ctx, screen != NULL && path != NULL);
    ab_status status = base_read_file(ctx, path, AB_MAX_SOURCE, &text);
    char *line = text.data;
    if (status == AB_OK && text.length > 0 && memchr(line, '\0', text.length) != NULL)
        status = base_fail(ctx, AB_ERR_SYNTAX, "%s is not UTF-8 text; save it as that", path);
    if (status == AB_OK && text.length >= 3 && memcmp(line, "\xEF\xBB\xBF", 3) == 0)
        line += 3;
    for (size_t number = 1; status == AB_OK && line != NULL && *line != '\0'; number++) {
        char *next = line + strcspn(line, "\r\n");
        next += next[0] == '\r' && next[1] == '\n' ? 2 : *next != '\0';
        status = ab_screen_add(ctx, screen, trim_line(line), NULL);
        if (status != AB_OK)
            base_prefix_error(ctx, "%s:%zu: ", path, number);
        line = next;
    }
    base_free(text.data);
    return status;
}

static ab_status
add_choices(ab_context *ctx, ab_screen *screen, const struct ab_menu *menu, unsigned size,
            struct base_text *text)
{
    for (struct ab_choice choice = {.size = size}; ab_choice_next(menu, &choice);) {
        BASE_TRY(ab_choice_write(screen->setup.network, menu, &choice, text));
        BASE_TRY(add_row(ctx, screen, text->data, NULL));
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

ab_status
ab_screen_add_all(ab_context *ctx, ab_screen *screen, const char *const *targets,
                  size_t target_count, ab_perturb perturb, unsigned most)
{
    struct base_text text = {.ctx = ctx};
    struct ab_menu menu = {0};
    bool *flags;

    BASE_REQUIRE(ctx, screen != NULL);
    const ab_network *network = screen->setup.network;
    ab_status status = ab_targets_find(ctx, network, targets, target_count, &flags);
    if (status == AB_OK)
        status = ab_menu_make(ctx, network, flags, perturb, most, &menu);
    base_stage(ctx, "listing perturbations", 0);
    for (unsigned size = 1; size <= most && status == AB_OK; size++)
        status = add_choices(ctx, screen, &menu, size, &text);
    base_free(flags);
    base_free(menu.holds);
    base_free(text.data);
    return status;
}

size_t
ab_screen_row_count(const ab_screen *screen)
{
    return screen != NULL ? screen->perturbations.count : 0;
}

const char *
ab_screen_perturbation(const ab_screen *screen, size_t row)
{
    return row < ab_screen_row_count(screen) ? screen->perturbations.names[row] : NULL;
}

const char *
ab_screen_message(const ab_screen *screen, size_t row)
{
    if (row >= ab_screen_row_count(screen))
        return NULL;
    return screen->rows[row].message != NULL ? screen->rows[row].message : "";
}

void
ab_screen_states(const ab_screen *screen, uint8_t *states)
{
    for (size_t row = 0; row < ab_screen_row_count(screen); row++)
        states[row] = (uint8_t)screen->rows[row].state;
}

/* Row 0 may be another release's, so a change's own interval is widened to hold its value. */
static struct ab_estimate
find_change(const ab_screen *screen, size_t row, size_t phenotype)
{
    const struct ab_estimate *estimates = ab_row_estimates(screen, row);
    struct ab_estimate now = estimates[phenotype], was = ab_row_estimates(screen, 0)[phenotype];
    struct ab_estimate own = estimates[screen->setup.phenotypes.count + phenotype];
    double value = now.value - was.value;

    if (row == 0 || isnan(value))
        return (struct ab_estimate){value, value, value};
    if (isnan(own.lower))
        return (struct ab_estimate){value, now.lower - was.upper, now.upper - was.lower};
    return (struct ab_estimate){value, fmin(fmax(own.lower, -1), value),
                                fmax(fmin(own.upper, 1), value)};
}

double
ab_screen_figure(const ab_screen *screen, size_t row, size_t phenotype, ab_column column)
{
    if (phenotype >= screen->setup.phenotypes.count)
        return NAN;
    struct ab_estimate estimate = ab_row_estimates(screen, row)[phenotype];
    switch (column) {
    case AB_COLUMN_PROBABILITY:
        return estimate.value;
    case AB_COLUMN_LOWER:
        return estimate.lower;
    case AB_COLUMN_UPPER:
        return estimate.upper;
    case AB_COLUMN_CHANGE:
        return find_change(screen, row, phenotype).value;
    case AB_COLUMN_CHANGE_LOWER:
        return find_change(screen, row, phenotype).lower;
    case AB_COLUMN_CHANGE_UPPER:
        return find_change(screen, row, phenotype).upper;
    }
    return NAN;
}

void
ab_screen_column(const ab_screen *screen, size_t phenotype, ab_column column, double *values)
{
    for (size_t row = 0; row < ab_screen_row_count(screen); row++)
        values[row] = ab_screen_figure(screen, row, phenotype, column);
}

struct ranked {
    double score;
    size_t row;
};

static int
compare_ranked(const void *left, const void *right)
{
    const struct ranked *a = left, *b = right;

    return a->score > b->score   ? -1
           : a->score < b->score ? 1
                                 : (a->row > b->row) - (a->row < b->row);
}

ab_status
ab_screen_rank(ab_context *ctx, const ab_screen *screen, size_t phenotype, ab_rank rank,
               size_t *rows)
{
    BASE_REQUIRE(ctx, screen != NULL && rows != NULL);
    if (phenotype >= screen->setup.phenotypes.count)
        return base_fail(ctx, AB_ERR_ARGUMENT, "there is no phenotype %zu", phenotype);
    if ((unsigned)rank > AB_RANK_DECREASE)
        return base_fail(ctx, AB_ERR_ARGUMENT, "there is no ranking %d", (int)rank);

    size_t count = screen->perturbations.count;
    struct ranked *ranked = BASE_NEW(ctx, struct ranked, count);
    if (ranked == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t row = 0; row < count; row++) {
        double rise =
            round(ab_screen_figure(screen, row, phenotype, AB_COLUMN_CHANGE) / AB_RANK_RESOLUTION);
        double score = rank == AB_RANK_CHANGE     ? fabs(rise)
                       : rank == AB_RANK_INCREASE ? rise
                                                  : -rise;
        ranked[row] = (struct ranked){isnan(score) ? -INFINITY : score, row};
    }
    qsort(ranked, count, sizeof *ranked, compare_ranked);
    for (size_t i = 0; i < count; i++)
        rows[i] = ranked[i].row;
    base_free(ranked);
    return AB_OK;
}
