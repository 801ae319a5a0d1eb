/* The inside of a screen. */
#ifndef SCREEN_SCREEN_H
#define SCREEN_SCREEN_H

#include "screen/row.h"
#include "screen/targets.h"

/* Figures are rounded to this before they are ranked. */
#define AB_RANK_RESOLUTION 1e-9

/* The perturbations of the mutants that the model's file stores. Start from {0}. */
struct ab_row_names {
    struct base_names perturbations;
    struct base_text *names; /* for each */
    size_t capacity;
};

ab_status ab_row_names_find(ab_context *ctx, const ab_network *network, struct ab_row_names *known);
void ab_row_names_clear(struct ab_row_names *known);

struct ab_screen {
    struct ab_screen_setup setup;
    struct ab_fingerprint fingerprint;
    struct base_names perturbations; /* numbered as the rows */
    struct ab_row *rows;
    struct ab_estimate *estimates; /* for each row, as screen/row.h lays them out */
    size_t row_capacity, estimate_capacity;
    struct ab_baseline baseline;
    char *saved;
    struct ab_row_names stored;

    /* The resume file, if there is a path. */
    char *path;
    int file;
    unsigned file_version; /* of its format, which it keeps */
};

static inline size_t
ab_row_width(const ab_screen *screen)
{
    return AB_ESTIMATES_PER_PHENOTYPE * screen->setup.phenotypes.count;
}

static inline struct ab_estimate *
ab_row_estimates(const ab_screen *screen, size_t row)
{
    return screen->estimates + row * ab_row_width(screen);
}

static inline bool
ab_row_is_due(const struct ab_row *row)
{
    return row->state == AB_ROW_PENDING || row->retry;
}

static inline const char *
ab_row_state_name(ab_row_state state)
{
    static const char *const names[] = {"pending", "exact", "sampled", "partial", "failed"};

    return names[state];
}

/* As results give it: missing for the long run. */
static inline double
ab_screen_time_or_nan(const ab_screen *screen)
{
    return isinf(screen->setup.time) ? NAN : screen->setup.time;
}

/* One value of ab_screen_column(). */
double ab_screen_figure(const ab_screen *screen, size_t row, size_t phenotype, ab_column column);

/* Sets a row from copies, and appends it to any resume file. One thread at a time may call it. */
ab_status ab_screen_finish_row(ab_context *ctx, ab_screen *screen, size_t row,
                               const struct ab_row *outcome, const struct ab_estimate *estimates);

void ab_screen_close_file(ab_screen *screen);

#endif
