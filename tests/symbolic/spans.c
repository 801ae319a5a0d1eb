#include "symbolic/spans.h"

struct span
span_of(const char *pattern)
{
    struct span span = {0, 0};

    for (unsigned v = 0; pattern[v] != '\0'; v++) {
        span.off |= (unsigned)(pattern[v] != '1') << v;
        span.on |= (unsigned)(pattern[v] != '0') << v;
    }
    return span;
}

/* Whether no flip leaves its admissible states, and no smaller subspace has the same ones. */
static bool
is_trap_space(const struct naive_model *model, struct span span, unsigned fixed)
{
    struct span seen = {0, 0};

    for (unsigned x = 0; x < model->states; x++) {
        struct span state = span_of_state(model, x);
        if (!model->admissible[x] || !holds(span, state))
            continue;
        if ((model->flips[x] & ~fixed & ~(span.off & span.on)) != 0)
            return false;
        seen = (struct span){seen.off | state.off, seen.on | state.on};
    }
    return holds(seen, span);
}

bool
is_of_kind(const struct span *all, size_t count, size_t i, struct span whole, ab_trap_kind kind)
{
    if (kind == AB_TRAP_FIXED)
        return (all[i].off & all[i].on) == 0;
    for (size_t j = 0; j < count; j++)
        if (j != i && (kind == AB_TRAP_MINIMAL ? holds(all[i], all[j])
                                               : holds(all[j], all[i]) && !holds(all[j], whole)))
            return false;
    return kind == AB_TRAP_MINIMAL || !holds(all[i], whole);
}

size_t
list_trap_spaces(const struct naive_model *model, struct span whole, struct span *all)
{
    unsigned fixed = whole.off ^ whole.on;
    size_t count = 0;

    for (unsigned off = 0; off < model->states; off++)
        for (unsigned on = 0; on < model->states; on++)
            if ((off | on) == model->states - 1 && holds(whole, (struct span){off, on}) &&
                is_trap_space(model, (struct span){off, on}, fixed))
                all[count++] = (struct span){off, on};
    return count;
}
