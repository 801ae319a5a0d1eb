#include "sampling/census.h"

#include "base/memory.h"
#include "base/text.h"
#include "subspace/cubes.h"

#include <math.h>
#include <string.h>

#define TRAP UINT64_MAX

ab_status
ab_census_init(ab_context *ctx, const ab_network *network, struct ab_census *census)
{
    size_t words = ab_state_words(network);

    *census = (struct ab_census){.words = words, .cubes = {.words = 2 * words + 1}};
    census->key = BASE_NEW(ctx, uint64_t, census->cubes.words);
    census->spare_cube = BASE_NEW(ctx, uint64_t, 2 * words);
    return census->key != NULL && census->spare_cube != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_census_clear(struct ab_census *census)
{
    for (uint32_t i = 0; i < census->cubes.count; i++) {
        base_free(census->endings[i].digits);
        ab_attractors_free(census->endings[i].search);
    }
    ab_state_set_clear(&census->cubes);
    base_free(census->endings);
    base_free(census->members);
    base_free(census->key);
    base_free(census->spare_cube);
    *census = (struct ab_census){0};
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
set_key(struct ab_census *census, const uint64_t *cube, uint64_t twin)
{
    size_t words = census->words;
    uint64_t flags = 0;

    for (size_t w = 0; w < words; w++) {
        census->key[w] = cube[w] & ~cube[words + w];
        flags |= census->key[words + w] = cube[words + w];
    }
    census->key[2 * words] = twin;
    return flags != 0;
}

/* Adds the ending that has the key, with the size of the cursor's attractor if there is one. */
static ab_status
add(ab_context *ctx, struct ab_census *census, const uint64_t *member, struct ab_ending ending,
    const ab_cursor *cursor, uint32_t *number)
{
    size_t count = census->cubes.count, words = census->words;

    BASE_TRY(BASE_RESERVE(ctx, census->endings, census->ending_capacity, count + 1));
    BASE_TRY(BASE_RESERVE(ctx, census->members, census->member_capacity, (count + 1) * words));
    BASE_TRY(ab_state_set_reserve(ctx, &census->cubes, 1));
    if (cursor != NULL)
        ending.size = ab_cursor_size(cursor);
    if (cursor != NULL && ending.size >= 0x1p53) {
        ending.digits = base_copy_text(ctx, cursor->size.digits, strlen(cursor->size.digits));
        if (ending.digits == NULL)
            return AB_ERR_NO_MEMORY;
    }
    if (cursor != NULL && ending.size > 1)
        ending.search = base_retain(cursor->attractors);
    census->endings[count] = ending;
    memcpy(census->members + count * words, member, words * sizeof *member);
    *number = ab_state_set_put(&census->cubes, census->key,
                               ab_hash_state(census->key, census->cubes.words));
    return AB_OK;
}

/* Different searches may name one attractor by different states. */
static bool
is_same(const struct ab_census *census, uint32_t number, const uint64_t *cube, ab_cursor *cursor)
{
    const uint64_t *member = census->members + number * census->words;

    if (cursor != NULL && census->endings[number].search != cursor->attractors) {
        if (!ab_cursor_seek(cursor, member))
            return false;
        ab_cursor_identify(cursor);
        ab_cursor_cube(cursor, census->words, census->spare_cube);
        member = census->spare_cube;
    }
    return memcmp(member, cube, census->words * sizeof *cube) == 0;
}

ab_status
ab_census_attractor(ab_context *ctx, struct ab_census *census, const uint64_t *cube,
                    ab_cursor *cursor, uint32_t *number)
{
    if (!set_key(census, cube, 0))
        cursor = NULL;
    for (; (*number = ab_state_set_find(&census->cubes, census->key)) != AB_NO_STATE;
         census->key[2 * census->words]++)
        if (is_same(census, *number, cube, cursor))
            return AB_OK;
    if (cursor != NULL && ab_cursor_seek(cursor, cube))
        BASE_TRY(ab_cursor_describe(ctx, cursor));
    return add(ctx, census, cube, (struct ab_ending){.size = 1}, cursor, number);
}

ab_status
ab_census_trap(ab_context *ctx, struct ab_census *census, const uint64_t *cube, uint32_t *number)
{
    set_key(census, cube, TRAP);
    *number = ab_state_set_find(&census->cubes, census->key);
    if (*number != AB_NO_STATE)
        return AB_OK;
    return add(ctx, census, cube, (struct ab_ending){.size = NAN}, NULL, number);
}

static ab_status
list(ab_context *ctx, struct ab_census *census, ab_cursor *cursor)
{
    for (int found;;) {
        uint32_t number;
        BASE_TRY(ab_cursor_next(ctx, cursor, &found));
        if (!found)
            return AB_OK;
        ab_cursor_cube(cursor, census->words, census->spare_cube);
        set_key(census, census->spare_cube, 0);
        while (ab_state_set_find(&census->cubes, census->key) != AB_NO_STATE)
            census->key[2 * census->words]++;
        BASE_TRY(add(ctx, census, census->spare_cube, (struct ab_ending){0}, cursor, &number));
        BASE_TRY(base_poll(ctx, 1));
    }
}

ab_status
ab_census_list(ab_context *ctx, struct ab_census *census, const ab_attractors *attractors)
{
    ab_cursor *cursor;

    base_stage(ctx, "listing attractors",
               (uint64_t)ab_attractors_total(attractors, AB_TOTAL_ATTRACTORS));
    BASE_TRY(ab_cursor_new(ctx, attractors, &cursor));
    ab_status status = list(ctx, census, cursor);
    ab_cursor_free(cursor);
    return status;
}
