/* Turning postfix terms into gates. A number that depends on the state is a list of cases. */
#ifndef NETWORK_EVALUATE_H
#define NETWORK_EVALUATE_H

#include "network/network.h"
#include "network/parser.h"

enum ab_value_kind {
    AB_VALUE_TRUTH, /* 1 where `literal` holds, else 0 */
    AB_VALUE_LEVEL, /* how many variables of `span` are on */
    AB_VALUE_CASES  /* `span` of the evaluator's cases, of which exactly one holds in any state */
};

struct ab_value {
    enum ab_value_kind kind;
    union {
        ab_literal literal;
        struct ab_span span;
    };
};

struct ab_case {
    ab_literal when;
    double number;
};

/* Set the fields before `stack`, and zero the rest. */
struct ab_evaluator {
    const struct ab_source *source;
    struct ab_circuit *circuit;
    ab_status (*resolve)(struct ab_evaluator *evaluator, const struct ab_term *name,
                         struct ab_value *out);
    void *user;
    bool any_number_is_true; /* otherwise 2 as a truth value is an error */
    bool warns_of_repeats;   /* among the operands of BoolNet's functions; cleared once it has */

    /* May be NULL. Gives a simpler literal for a case; AB_FALSE if no state is in it. */
    ab_literal (*simplify)(struct ab_evaluator *evaluator, ab_literal when);

    struct ab_value *stack;
    size_t stack_capacity;
    struct ab_case *cases;
    size_t case_count, case_capacity;
};

void ab_evaluator_clear(struct ab_evaluator *evaluator);

/* The terms must make one whole expression. Values stay valid until the evaluator is cleared. */
ab_status ab_evaluate(struct ab_evaluator *evaluator, const struct ab_term *terms, size_t count,
                      struct ab_value *out);
ab_status ab_evaluate_truth(struct ab_evaluator *evaluator, const struct ab_term *terms,
                            size_t count, ab_literal *out);

/* Parses and evaluates a condition that is the whole of the evaluator's source. */
ab_status ab_evaluate_source(struct ab_evaluator *evaluator, const struct ab_syntax *syntax,
                             ab_literal *out);

static inline struct ab_value
ab_truth_value(ab_literal literal)
{
    return (struct ab_value){AB_VALUE_TRUTH, .literal = literal};
}

struct ab_value ab_level_value(struct ab_circuit *circuit, struct ab_span span);
ab_status ab_constant_value(struct ab_evaluator *evaluator, double number, struct ab_value *out);

/* Where the level of `span` is at least `level`. */
ab_literal ab_at_least(struct ab_circuit *circuit, struct ab_span span, double level);

/* The rule of one level's variable, given where the species tends to that level or more. */
ab_literal ab_rule_towards(struct ab_circuit *circuit, struct ab_span span, uint32_t level,
                           ab_literal target);

/* Change a value's kind to AB_VALUE_CASES, or to AB_VALUE_TRUTH. */
ab_status ab_value_to_cases(struct ab_evaluator *evaluator, struct ab_value *value);
ab_status ab_value_to_truth(struct ab_evaluator *evaluator, struct ab_value *value);

#endif
