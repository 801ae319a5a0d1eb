/* Doses and synergy, as tables, from the rows of a screen. */
#include "questions/ask.h"
#include "screen/corners.h"

#include <stdlib.h>

enum {
    MOST_DOSES = 1001
};

struct grid {
    struct ab_corners corners;
    bool pair;
    const double *doses;
    size_t count;
};

struct pair {
    struct ab_corners corners;
    double score;
};

struct listing {
    const ab_screen *screen;
    uint64_t limit;
};

#define BOUNDED(name, wanted)                                                                      \
    AB_COLUMN((wanted) ? (name) : NULL, NUMBER),                                                   \
        AB_COLUMN((wanted) ? name "_lower" : NULL, NUMBER),                                        \
        AB_COLUMN((wanted) ? name "_upper" : NULL, NUMBER)

/* Adding 0 keeps a minus sign off a product that is 0. */
static void
put_scaled(struct ab_writer *w, struct ab_estimate estimate, double scale)
{
    ab_put_number(w, scale * estimate.value + 0.0);
    ab_put_number(w, scale * estimate.lower + 0.0);
    ab_put_number(w, scale * estimate.upper + 0.0);
}

/* Both figures grow with the share of cells in which both drugs act. */
static void
put_synergy(struct ab_writer *w, const struct ab_corners *corners, size_t phenotype, double share)
{
    put_scaled(w, ab_corners_epistasis(corners, phenotype), share);
    put_scaled(w, ab_corners_bliss(corners, phenotype), share);
}

static void
write_summary(struct ab_answer *answer, const ab_screen *screen, bool exact, bool whole)
{
    ab_field_phenotypes(answer);
    ab_field_number(&answer->writer, "time", ab_screen_time_or_nan(screen));
    ab_field_method(&answer->writer, "screen", exact, whole ? AB_OK : AB_ERR_TOO_LARGE);
}

static void
put_doses(struct ab_answer *answer, const struct grid *grid, size_t phenotype, double first,
          double second)
{
    const struct ab_corners *corners = &grid->corners;
    struct ab_writer *w = &answer->writer;

    ab_put_text(w, answer->request->options.phenotype_names[phenotype]);
    ab_put_number(w, first);
    if (grid->pair)
        ab_put_number(w, second);
    put_scaled(w, ab_corners_mix(corners, phenotype, AB_COLUMN_PROBABILITY, first, second), 1);
    put_scaled(w, ab_corners_mix(corners, phenotype, AB_COLUMN_CHANGE, first, second), 1);
    if (grid->pair)
        put_synergy(w, corners, phenotype, first * second);
}

/* If the model's file stores either drug as a mutant, both also get a name. */
static void
write_drugs(struct ab_writer *w, const struct grid *grid)
{
    const ab_screen *screen = grid->corners.screen;
    const char *drugs[2], *names[2];

    for (size_t i = 0; i < 2; i++) {
        drugs[i] = ab_screen_perturbation(screen, grid->corners.rows[AB_FIRST + i]);
        names[i] = ab_screen_name(screen, grid->corners.rows[AB_FIRST + i]);
        names[i] = *names[i] != '\0' ? names[i] : drugs[i];
    }
    ab_field_texts(w, "drugs", drugs, 1 + grid->pair);
    if (names[0] != drugs[0] || names[1] != drugs[1])
        ab_field_texts(w, "drug_names", names, 1 + grid->pair);
}

static ab_status
write_grid(ab_context *ctx, struct ab_answer *answer)
{
    const struct grid *grid = answer->arguments;
    const ab_screen *screen = grid->corners.screen;
    size_t phenotypes = screen->setup.phenotypes.count, width = grid->pair ? grid->count : 1;
    ab_row_state state = ab_corners_state(&grid->corners);
    struct ab_writer *w = &answer->writer;

    write_summary(answer, screen, state == AB_ROW_EXACT, state != AB_ROW_PARTIAL);
    write_drugs(w, grid);
    AB_BEGIN_TABLE(
        w, "doses", phenotypes * grid->count * width, AB_COLUMN("phenotype", TEXT),
        AB_COLUMN("first_dose", NUMBER), AB_COLUMN(grid->pair ? "second_dose" : NULL, NUMBER),
        AB_COLUMN("probability", NUMBER), AB_COLUMN("lower", NUMBER), AB_COLUMN("upper", NUMBER),
        BOUNDED("change", true), BOUNDED("epistasis", grid->pair), BOUNDED("bliss", grid->pair));
    for (size_t k = 0; k < phenotypes; k++)
        for (size_t cell = 0; cell < grid->count * width && w->status == AB_OK; cell++)
            put_doses(answer, grid, k, grid->doses[cell / width],
                      grid->pair ? grid->doses[cell % width] : 0);
    if (state != AB_ROW_PARTIAL)
        return AB_OK;
    return base_warn(ctx, "a row has wider bounds than the tolerance; raise the effort");
}

ab_status
ab_screen_check_doses(ab_context *ctx, const double *doses, size_t dose_count)
{
    BASE_REQUIRE(ctx, true);
    if (doses == NULL)
        return AB_OK;
    if (dose_count == 0 || dose_count > MOST_DOSES)
        return base_fail(ctx, AB_ERR_ARGUMENT, "give from 1 to %d doses, not %zu", MOST_DOSES,
                         dose_count);
    for (size_t i = 0; i < dose_count; i++)
        if (!(doses[i] >= 0 && doses[i] <= 1))
            return base_fail(ctx, AB_ERR_ARGUMENT,
                             "a dose is a share of the cells, from 0 to 1, not %g", doses[i]);
    return AB_OK;
}

ab_status
ab_screen_doses(ab_context *ctx, const ab_screen *screen, const char *first, const char *second,
                const double *doses, size_t dose_count, ab_result **out)
{
    static const double fifths[] = {0, 0.2, 0.4, 0.6, 0.8, 1};
    struct grid grid = {.pair = second != NULL,
                        .doses = doses != NULL ? doses : fifths,
                        .count = doses != NULL ? dose_count : BASE_LENGTH(fifths)};

    BASE_ENTER(ctx, out, screen != NULL && first != NULL);
    BASE_TRY(ab_screen_check_doses(ctx, doses, dose_count));
    BASE_TRY(ab_corners_find(ctx, screen, first, second, &grid.corners));
    return ab_ask_directly(ctx, screen->setup.network, screen->setup.options, NULL, write_grid,
                           &grid, out);
}

static int
compare_pairs(const void *left, const void *right)
{
    const struct pair *a = left, *b = right;

    if (a->score != b->score)
        return a->score > b->score ? -1 : 1;
    return a->corners.rows[AB_BOTH] < b->corners.rows[AB_BOTH] ? -1 : 1;
}

static ab_status
rank_pairs(ab_context *ctx, const ab_screen *screen, struct pair *pairs, size_t *count)
{
    size_t lacking = 0;

    for (uint32_t row = 1; row < ab_screen_row_count(screen); row++) {
        struct ab_corners corners;
        BASE_TRY(ab_corners_of_row(ctx, screen, row, &corners));
        BASE_TRY(base_poll_loop(ctx, row));
        if (corners.rows[AB_FIRST] == BASE_NO_NAME || corners.rows[AB_SECOND] == BASE_NO_NAME) {
            lacking += corners.rows[AB_BOTH] != BASE_NO_NAME;
            continue;
        }
        double size = round(fabs(ab_corners_epistasis(&corners, 0).value) / AB_RANK_RESOLUTION);
        pairs[(*count)++] = (struct pair){corners, isnan(size) ? -1 : size};
    }
    if (*count == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "synergy needs a pair and each of its parts; screen with a size of 2");
    qsort(pairs, *count, sizeof *pairs, compare_pairs);
    if (lacking == 0)
        return AB_OK;
    return base_warn(ctx,
                     "pairs are left out where the screen lacks one of their parts: %zu of %zu",
                     lacking, lacking + *count);
}

static void
put_pair(struct ab_answer *answer, const struct ab_corners *corners, size_t phenotype)
{
    struct ab_writer *w = &answer->writer;

    ab_put_text(w, ab_screen_perturbation(corners->screen, corners->rows[AB_FIRST]));
    ab_put_text(w, ab_screen_perturbation(corners->screen, corners->rows[AB_SECOND]));
    ab_put_text(w, answer->request->options.phenotype_names[phenotype]);
    for (size_t i = AB_FIRST; i <= AB_BOTH; i++)
        ab_put_number(
            w, ab_screen_figure(corners->screen, corners->rows[i], phenotype, AB_COLUMN_CHANGE));
    put_synergy(w, corners, phenotype, 1);
    ab_put_text(w, ab_row_state_name(ab_corners_state(corners)));
}

static ab_status
write_pairs(ab_context *ctx, struct ab_answer *answer)
{
    const struct listing *listing = answer->arguments;
    size_t phenotypes = listing->screen->setup.phenotypes.count, count = 0;
    struct ab_writer *w = &answer->writer;
    bool exact = true, whole = true;
    struct pair *pairs;

    BASE_TRY(AB_SCRATCH(ctx, answer, pairs, ab_screen_row_count(listing->screen)));
    BASE_TRY(rank_pairs(ctx, listing->screen, pairs, &count));
    for (size_t i = 0; i < count; i++) {
        ab_row_state state = ab_corners_state(&pairs[i].corners);
        exact &= state != AB_ROW_SAMPLED && state != AB_ROW_PARTIAL;
        whole &= state == AB_ROW_EXACT || state == AB_ROW_SAMPLED;
    }
    size_t listed = ab_rows_listed(&(ab_options){.row_limit = listing->limit}, count);
    write_summary(answer, listing->screen, exact, whole);
    ab_field_whole(w, "pair_count", count);
    AB_BEGIN_TABLE(w, "pairs", listed * phenotypes, AB_COLUMN("first", TEXT),
                   AB_COLUMN("second", TEXT), AB_COLUMN("phenotype", TEXT),
                   AB_COLUMN("first_change", NUMBER), AB_COLUMN("second_change", NUMBER),
                   AB_COLUMN("change", NUMBER), BOUNDED("epistasis", true), BOUNDED("bliss", true),
                   AB_COLUMN("state", TEXT));
    for (size_t i = 0; i < listed * phenotypes && w->status == AB_OK; i++)
        put_pair(answer, &pairs[i / phenotypes].corners, i % phenotypes);
    ab_field_left_out(w, "pairs_left_out", (double)count * (double)phenotypes, NULL,
                      listed * phenotypes);
    return AB_OK;
}

ab_status
ab_screen_synergy(ab_context *ctx, const ab_screen *screen, uint64_t limit, ab_result **out)
{
    BASE_ENTER(ctx, out, screen != NULL);
    return ab_ask_directly(ctx, screen->setup.network, screen->setup.options, NULL, write_pairs,
                           &(struct listing){screen, limit}, out);
}
