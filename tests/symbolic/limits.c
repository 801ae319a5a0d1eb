/* The symbolic engine when memory, time or patience runs out. */
#include "base/memory.h"
#include "base/text.h"
#include "support/expiry.h"
#include "support/naive.h"
#include "symbolic/attractors.h"
#include "symbolic/suites.h"

#include <limits.h>
#include <math.h>
#include <string.h>

static ab_network *
parse(ab_context *ctx, const char *text)
{
    ab_network *network;

    CHECK_OK(ctx, ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, &network));
    return network;
}

/* A switch, and a ring with a branch that oscillates when the switch and the input are on. */
static const char switched_ring[] =
    "a, b\nb, a\nc, a & i & !h\nd, c\ne, d\nf, e | c & j\ng, f\nh, g\n"
    "k, d & !g | k & a\nl, k ^ e\n";

/* With `go` off all is at rest. With it on, one fixed point stands beside a tangle of parities. */
static ab_network *
tangle(ab_context *ctx, unsigned count)
{
    struct base_text text = {.ctx = ctx};

    base_puts(&text, "hold, hold & go\n");
    for (unsigned v = 0; v < count; v++)
        base_printf(&text, "x%u, hold & (x%u ^ !x%u & x%u ^ %s)\n", v, (v + 1) % count,
                    (7 * v + 3) % count, (v * v + 11) % count, v == 0 ? "1" : "0");
    ab_network *network = parse(ctx, text.data);
    base_free(text.data);
    return network;
}

START_TEST(a_limit_keeps_what_was_found)
{
    static const ab_status limits[] = {AB_ERR_TOO_LARGE, AB_ERR_NO_MEMORY, AB_ERR_TIME_LIMIT};
    struct expiry expiry = {.polls = INT_MAX};
    ab_context *ctx = _i == 2 ? expiring_context(&expiry) : ab_context_new();
    ab_network *network = tangle(ctx, 151);
    ab_attractors *attractors = NULL;

    for (ab_at_limit at_limit = AB_AT_LIMIT_FAIL; at_limit <= AB_AT_LIMIT_KEEP; at_limit++) {
        ab_attractors_free(attractors);
        double steps = _i == 0 ? 2e6 : INFINITY;

        ab_context_set_memory_limit(ctx, _i == 1 ? 2 << 20 : 0);
        ab_context_set_time_limit(ctx, _i == 2 ? 1e6 : 0);
        expiry.polls = 20;
        ab_status status =
            ab_attractors_search_with_traps(ctx, network, NULL, at_limit, &steps, &attractors);
        ck_assert_int_eq(status, at_limit == AB_AT_LIMIT_KEEP || _i == 0 ? AB_OK : limits[_i]);
        ck_assert_ptr_nonnull(strstr(ab_context_error(ctx), "fixing inputs"));
    }
    ck_assert_int_eq(ab_attractors_status(attractors), limits[_i]);
    if (_i == 1)
        ck_assert_double_ge(ab_attractors_total(attractors, AB_TOTAL_FIXED_POINTS), 1);
    ab_attractors_free(attractors);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

/* Lists them, and checks that each is a fixed point that is found again. */
static void
check_three_fixed_points(ab_context *ctx, const ab_attractors *attractors)
{
    ab_cursor *cursor, *other;
    int found, inside;
    unsigned seen = 0;

    CHECK_OK(ctx, ab_cursor_new(ctx, attractors, &cursor));
    CHECK_OK(ctx, ab_cursor_new(ctx, attractors, &other));
    for (int i = 0; i < 3; i++) {
        CHECK_OK(ctx, ab_cursor_next(ctx, cursor, &found));
        ck_assert(found && ab_cursor_size(cursor) == 1);
        const char *state = ab_cursor_state(cursor);
        seen |= 1U << (2 * (state[0] == '1') + (state[1] == '1'));
        CHECK_OK(ctx, ab_cursor_locate(ctx, other, state, &found));
        CHECK_OK(ctx, ab_cursor_contains(ctx, other, state, &inside));
        ck_assert(found && inside);
    }
    ck_assert_int_eq(__builtin_popcount(seen), 3);
    CHECK_OK(ctx, ab_cursor_next(ctx, cursor, &found));
    ck_assert(!found);
    ab_cursor_free(cursor);
    ab_cursor_free(other);
}

/* With both inputs on, a parity tangle oscillates for ever. Each other choice has a fixed point. */
START_TEST(a_partial_result_has_each_fixed_point_once)
{
    ab_context *ctx = ab_context_new();
    struct base_text text = {.ctx = ctx};
    ab_attractors *attractors;
    double steps = _i == 0 ? 6e5 : INFINITY; /* too few to reach a split */

    base_puts(&text, "a, a\nb, b\nclock, a & b & !clock\n");
    for (unsigned v = 0; v < 151; v++)
        base_printf(&text, "x%u, a & b & (x%u ^ !x%u & x%u ^ clock)\n", v, (v + 1) % 151,
                    (7 * v + 3) % 151, (v * v + 11) % 151);
    ab_network *network = parse(ctx, text.data);
    ab_context_set_memory_limit(ctx, _i == 1 ? 2 << 20 : 0);
    CHECK_OK(ctx, ab_attractors_search_with_traps(ctx, network, NULL, AB_AT_LIMIT_KEEP, &steps,
                                                  &attractors));
    ck_assert_int_ne(ab_attractors_status(attractors), AB_OK);
    ck_assert_int_eq(attractors->part_count > 0, _i == 1);
    for (ab_total total = AB_TOTAL_ATTRACTORS; total <= AB_TOTAL_STATES; total++)
        ck_assert_double_eq(ab_attractors_total(attractors, total), 3);
    ck_assert_str_eq(attractors->minimal_traps->count.digits, "4");
    check_three_fixed_points(ctx, attractors);
    base_free(text.data);
    ab_attractors_free(attractors);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

/* A search that is short of memory splits the space at an input. */
START_TEST(parts_add_up)
{
    ab_context *ctx = ab_context_new();
    ab_network *network = parse(ctx, switched_ring);
    ab_attractors *whole, *split = NULL;
    ab_groups *groups[2];

    CHECK_OK(ctx, ab_attractors_find(ctx, network, NULL, AB_AT_LIMIT_FAIL, &whole));
    for (int64_t turn = 1; split == NULL || split->part_count < 2; turn++) {
        ab_attractors_free(split);
        ck_assert_int_lt(turn, 100);
        ctx->account->fail_after = turn;
        if (ab_attractors_find(ctx, network, NULL, AB_AT_LIMIT_FAIL, &split) != AB_OK)
            ck_assert_ptr_null(split);
    }
    CHECK_OK(ctx, ab_groups_find(ctx, whole, "i,j,l", NULL, 0, &groups[0]));
    CHECK_OK(ctx, ab_groups_find(ctx, split, "i,j,l", NULL, 0, &groups[1]));
    ck_assert_uint_eq(ab_groups_count(groups[0]), ab_groups_count(groups[1]));
    for (size_t g = 0; g < ab_groups_count(groups[0]); g++) {
        ck_assert_str_eq(ab_groups_pattern(groups[0], g), ab_groups_pattern(groups[1], g));
        ck_assert_double_eq(ab_groups_total(groups[0], g, AB_TOTAL_STATES),
                            ab_groups_total(groups[1], g, AB_TOTAL_STATES));
    }
    ab_groups_free(groups[0]);
    ab_groups_free(groups[1]);
    ab_attractors_free(whole);
    ab_attractors_free(split);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

START_TEST(mistakes_are_refused)
{
    ab_context *ctx = ab_context_new();
    ab_network *network = parse(ctx, "a, !b\nb, !a\n");
    ab_attractors *attractors;
    ab_cursor *cursor;
    int found;

    CHECK_OK(ctx, ab_attractors_find(ctx, network, NULL, AB_AT_LIMIT_FAIL, &attractors));
    CHECK_OK(ctx, ab_cursor_new(ctx, attractors, &cursor));
    ck_assert(ab_cursor_pattern(cursor) == NULL && isnan(ab_cursor_size(cursor)));
    ck_assert_int_eq(ab_cursor_find_basins(ctx, cursor, 1), AB_ERR_ARGUMENT);
    ck_assert_int_eq(ab_cursor_locate(ctx, cursor, "0*", &found), AB_ERR_ARGUMENT);
    ck_assert_int_eq(ab_cursor_locate(ctx, cursor, "010", &found), AB_ERR_ARGUMENT);
    ck_assert(isnan(ab_attractors_total(attractors, (ab_total)3)));
    ab_cursor_free(cursor);
    ab_attractors_free(attractors);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

START_TEST(a_negative_loop_takes_steps_in_proportion_to_its_length)
{
    static const unsigned lengths[] = {1000, 10000};
    unsigned length = lengths[_i];
    ab_context *ctx = ab_context_new();
    struct base_text text = {.ctx = ctx};
    ab_attractors *attractors;
    double steps = 1000.0 * length;

    base_printf(&text, "x0, !x%u\n", length - 1);
    for (unsigned v = 1; v < length; v++)
        base_printf(&text, "x%u, x%u\n", v, v - 1);
    ab_network *network = parse(ctx, text.data);
    CHECK_OK(ctx, ab_attractors_search(ctx, network, NULL, AB_AT_LIMIT_FAIL, &steps, &attractors));
    ck_assert_int_eq(ab_attractors_status(attractors), AB_OK);
    ck_assert_double_eq(ab_attractors_total(attractors, AB_TOTAL_ATTRACTORS), 1);
    ck_assert_double_eq(ab_attractors_total(attractors, AB_TOTAL_STATES), 2.0 * length);
    base_free(text.data);
    ab_attractors_free(attractors);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

void
add_limit_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_limit_keeps_what_was_found, 0, 3);
    tcase_add_loop_test(tests, a_partial_result_has_each_fixed_point_once, 0, 2);
    tcase_add_loop_test(tests, a_negative_loop_takes_steps_in_proportion_to_its_length, 0, 2);
    tcase_add_test(tests, parts_add_up);
    tcase_add_test(tests, mistakes_are_refused);
}
