#include "screen/corners.h"

#include "base/memory.h"
#include "network/changes.h"

#include <string.h>

static uint32_t
row_of(const ab_screen *screen, const struct base_text *text)
{
    return base_names_find(&screen->perturbations, text->data, text->length);
}

static ab_status
find_finished(ab_context *ctx, const ab_screen *screen, const char *perturbation,
              struct base_text *text, uint32_t *row)
{
    BASE_TRY(ab_perturbation_normalise(screen->setup.network, perturbation, NULL, text));
    const char *name = text->length > 0 ? text->data : "the unperturbed network";

    *row = row_of(screen, text);
    if (*row == BASE_NO_NAME || screen->rows[*row].state == AB_ROW_PENDING)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "these doses need the row of %.200s, which the screen has not run", name);
    if (screen->rows[*row].state == AB_ROW_FAILED)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "these doses need the row of %.200s, which failed: %s", name,
                         ab_screen_message(screen, *row));
    return AB_OK;
}

static ab_status
find_both(ab_context *ctx, struct ab_corners *corners, enum ab_corner earlier, enum ab_corner later,
          struct base_text *text, uint32_t *row)
{
    const ab_screen *screen = corners->screen;
    struct base_text joined = {.ctx = ctx};

    base_printf(&joined, "%s,%s", ab_screen_perturbation(screen, corners->rows[earlier]),
                ab_screen_perturbation(screen, corners->rows[later]));
    ab_status status =
        joined.status == AB_OK ? find_finished(ctx, screen, joined.data, text, row) : joined.status;
    base_free(joined.data);
    return status;
}

static ab_status
find_corners(ab_context *ctx, const char *first, const char *second, struct base_text *text,
             struct ab_corners *corners)
{
    const ab_screen *screen = corners->screen;
    uint32_t *rows = corners->rows, reversed;

    BASE_TRY(find_finished(ctx, screen, "", text, &rows[AB_NEITHER]));
    BASE_TRY(find_finished(ctx, screen, first, text, &rows[AB_FIRST]));
    BASE_TRY(find_finished(ctx, screen, second != NULL ? second : "", text, &rows[AB_SECOND]));
    if (rows[AB_FIRST] == 0 || (second != NULL && rows[AB_SECOND] == 0))
        return base_fail(ctx, AB_ERR_ARGUMENT, "a drug needs a perturbation, such as A=0");
    rows[AB_BOTH] = rows[AB_FIRST];
    if (second == NULL)
        return AB_OK;
    BASE_TRY(find_both(ctx, corners, AB_FIRST, AB_SECOND, text, &rows[AB_BOTH]));
    ab_status status = find_both(ctx, corners, AB_SECOND, AB_FIRST, text, &reversed);
    if (status == AB_ERR_ARGUMENT || (status == AB_OK && reversed != rows[AB_BOTH]))
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "%.200s and %.200s change one variable in different ways", first, second);
    return status;
}

ab_status
ab_corners_find(ab_context *ctx, const ab_screen *screen, const char *first, const char *second,
                struct ab_corners *out)
{
    struct base_text text = {.ctx = ctx};

    *out = (struct ab_corners){.screen = screen};
    ab_status status = find_corners(ctx, first, second, &text, out);
    base_free(text.data);
    return status;
}

/* Leaves both texts empty unless the row changes two variables. */
static ab_status
split_pair(ab_context *ctx, const ab_screen *screen, size_t row, struct base_text parts[2])
{
    const ab_network *network = screen->setup.network;
    struct ab_changes changes;
    ab_status status = ab_changes_parse(ctx, network, screen->perturbations.names[row], &changes);
    bool pair = status == AB_OK && changes.count == 2 &&
                changes.items[0].species != changes.items[1].species;

    for (size_t i = 0; i < 2; i++) {
        parts[i].length = 0;
        if (pair)
            ab_change_write(network, &changes.items[i], &parts[i]);
        status = status != AB_OK ? status : parts[i].status;
    }
    ab_changes_clear(&changes);
    return status;
}

ab_status
ab_corners_of_row(ab_context *ctx, const ab_screen *screen, uint32_t row, struct ab_corners *out)
{
    struct base_text parts[2] = {{.ctx = ctx}, {.ctx = ctx}};
    ab_status status = split_pair(ctx, screen, row, parts);

    *out = (struct ab_corners){screen, {0, BASE_NO_NAME, BASE_NO_NAME, BASE_NO_NAME}};
    if (status == AB_OK && parts[0].length > 0)
        *out = (struct ab_corners){screen,
                                   {0, row_of(screen, &parts[0]), row_of(screen, &parts[1]), row}};
    base_free(parts[0].data);
    base_free(parts[1].data);
    return status;
}

static ab_status
add_parts(ab_context *ctx, ab_screen *screen, struct base_text parts[2])
{
    bool any = false;

    base_stage(ctx, "listing perturbations", 0);
    for (size_t row = 1, count = ab_screen_row_count(screen); row < count; row++) {
        BASE_TRY(split_pair(ctx, screen, row, parts));
        any |= parts[0].length > 0;
        for (size_t i = 0; i < 2 && parts[i].length > 0; i++)
            BASE_TRY(ab_screen_add(ctx, screen, parts[i].data, NULL));
        BASE_TRY(base_poll(ctx, 0));
    }
    if (any)
        return AB_OK;
    return base_fail(ctx, AB_ERR_ARGUMENT,
                     "synergy needs a perturbation of two variables; name one, or screen with a "
                     "size of 2");
}

ab_status
ab_screen_add_parts(ab_context *ctx, ab_screen *screen)
{
    struct base_text parts[2] = {{.ctx = ctx}, {.ctx = ctx}};

    BASE_REQUIRE(ctx, screen != NULL);
    ab_status status = add_parts(ctx, screen, parts);
    base_free(parts[0].data);
    base_free(parts[1].data);
    return status;
}

/* `rows` has room for two for each row. */
static ab_status
run_parts(ab_context *ctx, ab_screen *screen, size_t *rows)
{
    size_t count = 0;

    for (uint32_t row = 1; row < ab_screen_row_count(screen); row++) {
        struct ab_corners corners;
        BASE_TRY(ab_corners_of_row(ctx, screen, row, &corners));
        BASE_TRY(base_poll_loop(ctx, row));
        if (corners.rows[AB_BOTH] == BASE_NO_NAME || screen->rows[row].state == AB_ROW_PENDING)
            continue;
        for (size_t i = AB_FIRST; i <= AB_SECOND; i++)
            if (corners.rows[i] != BASE_NO_NAME)
                rows[count++] = corners.rows[i];
    }
    return ab_screen_run(ctx, screen, rows, count);
}

ab_status
ab_screen_run_parts(ab_context *ctx, ab_screen *screen)
{
    BASE_TRY(ab_screen_add_parts(ctx, screen));
    size_t *rows = BASE_NEW(ctx, size_t, 2 * (uint64_t)ab_screen_row_count(screen));
    ab_status status = rows != NULL ? run_parts(ctx, screen, rows) : AB_ERR_NO_MEMORY;

    base_free(rows);
    return status;
}

ab_row_state
ab_corners_state(const struct ab_corners *corners)
{
    ab_row_state worst = AB_ROW_EXACT;

    for (size_t i = 0; i < AB_CORNER_COUNT; i++) {
        ab_row_state state = corners->screen->rows[corners->rows[i]].state;
        if (state == AB_ROW_PENDING)
            return state;
        worst = BASE_MAX(worst, state);
    }
    return worst;
}

/* A column's bounds are the two after it. */
static struct ab_estimate
figure(const struct ab_corners *corners, size_t corner, size_t phenotype, ab_column column)
{
    const ab_screen *screen = corners->screen;
    uint32_t row = corners->rows[corner];

    return (struct ab_estimate){ab_screen_figure(screen, row, phenotype, column),
                                ab_screen_figure(screen, row, phenotype, (ab_column)(column + 1)),
                                ab_screen_figure(screen, row, phenotype, (ab_column)(column + 2))};
}

static struct ab_estimate
weigh(const struct ab_corners *corners, size_t phenotype, ab_column column, const double *weights)
{
    struct ab_estimate sum = {0, 0, 0};

    for (size_t i = 0; i < AB_CORNER_COUNT; i++) {
        struct ab_estimate term = figure(corners, i, phenotype, column);
        sum.value += weights[i] * term.value;
        sum.lower += weights[i] * (weights[i] < 0 ? term.upper : term.lower);
        sum.upper += weights[i] * (weights[i] < 0 ? term.lower : term.upper);
    }
    return sum;
}

struct ab_estimate
ab_corners_mix(const struct ab_corners *corners, size_t phenotype, ab_column column, double first,
               double second)
{
    const double weights[] = {(1 - first) * (1 - second), first * (1 - second),
                              (1 - first) * second, first * second};

    return weigh(corners, phenotype, column, weights);
}

/* Changes from coupled runs are known better than the rows, and others less well. */
struct ab_estimate
ab_corners_epistasis(const struct ab_corners *corners, size_t phenotype)
{
    static const double weights[] = {1, -1, -1, 1};
    struct ab_estimate by_rows = weigh(corners, phenotype, AB_COLUMN_PROBABILITY, weights);
    struct ab_estimate by_changes = weigh(corners, phenotype, AB_COLUMN_CHANGE, weights);

    return by_changes.upper - by_changes.lower < by_rows.upper - by_rows.lower ? by_changes
                                                                               : by_rows;
}

/* From the product of the single rows' probabilities. */
static double
excess(double product, double both, double neither)
{
    return (product / neither - both) / neither;
}

struct ab_estimate
ab_corners_bliss(const struct ab_corners *corners, size_t phenotype)
{
    struct ab_estimate neither = figure(corners, AB_NEITHER, phenotype, AB_COLUMN_PROBABILITY);
    struct ab_estimate first = figure(corners, AB_FIRST, phenotype, AB_COLUMN_PROBABILITY);
    struct ab_estimate second = figure(corners, AB_SECOND, phenotype, AB_COLUMN_PROBABILITY);
    struct ab_estimate both = figure(corners, AB_BOTH, phenotype, AB_COLUMN_PROBABILITY);
    double least = first.lower * second.lower, most = first.upper * second.upper;

    if (!(neither.lower > 0))
        return (struct ab_estimate){NAN, NAN, NAN};
    /* The excess is a convex parabola in 1 / neither, so its minimum may lie between the bounds. */
    double vertex = both.upper > 0 ? 2 * least / both.upper : neither.upper;
    return (struct ab_estimate){
        excess(first.value * second.value, both.value, neither.value),
        excess(least, both.upper, fmin(fmax(vertex, neither.lower), neither.upper)),
        fmax(excess(most, both.lower, neither.lower), excess(most, both.lower, neither.upper))};
}
