/* Screens and interventions against brute force, and their rows in parts, saved and cut short. */
#include "screen/screen.h"
#include "base/file.h"
#include "base/memory.h"
#include "control/proof.h"
#include "engines/coverage.h"
#include "network/start.h"
#include "plan/options.h"
#include "screen/oracle.h"
#include "support/files.h"
#include "support/main.h"
#include "support/states.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum {
    MOST_ROWS = 512
};

static ab_screen *
new_screen(const struct subject *s, ab_perturb perturb, unsigned most)
{
    ab_screen *screen;

    CHECK_OK(s->ctx, ab_screen_new(s->ctx, s->model->network, s->options, &screen));
    CHECK_OK(s->ctx, ab_screen_add_all(s->ctx, screen, NULL, 0, perturb, most));
    ck_assert_uint_le(ab_screen_row_count(screen), MOST_ROWS);
    return screen;
}

static const char *
saved(ab_context *ctx, ab_screen *screen)
{
    const char *text;

    CHECK_OK(ctx, ab_screen_save(ctx, screen, &text));
    return text;
}

static void
check_ranking(const struct subject *s, const ab_screen *screen, const double *change)
{
    size_t count = ab_screen_row_count(screen), rows[MOST_ROWS];

    for (ab_rank rank = AB_RANK_CHANGE; rank <= AB_RANK_DECREASE; rank++) {
        bool seen[MOST_ROWS] = {false}, right = true;
        double before = INFINITY;
        CHECK_OK(s->ctx, ab_screen_rank(s->ctx, screen, 0, rank, rows));
        for (size_t i = 0; i < count; i++) {
            double rise = change[rows[i]];
            double score = rank == AB_RANK_CHANGE     ? fabs(rise)
                           : rank == AB_RANK_INCREASE ? rise
                                                      : -rise;
            right &= !seen[rows[i]] && score <= before + 2e-9;
            seen[rows[i]] = true;
            before = score;
        }
        ck_assert(right);
    }
}

START_TEST(rows_match_brute_force)
{
    double figures[4][MOST_ROWS];
    uint8_t states[MOST_ROWS];
    bool sampled = _i % 5 == 4;
    struct subject s;

    subject_init(&s, (uint64_t)_i, 6);
    ab_options_set_engine(s.options, sampled ? AB_ENGINE_SAMPLING : AB_ENGINE_AUTO);
    ab_options_set_tolerance(s.options, 0.02);
    ab_screen *screen = new_screen(&s, AB_PERTURB_EVERY_LEVEL, 2);
    CHECK_OK(s.ctx, ab_screen_run(s.ctx, screen, NULL, 0));
    ab_screen_states(screen, states);
    for (ab_column column = AB_COLUMN_PROBABILITY; column <= AB_COLUMN_CHANGE; column++)
        ab_screen_column(screen, 0, column, figures[column]);
    for (size_t row = 0; row < ab_screen_row_count(screen); row++) {
        double truth = oracle_probability(&s, read_held(&s, ab_screen_perturbation(screen, row)));
        double value = figures[AB_COLUMN_PROBABILITY][row], slack = sampled ? 0.03 : 1e-10;
        ck_assert_msg(fabs(value - truth) < (sampled ? 0.05 : 1e-6) &&
                          truth >= figures[AB_COLUMN_LOWER][row] - slack &&
                          truth <= figures[AB_COLUMN_UPPER][row] + slack,
                      "%s: %.12g, not %.12g", ab_screen_perturbation(screen, row), value, truth);
        ck_assert(states[row] == (sampled ? AB_ROW_SAMPLED : AB_ROW_EXACT));
        ck_assert_double_eq_tol(figures[AB_COLUMN_CHANGE][row],
                                value - figures[AB_COLUMN_PROBABILITY][0], 1e-15);
    }
    check_ranking(&s, screen, figures[AB_COLUMN_CHANGE]);
    ab_screen_free(screen);
    subject_clear(&s);
}
END_TEST

struct change_coverage {
    struct coverage coupled_changes, coupled_rows, other_changes, other_rows;
};

/* A change that is narrower than both of its rows can only have come from coupled runs. */
static void
cover_changes(const struct subject *s, const ab_screen *screen, struct change_coverage *c)
{
    double figures[AB_COLUMN_CHANGE_UPPER + 1][MOST_ROWS];
    const double *lower = figures[AB_COLUMN_LOWER], *upper = figures[AB_COLUMN_UPPER];
    double unperturbed = oracle_probability(s, read_held(s, ""));

    for (ab_column column = AB_COLUMN_PROBABILITY; column <= AB_COLUMN_CHANGE_UPPER; column++)
        ab_screen_column(screen, 0, column, figures[column]);
    for (size_t row = 1; row < ab_screen_row_count(screen); row++) {
        double truth = oracle_probability(s, read_held(s, ab_screen_perturbation(screen, row)));
        double from = figures[AB_COLUMN_CHANGE_LOWER][row],
               to = figures[AB_COLUMN_CHANGE_UPPER][row];
        bool coupled = to - from < fmin(upper[row] - lower[row], upper[0] - lower[0]);
        ck_assert(from <= figures[AB_COLUMN_CHANGE][row] && figures[AB_COLUMN_CHANGE][row] <= to);
        ck_assert_double_le(upper[row] - lower[row], 2 * s->options->tolerance);
        cover(coupled ? &c->coupled_changes : &c->other_changes, from, to, truth - unperturbed);
        cover(coupled ? &c->coupled_rows : &c->other_rows, lower[row], upper[row], truth);
    }
}

/* Rows of one screen share the error of row 0, so each screen has only a few. */
START_TEST(changes_have_intervals_that_hold)
{
    struct change_coverage c = {0};

    for (uint64_t seed = 0; seed < 400; seed++) {
        struct subject s;
        ab_screen *screen;
        subject_init(&s, seed, 6);
        ab_options_set_engine(s.options, AB_ENGINE_SAMPLING);
        ab_options_set_tolerance(s.options, 0.02);
        ab_options_set_seed(s.options, seed);
        const char *targets[] = {ab_network_species_name(s.model->network, 0),
                                 ab_network_species_name(s.model->network, 3)};
        CHECK_OK(s.ctx, ab_screen_new(s.ctx, s.model->network, s.options, &screen));
        CHECK_OK(s.ctx, ab_screen_add_all(s.ctx, screen, targets, 2, AB_PERTURB_BOTH, 1));
        CHECK_OK(s.ctx, ab_screen_run(s.ctx, screen, NULL, 0));
        cover_changes(&s, screen, &c);
        ab_screen_free(screen);
        subject_clear(&s);
    }
    check_coverage(c.coupled_changes);
    check_coverage(c.coupled_rows);
    check_coverage(c.other_changes);
    check_coverage(c.other_rows);
}
END_TEST

/* A race, which `x` tips only while four others are all on. */
START_TEST(a_small_change_is_narrower_than_its_rows)
{
    const char *text = "a, !b\nb, !a & !(x & c & d & e & f)\nx, x\nc, c\nd, d\ne, e\nf, f\n";
    struct coverage coverage = {0};
    ab_context *ctx = ab_context_new();
    double figures[AB_COLUMN_CHANGE_UPPER + 1][2];
    ab_network *network;

    CHECK_OK(ctx, ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, &network));
    for (uint64_t seed = 0; seed < 300; seed++) {
        ab_options *options = sampling_options(ctx, seed, 0.01);
        ab_screen *screen;
        CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){"a"}, 1));
        CHECK_OK(ctx, ab_screen_new(ctx, network, options, &screen));
        CHECK_OK(ctx, ab_screen_add(ctx, screen, "x=0", NULL));
        CHECK_OK(ctx, ab_screen_run(ctx, screen, NULL, 0));
        for (ab_column column = AB_COLUMN_LOWER; column <= AB_COLUMN_CHANGE_UPPER; column++)
            ab_screen_column(screen, 0, column, figures[column]);
        double from = figures[AB_COLUMN_CHANGE_LOWER][1], to = figures[AB_COLUMN_CHANGE_UPPER][1];
        if (to - from < figures[AB_COLUMN_UPPER][0] - figures[AB_COLUMN_LOWER][0] &&
            to - from < figures[AB_COLUMN_UPPER][1] - figures[AB_COLUMN_LOWER][1])
            cover(&coverage, from, to, -1.0 / 64);
        ab_screen_free(screen);
        ab_options_free(options);
    }
    ck_assert_double_ge(coverage.total, 285);
    check_coverage(coverage);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

START_TEST(a_failed_allocation_in_coupled_runs_leaks_nothing)
{
    const char *text = "a, !b\nb, !a & !(x & c & d & e)\nx, x\nc, c\nd, d\ne, e\n";
    ab_context *ctx = ab_context_new();
    ab_options *options = sampling_options(ctx, 0, 0.025);
    ab_network *network;

    ab_context_set_threads(ctx, 1);
    CHECK_OK(ctx, ab_network_parse(ctx, text, strlen(text), AB_FORMAT_BNET, &network));
    CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){"a"}, 1));
    for (int64_t turn = 1; ctx->account->fail_after <= 0; turn++) {
        uint64_t used = ctx->account->used;
        ab_screen *screen;
        CHECK_OK(ctx, ab_screen_new(ctx, network, options, &screen));
        CHECK_OK(ctx, ab_screen_add(ctx, screen, "x=0", NULL));
        ctx->account->fail_after = turn;
        ab_status status = ab_screen_run(ctx, screen, NULL, 0);
        ck_assert(status == AB_OK || status == AB_ERR_NO_MEMORY);
        ck_assert(ctx->account->fail_after <= 0 || screen->baseline.coupling.size > 0);
        ab_screen_free(screen);
        ck_assert_uint_eq(ctx->account->used, used);
    }
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

/* Every pair of a mask and values that holds whole species at admissible levels, up to two. */
static size_t
list_held(const struct subject *s, struct held *all)
{
    const ab_network *network = s->model->network;
    size_t count = 0;

    for (unsigned mask = 0; mask < s->model->states; mask++) {
        unsigned species = 0;
        for (unsigned v = 0; v < s->model->variables; v++) {
            bool follows = v > 0 && ab_network_threshold(network, v) > 1;
            species += follows ? 9 * ((mask >> v ^ mask >> (v - 1)) & 1) : mask >> v & 1;
        }
        for (unsigned on = 0; species <= 2 && on <= mask; on++)
            if ((on & ~mask) == 0 && s->model->admissible[on])
                all[count++] = (struct held){mask, on};
    }
    return count;
}

START_TEST(interventions_match_brute_force)
{
    const char *targets[NAIVE_VARIABLES];
    struct held all[MOST_ROWS];
    bool certain[MOST_ROWS];
    ab_interventions *found;
    struct subject s;
    size_t minimal = 0;

    subject_init(&s, (uint64_t)_i, 7);
    for (unsigned v = 0; v < s.model->variables; v++)
        targets[v] = ab_network_species_name(s.model->network, v);
    CHECK_OK(s.ctx, ab_interventions_find(s.ctx, s.model->network, s.options, targets,
                                          s.model->variables, AB_PERTURB_EVERY_LEVEL, 2, &found));
    ck_assert_int_eq(ab_interventions_status(found), AB_OK);
    for (size_t i = 0, count = list_held(&s, all); i < count; i++) {
        bool wanted = certain[i] = oracle_is_certain(&s, all[i]), listed = false;
        for (size_t j = 0; j < i; j++)
            wanted &= !(certain[j] && (all[j].mask & ~all[i].mask) == 0 &&
                        (all[i].on & all[j].mask) == all[j].on);
        for (size_t j = 0; j < ab_interventions_count(found); j++) {
            struct held held = read_held(&s, ab_interventions_perturbation(found, j));
            listed |= held.mask == all[i].mask && held.on == all[i].on;
        }
        ck_assert_msg(listed == wanted, "%s: %x at %x", s.phenotype, all[i].mask, all[i].on);
        minimal += wanted;
    }
    ck_assert_uint_eq(ab_interventions_count(found), minimal);
    ab_interventions_free(found);
    subject_clear(&s);
}
END_TEST

/* The cheap ways settle most cases, so each is also tried alone. */
START_TEST(each_way_of_proof_is_right)
{
    for (uint64_t seed = 50 * (uint64_t)_i; seed < 50 * ((uint64_t)_i + 1); seed++) {
        enum ab_answer walks = AB_ANSWER_OPEN, attractors = AB_ANSWER_OPEN, reach = AB_ANSWER_OPEN;
        struct subject s;

        subject_init(&s, seed, 4 + (unsigned)(seed % 5));
        struct ab_claim claim = {.network = s.model->network, .budget = 1e9};
        enum ab_answer truth =
            oracle_is_certain(&s, (struct held){0, 0}) ? AB_ANSWER_YES : AB_ANSWER_NO;
        CHECK_OK(s.ctx, ab_start_resolve(s.ctx, claim.network, s.start, &claim.start));
        CHECK_OK(s.ctx, ab_phenotypes_parse(s.ctx, claim.network, (const char *[]){s.phenotype}, 1,
                                            &claim.phenotype));
        CHECK_OK(s.ctx, ab_refute_by_walks(s.ctx, &claim, &walks));
        CHECK_OK(s.ctx, ab_decide_by_attractors(s.ctx, &claim, &attractors));
        CHECK_OK(s.ctx, ab_decide_by_reach(s.ctx, &claim, &reach));
        ck_assert_msg(
            reach == truth && (walks == truth || walks == AB_ANSWER_OPEN) &&
                (attractors == truth || (attractors == AB_ANSWER_OPEN && s.start != NULL)),
            "seed %d: %d %d %d, not %d", (int)seed, walks, attractors, reach, truth);
        ab_phenotypes_clear(&claim.phenotype);
        ab_start_free(claim.start);
        subject_clear(&s);
    }
}
END_TEST

START_TEST(parts_merge_into_the_whole)
{
    struct subject s;

    subject_init(&s, 20 + (uint64_t)_i, 8);
    ab_options_set_engine(s.options, _i % 2 ? AB_ENGINE_SAMPLING : AB_ENGINE_AUTO);
    ab_options_set_tolerance(s.options, 0.05);
    ab_screen *whole = new_screen(&s, AB_PERTURB_BOTH, 2);
    ab_screen *merged = new_screen(&s, AB_PERTURB_BOTH, 2);
    ab_context_set_threads(s.ctx, 3);
    CHECK_OK(s.ctx, ab_screen_run(s.ctx, whole, NULL, 0));
    ab_context_set_threads(s.ctx, 1);
    for (size_t first = 0; first < 3; first++) {
        size_t rows[MOST_ROWS], count = 0;
        ab_screen *part;
        CHECK_OK(s.ctx, ab_screen_new(s.ctx, s.model->network, s.options, &part));
        for (size_t row = first; row < ab_screen_row_count(whole); row += 3)
            CHECK_OK(s.ctx, ab_screen_add(s.ctx, part, ab_screen_perturbation(whole, row),
                                          &rows[count++]));
        CHECK_OK(s.ctx, ab_screen_run(s.ctx, part, rows, count));
        ck_assert((strstr(saved(s.ctx, part), "\n\t") != NULL) == (first == 0));
        CHECK_OK(s.ctx, ab_screen_restore(s.ctx, merged, saved(s.ctx, part)));
        ab_screen_free(part);
    }
    ck_assert(strcmp(saved(s.ctx, merged), saved(s.ctx, whole)) == 0);
    ab_screen_free(whole);
    ab_screen_free(merged);
    subject_clear(&s);
}
END_TEST

START_TEST(text_cut_anywhere_keeps_its_whole_lines)
{
    struct subject s;

    subject_init(&s, 6, 3);
    ab_screen *whole = new_screen(&s, AB_PERTURB_KNOCK_OUT, 1);
    CHECK_OK(s.ctx, ab_screen_run(s.ctx, whole, NULL, 0));
    char *text = strdup(saved(s.ctx, whole));
    size_t header = strcspn(text, "\n") + 1;
    for (size_t length = strlen(text) + 1; length-- > 0;) {
        ab_screen *screen = new_screen(&s, AB_PERTURB_KNOCK_OUT, 1);
        text[length] = '\0';
        CHECK_OK(s.ctx, ab_screen_restore(s.ctx, screen, text));
        size_t lines = length < header ? header : (size_t)(strrchr(text, '\n') + 1 - text);
        ck_assert_uint_eq(strlen(saved(s.ctx, screen)), lines);
        CHECK_OK(s.ctx, ab_screen_run(s.ctx, screen, NULL, 0));
        ck_assert_str_eq(saved(s.ctx, screen), saved(s.ctx, whole));
        ab_screen_free(screen);
    }
    free(text);
    ab_screen_free(whole);
    subject_clear(&s);
}
END_TEST

static int
stop_after(void *user, const char *stage, double fraction)
{
    ck_assert_str_ne(stage, "");
    return fraction >= *(const double *)user;
}

START_TEST(a_cancelled_screen_keeps_its_rows_and_goes_on)
{
    double share = 0.3;
    struct subject s;

    subject_init(&s, 0, 8);
    ab_screen *whole = new_screen(&s, AB_PERTURB_BOTH, 2),
              *cut = new_screen(&s, AB_PERTURB_BOTH, 2);
    CHECK_OK(s.ctx, ab_screen_run(s.ctx, whole, NULL, 0));
    ab_context_set_threads(s.ctx, 1);
    ab_context_set_progress(s.ctx, stop_after, &share);
    s.ctx->progress_interval = 0;
    CHECK_FAILS(s.ctx, ab_screen_run(s.ctx, cut, NULL, 0), AB_ERR_CANCELLED, "cancelled");
    double kept = (double)strlen(saved(s.ctx, cut)) / (double)strlen(saved(s.ctx, whole));
    ck_assert(kept > 0.1 && kept < 0.9);
    ab_context_set_progress(s.ctx, NULL, NULL);
    CHECK_OK(s.ctx, ab_screen_run(s.ctx, cut, NULL, 0));
    ck_assert(strcmp(saved(s.ctx, cut), saved(s.ctx, whole)) == 0);
    ab_screen_free(whole);
    ab_screen_free(cut);
    subject_clear(&s);
}
END_TEST

static bool
lists(const ab_interventions *found, const char *perturbation)
{
    for (size_t i = 0; i < ab_interventions_count(found); i++)
        if (strcmp(ab_interventions_perturbation(found, i), perturbation) == 0)
            return true;
    return false;
}

struct countdown {
    ab_context *ctx;
    int polls;
};

static int
run_out_of_time(void *user, const char *stage, double fraction)
{
    struct countdown *countdown = user;

    (void)fraction;
    if (strcmp(stage, "searching for interventions") == 0 && --countdown->polls == 0)
        ab_context_set_time_limit(countdown->ctx, 1e-300);
    return 0;
}

/* Any one of the cues suffices, and they are tried in their order. */
START_TEST(the_time_limit_keeps_the_interventions_found)
{
    static const char *const cues[] = {"a=1", "b=1", "c=1"};
    ab_context *ctx = ab_context_new();
    ab_network *network = network_from(ctx, "safe, a | b | c");
    unsigned counts_seen = 0;
    ab_options *options;

    CHECK_OK(ctx, ab_options_new(ctx, &options));
    CHECK_OK(ctx, ab_options_set_phenotypes(ctx, options, (const char *[]){"safe"}, 1));
    ab_options_set_at_limit(options, AB_AT_LIMIT_KEEP);
    ab_context_set_threads(ctx, 1);
    ctx->progress_interval = 0;
    for (int turn = 1, partial = 1; partial; turn++) {
        ab_interventions *found;
        struct countdown countdown = {ctx, turn};
        ab_context_clear_warnings(ctx);
        ab_context_set_time_limit(ctx, 0);
        ab_context_set_progress(ctx, run_out_of_time, &countdown);
        CHECK_OK(ctx,
                 ab_interventions_find(ctx, network, options, NULL, 0, AB_PERTURB_BOTH, 1, &found));
        size_t count = ab_interventions_count(found);
        partial = ab_interventions_status(found) == AB_ERR_TIME_LIMIT;
        ck_assert(partial ? warned_of(ctx, "there may be others") && count <= 3 : count == 3);
        for (size_t i = 0; i < count && i < BASE_LENGTH(cues); i++)
            ck_assert(lists(found, cues[i]) && ab_interventions_is_proved(found, i));
        counts_seen |= 1U << count;
        ab_interventions_free(found);
    }
    ck_assert_uint_eq(counts_seen, 15);
    ab_options_free(options);
    ab_network_free(network);
    ab_context_free(ctx);
}
END_TEST

START_TEST(synergy_leaves_out_a_pair_until_it_has_its_parts)
{
    const char *const rows[] = {"g0=0", "g1=0", "g0=0,g1=0", "g0=0,g2=0"};
    struct subject s;
    ab_screen *screen;
    ab_result *result;

    subject_init(&s, 6, 3);
    CHECK_OK(s.ctx, ab_screen_new_at(s.ctx, s.model->network, s.options, 1, &screen));
    for (size_t i = 0; i < BASE_LENGTH(rows); i++)
        CHECK_OK(s.ctx, ab_screen_add(s.ctx, screen, rows[i], NULL));
    for (int pairs = 1; pairs <= 2; pairs++) {
        ab_context_clear_warnings(s.ctx);
        CHECK_OK(s.ctx, ab_screen_run(s.ctx, screen, NULL, 0));
        CHECK_OK(s.ctx, ab_screen_synergy(s.ctx, screen, 0, &result));
        ck_assert_double_eq(ab_result_number(result, "pair_count"), pairs);
        ck_assert_uint_eq(ab_context_warning_count(s.ctx), pairs == 1);
        ab_result_free(result);
        CHECK_OK(s.ctx, ab_screen_add_parts(s.ctx, screen));
    }
    ab_screen_free(screen);
    subject_clear(&s);
}
END_TEST

START_TEST(bad_arguments_are_refused)
{
    struct subject s;
    ab_screen *screen;
    size_t rows[MOST_ROWS] = {99};

    subject_init(&s, 0, 4);
    ab_context *ctx = s.ctx;
    CHECK_FAILS(ctx, ab_screen_new(ctx, s.model->network, NULL, &screen), AB_ERR_ARGUMENT,
                "needs a phenotype");
    screen = new_screen(&s, AB_PERTURB_BOTH, 1);
    CHECK_FAILS(ctx, ab_screen_run(ctx, screen, rows, 1), AB_ERR_ARGUMENT, "no row 99");
    CHECK_FAILS(ctx, ab_screen_add(ctx, screen, "g0=2", NULL), AB_ERR_ARGUMENT, "0 or 1");
    CHECK_FAILS(ctx, ab_screen_add_all(ctx, screen, NULL, 0, AB_PERTURB_BOTH, 0), AB_ERR_ARGUMENT,
                "from 1 to");
    CHECK_FAILS(ctx, ab_screen_rank(ctx, screen, 1, AB_RANK_CHANGE, rows), AB_ERR_ARGUMENT,
                "no phenotype 1");
    ck_assert_ptr_null(ab_screen_perturbation(screen, 9));
    CHECK_OK(ctx, ab_screen_add(ctx, screen, "g2 = on; g1=0", rows));
    ck_assert_str_eq(ab_screen_perturbation(screen, rows[0]), "g1=0,g2=1");
    ab_screen_free(screen);
    subject_clear(&s);
}
END_TEST

START_TEST(a_disk_that_fills_keeps_whole_rows_to_resume_from)
{
    char path[] = "/tmp/screen-XXXXXX";
    struct subject s;

    subject_init(&s, 6, 3);
    ab_context_set_threads(s.ctx, 1);
    struct base_text file = {.ctx = s.ctx};
    ab_screen *whole = new_screen(&s, AB_PERTURB_BOTH, 1);
    ab_screen *cut = new_screen(&s, AB_PERTURB_BOTH, 1);
    ab_screen *resumed = new_screen(&s, AB_PERTURB_BOTH, 1);
    CHECK_OK(s.ctx, ab_screen_run(s.ctx, whole, NULL, 0));
    size_t length = strlen(saved(s.ctx, whole));

    ck_assert_int_eq(close(mkstemp(path)), 0);
    CHECK_OK(s.ctx, ab_screen_resume(s.ctx, cut, path));
    limit_file_size(length - 2);
    ab_status status = ab_screen_run(s.ctx, cut, NULL, 0);
    limit_file_size(0);
    CHECK_FAILS(s.ctx, status, AB_ERR_IO, "File too large");
    CHECK_OK(s.ctx, base_read_file(s.ctx, path, length, &file));
    ck_assert(file.length > length / 2 && file.data[file.length - 1] == '\n');

    CHECK_OK(s.ctx, ab_screen_resume(s.ctx, resumed, path));
    ck_assert_uint_eq(strlen(saved(s.ctx, resumed)), file.length);
    CHECK_OK(s.ctx, ab_screen_run(s.ctx, resumed, NULL, 0));
    ck_assert_str_eq(saved(s.ctx, resumed), saved(s.ctx, whole));
    unlink(path);
    base_free(file.data);
    ab_screen_free(resumed);
    ab_screen_free(cut);
    ab_screen_free(whole);
    subject_clear(&s);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, rows_match_brute_force, 0, 32);
    tcase_add_test(tests, changes_have_intervals_that_hold);
    tcase_add_test(tests, a_small_change_is_narrower_than_its_rows);
    tcase_add_test(tests, a_failed_allocation_in_coupled_runs_leaks_nothing);
    tcase_add_loop_test(tests, interventions_match_brute_force, 0, 64);
    tcase_add_loop_test(tests, each_way_of_proof_is_right, 0, 16);
    tcase_add_loop_test(tests, parts_merge_into_the_whole, 0, 4);
    tcase_add_test(tests, text_cut_anywhere_keeps_its_whole_lines);
    tcase_add_test(tests, a_cancelled_screen_keeps_its_rows_and_goes_on);
    tcase_add_test(tests, the_time_limit_keeps_the_interventions_found);
    tcase_add_test(tests, synergy_leaves_out_a_pair_until_it_has_its_parts);
    tcase_add_test(tests, bad_arguments_are_refused);
    tcase_add_test(tests, a_disk_that_fills_keeps_whole_rows_to_resume_from);
}
