#include "symbolic/pending.h"

#include "base/memory.h"
#include "symbolic/enclosures.h"

#include <string.h>

enum {
    MOST_INPUTS_WEIGHED = 256
};

/* Writes to `half` the trap space with one more input set. */
static ab_status
set_input(struct ab_pending *p, const char *trap_space, uint32_t input, char value, char *half)
{
    memmove(half, trap_space, p->width);
    half[input] = value;
    return ab_subspace_percolate(p->ctx, p->network, half);
}

/* A guess at how hard a trap space is. */
static ab_status
weigh(struct ab_pending *p, const char *trap_space, double *weight)
{
    struct ab_encoding encoding;
    ab_status status = ab_encoding_make(p->ctx, p->network, p->start, trap_space,
                                        (struct ab_ordering){0}, &encoding);

    *weight = 0;
    for (uint32_t m = 0; status == AB_OK && m < encoding.module_count; m++) {
        double size = encoding.first_member[m + 1] - encoding.first_member[m];
        *weight += size * size;
    }
    ab_encoding_clear(&encoding);
    return status;
}

struct split {
    uint32_t input; /* AB_NO_VERTEX if none is free */
    char easy, hard;
};

/* The input whose two values leave the smallest modules. `half` is scratch. */
static ab_status
choose_split(struct ab_pending *p, const char *trap_space, char *half, struct split *split)
{
    double least = 0, weights[2];

    split->input = AB_NO_VERTEX;
    for (uint32_t v = 0, weighed = 0; v < p->width && weighed < MOST_INPUTS_WEIGHED; v++) {
        if (trap_space[v] != '*' || !ab_network_is_input(p->network, v))
            continue;
        for (int value = 0; value < 2; value++) {
            BASE_TRY(set_input(p, trap_space, v, "01"[value], half));
            BASE_TRY(weigh(p, half, &weights[value]));
        }
        if (weighed++ == 0 || weights[0] + weights[1] < least) {
            least = weights[0] + weights[1];
            *split =
                weights[0] < weights[1] ? (struct split){v, '0', '1'} : (struct split){v, '1', '0'};
        }
    }
    return AB_OK;
}

ab_status
ab_pending_split(struct ab_pending *p)
{
    struct split split;

    BASE_TRY(BASE_RESERVE(p->ctx, p->patterns, p->capacity, (p->count + 1) * p->width + 1));
    char *trap_space = ab_pending_top(p), *half = trap_space + p->width;

    BASE_TRY(choose_split(p, trap_space, half, &split));
    if (split.input == AB_NO_VERTEX)
        return AB_OK;
    BASE_TRY(set_input(p, trap_space, split.input, split.easy, half));
    BASE_TRY(set_input(p, trap_space, split.input, split.hard, trap_space));
    p->count++;
    return AB_OK;
}

/* Each enclosure solves the other modules anew, so together they must be no harder than one. */
static ab_status
judge_enclosures(struct ab_pending *p, const char *trap_space, const struct ab_enclosures *found,
                 bool *easier)
{
    double left, weight;

    BASE_TRY(weigh(p, trap_space, &left));
    for (size_t i = 0; i < found->count && left >= 0; i++) {
        BASE_TRY(weigh(p, found->patterns + i * p->width, &weight));
        left -= weight;
    }
    *easier = left >= 0;
    return AB_OK;
}

static ab_status
replace_top(struct ab_pending *p, const struct ab_enclosures *found, bool *deciding)
{
    size_t below = (p->count - 1) * p->width, bytes = found->count * p->width;

    BASE_TRY(BASE_RESERVE(p->ctx, p->patterns, p->capacity, below + bytes + 1));
    memcpy(p->patterns + below, found->patterns, bytes);
    p->count += found->count - 1;
    for (size_t v = 0; v < p->width; v++)
        deciding[v] |= found->deciding[v];
    return AB_OK;
}

ab_status
ab_pending_narrow(struct ab_pending *p, uint32_t variable, struct ab_schedule *schedule,
                  bool *deciding, bool *narrowed)
{
    struct ab_enclosures found;
    ab_status status =
        ab_enclosures_find(p->ctx, p->network, ab_pending_top(p), variable, schedule, &found);

    *narrowed = false;
    if (status == AB_OK && found.count > 0)
        status = judge_enclosures(p, ab_pending_top(p), &found, narrowed);
    if (status == AB_OK && *narrowed)
        status = replace_top(p, &found, deciding);
    ab_enclosures_clear(&found);
    return status;
}

/* Sets the inputs to which the start gives one value. */
static void
apply_start(const ab_network *network, const ab_start *start, char *trap_space)
{
    for (size_t g = 0; start != NULL && g < start->group_count; g++) {
        const struct ab_start_group *group = &start->groups[g];
        for (uint32_t i = 0; i < group->width; i++)
            if (ab_network_is_input(network, group->variables[i]))
                trap_space[group->variables[i]] = ab_group_column(group, i);
    }
}

ab_status
ab_pending_begin(struct ab_pending *p, const char *within)
{
    p->width = p->network->variable_count;
    BASE_TRY(BASE_RESERVE(p->ctx, p->patterns, p->capacity, p->width + 1));
    p->count = 1;
    ab_subspace_whole(p->network, p->patterns);
    apply_start(p->network, p->start, p->patterns);
    if (within != NULL)
        memcpy(p->patterns, within, p->width);
    return ab_subspace_percolate(p->ctx, p->network, p->patterns);
}
