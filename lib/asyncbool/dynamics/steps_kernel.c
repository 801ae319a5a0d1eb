#include "dynamics/steps.h"

#include <string.h>

enum {
    VECTORS = AB_SERIES * sizeof(double) / BASE_VECTOR_BYTES
};

typedef double vector __attribute__((vector_size(BASE_VECTOR_BYTES), may_alias));

#define EACH_VECTOR _Pragma("GCC unroll 16") for (unsigned j = 0; j < VECTORS; j++)

/* Writes the values before each step, given what each step brings. Returns that after the last. */
BASE_INLINE double
advance(double value, double stay, const double *brought, unsigned steps, double *series)
{
    if (stay == 0) {
        series[0] = value;
        memcpy(series + 1, brought, (AB_SERIES - 1) * sizeof *series);
        return brought[steps - 1];
    }
    for (unsigned step = 0; step < steps; step++) {
        series[step] = value;
        value = stay * value + brought[step];
    }
    return value;
}

BASE_INLINE void
step_row(const struct ab_stepper *stepper, uint32_t place, unsigned steps, double *values,
         bool forward)
{
    const struct ab_lumping *lumping = stepper->subchain->chain->lumping;
    uint32_t base = stepper->subchain->places.first, row = base + place;
    double pace = lumping->outflow[row] + lumping->staying[row], wait = pace > 0 ? 1 / pace : 0;
    double stay = pace > 0 ? lumping->staying[row] * wait : 1;
    vector *series = (vector *)stepper->series, *own = series + (size_t)place * VECTORS;
    vector sum[VECTORS];

    EACH_VECTOR
    {
        sum[j] = forward ? own[j] : (vector){0};
    }
    for (uint64_t at = lumping->first[row]; at < lumping->first[row + 1] && !forward; at++) {
        const vector *other = series + (size_t)(lumping->targets[at] - base) * VECTORS;
        EACH_VECTOR
        {
            sum[j] += lumping->rates[at] * wait * other[j];
        }
    }
    values[place] = advance(values[place], stay, (const double *)sum, steps, (double *)own);
    for (uint64_t at = lumping->first[row]; at < lumping->first[row + 1] && forward; at++) {
        vector *other = series + (size_t)(lumping->targets[at] - base) * VECTORS;
        EACH_VECTOR
        {
            other[j] += lumping->rates[at] * wait * own[j];
        }
    }
    if (forward)
        memset(own, 0, sizeof sum);
}

ab_status
BASE_SIMD_NAME(ab_step_series)(ab_context *ctx, const struct ab_stepper *stepper, unsigned steps,
                               double *values)
{
    uint32_t count = stepper->subchain->places.count;

    for (uint32_t i = 0; i < count; i++) {
        if (stepper->direction == AB_FORWARD)
            step_row(stepper, i, steps, values, true);
        else
            step_row(stepper, count - 1 - i, steps, values, false);
        BASE_TRY(base_poll_loop(ctx, i));
    }
    return base_poll(ctx, 0);
}
