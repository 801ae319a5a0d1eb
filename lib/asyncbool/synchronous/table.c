/* In a state's index, the update's variable i is bit i. */
#include "base/memory.h"
#include "graph/program.h"
#include "synchronous/engines.h"

#include <string.h>

/* A state's label is 0 at first, and in the end 1 more than its cycle's number. */
#define ON_PATH UINT32_MAX

struct table {
    ab_context *ctx;
    const struct ab_update *update;
    struct ab_cycles *cycles;
    uint32_t *successors, *labels;
    uint64_t *state;
    uint64_t turn;
};

static ab_status
find_successors(struct table *t, uint32_t states)
{
    const struct ab_update *update = t->update;
    struct ab_program program;

    BASE_TRY(ab_program_compile(t->ctx, update->network, &update->circuit.logic, update->variables,
                                update->count, update->rules, update->count, &program));
    uint32_t *registers =
        BASE_NEW(t->ctx, uint32_t, (uint64_t)program.register_count * AB_REGISTER_WORDS);
    ab_status status = registers != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    for (uint32_t first = 0; first < states && status == AB_OK; first += AB_BATCH) {
        BASE_SIMD_PICK(t->ctx, ab_program_masks)
        (&program, registers, first, false, t->successors + first);
        status = base_poll(t->ctx, 0);
    }
    base_free(registers);
    ab_program_clear(&program);
    return status;
}

static ab_status
add_cycle(struct table *t, uint32_t index)
{
    uint32_t length = 1;

    for (uint32_t x = t->successors[index]; x != index; x = t->successors[x], length++)
        BASE_TRY(base_poll_loop(t->ctx, t->turn++));
    memset(t->state, 0, t->update->words * sizeof *t->state);
    for (uint32_t i = 0; i < t->update->count; i++)
        if (index >> i & 1)
            ab_state_flip(t->state, t->update->variables[i]);
    return ab_cycles_add(t->ctx, t->cycles, t->state, length, 0);
}

static ab_status
label_path(struct table *t, uint32_t first)
{
    uint32_t x = first;

    for (; t->labels[x] == 0; x = t->successors[x]) {
        t->labels[x] = ON_PATH;
        BASE_TRY(base_poll_loop(t->ctx, t->turn++));
    }
    if (t->labels[x] == ON_PATH)
        BASE_TRY(add_cycle(t, x));
    uint32_t label = t->labels[x] == ON_PATH ? (uint32_t)t->cycles->count : t->labels[x];
    for (x = first; t->labels[x] == ON_PATH; x = t->successors[x]) {
        t->labels[x] = label;
        BASE_TRY(base_poll_loop(t->ctx, t->turn++));
    }
    return AB_OK;
}

/* Most states are nobody's successor, and need no label. Neighbours mostly share their cycle. */
static ab_status
find_basins(struct table *t, uint32_t states)
{
    uint32_t upper = 0, label = 0, run = 0;

    for (uint32_t i = 0; i < t->update->count; i++)
        upper |= (uint32_t)ab_update_is_upper(t->update, i) << i;
    for (uint32_t x = 0; x < states; x++) {
        uint32_t next = t->successors[x];

        BASE_TRY(base_poll_loop(t->ctx, x));
        if ((x & upper & ~(x << 1)) != 0)
            continue;
        if (t->labels[next] == 0)
            BASE_TRY(label_path(t, next));
        if (t->labels[next] != label && label != 0) {
            t->cycles->cycles[label - 1].weight += run;
            run = 0;
        }
        label = t->labels[next];
        run++;
    }
    t->cycles->cycles[label - 1].weight += run;
    return AB_OK;
}

ab_status
ab_cycles_by_table(ab_context *ctx, const struct ab_update *update, struct ab_cycles *cycles)
{
    uint32_t states = (uint32_t)1 << update->count;
    struct table t = {.ctx = ctx,
                      .update = update,
                      .cycles = cycles,
                      .successors = BASE_NEW(ctx, uint32_t, BASE_MAX(states, AB_BATCH)),
                      .labels = BASE_NEW(ctx, uint32_t, states),
                      .state = BASE_NEW(ctx, uint64_t, update->words)};
    ab_status status = t.successors != NULL && t.labels != NULL && t.state != NULL
                           ? find_successors(&t, states)
                           : AB_ERR_NO_MEMORY;

    if (status == AB_OK)
        status = find_basins(&t, states);
    base_free(t.successors);
    base_free(t.labels);
    base_free(t.state);
    return status;
}
