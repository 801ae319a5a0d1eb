#include "operational/naming.h"

#include "operational/region.h"

#include <string.h>

bool
ab_naming_wants_state(const struct ab_naming *naming)
{
    return strchr(naming->wanted, '*') == NULL;
}

bool
ab_naming_offer(struct ab_naming *naming, const char *pattern, bool holds_state)
{
    enum ab_fit fit = strcmp(naming->wanted, pattern) == 0           ? AB_FIT_SAME_PATTERN
                      : ab_pattern_encloses(naming->wanted, pattern) ? AB_FIT_ALL_STATES
                      : holds_state                                  ? AB_FIT_SOME_STATE
                                                                     : AB_FIT_NONE;

    naming->ties += fit == naming->best;
    if (fit <= naming->best)
        return false;
    naming->best = fit;
    naming->ties = 1;
    return true;
}

ab_status
ab_naming_check(ab_context *ctx, const struct ab_naming *naming, const char *state)
{
    if (naming->best == AB_FIT_NONE)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "no attractor fits '%.200s'; give values that one keeps throughout, or "
                         "one of its states",
                         naming->text);
    if (naming->ties > 1)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "%zu attractors fit '%.200s'; give more values, or a state such as %.400s",
                         naming->ties, naming->text, state);
    return AB_OK;
}
