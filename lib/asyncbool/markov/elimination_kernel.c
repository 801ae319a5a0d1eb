#include "markov/elimination.h"

#include "markov/lanes.h"

enum {
    ROWS_PER_POLL = 256,
    UPDATES_PER_POLL = 64,
    SMALL_ROWS = 64 /* beyond these, a test for zero is worth its mispredictions */
};

static ab_status
load_rates(ab_context *ctx, struct ab_component *component, double *matrix, double *right)
{
    size_t rows = component->rows, stride = ab_elimination_stride(component->rows);
    bool unit = component->pass->chain->unit;

    for (uint32_t row = 0; row < rows; row++) {
        double *line = matrix + row * stride;
        struct ab_row found =
            unit ? ab_read_row(component, row, component->targets, component->rates, true)
                 : ab_read_row(component, row, component->targets, component->rates, false);
        for (size_t j = 0; j < stride; j += AB_SLICE)
            AB_AT(line, j) = (ab_lanes){0};
        for (uint32_t i = 0; i < found.count; i++)
            line[component->targets[i]] = unit ? 1 : component->rates[i];
        line[rows] = found.exit_rate;
        component->outflow[row] = found.outflow;
        if (right != NULL)
            right[row] = found.known;
        BASE_TRY(row % ROWS_PER_POLL == ROWS_PER_POLL - 1 ? base_poll(ctx, 0) : AB_OK);
    }
    return AB_OK;
}

/* A copy of a row right of its diagonal, over the pivot. Returns 1 over the pivot. */
static double
take_pivot_row(const double *line, size_t k, size_t stride, double *copy)
{
    const ab_lane_bits columns = {0, 1, 2, 3, 4, 5, 6, 7};
    size_t first = k / AB_SLICE * AB_SLICE;
    ab_lanes sum = (ab_lanes)((ab_lane_bits)AB_AT(line, first) & (columns > (int64_t)(k - first)));

    AB_AT(copy, first) = sum;
    for (size_t j = first + AB_SLICE; j < stride; j += AB_SLICE)
        sum += AB_AT(copy, j) = AB_AT(line, j);
    double scale = 1 / ab_sum_lanes(sum);
    for (size_t j = first; j < stride; j += AB_SLICE)
        AB_AT(copy, j) *= scale;
    return scale;
}

/* Leaves the rates as they were when each state was eliminated, and 1 over its pivot. */
ab_status
BASE_SIMD_NAME(ab_eliminate)(ab_context *ctx, struct ab_component *component, double *matrix,
                             double *right)
{
    size_t rows = component->rows, stride = ab_elimination_stride(component->rows);
    double *scales = matrix + rows * stride, *pivot_row = scales + stride;
    bool large = rows > SMALL_ROWS;

    BASE_TRY(load_rates(ctx, component, matrix, right));
    for (size_t k = 0; k < rows; k++) {
        scales[k] = take_pivot_row(matrix + k * stride, k, stride, pivot_row);
        for (size_t i = k + 1; i < rows; i++) {
            double *line = matrix + i * stride, rate = line[k];
            if (large && rate == 0)
                continue;
            for (size_t j = k / AB_SLICE * AB_SLICE; j < stride; j += AB_SLICE)
                AB_AT(line, j) += rate * AB_AT(pivot_row, j);
            if (large && i % UPDATES_PER_POLL == 0)
                BASE_TRY(base_poll(ctx, 0));
        }
    }
    return AB_OK;
}

ab_status
BASE_SIMD_NAME(ab_back_substitute)(ab_context *ctx, const struct ab_component *component,
                                   const double *matrix, double *vector)
{
    size_t rows = component->rows, stride = ab_elimination_stride(component->rows);
    const double *scales = matrix + rows * stride;
    /* The two directions differ only in reading the matrix by rows or by columns. */
    bool forward = component->pass->direction == AB_FORWARD;
    size_t across = forward ? stride : 1, down = forward ? 1 : stride;

    for (size_t k = 0; k < rows; k++) {
        double passed = vector[k] * scales[k];
        for (size_t i = k + 1; i < rows; i++)
            vector[i] += matrix[k * across + i * down] * passed;
        BASE_TRY(k % ROWS_PER_POLL == ROWS_PER_POLL - 1 ? base_poll(ctx, 0) : AB_OK);
    }
    for (size_t k = rows; k-- > 0;) {
        double solved = vector[k] *= scales[k];
        for (size_t i = 0; i < k; i++)
            vector[i] += matrix[k * across + i * down] * solved;
        BASE_TRY(k % ROWS_PER_POLL == ROWS_PER_POLL - 1 ? base_poll(ctx, 0) : AB_OK);
    }
    return AB_OK;
}
