/*
 * Attractors counted by what some conditions do in them. Each condition gets two vars below those
 * of any part, as if it were one more variable, and the totals become functions of those vars.
 */
#include "base/memory.h"
#include "base/text.h"
#include "network/settings.h"
#include "symbolic/attractors.h"
#include "symbolic/listing.h"

#include <string.h>

enum {
    MOST_GROUPS = 1 << 20
};

struct group {
    size_t pattern, digits[AB_TOTAL_COUNT]; /* in `text` */
    double totals[AB_TOTAL_COUNT];
};

struct ab_groups {
    size_t count;
    struct group *groups;
    char *text;
};

struct grouping {
    ab_context *ctx;
    const ab_attractors *attractors;
    struct ab_circuit circuit;
    char *pattern; /* '*' for each variable of the grouping, and each phenotype */
    ab_literal *conditions;
    ab_set *ties; /* for each condition: how its vars follow from the labels of one part */
    uint32_t *vars, count;
    struct ab_dd dd;
    ab_set totals[AB_TOTAL_COUNT];
};

static ab_status
read_conditions(struct grouping *g, const char *names, const char *const *phenotypes,
                size_t phenotype_count)
{
    const ab_network *network = g->attractors->network;
    uint64_t n = network->variable_count, most = n + phenotype_count;

    g->pattern = BASE_NEW(g->ctx, char, most + 1);
    g->conditions = BASE_NEW(g->ctx, ab_literal, most);
    g->vars = BASE_NEW(g->ctx, uint32_t, 2 * most);
    g->ties = BASE_NEW(g->ctx, ab_set, most);
    if (g->pattern == NULL || g->conditions == NULL || g->ties == NULL || g->vars == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_circuit_init(g->ctx, &g->circuit, NULL));
    memset(g->pattern, '-', n);
    if (names != NULL)
        BASE_TRY(ab_names_parse(g->ctx, network, names, g->pattern));
    for (uint32_t v = 0; v < n; v++) {
        if (g->pattern[v] == '*')
            g->conditions[g->count++] = ab_read_variable(&g->circuit, v);
    }
    for (size_t i = 0; i < phenotype_count; i++) {
        BASE_REQUIRE(g->ctx, phenotypes[i] != NULL);
        BASE_TRY(ab_network_parse_condition(network, phenotypes[i], &g->circuit,
                                            &g->conditions[g->count++]));
        g->pattern[n + i] = '*';
    }
    for (uint32_t i = 0; i < 2 * g->count; i++)
        g->vars[i] = 2 * (uint32_t)n + i;
    return g->circuit.status;
}

static void
add_part(struct grouping *g, const struct ab_part *solved)
{
    struct ab_dd *dd = &g->dd;
    struct ab_conditions conditions = {&g->circuit.logic, g->conditions, g->vars, g->count};
    struct ab_part part;
    ab_set *ties = g->ties, totals[AB_TOTAL_COUNT];

    ab_part_import(dd, solved, &conditions, &part, ties);
    ab_part_count(dd, &part, ties, g->count, totals);
    for (int t = 0; t < AB_TOTAL_COUNT; t++)
        g->totals[t] = ab_dd_add(dd, g->totals[t], totals[t]);
    base_free(part.sets);
}

static ab_status
count_groups(struct grouping *g, size_t *count)
{
    struct ab_listing listing;

    ab_listing_begin(&g->dd, &listing, g->totals[AB_TOTAL_ATTRACTORS], g->vars, 2 * g->count);
    for (; !listing.done && *count <= MOST_GROUPS; ab_listing_next(&listing))
        ++*count;
    ab_listing_end(&listing);
    if (*count > MOST_GROUPS)
        return base_fail(g->ctx, AB_ERR_TOO_LARGE,
                         "there are over %d groups; group by fewer variables", MOST_GROUPS);
    return g->dd.status;
}

static ab_status
write_group(struct grouping *g, const uint8_t *values, struct ab_count *count,
            struct base_text *text, struct group *group)
{
    struct ab_number *number = &g->dd.operands[0];
    const uint32_t *var = g->vars;

    group->pattern = text->length;
    base_append(text, g->pattern, strlen(g->pattern) + 1);
    BASE_TRY(text->status);
    for (char *mark = text->data + group->pattern; (mark = strchr(mark, '*')) != NULL; var += 2)
        *mark++ = "01*"[2 * values[var[0]] + values[var[1]]];
    for (int t = 0; t < AB_TOTAL_COUNT; t++) {
        BASE_TRY(ab_number_read(g->ctx, number, g->dd.nodes,
                                ab_dd_evaluate(g->dd.nodes, g->totals[t], values)));
        BASE_TRY(ab_count_take(g->ctx, count, number));
        group->totals[t] = count->value;
        group->digits[t] = text->length;
        base_append(text, count->digits, strlen(count->digits) + 1);
    }
    return text->status;
}

static ab_status
list_groups(struct grouping *g, ab_groups *groups)
{
    struct base_text text = {.ctx = g->ctx};
    struct ab_count count = {0};
    struct ab_listing listing;

    BASE_TRY(count_groups(g, &groups->count));
    groups->groups = AB_DD_NEW(&g->dd, struct group, groups->count);
    ab_listing_begin(&g->dd, &listing, g->totals[AB_TOTAL_ATTRACTORS], g->vars, 2 * g->count);

    ab_status status = g->dd.status;
    for (size_t i = 0; status == AB_OK && !listing.done; i++, ab_listing_next(&listing)) {
        status = base_poll_loop(g->ctx, i);
        if (status == AB_OK)
            status = write_group(g, listing.values, &count, &text, &groups->groups[i]);
    }
    groups->text = text.data;
    ab_listing_end(&listing);
    ab_count_clear(&count);
    return status;
}

static ab_status
group_parts(ab_context *ctx, const ab_attractors *attractors, const char *names,
            const char *const *phenotypes, size_t phenotype_count, ab_groups **out)
{
    struct grouping g = {.ctx = ctx, .attractors = attractors};
    ab_groups *groups = BASE_NEW(ctx, ab_groups, 1);
    ab_status status =
        groups != NULL ? read_conditions(&g, names, phenotypes, phenotype_count) : AB_ERR_NO_MEMORY;

    base_stage(ctx, "grouping attractors", 0);
    if (status == AB_OK)
        status = ab_dd_open(ctx, 2 * (attractors->network->variable_count + g.count), &g.dd);
    for (size_t p = 0; status == AB_OK && p < attractors->part_count; p++) {
        add_part(&g, &attractors->parts[p]);
        ab_dd_collect(&g.dd, 1, g.totals, AB_TOTAL_COUNT);
        status = g.dd.status;
    }
    if (status == AB_OK)
        status = list_groups(&g, groups);
    if (status == AB_OK)
        *out = groups;
    else
        ab_groups_free(groups);
    ab_dd_close(&g.dd);
    ab_circuit_clear(&g.circuit);
    base_free(g.pattern);
    base_free(g.conditions);
    base_free(g.vars);
    base_free(g.ties);
    return status;
}

ab_status
ab_groups_find(ab_context *ctx, const ab_attractors *attractors, const char *names,
               const char *const *phenotypes, size_t phenotype_count, ab_groups **out)
{
    ab_attractors *with_parts = NULL;

    BASE_ENTER(ctx, out, attractors != NULL && (phenotypes != NULL || phenotype_count == 0));
    if (attractors->subspaces != NULL)
        BASE_TRY(ab_attractors_find_parts(ctx, attractors, NULL, &with_parts));
    ab_status status = group_parts(ctx, with_parts != NULL ? with_parts : attractors, names,
                                   phenotypes, phenotype_count, out);
    ab_attractors_free(with_parts);
    return status;
}

void
ab_groups_free(ab_groups *groups)
{
    if (groups == NULL)
        return;
    base_free(groups->groups);
    base_free(groups->text);
    base_free(groups);
}

size_t
ab_groups_count(const ab_groups *groups)
{
    return groups != NULL ? groups->count : 0;
}

const char *
ab_groups_pattern(const ab_groups *groups, size_t group)
{
    return group < ab_groups_count(groups) ? groups->text + groups->groups[group].pattern : NULL;
}

static struct ab_count
find_total(const ab_groups *groups, size_t group, ab_total total)
{
    if (group >= ab_groups_count(groups) || (unsigned)total >= AB_TOTAL_COUNT)
        return (struct ab_count){0};
    return (struct ab_count){groups->groups[group].totals[total],
                             groups->text + groups->groups[group].digits[total], 0};
}

double
ab_groups_total(const ab_groups *groups, size_t group, ab_total total)
{
    struct ab_count count = find_total(groups, group, total);

    return ab_count_value(&count);
}

size_t
ab_groups_total_digits(const ab_groups *groups, size_t group, ab_total total, char *digits,
                       size_t size)
{
    struct ab_count count = find_total(groups, group, total);

    return ab_count_digits(&count, digits, size);
}
