#include "synchronous/compose.h"

#include "base/memory.h"

struct ab_composed {
    uint64_t stamp; /* of the call that gave it the image */
    ab_set image;
};

static inline bool
has_image(const struct ab_composer *c, ab_set set)
{
    return c->nodes[set >> 1].stamp == c->stamp;
}

static inline ab_set
image_of(const struct ab_composer *c, ab_set set)
{
    return c->nodes[set >> 1].image ^ (set & 1);
}

ab_set
ab_compose(struct ab_composer *c, struct ab_dd *dd, ab_set set, const ab_set *replacements)
{
    size_t depth = 1;

    if (ab_dd_ok(dd))
        dd->status = BASE_RESERVE(dd->ctx, c->nodes, c->capacity, dd->count);
    if (ab_dd_ok(dd))
        dd->status =
            BASE_RESERVE(dd->ctx, c->stack, c->stack_capacity, (uint64_t)dd->var_count + 1);
    if (!ab_dd_ok(dd))
        return AB_DD_FALSE;
    c->nodes[0].stamp = ++c->stamp;
    for (c->stack[0] = set; !has_image(c, set) && ab_dd_ok(dd);) {
        struct ab_dd_node node = dd->nodes[c->stack[depth - 1] >> 1];

        if (!has_image(c, node.low) || !has_image(c, node.high))
            c->stack[depth++] = has_image(c, node.low) ? node.high : node.low;
        else
            c->nodes[c->stack[--depth] >> 1] = (struct ab_composed){
                c->stamp, ab_dd_if(dd, replacements[node.var / 2], image_of(c, node.high),
                                   image_of(c, node.low))};
    }
    return ab_dd_ok(dd) ? image_of(c, set) : AB_DD_FALSE;
}

void
ab_composer_clear(struct ab_composer *c)
{
    base_free(c->nodes);
    base_free(c->stack);
}
