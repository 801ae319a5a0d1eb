/* Trap spaces against brute force, and the search against the satisfiability solver alone. */
#include "symbolic/traps.h"

#include "base/memory.h"
#include "base/random.h"
#include "base/text.h"
#include "symbolic/spans.h"
#include "symbolic/suites.h"
#include "symbolic/trap_clauses.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

static void
check_kinds(ab_context *ctx, const struct naive_model *model, const ab_network *network,
            const char *within)
{
    static struct span all[MOST_SUBSPACES];
    struct span whole = span_of(within);
    size_t count = list_trap_spaces(model, whole, all);
    char pattern[MOST_VARIABLES + 1] = {0};

    for (ab_trap_kind kind = AB_TRAP_MINIMAL; kind <= AB_TRAP_FIXED; kind++) {
        bool listed[MOST_SUBSPACES] = {false};
        struct ab_traps *traps;
        struct ab_trap_reader reader;

        CHECK_OK(ctx,
                 ab_traps_find(ctx, network,
                               (struct ab_trap_query){kind, within, .steps = INFINITY}, &traps));
        CHECK_OK(ctx, ab_trap_reader_open(ctx, traps, &reader));
        for (uint32_t number = 0; number < traps->count.value; number++) {
            size_t i = 0;

            ab_trap_read(&reader, number, pattern);
            while (i < count &&
                   !(holds(all[i], span_of(pattern)) && holds(span_of(pattern), all[i])))
                i++;
            ck_assert_msg(i < count && !listed[i], "%s is no trap space, or repeats", pattern);
            listed[i] = true;
        }
        for (size_t i = 0; i < count; i++)
            if (listed[i] != is_of_kind(all, count, i, whole, kind))
                ck_abort_msg("kind %d is wrong about %x, %x", kind, all[i].off, all[i].on);
        ab_trap_reader_close(&reader);
        ab_traps_free(traps);
    }
}

/* Inside each maximal trap space, as a succession diagram asks. */
static void
check_inside(ab_context *ctx, const struct naive_model *model)
{
    ab_result *result;

    CHECK_OK(ctx, ab_ask_trap_spaces(ctx, model->network, NULL, AB_TRAP_MAXIMAL, &result));
    const ab_table *table = ab_result_find(result, "trap_spaces");
    for (size_t row = 0; row < ab_table_row_count(table); row++)
        check_kinds(ctx, model, model->network,
                    ab_table_patterns(table, 0) + row * (model->variables + 1));
    ab_result_free(result);
}

static void
check_model(ab_context *ctx, const struct naive_model *model)
{
    char whole[MOST_VARIABLES + 1] = {0}, assignment[64];
    ab_network *fixed;

    ab_subspace_whole(model->network, whole);
    check_kinds(ctx, model, model->network, whole);
    check_inside(ctx, model);
    base_format(ctx, assignment, sizeof assignment, "%s=1",
                ab_network_species_name(model->network, 0));
    CHECK_OK(ctx, ab_network_fix(ctx, model->network, assignment, &fixed));
    ab_subspace_whole(fixed, whole);
    check_kinds(ctx, model, fixed, whole);
    ab_network_free(fixed);
}

START_TEST(trap_spaces_match_brute_force)
{
    static const unsigned features[] = {0, NAIVE_MODULES, NAIVE_MODULES | NAIVE_LEVELS,
                                        NAIVE_LEVELS};
    ab_context *ctx = ab_context_new();

    for (unsigned seed = 0; seed < 120; seed++) {
        struct naive_model *model = naive_new(ctx, seed, 3 + seed % 6, features[_i]);

        check_model(ctx, model);
        naive_free(model);
    }
    ab_context_free(ctx);
}
END_TEST

/* Inputs, switches that hold themselves, and loops of both signs. */
static ab_network *
random_network(ab_context *ctx, uint64_t seed, uint32_t count)
{
    struct base_text text = {.ctx = ctx};
    ab_network *network;

    for (uint32_t v = 0; v < count; v++) {
        base_printf(&text, "x%u, x%u", v, v % 5 == 0 ? v : base_random_below(&seed, count));
        for (int i = 0; i < 3 && v % 15 != 0; i++) {
            const char *gate = base_random_below(&seed, 2) ? "&" : "|";
            const char *sign = base_random_below(&seed, 3) ? "" : "!";
            base_printf(&text, " %s %sx%u", gate, sign, base_random_below(&seed, count));
        }
        base_puts(&text, "\n");
    }
    CHECK_OK(ctx, ab_network_parse(ctx, text.data, text.length, AB_FORMAT_BNET, &network));
    base_free(text.data);
    return network;
}

static double
count_by_clauses(ab_context *ctx, const ab_network *network, const struct ab_encoding *encoding,
                 ab_trap_kind kind)
{
    struct ab_keeps keeps = {0};
    struct ab_trap_clauses clauses = {.keeps = &keeps};
    double count = 0;

    CHECK_OK(ctx, ab_dd_open(ctx, 2 * encoding->count, &keeps.dd));
    CHECK_OK(ctx, ab_keeps_make(&keeps, network, NULL, encoding));
    ab_trap_clauses_begin(&clauses, kind, keeps.all, keeps.count);
    while (ab_trap_clauses_next(&clauses))
        count++;
    CHECK_OK(ctx, keeps.dd.status);
    ab_trap_clauses_clear(&clauses);
    ab_keeps_clear(&keeps);
    ab_dd_close(&keeps.dd);
    return count;
}

/* These are large enough for strategies to take turns. A small budget gives a lower bound. */
START_TEST(branching_agrees_with_clauses)
{
    ab_context *ctx = ab_context_new();
    ab_network *network = random_network(ctx, (uint64_t)_i, 40 + 5 * (uint32_t)_i);

    for (ab_trap_kind kind = AB_TRAP_MINIMAL; kind <= AB_TRAP_FIXED; kind += 2) {
        struct ab_traps *all, *some;

        CHECK_OK(ctx, ab_traps_find(ctx, network, (struct ab_trap_query){kind, .steps = INFINITY},
                                    &all));
        CHECK_OK(ctx,
                 ab_traps_find(ctx, network, (struct ab_trap_query){kind, .steps = 1e4}, &some));
        ck_assert_double_eq(all->count.value, count_by_clauses(ctx, network, &all->encoding, kind));
        ck_assert_double_le(some->count.value, all->count.value);
        ck_assert(some->status == AB_ERR_TOO_LARGE || some->count.value == all->count.value);
        ab_traps_free(all);
        ab_traps_free(some);
    }
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

/* Each pigeon takes a hole, and no two share one. Refuting that takes restarts and forgetting. */
START_TEST(the_solver_counts_permutations)
{
    uint32_t pigeons = _i == 0 ? 6 : 8, holes = _i == 0 ? 6 : 7, clause[64], models = 0;
    struct ab_sat sat = {.ctx = ab_context_new()};

    ab_sat_reset(&sat, pigeons * holes, pigeons * holes, false);
    for (uint32_t p = 0; p < pigeons; p++) {
        for (uint32_t h = 0; h < holes; h++) {
            clause[h] = 2 * (p * holes + h);
            for (uint32_t q = 0; q < p; q++)
                ab_sat_add(&sat, (uint32_t[]){clause[h] + 1, 2 * (q * holes + h) + 1}, 2);
        }
        ab_sat_add(&sat, clause, holes);
    }
    for (; ab_sat_solve(&sat, UINT32_MAX) == AB_SAT_MODEL; models++) {
        for (uint32_t v = 0; v < pigeons * holes; v++)
            clause[v] = 2 * v + ab_sat_holds(&sat, 2 * v);
        ab_sat_exclude(&sat, clause, pigeons * holes);
    }
    ck_assert_uint_eq(models, _i == 0 ? 720 : 0);
    ck_assert(sat.refuted && (_i == 0 || sat.forgettings > 0));
    ab_sat_clear(&sat);
    ab_context_free(sat.ctx);
}
END_TEST

void
add_trap_tests(TCase *tests)
{
    tcase_add_loop_test(tests, trap_spaces_match_brute_force, 0, 4);
    tcase_add_loop_test(tests, branching_agrees_with_clauses, 0, 12);
    tcase_add_loop_test(tests, the_solver_counts_permutations, 0, 2);
}
