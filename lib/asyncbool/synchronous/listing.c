/* From the cycles of a core to those of the whole network. */
#include "base/memory.h"
#include "synchronous/search.h"

#include <string.h>

struct lister {
    ab_context *ctx;
    const struct ab_update *whole, *part;
    uint64_t *state, *earlier, *least;
    uint64_t *in_part; /* its variables */
    uint64_t work;
};

/* As their patterns would compare. */
static int
compare_states(const uint64_t *a, const uint64_t *b, size_t words)
{
    for (size_t w = 0; w < words; w++) {
        uint64_t difference = a[w] ^ b[w];
        if (difference != 0)
            return (a[w] & difference & -difference) != 0 ? 1 : -1;
    }
    return 0;
}

/* While the part waits, the variables that the inputs settle get their values. */
static ab_status
settle(struct lister *l)
{
    size_t words = l->whole->words;

    do {
        memcpy(l->earlier, l->state, words * sizeof *l->state);
        BASE_TRY(ab_update_advance(l->ctx, l->whole, l->state, &l->work));
        for (size_t w = 0; w < words; w++)
            l->state[w] = (l->state[w] & ~l->in_part[w]) | (l->earlier[w] & l->in_part[w]);
    } while (compare_states(l->state, l->earlier, words) != 0);
    return AB_OK;
}

/* Goes round until the variables downstream repeat too. */
static ab_status
find_least_state(struct lister *l, uint32_t length)
{
    size_t words = l->whole->words;

    do {
        memcpy(l->earlier, l->state, words * sizeof *l->state);
        for (uint32_t step = 0; step < length; step++) {
            BASE_TRY(ab_update_advance(l->ctx, l->whole, l->state, &l->work));
            if (step == 0 || compare_states(l->state, l->least, words) < 0)
                memcpy(l->least, l->state, words * sizeof *l->state);
        }
    } while (compare_states(l->state, l->earlier, words) != 0);
    return AB_OK;
}

static ab_status
expand(struct lister *l, const struct ab_cycles *cycles, const struct ab_cycle *cycle,
       uint64_t most, struct ab_cycles *list)
{
    const struct ab_update *part = l->part;
    unsigned bits = BASE_MIN(part->idle_count, 63);

    for (uint64_t values = 0; values >> bits == 0 && list->count < most; values++) {
        for (size_t w = 0; w < part->words; w++)
            l->state[w] = ab_cycle_state(cycles, cycle)[w] | part->constants[w];
        for (unsigned i = 0; i < bits; i++)
            if (values >> i & 1)
                ab_state_flip(l->state, part->idle_inputs[i]);
        BASE_TRY(settle(l));
        BASE_TRY(find_least_state(l, cycle->length));
        BASE_TRY(ab_cycles_add(l->ctx, list, l->least, cycle->length, cycle->weight));
    }
    return AB_OK;
}

ab_status
ab_synchronous_list(ab_context *ctx, const struct ab_synchronous *found, uint64_t most,
                    struct ab_cycles *list)
{
    const struct ab_cycles *cycles = &found->cycles;
    struct lister l = {.ctx = ctx,
                       .whole = &found->whole,
                       .part = found->update,
                       .state = BASE_NEW(ctx, uint64_t, cycles->words),
                       .earlier = BASE_NEW(ctx, uint64_t, cycles->words),
                       .least = BASE_NEW(ctx, uint64_t, cycles->words),
                       .in_part = BASE_NEW(ctx, uint64_t, cycles->words)};
    ab_status status = l.state && l.earlier && l.least && l.in_part ? AB_OK : AB_ERR_NO_MEMORY;

    *list = (struct ab_cycles){.words = cycles->words};
    for (uint32_t i = 0; i < l.part->count && status == AB_OK; i++)
        ab_state_flip(l.in_part, l.part->variables[i]);
    for (size_t i = 0; i < cycles->count && list->count < most && status == AB_OK; i++)
        status = expand(&l, cycles, &cycles->cycles[i], most, list);
    base_free(l.state);
    base_free(l.earlier);
    base_free(l.least);
    base_free(l.in_part);
    return status == AB_OK ? ab_cycles_sort(ctx, list, true) : status;
}

void
ab_synchronous_write(const struct ab_update *whole, const uint64_t *state, char *pattern)
{
    const ab_network *network = whole->network;

    for (uint32_t v = 0; v < network->variable_count; v++)
        pattern[v] = ab_state_bit(state, v) || network->variables[v].fixed == 1 ? '1' : '0';
}
