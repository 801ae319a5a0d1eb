#include "base/memory.h"
#include "base/random.h"
#include "symbolic/trap_search.h"

#include <string.h>

enum {
    FIRST_SLOTS = 64,
    MOST_KEEPS = 1 << 25, /* in all keys together */
    MEMORY_SHARE = 4      /* the keys take at most this part of the memory that is left */
};

struct ab_trap_cache_entry {
    uint64_t hash;
    uint32_t first, count; /* no key is empty */
    uint32_t sum;
};

uint64_t
ab_trap_cache_hash(const struct ab_keep *key, size_t count)
{
    uint64_t hash = 0;

    for (size_t i = 0; i < count; i++)
        hash += base_mix(((uint64_t)key[i].at[0] << 32 | key[i].at[1]) +
                         key[i].position * 0x9E3779B97F4A7C15U);
    return hash;
}

bool
ab_trap_cache_find(const struct ab_trap_cache *cache, const struct ab_keep *key, size_t count,
                   uint64_t hash, uint32_t *sum)
{
    for (uint64_t slot = hash; cache->count > 0; slot++) {
        const struct ab_trap_cache_entry *entry = &cache->slots[slot & (cache->slot_count - 1)];

        if (entry->count == 0)
            break;
        if (entry->hash == hash && entry->count == count &&
            memcmp(cache->keys.at + entry->first, key, count * sizeof *key) == 0) {
            *sum = entry->sum;
            return true;
        }
    }
    return false;
}

static void
enter(struct ab_trap_cache *cache, struct ab_trap_cache_entry entry)
{
    uint64_t slot = entry.hash;

    while (cache->slots[slot & (cache->slot_count - 1)].count > 0)
        slot++;
    cache->slots[slot & (cache->slot_count - 1)] = entry;
}

static ab_status
grow(ab_context *ctx, struct ab_trap_cache *cache)
{
    struct ab_trap_cache_entry *old = cache->slots;
    size_t old_count = cache->slot_count, count = BASE_MAX(2 * old_count, FIRST_SLOTS);
    struct ab_trap_cache_entry *slots = BASE_NEW(ctx, struct ab_trap_cache_entry, count);

    if (slots == NULL)
        return AB_ERR_NO_MEMORY;
    cache->slots = slots;
    cache->slot_count = count;
    for (size_t i = 0; i < old_count; i++)
        if (old[i].count > 0)
            enter(cache, old[i]);
    base_free(old);
    return AB_OK;
}

ab_status
ab_trap_cache_add(ab_context *ctx, struct ab_trap_cache *cache, const struct ab_keep *key,
                  size_t count, uint64_t hash, uint32_t sum)
{
    struct ab_keep_list *keys = &cache->keys;

    if (keys->count > MOST_KEEPS ||
        keys->count * sizeof *key > base_memory_left(ctx) / MEMORY_SHARE)
        ab_trap_cache_clear(cache);
    if (2 * cache->count >= cache->slot_count)
        BASE_TRY(grow(ctx, cache));
    BASE_TRY(BASE_RESERVE(ctx, keys->at, keys->capacity, keys->count + count));
    memcpy(keys->at + keys->count, key, count * sizeof *key);
    enter(cache, (struct ab_trap_cache_entry){hash, (uint32_t)keys->count, (uint32_t)count, sum});
    keys->count += count;
    cache->count++;
    return AB_OK;
}

void
ab_trap_cache_clear(struct ab_trap_cache *cache)
{
    base_free(cache->slots);
    base_free(cache->keys.at);
    *cache = (struct ab_trap_cache){0};
}
