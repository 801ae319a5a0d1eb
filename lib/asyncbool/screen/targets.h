/* Perturbations as text, and all those of some targets. */
#ifndef SCREEN_TARGETS_H
#define SCREEN_TARGETS_H

#include "base/text.h"
#include "network/network.h"

#include <asyncbool/screen.h>

enum {
    AB_MOST_PERTURBATIONS = 1 << 24,
    AB_MOST_HELD = 24 /* all perturbations of up to more targets than this are too many */
};

/* One species, held at a level. */
struct ab_hold {
    uint32_t species, level;
};

/*
 * Replaces `out` with the one way to write a perturbation. If there are flags for the variables
 * that matter, it leaves out the other free ones.
 */
ab_status ab_perturbation_normalise(const ab_network *network, const char *perturbation,
                                    const bool *matters, struct base_text *out);

/* Whether a perturbation only holds variables at the values that a pattern gives them. */
ab_status ab_perturbation_fits(ab_context *ctx, const ab_network *network, const char *perturbation,
                               const char *pattern, bool *fits);

/* Replaces `out` with the perturbation of some holds, whose species ascend. */
ab_status ab_holds_write(const ab_network *network, const struct ab_hold *holds, size_t count,
                         struct base_text *out);

/* The holds to choose from, by ascending species. */
struct ab_menu {
    struct ab_hold *holds;
    size_t count, capacity;
};

/* Flags the named species or, without names, all that are free. For base_free() in any case. */
ab_status ab_targets_find(ab_context *ctx, const ab_network *network, const char *const *names,
                          size_t count, bool **out);

/* Refuses a menu with too many choices of up to `most`. In the message, `reason` follows the limit.
 */
ab_status ab_menu_check_size(ab_context *ctx, const struct ab_menu *menu, unsigned most,
                             const char *reason);

/* Makes a menu, and checks its size. Free its holds in any case. */
ab_status ab_menu_make(ab_context *ctx, const ab_network *network, const bool *targets,
                       ab_perturb perturb, unsigned most, struct ab_menu *menu);

/* Holds of different species, as ascending indices in a menu. Start from {.size = k}. */
struct ab_choice {
    unsigned size;
    bool begun;
    uint32_t indices[AB_MOST_HELD];
};

/* Moves to the next choice of its size. False after the last. */
bool ab_choice_next(const struct ab_menu *menu, struct ab_choice *choice);

/* Replaces `out` with the choice's perturbation. */
ab_status ab_choice_write(const ab_network *network, const struct ab_menu *menu,
                          const struct ab_choice *choice, struct base_text *out);

#endif
