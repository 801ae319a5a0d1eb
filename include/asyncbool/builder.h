/**
 * @file
 * Making a network in code.
 *
 * Variables are in the order in which they are added or first given a rule. A name that rules
 * only mention follows those, in sorted order. A variable without a rule is an input.
 *
 * Rules and conditions are written as in a .bnet file ("a & !b | maj(c, d, e)"), with
 * comparisons for levels ("p53 >= 2") and quotes around a name that has spaces or operators in it.
 */
#ifndef ASYNCBOOL_BUILDER_H
#define ASYNCBOOL_BUILDER_H

#include <asyncbool/network.h>

#ifdef __cplusplus
extern "C" {
#endif

/** Unlike a finished handle, a builder changes, so it serves one thread at a time. */
typedef struct ab_builder ab_builder;

/** A Boolean expression, valid in the builder that made it. 0 is false and 1 is true. */
typedef uint32_t ab_expression;

typedef enum ab_connective {
    AB_CONNECTIVE_AND = 0,
    AB_CONNECTIVE_OR = 1,
    AB_CONNECTIVE_XOR = 2,
    AB_CONNECTIVE_NOR = 3 /**< True if no operand is; so it negates a single one. */
} ab_connective;

typedef enum ab_flip {
    AB_FLIP_UP = 0,
    AB_FLIP_DOWN = 1
} ab_flip;

/** Start an empty network. */
AB_API AB_MUST_CHECK ab_status ab_builder_new(ab_context *ctx, ab_builder **out);

/** Release a builder. The networks that it made live on. */
AB_API void ab_builder_free(ab_builder *builder);

/**
 * Add a variable with levels 0 to @p max_level, which is 1 for a Boolean one. Add a multi-level
 * variable before anything mentions it.
 *
 * @param display_name  May be NULL.
 */
AB_API AB_MUST_CHECK ab_status ab_builder_add_variable(ab_context *ctx, ab_builder *builder,
                                                       const char *name, unsigned max_level,
                                                       const char *display_name);

/** Make an expression from text, which may be a single name. */
AB_API AB_MUST_CHECK ab_status ab_builder_parse(ab_context *ctx, ab_builder *builder,
                                                const char *text, ab_expression *out);

/** Make an expression from others. */
AB_API AB_MUST_CHECK ab_status ab_builder_combine(ab_context *ctx, ab_builder *builder,
                                                  ab_connective connective,
                                                  const ab_expression *operands, size_t count,
                                                  ab_expression *out);

/**
 * Make an expression from a truth table over at most 24 others.
 *
 * @param values  2^count entries, nonzero for true. Operand i is bit i of an entry's index.
 */
AB_API AB_MUST_CHECK ab_status ab_builder_table(ab_context *ctx, ab_builder *builder,
                                                const ab_expression *operands, size_t count,
                                                const uint8_t *values, ab_expression *out);

/**
 * Make a variable tend to @p level where @p when holds; the level is 1 for a Boolean variable.
 * It tends to the highest level whose expression holds, else to 0, one level at a time.
 * A second call for one variable and level replaces the first.
 */
AB_API AB_MUST_CHECK ab_status ab_builder_set_target(ab_context *ctx, ab_builder *builder,
                                                     const char *name, unsigned level,
                                                     ab_expression when);

/** Parse @p rule and make it the variable's target for level 1. */
AB_API AB_MUST_CHECK ab_status ab_builder_set_rule(ab_context *ctx, ab_builder *builder,
                                                   const char *name, const char *rule);

/**
 * Give a variable's flips in one direction a rate where @p when holds. The first call whose
 * expression holds counts; where none does, the rate is 1. A rate of 0 forbids the flip; any
 * other is at least 1e-100. From 1e100 up it means "at once": such flips go before all others.
 */
AB_API AB_MUST_CHECK ab_status ab_builder_add_rate(ab_context *ctx, ab_builder *builder,
                                                   const char *name, ab_flip direction,
                                                   ab_expression when, double rate);

/** Make the network. The builder can go on, to make variants of it. */
AB_API AB_MUST_CHECK ab_status ab_builder_finish(ab_context *ctx, ab_builder *builder,
                                                 ab_network **out);

#ifdef __cplusplus
}
#endif

#endif
