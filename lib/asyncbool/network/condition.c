/* Conditions on a finished network. */
#include "base/memory.h"
#include "base/text.h"
#include "network/evaluate.h"
#include "network/settings.h"

#include <math.h>
#include <string.h>

/* Where a stored state's variables have their values. `name` begins with '@'. */
static ab_status
read_stored_state(const ab_network *network, const char *name, size_t length,
                  struct ab_circuit *circuit, ab_literal *out)
{
    char *text = base_copy_text(circuit->ctx, name, length);
    double *values = NULL;
    ab_status status = text != NULL ? ab_settings_parse(circuit->ctx, network, text, false, &values)
                                    : AB_ERR_NO_MEMORY;

    *out = AB_TRUE;
    for (uint32_t v = 0; v < network->variable_count && status == AB_OK; v++) {
        if (isnan(values[v]))
            continue;
        ab_literal on = network->variables[v].fixed >= 0 ? (ab_literal)network->variables[v].fixed
                                                         : ab_read_variable(circuit, v);
        *out = ab_and(circuit, *out, values[v] != 0 ? on : ab_not(on));
    }
    base_free(text);
    base_free(values);
    return status == AB_OK ? circuit->status : status;
}

static ab_status
resolve_name(struct ab_evaluator *evaluator, const struct ab_term *term, struct ab_value *out)
{
    const ab_network *network = evaluator->user;
    const char *name = evaluator->source->text + term->at;
    struct ab_span span;
    int level = 0;
    ab_status status = ab_network_span(evaluator->circuit->ctx, network, name, term->length, &span);

    if (status != AB_OK && *name == '@') {
        *out = ab_truth_value(AB_FALSE);
        return read_stored_state(network, name, term->length, evaluator->circuit, &out->literal);
    }
    BASE_TRY(status);
    if (network->variables[span.first].fixed < 0) {
        *out = ab_level_value(evaluator->circuit, span);
        return AB_OK;
    }
    for (uint32_t k = 0; k < span.count; k++)
        level += network->variables[span.first + k].fixed;
    return ab_constant_value(evaluator, level, out);
}

ab_status
ab_network_parse_condition(const ab_network *network, const char *text, struct ab_circuit *circuit,
                           ab_literal *out)
{
    struct ab_source source;
    struct ab_syntax syntax = ab_condition_syntax;
    struct ab_evaluator evaluator = {.source = &source,
                                     .circuit = circuit,
                                     .resolve = resolve_name,
                                     .user = (void *)network,
                                     .any_number_is_true = true};
    const char *name = text + strspn(text, " ");

    /* A stored name needs no quotes if it is the whole condition. */
    if (*name == '@' && ab_stored_has(&network->stored, name + 1, strlen(name + 1)))
        return read_stored_state(network, name, strlen(name), circuit, out);
    syntax.name_start = "@";
    BASE_TRY(ab_source_init(circuit->ctx, text, &source));
    ab_status status = ab_evaluate_source(&evaluator, &syntax, out);
    ab_evaluator_clear(&evaluator);
    return status;
}
