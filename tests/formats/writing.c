/* Writing, snapshots and signs. */
#include "suites.h"

#include "base/file.h"
#include "base/memory.h"
#include "base/random.h"
#include "support/files.h"

#include <math.h>
#include <stdlib.h>
#include <unistd.h>

ab_network *
round_trip(const ab_network *network, ab_format format)
{
    ab_bytes *bytes, *config;
    ab_network *copy;

    CHECK_OK(ctx, ab_network_write(ctx, network, format, &bytes));
    CHECK_OK(ctx, ab_network_write(ctx, network, AB_FORMAT_MABOSS_CONFIG, &config));
    if (format == AB_FORMAT_MABOSS)
        CHECK_OK(ctx, ab_network_parse_maboss(ctx, ab_bytes_data(bytes), ab_bytes_size(bytes),
                                              ab_bytes_data(config), ab_bytes_size(config), &copy));
    else
        CHECK_OK(ctx, ab_network_parse(ctx, ab_bytes_data(bytes), ab_bytes_size(bytes),
                                       AB_FORMAT_AUTO, &copy));
    ab_bytes_free(bytes);
    ab_bytes_free(config);
    return copy;
}

/* Each format keeps what it can hold, and warns of exactly the rest. */
static void
check_round_trips(const ab_network *network)
{
    static const ab_format formats[] = {AB_FORMAT_BNET, AB_FORMAT_SBML, AB_FORMAT_AEON,
                                        AB_FORMAT_MABOSS, AB_FORMAT_SNAPSHOT};
    bool levelled = network->species_names.count < network->variable_count;

    for (size_t i = 0; i < BASE_LENGTH(formats); i++) {
        bool rates = formats[i] == AB_FORMAT_MABOSS || formats[i] == AB_FORMAT_SNAPSHOT;
        bool levels = formats[i] == AB_FORMAT_SBML || formats[i] == AB_FORMAT_SNAPSHOT;

        ab_context_clear_warnings(ctx);
        ab_network *copy = round_trip(network, formats[i]);
        check_same_flips(network, copy, rates);
        ck_assert_int_eq(warned_of(ctx, "rates are lost"), !rates && ab_network_has_rates(network));
        ck_assert_int_eq(warned_of(ctx, "levels are lost"), !levels && levelled);
        for (uint32_t v = 0; levels && v < network->variable_count; v++)
            ck_assert_uint_eq(ab_network_threshold(copy, v), ab_network_threshold(network, v));
        for (uint64_t state = 0; rates && state < 8 && state >> network->variable_count == 0;
             state++)
            ck_assert_double_eq_tol(start_probability(ctx, copy, NULL, state),
                                    start_probability(ctx, network, NULL, state), 1e-15);
        ab_network_free(copy);
    }
}

START_TEST(samples_survive_every_format)
{
    ab_network *network = network_from(ctx, samples[_i][0]);

    check_round_trips(network);
    ab_network_free(network);
}
END_TEST

START_TEST(random_networks_survive_every_format)
{
    struct naive_model *model = naive_new(ctx, (uint64_t)_i, 6, (unsigned)_i % 16);

    check_round_trips(model->network);
    naive_free(model);
}
END_TEST

static void
check_writes(const char *text, const char *expected)
{
    ab_network *network = network_from(ctx, text);
    ab_bytes *bytes;

    CHECK_OK(ctx, ab_network_write(ctx, network, AB_FORMAT_BNET, &bytes));
    ck_assert_str_eq(ab_bytes_data(bytes) + strlen("targets, factors\n"), expected);
    ab_bytes_free(bytes);
    ab_network_free(network);
}

START_TEST(written_rules_are_plain_and_names_legal)
{
    check_writes(SBML(SPECIES("x", "") SPECIES("y", ""),
                      TRANSITION("x", "",
                                 DEFAULT(0) TERM(
                                     1, APPLY(or, APPLY(eq, CI(x) CN(1)) APPLY(eq, CI(y) CN(1)))))),
                 "x, x | y\ny, y\n");
    check_writes("x, x ^ y\ny, 1", "x, (x & !y) | (!x & y)\ny, 1\n");
    check_writes("a-b, a_b\na_b, any\nany, 5β\n5β, a.b\na.b, 0",
                 "a_b_1, a_b\na_b, any_3\nany_3, _5u03B2\n_5u03B2, a_b_5\na_b_5, 0\n");
    ck_assert(warned_of(ctx, "4 names were changed"));
    check_writes("Not, (AND)\nAND, (or)\nor, None\nNone, 1",
                 "Not_1, AND_2\nAND_2, or_3\nor_3, None_4\nNone_4, 1\n");
    check_writes("x, a & b | a & !b\na, a\nb, a & x | !a | !x", "x, a\na, a\nb, 1\n");
}
END_TEST

START_TEST(sbml_leaves_out_idle_regulators)
{
    ab_network *network = network_from(ctx, "x, a & b | a & !b"),
               *copy = round_trip(network, AB_FORMAT_SBML);

    check_same_flips(network, copy, true);
    for (size_t i = 0; i < copy->mention_count; i++)
        ck_assert_uint_eq(copy->mentions[i].source, 1);
    ab_network_free(network);
    ab_network_free(copy);
}
END_TEST

/* Updated together, the variables reach a level at once; and one at a time, they can. */
START_TEST(written_levels_lead_out_of_states_that_stand_for_none)
{
    static const ab_format formats[] = {AB_FORMAT_BNET, AB_FORMAT_AEON, AB_FORMAT_MABOSS};
    ab_network *network = network_from(
        ctx, GINML("dose p", "<node id='dose' maxvalue='3' input='true'/><node id='p' maxvalue='3'>"
                             "<value val='3'><exp str='dose:2'/></value></node>"
                             "<edge id='e' from='dose' to='p' effects='2:positive 3:negative'/>"));
    ab_network *copy = round_trip(network, formats[_i]);

    check_same_flips(network, copy, false);
    for (uint64_t state = 0; state < 64; state++) {
        uint64_t next = 0;
        for (uint32_t v = 0; v < 6; v++)
            next |= (uint64_t)literal_holds(&copy->logic, copy->variables[v].rule, state) << v;
        ck_assert(state_admissible(network, next));
    }
    ab_network_free(network);
    ab_network_free(copy);
}
END_TEST

START_TEST(sbml_keeps_to_what_maboss_reads)
{
    ab_network *network =
        network_from(ctx, SBML(SPECIES("p", "q:maxLevel='3'") SPECIES("c", ""),
                               TRANSITION("p", "", DEFAULT(1) TERM(3, APPLY(lt, CI(p) CN(3))))
                                   TRANSITION("c", "", DEFAULT(2))));
    ab_bytes *bytes;
    int terms = 0;

    CHECK_OK(ctx, ab_network_write(ctx, network, AB_FORMAT_SBML, &bytes));
    const char *text = ab_bytes_data(bytes);
    ck_assert(!strstr(text, "<lt/>") && !strstr(text, "<true/>") && !strstr(text, "<false/>"));
    while ((text = strstr(text + 1, "</qual:functionTerm>")) != NULL)
        terms++;
    ck_assert_int_eq(terms, 3 + 2);
    check_round_trips(network);
    ab_bytes_free(bytes);
    ab_network_free(network);
}
END_TEST

enum {
    MAJORITY = 2
};

/* The rule of x: the 60 names from a0 on, joined by `between`. */
static const struct {
    const char *before, *between, *after;
    int low, high, step; /* the numbers of names that are on where it holds */
} wide_rules[] = {
    {"", " ^ ", "", 1, 59, 2},
    {"", " = ", "", 0, 60, 2},
    [MAJORITY] = {"maj(", ", ", ")", 31, 60, 1},
    {"sumis(", ", ", ", 7)", 7, 7, 1},
};

static ab_network *
wide_network(size_t kind, int width)
{
    struct base_text text = {.ctx = ctx};
    ab_builder *builder;
    ab_network *network;

    for (int i = 0; i < width; i++)
        base_printf(&text, "%sa%d", i == 0 ? wide_rules[kind].before : wide_rules[kind].between, i);
    base_puts(&text, wide_rules[kind].after);
    CHECK_OK(ctx, ab_builder_new(ctx, &builder));
    CHECK_OK(ctx, ab_builder_set_rule(ctx, builder, "x", text.data));
    CHECK_OK(ctx, ab_builder_finish(ctx, builder, &network));
    ab_builder_free(builder);
    base_free(text.data);
    return network;
}

START_TEST(wide_rules_are_written_out_in_plain_operators)
{
    static const ab_format formats[] = {AB_FORMAT_BNET, AB_FORMAT_AEON, AB_FORMAT_MABOSS,
                                        AB_FORMAT_SBML};
    ab_network *network = wide_network((size_t)_i / 4, 60),
               *copy = round_trip(network, formats[_i % 4]);
    uint64_t seed = 1, state = 0;

    ck_assert(!warned_of(ctx, "exclusive or"));
    for (int count = 0; count < 60;) {
        uint64_t bit = 2ULL << base_random_below(&seed, 60);
        count += (state & bit) == 0;
        state |= bit;
        ck_assert_int_eq(literal_holds(&copy->logic, copy->variables[0].rule, state),
                         count >= wide_rules[_i / 4].low && count <= wide_rules[_i / 4].high &&
                             (count - wide_rules[_i / 4].low) % wide_rules[_i / 4].step == 0);
    }
    ab_network_free(network);
    ab_network_free(copy);
}
END_TEST

/* Gate by gate, each operand would double it. Beyond 60 operands, the exponent creeps past 4. */
START_TEST(a_written_majority_grows_as_a_polynomial)
{
    for (int width = 12; width <= 60; width += 16) {
        ab_network *network = wide_network(MAJORITY, width);
        ab_bytes *bytes;

        CHECK_OK(ctx, ab_network_write(ctx, network, AB_FORMAT_BNET, &bytes));
        ck_assert_double_le((double)ab_bytes_size(bytes), pow(width, 4));
        ab_bytes_free(bytes);
        ab_network_free(network);
    }
}
END_TEST

START_TEST(too_wide_a_majority_is_refused_with_the_limit)
{
    ab_network *network = wide_network(MAJORITY, 200);
    ab_bytes *bytes;

    ck_assert_int_eq(ab_network_write(ctx, network, AB_FORMAT_BNET, &bytes), AB_ERR_TOO_LARGE);
    ck_assert_ptr_nonnull(strstr(ab_context_error(ctx), "about 120 operands"));
    ab_network_free(network);
}
END_TEST

START_TEST(a_wide_parity_keeps_its_exclusive_ors)
{
    ab_network *network = wide_network(0, 400), *copy = round_trip(network, AB_FORMAT_BNET);

    ck_assert(warned_of(ctx, "exclusive or"));
    ck_assert_uint_eq(copy->logic.count, network->logic.count);
    ab_network_free(network);
    ab_network_free(copy);
}
END_TEST

START_TEST(snapshots_keep_everything_and_notice_damage)
{
    ab_network *network = network_from(
        ctx, SBML(SPECIES("p", "q:maxLevel='2' q:name='\"p\" &amp; 53'") SPECIES("x", ""),
                  TRANSITION("x", "", TERM(1, CI(p)))));
    ab_network *fixed, *copy;
    ab_bytes *bytes;

    CHECK_OK(ctx, ab_network_fix(ctx, network, "p=1", &fixed));
    copy = round_trip(fixed, AB_FORMAT_SNAPSHOT);
    for (size_t v = 0; v < 3; v++)
        ck_assert_int_eq(ab_network_fixed_value(copy, v), ab_network_fixed_value(fixed, v));
    ck_assert_str_eq(ab_network_display_name(copy, 1), "\"p\" & 53");
    ab_network_free(copy);
    copy = round_trip(network, AB_FORMAT_SBML);
    ck_assert_str_eq(ab_network_display_name(copy, 1), "\"p\" & 53");
    ab_network_free(copy);

    CHECK_OK(ctx, ab_network_write(ctx, fixed, AB_FORMAT_SNAPSHOT, &bytes));
    size_t size = ab_bytes_size(bytes);
    char *data = base_copy(ctx, ab_bytes_data(bytes), size, 1);
    for (size_t i = 0; i < size; i++) {
        ck_assert_int_ne(ab_network_parse(ctx, data, i, AB_FORMAT_SNAPSHOT, &copy), AB_OK);
        data[i] ^= 1;
        ck_assert_int_ne(ab_network_parse(ctx, data, size, AB_FORMAT_SNAPSHOT, &copy), AB_OK);
        data[i] ^= 1;
    }
    base_free(data);
    ab_bytes_free(bytes);
    ab_network_free(fixed);
    ab_network_free(network);
}
END_TEST

/* By trying every single step of the source, in every admissible state. */
static unsigned
observed_effect(const ab_network *network, size_t source, size_t target)
{
    unsigned effect = 0;

    for (uint64_t state = 0; state >> network->variable_count == 0; state++) {
        for (size_t s = source; s < source + ab_network_max_level(network, source); s++) {
            uint64_t raised = state | 1U << s;
            if (!state_admissible(network, state) || !state_admissible(network, raised))
                continue;
            for (size_t t = target; t < target + ab_network_max_level(network, target); t++) {
                int change = literal_holds(&network->logic, network->variables[t].target, raised) -
                             literal_holds(&network->logic, network->variables[t].target, state);
                effect |= change > 0 ? AB_SIGN_POSITIVE : change < 0 ? AB_SIGN_NEGATIVE : 0;
            }
        }
    }
    return effect;
}

START_TEST(signs_are_those_of_brute_force)
{
    struct naive_model *model = naive_new(ctx, (uint64_t)_i, 6, (unsigned)_i % 8);
    const ab_network *network = model->network;
    unsigned found[NAIVE_VARIABLES][NAIVE_VARIABLES] = {{0}};
    ab_wiring *wiring;

    CHECK_OK(ctx, ab_wiring_find(ctx, network, &wiring));
    for (size_t i = 0; i < ab_wiring_count(wiring); i++)
        if (ab_wiring_sign(wiring, i) != AB_SIGN_RATE)
            found[ab_wiring_source(wiring, i)][ab_wiring_target(wiring, i)] =
                ab_wiring_sign(wiring, i);
    for (size_t s = 0; s < model->variables; s += ab_network_max_level(network, s))
        for (size_t t = 0; t < model->variables; t += ab_network_max_level(network, t))
            ck_assert_uint_eq(found[s][t], observed_effect(network, s, t));
    ab_wiring_free(wiring);
    naive_free(model);
}
END_TEST

START_TEST(a_maboss_pair_is_saved_whole_or_not_at_all)
{
    char folder[] = "/tmp/pair-XXXXXX";
    struct base_text text = {.ctx = ctx}, kept = {.ctx = ctx};
    ab_bytes *config;

    base_puts(&text, "a, b");
    for (int i = 0; i < 200; i++)
        base_puts(&text, " & (a | b");
    for (int i = 0; i < 200; i++)
        base_puts(&text, ")");
    ab_network *network = network_from(ctx, text.data);
    CHECK_OK(ctx, ab_network_write(ctx, network, AB_FORMAT_MABOSS_CONFIG, &config));
    ck_assert(mkdtemp(folder) != NULL && chdir(folder) == 0);
    for (int existed = 0; existed < 2; existed++) {
        limit_file_size(ab_bytes_size(config));
        ab_status status = ab_network_save(ctx, network, "m.bnd", AB_FORMAT_AUTO);
        limit_file_size(0);
        CHECK_FAILS(ctx, status, AB_ERR_IO, "m.bnd: File too large");
        if (!existed) {
            ck_assert(access("m.bnd", F_OK) != 0 && access("m.cfg", F_OK) != 0);
            CHECK_OK(ctx, base_write_file(ctx, "m.bnd", "model ", 6));
            CHECK_OK(ctx, base_write_file(ctx, "m.cfg", "rates", 5));
        }
    }
    CHECK_OK(ctx, base_read_file(ctx, "m.bnd", 100, &kept));
    CHECK_OK(ctx, base_read_file(ctx, "m.cfg", 100, &kept));
    ck_assert_str_eq(kept.data, "model rates");
    ck_assert(unlink("m.bnd") == 0 && unlink("m.cfg") == 0 && rmdir(folder) == 0);
    ab_bytes_free(config);
    ab_network_free(network);
    base_free(text.data);
    base_free(kept.data);
}
END_TEST

void
add_writing_tests(TCase *tests)
{
    tcase_add_loop_test(tests, samples_survive_every_format, 0, (int)sample_count);
    tcase_add_loop_test(tests, random_networks_survive_every_format, 0, 32);
    tcase_add_test(tests, written_rules_are_plain_and_names_legal);
    tcase_add_test(tests, sbml_leaves_out_idle_regulators);
    tcase_add_loop_test(tests, written_levels_lead_out_of_states_that_stand_for_none, 0, 3);
    tcase_add_test(tests, sbml_keeps_to_what_maboss_reads);
    tcase_add_loop_test(tests, wide_rules_are_written_out_in_plain_operators, 0,
                        4 * BASE_LENGTH(wide_rules));
    tcase_add_test(tests, a_written_majority_grows_as_a_polynomial);
    tcase_add_test(tests, too_wide_a_majority_is_refused_with_the_limit);
    tcase_add_test(tests, a_wide_parity_keeps_its_exclusive_ors);
    tcase_add_test(tests, snapshots_keep_everything_and_notice_damage);
    tcase_add_loop_test(tests, signs_are_those_of_brute_force, 0, 32);
    tcase_add_test(tests, a_maboss_pair_is_saved_whole_or_not_at_all);
}
