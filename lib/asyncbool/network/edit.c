/*
 * Networks with other rules. Fixing leaves no trace of a variable in the rules, so an edit is made
 * in the network as it was before that, and the variables are then fixed again.
 */
#include "base/memory.h"
#include "network/changes.h"
#include "network/evaluate.h"
#include "network/priority.h"

#include <string.h>

struct editor {
    const ab_network *before; /* with nothing fixed */
    ab_network *after;        /* whose literals are those of the circuit */
    struct ab_circuit circuit;
    ab_literal *variables; /* each one's own literal */
};

typedef ab_status edit_fn(ab_context *ctx, struct editor *editor, const void *job);

static struct ab_span
span_of(const ab_network *network, uint32_t species)
{
    return (struct ab_span){network->species[species].first, network->species[species].max_level};
}

static void
follow_targets(struct editor *editor, struct ab_span span)
{
    for (uint32_t k = 0; k < span.count; k++) {
        struct ab_variable *variable = &editor->after->variables[span.first + k];

        variable->rule = ab_rule_towards(&editor->circuit, span, k + 1, variable->target);
        variable->confined &= ab_literal_gate(variable->target) == 0;
        variable->bound = variable->target == AB_TRUE;
    }
}

static ab_status
substitute(struct editor *editor, ab_literal *root, bool *changed)
{
    ab_literal before = *root;

    BASE_TRY(
        ab_circuit_import(&editor->circuit, &editor->circuit.logic, editor->variables, root, 1));
    *changed |= *root != before;
    return AB_OK;
}

static ab_status
hold_regulator(ab_context *ctx, struct editor *editor, const struct ab_change *change)
{
    struct ab_span span = span_of(editor->before, change->species);
    struct ab_span source = span_of(editor->before, change->regulator);
    struct ab_variable *parts = editor->after->variables + span.first;
    struct ab_rate_case *cases = editor->after->rate_cases;
    char *const *names = editor->before->species_names.names;
    bool changed = false;

    for (uint32_t k = 0; k < source.count; k++)
        editor->variables[source.first + k] = k < change->levels.low ? AB_TRUE : AB_FALSE;
    for (uint32_t k = 0; k < span.count; k++)
        BASE_TRY(substitute(editor, &parts[k].target, &changed));
    for (int value = 0; value < 2; value++)
        for (uint32_t i = 0; i < parts->rates[value].count; i++)
            BASE_TRY(substitute(editor, &cases[parts->rates[value].first + i].when, &changed));
    for (uint32_t v = source.first; v < source.first + source.count; v++)
        editor->variables[v] = ab_read_variable(&editor->circuit, v);
    if (changed)
        return AB_OK;
    return base_warn(ctx, "%s:%s changes nothing, since the rule of %s does not read %s",
                     names[change->regulator], names[change->species], names[change->species],
                     names[change->regulator]);
}

static ab_status
read_condition(ab_context *ctx, struct editor *editor, const struct ab_change *change,
               ab_literal *when)
{
    char *text = base_copy_text(ctx, change->condition, change->condition_length);

    if (text == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = ab_network_parse_condition(editor->before, text, &editor->circuit, when);
    if (status != AB_OK)
        base_prefix_error(ctx, "the condition '%.200s': ", text);
    base_free(text);
    return status;
}

static ab_status
move_target(ab_context *ctx, struct editor *editor, const struct ab_change *change,
            struct ab_levels in_the_end)
{
    struct ab_span span = span_of(editor->before, change->species);
    ab_literal when = AB_TRUE;

    if (change->condition != NULL)
        BASE_TRY(read_condition(ctx, editor, change, &when));
    for (uint32_t k = 0; k < span.count; k++) {
        struct ab_variable *part = &editor->after->variables[span.first + k];

        if (k < change->levels.low)
            part->target = ab_or(&editor->circuit, when, part->target);
        if (k >= change->levels.high)
            part->target = ab_and(&editor->circuit, ab_not(when), part->target);
        part->confined |= k < in_the_end.low || k >= in_the_end.high;
    }
    return AB_OK;
}

static ab_status
apply_changes(ab_context *ctx, struct editor *editor, const void *job)
{
    const struct ab_changes *changes = job;

    for (size_t i = 0; i < changes->count; i++) {
        const struct ab_change *change = &changes->items[i];

        if (ab_change_fixes(changes, change))
            continue;
        if (change->regulator != BASE_NO_NAME)
            BASE_TRY(hold_regulator(ctx, editor, change));
        else
            BASE_TRY(move_target(ctx, editor, change, changes->levels[change->species]));
        if (i + 1 == changes->count || change[1].species != change->species)
            follow_targets(editor, span_of(editor->before, change->species));
        BASE_TRY(base_poll(ctx, 0));
    }
    return AB_OK;
}

static ab_status
run_edit(ab_context *ctx, struct editor *editor, edit_fn *edit, const void *job)
{
    const ab_network *before = editor->before;
    ab_network *after = editor->after;

    after->logic = (struct ab_logic){0};
    after->variables =
        base_copy(ctx, before->variables, before->variable_count, sizeof *before->variables);
    after->rate_cases =
        base_copy(ctx, before->rate_cases, before->rate_case_count, sizeof *before->rate_cases);
    editor->variables = BASE_NEW(ctx, ab_literal, before->variable_count);
    if (after->variables == NULL || after->rate_cases == NULL || editor->variables == NULL)
        return AB_ERR_NO_MEMORY;
    BASE_TRY(ab_circuit_init(ctx, &editor->circuit, &before->logic));
    for (uint32_t v = 0; v < before->variable_count; v++)
        editor->variables[v] = ab_read_variable(&editor->circuit, v);
    BASE_TRY(edit(ctx, editor, job));
    BASE_TRY(editor->circuit.status);
    BASE_TRY(ab_network_adopt_logic(ctx, after, &editor->circuit.logic, NULL));
    return ab_network_order_flips(ctx, after);
}

/* Gives an edited network the fixed variables and the priority classes of another. */
static ab_status
restore(ab_context *ctx, const ab_network *edited, const ab_network *like, ab_network **out)
{
    char *pattern = BASE_NEW(ctx, char, like->variable_count);
    ab_network *fixed = NULL;

    if (pattern == NULL)
        return AB_ERR_NO_MEMORY;
    for (uint32_t v = 0; v < like->variable_count; v++)
        pattern[v] = "*01"[like->variables[v].fixed + 1];
    ab_status status = ab_network_fix_pattern(ctx, edited, pattern, &fixed);
    if (status == AB_OK && ab_has_priorities(like))
        status = ab_network_copy_classes(ctx, fixed, like, out);
    else if (status == AB_OK)
        *out = base_retain(fixed);
    ab_network_free(fixed);
    base_free(pattern);
    return status;
}

static ab_status
edit_network(ab_context *ctx, const ab_network *network, edit_fn *edit, const void *job,
             ab_network **out)
{
    const ab_network *whole = network->origin != NULL ? network->origin : network;
    ab_network view;
    struct editor editor = {.before = ab_network_as_given(whole, &view)};

    *out = NULL;
    editor.after = base_copy(ctx, editor.before, 1, sizeof *editor.before);
    if (editor.after == NULL)
        return AB_ERR_NO_MEMORY;
    editor.after->origin = NULL;
    editor.after->unedited = base_retain(whole->unedited != NULL ? whole->unedited : whole);

    ab_status status = run_edit(ctx, &editor, edit, job);
    if (status == AB_OK)
        status = restore(ctx, editor.after, network, out);
    ab_network_free(editor.after);
    ab_circuit_clear(&editor.circuit);
    base_free(editor.variables);
    return status;
}

ab_status
ab_network_edit(ab_context *ctx, const ab_network *network, const struct ab_changes *changes,
                ab_network **out)
{
    return edit_network(ctx, network, apply_changes, changes, out);
}

struct new_rule {
    uint32_t variable;
    const char *text;
};

/* Tending to a level is also tending to at least each lower one. */
static ab_status
apply_rule(ab_context *ctx, struct editor *editor, const void *job)
{
    const struct new_rule *rule = job;
    struct ab_circuit *circuit = &editor->circuit;
    struct ab_span span = span_of(editor->before, editor->before->species_of[rule->variable]);
    ab_literal when;
    ab_status status = ab_network_parse_condition(editor->before, rule->text, circuit, &when);

    if (status != AB_OK) {
        base_prefix_error(ctx, "the rule of %s: ", editor->before->names.names[rule->variable]);
        return status;
    }
    for (uint32_t v = span.first; v < span.first + span.count; v++) {
        struct ab_variable *part = &editor->after->variables[v];

        part->target = v == rule->variable  ? when
                       : v < rule->variable ? ab_or(circuit, when, part->target)
                                            : ab_and(circuit, when, part->target);
        part->confined = false;
    }
    follow_targets(editor, span);
    return AB_OK;
}

ab_status
ab_network_replace_rule(ab_context *ctx, const ab_network *network, const char *name,
                        const char *rule, ab_network **out)
{
    struct ab_span span;

    BASE_ENTER(ctx, out, network != NULL && name != NULL && rule != NULL);
    BASE_TRY(ab_network_span(ctx, network, name, strlen(name), &span));
    if (span.count > 1)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "%.200s has several levels; name one, such as %.200s for where it tends "
                         "to at least 1",
                         name, network->names.names[span.first]);
    if (network->variables[span.first].fixed >= 0)
        return base_fail(ctx, AB_ERR_ARGUMENT, "%.200s is fixed, so it follows no rule", name);
    return edit_network(ctx, network, apply_rule, &(struct new_rule){span.first, rule}, out);
}
