/* The symbolic engine against brute force, and against the explicit engine. */
#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "operational/region.h"
#include "support/naive.h"
#include "symbolic/enclosures.h"
#include "symbolic/residuals.h"
#include "symbolic/suites.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

struct text {
    char digits[64];
};

static struct text
state_text(unsigned variables, uint64_t state)
{
    struct text text = {{0}};

    for (unsigned v = 0; v < variables; v++)
        text.digits[v] = (char)('0' + (state >> v & 1));
    return text;
}

static unsigned
state_index(const char *text)
{
    unsigned state = 0;

    for (unsigned v = 0; text[v] != '\0'; v++)
        state |= (unsigned)(text[v] == '1') << v;
    return state;
}

static struct naive_model *
random_model(ab_context *ctx, int number)
{
    static const unsigned features[] = {0, NAIVE_MODULES, NAIVE_MODULES | NAIVE_LEVELS,
                                        NAIVE_LEVELS};

    return naive_new(ctx, (uint64_t)number, 3 + (unsigned)number / 4 % 7, features[number % 4]);
}

static bool
in_attractor(const struct naive_model *model, unsigned state)
{
    return model->admissible[state] && model->terminal[model->component[state]];
}

static void
check_basins(ab_context *ctx, const struct naive_model *model, ab_cursor *cursor, unsigned least)
{
    unsigned weak = 0, strong = 0;

    for (unsigned x = 0; x < model->states; x++) {
        bool torn = false;

        if (!model->admissible[x] || !model->reaches[x][least])
            continue;
        for (unsigned y = 0; y < model->states && !torn; y++)
            torn = model->reaches[x][y] && !model->reaches[y][least];
        weak++;
        strong += !torn;
    }
    CHECK_OK(ctx, ab_cursor_find_basins(ctx, cursor, 1));
    ck_assert_double_eq(ab_cursor_basin(cursor, AB_BASIN_WEAK), weak);
    ck_assert_double_eq(ab_cursor_basin(cursor, AB_BASIN_STRONG), strong);
}

/* Returns the attractor's least state. */
static unsigned
check_attractor(ab_context *ctx, const struct naive_model *model, ab_cursor *cursor)
{
    unsigned member = state_index(ab_cursor_state(cursor)), least = model->component[member];
    unsigned size = 0, wrong = 0;
    char pattern[NAIVE_VARIABLES + 1];
    int contains;

    ck_assert(in_attractor(model, member));
    naive_pattern(model, member, pattern);
    ck_assert_str_eq(ab_cursor_pattern(cursor), pattern);
    for (unsigned x = 0; x < model->states; x++) {
        CHECK_OK(ctx, ab_cursor_contains(ctx, cursor, state_text(model->variables, x).digits,
                                         &contains));
        wrong += contains != (model->admissible[x] && model->component[x] == least);
        size += (unsigned)contains;
    }
    ck_assert_uint_eq(wrong, 0);
    ck_assert_double_eq(ab_cursor_size(cursor), size);
    check_basins(ctx, model, cursor, least);
    return least;
}

static void
check_all(ab_context *ctx, const struct naive_model *model, const ab_attractors *attractors)
{
    unsigned member[NAIVE_STATES] = {0}, totals[3] = {0}, wrong = 0;
    ab_cursor *cursor;
    int found;

    CHECK_OK(ctx, ab_cursor_new(ctx, attractors, &cursor));
    while (ab_cursor_next(ctx, cursor, &found) == AB_OK && found) {
        unsigned least = check_attractor(ctx, model, cursor);
        ck_assert_uint_eq(member[least], 0);
        member[least] = 1 + state_index(ab_cursor_state(cursor));
    }
    for (unsigned x = 0; x < model->states; x++) {
        CHECK_OK(ctx,
                 ab_cursor_locate(ctx, cursor, state_text(model->variables, x).digits, &found));
        wrong += found != in_attractor(model, x);
        if (!found)
            continue;
        wrong += member[model->component[x]] != 1 + state_index(ab_cursor_state(cursor));
        totals[AB_TOTAL_ATTRACTORS] += model->component[x] == x;
        totals[AB_TOTAL_FIXED_POINTS] += model->flips[x] == 0;
        totals[AB_TOTAL_STATES]++;
    }
    ck_assert_uint_eq(wrong, 0);
    for (ab_total t = AB_TOTAL_ATTRACTORS; t <= AB_TOTAL_STATES; t++)
        ck_assert_double_eq(ab_attractors_total(attractors, t), totals[t]);
    ab_cursor_free(cursor);
}

/* Groups by whether the first two variables agree, and by the last. */
static void
check_groups(ab_context *ctx, const struct naive_model *model, const ab_attractors *attractors)
{
    unsigned seen[NAIVE_STATES][2] = {{0}}, totals[4][4][3] = {{{0}}}, last = model->variables - 1;
    unsigned listed = 0, all = 0;
    char agree[100];
    ab_groups *groups;

    for (unsigned x = 0; x < model->states; x++) {
        if (in_attractor(model, x)) {
            seen[model->component[x]][0] |= 1U << (~(x ^ x >> 1) & 1);
            seen[model->component[x]][1] |= 1U << (x >> last & 1);
        }
    }
    for (unsigned x = 0; x < model->states; x++) {
        if (in_attractor(model, x)) {
            unsigned *group = totals[seen[model->component[x]][0]][seen[model->component[x]][1]];
            group[AB_TOTAL_ATTRACTORS] += model->component[x] == x;
            group[AB_TOTAL_FIXED_POINTS] += model->flips[x] == 0;
            group[AB_TOTAL_STATES]++;
            all++;
        }
    }
    snprintf(agree, sizeof agree, "!(%s ^ %s)", ab_network_variable_name(model->network, 0),
             ab_network_variable_name(model->network, 1));
    const char *phenotypes[] = {agree, ab_network_variable_name(model->network, last)};
    CHECK_OK(ctx, ab_groups_find(ctx, attractors, NULL, phenotypes, 2, &groups));
    for (size_t g = 0; g < ab_groups_count(groups); g++) {
        const char *values = ab_groups_pattern(groups, g) + model->variables;
        const unsigned *group = totals[values[0] == '*' ? 3 : values[0] - '0' + 1]
                                      [values[1] == '*' ? 3 : values[1] - '0' + 1];
        for (ab_total t = AB_TOTAL_ATTRACTORS; t <= AB_TOTAL_STATES; t++)
            ck_assert_double_eq(ab_groups_total(groups, g, t), group[t]);
        listed += group[AB_TOTAL_STATES];
    }
    ck_assert_uint_eq(listed, all);
    ab_groups_free(groups);
}

START_TEST(everything_matches_brute_force)
{
    ab_context *ctx = ab_context_new();

    for (int number = 0; number < 800; number++) {
        struct naive_model *model = random_model(ctx, number);
        ab_attractors *attractors;

        CHECK_OK(ctx, ab_attractors_find(ctx, model->network, NULL, AB_AT_LIMIT_FAIL, &attractors));
        check_all(ctx, model, attractors);
        check_groups(ctx, model, attractors);
        ab_attractors_free(attractors);
        naive_free(model);
    }
    ab_context_free(ctx);
}
END_TEST

/* The strategy alone, as if its rival had been at work for very long. NULL if it leaves the job. */
static ab_attractors *
find_by_residuals(ab_context *ctx, const ab_network *network)
{
    struct ab_residual_search search = {.network = network};
    ab_attractors *attractors = NULL;

    CHECK_OK(ctx, ab_residuals_take_turn(ctx, &search, 1e12));
    if (search.finished) {
        attractors = BASE_NEW(ctx, ab_attractors, 1);
        attractors->network = base_retain(network);
        CHECK_OK(ctx, ab_residuals_finish(ctx, &search, attractors));
    }
    ab_residuals_clear(&search);
    return attractors;
}

START_TEST(residuals_match_brute_force)
{
    ab_context *ctx = ab_context_new();
    unsigned checked = 0;

    for (int number = 0; number < 600; number++) {
        struct naive_model *model = random_model(ctx, number);
        ab_attractors *attractors = find_by_residuals(ctx, model->network);

        if (attractors != NULL) {
            check_all(ctx, model, attractors);
            check_groups(ctx, model, attractors);
            checked++;
        }
        ab_attractors_free(attractors);
        naive_free(model);
    }
    ck_assert_uint_ge(checked, 150);
    ab_context_free(ctx);
}
END_TEST

static bool
fits(const char *pattern, unsigned variables, unsigned state)
{
    for (unsigned v = 0; v < variables; v++)
        if (pattern[v] == "10"[state >> v & 1])
            return false;
    return true;
}

/* Returns how many hold the state, and checks that no flip leaves those. */
static unsigned
count_holders(const struct naive_model *model, const struct ab_enclosures *found, unsigned state)
{
    unsigned holders = 0, leaving = 0;

    for (size_t i = 0; i < found->count; i++) {
        const char *pattern = found->patterns + i * model->variables;
        if (!fits(pattern, model->variables, state))
            continue;
        holders++;
        for (unsigned v = 0; v < model->variables; v++)
            leaving += pattern[v] != '*' && model->flips[state] >> v & 1;
    }
    ck_assert_uint_eq(leaving, 0);
    return holders;
}

static void
check_deciding(const struct naive_model *model, const struct ab_enclosures *found)
{
    for (size_t i = 0; i < found->count; i++) {
        for (size_t j = 0; j < i; j++) {
            const char *a = found->patterns + i * model->variables;
            const char *b = found->patterns + j * model->variables;
            bool apart = false;

            for (uint32_t v = 0; v < model->variables; v++)
                apart |= a[v] + b[v] == '0' + '1' &&
                         (found->deciding[v] || ab_network_is_input(model->network, v));
            ck_assert(apart);
        }
    }
}

START_TEST(enclosures_hold_each_attractor_once)
{
    ab_context *ctx = ab_context_new();
    unsigned several = 0;

    for (int number = 0; number < 800; number++) {
        struct naive_model *model = random_model(ctx, number);
        struct ab_schedule schedule = ab_schedule_start(model->network, INFINITY);
        uint32_t variable = (uint32_t)number % model->variables;
        char whole[NAIVE_VARIABLES];
        struct ab_enclosures found = {0};

        ab_subspace_whole(model->network, whole);
        if (whole[variable] == '*')
            CHECK_OK(ctx,
                     ab_enclosures_find(ctx, model->network, whole, variable, &schedule, &found));
        for (unsigned x = 0; x < model->states && found.count > 0; x++) {
            unsigned holders = model->admissible[x] ? count_holders(model, &found, x) : 0;
            ck_assert(holders == 1 || (holders == 0 && !in_attractor(model, x)));
        }
        check_deciding(model, &found);
        several += found.count > 1;
        ab_enclosures_clear(&found);
        naive_free(model);
    }
    ck_assert_uint_ge(several, 200);
    ab_context_free(ctx);
}
END_TEST

static bool
has_enclosures(const ab_attractors *attractors)
{
    return memchr(attractors->deciding, true, attractors->network->variable_count) != NULL;
}

/* Small networks never stall, but an allocation that fails at the right time has that effect. */
START_TEST(a_search_by_enclosures_matches_brute_force)
{
    ab_context *ctx = ab_context_new();
    unsigned checked = 0;

    for (int number = 0; number < 400; number++) {
        struct naive_model *model = random_model(ctx, number);
        bool done = false;

        for (int64_t turn = 1; !done; turn++) {
            ab_attractors *attractors = NULL;

            ctx->account->fail_after = turn;
            ab_status status =
                ab_attractors_find(ctx, model->network, NULL, AB_AT_LIMIT_FAIL, &attractors);
            done = ctx->account->fail_after > 0;
            ctx->account->fail_after = 0;
            if (status == AB_OK && has_enclosures(attractors)) {
                check_all(ctx, model, attractors);
                check_groups(ctx, model, attractors);
                checked++;
                done = true;
            }
            ab_attractors_free(attractors);
        }
        naive_free(model);
    }
    ck_assert_uint_ge(checked, 25);
    ab_context_free(ctx);
}
END_TEST

/* Some of these have more attractors than minimal trap spaces, so that no walk closes the gap. */
START_TEST(the_census_matches_brute_force)
{
    ab_context *ctx = ab_context_new();
    unsigned with_gap = 0;

    for (int number = 0; number < 600; number++) {
        struct naive_model *model = random_model(ctx, number);
        unsigned attractors = 0, fixed_points = 0;
        ab_result *census, *traps;

        for (unsigned x = 0; x < model->states; x++) {
            attractors += model->admissible[x] && model->terminal[x] && model->component[x] == x;
            fixed_points += model->admissible[x] && model->flips[x] == 0;
        }
        CHECK_OK(ctx, ab_ask_attractor_count(ctx, model->network, NULL, &census));
        CHECK_OK(ctx, ab_ask_trap_spaces(ctx, model->network, NULL, AB_TRAP_MINIMAL, &traps));
        ck_assert_double_eq(ab_result_number(census, "attractor_count"), attractors);
        ck_assert_double_eq(ab_result_number(census, "fixed_point_count"), fixed_points);
        ck_assert_double_eq(ab_result_number(census, "trap_space_count"),
                            ab_result_number(traps, "trap_space_count"));
        with_gap += attractors > ab_result_number(traps, "trap_space_count");
        ab_result_free(census);
        ab_result_free(traps);
        naive_free(model);
    }
    ck_assert_uint_gt(with_gap, 0);
    ab_context_free(ctx);
}
END_TEST

/* Each allocation fails in turn. That ends the strategy, and leaks nothing. */
START_TEST(residuals_give_way_without_memory)
{
    ab_context *ctx = ab_context_new();
    static const char rules[] = "i, i\nj, j\na, !b & i\nb, a | j & c\nc, !c & b\n";
    ab_network *network;

    CHECK_OK(ctx, ab_network_parse(ctx, rules, strlen(rules), AB_FORMAT_BNET, &network));
    uint64_t used = ctx->account->used;
    for (int64_t turn = 1; ctx->account->fail_after == 0; turn++) {
        struct ab_residual_search search = {.network = network};

        ctx->account->fail_after = turn;
        CHECK_OK(ctx, ab_residuals_take_turn(ctx, &search, 1e12));
        ck_assert(search.finished != search.futile);
        ck_assert(search.finished || ctx->account->fail_after == 0);
        ab_residuals_clear(&search);
        ck_assert_uint_eq(ctx->account->used, used);
    }
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

START_TEST(enclosures_give_way_without_memory)
{
    ab_context *ctx = ab_context_new();
    static const char rules[] = "a, b\nb, a\nc, !c & a\n";
    ab_network *network;

    CHECK_OK(ctx, ab_network_parse(ctx, rules, strlen(rules), AB_FORMAT_BNET, &network));
    uint64_t used = ctx->account->used;
    for (int64_t turn = 1; ctx->account->fail_after == 0; turn++) {
        struct ab_schedule schedule = ab_schedule_start(network, INFINITY);
        struct ab_enclosures found;

        ctx->account->fail_after = turn;
        CHECK_OK(ctx, ab_enclosures_find(ctx, network, "***", 2, &schedule, &found));
        ck_assert_uint_eq(found.count, ctx->account->fail_after == 0 ? 0 : 2);
        ab_enclosures_clear(&found);
        ck_assert_uint_eq(ctx->account->used, used);
    }
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

static void
check_same_explanation(ab_operational *ours, ab_operational *theirs)
{
    ck_assert_str_eq(ab_operational_pattern(ours), ab_operational_pattern(theirs));
    ck_assert_str_eq(ab_operational_state_digits(ours), ab_operational_state_digits(theirs));
    ck_assert_uint_eq(ab_operational_interaction_count(ours),
                      ab_operational_interaction_count(theirs));
    for (size_t i = 0; i < ab_operational_interaction_count(ours); i++) {
        ck_assert(ab_operational_source(ours, i) == ab_operational_source(theirs, i) &&
                  ab_operational_target(ours, i) == ab_operational_target(theirs, i) &&
                  ab_operational_sign(ours, i) == ab_operational_sign(theirs, i) &&
                  ab_operational_is_necessary(ours, i) == ab_operational_is_necessary(theirs, i));
    }
    ab_operational_free(ours);
    ab_operational_free(theirs);
}

START_TEST(regions_match_the_explicit_engine)
{
    ab_context *ctx = ab_context_new();
    uint64_t seed = 1;

    for (int number = 0; number < 300; number++) {
        struct naive_model *model = random_model(ctx, number);
        ab_operational *ours, *theirs;
        unsigned x;
        char *pattern;

        while (!model->admissible[x = base_random_below(&seed, model->states)])
            continue;
        struct text origin = state_text(model->variables, x);
        origin.digits[base_random_below(&seed, model->variables)] = '*';
        CHECK_OK(ctx, ab_states_parse(ctx, model->network, origin.digits, &pattern));
        CHECK_OK(ctx, ab_explain_symbolically(ctx, model->network, pattern, 10, &ours));
        CHECK_OK(ctx, ab_operational_from_states(ctx, model->network, pattern, 10, &theirs));
        check_same_explanation(ours, theirs);
        base_free(pattern);

        while (!in_attractor(model, x))
            x = (x + 1) % model->states;
        origin = state_text(model->variables, x);
        CHECK_OK(ctx, ab_operational_from_named_attractor(ctx, model->network, origin.digits, 10,
                                                          &ours));
        CHECK_OK(ctx, ab_operational_from_states(ctx, model->network, origin.digits, 10, &theirs));
        check_same_explanation(ours, theirs);
        naive_free(model);
    }
    ab_context_free(ctx);
}
END_TEST

/* Some inputs, then rules of two or three regulators that mostly come before their target. */
static ab_network *
larger_network(ab_context *ctx, uint64_t seed, unsigned count)
{
    struct base_text text = {.ctx = ctx};
    ab_network *network;
    unsigned inputs = base_random_below(&seed, 4), ahead = 2 + base_random_below(&seed, count);

    for (unsigned v = 0; v < count; v++) {
        base_printf(&text, v < inputs ? "x%u, x%u\n" : "x%u, ", v, v);
        for (unsigned left = v < inputs ? 0 : 2 + base_random_below(&seed, 2); left > 0; left--) {
            uint64_t random = base_random(&seed);
            base_printf(&text, "%sx%u%c", random & 1 ? "!" : "",
                        base_random_below(&seed, BASE_MIN(count, v + ahead)),
                        left == 1 ? '\n' : "&|&|&|&^"[random >> 1 & 7]);
        }
    }
    CHECK_OK(ctx, ab_network_parse(ctx, text.data, text.length, AB_FORMAT_BNET, &network));
    base_free(text.data);
    return network;
}

static void
check_against_dag(ab_context *ctx, const ab_network *network, const ab_attractors *attractors)
{
    ab_graph *graph;
    ab_dag *dag;
    ab_cursor *cursor;
    size_t count = 0, which;
    int found;

    CHECK_OK(ctx, ab_graph_build(ctx, network, &graph));
    CHECK_OK(ctx, ab_dag_build(ctx, graph, &dag));
    size_t expected = ab_dag_attractor_count(dag);
    uint64_t *basins = BASE_NEW(ctx, uint64_t, 2 * expected);
    CHECK_OK(ctx, ab_dag_basins(ctx, dag, basins, basins + expected));
    CHECK_OK(ctx, ab_cursor_new(ctx, attractors, &cursor));
    for (; ab_cursor_next(ctx, cursor, &found) == AB_OK && found; count++) {
        CHECK_OK(ctx, ab_dag_lookup_attractor(ctx, dag, ab_cursor_state(cursor), &which));
        CHECK_OK(ctx, ab_cursor_find_basins(ctx, cursor, 1));
        ck_assert_double_eq(ab_cursor_size(cursor), (double)ab_dag_attractor_size(dag, which));
        ck_assert_double_eq(ab_cursor_basin(cursor, AB_BASIN_WEAK), (double)basins[which]);
        ck_assert_double_eq(ab_cursor_basin(cursor, AB_BASIN_STRONG),
                            (double)basins[expected + which]);
    }
    ck_assert_uint_eq(count, expected);
    ck_assert_double_eq(ab_attractors_total(attractors, AB_TOTAL_ATTRACTORS), (double)expected);
    base_free(basins);
    ab_cursor_free(cursor);
    ab_dag_free(dag);
    ab_graph_free(graph);
}

/* Every other network has a variable fixed. */
START_TEST(larger_networks_match_the_explicit_engine)
{
    ab_context *ctx = ab_context_new();

    for (unsigned number = 0; number < 400; number++) {
        ab_network *whole = larger_network(ctx, number, 11 + number % 5), *fixed;
        ab_attractors *attractors;

        CHECK_OK(ctx, ab_network_fix(ctx, whole, number % 4 == 1 ? "x5=0" : "x2=1,x9=1", &fixed));
        const ab_network *network = number % 2 == 0 ? whole : fixed;
        CHECK_OK(ctx, ab_attractors_find(ctx, network, NULL, AB_AT_LIMIT_FAIL, &attractors));
        check_against_dag(ctx, network, attractors);
        ab_attractors_free(attractors);
        ab_network_free(fixed);
        ab_network_free(whole);
    }
    ab_context_free(ctx);
}
END_TEST

/* The start is three random states, so it ties the inputs together. */
START_TEST(a_start_leaves_out_other_inputs)
{
    ab_context *ctx = ab_context_new();
    uint64_t seed = 2;

    for (int number = 0; number < 200; number++) {
        struct naive_model *model =
            naive_new(ctx, (uint64_t)number, 7, NAIVE_MODULES | (number % 2 ? NAIVE_LEVELS : 0));
        unsigned states[3], inputs = 0, expected = 0;
        struct text texts[3];
        ab_start *start;
        ab_attractors *attractors;

        for (int i = 0; i < 3; i++) {
            while (!model->admissible[states[i] = base_random_below(&seed, model->states)])
                continue;
            texts[i] = state_text(model->variables, states[i]);
        }
        for (unsigned v = 0; v < model->variables; v++)
            inputs |= (unsigned)(ab_network_is_input(model->network, v) != 0) << v;
        for (unsigned x = 0; x < model->states; x++)
            expected += in_attractor(model, x) &&
                        (!((x ^ states[0]) & inputs) || !((x ^ states[1]) & inputs) ||
                         !((x ^ states[2]) & inputs));
        const char *patterns[] = {texts[0].digits, texts[1].digits, texts[2].digits};
        CHECK_OK(ctx, ab_start_from_patterns(ctx, model->network, patterns, NULL, 3, &start));
        CHECK_OK(ctx,
                 ab_attractors_find(ctx, model->network, start, AB_AT_LIMIT_FAIL, &attractors));
        ck_assert_double_eq(ab_attractors_total(attractors, AB_TOTAL_STATES), expected);
        ab_attractors_free(attractors);
        ab_start_free(start);
        naive_free(model);
    }
    ab_context_free(ctx);
}
END_TEST

void
add_oracle_tests(TCase *tests)
{
    tcase_add_test(tests, everything_matches_brute_force);
    tcase_add_test(tests, residuals_match_brute_force);
    tcase_add_test(tests, enclosures_hold_each_attractor_once);
    tcase_add_test(tests, a_search_by_enclosures_matches_brute_force);
    tcase_add_test(tests, the_census_matches_brute_force);
    tcase_add_test(tests, residuals_give_way_without_memory);
    tcase_add_test(tests, enclosures_give_way_without_memory);
    tcase_add_test(tests, regions_match_the_explicit_engine);
    tcase_add_test(tests, larger_networks_match_the_explicit_engine);
    tcase_add_test(tests, a_start_leaves_out_other_inputs);
}
