#include "sampling/tally.h"

#include "base/memory.h"
#include "base/text.h"
#include "subspace/cubes.h"

#include <math.h>
#include <string.h>

#define TRAP UINT64_MAX

ab_status
ab_tally_init(ab_context *ctx, const ab_network *network, struct ab_tally *tally)
{
    size_t words = ab_state_words(network);

    *tally = (struct ab_tally){.words = words,
                               .cubes = {.words = 2 * words + 1},
                               .most_timed = INFINITY,
                               .deciding = {.words = words, .spare_words = 1}};
    tally->key = BASE_NEW(ctx, uint64_t, tally->cubes.words);
    tally->spare_cube = BASE_NEW(ctx, uint64_t, 2 * words);
    tally->input_mask = BASE_NEW(ctx, uint64_t, words);
    if (tally->key == NULL || tally->spare_cube == NULL || tally->input_mask == NULL)
        return AB_ERR_NO_MEMORY;
    ab_flag_inputs(network, tally->input_mask);
    return AB_OK;
}

void
ab_tally_clear(struct ab_tally *tally)
{
    for (uint32_t i = 0; i < tally->cubes.count; i++) {
        base_free(tally->endpoints[i].digits);
        ab_attractors_free(tally->endpoints[i].search);
    }
    ab_state_set_clear(&tally->cubes);
    base_free(tally->endpoints);
    base_free(tally->members);
    base_free(tally->paths);
    base_free(tally->key);
    base_free(tally->input_mask);
    ab_state_set_clear(&tally->deciding);
    base_free(tally->spare_cube);
    *tally = (struct ab_tally){0};
}

void
ab_cursor_cube(const ab_cursor *cursor, size_t words, uint64_t *cube)
{
    memset(cube, 0, 2 * words * sizeof *cube);
    ab_cube_read(cube, words, cursor->pattern);
    ab_cube_read(cube, words, cursor->state);
}

/* True if the cube has more than one state. */
static bool
set_key(struct ab_tally *tally, const uint64_t *cube, uint64_t twin)
{
    size_t words = tally->words;
    uint64_t flags = 0;

    for (size_t w = 0; w < words; w++) {
        tally->key[w] = cube[w] & ~cube[words + w];
        flags |= tally->key[words + w] = cube[words + w];
    }
    tally->key[2 * words] = twin;
    return flags != 0;
}

/* Adds the endpoint that has the key, with the size of the cursor's attractor if there is one. */
static ab_status
add(ab_context *ctx, struct ab_tally *tally, const uint64_t *member, struct ab_endpoint endpoint,
    const ab_cursor *cursor, uint32_t *number)
{
    size_t count = tally->cubes.count, words = tally->words;

    BASE_TRY(BASE_RESERVE(ctx, tally->endpoints, tally->endpoint_capacity, count + 1));
    BASE_TRY(BASE_RESERVE(ctx, tally->members, tally->member_capacity, (count + 1) * words));
    BASE_TRY(ab_state_set_reserve(ctx, &tally->cubes, 1));
    if (cursor != NULL)
        endpoint.size = ab_cursor_size(cursor);
    if (cursor != NULL && endpoint.size >= 0x1p53) {
        endpoint.digits = base_copy_text(ctx, cursor->size.digits, strlen(cursor->size.digits));
        if (endpoint.digits == NULL)
            return AB_ERR_NO_MEMORY;
    }
    if (cursor != NULL && endpoint.size > 1)
        endpoint.search = base_retain(cursor->attractors);
    tally->endpoints[count] = endpoint;
    memcpy(tally->members + count * words, member, words * sizeof *member);
    *number =
        ab_state_set_put(&tally->cubes, tally->key, ab_hash_state(tally->key, tally->cubes.words));
    return AB_OK;
}

/* Different searches may name one attractor by different states. */
static bool
is_same(const struct ab_tally *tally, uint32_t number, const uint64_t *cube, ab_cursor *cursor)
{
    const uint64_t *member = tally->members + number * tally->words;

    if (cursor != NULL && tally->endpoints[number].search != cursor->attractors) {
        if (!ab_cursor_seek(cursor, member))
            return false;
        ab_cursor_identify(cursor);
        ab_cursor_cube(cursor, tally->words, tally->spare_cube);
        member = tally->spare_cube;
    }
    return memcmp(member, cube, tally->words * sizeof *cube) == 0;
}

ab_status
ab_tally_attractor(ab_context *ctx, struct ab_tally *tally, const uint64_t *cube, ab_cursor *cursor,
                   uint32_t *number)
{
    bool cyclic = set_key(tally, cube, 0);

    cursor = cyclic ? cursor : NULL;
    for (; (*number = ab_state_set_find(&tally->cubes, tally->key)) != AB_NO_STATE;
         tally->key[2 * tally->words]++)
        if (!cyclic || is_same(tally, *number, cube, cursor))
            return AB_OK;
    if (cursor != NULL && ab_cursor_seek(cursor, cube))
        BASE_TRY(ab_cursor_describe(ctx, cursor));
    return add(ctx, tally, cube, (struct ab_endpoint){.size = 1}, cursor, number);
}

ab_status
ab_tally_trap(ab_context *ctx, struct ab_tally *tally, const uint64_t *cube, uint32_t *number)
{
    set_key(tally, cube, TRAP);
    *number = ab_state_set_find(&tally->cubes, tally->key);
    if (*number != AB_NO_STATE)
        return AB_OK;
    return add(ctx, tally, cube, (struct ab_endpoint){.size = NAN}, NULL, number);
}

ab_status
ab_tally_decide(ab_context *ctx, struct ab_tally *tally, uint32_t endpoint)
{
    const uint64_t *inputs = ab_tally_inputs(tally, ab_state_set_state(&tally->cubes, endpoint));
    uint32_t number;

    BASE_TRY(ab_state_set_add(ctx, &tally->deciding, inputs, &number));
    ab_state_set_state(&tally->deciding, number)[tally->words] = endpoint;
    return AB_OK;
}

static ab_status
list(ab_context *ctx, struct ab_tally *tally, ab_cursor *cursor)
{
    for (int found;;) {
        uint32_t number;
        BASE_TRY(ab_cursor_next(ctx, cursor, &found));
        if (!found)
            return AB_OK;
        ab_cursor_cube(cursor, tally->words, tally->spare_cube);
        set_key(tally, tally->spare_cube, 0);
        while (ab_state_set_find(&tally->cubes, tally->key) != AB_NO_STATE)
            tally->key[2 * tally->words]++;
        BASE_TRY(add(ctx, tally, tally->spare_cube, (struct ab_endpoint){0}, cursor, &number));
        BASE_TRY(base_poll(ctx, 1));
    }
}

ab_status
ab_tally_list(ab_context *ctx, struct ab_tally *tally, const ab_attractors *attractors)
{
    ab_cursor *cursor;

    base_stage(ctx, "listing attractors",
               (uint64_t)ab_attractors_total(attractors, AB_TOTAL_ATTRACTORS));
    BASE_TRY(ab_cursor_new(ctx, attractors, &cursor));
    ab_status status = list(ctx, tally, cursor);
    ab_cursor_free(cursor);
    return status;
}
