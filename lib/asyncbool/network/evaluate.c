#include "network/evaluate.h"

#include "base/memory.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_COMBINATIONS = 1 << 16, /* of two operands' cases */
    MAX_CASES = 1 << 24,
    MAX_COUNTED = 1024,
    POLL_TERMS = 1 << 10
};

void
ab_evaluator_clear(struct ab_evaluator *evaluator)
{
    base_free(evaluator->stack);
    base_free(evaluator->cases);
}

struct ab_value
ab_level_value(struct ab_circuit *circuit, struct ab_span span)
{
    if (span.count == 1)
        return ab_truth_value(ab_read_variable(circuit, span.first));
    return (struct ab_value){AB_VALUE_LEVEL, .span = span};
}

ab_literal
ab_at_least(struct ab_circuit *circuit, struct ab_span span, double level)
{
    if (level <= 0)
        return AB_TRUE;
    return level <= span.count ? ab_read_variable(circuit, span.first + (uint32_t)ceil(level) - 1)
                               : AB_FALSE;
}

/* A level moves one step at a time: it rises only from the one below, and falls only from the top.
 */
ab_literal
ab_rule_towards(struct ab_circuit *circuit, struct ab_span span, uint32_t level, ab_literal target)
{
    if (target == ab_at_least(circuit, span, level))
        return target;
    ab_literal reached = ab_and(circuit, target, ab_at_least(circuit, span, level - 1));
    return ab_or(circuit, reached, ab_at_least(circuit, span, level + 1));
}

static ab_status
add_case(struct ab_evaluator *evaluator, ab_literal when, double number)
{
    ab_context *ctx = evaluator->circuit->ctx;

    if (when == AB_FALSE)
        return evaluator->circuit->status;
    if (evaluator->case_count >= MAX_CASES)
        return base_fail(ctx, AB_ERR_TOO_LARGE,
                         "the model's numbers have more than the limit of %d cases", MAX_CASES);
    BASE_TRY(
        BASE_RESERVE(ctx, evaluator->cases, evaluator->case_capacity, evaluator->case_count + 1));
    evaluator->cases[evaluator->case_count++] = (struct ab_case){when, number};
    return evaluator->circuit->status;
}

/* Ascending, with NaN last. */
static int
compare_numbers(double a, double b)
{
    return isnan(a) || isnan(b) ? !!isnan(a) - !!isnan(b) : (a > b) - (a < b);
}

static int
compare_cases(const void *left, const void *right)
{
    const struct ab_case *a = left, *b = right;
    int order = compare_numbers(a->number, b->number);

    return order != 0 ? order : (a->when > b->when) - (a->when < b->when);
}

/* The value of the cases from `first` on, with those of one number merged. */
static struct ab_value
close_cases(struct ab_evaluator *evaluator, size_t first)
{
    struct ab_case *cases = evaluator->cases + first;
    size_t count = evaluator->case_count - first, kept = 0;

    if (count > 1)
        qsort(cases, count, sizeof *cases, compare_cases);
    for (size_t i = 0; i < count; i++) {
        if (kept > 0 && compare_numbers(cases[kept - 1].number, cases[i].number) == 0)
            cases[kept - 1].when = ab_or(evaluator->circuit, cases[kept - 1].when, cases[i].when);
        else
            cases[kept++] = cases[i];
    }
    if (kept == 1)
        cases[0].when = AB_TRUE;
    if (kept == 2)
        cases[0].when = ab_not(cases[1].when);
    evaluator->case_count = first + kept;
    return (struct ab_value){AB_VALUE_CASES, .span = {(uint32_t)first, (uint32_t)kept}};
}

ab_status
ab_constant_value(struct ab_evaluator *evaluator, double number, struct ab_value *out)
{
    *out = ab_truth_value(number == 1);
    if (number == 0 || number == 1)
        return AB_OK;
    *out = (struct ab_value){AB_VALUE_CASES, .span = {(uint32_t)evaluator->case_count, 1}};
    return add_case(evaluator, AB_TRUE, number);
}

ab_status
ab_value_to_cases(struct ab_evaluator *evaluator, struct ab_value *value)
{
    struct ab_circuit *circuit = evaluator->circuit;
    size_t first = evaluator->case_count;

    if (value->kind == AB_VALUE_CASES)
        return AB_OK;
    if (value->kind == AB_VALUE_TRUTH) {
        BASE_TRY(add_case(evaluator, ab_not(value->literal), 0));
        BASE_TRY(add_case(evaluator, value->literal, 1));
    } else {
        for (uint32_t level = 0; level <= value->span.count; level++) {
            ab_literal reached = ab_at_least(circuit, value->span, level);
            ab_literal passed = ab_at_least(circuit, value->span, level + 1);
            BASE_TRY(add_case(evaluator, ab_and(circuit, reached, ab_not(passed)), level));
        }
    }
    *value = close_cases(evaluator, first);
    return AB_OK;
}

ab_status
ab_value_to_truth(struct ab_evaluator *evaluator, struct ab_value *value)
{
    ab_literal zero = AB_FALSE;

    if (value->kind == AB_VALUE_TRUTH)
        return AB_OK;
    if (value->kind == AB_VALUE_LEVEL) {
        *value = ab_truth_value(ab_at_least(evaluator->circuit, value->span, 1));
        return AB_OK;
    }
    for (uint32_t i = 0; i < value->span.count; i++) {
        const struct ab_case *one = &evaluator->cases[value->span.first + i];
        if (one->number == 0)
            zero = one->when;
        else if (one->number != 1 && !evaluator->any_number_is_true)
            return base_fail(evaluator->circuit->ctx, AB_ERR_SYNTAX,
                             "%g is not a truth value; the constants are 0 and 1", one->number);
    }
    *value = ab_truth_value(ab_not(zero));
    return AB_OK;
}

static bool
constant_of(const struct ab_evaluator *evaluator, struct ab_value value, double *number)
{
    if (value.kind == AB_VALUE_TRUTH) {
        *number = value.literal;
        return value.literal <= AB_TRUE;
    }
    if (value.kind == AB_VALUE_LEVEL || value.span.count != 1)
        return false;
    *number = evaluator->cases[value.span.first].number;
    return true;
}

static ab_literal
connect(struct ab_circuit *circuit, enum ab_operation operation, ab_literal left, ab_literal right)
{
    switch (operation) {
    case AB_OP_AND:
        return ab_and(circuit, left, right);
    case AB_OP_OR:
        return ab_or(circuit, left, right);
    case AB_OP_IMPLIES:
        return ab_or(circuit, ab_not(left), right);
    case AB_OP_IFF:
        return ab_not(ab_xor(circuit, left, right));
    default:
        return ab_xor(circuit, left, right);
    }
}

static ab_status
apply_logic(struct ab_evaluator *evaluator, enum ab_operation operation, struct ab_value *operands,
            size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (operands[i].kind != AB_VALUE_TRUTH)
            BASE_TRY(ab_value_to_truth(evaluator, &operands[i]));
    if (count == 0)
        operands[0] = ab_truth_value(operation == AB_OP_AND);
    if (operation == AB_OP_NOT)
        operands[0].literal = ab_not(operands[0].literal);
    for (size_t i = 1; i < count; i++)
        operands[0].literal =
            connect(evaluator->circuit, operation, operands[0].literal, operands[i].literal);
    return AB_OK;
}

/* An author may repeat an operand to give it weight, which BoolNet does not do. */
static ab_status
warn_of_repeats(struct ab_evaluator *evaluator, const struct ab_term *term,
                const struct ab_value *operands, size_t count)
{
    for (size_t i = 1; evaluator->warns_of_repeats && i < count; i++) {
        for (size_t j = 0; j < i; j++) {
            if (operands[i].literal != operands[j].literal)
                continue;
            struct ab_location location = ab_source_locate(evaluator->source, term->at);
            evaluator->warns_of_repeats = false;
            return base_warn(evaluator->circuit->ctx,
                             "line %zu, column %zu: operands %zu and %zu are the same, which is "
                             "ambiguous: a repeated operand of maj, sumgt, sumlt or sumis counts "
                             "each time here, but only once in BoolNet",
                             location.line, location.column, j + 1, i + 1);
        }
    }
    return AB_OK;
}

/* BoolNet's maj, sumgt, sumlt and sumis, by a counter of "at least k so far". */
static ab_status
apply_count(struct ab_evaluator *evaluator, const struct ab_term *term, struct ab_value *operands)
{
    enum ab_operation operation = term->operation;
    size_t count = term->operand_count;
    struct ab_circuit *circuit = evaluator->circuit;
    ab_literal at_least[MAX_COUNTED + 3] = {AB_TRUE};
    double bound = floor((double)count / 2);

    if (operation != AB_OP_MAJORITY &&
        (count < 2 || !constant_of(evaluator, operands[--count], &bound)))
        return base_fail(circuit->ctx, AB_ERR_SYNTAX,
                         "this function takes some operands and then a whole number");
    if (count > MAX_COUNTED)
        return base_fail(circuit->ctx, AB_ERR_TOO_LARGE,
                         "this function has more than the limit of %d operands", MAX_COUNTED);
    size_t k = (size_t)BASE_MIN(bound, (double)count + 1);
    for (size_t i = 0; i < count; i++) {
        BASE_TRY(ab_value_to_truth(evaluator, &operands[i]));
        for (size_t j = BASE_MIN(i, k) + 1; j > 0; j--)
            at_least[j] =
                ab_or(circuit, at_least[j], ab_and(circuit, at_least[j - 1], operands[i].literal));
    }
    BASE_TRY(warn_of_repeats(evaluator, term, operands, count));
    operands[0] = ab_truth_value(operation == AB_OP_FEWER_THAN ? ab_not(at_least[k])
                                 : operation == AB_OP_EXACTLY
                                     ? ab_and(circuit, at_least[k], ab_not(at_least[k + 1]))
                                     : at_least[k + 1]);
    return base_poll(circuit->ctx, 0);
}

static double
calculate(enum ab_operation operation, double a, double b)
{
    switch (operation) {
    case AB_OP_EQUAL:
        return a == b;
    case AB_OP_UNEQUAL:
        return a != b;
    case AB_OP_LESS:
        return a < b;
    case AB_OP_AT_MOST:
        return a <= b;
    case AB_OP_GREATER:
        return a > b;
    case AB_OP_AT_LEAST:
        return a >= b;
    case AB_OP_ADD:
        return a + b;
    case AB_OP_SUBTRACT:
        return a - b;
    case AB_OP_MULTIPLY:
        return a * b;
    case AB_OP_DIVIDE:
        return a / b;
    case AB_OP_LOG:
        return log(a) / log(b);
    default:
        return b == M_E ? exp(a) : pow(b, a);
    }
}

static ab_status
combine_cases(struct ab_evaluator *evaluator, enum ab_operation operation, struct ab_value *left,
              struct ab_value right)
{
    BASE_TRY(ab_value_to_cases(evaluator, left));
    BASE_TRY(ab_value_to_cases(evaluator, &right));
    if ((uint64_t)left->span.count * right.span.count > MAX_COMBINATIONS)
        return base_fail(evaluator->circuit->ctx, AB_ERR_TOO_LARGE,
                         "this expression takes more than the limit of %d values",
                         MAX_COMBINATIONS);

    size_t first = evaluator->case_count;
    for (uint32_t i = 0; i < left->span.count; i++) {
        for (uint32_t j = 0; j < right.span.count; j++) {
            struct ab_case a = evaluator->cases[left->span.first + i];
            struct ab_case b = evaluator->cases[right.span.first + j];
            ab_literal when = ab_and(evaluator->circuit, a.when, b.when);
            if (a.when != AB_TRUE && b.when != AB_TRUE && evaluator->simplify != NULL)
                when = evaluator->simplify(evaluator, when);

            BASE_TRY(add_case(evaluator, when, calculate(operation, a.number, b.number)));
        }
    }
    *left = close_cases(evaluator, first);
    return base_poll(evaluator->circuit->ctx, 0);
}

/* Comparing a level with a constant needs only the thresholds at which the outcome changes. */
static ab_literal
compare_level(struct ab_circuit *circuit, enum ab_operation operation, struct ab_value value,
              double constant, bool constant_first)
{
    uint32_t max_level = value.kind == AB_VALUE_TRUTH ? 1 : value.span.count;
    ab_literal result = AB_FALSE;
    bool above = false;

    for (uint32_t level = max_level + 1; level-- > 0;) {
        bool holds = (constant_first ? calculate(operation, constant, level)
                                     : calculate(operation, level, constant)) != 0;
        if (level == max_level) {
            result = holds;
        } else if (holds != above) {
            ab_literal passed = value.kind == AB_VALUE_TRUTH
                                    ? value.literal
                                    : ab_read_variable(circuit, value.span.first + level);
            result = ab_choose(circuit, passed, result, holds);
        }
        above = holds;
    }
    return result;
}

static ab_status
compare(struct ab_evaluator *evaluator, enum ab_operation operation, struct ab_value left,
        struct ab_value right, struct ab_value *out)
{
    double constant;

    if (left.kind != AB_VALUE_CASES && constant_of(evaluator, right, &constant)) {
        *out = ab_truth_value(compare_level(evaluator->circuit, operation, left, constant, false));
        return AB_OK;
    }
    if (right.kind != AB_VALUE_CASES && constant_of(evaluator, left, &constant)) {
        *out = ab_truth_value(compare_level(evaluator->circuit, operation, right, constant, true));
        return AB_OK;
    }
    *out = left;
    BASE_TRY(combine_cases(evaluator, operation, out, right));
    return ab_value_to_truth(evaluator, out);
}

/* MathML chains comparisons: a < b < c. */
static ab_status
apply_comparison(struct ab_evaluator *evaluator, enum ab_operation operation,
                 struct ab_value *operands, size_t count)
{
    for (size_t i = 0; i + 1 < count; i++)
        BASE_TRY(compare(evaluator, operation, operands[i], operands[i + 1], &operands[i]));
    return apply_logic(evaluator, AB_OP_AND, operands, count - 1);
}

static ab_status
apply_arithmetic(struct ab_evaluator *evaluator, enum ab_operation operation,
                 struct ab_value *operands, size_t count)
{
    struct ab_value implied;

    if (count > 2 && operation != AB_OP_ADD && operation != AB_OP_MULTIPLY)
        return base_fail(evaluator->circuit->ctx, AB_ERR_SYNTAX,
                         "this function takes one operand or two");
    if (count == 1 && operation != AB_OP_ADD && operation != AB_OP_MULTIPLY) {
        bool negation = operation == AB_OP_SUBTRACT;
        BASE_TRY(ab_constant_value(evaluator, negation ? -1 : M_E, &implied));
        return combine_cases(evaluator, negation ? AB_OP_MULTIPLY : operation, operands, implied);
    }
    for (size_t i = 1; i < count; i++)
        BASE_TRY(combine_cases(evaluator, operation, operands, operands[i]));
    return AB_OK;
}

static ab_status
apply_choice(struct ab_evaluator *evaluator, struct ab_value *operands)
{
    struct ab_circuit *circuit = evaluator->circuit;

    BASE_TRY(ab_value_to_truth(evaluator, &operands[0]));
    ab_literal test = operands[0].literal;
    if (operands[1].kind == AB_VALUE_TRUTH && operands[2].kind == AB_VALUE_TRUTH) {
        operands[0].literal = ab_choose(circuit, test, operands[1].literal, operands[2].literal);
        return AB_OK;
    }
    BASE_TRY(ab_value_to_cases(evaluator, &operands[1]));
    BASE_TRY(ab_value_to_cases(evaluator, &operands[2]));

    size_t first = evaluator->case_count;
    for (int branch = 1; branch <= 2; branch++, test = ab_not(test)) {
        for (uint32_t i = 0; i < operands[branch].span.count; i++) {
            struct ab_case one = evaluator->cases[operands[branch].span.first + i];
            BASE_TRY(add_case(evaluator, ab_and(circuit, test, one.when), one.number));
        }
    }
    operands[0] = close_cases(evaluator, first);
    return base_poll(circuit->ctx, 0);
}

/* Leaves the result in place of the first operand. */
static ab_status
apply(struct ab_evaluator *evaluator, const struct ab_term *term, struct ab_value *operands)
{
    enum ab_operation operation = term->operation;

    if (operation == AB_OP_NAME)
        return evaluator->resolve(evaluator, term, operands);
    if (operation == AB_OP_NUMBER)
        return ab_constant_value(evaluator, term->number, operands);
    if (operation <= AB_OP_IFF)
        return apply_logic(evaluator, operation, operands, term->operand_count);
    if (operation <= AB_OP_EXACTLY)
        return apply_count(evaluator, term, operands);
    if (operation <= AB_OP_AT_LEAST)
        return apply_comparison(evaluator, operation, operands, term->operand_count);
    if (operation <= AB_OP_EXP)
        return apply_arithmetic(evaluator, operation, operands, term->operand_count);
    return apply_choice(evaluator, operands);
}

ab_status
ab_evaluate(struct ab_evaluator *evaluator, const struct ab_term *terms, size_t count,
            struct ab_value *out)
{
    ab_context *ctx = evaluator->circuit->ctx;
    size_t depth = 0;

    for (size_t i = 0; i < count; i++) {
        if (terms[i].operation > AB_OP_NUMBER)
            depth -= terms[i].operand_count;
        BASE_TRY(BASE_RESERVE(ctx, evaluator->stack, evaluator->stack_capacity, depth + 1));
        ab_status status = apply(evaluator, &terms[i], &evaluator->stack[depth++]);
        if (status == AB_OK)
            status = evaluator->circuit->status;
        if (status != AB_OK) {
            ab_source_blame(evaluator->source, terms[i].at, status);
            return status;
        }
        if (i % POLL_TERMS == 0)
            BASE_TRY(base_poll(ctx, 0));
    }
    *out = evaluator->stack[0];
    return AB_OK;
}

ab_status
ab_evaluate_truth(struct ab_evaluator *evaluator, const struct ab_term *terms, size_t count,
                  ab_literal *out)
{
    struct ab_value value;

    BASE_TRY(ab_evaluate(evaluator, terms, count, &value));
    BASE_TRY(ab_source_blame(evaluator->source, terms[count - 1].at,
                             ab_value_to_truth(evaluator, &value)));
    *out = value.literal;
    return evaluator->circuit->status;
}

ab_status
ab_evaluate_source(struct ab_evaluator *evaluator, const struct ab_syntax *syntax, ab_literal *out)
{
    struct ab_syntax spanning = *syntax;
    struct ab_parser parser;

    spanning.free_form = true;
    ab_parser_init(&parser, evaluator->source, &spanning);
    ab_status status = ab_parse_expression(&parser);
    if (status == AB_OK && ab_parser_peek(&parser) != '\0')
        status = ab_parser_expected(&parser, "an operator");
    if (status == AB_OK)
        status = ab_evaluate_truth(evaluator, parser.terms.items, parser.terms.count, out);
    ab_parser_clear(&parser);
    return status;
}
