#include "sampling/unusual.h"

#include "base/memory.h"
#include "subspace/cubes.h"

/* A gate is unusual if it varies in at most this many candidates. */
enum {
    FEW_CANDIDATES = AB_CANDIDATES / 8,
    BLOCKS = AB_CANDIDATES / AB_TERNARY_LANES
};

/* Flags, in a row for each gate, the candidates in which it may vary. */
static void
find_varying(struct ab_ternary_logic *t, const struct ab_tally *tally, const uint32_t *candidates,
             uint64_t *varying)
{
    for (size_t block = 0; block < BLOCKS; block++, candidates += AB_TERNARY_LANES) {
        const uint64_t *cubes[AB_TERNARY_LANES];

        for (size_t i = 0; i < AB_TERNARY_LANES; i++)
            cubes[i] = ab_state_set_state(&tally->cubes, candidates[i]);
        for (uint32_t v = 0; v < t->network->variable_count; v++)
            t->variables[v] = ab_cubes_variable(cubes, AB_TERNARY_LANES, tally->words, v);
        ab_ternary_evaluate(t);
        for (size_t gate = 0; gate < t->logic->count; gate++)
            varying[gate * BLOCKS + block] = t->gates[gate].may[0] & t->gates[gate].may[1];
    }
}

static uint32_t
count_flags(const uint64_t *row)
{
    uint32_t count = 0;

    for (size_t block = 0; block < BLOCKS; block++)
        count += (uint32_t)__builtin_popcountll(row[block]);
    return count;
}

static uint32_t
draw_flag(const uint64_t *row, uint64_t *random)
{
    uint32_t at = 0;

    for (uint32_t rank = base_random_below(random, count_flags(row));; at++)
        if (ab_state_bit(row, at) && rank-- == 0)
            return at;
}

/* `gates` is scratch space. */
static uint32_t
draw(const uint64_t *varying, size_t gate_count, uint32_t *gates, const uint32_t *candidates,
     uint64_t *random, uint32_t *drawn)
{
    uint32_t unusual = 0, count = 0;

    for (uint32_t gate = 0; gate < gate_count; gate++) {
        uint32_t flags = count_flags(varying + (size_t)gate * BLOCKS);
        if (flags > 0 && flags <= FEW_CANDIDATES)
            gates[unusual++] = gate;
    }
    for (; unusual > 0 && count < AB_UNUSUAL_DRAWS; count++) {
        size_t gate = gates[(size_t)count * unusual / AB_UNUSUAL_DRAWS];
        drawn[count] = candidates[draw_flag(varying + gate * BLOCKS, random)];
    }
    return count;
}

ab_status
ab_draw_unusual(ab_context *ctx, const struct ab_process *process, const struct ab_tally *tally,
                const uint32_t candidates[AB_CANDIDATES], uint64_t *random, uint32_t *drawn,
                uint32_t *count)
{
    size_t gate_count = process->logic->count;
    uint64_t *varying = BASE_NEW(ctx, uint64_t, (uint64_t)gate_count * BLOCKS);
    uint32_t *gates = BASE_NEW(ctx, uint32_t, gate_count);
    struct ab_ternary_logic t = {0};
    ab_status status = AB_ERR_NO_MEMORY;

    if (varying != NULL && gates != NULL)
        status = ab_ternary_open(ctx, process->network, process->logic, NULL, 0, &t);
    if (status == AB_OK) {
        find_varying(&t, tally, candidates, varying);
        *count = draw(varying, gate_count, gates, candidates, random, drawn);
    }
    ab_ternary_close(&t);
    base_free(varying);
    base_free(gates);
    return status;
}
