#include "symbolic/listing.h"

#include "base/memory.h"

static inline ab_set
follow(const struct ab_listing *listing, uint32_t i, bool value)
{
    const struct ab_dd_node *nodes = listing->dd->nodes;
    ab_set set = listing->path[i];

    return ab_dd_top_var(nodes, set) == listing->vars[i] ? ab_dd_child(nodes, set, value) : set;
}

static void
take_first(struct ab_listing *listing, uint32_t from)
{
    for (uint32_t i = from; i < listing->count; i++) {
        bool value = follow(listing, i, false) == AB_DD_FALSE;

        listing->values[listing->vars[i]] = value;
        listing->path[i + 1] = follow(listing, i, value);
    }
}

void
ab_listing_begin(struct ab_dd *dd, struct ab_listing *listing, ab_set set, const uint32_t *vars,
                 uint32_t count)
{
    ab_set *path = AB_DD_NEW(dd, ab_set, (uint64_t)count + 1);
    uint8_t *values = AB_DD_NEW(dd, uint8_t, dd->var_count);

    *listing = (struct ab_listing){true, values, dd, vars, count, path};
    if (path == NULL || values == NULL || set == AB_DD_FALSE)
        return;
    listing->done = false;
    path[0] = set;
    take_first(listing, 0);
}

void
ab_listing_next(struct ab_listing *listing)
{
    for (uint32_t i = listing->count; i-- > 0;) {
        uint8_t *value = &listing->values[listing->vars[i]];

        if (*value == 0 && follow(listing, i, true) != AB_DD_FALSE) {
            *value = 1;
            listing->path[i + 1] = follow(listing, i, true);
            take_first(listing, i + 1);
            return;
        }
    }
    listing->done = true;
}

void
ab_listing_end(struct ab_listing *listing)
{
    base_free(listing->path);
    base_free(listing->values);
}
