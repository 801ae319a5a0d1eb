/* Bad input. */
#include "suites.h"

#include "base/memory.h"

#define RULE(math) SBML(SPECIES("x", "q:maxLevel='1'"), TRANSITION("x", "", TERM(1, math)))

/* clang-format off */
static const struct {
    ab_format format;
    ab_status status;
    const char *text, *words;
} refusals[] = {
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a, b\n\nb, a\na, 1", "line 4, column 1: 'a' has a second rule; its first is on line 1"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a, b\nβ, (a & (b)", "line 2, column 4: this '(' is never closed"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a, b)", "closes nothing"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a, b c", "column 6: expected an operator"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a,\nb, a", "found the end of the line"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a, b & 2", "not a truth value"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "Apoptosis, v2\ntargets, factors", "header must come once"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "true, a", "is a constant"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a, caf\xE9", "UTF-8"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "targets, factors\n", "no variables"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a, sumgt(b, c)", "whole number"},
    {AB_FORMAT_BNET, AB_ERR_UNSUPPORTED, "a, b[-2]", "temporal"},
    {AB_FORMAT_BNET, AB_ERR_UNSUPPORTED, "a, timeis(3)", "temporal"},
    {AB_FORMAT_BNET, AB_ERR_UNSUPPORTED, "a, b, 0.5\na, c, 0.5", "probabilistic"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a* = b", "looks like BooleanNet"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a -> b\n$b: a", "looks like .aeon"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "node a {}", "looks like MaBoSS"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, GINML("", ""), "looks like GINML"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a = !b\nx = a+b", "line 2, column 5: 'a+b' may be one name or a sum"},
    {AB_FORMAT_BNET, AB_ERR_UNSUPPORTED, "a(t+1) = b(t-1)", "'b(...)'"},
    {AB_FORMAT_BNET, AB_ERR_SYNTAX, "a -1 b", "looks like SIF"},
    {AB_FORMAT_SIF, AB_ERR_SYNTAX, "a 1 b\nb binds c", "line 2, column 3: expected 1 or -1"},
    {AB_FORMAT_SIF, AB_ERR_SYNTAX, "a 1 b 0.8", "found the number 0.8"},
    {AB_FORMAT_SIF, AB_ERR_SYNTAX, "a 1 b -1 c", "found the number -1"},
    {AB_FORMAT_SIF, AB_ERR_SYNTAX, "a 1", "a target's name"},
    {AB_FORMAT_SIF, AB_ERR_SYNTAX, "a 1 and1\nand1 -1 b", "can only activate"},
    {AB_FORMAT_SIF, AB_ERR_SYNTAX, "a 1 and1\nand1 1 and2", "only a variable"},
    {AB_FORMAT_SIF, AB_ERR_SYNTAX, "and1 1 b", "no edge leads into it"},
    {AB_FORMAT_AEON, AB_ERR_SYNTAX, "a, b", "looks like .bnet"},
    {AB_FORMAT_AEON, AB_ERR_SYNTAX, "$a: b\n$a: c", "its first is on line 1"},
    {AB_FORMAT_AEON, AB_ERR_UNSUPPORTED, "$a: 1\na -> b", "line 2, column 6: 'b' has a regulator but no rule"},
    {AB_FORMAT_AEON, AB_ERR_UNSUPPORTED, "$a: f(a)", "'f(...)' is an unknown function"},
    {AB_FORMAT_BOOLEANNET, AB_ERR_SYNTAX, "a* = b\na* = c", "its first is on line 1"},
    {AB_FORMAT_BOOLEANNET, AB_ERR_SYNTAX, "a = b and c", "needs a star"},
    {AB_FORMAT_BOOLEANNET, AB_ERR_UNSUPPORTED, "a* = b or Random", "probabilistic"},
    {AB_FORMAT_BOOLEANNET, AB_ERR_UNSUPPORTED, "a = (1.0, 1.0, 0.5)", "piecewise-linear"},
    {AB_FORMAT_MABOSS, AB_ERR_SYNTAX, "node a {}\nnode a {}", "its first is on line 1"},
    {AB_FORMAT_MABOSS, AB_ERR_SYNTAX, "node a { logic = 1;\nlogic = 0; }", "second logic"},
    {AB_FORMAT_MABOSS, AB_ERR_SYNTAX, "node abc { logic = abd; }", "not defined as a node; did you mean abc?"},
    {AB_FORMAT_MABOSS, AB_ERR_SYNTAX, "node a { rate_up = $k; }", "no .cfg file"},
    {AB_FORMAT_MABOSS, AB_ERR_SYNTAX, "node a { logic = @b; b = @logic; }", "depends on itself"},
    {AB_FORMAT_MABOSS, AB_ERR_SYNTAX, "node a { logic = (a; }", "never closed"},
    {AB_FORMAT_MABOSS, AB_ERR_SYNTAX, "node a {} /* b", "comment that is never closed"},
    {AB_FORMAT_MABOSS, AB_ERR_ARGUMENT, "node a { rate_up = 1 / a; }", "a rate of 'a' is inf"},
{AB_FORMAT_MABOSS, AB_ERR_ARGUMENT, "node a { rate_up = 1e308 * 10; }", "finite and at least 1e-100"},
{AB_FORMAT_MABOSS, AB_ERR_ARGUMENT, "node a { rate_down = 1e-200 * 1e-120; }", "finite and at least 1e-100"},
    {AB_FORMAT_MABOSS, AB_ERR_UNSUPPORTED, "node a {} death { rate = 1; }", "PopMaBoSS"},
    {AB_FORMAT_SBML, AB_ERR_UNSUPPORTED, "<sbml>\n<model/></sbml>", "line 2, column 1: this is SBML without qualitative"},
    {AB_FORMAT_SBML, AB_ERR_UNSUPPORTED, SBML("", "<q:transition/>"), "without qualitative species"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, "<sbml>\n<model></sbml>", "line 2"},
    {AB_FORMAT_SBML, AB_ERR_UNSUPPORTED, "<!DOCTYPE s [<!ENTITY e 'x'>]><sbml>&e;</sbml>", "entities"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, RULE(CI(y)), "'y' is not a qualitative species"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, RULE(APPLY(not, CI(x) CI(x))), "2 operands"},
    {AB_FORMAT_SBML, AB_ERR_UNSUPPORTED, RULE(APPLY(sin, CI(x))), "<sin>"},
    {AB_FORMAT_SBML, AB_ERR_UNSUPPORTED, RULE("<apply><csymbol>f</csymbol></apply>"), "unknown function"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, SBML(SPECIES("x", "q:maxLevel='1'"), TRANSITION("x", "", DEFAULT(2))), "above its maxLevel"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, SBML(SPECIES("x", ""), TRANSITION("x", "", DEFAULT(0)) TRANSITION("x", "", DEFAULT(1))), "line 5, column 1: 'x' has a second rule; its first is on line 4"},
    {AB_FORMAT_SBML, AB_ERR_UNSUPPORTED, SBML(SPECIES("x", ""), TRANSITION("x", "<q:input q:qualitativeSpecies='x'/>", "")), "regulator but no rule"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, SBML(SPECIES("x", "") SPECIES("x", ""), ""), "'x' is declared again; it first is on line 3"},
    {AB_FORMAT_SBML, AB_ERR_UNSUPPORTED, SBML(SPECIES("x", ""), TRANSITION("x", "<q:input q:qualitativeSpecies='x' q:transitionEffect='consumption'/>", "")), "Petri net"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, RULE(CI(x) CI(x)), "only one expression"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, RULE(APPLY(and, CI(x) "<apply/>")), "<apply> is empty"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, SBML(SPECIES("x", ""), TRANSITION("x", "", TERM(1, "<apply/>") TERM(1, CI(x)))), "<apply> is empty"},
    {AB_FORMAT_SBML, AB_ERR_UNSUPPORTED, SBML(SPECIES("x", ""), TRANSITION("x", "<q:input q:qualitativeSpecies='x'/>", DEFAULT(0) TERM(1, "<apply/>"))), "regulator but no rule"},
    {AB_FORMAT_SBML, AB_ERR_UNSUPPORTED, RULE("<apply>" CI(x) CI(x) "</apply>"), "no operator"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, RULE(APPLY(eq, CI(x) CN(1x))), "'1x' is not a number"},
    {AB_FORMAT_SBML, AB_ERR_SYNTAX, RULE(""), "has no expression"},
    {AB_FORMAT_SBML, AB_ERR_TOO_LARGE, SBML(SPECIES("x", "q:maxLevel='99999999999'"), ""), "limit of 255"},
    {AB_FORMAT_GINML, AB_ERR_SYNTAX, GINML("", "<node id='a'/>\n<node id='a'/>"), "it first is on line 3"},
    {AB_FORMAT_GINML, AB_ERR_SYNTAX, GINML("", "<node id='a'><value val='1'><exp str='b'/></value></node>"), "'b' is not an edge"},
    {AB_FORMAT_GINML, AB_ERR_UNSUPPORTED, "<gxl><graph class='dynamic'/></gxl>", "not a regulatory graph"},
    {AB_FORMAT_GINML, AB_ERR_SYNTAX, "PK\3\4 and no more", "damaged"},
};
/* clang-format on */

START_TEST(errors_name_the_place_and_cause)
{
    ab_network *network;

    CHECK_FAILS(ctx,
                ab_network_parse(ctx, refusals[_i].text, strlen(refusals[_i].text),
                                 refusals[_i].format, &network),
                refusals[_i].status, refusals[_i].words);
    ck_assert_ptr_null(network);
}
END_TEST

START_TEST(bad_configurations_name_their_cause)
{
    static const char model[] = "node a { rate_up = $k; } node b {}";
    static const char *const cases[][2] = {
        {"$K = 1;", "did you mean $K?"},
        {"$k = 1;\nc.istate = 1;", "line 2, column 1: c is not a node"},
        {"[a, b].istate = 1 [0];", "a value for each node"},
        {"a.istate = 1; [a, b].istate = 1 [0, 0];", "already has a start value"},
        {"[a].istate = 0 [0], 0 [1];", "add up to 0"},
        {"a.schedule = 1;", "timed flips"},
        {"$k = $j;", "$j has no value yet"},
        {"[a, ].istate = 1 [0];", "a node's name"},
        {"a.state = 1;", "but found 'state'"},
        {"= 1;", "a parameter, a node or a setting"},
        {"a 1;", "'=' or '.istate'"},
    };
    ab_network *network;

    for (size_t i = 0; i < BASE_LENGTH(cases); i++) {
        ck_assert_int_ne(ab_network_parse_maboss(ctx, model, strlen(model), cases[i][0],
                                                 strlen(cases[i][0]), &network),
                         AB_OK);
        ck_assert_msg(strstr(ab_context_error(ctx), cases[i][1]), "%s", ab_context_error(ctx));
    }
}
END_TEST

/* Reads, fixes, writes in each format, and reads that. */
static ab_status
exercise(const char *text, size_t length)
{
    static const ab_format formats[] = {AB_FORMAT_BNET, AB_FORMAT_SBML, AB_FORMAT_AEON,
                                        AB_FORMAT_MABOSS, AB_FORMAT_SNAPSHOT};
    ab_network *network, *fixed = NULL;
    ab_wiring *wiring = NULL;
    ab_status status = ab_network_parse(ctx, text, length, AB_FORMAT_AUTO, &network);

    if (status == AB_OK)
        status = ab_network_fix(ctx, network, "", &fixed);
    if (status == AB_OK)
        status = ab_wiring_find(ctx, fixed, &wiring);
    for (size_t i = 0; status == AB_OK && i < BASE_LENGTH(formats); i++) {
        ab_network *copy = NULL;
        ab_bytes *bytes;

        status = ab_network_write(ctx, fixed, formats[i], &bytes);
        if (status == AB_OK)
            status = ab_network_parse(ctx, ab_bytes_data(bytes), ab_bytes_size(bytes), formats[i],
                                      &copy);
        if (status != AB_OK)
            ck_abort_msg("%s, from %.*s", ab_context_error(ctx), (int)length, text);
        ab_network_free(copy);
        ab_bytes_free(bytes);
    }
    ab_wiring_free(wiring);
    ab_network_free(fixed);
    ab_network_free(network);
    ab_context_clear_warnings(ctx);
    return status;
}

START_TEST(mangled_files_are_read_or_refused)
{
    uint64_t seed = (uint64_t)_i;
    char text[2048];

    for (int round = 0; round < 300; round++) {
        size_t length = strlen(samples[_i][0]);

        memcpy(text, samples[_i][0], length);
        for (int edit = round % 3; edit >= 0; edit--) {
            seed = seed * 6364136223846793005U + 1442695040888963407U;
            size_t at = (seed >> 48) % length, from = (seed >> 32 & 0xFFFF) % length;
            size_t room = length - BASE_MAX(at, from), size = 1 + (seed >> 28 & 7);
            memmove(text + at, text + from, BASE_MIN(room, size));
        }
        ab_status status =
            exercise(text, round % 10 == 0 ? length - (seed >> 40) % length : length);
        ck_assert(status == AB_OK || strstr(ab_context_error(ctx), "column") != NULL);
    }
}
END_TEST

void
add_refusing_tests(TCase *tests)
{
    tcase_add_loop_test(tests, errors_name_the_place_and_cause, 0, BASE_LENGTH(refusals));
    tcase_add_test(tests, bad_configurations_name_their_cause);
    tcase_add_loop_test(tests, mangled_files_are_read_or_refused, 0, (int)sample_count);
}
