#include "symbolic/factors.h"

#include "base/memory.h"
#include "base/sort.h"

#include <stdlib.h>

enum {
    BATCH_STEPS = 200,
    FIRST_WIDTH = 4
};

/* Puts the diagrams with the deepest tops last. */
static void
sort_by_top(struct ab_dd *dd, ab_set *sets, size_t count)
{
    uint64_t few[64], *keys = count <= BASE_LENGTH(few) ? few : AB_DD_NEW(dd, uint64_t, count);

    if (keys == NULL)
        return;
    for (size_t i = 0; i < count; i++)
        keys[i] = (uint64_t)ab_dd_top_var(dd->nodes, sets[i]) << 32 | sets[i];
    base_sort_words(keys, count);
    for (size_t i = 0; i < count; i++)
        sets[i] = (ab_set)keys[i];
    if (keys != few)
        base_free(keys);
}

ab_set
ab_factors_intersect(struct ab_dd *dd, ab_set *sets, size_t count)
{
    uint32_t mark = ab_dd_mark(dd);
    ab_set all = AB_DD_TRUE;

    sort_by_top(dd, sets, count);
    while (count > 0 && all != AB_DD_FALSE) {
        /* Small sets are joined first, which spares passes over the large one. */
        ab_set batch = sets[--count];
        for (uint64_t start = dd->steps; count > 0 && dd->steps - start < BATCH_STEPS;)
            batch = ab_dd_and(dd, batch, sets[--count]);
        all = ab_dd_and(dd, all, batch);
        ab_dd_collect(dd, mark, &all, 1);
    }
    return all;
}

/* A first guess at the entries, which grow past it. */
enum {
    ENTRIES_PER_FACTOR = 4,
    SPARE_ENTRIES = 128
};

/* That a factor reads a var. A factor's entries are consecutive; a var's are linked. */
struct entry {
    uint32_t var, factor, next;
};

struct var {
    uint32_t first_entry; /* 0 for none */
    uint32_t readers;
    uint32_t width; /* of the product of its readers; 0 if that is not known */
    uint32_t stamp;
};

struct elimination {
    struct ab_dd *dd;
    enum ab_elimination how;
    const bool *eliminated;
    struct var *vars;
    struct entry *entries;
    size_t entry_count, entry_capacity;
    uint32_t factor_count, stamp, summed_count;
    ab_set *sets;          /* AB_DD_TRUE once it is used up */
    uint32_t *first_entry; /* for each factor, and one more */
    ab_set *bucket;
    uint64_t *private_vars;
};

static void
add_factor(struct elimination *e, ab_set set)
{
    struct ab_dd *dd = e->dd;
    uint32_t size = ab_dd_size(dd, set), factor = e->factor_count++;

    e->stamp++;
    for (uint32_t i = 0; i < size && ab_dd_ok(dd); i++) {
        uint32_t number = dd->nodes[dd->visited[i]].var;
        struct var *var = &e->vars[number];
        if (var->stamp == e->stamp)
            continue;
        dd->status = BASE_RESERVE(dd->ctx, e->entries, e->entry_capacity, e->entry_count + 1);
        if (!ab_dd_ok(dd))
            break;
        e->entries[e->entry_count] = (struct entry){number, factor, var->first_entry};
        *var = (struct var){(uint32_t)e->entry_count++, var->readers + 1, 0, e->stamp};
    }
    e->sets[factor] = set;
    e->first_entry[factor + 1] = (uint32_t)e->entry_count;
}

/* Also unlinks the factors that are used up. */
static uint32_t
product_width(struct elimination *e, struct var *var)
{
    uint32_t width = 0;

    e->stamp++;
    for (uint32_t *link = &var->first_entry; *link != 0;) {
        struct entry *entry = &e->entries[*link];
        if (e->sets[entry->factor] == AB_DD_TRUE) {
            *link = entry->next;
            continue;
        }
        for (uint32_t i = e->first_entry[entry->factor]; i < e->first_entry[entry->factor + 1];
             i++) {
            width += e->vars[e->entries[i].var].stamp != e->stamp;
            e->vars[e->entries[i].var].stamp = e->stamp;
        }
        link = &entry->next;
    }
    return width;
}

/* Takes out the factors that read a var. Returns the set of the vars that only they read. */
static ab_set
fill_bucket(struct elimination *e, const struct var *var, size_t *count)
{
    size_t private_count = 0;
    ab_set var_set = AB_DD_TRUE;

    for (uint32_t link = var->first_entry; link != 0; link = e->entries[link].next) {
        uint32_t factor = e->entries[link].factor;
        if (e->sets[factor] == AB_DD_TRUE)
            continue;
        e->bucket[(*count)++] = e->sets[factor];
        e->sets[factor] = AB_DD_TRUE;
        for (uint32_t i = e->first_entry[factor]; i < e->first_entry[factor + 1]; i++) {
            uint32_t number = e->entries[i].var;
            e->vars[number].width = 0;
            if (--e->vars[number].readers == 0 && e->eliminated[number])
                e->private_vars[private_count++] = number;
        }
    }
    e->summed_count += (uint32_t)private_count;
    base_sort_words(e->private_vars, private_count);
    while (private_count-- > 0)
        var_set =
            ab_dd_branch(e->dd, (uint32_t)e->private_vars[private_count], AB_DD_FALSE, var_set);
    return var_set;
}

/* The product of the bucket, with the var set eliminated. */
static ab_set
empty_bucket(struct elimination *e, size_t count, ab_set var_set)
{
    struct ab_dd *dd = e->dd;
    uint32_t mark = ab_dd_mark(dd);
    ab_set product = AB_DD_TRUE;

    sort_by_top(dd, e->bucket, count);
    if (e->how == AB_ELIMINATE_EXISTS && count > 0)
        return ab_dd_and_exists(dd, e->bucket[0],
                                ab_factors_intersect(dd, e->bucket + 1, count - 1), var_set);
    while (count-- > 0) {
        product = ab_dd_multiply(dd, product, e->bucket[count]);
        ab_dd_collect(dd, mark, &product, 1);
    }
    return ab_dd_sum(dd, product, var_set);
}

/* Eliminates the vars with the narrowest products first, in passes with a rising limit. */
static void
eliminate_vars(struct elimination *e)
{
    struct ab_dd *dd = e->dd;
    uint32_t mark = ab_dd_mark(dd);

    for (uint32_t limit = FIRST_WIDTH, least = 0; least != UINT32_MAX && ab_dd_ok(dd);) {
        limit = least > limit ? BASE_MAX(least, limit + limit / 8) : limit;
        least = UINT32_MAX;
        for (uint32_t number = dd->var_count; number-- > 0 && ab_dd_ok(dd);) {
            struct var *var = &e->vars[number];
            size_t count = 0;

            if (var->readers == 0 || !e->eliminated[number])
                continue;
            if (var->width == 0)
                var->width = var->readers == 1 ? 1 : product_width(e, var);
            least = BASE_MIN(least, var->width);
            if (var->width > limit)
                continue;
            ab_set var_set = fill_bucket(e, var, &count);
            add_factor(e, empty_bucket(e, count, var_set));
            ab_dd_collect(dd, mark, e->sets, e->factor_count);
        }
    }
}

ab_set
ab_factors_eliminate(struct ab_dd *dd, enum ab_elimination how, const ab_set *factors, size_t count,
                     const bool *eliminated)
{
    struct elimination e = {.dd = dd, .how = how, .eliminated = eliminated, .entry_count = 1};
    size_t most = count + dd->var_count + 1, left = 0;
    uint32_t unread = 0;
    ab_set result = AB_DD_FALSE;

    e.vars = AB_DD_NEW(dd, struct var, dd->var_count);
    e.private_vars = AB_DD_NEW(dd, uint64_t, dd->var_count);
    e.sets = AB_DD_NEW(dd, ab_set, most);
    e.bucket = AB_DD_NEW(dd, ab_set, most);
    e.first_entry = AB_DD_NEW(dd, uint32_t, most + 1);
    e.entry_capacity = ENTRIES_PER_FACTOR * count + SPARE_ENTRIES;
    e.entries = AB_DD_NEW(dd, struct entry, e.entry_capacity);
    if (e.vars && e.private_vars && e.sets && e.bucket && e.first_entry && e.entries) {
        e.first_entry[0] = 1;
        for (size_t i = 0; i < count; i++)
            add_factor(&e, factors[i]);
        eliminate_vars(&e);

        for (uint32_t var = 0; var < dd->var_count; var++)
            unread += eliminated[var];
        if (how == AB_ELIMINATE_SUM)
            e.bucket[left++] = ab_dd_power_of_two(dd, unread - e.summed_count);
        for (uint32_t factor = 0; factor < e.factor_count; factor++) {
            if (e.sets[factor] != AB_DD_TRUE)
                e.bucket[left++] = e.sets[factor];
        }
        result = empty_bucket(&e, left, AB_DD_TRUE);
    }
    base_free(e.vars);
    base_free(e.private_vars);
    base_free(e.sets);
    base_free(e.bucket);
    base_free(e.first_entry);
    base_free(e.entries);
    return result;
}
