#include "network/network.h"
#include "support/main.h"
#include "support/states.h"

#include <stdio.h>
#include <string.h>

static ab_context *ctx;
static ab_network *levelled; /* a, then p53 with levels 0 to 2, then z */

static ab_expression
parsed(ab_builder *builder, const char *text)
{
    ab_expression expression;

    CHECK_OK(ctx, ab_builder_parse(ctx, builder, text, &expression));
    return expression;
}

static void
set_up(void)
{
    ab_builder *builder;

    ctx = ab_context_new();
    CHECK_OK(ctx, ab_builder_new(ctx, &builder));
    CHECK_OK(ctx, ab_builder_add_variable(ctx, builder, "a", 1, "K+ gate, open"));
    CHECK_OK(ctx, ab_builder_add_variable(ctx, builder, "p53", 2, NULL));
    CHECK_OK(ctx, ab_builder_set_target(ctx, builder, "p53", 2, parsed(builder, "a")));
    CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, "z", "p53 = 1"));
    CHECK_OK(ctx, ab_builder_finish(ctx, builder, &levelled));
    ab_builder_free(builder);
}

static void
tear_down(void)
{
    ab_context_free(ctx);
    ab_network_free(levelled);
}

/* The variables that can flip, as bits. */
static unsigned
flips(const ab_network *network, uint64_t state)
{
    unsigned mask = 0;

    for (uint32_t v = 0; v < network->variable_count; v++)
        mask |= (unsigned)(flip_rate(network, v, state) > 0) << v;
    return mask;
}

START_TEST(levels_move_one_step_at_a_time)
{
    static const unsigned expected[][2] = {{0x0, 0x0}, {0x1, 0x2}, {0x3, 0xC},
                                           {0x7, 0x0}, {0x6, 0x4}, {0x2, 0xA}};

    ck_assert_str_eq(ab_network_variable_name(levelled, 2), "p53_b2");
    ck_assert_str_eq(ab_network_species_name(levelled, 2), "p53");
    ck_assert_uint_eq(ab_network_threshold(levelled, 2), 2);
    ck_assert(ab_network_is_input(levelled, 0) && !ab_network_is_input(levelled, 1));
    for (size_t i = 0; i < BASE_LENGTH(expected); i++)
        ck_assert_uint_eq(flips(levelled, expected[i][0]), expected[i][1]);
}
END_TEST

START_TEST(tables_and_gates_give_their_functions)
{
    for (unsigned function = 0; function < 256; function++) {
        ab_builder *builder;
        ab_network *network;
        ab_expression operands[3], table, negation;
        uint8_t values[8];

        CHECK_OK(ctx, ab_builder_new(ctx, &builder));
        for (int i = 0; i < 3; i++)
            operands[i] = parsed(builder, (const char *[]){"p", "q", "r"}[i]);
        for (int row = 0; row < 8; row++)
            values[row] = function >> row & 1;
        CHECK_OK(ctx, ab_builder_table(ctx, builder, operands, 3, values, &table));
        CHECK_OK(ctx, ab_builder_combine(ctx, builder, AB_CONNECTIVE_NOR, &table, 1, &negation));
        CHECK_OK(ctx, ab_builder_set_target(ctx, builder, "z", 1, negation));
        CHECK_OK(ctx, ab_builder_finish(ctx, builder, &network));
        for (unsigned row = 0; row < 8; row++)
            ck_assert_int_eq(flips(network, row << 1), !values[row]);
        ab_builder_free(builder);
        ab_network_free(network);
    }
}
END_TEST

START_TEST(the_first_rate_that_holds_counts_and_zero_forbids)
{
    ab_builder *builder;
    ab_network *network;

    CHECK_OK(ctx, ab_builder_new(ctx, &builder));
    CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, "x", "!x"));
    CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, "x", AB_FLIP_UP, parsed(builder, "p"), 5));
    CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, "x", AB_FLIP_UP, parsed(builder, "q"), 0));
    CHECK_FAILS(ctx, ab_builder_add_rate(ctx, builder, "x", AB_FLIP_UP, 1, -1), AB_ERR_ARGUMENT,
                "is -1, but rates must be 0, or finite");
    CHECK_FAILS(ctx, ab_builder_add_variable(ctx, builder, "p", 2, NULL), AB_ERR_ARGUMENT,
                "Boolean");
    CHECK_FAILS(ctx, ab_builder_set_target(ctx, builder, "x", 1, 9999), AB_ERR_ARGUMENT,
                "expression");
    CHECK_FAILS(ctx, ab_builder_set_rule(ctx, builder, "x", "p &"), AB_ERR_SYNTAX, "column 4");
    CHECK_OK(ctx, ab_builder_finish(ctx, builder, &network));
    for (unsigned state = 0; state < 8; state++)
        ck_assert_double_eq(flip_rate(network, 0, state),
                            ((double[]){1, 1, 5, 1, 0, 1, 5, 1})[state]);
    ck_assert(warned_of(ctx, "inputs: p, q"));
    ab_builder_free(builder);
    ab_network_free(network);
}
END_TEST

START_TEST(fixing_takes_levels_and_display_names)
{
    ab_network *fixed, *twice;

    CHECK_OK(ctx, ab_network_fix(ctx, levelled, " p53 = 1 ", &fixed));
    CHECK_OK(ctx, ab_network_fix(ctx, fixed, "K+ gate, open=true;", &twice));
    CHECK_FAILS(ctx, ab_network_fix(ctx, twice, "p53=2", &(ab_network *){NULL}), AB_ERR_ARGUMENT,
                "already fixed");
    ab_network_free(fixed);
    for (size_t v = 0; v < 4; v++)
        ck_assert_int_eq(ab_network_fixed_value(twice, v), ((int[]){1, 1, 0, -1})[v]);
    ck_assert_uint_eq(twice->variables[3].rule, AB_TRUE);
    ck_assert_int_eq(ab_network_fixed_value(levelled, 1), -1);
    ab_network_free(twice);
}
END_TEST

START_TEST(bad_assignments_name_their_cause)
{
    static const char *const cases[][2] = {
        {"P53=1", "did you mean p53?"},
        {"p53=3", "level from 0 to 2"},
        {"a=0.5", "0 or 1"},
        {"a", "NAME=VALUE"},
        {"a,z=1", "found 'a'"},
        {"a=1,a=0", "two different"},
        {"p53_b1=1", "one level"},
        {"p53_b1=0,p53_b2=1", "cannot be"},
        {"z=", "0 or 1"},
    };
    ab_network *fixed;

    for (size_t i = 0; i < BASE_LENGTH(cases); i++)
        CHECK_FAILS(ctx, ab_network_fix(ctx, levelled, cases[i][0], &fixed), AB_ERR_ARGUMENT,
                    cases[i][1]);
}
END_TEST

START_TEST(starts_cover_admissible_states_only)
{
    static const struct {
        const char *text;
        unsigned state;
        double probability;
    } cases[] = {
        {"****", 0x0, 1.0 / 12},     {"1*1 0", 0x7, 1},        {"01*0", 0x2, 0.5},
        {"p53=1, a=0.3", 0x3, 0.15}, {"p53=1, a=0.3", 0x7, 0}, {"p53_b1=1 z=0", 0x6, 0.25},
    };
    ab_start *start;

    for (size_t i = 0; i < BASE_LENGTH(cases); i++) {
        CHECK_OK(ctx, ab_start_parse(ctx, levelled, cases[i].text, &start));
        ck_assert_double_eq_tol(start_probability(ctx, levelled, start, cases[i].state),
                                cases[i].probability, 1e-15);
        ab_start_free(start);
    }
    CHECK_FAILS(ctx, ab_start_parse(ctx, levelled, "0010", &start), AB_ERR_ARGUMENT, "p53");
    CHECK_FAILS(ctx, ab_start_parse(ctx, levelled, "001", &start), AB_ERR_ARGUMENT, "4 variables");
    CHECK_FAILS(ctx, ab_start_from_probabilities(ctx, levelled, (double[]){1, 0.2, 0.5, 0}, &start),
                AB_ERR_ARGUMENT, "rise");
    CHECK_OK(ctx, ab_start_from_probabilities(ctx, levelled, (double[]){1, 0.5, 0.2, 0}, &start));
    ck_assert_double_eq_tol(start_probability(ctx, levelled, start, 0x3), 0.3, 1e-15);
    ab_start_free(start);
}
END_TEST

START_TEST(a_start_follows_its_network_through_fixing)
{
    ab_network *fixed, *other = network_from(ctx, "a, b\nc, d");
    ab_start *start;

    CHECK_OK(ctx, ab_start_from_patterns(ctx, levelled, (const char *[]){"0000", "111*"},
                                         (double[]){1, 3}, 2, &start));
    CHECK_OK(ctx, ab_network_fix(ctx, levelled, "a=1", &fixed));
    ck_assert_double_eq_tol(start_probability(ctx, fixed, start, 0x1), 0.25, 1e-15);
    ck_assert_double_eq_tol(start_probability(ctx, fixed, start, 0xF), 0.375, 1e-15);
    ab_options *options;
    CHECK_OK(ctx, ab_options_new(ctx, &options));
    ab_options_set_start(options, start);
    CHECK_FAILS(ctx, ab_analyze(ctx, other, options, &(ab_analysis *){NULL}), AB_ERR_ARGUMENT,
                "another network");
    ab_options_free(options);
    ab_start_free(start);
    ab_network_free(fixed);
    ab_network_free(other);
}
END_TEST

START_TEST(comparisons_of_levels_agree_with_integers)
{
    static const char *const relations[] = {"=", "!=", "<", "<=", ">", ">="};

    for (int i = 0; i < 6 * 4 * 2; i++) {
        int relation = i % 6, constant = i / 6 % 4, swapped = i / 24;
        struct ab_circuit circuit;
        ab_literal literal = AB_FALSE;
        char text[32];

        if (swapped)
            snprintf(text, sizeof text, "!%d %s p53", constant, relations[relation]);
        else
            snprintf(text, sizeof text, "!p53%s%d", relations[relation], constant);
        CHECK_OK(ctx, ab_circuit_init(ctx, &circuit, &levelled->logic));
        CHECK_OK(ctx, ab_network_parse_condition(levelled, text, &circuit, &literal));
        for (int level = 0; level <= 2; level++) {
            int a = swapped ? constant : level, b = swapped ? level : constant;
            bool truth[] = {a == b, a != b, (a < b), a <= b, (a > b), a >= b};
            ck_assert_msg(literal_holds(&circuit.logic, literal, ((1U << level) - 1) << 1) !=
                              truth[relation],
                          "%s at %d", text, level);
        }
        ab_circuit_clear(&circuit);
    }
}
END_TEST

START_TEST(equal_gates_are_shared_and_regulators_ascend)
{
    ab_network *network = network_from(ctx, "x, c & b | a\ny, a | b & c");
    struct ab_regulators regulators;

    ck_assert_uint_eq(network->variables[0].rule, network->variables[1].rule);
    CHECK_OK(ctx, ab_regulators_find(ctx, network, &regulators));
    ck_assert_uint_eq(regulators.first[1], 3);
    for (uint32_t i = 0; i < 3; i++)
        ck_assert_uint_eq(regulators.variables[i], i + 2);
    ab_regulators_clear(&regulators);
    ab_network_free(network);
}
END_TEST

START_TEST(quoted_names_are_fixed_and_overrule_a_start)
{
    ab_network *fixed;
    ab_start *start;

    CHECK_OK(ctx, ab_network_fix(ctx, levelled, "'K+ gate, open' = off, \"z\"=ON", &fixed));
    ck_assert(ab_network_fixed_value(fixed, 0) == 0 && ab_network_fixed_value(fixed, 3) == 1);
    CHECK_OK(ctx, ab_start_parse(ctx, fixed, "1100", &start));
    ck_assert(warned_of(ctx, "a is fixed, so it starts at its fixed value"));
    ck_assert_double_eq(start_probability(ctx, fixed, start, 0xA), 1);
    ab_start_free(start);
    ab_network_free(fixed);
}
END_TEST

START_TEST(a_builder_refuses_what_cannot_be_and_goes_on)
{
    ab_expression operands[25] = {0}, made;
    ab_builder *builder;
    ab_network *network;

    CHECK_OK(ctx, ab_builder_new(ctx, &builder));
    CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, "gene", "!gene"));
    CHECK_FAILS(ctx, ab_builder_add_variable(ctx, builder, "p", 0, NULL), AB_ERR_ARGUMENT,
                "at least 1");
    CHECK_FAILS(ctx, ab_builder_add_variable(ctx, builder, "p", 256, NULL), AB_ERR_TOO_LARGE,
                "limit of 255");
    CHECK_FAILS(ctx, ab_builder_add_variable(ctx, builder, "p\n", 1, NULL), AB_ERR_SYNTAX, "0x0A");
    CHECK_FAILS(ctx, ab_builder_combine(ctx, builder, (ab_connective)4, operands, 2, &made),
                AB_ERR_ARGUMENT, "not a connective");
    CHECK_FAILS(ctx, ab_builder_table(ctx, builder, operands, 25, (uint8_t[]){0}, &made),
                AB_ERR_TOO_LARGE, "at most 24 operands");
    CHECK_FAILS(ctx, ab_builder_set_target(ctx, builder, "gene", 2, 1), AB_ERR_ARGUMENT, "level 2");
    CHECK_FAILS(ctx, ab_builder_add_rate(ctx, builder, "gen", AB_FLIP_UP, 1, 2), AB_ERR_ARGUMENT,
                "did you mean gene?");
    CHECK_OK(ctx, ab_builder_finish(ctx, builder, &network));
    ck_assert_uint_eq(ab_network_variable_count(network), 1);
    ck_assert(flip_rate(network, 0, 0) == 1 && flip_rate(network, 0, 1) == 1);
    ab_network_free(network);
    ab_builder_free(builder);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, levels_move_one_step_at_a_time);
    tcase_add_test(tests, tables_and_gates_give_their_functions);
    tcase_add_test(tests, the_first_rate_that_holds_counts_and_zero_forbids);
    tcase_add_test(tests, fixing_takes_levels_and_display_names);
    tcase_add_test(tests, bad_assignments_name_their_cause);
    tcase_add_test(tests, starts_cover_admissible_states_only);
    tcase_add_test(tests, a_start_follows_its_network_through_fixing);
    tcase_add_test(tests, comparisons_of_levels_agree_with_integers);
    tcase_add_test(tests, equal_gates_are_shared_and_regulators_ascend);
    tcase_add_test(tests, quoted_names_are_fixed_and_overrule_a_start);
    tcase_add_test(tests, a_builder_refuses_what_cannot_be_and_goes_on);
}
