#include "symbolic/keeps.h"

#include "base/memory.h"
#include "symbolic/dd_inside.h"

#include <stdlib.h>

enum {
    MOST_SORTED_BY_INSERTION = 24
};

/* What the nodes of one var in a diagram have in common. All zero between traversals. */
struct ab_var_summary {
    uint32_t deepest; /* the lowest var that one of their edges leads to, unless to false */
    uint8_t influence;
    uint8_t allowed; /* bit b: the value b need not make the diagram false */
};

static bool
has_lower_level(const ab_network *network, uint32_t variable)
{
    return variable < network->variable_count && network->variables[variable].threshold > 1;
}

/*
 * A threshold is read as off wherever a lower one is. That takes each state of a range of levels
 * that is not admissible to one that is.
 */
static void
make_rules(struct ab_dd *dd, const ab_network *network, const struct ab_encoding *encoding,
           ab_set *rules)
{
    ab_set *variables = AB_DD_NEW(dd, ab_set, encoding->width);

    if (variables == NULL)
        return;
    for (uint32_t v = 0; v < encoding->width; v++) {
        variables[v] = ab_encoding_variable(dd, encoding, v);
        if (has_lower_level(network, v))
            variables[v] = ab_dd_and(dd, variables[v], variables[v - 1]);
    }
    for (uint32_t position = 0; position < encoding->count; position++)
        rules[position] = network->variables[encoding->variables[position]].rule;
    ab_dd_from_logic(dd, &network->logic, variables, rules, encoding->count, rules);
    base_free(variables);
}

static struct ab_keep
make_keep(struct ab_dd *dd, const ab_network *network, const struct ab_encoding *encoding,
          uint32_t position, ab_set rule)
{
    uint32_t v = encoding->variables[position], var = ab_value_var(position);
    ab_set off = ab_dd_cofactor(dd, rule, var, false);
    struct ab_keep keep = {
        position, {ab_dd_not(off), off == rule ? rule : ab_dd_cofactor(dd, rule, var, true)}};

    if (has_lower_level(network, v))
        keep.at[1] = ab_dd_and(dd, keep.at[1], ab_encoding_variable(dd, encoding, v - 1));
    if (has_lower_level(network, v + 1))
        keep.at[0] = ab_dd_minus(dd, keep.at[0], ab_encoding_variable(dd, encoding, v + 1));
    return keep;
}

ab_status
ab_keeps_make(struct ab_keeps *keeps, const ab_network *network, const ab_start *start,
              const struct ab_encoding *encoding)
{
    struct ab_dd *dd = &keeps->dd;
    size_t n = encoding->count, group_count = start != NULL ? start->group_count : 0;

    keeps->position_count = encoding->count;
    keeps->all = AB_DD_NEW(dd, struct ab_keep, n + group_count);
    keeps->values = AB_DD_NEW(dd, uint8_t, n);
    keeps->summaries = AB_DD_NEW(dd, struct ab_var_summary, n);
    keeps->stack = AB_DD_NEW(dd, ab_set, n + 2);
    if (!ab_dd_ok(dd))
        return dd->status;

    ab_set *rules = keeps->stack;
    make_rules(dd, network, encoding, rules);
    for (uint32_t position = 0; position < n; position++)
        keeps->all[keeps->count++] = make_keep(dd, network, encoding, position, rules[position]);
    for (size_t g = 0; g < group_count; g++) {
        ab_set rows = ab_encoding_rows(dd, network, encoding, &start->groups[g], true);
        if (rows != AB_DD_TRUE)
            keeps->all[keeps->count++] = ab_requirement(rows);
    }
    return dd->status;
}

void
ab_keeps_clear(struct ab_keeps *keeps)
{
    base_free(keeps->all);
    base_free(keeps->values);
    base_free(keeps->notes);
    base_free(keeps->readings);
    base_free(keeps->summaries);
    base_free(keeps->stack);
    *keeps = (struct ab_keeps){.dd = keeps->dd};
}

bool
ab_keeps_begin_traversal(struct ab_keeps *keeps)
{
    if (++keeps->stamp == 0) {
        for (size_t i = 0; i < keeps->note_capacity; i++)
            keeps->notes[i].stamp = 0;
        keeps->stamp = 1;
    }
    return ab_dd_ok(&keeps->dd) &&
           ab_keeps_check(keeps, BASE_RESERVE(keeps->dd.ctx, keeps->notes, keeps->note_capacity,
                                              2 * (uint64_t)keeps->dd.count));
}

unsigned
ab_keeps_top_influence(struct ab_keeps *keeps, ab_set low, ab_set high)
{
    if (low == AB_DD_FALSE || high == AB_DD_TRUE)
        return AB_DD_RAISES;
    if (high == AB_DD_FALSE || low == AB_DD_TRUE)
        return AB_DD_LOWERS;
    ab_set both = ab_dd_and(&keeps->dd, low, high);
    return (both != high ? AB_DD_RAISES : 0U) | (both != low ? AB_DD_LOWERS : 0U);
}

/* Fills the summaries, and lists the positions that have one. Returns how many. */
static uint32_t
summarise(struct ab_keeps *keeps, ab_set root, struct ab_reading *readings)
{
    struct ab_dd *dd = &keeps->dd;
    uint32_t count = 0, depth = 0;

    for (keeps->stack[depth++] = root; depth > 0 && ab_keeps_spend(keeps, 1);) {
        ab_set set = keeps->stack[--depth];
        ab_set children[2] = {ab_dd_child(dd->nodes, set, false),
                              ab_dd_child(dd->nodes, set, true)};
        uint32_t position = dd_top(dd, set) / 2;
        struct ab_var_summary *summary = &keeps->summaries[position];

        if (summary->allowed == 0)
            readings[count++].position = position;
        summary->influence |= (uint8_t)ab_keeps_top_influence(keeps, children[0], children[1]);
        for (unsigned value = 0; value < 2; value++) {
            ab_set child = children[value];
            if (child == AB_DD_FALSE)
                continue;
            summary->allowed |= (uint8_t)(1U << value);
            summary->deepest = BASE_MAX(summary->deepest, dd_top(dd, child));
            if (child != AB_DD_TRUE && keeps->notes[child].stamp != keeps->stamp) {
                keeps->notes[child].stamp = keeps->stamp;
                keeps->stack[depth++] = child;
            }
        }
    }
    return count;
}

static int
compare_readings(const void *a, const void *b)
{
    return (int)((const struct ab_reading *)a)->position -
           (int)((const struct ab_reading *)b)->position;
}

static void
sort_readings(struct ab_reading *readings, uint32_t count)
{
    if (count > MOST_SORTED_BY_INSERTION)
        qsort(readings, count, sizeof *readings, compare_readings);
    for (uint32_t i = 1; i < count; i++) {
        struct ab_reading reading = readings[i];
        uint32_t j = i;
        for (; j > 0 && readings[j - 1].position > reading.position; j--)
            readings[j] = readings[j - 1];
        readings[j] = reading;
    }
}

struct ab_support
ab_keeps_find_support(struct ab_keeps *keeps, ab_set set)
{
    uint64_t most = (uint64_t)keeps->reading_count + keeps->position_count;

    if (most > UINT32_MAX)
        ab_keeps_check(keeps, base_fail(keeps->dd.ctx, AB_ERR_NO_MEMORY,
                                        "the search's notes on the rules have outgrown 16 GiB"));
    if (set <= AB_DD_TRUE || !ab_keeps_begin_traversal(keeps) ||
        !ab_keeps_check(
            keeps, BASE_RESERVE(keeps->dd.ctx, keeps->readings, keeps->reading_capacity, most)))
        return (struct ab_support){NULL, NULL};

    struct ab_reading *readings = keeps->readings + keeps->reading_count;
    uint32_t count = summarise(keeps, set, readings), deepest = 0;
    sort_readings(readings, count);
    for (uint32_t i = 0; i < count; i++) {
        struct ab_var_summary *summary = &keeps->summaries[readings[i].position];
        bool bypassed = deepest > ab_value_var(readings[i].position);

        readings[i].influence = summary->influence & 3U;
        readings[i].implied = bypassed ? AB_VALUE_FREE : (summary->allowed - 1U) & 3U;
        deepest = BASE_MAX(deepest, summary->deepest);
        *summary = (struct ab_var_summary){0};
    }
    if (!ab_dd_ok(&keeps->dd))
        return (struct ab_support){NULL, NULL};
    keeps->notes[set].first_reading = (uint32_t)keeps->reading_count;
    keeps->notes[set].reading_count = count;
    keeps->reading_count += count;
    return (struct ab_support){readings, readings + count};
}

/* Follows the values 0 and 1 down from the top of a set. */
static inline ab_set
descend(const struct ab_keeps *keeps, ab_set set)
{
    while (set > AB_DD_TRUE) {
        uint8_t value = keeps->values[dd_top(&keeps->dd, set) / 2];
        if (value > 1)
            break;
        set = ab_dd_child(keeps->dd.nodes, set, value);
    }
    return set;
}

unsigned
ab_keeps_evaluate(struct ab_keeps *keeps, ab_set set)
{
    unsigned leaves = 0; /* bit b: some state gives b */
    uint32_t depth = 0;

    set = descend(keeps, set);
    if (set <= AB_DD_TRUE)
        return set;
    if (!ab_keeps_begin_traversal(keeps))
        return AB_VALUE_FREE;
    for (keeps->stack[depth++] = set; depth > 0 && leaves != 3; keeps->dd.steps++) {
        set = keeps->stack[--depth];
        for (unsigned value = 0; value < 2; value++) {
            ab_set child = descend(keeps, ab_dd_child(keeps->dd.nodes, set, value));

            if (child <= AB_DD_TRUE) {
                leaves |= 1U << child;
            } else if (keeps->notes[child].stamp != keeps->stamp) {
                keeps->notes[child].stamp = keeps->stamp;
                keeps->stack[depth++] = child;
            }
        }
    }
    return leaves - 1;
}

/* What a set becomes, or DD_NONE if that is not yet known. No var after `last` has a value. */
static inline ab_set
image_of(const struct ab_keeps *keeps, ab_set set, uint32_t last)
{
    if (dd_top(&keeps->dd, set) > last)
        return set;
    return keeps->notes[set].stamp == keeps->stamp ? keeps->notes[set].image : DD_NONE;
}

static ab_set
restrict_down_to(struct ab_keeps *keeps, ab_set root, uint32_t last)
{
    struct ab_dd *dd = &keeps->dd;
    uint32_t depth = 0;

    root = descend(keeps, root);
    if (dd_top(dd, root) > last)
        return root;
    if (!ab_keeps_begin_traversal(keeps))
        return AB_DD_FALSE;
    for (keeps->stack[depth++] = root; depth > 0;) {
        ab_set set = keeps->stack[depth - 1];
        ab_set low = descend(keeps, ab_dd_child(dd->nodes, set, false));
        ab_set high = descend(keeps, ab_dd_child(dd->nodes, set, true));
        ab_set new_low = image_of(keeps, low, last), new_high = image_of(keeps, high, last);
        uint32_t var = dd_top(dd, set);

        if (new_low == DD_NONE || new_high == DD_NONE) {
            keeps->stack[depth++] = new_low == DD_NONE ? low : high;
            continue;
        }
        keeps->notes[set].stamp = keeps->stamp;
        keeps->notes[set].image = keeps->values[var / 2] == AB_VALUE_FREE
                                      ? ab_dd_and(dd, new_low, new_high)
                                      : dd_branch(dd, var, new_low, new_high);
        depth--;
        if (!ab_keeps_spend(keeps, 1))
            return AB_DD_FALSE;
    }
    return keeps->notes[root].image;
}

static inline ab_set
restrict_set(struct ab_keeps *keeps, ab_set set, bool *reads_free)
{
    struct ab_support support = ab_keeps_support(keeps, set);
    uint32_t last = 0;

    for (const struct ab_reading *r = support.first; r != support.end; r++) {
        if (keeps->values[r->position] != AB_VALUE_OPEN) {
            last = ab_value_var(r->position);
            *reads_free |= keeps->values[r->position] == AB_VALUE_FREE;
        }
    }
    return last == 0 ? set : restrict_down_to(keeps, set, last);
}

ab_set
ab_keeps_restrict(struct ab_keeps *keeps, ab_set set)
{
    return restrict_set(keeps, set, &(bool){false});
}

void
ab_keeps_restrict_both(struct ab_keeps *keeps, struct ab_keep *keep)
{
    bool plain = ab_keep_is_plain(keep), reads_free = false;

    keep->at[1] = restrict_set(keeps, keep->at[1], &reads_free);
    keep->at[0] =
        plain && !reads_free ? ab_dd_not(keep->at[1]) : ab_keeps_restrict(keeps, keep->at[0]);
}
