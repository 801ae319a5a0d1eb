/*
 * Two rows with different values are a conflict, and a set of columns suffices if it tells the
 * rows of every conflict apart: a hitting set. Conflicts are too many to list, so the search
 * learns those that its candidates miss. It starts from the necessary columns, which usually
 * suffice, and tries each size in turn.
 */
#include "operational/sufficient.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

/* The effort allowed, in rows and conflicts looked at. */
enum {
    BASE_EFFORT = 30000000,
    EFFORT_PER_ITEM = 500, /* for each row, and each set to list */
    EFFORT_PER_FOUND = 10,
    POLL_EFFORT = 1 << 15
};

/* Conflicts to intersect at once, since a test after each would cost more than it saves. */
enum {
    BATCH = 6
};

struct search {
    ab_context *ctx;
    const struct ab_rows *rows;
    uint32_t words;
    struct ab_rows groups;    /* rows that the chosen columns cannot tell apart */
    struct ab_rows conflicts; /* each as the columns in which its rows differ */
    uint64_t *hits;           /* for each 64 conflicts and each column: those that it hits */
    size_t hits_capacity;
    uint64_t *chosen, *conflict, *scratch;
    uint64_t *frames;      /* for each depth: the columns still to try, and those ruled out */
    uint32_t *path, depth; /* the chosen columns but the necessary ones, which no conflict has */

    uint64_t *found; /* for each set: the number of words, for qsort(), and the words */
    size_t found_capacity, limit;
    struct ab_sets *sets;
    uint64_t effort, next_poll, allowed;
};

static ab_status
spend(struct search *search, uint64_t effort)
{
    search->effort += effort;
    if (search->effort < search->next_poll)
        return AB_OK;
    search->next_poll = search->effort + POLL_EFFORT;
    return base_poll(search->ctx, 0);
}

static uint32_t
count_bits(const uint64_t *bits, uint32_t words)
{
    uint32_t count = 0;

    for (uint32_t i = 0; i < words; i++)
        count += (uint32_t)__builtin_popcountll(bits[i]);
    return count;
}

/* AB_NO_ROW if there is none. */
static uint32_t
lowest_bit(const uint64_t *bits, uint32_t words)
{
    for (uint32_t i = 0; i < words; i++)
        if (bits[i] != 0)
            return 64 * i + (uint32_t)__builtin_ctzll(bits[i]);
    return AB_NO_ROW;
}

/* Tests the chosen columns. If they do not suffice, leaves a narrow conflict that they miss. */
static ab_status
test_chosen(struct search *search, bool *suffices)
{
    const struct ab_rows *rows = search->rows;
    uint64_t *key = search->scratch;
    uint32_t words = search->words, narrowest = UINT32_MAX, group;

    ab_state_set_reset(&search->groups.table);
    for (uint32_t number = 0; number < rows->table.count && narrowest > 2; number++) {
        const uint64_t *row = ab_row(rows, number);
        for (uint32_t i = 0; i < words; i++)
            key[i] = row[i] & search->chosen[i];
        BASE_TRY(ab_rows_add(search->ctx, &search->groups, key, &group));
        BASE_TRY(spend(search, 2));
        uint64_t *latest = ab_row_note(&search->groups, group);
        const uint64_t *other = *latest != 0 ? ab_row(rows, (uint32_t)*latest - 1) : row;
        *latest = number + 1;
        if (other[words] == row[words])
            continue;
        for (uint32_t i = 0; i < words; i++)
            key[i] = row[i] ^ other[i];
        uint32_t width = count_bits(key, words);
        if (width < narrowest) {
            narrowest = width;
            memcpy(search->conflict, key, words * sizeof *key);
        }
    }
    *suffices = narrowest == UINT32_MAX;
    return AB_OK;
}

static int
compare_sets(const void *left, const void *right)
{
    const uint64_t *a = left, *b = right;

    for (uint64_t i = 1; i <= a[0]; i++) {
        uint64_t differing = a[i] ^ b[i];
        if (differing != 0)
            return a[i] & differing & -differing ? -1 : 1;
    }
    return 0;
}

static void
keep_first_sets(struct search *search)
{
    qsort(search->found, search->sets->listed, (search->words + 1) * sizeof *search->found,
          compare_sets);
    search->sets->listed = BASE_MIN(search->sets->listed, search->limit);
}

static ab_status
record_chosen(struct search *search)
{
    struct ab_sets *sets = search->sets;
    size_t stride = search->words + 1;

    if (sets->listed / 2 >= search->limit)
        keep_first_sets(search);
    BASE_TRY(BASE_RESERVE(search->ctx, search->found, search->found_capacity,
                          (sets->listed + UINT64_C(1)) * stride));
    uint64_t *set = search->found + sets->listed++ * stride;
    set[0] = search->words;
    memcpy(set + 1, search->chosen, search->words * sizeof *set);
    sets->count++;
    return spend(search, EFFORT_PER_FOUND);
}

static ab_status
learn_conflict(struct search *search)
{
    uint32_t number = search->conflicts.table.count, width = search->rows->width;
    uint64_t block = (uint64_t)(number / 64) * width;

    BASE_TRY(BASE_RESERVE(search->ctx, search->hits, search->hits_capacity, block + width));
    for (uint32_t column = 0; column < width; column++) {
        uint64_t *hits = &search->hits[block + column];
        *hits = (number % 64 > 0 ? *hits : 0) | (uint64_t)ab_state_bit(search->conflict, column)
                                                    << number % 64;
    }
    return ab_rows_mark(search->ctx, &search->conflicts, search->conflict, 0);
}

/* A pass over the known conflicts that the chosen columns miss. Start from zeros. */
struct missed {
    uint32_t end;  /* of the 64 conflicts at hand */
    uint64_t left; /* those of them that are still to come */
};

/* NULL after the last. */
static inline const uint64_t *
next_missed(struct search *search, struct missed *missed)
{
    uint32_t count = search->conflicts.table.count;

    for (; missed->left == 0; missed->end += 64) {
        if (missed->end >= count)
            return NULL;
        const uint64_t *hits = search->hits + (size_t)(missed->end / 64) * search->rows->width;
        missed->left = UINT64_MAX >> (64 - BASE_MIN(count - missed->end, 64));
        for (uint32_t i = 0; i < search->depth; i++)
            missed->left &= ~hits[search->path[i]];
        search->effort += search->depth;
    }
    uint32_t number = missed->end - 64 + (uint32_t)__builtin_ctzll(missed->left);
    missed->left &= missed->left - 1;
    search->effort += 2;
    return ab_row(&search->conflicts, number);
}

/* Keeps the options that hit a whole batch of conflicts, and says whether there are any. */
static bool
intersect(uint64_t *restrict options, const uint64_t *const *batch, size_t words)
{
    uint64_t any = 0;

    for (size_t i = 0; i < words; i++) {
        uint64_t word = options[i];
        for (int k = 0; k < BATCH; k++)
            word &= batch[k][i];
        any |= options[i] = word;
    }
    return any != 0;
}

/* The last column must hit all the conflicts that are left. False if none can. */
static bool
find_last_options(struct search *search, const uint64_t *ruled_out, uint64_t *options)
{
    struct missed missed = {0};
    const uint64_t *batch[BATCH];
    size_t words = search->words;

    for (size_t i = 0; i < words; i++)
        options[i] = ~ruled_out[i];
    while ((batch[0] = next_missed(search, &missed)) != NULL) {
        for (int k = 1; k < BATCH; k++) {
            const uint64_t *conflict = next_missed(search, &missed);
            batch[k] = conflict != NULL ? conflict : batch[0];
        }
        if (!intersect(options, batch, words))
            return false;
    }
    return true;
}

/* Some column of the narrowest conflict must be chosen, and one for each of any disjoint ones. */
static void
find_options(struct search *search, uint32_t allowed, const uint64_t *ruled_out, uint64_t *options)
{
    uint32_t words = search->words, narrowest = UINT32_MAX, disjoint = 0;
    uint64_t *claimed = memset(search->scratch, 0, words * sizeof *claimed),
             *open = search->conflict;
    const uint64_t *conflict;

    for (struct missed missed = {0};
         disjoint <= allowed && (conflict = next_missed(search, &missed));) {
        uint64_t shared = 0;
        for (uint32_t i = 0; i < words; i++) {
            open[i] = conflict[i] & ~ruled_out[i];
            shared |= open[i] & claimed[i];
        }
        disjoint += shared == 0;
        for (uint32_t i = 0; i < words && shared == 0; i++)
            claimed[i] |= open[i];
        uint32_t width = count_bits(open, words);
        if (width < narrowest) {
            narrowest = width;
            memcpy(options, open, words * sizeof *open);
        }
    }
    if (disjoint > allowed)
        memset(options, 0, words * sizeof *options);
}

static uint64_t *
frame(const struct search *search, uint32_t depth)
{
    return search->frames + (size_t)depth * 2 * search->words;
}

/*
 * Sets the columns to try next, if at most `allowed` more may be chosen. There are none if the
 * chosen ones suffice, which is recorded.
 */
static ab_status
open_frame(struct search *search, uint32_t depth, uint32_t allowed)
{
    uint64_t *options = frame(search, depth), *ruled_out = options + search->words;
    bool suffices;

    search->depth = depth;
    if (next_missed(search, &(struct missed){0}) == NULL) {
        BASE_TRY(test_chosen(search, &suffices));
        if (suffices) {
            memset(options, 0, search->words * sizeof *options);
            return record_chosen(search);
        }
        BASE_TRY(learn_conflict(search));
    }
    if (allowed == 1)
        find_last_options(search, ruled_out, options);
    else
        find_options(search, allowed, ruled_out, options);
    return spend(search, 4);
}

/* Finds each sufficient set that adds `extra` columns, once. Leaves `chosen` as it was. */
static ab_status
try_size(struct search *search, uint32_t extra)
{
    uint32_t words = search->words, depth = 0;

    memset(search->frames, 0, 2 * (size_t)words * sizeof *search->frames);
    BASE_TRY(open_frame(search, 0, extra));
    for (;;) {
        uint64_t *options = frame(search, depth), *ruled_out = options + words;
        uint32_t column = lowest_bit(options, words);
        if (column != AB_NO_ROW && search->effort > search->allowed) {
            search->sets->extent = AB_EXTENT_SOME;
            column = AB_NO_ROW;
        }
        if (column == AB_NO_ROW) {
            if (depth == 0)
                return AB_OK;
            ab_put_bit(search->chosen, search->path[--depth], false);
            continue;
        }
        /* Every set with this column is found below it, so its later siblings rule it out. */
        ab_put_bit(options, column, false);
        ab_put_bit(ruled_out, column, true);
        search->path[depth] = column;
        search->depth = depth + 1;
        /* Nearly every last but one column is a dead end, which needs no frame. */
        if (depth + 2 == extra && !find_last_options(search, ruled_out, search->scratch)) {
            BASE_TRY(spend(search, 4));
            continue;
        }
        ab_put_bit(search->chosen, column, true);
        depth++;
        memcpy(frame(search, depth) + words, ruled_out, words * sizeof *ruled_out);
        BASE_TRY(open_frame(search, depth, extra - depth));
    }
}

/* Past the effort allowed: any sufficient set from which no column can be dropped. */
static ab_status
settle_for_any(struct search *search)
{
    uint32_t added = 0;
    bool suffices;

    for (;;) {
        BASE_TRY(test_chosen(search, &suffices));
        if (suffices)
            break;
        search->path[added] = lowest_bit(search->conflict, search->words);
        ab_put_bit(search->chosen, search->path[added++], true);
    }
    for (uint32_t i = 0; i < added; i++) {
        ab_put_bit(search->chosen, search->path[i], false);
        BASE_TRY(test_chosen(search, &suffices));
        ab_put_bit(search->chosen, search->path[i], !suffices);
    }
    search->sets->extent = AB_EXTENT_UNPROVEN;
    return record_chosen(search);
}

static ab_status
list_members(struct search *search)
{
    struct ab_sets *sets = search->sets;

    keep_first_sets(search);
    sets->size = count_bits(search->found + 1, search->words);
    uint32_t *member = sets->members =
        BASE_NEW(search->ctx, uint32_t, (uint64_t)sets->listed * sets->size);
    if (member == NULL)
        return AB_ERR_NO_MEMORY;
    for (size_t set = 0; set < sets->listed; set++)
        for (uint32_t column = 0; column < search->rows->width; column++)
            if (ab_state_bit(search->found + set * (search->words + 1) + 1, column))
                *member++ = column;
    return AB_OK;
}

static ab_status
run_search(struct search *search, const ab_sign *signs)
{
    const struct ab_sets *sets = search->sets;

    for (uint32_t column = 0; column < search->rows->width; column++)
        ab_put_bit(search->chosen, column, signs[column] != AB_SIGN_NONE);
    if (count_bits(search->chosen, search->words) == search->rows->width)
        BASE_TRY(record_chosen(search));
    for (uint32_t extra = 0; sets->count == 0 && sets->extent == AB_EXTENT_ALL; extra++)
        BASE_TRY(try_size(search, extra));
    if (sets->count == 0)
        BASE_TRY(settle_for_any(search));
    return list_members(search);
}

/* Each search that was given up shortens the next ones, so that thousands cost as much as a few. */
static uint64_t
allowed_effort(const struct ab_rows *rows, size_t limit, uint32_t given_up)
{
    if (limit == 0 || limit >= UINT32_MAX)
        return UINT64_MAX;
    return (BASE_EFFORT + EFFORT_PER_ITEM * (uint64_t)limit) / (1 + given_up) +
           EFFORT_PER_ITEM * (uint64_t)rows->table.count;
}

ab_status
ab_find_sets(ab_context *ctx, const struct ab_rows *rows, const ab_sign *signs, size_t limit,
             uint32_t given_up, struct ab_sets *sets)
{
    size_t words = rows->words;
    struct search search = {
        .ctx = ctx,
        .rows = rows,
        .words = rows->words,
        .groups = ab_rows_empty(rows->width),
        .conflicts = ab_rows_empty(rows->width),
        .chosen = BASE_NEW(ctx, uint64_t, words),
        .conflict = BASE_NEW(ctx, uint64_t, words),
        .scratch = BASE_NEW(ctx, uint64_t, words),
        .frames = BASE_NEW(ctx, uint64_t, 2 * ((uint64_t)rows->width + 1) * words),
        .path = BASE_NEW(ctx, uint32_t, rows->width),
        .found = BASE_NEW(ctx, uint64_t, words + 1),
        .found_capacity = words + 1,
        .limit = limit > 0 ? limit : SIZE_MAX,
        .sets = sets,
        .allowed = allowed_effort(rows, limit, given_up),
    };
    ab_status status = AB_ERR_NO_MEMORY;

    *sets = (struct ab_sets){0};
    if (search.chosen && search.conflict && search.scratch && search.frames && search.path &&
        search.found)
        status = run_search(&search, signs);
    ab_state_set_clear(&search.groups.table);
    ab_state_set_clear(&search.conflicts.table);
    base_free(search.hits);
    base_free(search.found);
    base_free(search.path);
    base_free(search.chosen);
    base_free(search.conflict);
    base_free(search.scratch);
    base_free(search.frames);
    return status;
}
