/*
 * What follows from four rows: with neither of two perturbations, with each alone, and with both.
 *
 * Rows may share random numbers, or be one and the same, so their errors need not be independent.
 * The bounds here let every row err in the worst direction at once, which holds however they are
 * related: the deviation of a sum is at most the sum of the deviations.
 */
#ifndef SCREEN_CORNERS_H
#define SCREEN_CORNERS_H

#include "screen/screen.h"

enum ab_corner {
    AB_NEITHER,
    AB_FIRST,
    AB_SECOND,
    AB_BOTH,
    AB_CORNER_COUNT
};

struct ab_corners {
    const ab_screen *screen;
    uint32_t rows[AB_CORNER_COUNT];
};

/* Fails unless all four rows have figures. A `second` of NULL is one that does nothing. */
ab_status ab_corners_find(ab_context *ctx, const ab_screen *screen, const char *first,
                          const char *second, struct ab_corners *out);

/*
 * Those of a row that changes two variables; AB_BOTH is BASE_NO_NAME for any other row. So is a
 * part that the screen lacks.
 */
ab_status ab_corners_of_row(ab_context *ctx, const ab_screen *screen, uint32_t row,
                            struct ab_corners *out);

/* That of the row of which least is known. */
ab_row_state ab_corners_state(const struct ab_corners *corners);

/* The probability or the change, where each acts in a share of the cells, independently. */
struct ab_estimate ab_corners_mix(const struct ab_corners *corners, size_t phenotype,
                                  ab_column column, double first, double second);

/* The change of both, less the changes of each. */
struct ab_estimate ab_corners_epistasis(const struct ab_corners *corners, size_t phenotype);

/* The share of the phenotype that both remove beyond Bliss's rule. NaN if there may be none. */
struct ab_estimate ab_corners_bliss(const struct ab_corners *corners, size_t phenotype);

#endif
