#include "synchronous/orbits.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

ab_status
ab_orbits_open(ab_context *ctx, const struct ab_update *update, struct ab_cycles *cycles,
               struct ab_orbits *orbits)
{
    *orbits = (struct ab_orbits){.ctx = ctx,
                                 .update = update,
                                 .cycles = cycles,
                                 .first_weight = NAN,
                                 .known = {.words = update->words, .spare_words = 1},
                                 .state = BASE_NEW(ctx, uint64_t, update->words),
                                 .earlier = BASE_NEW(ctx, uint64_t, update->words)};
    return orbits->state != NULL && orbits->earlier != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_orbits_close(struct ab_orbits *orbits)
{
    ab_state_set_clear(&orbits->known);
    base_free(orbits->state);
    base_free(orbits->earlier);
    *orbits = (struct ab_orbits){0};
}

static ab_status
add_cycle(struct ab_orbits *o, uint64_t length)
{
    for (uint64_t i = 0; i < length; i++) {
        uint32_t number;

        BASE_TRY(ab_state_set_add(o->ctx, &o->known, o->state, &number));
        ab_state_set_state(&o->known, number)[o->known.words] = o->cycles->count;
        BASE_TRY(ab_update_advance(o->ctx, o->update, o->state, &o->work));
    }
    return ab_cycles_add(o->ctx, o->cycles, o->state, (uint32_t)length, o->first_weight);
}

/* Brent's method: the state to return to moves on whenever the distance has doubled. */
static ab_status
walk(struct ab_orbits *o, const uint64_t *state, bool *was_known)
{
    size_t bytes = o->update->words * sizeof *state;
    uint64_t earlier_at = 0;
    uint32_t number;

    memcpy(o->state, state, bytes);
    memcpy(o->earlier, state, bytes);
    *was_known = false;
    for (o->distance = 0; (number = ab_state_set_find(&o->known, o->state)) == AB_NO_STATE;) {
        BASE_TRY(ab_update_advance(o->ctx, o->update, o->state, &o->work));
        o->distance++;
        if (memcmp(o->state, o->earlier, bytes) == 0)
            return add_cycle(o, o->distance - earlier_at);
        if (o->distance > 2 * earlier_at) {
            memcpy(o->earlier, o->state, bytes);
            earlier_at = o->distance;
        }
        if (o->distance > UINT32_MAX)
            return base_fail(o->ctx, AB_ERR_NO_MEMORY,
                             "a trajectory takes over a billion steps to repeat");
    }
    o->cycle = (uint32_t)ab_state_set_state(&o->known, number)[o->known.words];
    *was_known = true;
    return AB_OK;
}

ab_status
ab_orbits_follow(struct ab_orbits *orbits, const uint64_t *state)
{
    for (bool was_known = false; !was_known;)
        BASE_TRY(walk(orbits, state, &was_known));
    return AB_OK;
}
