/*
 * Leaves that have been solved or sampled, for analyses that differ only in what is fixed. A key
 * holds all that a result depends on, so finding one changes nothing but the time.
 */
#ifndef DECOMPOSE_CACHE_H
#define DECOMPOSE_CACHE_H

#include "base/names.h"
#include "base/text.h"
#include "decompose/decomposition.h"

#include <pthread.h>

/* Threads may share one. Start from {.lock = PTHREAD_MUTEX_INITIALIZER}. */
struct ab_leaf_cache {
    pthread_mutex_t lock;
    struct base_names keys;
    struct ab_cached_leaves *entries;
    size_t capacity;
    double bytes;
};

void ab_leaf_cache_clear(struct ab_leaf_cache *cache);

/* Adds to a key the rules, rates and ranges of the variables that are free. */
void ab_leaf_key_append(struct base_text *key, const ab_network *network);

/* Gives leaves their outcomes, if the key is known. */
ab_status ab_leaf_cache_find(ab_context *ctx, struct ab_leaf_cache *cache,
                             const struct base_text *key, struct ab_leaf *const *leaves,
                             size_t count, bool *found);

/* Does nothing once the cache is full. */
ab_status ab_leaf_cache_add(ab_context *ctx, struct ab_leaf_cache *cache,
                            const struct base_text *key, struct ab_leaf *const *leaves,
                            size_t count);

#endif
