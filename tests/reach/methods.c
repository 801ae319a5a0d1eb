/* Each method of reachability by itself, against breadth-first search. The first usually wins. */
#include "base/memory.h"
#include "base/random.h"
#include "reach/diagrams.h"
#include "reach/path.h"
#include "support/main.h"
#include "support/naive.h"

#include <math.h>

enum {
    VARIABLES = 9
};

/* The start, the goal and what to avoid are random patterns. */
struct subject {
    ab_context *ctx;
    struct naive_model *model;
    ab_options *options;
    struct ab_request request;
    struct ab_reach_problem problem;
    char start[VARIABLES + 1], goal[VARIABLES + 1], avoided[VARIABLES + 1];
    uint32_t distances[NAIVE_STATES]; /* to the goal */
    uint32_t fewest;
};

static bool
fits(const char *pattern, unsigned state)
{
    for (unsigned v = 0; v < VARIABLES; v++)
        if (pattern[v] == "10"[state >> v & 1])
            return false;
    return true;
}

/* Some values of an admissible state. */
static void
draw_pattern(const struct naive_model *model, uint64_t *random, unsigned kept, char *pattern)
{
    unsigned state;

    do
        state = base_random_below(random, model->states);
    while (!model->admissible[state]);
    for (unsigned v = 0; v < VARIABLES; v++)
        pattern[v] = "01*"[base_random_below(random, VARIABLES) < kept ? state >> v & 1 : 2];
}

static void
measure_distances(struct subject *s, bool avoids)
{
    const struct naive_model *model = s->model;
    bool allowed[NAIVE_STATES];

    for (unsigned state = 0; state < model->states; state++) {
        allowed[state] = model->admissible[state] && !(avoids && fits(s->avoided, state));
        s->distances[state] = allowed[state] && fits(s->goal, state) ? 0 : AB_NO_PATH;
    }
    for (uint32_t distance = 0, grew = 1; grew; distance++) {
        grew = 0;
        for (unsigned state = 0; state < model->states; state++)
            for (unsigned v = 0; v < VARIABLES && s->distances[state] == AB_NO_PATH; v++)
                if (allowed[state] && (model->flips[state] >> v & 1) &&
                    s->distances[state ^ 1U << v] == distance)
                    grew = s->distances[state] = distance + 1;
    }
    s->fewest = AB_NO_PATH;
    for (unsigned state = 0; state < model->states; state++)
        if (fits(s->start, state))
            s->fewest = BASE_MIN(s->fewest, s->distances[state]);
}

static void
open_subject(struct subject *s, int seed)
{
    uint64_t random = (uint64_t)seed;
    bool avoids = seed % 3 == 0;
    ab_start *start;

    *s = (struct subject){.ctx = ab_context_new()};
    s->model = naive_new(s->ctx, (uint64_t)seed, VARIABLES, seed % 2 ? NAIVE_LEVELS : 0);
    draw_pattern(s->model, &random, seed % 5 == 0 ? 6 : VARIABLES, s->start);
    draw_pattern(s->model, &random, 5, s->goal);
    draw_pattern(s->model, &random, 3, s->avoided);
    measure_distances(s, avoids);
    CHECK_OK(s->ctx, ab_options_new(s->ctx, &s->options));
    CHECK_OK(s->ctx, ab_start_parse(s->ctx, s->model->network, s->start, &start));
    ab_options_set_start(s->options, start);
    ab_start_free(start);
    CHECK_OK(s->ctx, ab_request_open(s->ctx, s->model->network, s->options, &s->request));
    CHECK_OK(s->ctx,
             ab_reach_open(s->ctx, &s->request, s->goal, avoids ? s->avoided : NULL, &s->problem));
}

static void
close_subject(struct subject *s)
{
    ab_reach_close(&s->problem);
    ab_request_close(s->ctx, &s->request);
    ab_options_free(s->options);
    naive_free(s->model);
    ab_context_free(s->ctx);
}

static void
check_findings(const struct subject *s, struct ab_reach_findings *findings, bool shortest)
{
    char pattern[VARIABLES];
    unsigned state = 0;

    ck_assert_int_eq(findings->reachable,
                     s->fewest != AB_NO_PATH ? AB_REACHABILITY_YES : AB_REACHABILITY_NO);
    ck_assert_uint_le(findings->fewest, s->fewest);
    if (s->fewest != AB_NO_PATH) {
        ck_assert(!shortest || (findings->length == s->fewest && findings->fewest == s->fewest));
        ab_reach_complete_start(&s->problem, findings->first_state, pattern);
        for (unsigned v = 0; v < VARIABLES; v++)
            state |= (unsigned)(pattern[v] == '1') << v;
        ck_assert(fits(s->start, state));
        for (uint32_t step = 0; step < findings->length; step++) {
            ck_assert_uint_ne(s->distances[state], AB_NO_PATH);
            ck_assert(s->model->flips[state] >> findings->variables[step] & 1);
            state ^= 1U << findings->variables[step];
        }
        ck_assert_uint_eq(s->distances[state], 0);
    }
    ab_reach_findings_clear(findings);
}

START_TEST(each_method_is_right)
{
    const struct ab_reach_findings nothing = {AB_REACHABILITY_UNKNOWN, .length = AB_NO_PATH};
    struct ab_reach_findings findings = nothing;
    struct ab_relaxation relaxation;
    struct subject s;

    open_subject(&s, _i);
    CHECK_OK(s.ctx, ab_reach_by_layers(s.ctx, &s.problem, INFINITY, &findings));
    check_findings(&s, &findings, true);
    CHECK_OK(s.ctx, ab_relaxation_open(s.ctx, &s.problem, &relaxation));
    for (int other = 0; other < 2; other++) {
        bool reachable;

        findings = nothing;
        CHECK_OK(s.ctx, ab_reach_search(s.ctx, &relaxation, other, INFINITY, &findings));
        check_findings(&s, &findings, !other);
        CHECK_OK(s.ctx, ab_reach_decide(s.ctx, &s.problem, other, INFINITY, &reachable));
        ck_assert(reachable == (s.fewest != AB_NO_PATH));
    }
    ab_relaxation_close(&relaxation);
    close_subject(&s);
}
END_TEST

START_TEST(landmarks_and_fates_hold_in_every_state)
{
    struct ab_relaxation relaxation;
    struct ab_fates fates = {0};
    struct subject s;

    open_subject(&s, _i);
    CHECK_OK(s.ctx, ab_relaxation_open(s.ctx, &s.problem, &relaxation));
    CHECK_OK(s.ctx, ab_fates_find(s.ctx, &s.problem, INFINITY, &fates));
    for (uint64_t state = 0; state < s.model->states; state++) {
        if (!s.model->admissible[state] || !fits(s.problem.trap_space, (unsigned)state))
            continue;
        struct ab_landmarks landmarks = {BASE_NEW(s.ctx, ab_literal, relaxation.literal_count), 0};
        ab_relaxation_set_state(&relaxation, &state);
        CHECK_OK(s.ctx, ab_landmarks_extend(s.ctx, &relaxation, &landmarks));
        ck_assert_uint_le(landmarks.count, s.distances[state]);
        ck_assert((landmarks.count == 0) == (s.distances[state] == 0));
        ck_assert((ab_fates_judge(&fates, &state) == AB_NEVER) ==
                  (s.distances[state] == AB_NO_PATH));
        base_free(landmarks.of);
    }
    ab_fates_clear(&fates);
    ab_relaxation_close(&relaxation);
    close_subject(&s);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, each_method_is_right, 0, 300);
    tcase_add_loop_test(tests, landmarks_and_fates_hold_in_every_state, 0, 100);
}
