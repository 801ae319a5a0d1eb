/* What a mutant or a perturbation does to the rules. */
#ifndef NETWORK_CHANGES_H
#define NETWORK_CHANGES_H

#include "base/text.h"
#include "network/network.h"

struct ab_levels {
    uint32_t low, high;
};

/*
 * The level to which a species tends is moved into `levels`: everywhere, or where a condition
 * holds. With a regulator, the species' rule sees that one at the level instead.
 */
struct ab_change {
    uint32_t species, regulator; /* the latter may be BASE_NO_NAME */
    struct ab_levels levels;
    const char *condition; /* or NULL; it lies in the text that was read, or in the network */
    size_t condition_length, order;
};

struct ab_changes {
    /* By species, and then in the order in which they apply. None is overruled by a later one. */
    struct ab_change *items;
    size_t count, capacity;
    struct ab_levels *levels; /* for each species, those to which it may still tend */
};

/* Reads text as ab_network_fix() does. Clear the changes even after a failure. */
ab_status ab_changes_parse(ab_context *ctx, const ab_network *network, const char *text,
                           struct ab_changes *changes);
void ab_changes_clear(struct ab_changes *changes);

/* Whether a change fixes its species at one level. It is then the species' only one. */
static inline bool
ab_change_fixes(const struct ab_changes *changes, const struct ab_change *change)
{
    return changes->levels[change->species].low == changes->levels[change->species].high;
}

/* Fails if they are at odds with a variable that is fixed already. */
ab_status ab_changes_check(ab_context *ctx, const ab_network *network,
                           const struct ab_changes *changes);

/* Appends a change to a list, in the one way to write it. */
void ab_change_write(const ab_network *network, const struct ab_change *change,
                     struct base_text *list);

/* Rewrites the rules for the changes that fix nothing, and keeps the fixed variables. */
ab_status ab_network_edit(ab_context *ctx, const ab_network *network,
                          const struct ab_changes *changes, ab_network **out);

#endif
