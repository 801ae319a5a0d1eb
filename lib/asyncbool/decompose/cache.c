#include "decompose/cache.h"

#include "base/memory.h"

/* The most that a cache holds, in bytes and as a share of the memory that is left. */
#define MOST_BYTES 0x1p26
#define MOST_SHARE 0.0625

/* What a leaf takes beside its outcomes, and an outcome beside its cube. */
#define LEAF_BYTES 1024.0
#define OUTCOME_BYTES 40.0

struct ab_cached_leaves {
    struct ab_leaf *leaves;
    size_t count;
};

static void
clear_entry(struct ab_cached_leaves *entry)
{
    for (size_t i = 0; entry->leaves != NULL && i < entry->count; i++)
        ab_leaf_clear(&entry->leaves[i]);
    base_free(entry->leaves);
}

void
ab_leaf_cache_clear(struct ab_leaf_cache *cache)
{
    for (size_t i = 0; i < cache->keys.count; i++)
        clear_entry(&cache->entries[i]);
    base_free(cache->entries);
    base_names_clear(&cache->keys);
    pthread_mutex_destroy(&cache->lock);
}

static void
append_number(struct base_text *key, uint32_t number)
{
    base_append(key, (const char *)&number, sizeof number);
}

void
ab_leaf_key_append(struct base_text *key, const ab_network *network)
{
    append_number(key, (uint32_t)network->logic.count);
    base_append(key, (const char *)network->logic.gates,
                network->logic.count * sizeof *network->logic.gates);
    for (uint32_t v = 0; v < network->variable_count; v++) {
        const struct ab_variable *variable = &network->variables[v];
        if (variable->fixed >= 0)
            continue;
        append_number(key, v);
        append_number(key, variable->rule);
        append_number(key, (uint32_t)ab_held_value(variable)); /* a range moves the start */
        for (int value = 0; value < 2; value++)
            for (uint32_t i = 0; i < variable->rates[value].count; i++)
                append_number(key, network->rate_cases[variable->rates[value].first + i].when);
    }
    append_number(key, network->variable_count);
}

static ab_status
copy_outcomes(ab_context *ctx, const struct ab_leaf *from, struct ab_leaf *to)
{
    to->cubes.words = from->cubes.words;
    to->error = from->error;
    to->trajectories = from->trajectories;
    to->unfinished = from->unfinished;
    to->probabilities =
        base_copy(ctx, from->probabilities, from->cubes.count, sizeof *from->probabilities);
    for (uint32_t e = 0, number; e < from->cubes.count; e++)
        BASE_TRY(ab_state_set_add(ctx, &to->cubes, ab_state_set_state(&from->cubes, e), &number));
    return to->probabilities != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

ab_status
ab_leaf_cache_find(ab_context *ctx, struct ab_leaf_cache *cache, const struct base_text *key,
                   struct ab_leaf *const *leaves, size_t count, bool *found)
{
    ab_status status = AB_OK;

    BASE_TRY(key->status);
    pthread_mutex_lock(&cache->lock);
    uint32_t number = base_names_find(&cache->keys, key->data, key->length);
    *found = number != BASE_NO_NAME;
    for (size_t i = 0; *found && i < count && status == AB_OK; i++)
        status = copy_outcomes(ctx, &cache->entries[number].leaves[i], leaves[i]);
    pthread_mutex_unlock(&cache->lock);
    return status;
}

/* Takes over the entry, unless it fails or has no use for it. */
static ab_status
insert(ab_context *ctx, struct ab_leaf_cache *cache, const struct base_text *key,
       struct ab_cached_leaves *entry, double bytes)
{
    size_t known = cache->keys.count;
    uint32_t number;

    if (cache->bytes + bytes > BASE_MIN(MOST_BYTES, MOST_SHARE * (double)base_memory_left(ctx)))
        return AB_OK;
    BASE_TRY(BASE_RESERVE(ctx, cache->entries, cache->capacity, known + 1));
    BASE_TRY(base_names_add(ctx, &cache->keys, key->data, key->length, &number));
    if (number == known) {
        cache->entries[number] = *entry;
        cache->bytes += bytes;
        *entry = (struct ab_cached_leaves){0};
    }
    return AB_OK;
}

ab_status
ab_leaf_cache_add(ab_context *ctx, struct ab_leaf_cache *cache, const struct base_text *key,
                  struct ab_leaf *const *leaves, size_t count)
{
    struct ab_cached_leaves entry = {BASE_NEW(ctx, struct ab_leaf, count), count};
    ab_status status = entry.leaves != NULL ? AB_OK : AB_ERR_NO_MEMORY;
    double bytes = (double)key->length;

    for (size_t i = 0; i < count && status == AB_OK; i++) {
        const struct ab_state_set *cubes = &leaves[i]->cubes;
        status = copy_outcomes(ctx, leaves[i], &entry.leaves[i]);
        bytes +=
            LEAF_BYTES + cubes->count * (OUTCOME_BYTES + (double)(cubes->words * sizeof(uint64_t)));
    }
    if (status == AB_OK) {
        pthread_mutex_lock(&cache->lock);
        status = insert(ctx, cache, key, &entry, bytes);
        pthread_mutex_unlock(&cache->lock);
    }
    clear_entry(&entry);
    return status;
}
