/*
 * Many subspaces, packed as cubes. A cube is a state, followed by as many words again that flag the
 * variables that take both values.
 */
#ifndef SUBSPACE_CUBES_H
#define SUBSPACE_CUBES_H

#include "network/draw.h"
#include "subspace/ternary.h"

void ab_cube_write(const uint64_t *cube, size_t words, size_t variables, char *pattern);

/* Reads a pattern, or a state without the flags. The words must be 0 beforehand. */
void ab_cube_read(uint64_t *cube, size_t words, const char *pattern);

static inline bool
ab_cube_holds(const uint64_t *outer, const uint64_t *inner, size_t words)
{
    for (size_t w = 0; w < words; w++)
        if (((outer[w] ^ inner[w]) | inner[words + w]) & ~outer[words + w])
            return false;
    return true;
}

/* Variable v of up to AB_TERNARY_LANES cubes, each in a lane. */
static inline struct ab_ternary
ab_cubes_variable(const uint64_t *const *cubes, size_t count, size_t words, uint32_t v)
{
    uint64_t on = 0, both = 0;

    for (size_t i = 0; i < count; i++) {
        on |= (uint64_t)ab_state_bit(cubes[i], v) << i;
        both |= (uint64_t)ab_state_bit(cubes[i] + words, v) << i;
    }
    return (struct ab_ternary){{~on | both, on | both}};
}

/* Gives each cube a verdict for each literal. The cubes lie `stride` words apart. */
ab_status ab_cubes_judge(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
                         const ab_literal *literals, size_t literal_count, const uint64_t *cubes,
                         size_t stride, size_t count, uint8_t *verdicts);

/*
 * Flags variables until no flip leaves any of the cubes, which lie side by side. A multi-level
 * variable is flagged whole. The values of flagged variables become 0.
 */
ab_status ab_cubes_close(ab_context *ctx, const ab_network *network, uint64_t *cubes, size_t count);

#endif
