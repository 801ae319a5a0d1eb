/* Interventions of any size, and each clause that the search learns, against brute force. */
#include "base/memory.h"
#include "control/certain.h"
#include "control/quick.h"
#include "screen/oracle.h"
#include "support/main.h"
#include "support/states.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_VARIABLES = 7,
    MOST_STATES = 1 << MOST_VARIABLES,
    MOST_SETS = 2187, /* of holds: 3^7 */
    SEEDS = 32        /* in one test */
};

/* A network with the truth about every set of holds. */
struct problem {
    struct subject s;
    bool oscillating;
    struct held sets[MOST_SETS];
    bool works[MOST_SETS];
    size_t count;
};

struct states {
    uint64_t bits[MOST_STATES / 64];
};

static bool
has(const struct states *states, unsigned x)
{
    return states->bits[x / 64] >> x % 64 & 1;
}

static bool
add_all(struct states *to, const struct states *from)
{
    bool grown = false;

    for (size_t w = 0; w < BASE_LENGTH(to->bits); w++) {
        grown |= (from->bits[w] & ~to->bits[w]) != 0;
        to->bits[w] |= from->bits[w];
    }
    return grown;
}

static void
find_reach(const struct naive_model *model, struct held held, struct states *reach)
{
    for (unsigned x = 0; x < model->states; x++)
        reach[x].bits[x / 64] = (uint64_t)1 << x % 64;
    for (bool grown = true; grown;) {
        grown = false;
        for (unsigned x = 0; x < model->states; x++)
            for (unsigned v = 0; v < model->variables && (x & held.mask) == held.on; v++)
                if ((model->flips[x] & ~held.mask) >> v & 1)
                    grown |= add_all(&reach[x], &reach[x ^ 1U << v]);
    }
}

static bool
works(const struct problem *p, struct held held)
{
    const struct naive_model *model = p->s.model;
    struct states reach[MOST_STATES] = {0}, reached = {0};

    find_reach(model, held, reach);
    for (unsigned x = 0; x < model->states; x++)
        if (p->s.by_state[x] > 0)
            add_all(&reached, &reach[(x & ~held.mask) | held.on]);
    for (unsigned x = 0; x < model->states; x++) {
        bool recurrent = has(&reached, x), varies = false;
        for (unsigned y = 0; y < model->states && recurrent; y++) {
            recurrent = !has(&reach[x], y) || has(&reach[y], x);
            varies |= has(&reach[x], y) && p->s.holds[y] != p->s.holds[x];
        }
        if (recurrent && !(p->oscillating ? varies : p->s.holds[x]))
            return false;
    }
    return true;
}

static bool
holds_whole_species(const struct naive_model *model, unsigned mask)
{
    for (unsigned v = 1; v < model->variables; v++)
        if (ab_network_threshold(model->network, v) > 1 && ((mask >> v ^ mask >> (v - 1)) & 1))
            return false;
    return true;
}

/* A subject's start goes round in 4 seeds, and its kind of network in 32. */
static struct problem *
problem_new(uint64_t seed)
{
    struct problem *p = calloc(1, sizeof *p);

    subject_init(&p->s, seed, 4 + (unsigned)(seed / 32 % (MOST_VARIABLES - 3)));
    p->oscillating = seed % 3 == 2;
    ab_options_set_oscillating(p->s.options, p->oscillating);
    for (unsigned mask = 0; mask < p->s.model->states; mask++) {
        for (unsigned on = 0; on <= mask && holds_whole_species(p->s.model, mask); on++) {
            if ((on & ~mask) == 0 && p->s.model->admissible[on]) {
                p->sets[p->count] = (struct held){mask, on};
                p->works[p->count++] = works(p, (struct held){mask, on});
            }
        }
    }
    return p;
}

static void
problem_free(struct problem *p)
{
    subject_clear(&p->s);
    free(p);
}

static bool
contains(struct held whole, struct held part)
{
    return (part.mask & ~whole.mask) == 0 && (whole.on & part.mask) == part.on;
}

static bool
is_minimal(const struct problem *p, size_t set)
{
    for (size_t i = 0; i < set && p->works[set]; i++)
        if (p->works[i] && contains(p->sets[set], p->sets[i]))
            return false;
    return p->works[set];
}

static void
check_interventions(const struct problem *p, uint64_t seed)
{
    const struct subject *s = &p->s;
    const char *targets[MOST_VARIABLES];
    ab_interventions *found;
    size_t minimal = 0, matched = 0;

    for (unsigned v = 0; v < s->model->variables; v++)
        targets[v] = ab_network_species_name(s->model->network, v);
    CHECK_OK(s->ctx,
             ab_interventions_find(s->ctx, s->model->network, s->options, targets,
                                   s->model->variables, AB_PERTURB_EVERY_LEVEL, 99, &found));
    for (size_t i = 0; i < p->count; i++) {
        if (!is_minimal(p, i))
            continue;
        minimal++;
        for (size_t j = 0; j < ab_interventions_count(found); j++) {
            struct held held = read_held(s, ab_interventions_perturbation(found, j));
            matched += held.mask == p->sets[i].mask && held.on == p->sets[i].on;
        }
    }
    ck_assert_msg(ab_interventions_status(found) == AB_OK && matched == minimal &&
                      ab_interventions_count(found) == minimal,
                  "seed %d: %zu of %zu, among %zu", (int)seed, matched, minimal,
                  ab_interventions_count(found));
    ab_interventions_free(found);
}

START_TEST(interventions_of_any_size_match_brute_force)
{
    for (uint64_t seed = SEEDS * (uint64_t)_i; seed < SEEDS * ((uint64_t)_i + 1); seed++) {
        struct problem *p = problem_new(seed);
        check_interventions(p, seed);
        problem_free(p);
    }
}
END_TEST

struct bench {
    const struct problem *problem;
    struct ab_screen_setup setup;
    struct ab_menu menu;
    struct ab_quick_tests quick;
    uint64_t holds[MOST_SETS]; /* each set, as the menu has it */
    uint64_t required, escapes;
};

static void
bench_open(const struct problem *p, struct bench *b)
{
    const ab_network *network = p->s.model->network;
    bool targets[MOST_VARIABLES];
    ab_context *ctx = p->s.ctx;

    *b = (struct bench){.problem = p};
    memset(targets, true, sizeof targets);
    CHECK_OK(ctx, ab_screen_setup_init(ctx, network, p->s.options, &b->setup));
    b->setup.options->oscillating = p->oscillating;
    CHECK_OK(ctx, ab_menu_make(ctx, network, targets, AB_PERTURB_EVERY_LEVEL, 1, &b->menu));
    CHECK_OK(ctx, ab_quick_tests_open(ctx, &b->setup, &b->menu, &b->quick));
    for (size_t h = 0; h < b->menu.count; h++) {
        const struct ab_species *species = &network->species[b->menu.holds[h].species];
        struct held one = {((1U << species->max_level) - 1) << species->first,
                           ((1U << b->menu.holds[h].level) - 1) << species->first};
        for (size_t i = 0; i < p->count; i++)
            b->holds[i] |= (uint64_t)contains(p->sets[i], one) << h;
    }
}

static void
bench_close(struct bench *b)
{
    ab_quick_tests_close(&b->quick);
    ab_screen_setup_clear(&b->setup);
    base_free(b->menu.holds);
}

static struct ab_clause
empty_clause(struct bench *b)
{
    b->required = b->escapes = 0;
    return (struct ab_clause){&b->required, &b->escapes};
}

/* It must rule out the set that it came from, and none that works. */
static bool
clause_is_right(const struct bench *b, size_t set)
{
    for (size_t i = 0; i < b->problem->count; i++) {
        bool ruled_out = (b->required & ~b->holds[i]) == 0 && (b->escapes & b->holds[i]) == 0;
        if (ruled_out ? b->problem->works[i] : i == set)
            return false;
    }
    return true;
}

/* The quick tests settle nearly all before they get to their last resorts, so try those alone too.
 */
static bool
last_resorts_are_right(struct bench *b, size_t set, const uint32_t *holds, unsigned count)
{
    struct ab_quick_tests *quick = &b->quick;

    if (!quick->cone.starts_free)
        return true;
    ab_constants_hold(&quick->constants, holds, count);
    ab_explainer_begin(&quick->explainer, empty_clause(b));
    quick->constants.steps_left = 1 << 20;
    if (!quick->oscillating && ab_constants_sustain(&quick->constants, AB_TRUE, NULL) &&
        ab_recurrence_prove(&quick->recurrence, &quick->explainer) && !clause_is_right(b, set))
        return false;
    ab_constants_hold(&quick->constants, holds, count);
    ab_explainer_begin(&quick->explainer, empty_clause(b));
    ab_explain_by_upstream(&quick->explainer);
    return b->problem->works[set] || clause_is_right(b, set);
}

static bool
quick_tests_are_right(struct bench *b, size_t set)
{
    uint32_t holds[MOST_VARIABLES];
    unsigned count = 0;

    for (uint32_t h = 0; h < b->menu.count; h++)
        if (b->holds[set] >> h & 1)
            holds[count++] = h;
    enum ab_answer answer = ab_quick_tests_run(&b->quick, holds, count, empty_clause(b));
    if (answer == AB_ANSWER_OPEN && !b->problem->works[set] &&
        ab_quick_tests_explain(&b->quick, holds, count, empty_clause(b)))
        answer = AB_ANSWER_NO;
    return (answer != AB_ANSWER_YES || b->problem->works[set]) &&
           (answer != AB_ANSWER_NO || clause_is_right(b, set)) &&
           last_resorts_are_right(b, set, holds, count);
}

START_TEST(no_clause_rules_out_a_set_that_works)
{
    static struct bench b;

    for (uint64_t seed = SEEDS * (uint64_t)_i; seed < SEEDS * ((uint64_t)_i + 1); seed++) {
        struct problem *p = problem_new(1024 + seed);

        bench_open(p, &b);
        for (size_t set = 0; set < p->count; set += 1 + set / 32)
            if (!quick_tests_are_right(&b, set))
                ck_abort_msg("seed %d: %x at %x", (int)seed, p->sets[set].mask, p->sets[set].on);
        bench_close(&b);
        problem_free(p);
    }
}
END_TEST

static bool
agrees(enum ab_answer answer, bool truth)
{
    return answer != (truth ? AB_ANSWER_NO : AB_ANSWER_YES);
}

START_TEST(each_way_of_proof_is_right_about_oscillation)
{
    static struct problem p = {.oscillating = true};
    unsigned oscillations = 0;

    for (uint64_t seed = 0; seed < 400; seed++) {
        enum ab_answer walks = AB_ANSWER_OPEN, attractors = AB_ANSWER_OPEN, reach = AB_ANSWER_OPEN;
        struct subject *s = &p.s;

        subject_init(s, seed, 3 + (unsigned)(seed % 5));
        struct ab_claim claim = {.oscillating = true, .network = s->model->network, .budget = 1e9};
        bool truth = works(&p, (struct held){0, 0});
        CHECK_OK(s->ctx, ab_start_resolve(s->ctx, claim.network, s->start, &claim.start));
        CHECK_OK(s->ctx, ab_phenotypes_parse(s->ctx, claim.network, (const char *[]){s->phenotype},
                                             1, &claim.phenotype));
        CHECK_OK(s->ctx, ab_refute_by_walks(s->ctx, &claim, &walks));
        CHECK_OK(s->ctx, ab_decide_by_attractors(s->ctx, &claim, &attractors));
        CHECK_OK(s->ctx, ab_decide_by_reach(s->ctx, &claim, &reach));
        ck_assert_msg(agrees(walks, truth) && agrees(attractors, truth) && agrees(reach, truth) &&
                          reach != AB_ANSWER_OPEN &&
                          (attractors != AB_ANSWER_OPEN || s->start != NULL),
                      "seed %d", (int)seed);
        oscillations += truth;
        ab_phenotypes_clear(&claim.phenotype);
        ab_start_free(claim.start);
        subject_clear(s);
    }
    ck_assert_uint_gt(oscillations, 10);
}
END_TEST

void
add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, interventions_of_any_size_match_brute_force, 0, 16);
    tcase_add_loop_test(tests, no_clause_rules_out_a_set_that_works, 0, 16);
    tcase_add_test(tests, each_way_of_proof_is_right_about_oscillation);
}
