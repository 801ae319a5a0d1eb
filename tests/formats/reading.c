/* What files mean. */
#include "suites.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>

/* clang-format off */
const char *const samples[][2] = {
    /* .bnet */
    {"Targets , Functions, probabilities\nx, !a | b & c, 1.0 # note", "x, (!a) | (b & c)"},
    {"x <- a && !!b || ~c", "x, a & b | !c"},
    {"x, NOT a and b Or c", "x, !a & b | c"},
    {"x, a ^ b & c", "x, (a & !b | !a & b) & c"},
    {"x, a => b => c", "x, !a | !b | c"},
    {"x, a <=> b | c", "x, a & (b | c) | !a & !b & !c"},
    {"x, TRUE & a | False\ny, 0", "x, a\ny, a & !a"},
    {"x, All(a, any(b, c))", "x, a & (b | c)"},
    {"x, maj(a, b, c, d)", "x, a&b&c | a&b&d | a&c&d | b&c&d"},
    {"x, sumgt(a, b, c, 1)", "x, a&b | a&c | b&c"},
    {"x, sumlt(a, b, !c, 1) | sumgt(a, 7)", "x, !a & !b & c"},
    {"x, sumis(a, b, c, 2)", "x, a&b&!c | a&!b&c | !a&b&c"},
    {"not, any & !not", "not, (any) & !(not)"},
    {"\"targets\";\"factors\"\n;\n\"x\";\"a & b\"\n", "x, a & b"},
    {"Model 2 (draft)\nsheet1,,\ntargets, factors\nx, a", "x, a"},
    {"targets\tfactors\nx\t!a", "x, !a"},
    {"β-catenin, ¬Wnt\xC2\xA0∧ 蛋白", "β-catenin, !Wnt & 蛋白"},
    {"Ca2+, K_P+_S & !A--B\nK_P+_S, Ca2+", "Ca2+, (K_P+_S) & !(A--B)\nK_P+_S, (Ca2+)"},

    /* Equations */
    {"x = ( ( a  ) AND NOT ( b  ) ) OR ( x AND ( ( c ) ) ) \ny = True", "x, a & !b | x & c\ny, 1"},
    {"x=a&&!b;\ny := x XOR a\nz:=~y\nw' = z # w* = 1", "x, a & !b\ny, x ^ a\nz, !y\nw, z"},
    {"x(t+1) = a(t) and not x(t)\na(t + 1) = not(t)", "x, a & !x\na, !t"},

    /* SIF */
    {"a\t1\tAND1\nx\t-1\tAND1\nAND1\t1\ty\nb\t-1\ty\ny\t1\tx # last", "a, a\nb, b\ny, a & !x | !b\nx, y"},
    {"a 1 and7 x\nb  +1 and7\nand7 1 y z # both\nc", "a, a\nb, b\nx, a\ny, a & b\nz, a & b"},
    {"a 1 a^!b=x\nb -1 a^!b=x\na^!b=x 1 x\nx 1 android", "a, a\nb, b\nx, a & !b\nandroid, x"},

    /* .aeon */
    {"#name:m\n$x: a ^ b & c | false\na -?? x\nb->x\nc -|? x", "x, (a & !b | !a & b) & c"},

    /* BooleanNet */
    {"x = oil-2 = True\n1: x *= not(oil-2) or b AND c # note", "x, !oil-2 | b & c"},

    /* MaBoSS */
    {"Node x { logic = a XOR b OR c; }\nnode a {} node b {} /* note */ node c { d = \"}\"; }",
     "x, a & !b & !c | !a & (b | c)\na, a\nb, b\nc, c"},
    {"node x { logic = 1; rate_up = @u; u = a + b > 1; rate_down = 0; } node a {} node b {}",
     "x, x | a & b\na, a\nb, b"},
    {"node x { rate_down = a ? 0 : b ? 1 : 0; } node a {} node b {}", "x, x & (a | !b)\na, a\nb, b"},
    {"x : !y\ny : x", "x, !y\ny, x"},

    /* SBML-qual */
    {SBML(SPECIES("x", "") SPECIES("a", "q:constant='true' q:initialLevel='1'") SPECIES("b", ""),
          TRANSITION("x", "<q:input q:id='t' q:qualitativeSpecies='a' q:thresholdLevel='1'/>",
                     TERM(0, APPLY(and, APPLY(geq, CI(a) CI(t)) APPLY(or, APPLY(gt, CN(1) CI(b)))))
                     DEFAULT(1))),
     "x, !a | b\na, a\nb, b"},
    {SBML(SPECIES("x", "") SPECIES("y", "") SPECIES("z", ""),
          TRANSITION("x", "", DEFAULT(1))
          TRANSITION("y", "", DEFAULT(0) TERM(1, APPLY(xor, CI(x) "<true/>")))
          TRANSITION("z", "", DEFAULT(0) TERM(1, APPLY(eq, APPLY(plus, CI(x) CI(y)) CN(1))))),
     "x, 1\ny, !x\nz, x & !y | !x & y"},
    {SBML(SPECIES("p", "") SPECIES("a", ""),
          TRANSITION("p", "", DEFAULT(1) TERM(2, APPLY(eq, CI(a) CN(1))))
          TRANSITION("a", "", DEFAULT(0) TERM(1, APPLY(eq, CI(p) CN(1))))),
     "p_b1, 1\np_b2, p_b1 & a\na, p_b1 & !p_b2"},
    {SBML(SPECIES("a", "") SPECIES("x", "") SPECIES("y", ""),
          TRANSITION("a", "", DEFAULT(0) TERM(1, "<apply> </apply>"))
          TRANSITION("x", "", DEFAULT(0) TERM(1, "<apply><apply>" APPLY(eq, CI(a) CN(0)) "</apply></apply>"))
          TRANSITION("y", "", DEFAULT(0) TERM(1, APPLY(equivalent, "<apply>" CI(a) "</apply>" CI(x))))),
     "a, a\nx, !a\ny, a <=> x"},

    /* GINML */
    {GINML("a x", "<node id='a' input='1'/><node id='x' input='0'/>"), "a, a\nx, 0"},
    {GINML("x p", "<node id='p' maxvalue='3' input='true'/><node id='x' maxvalue='1'>"
                  "<value val='1'><exp str='p:1 | !p &amp; x'/></value></node>"
                  "<edge id='e' from='p' to='x' effects='1:positive 3:negative'/>"
                  "<edge id='f' from='x' to='x' minvalue='1'/>"),
     "x, p_b1 & !p_b3 | !p_b1 & x"  "\np_b1, p_b1\np_b2, p_b2\np_b3, p_b3"},
    {GINML("x a b", "<node id='x' maxvalue='1' basevalue='1'>"
                    "<parameter idActiveInteractions=' a:x' val='1'/></node>"
                    "<node id='a' maxvalue='1'/><node id='b' maxvalue='1'><parameter val='1'/></node>"
                    "<edge id='a:x' from='a' to='x' minvalue='1'/>"
                    "<edge id='b:x' from='b' to='x' minvalue='1'/>"),
     "x, !b\na, 0\nb, 1"},
    {GINML("p a b", "<node id='p' maxvalue='2'><value val='2'><exp str='a'/></value>"
                    "<value val='1'><exp str='b'/></value></node>"
                    "<node id='a' input='true'/><node id='b' input='true'/>"
                    "<edge id='1' from='a' to='p'/><edge id='2' from='b' to='p'/>"),
     "p_b1, p_b2 | a & !b | b & !a\np_b2, p_b1 & a & !b\na, a\nb, b"},
};
/* clang-format on */

const size_t sample_count = BASE_LENGTH(samples);

static void
check_reads_as(const char *text, const char *plain)
{
    ab_network *read = network_from(ctx, text), *expected = network_from(ctx, plain);

    for (size_t v = 0; v < ab_network_variable_count(expected); v++)
        ck_assert_pstr_eq(ab_network_variable_name(read, v), ab_network_variable_name(expected, v));
    check_same_flips(read, expected, true);
    ab_network_free(read);
    ab_network_free(expected);
}

START_TEST(samples_read_as_their_plain_rules)
{
    check_reads_as(samples[_i][0], samples[_i][1]);
}
END_TEST

START_TEST(marks_line_ends_and_trailing_spaces_change_nothing)
{
    static const char *const ends[] = {"\r\n", "\r", " \t\n\n"};

    for (size_t i = 0; i < BASE_LENGTH(ends); i++) {
        struct base_text text = {.ctx = ctx};

        base_printf(&text, "\xEF\xBB\xBF%s", ends[i]);
        for (const char *next = samples[_i][0]; *next != '\0'; next++)
            base_append(&text, *next == '\n' ? ends[i] : next, *next == '\n' ? strlen(ends[i]) : 1);
        base_puts(&text, ends[i]);
        check_reads_as(text.data, samples[_i][1]);
        base_free(text.data);
    }
}
END_TEST

START_TEST(plain_rules_mean_what_c_means)
{
    ab_network *network = network_from(ctx, "x, !a | b & !(c | a & x)");

    for (unsigned state = 0; state < 16; state++) {
        bool x = state & 1, a = state & 2, b = state & 4, c = state & 8;
        ck_assert_int_eq(literal_holds(&network->logic, network->variables[0].rule, state),
                         !a || (b && !(c || (a && x))));
    }
    ab_network_free(network);
}
END_TEST

static ab_network *
maboss_from(const char *model, const char *config)
{
    ab_network *network;

    CHECK_OK(ctx,
             ab_network_parse_maboss(ctx, model, strlen(model), config, strlen(config), &network));
    return network;
}

START_TEST(maboss_rates_are_their_expressions)
{
    ab_network *network = maboss_from(
        "node x { rate_up = (a ? $k : 0) + 2 * b / $t - -c; rate_down = x ? exp(a) * log(8, 2) : "
        "-1; }"
        "node a {} node b {} node c { logic = 1; rate_up = $off; }",
        "$t = 4; $k = $t * 1e-1 + .1; $off = FALSE; max_time = 5; a.is_internal = TRUE;");

    for (unsigned state = 0; state < 16; state++) {
        unsigned a = state >> 1 & 1, b = state >> 2 & 1, c = state >> 3 & 1;
        ck_assert_double_eq_tol(flip_rate(network, 0, state),
                                state & 1 ? 3 * exp(a) : 0.5 * (a + b) + c, 1e-14);
        ck_assert_double_eq(flip_rate(network, 3, state), 0);
    }
    ab_network_free(network);
}
END_TEST

START_TEST(a_long_sum_of_exclusive_rates_stays_small)
{
    struct base_text text = {.ctx = ctx};

    base_puts(&text,
              "node a {} node b {} node c {} node d {} node e {} node f {} node x { rate_up = 0");
    for (int row = 0; row < 64; row++) {
        base_puts(&text, " + (1");
        for (int i = 0; i < 6; i++)
            base_printf(&text, " & %s%c", row >> i & 1 ? "" : "!", 'a' + i);
        base_printf(&text, " ? %.17g : 0)", sqrt(row + 2));
    }
    base_puts(&text, "; }");
    ab_network *network = maboss_from(text.data, "");
    ck_assert_uint_le(network->rate_case_count, 64);
    for (unsigned row = 0; row < 64; row++)
        ck_assert_double_eq(flip_rate(network, 6, row), sqrt(row + 2));
    ab_network_free(network);
    base_free(text.data);
}
END_TEST

START_TEST(declared_starts_are_the_default)
{
    ab_network *joint =
        maboss_from("node a {} node b {} node c {} node d {}",
                    "[c, a].istate = 1 [0, 1], 3 [1, 1]; b.istate = 0; d.istate = -1;"
                    "[b].istate = 0.8 [1], 0.2 [0];");
    ab_network *chained = network_from(ctx, "b = c = True\nd = Random\nc = False\nc* = b\nd* = d");
    ab_start *start;

    ck_assert_double_eq_tol(start_probability(ctx, joint, NULL, 0x7), 0.75 * 0.8 * 0.5, 1e-15);
    ck_assert_double_eq_tol(start_probability(ctx, chained, NULL, 0x4), 0.5, 1e-15);
    CHECK_OK(ctx, ab_start_parse(ctx, joint, "a=0.5", &start));
    ck_assert_double_eq_tol(start_probability(ctx, joint, start, 0x0), 0.5 * 0.25 * 0.2 * 0.5,
                            1e-15);
    ab_start_free(start);
    ab_network_free(joint);
    ab_network_free(chained);
}
END_TEST

START_TEST(display_names_may_repeat)
{
    ab_network *network = network_from(ctx, SBML(SPECIES("s1", "q:name=' K+\n gate '")
                                                     SPECIES("s2", "q:name='a&lt;b'")
                                                         SPECIES("s3", "q:name='a&lt;b'"),
                                                 ""));
    size_t variable;

    CHECK_OK(ctx, ab_network_lookup(ctx, network, "K+ gate", &variable));
    ck_assert_uint_eq(variable, 0);
    ck_assert_str_eq(ab_network_label(network, 2), "a<b (s3)");
    CHECK_FAILS(ctx, ab_network_lookup(ctx, network, "a<b", &variable), AB_ERR_ARGUMENT,
                "ambiguous");
    ab_network_free(network);
}
END_TEST

START_TEST(doubtful_models_load_with_a_warning)
{
    static const char *const cases[][2] = {
        {"x, tpyo", "input: tpyo"},
        {"x, a\ny, sumgt(a, !b, !b, 1)", "line 2, column 9: operands 2 and 3 are the same"},
        {"x, maj(a, a, b)", "only once in BoolNet"},
        {"a 1 x\nb", "such as line 2, are skipped"},
        {"a -> x\n$x: !a", "a -> x contradicts"},
        {"1: a* = b\n2: b* = a", "ranks"},
        {"node x { Logic = 1; }", "'Logic'"},
        {"p_b1, 1\np_b2, p_b1", "look like levels"},
        {SBML(SPECIES("x", "q:constant='false'"), ""), "x has no transition"},
        {SBML(SPECIES("x", "q:initialLevel='1'"), ""), "initialLevel"},
        {SBML(SPECIES("x", ""), TRANSITION("x", "", TERM(2, CI(x)) TERM(1, "<true/>"))), "at once"},
    };

    for (size_t i = 0; i < BASE_LENGTH(cases); i++) {
        ab_context_clear_warnings(ctx);
        ab_network_free(network_from(ctx, cases[i][0]));
        ck_assert_msg(warned_of(ctx, cases[i][1]), "no warning for %s", cases[i][0]);
    }
}
END_TEST

START_TEST(depth_is_no_obstacle_up_to_the_limit)
{
    static const ab_format formats[] = {AB_FORMAT_BNET, AB_FORMAT_SBML, AB_FORMAT_AEON,
                                        AB_FORMAT_MABOSS, AB_FORMAT_SNAPSHOT};
    struct base_text text = {.ctx = ctx};
    ab_network *network, *copy;
    ab_bytes *bytes;

    base_puts(&text, "x, ");
    for (int i = 0; i < 30000; i++)
        base_puts(&text, i % 2 ? "a & (" : "b | (");
    base_puts(&text, "x");
    for (int i = 0; i < 30000; i++)
        base_puts(&text, ")");
    network = network_from(ctx, text.data);
    for (size_t i = 0; i < BASE_LENGTH(formats); i++) {
        CHECK_OK(ctx, ab_network_write(ctx, network, formats[i], &bytes));
        CHECK_OK(ctx, ab_network_parse(ctx, ab_bytes_data(bytes), ab_bytes_size(bytes),
                                       AB_FORMAT_AUTO, &copy));
        check_same_flips(network, copy, true);
        ab_network_free(copy);
        ab_bytes_free(bytes);
    }
    text.length = 3;
    for (int i = 0; i <= 1000000; i++)
        base_puts(&text, "(");
    CHECK_FAILS(ctx, ab_network_parse(ctx, text.data, text.length, AB_FORMAT_BNET, &copy),
                AB_ERR_TOO_LARGE, "nested deeper");
    ab_network_free(network);
    base_free(text.data);
}
END_TEST

#define WHERE(math)                                                                                \
    SBML(SPECIES("p", "q:maxLevel='2'") SPECIES("a", "") SPECIES("x", ""),                         \
         TRANSITION("x", "", DEFAULT(0) TERM(1, math)))

START_TEST(levels_take_part_in_arithmetic)
{
    ab_network *sum = network_from(
        ctx, WHERE(APPLY(gt, APPLY(plus, APPLY(times, CI(p) CN(10)) CI(a)) "<cn>10.5</cn>")));
    ab_network *plain = network_from(
        ctx, WHERE(APPLY(or, APPLY(eq, CI(p) CN(2)) APPLY(and, APPLY(eq, CI(p) CN(1)) CI(a)))));

    check_same_flips(plain, sum, true);
    ab_network_free(plain);
    ab_network_free(sum);
}
END_TEST

/* The input `a` has no maxLevel, and its link to `x` has the id `th`. */
#define TESTED(threshold, math)                                                                    \
    SBML(SPECIES("a", "q:constant='true'") SPECIES("x", ""),                                       \
         TRANSITION("x", "<q:input q:id='th' q:qualitativeSpecies='a' " threshold "/>",            \
                    DEFAULT(0) TERM(1, math)))

/* For each level of `a`, whether `x` tends to 1. */
static const char *const level_tests[][2] = {
    {TESTED("", APPLY(geq, CI(a) CN(2))), "001"},
    {TESTED("", APPLY(leq, CN(2) CI(a))), "001"},
    {TESTED("", APPLY(gt, CI(a) CN(1))), "001"},
    {TESTED("", APPLY(lt, CN(1) CI(a))), "001"},
    {TESTED("", APPLY(eq, CN(2) CI(a))), "001"},
    {TESTED("", APPLY(neq, CI(a) CN(2))), "110"},
    {TESTED("", APPLY(lt, CI(a) CN(2))), "110"},
    {TESTED("", APPLY(geq, CN(1) CI(a))), "110"},
    {TESTED("", APPLY(leq, CN(1) CI(a) CN(2))), "0110"},
    {TESTED("", APPLY(gt, CI(a) CN(0))), "01"},
    {TESTED("", APPLY(geq, CI(a) CI(th))), "01"},
    {TESTED("", APPLY(gt, CI(th) CI(a))), "10"},
    {TESTED("", APPLY(eq, CI(th) CN(2))), "001"},
    {TESTED("", CI(th)), "01"},
    {TESTED("q:thresholdLevel='1'", CI(th)), "01"},
    {TESTED("q:thresholdLevel='1'", APPLY(eq, CI(th) CN(0))), "10"},
    {TESTED("q:thresholdLevel='2'", APPLY(not, CI(th))), "110"},
    {TESTED("q:thresholdLevel='2'", APPLY(geq, CI(a) APPLY(minus, CI(th) CN(1)))), "011"},
};

START_TEST(an_input_has_the_levels_that_its_tests_tell_apart)
{
    ab_network *network = network_from(ctx, level_tests[_i][0]);
    unsigned highest = ab_network_max_level(network, 0);
    char found[8] = "";

    for (unsigned level = 0; level <= highest; level++)
        found[level] = "01"[literal_holds(&network->logic, network->variables[highest].rule,
                                          (1U << level) - 1)];
    ck_assert_str_eq(found, level_tests[_i][1]);
    ab_network_free(network);
}
END_TEST

START_TEST(digits_other_than_0_and_1_may_be_a_name)
{
    static const char *const texts[] = {"8 -| a\n$a: !8 & 1\n$8: a | 01",
                                        "a, !8\n8, sumgt(a, 01, 0)", "a* = not 8\n8* = a or 01"};
    static const char *const conditions[] = {"8", "8 = 1", "!(8 < 1) & 2 > a", "sumis(8, 1, 2)"};
    ab_network *network = network_from(ctx, texts[_i]),
               *plain = network_from(ctx, "a, !b\nb, a | c");
    struct ab_circuit circuit;
    ab_literal when;

    ck_assert_str_eq(ab_network_variable_name(network, 1), "8");
    check_same_flips(network, plain, true);
    CHECK_OK(ctx, ab_circuit_init(ctx, &circuit, NULL));
    for (size_t i = 0; i < BASE_LENGTH(conditions); i++) {
        CHECK_OK(ctx, ab_network_parse_condition(network, conditions[i], &circuit, &when));
        ck_assert_uint_eq(when, ab_read_variable(&circuit, 1));
    }
    ab_circuit_clear(&circuit);
    ab_network_free(network);
    ab_network_free(plain);
}
END_TEST

START_TEST(a_typed_rule_brings_in_a_number_only_in_quotes)
{
    ab_builder *builder;

    CHECK_OK(ctx, ab_builder_new(ctx, &builder));
    CHECK_FAILS(ctx, ab_builder_set_rule(ctx, builder, "a", "a & 8"), AB_ERR_SYNTAX,
                "needs quotes");
    CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, "a", "a & '8'"));
    CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, "b", "!8"));
    ab_builder_free(builder);
}
END_TEST

START_TEST(a_spreadsheet_of_signed_edges_reads_as_sif)
{
    static const char text[] =
        "Toy model;;\nSource;Target;Sign\n;;\n\"a b\";\"x\";−1;\nx,y z,1.0,a remark";
    ab_network *network, *plain = network_from(ctx, "a, a\nx, !a\ny, x");

    CHECK_OK(ctx, ab_network_parse(ctx, text, strlen(text), AB_FORMAT_SIF, &network));
    ck_assert_str_eq(ab_network_variable_name(network, 0), "a b");
    ck_assert_str_eq(ab_network_variable_name(network, 2), "y z");
    check_same_flips(network, plain, true);
    ab_network_free(network);
    ab_network_free(plain);
}
END_TEST

void
add_reading_tests(TCase *tests)
{
    tcase_add_loop_test(tests, samples_read_as_their_plain_rules, 0, (int)sample_count);
    tcase_add_loop_test(tests, marks_line_ends_and_trailing_spaces_change_nothing, 0,
                        (int)sample_count);
    tcase_add_test(tests, plain_rules_mean_what_c_means);
    tcase_add_test(tests, maboss_rates_are_their_expressions);
    tcase_add_test(tests, a_long_sum_of_exclusive_rates_stays_small);
    tcase_add_test(tests, declared_starts_are_the_default);
    tcase_add_test(tests, display_names_may_repeat);
    tcase_add_test(tests, doubtful_models_load_with_a_warning);
    tcase_add_test(tests, depth_is_no_obstacle_up_to_the_limit);
    tcase_add_loop_test(tests, an_input_has_the_levels_that_its_tests_tell_apart, 0,
                        BASE_LENGTH(level_tests));
    tcase_add_loop_test(tests, digits_other_than_0_and_1_may_be_a_name, 0, 3);
    tcase_add_test(tests, a_typed_rule_brings_in_a_number_only_in_quotes);
    tcase_add_test(tests, a_spreadsheet_of_signed_edges_reads_as_sif);
    tcase_add_test(tests, levels_take_part_in_arithmetic);
}
