#include "plan/options.h"

#include "base/memory.h"
#include "base/text.h"
#include "network/setting_list.h"
#include "network/source.h"

#include <string.h>

ab_status
ab_options_new(ab_context *ctx, ab_options **out)
{
    BASE_ENTER(ctx, out, true);
    *out = BASE_NEW(ctx, ab_options, 1);
    return *out != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

static void
clear_phenotypes(ab_options *options)
{
    for (size_t i = 0; i < options->phenotype_count; i++) {
        base_free(options->phenotypes[i]);
        base_free(options->phenotype_names[i]);
    }
    base_free((void *)options->phenotypes);
    base_free((void *)options->phenotype_names);
}

void
ab_options_free(ab_options *options)
{
    if (options == NULL)
        return;
    ab_start_free(options->start);
    ab_weights_free(options->weights);
    base_free(options->grouping);
    clear_phenotypes(options);
    base_free(options);
}

void
ab_options_set_goal(ab_options *options, ab_goal goal)
{
    options->goal = goal;
}

void
ab_options_set_start(ab_options *options, const ab_start *start)
{
    ab_start *before = options->start;

    options->start = start != NULL ? base_retain(start) : NULL;
    ab_start_free(before);
}

void
ab_options_set_weights(ab_options *options, const ab_weights *weights)
{
    ab_weights *before = options->weights;

    options->weights = weights != NULL ? base_retain(weights) : NULL;
    ab_weights_free(before);
}

void
ab_options_set_chain(ab_options *options, ab_chain_kind chain)
{
    options->chain = chain;
}

void
ab_options_set_engine(ab_options *options, ab_engine engine)
{
    options->engine = engine;
}

void
ab_options_set_tolerance(ab_options *options, double tolerance)
{
    options->tolerance = tolerance;
}

void
ab_options_set_seed(ab_options *options, uint64_t seed)
{
    options->seed = seed;
}

void
ab_options_set_effort(ab_options *options, double effort)
{
    options->effort = effort;
}

void
ab_options_set_list_limit(ab_options *options, uint64_t attractors)
{
    options->limit = attractors;
}

void
ab_options_set_row_limit(ab_options *options, uint64_t rows)
{
    options->row_limit = rows;
}

void
ab_options_set_output_groups(ab_options *options, int wanted)
{
    options->output_groups = wanted != 0;
}

void
ab_options_set_basins(ab_options *options, int wanted)
{
    options->basins = wanted != 0;
}

void
ab_options_set_oscillating(ab_options *options, int wanted)
{
    options->oscillating = wanted != 0;
}

void
ab_options_set_at_limit(ab_options *options, ab_at_limit at_limit)
{
    options->at_limit = at_limit;
}

ab_status
ab_options_set_grouping(ab_context *ctx, ab_options *options, const char *names)
{
    BASE_REQUIRE(ctx, options != NULL);
    char *copy = names != NULL ? base_copy_text(ctx, names, strlen(names)) : NULL;
    if (names != NULL && copy == NULL)
        return AB_ERR_NO_MEMORY;
    base_free(options->grouping);
    options->grouping = copy;
    return AB_OK;
}

ab_status
ab_options_append_phenotype(ab_context *ctx, ab_options *options, const char *name,
                            size_t name_length, const char *condition)
{
    size_t count = options->phenotype_count;

    BASE_TRY(BASE_RESERVE(ctx, options->phenotypes, options->phenotype_capacity, count + 1));
    BASE_TRY(BASE_RESERVE(ctx, options->phenotype_names, options->name_capacity, count + 1));
    char *own_name = base_copy_text(ctx, name, name_length);
    char *own_condition = base_copy_text(ctx, condition, strlen(condition));
    if (own_name == NULL || own_condition == NULL) {
        base_free(own_name);
        base_free(own_condition);
        return AB_ERR_NO_MEMORY;
    }
    options->phenotype_names[count] = own_name;
    options->phenotypes[options->phenotype_count++] = own_condition;
    return AB_OK;
}

ab_status
ab_options_add_outputs(ab_context *ctx, ab_options *options, const ab_network *network)
{
    struct base_text condition = {.ctx = ctx};

    for (size_t s = 0; s < network->species_names.count && condition.status == AB_OK; s++) {
        const char *name = network->species_names.names[s];

        if (!network->declared_outputs[s])
            continue;
        condition.length = 0;
        base_printf(&condition, ab_needs_quotes(name) ? "\"%s\"" : "%s", name);
        if (condition.status == AB_OK)
            condition.status =
                ab_options_append_phenotype(ctx, options, name, strlen(name), condition.data);
    }
    base_free(condition.data);
    return condition.status;
}

ab_status
ab_options_set_phenotypes(ab_context *ctx, ab_options *options, const char *const *conditions,
                          size_t count)
{
    BASE_REQUIRE(ctx, options != NULL && (conditions != NULL || count == 0));
    for (size_t i = 0; i < count; i++)
        BASE_REQUIRE(ctx, conditions[i] != NULL);

    /* A failure leaves the earlier phenotypes. */
    ab_options changed = *options;
    ab_status status = AB_OK;
    changed.phenotypes = changed.phenotype_names = NULL;
    changed.phenotype_count = changed.phenotype_capacity = changed.name_capacity = 0;
    for (size_t i = 0; i < count && status == AB_OK; i++)
        status = ab_options_append_phenotype(ctx, &changed, conditions[i], strlen(conditions[i]),
                                             conditions[i]);
    clear_phenotypes(status == AB_OK ? options : &changed);
    if (status == AB_OK)
        *options = changed;
    return status;
}

/* The '=' after a name, as against one in a comparison such as A=1. NULL if there is no name. */
static const char *
find_naming(const char *text)
{
    const char *equals = text + strcspn(text, "=<>!&|()");
    if (*equals != '=' || equals == text || equals[1] == '=' || equals[1] == '>')
        return NULL;
    const char *value = equals + 1 + strspn(equals + 1, " ");
    size_t digits = strspn(value, "0123456789");
    return digits > 0 && strchr(" \t&|,^=<", value[digits]) != NULL ? NULL : equals;
}

ab_status
ab_refuse_phenotype_name(ab_context *ctx, const char *name, size_t length)
{
    return base_fail(ctx, AB_ERR_ARGUMENT, "the name %.*s is taken; give that phenotype another",
                     ab_shown(length), name);
}

ab_status
ab_options_add_phenotype(ab_context *ctx, ab_options *options, const ab_network *network,
                         const char *name, const char *condition)
{
    BASE_REQUIRE(ctx, options != NULL && (network != NULL || name != NULL) && condition != NULL);
    const char *equals = name == NULL ? find_naming(condition) : NULL;
    const char *begin = name != NULL ? name : condition;
    size_t length = equals != NULL ? (size_t)(equals - condition) : strlen(begin);

    while (name == NULL && length > 0 && begin[length - 1] == ' ')
        length--;
    bool taken =
        equals != NULL && (base_names_find(&network->names, begin, length) != BASE_NO_NAME ||
                           base_names_find(&network->species_names, begin, length) != BASE_NO_NAME);
    for (size_t i = 0; i < options->phenotype_count && !taken; i++)
        taken = strncmp(options->phenotype_names[i], begin, length) == 0 &&
                options->phenotype_names[i][length] == '\0';
    if (taken)
        return ab_refuse_phenotype_name(ctx, begin, length);
    return ab_options_append_phenotype(ctx, options, begin, length,
                                       equals != NULL ? equals + 1 : condition);
}

ab_status
ab_options_resolve(ab_context *ctx, const ab_options *given, ab_options *options)
{
    *options = given != NULL ? *given : (ab_options){0};
    options->effort = options->effort != 0 ? options->effort : 1;
    if ((unsigned)options->goal > AB_GOAL_PHENOTYPES)
        return base_fail(ctx, AB_ERR_ARGUMENT, "there is no goal %d", (int)options->goal);
    if ((unsigned)options->engine > AB_ENGINE_SAMPLING)
        return base_fail(ctx, AB_ERR_ARGUMENT, "there is no engine %d", (int)options->engine);
    if (!(options->effort > 0 && options->effort <= 1e9))
        return base_fail(ctx, AB_ERR_ARGUMENT, "the effort must be above 0 and at most 1e9, not %g",
                         options->effort);
    if (options->tolerance != 0 && !(options->tolerance >= 1e-12 && options->tolerance <= 0.5))
        return base_fail(ctx, AB_ERR_ARGUMENT, "the tolerance must be from 1e-12 to 0.5, not %g",
                         options->tolerance);
    return AB_OK;
}
