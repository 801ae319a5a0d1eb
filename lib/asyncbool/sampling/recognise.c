#include "sampling/recognise.h"

#include "base/memory.h"
#include "sampling/tally.h"

#include <string.h>

enum {
    MOST_BYTES = 1 << 22, /* of the attractors that are remembered */
    MOST_RIVALS = 16      /* of them, in one chain */
};

/* The states of a module with several variables. One with a single variable has both. */
struct factor {
    uint32_t module;
    ab_set states;
};

struct entry {
    const struct ab_part *part;
    uint32_t factor_count;
    uint32_t next; /* in its chain, or 0 */
};

struct ab_recogniser {
    ab_cursor *cursor;
    size_t words, label_count, most_factors;
    uint64_t *constant; /* flags the variables that oscillate in no attractor */

    /* Entry 0 takes an attractor that finds no room. Each has a row in the next three arrays. */
    struct entry *entries;
    uint64_t *cubes;
    uint8_t *labels;
    struct factor *factors;
    uint32_t count, capacity, last;

    uint32_t *chains; /* the first entries, by a hash of the constant variables */
    size_t chain_count;
    uint8_t *values; /* scratch space for labels */
};

static bool
may_have_factor(const struct ab_part *part, uint32_t module)
{
    return part->modules[module].layer_count > 0 &&
           part->encoding.first_member[module + 1] - part->encoding.first_member[module] > 1;
}

static void
measure(const ab_attractors *attractors, struct ab_recogniser *r)
{
    r->words = ab_state_words(attractors->network);
    r->label_count = 2 * (size_t)attractors->network->variable_count;
    for (size_t p = 0; p < attractors->part_count; p++) {
        size_t count = 0;
        for (uint32_t m = 0; m < attractors->parts[p].encoding.module_count; m++)
            count += may_have_factor(&attractors->parts[p], m);
        r->most_factors = BASE_MAX(r->most_factors, count);
    }
    size_t bytes = sizeof *r->entries + 2 * r->words * sizeof *r->cubes + r->label_count +
                   r->most_factors * sizeof *r->factors;
    r->capacity = 1 + (uint32_t)fmin(attractors->totals[AB_TOTAL_ATTRACTORS].value,
                                     MOST_BYTES / (double)bytes);
    for (r->chain_count = 1; r->chain_count < r->capacity;)
        r->chain_count *= 2;
}

ab_status
ab_recogniser_new(ab_context *ctx, const ab_attractors *attractors, struct ab_recogniser **out)
{
    struct ab_recogniser *r = *out = BASE_NEW(ctx, struct ab_recogniser, 1);

    if (r == NULL)
        return AB_ERR_NO_MEMORY;
    measure(attractors, r);
    r->constant = BASE_NEW(ctx, uint64_t, r->words);
    r->entries = BASE_NEW(ctx, struct entry, r->capacity);
    r->cubes = BASE_NEW(ctx, uint64_t, 2 * (uint64_t)r->words * r->capacity);
    r->labels = base_alloc(ctx, r->capacity, r->label_count);
    r->factors = BASE_NEW(ctx, struct factor, (uint64_t)r->most_factors * r->capacity);
    r->chains = BASE_NEW(ctx, uint32_t, r->chain_count);
    r->values = BASE_NEW(ctx, uint8_t, r->label_count);
    bool made =
        r->constant && r->entries && r->cubes && r->labels && r->factors && r->chains && r->values;
    if (!made || ab_cursor_new(ctx, attractors, &r->cursor) != AB_OK) {
        ab_recogniser_free(r);
        *out = NULL;
        return AB_ERR_NO_MEMORY;
    }
    for (uint32_t v = 0; v < attractors->network->variable_count; v++)
        if (!attractors->may_oscillate[v])
            ab_state_flip(r->constant, v);
    return AB_OK;
}

void
ab_recogniser_free(struct ab_recogniser *recogniser)
{
    if (recogniser == NULL)
        return;
    ab_cursor_free(recogniser->cursor);
    base_free(recogniser->constant);
    base_free(recogniser->entries);
    base_free(recogniser->cubes);
    base_free(recogniser->labels);
    base_free(recogniser->factors);
    base_free(recogniser->chains);
    base_free(recogniser->values);
    base_free(recogniser);
}

ab_cursor *
ab_recogniser_cursor(const struct ab_recogniser *recogniser)
{
    return recogniser->cursor;
}

static uint64_t *
last_cube(const struct ab_recogniser *r)
{
    return r->cubes + 2 * r->words * r->last;
}

/* From downstream, since a module's own labels make way for the state. */
bool
ab_recognised_holds(struct ab_recogniser *recogniser, const uint64_t *state)
{
    struct ab_recogniser *r = recogniser;
    const struct entry *entry = &r->entries[r->last];
    const struct factor *factors = r->factors + r->most_factors * r->last;

    if (entry->factor_count > 0)
        memcpy(r->values, r->labels + r->label_count * r->last, r->label_count);
    for (uint32_t i = entry->factor_count; i-- > 0;) {
        ab_load_module(&entry->part->encoding, factors[i].module, state, r->values);
        if (ab_dd_evaluate(entry->part->nodes, factors[i].states, r->values) != AB_DD_TRUE)
            return false;
    }
    return true;
}

static bool
fits_last(const struct ab_recogniser *r, const uint64_t *state)
{
    const uint64_t *cube = last_cube(r);
    uint64_t differing = 0;

    for (size_t w = 0; w < r->words; w++)
        differing |= (state[w] ^ cube[w]) & ~cube[r->words + w];
    return differing == 0;
}

/* Makes the cursor's attractor the last entry. */
static void
fill_last(struct ab_recogniser *r)
{
    const struct ab_part *part = r->cursor->part;
    struct factor *factors = r->factors + r->most_factors * r->last;
    uint32_t count = 0;

    ab_cursor_identify(r->cursor);
    ab_cursor_cube(r->cursor, r->words, last_cube(r));
    memcpy(r->labels + r->label_count * r->last, r->cursor->values, r->label_count);
    for (uint32_t m = 0; m < part->encoding.module_count; m++) {
        const ab_set *layer = may_have_factor(part, m) ? ab_cursor_layer(r->cursor, m) : NULL;
        if (layer != NULL)
            factors[count++] = (struct factor){m, layer[AB_LAYER_STATES]};
    }
    r->entries[r->last] = (struct entry){part, count, 0};
}

const uint64_t *
ab_recognise(struct ab_recogniser *recogniser, const uint64_t *state)
{
    struct ab_recogniser *r = recogniser;
    uint64_t hash = 0;
    size_t rivals = 0;

    for (size_t w = 0; w < r->words; w++)
        hash += ab_hash_word(state[w] & r->constant[w], w);
    uint32_t *link = &r->chains[hash & (r->chain_count - 1)];
    for (; (r->last = *link) != 0; link = &r->entries[r->last].next, rivals++)
        if (fits_last(r, state) && ab_recognised_holds(r, state))
            return last_cube(r);
    if (!ab_cursor_seek(r->cursor, state))
        return NULL;
    if (rivals < MOST_RIVALS && r->count + 1 < r->capacity)
        *link = r->last = ++r->count;
    fill_last(r);
    return last_cube(r);
}
