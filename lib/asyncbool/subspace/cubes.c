#include "subspace/cubes.h"

#include <string.h>

void
ab_cube_write(const uint64_t *cube, size_t words, size_t variables, char *pattern)
{
    for (size_t w = 0; 64 * w < variables; w++) {
        uint64_t on = cube[w], open = cube[words + w];
        for (size_t v = 64 * w; v < BASE_MIN(64 * w + 64, variables); v++, on >>= 1, open >>= 1)
            pattern[v] = "01**"[(on & 1) + 2 * (open & 1)];
    }
    pattern[variables] = '\0';
}

void
ab_cube_read(uint64_t *cube, size_t words, const char *pattern)
{
    for (size_t w = 0, length = strlen(pattern); 64 * w < length; w++) {
        uint64_t open = 0, on = 0;
        for (size_t v = BASE_MIN(64 * w + 64, length); v-- > 64 * w;) {
            open = 2 * open + (pattern[v] == '*');
            on = 2 * on + (pattern[v] != '0');
        }
        cube[w] |= on & ~open;
        if (open != 0)
            cube[words + w] |= open;
    }
}

static void
point_to_cubes(const uint64_t *first, size_t stride, size_t count, const uint64_t **each)
{
    for (size_t i = 0; i < count; i++)
        each[i] = first + i * stride;
}

ab_status
ab_cubes_judge(ab_context *ctx, const ab_network *network, const struct ab_logic *logic,
               const ab_literal *literals, size_t literal_count, const uint64_t *cubes,
               size_t stride, size_t count, uint8_t *verdicts)
{
    struct ab_ternary_logic t;
    ab_status status = ab_ternary_open(ctx, network, logic, literals, literal_count, &t);
    for (size_t first = 0; first < count && status == AB_OK; first += AB_TERNARY_LANES) {
        size_t lanes = BASE_MIN(count - first, AB_TERNARY_LANES);
        const uint64_t *each[AB_TERNARY_LANES];

        point_to_cubes(cubes + first * stride, stride, lanes, each);
        for (size_t i = 0; i < t.cone.count; i++) {
            struct ab_gate gate = logic->gates[t.cone.gates[i]];
            if (gate.kind == AB_GATE_VARIABLE)
                t.variables[gate.left] =
                    ab_cubes_variable(each, lanes, ab_state_words(network), gate.left);
        }
        ab_ternary_evaluate(&t);
        for (size_t lane = 0; lane < lanes; lane++)
            for (size_t i = 0; i < literal_count; i++)
                *verdicts++ = ab_ternary_verdict(ab_ternary_value(&t, literals[i]), lane);
        status = base_poll(ctx, 0);
    }
    ab_ternary_close(&t);
    return status;
}

static ab_status
close_some(ab_context *ctx, struct ab_ternary_logic *t, uint64_t *cubes, size_t count)
{
    size_t words = ab_state_words(t->network), stride = 2 * words;
    const uint64_t *each[AB_TERNARY_LANES];

    point_to_cubes(cubes, stride, count, each);
    for (uint32_t v = 0; v < t->network->variable_count; v++)
        t->variables[v] = ab_cubes_variable(each, count, words, v);
    BASE_TRY(ab_ternary_enclose(ctx, t));
    memset(cubes, 0, count * stride * sizeof *cubes);
    for (uint32_t v = 0; v < t->network->variable_count; v++) {
        const uint64_t *may = t->variables[v].may;
        for (size_t i = 0; i < count; i++) {
            cubes[i * stride + v / 64] |= (~may[0] >> i & 1) << v % 64;
            cubes[i * stride + words + v / 64] |= ((may[0] & may[1]) >> i & 1) << v % 64;
        }
    }
    return base_poll(ctx, 0);
}

ab_status
ab_cubes_close(ab_context *ctx, const ab_network *network, uint64_t *cubes, size_t count)
{
    struct ab_ternary_logic t;
    ab_status status = ab_ternary_open_rules(ctx, network, &t);
    for (size_t first = 0; first < count && status == AB_OK; first += AB_TERNARY_LANES)
        status = close_some(ctx, &t, cubes + first * 2 * ab_state_words(network),
                            BASE_MIN(count - first, AB_TERNARY_LANES));
    ab_ternary_close(&t);
    return status;
}
