/*
 * The search for minimal interventions, by size. Each candidate that is decided rules out others:
 * an intervention all that contain it, and a counter-example all that leave it in place.
 */
#include "base/memory.h"
#include "base/parallel.h"
#include "base/sort.h"
#include "control/certain.h"
#include "control/quick.h"
#include "screen/subcontext.h"

#include <string.h>

#define PROOF_NANOSECONDS 1e5

/*
 * Candidates that need decision diagrams wait, so that threads can share them. While they do, they
 * refute no others, so a batch is only a share of all so far.
 */
enum {
    BATCH = 4096,
    BATCH_SHARE = 8
};

enum verdict {
    UNTRIED,
    REFUTED,
    PROVED,
    UNDECIDED
};

struct intervention {
    const char *perturbation;
    unsigned size;
    bool proved;
    const uint64_t *key; /* while they are sorted */
};

struct ab_interventions {
    ab_status status;
    struct base_names perturbations;
    struct intervention *entries;
    size_t capacity, undecided;
};

struct search {
    struct ab_screen_setup setup;
    struct ab_menu menu;
    struct ab_candidates candidates;
    struct ab_quick_tests quick;
    bool has_quick_tests;
    struct base_text text;
    struct ab_hold *sorted; /* the holds of one candidate */

    ab_interventions *result;
    uint64_t *keys; /* the holds of each in the result, as numbers that ascend */
    size_t key_count, key_capacity;

    struct base_names batch;
    uint32_t *batch_holds;
    size_t batch_capacity, batched_count;
    uint8_t verdicts[BATCH];
};

/* Writes a candidate in `text`, and its key after the others. */
static ab_status
describe(ab_context *ctx, struct search *s, const uint32_t *holds)
{
    unsigned size = s->candidates.size;

    BASE_TRY(BASE_RESERVE(ctx, s->keys, s->key_capacity, s->key_count + size + 1));
    uint64_t *key = s->keys + s->key_count;
    for (unsigned i = 0; i < size; i++)
        key[i] = (uint64_t)s->menu.holds[holds[i]].species << 32 | s->menu.holds[holds[i]].level;
    base_sort_words(key, size);
    for (unsigned i = 0; i < size; i++)
        s->sorted[i] = (struct ab_hold){(uint32_t)(key[i] >> 32), (uint32_t)key[i]};
    return ab_holds_write(s->setup.network, s->sorted, size, &s->text);
}

static ab_status
list(ab_context *ctx, struct search *s, const uint32_t *holds, bool proved)
{
    ab_interventions *result = s->result;
    unsigned size = s->candidates.size;
    struct ab_clause clause;
    uint32_t number;

    BASE_TRY(describe(ctx, s, holds));
    BASE_TRY(BASE_RESERVE(ctx, result->entries, result->capacity, result->perturbations.count + 1));
    BASE_TRY(base_names_add(ctx, &result->perturbations, s->text.data, s->text.length, &number));
    result->entries[number] =
        (struct intervention){result->perturbations.names[number], size, proved, NULL};
    result->undecided += !proved;
    s->key_count += size;
    if (!proved)
        return AB_OK;
    BASE_TRY(ab_candidates_draft(&s->candidates, &clause));
    for (unsigned i = 0; i < size; i++)
        ab_holds_add(clause.required, holds[i]);
    ab_candidates_keep(&s->candidates);
    return AB_OK;
}

static ab_status
prove_one(ab_context *ctx, void *job, size_t item, unsigned worker)
{
    struct search *s = job;
    struct ab_subcontext subcontext;
    bool certain = false;

    (void)worker;
    ab_subcontext_open(ctx, &subcontext);
    ab_status status = ab_is_certain(&subcontext.ctx, &s->setup, s->batch.names[item],
                                     !s->has_quick_tests, &certain);
    if (status == AB_OK)
        s->verdicts[item] = certain ? PROVED : REFUTED;
    else if (subcontext.stop == AB_OK)
        s->verdicts[item] = UNDECIDED;
    return ab_subcontext_close(&subcontext);
}

static ab_status
generalise(ab_context *ctx, struct search *s, const uint32_t *holds)
{
    struct ab_clause clause;

    BASE_TRY(ab_candidates_draft(&s->candidates, &clause));
    if (ab_quick_tests_explain(&s->quick, holds, s->candidates.size, clause))
        ab_candidates_keep(&s->candidates);
    BASE_TRY(ab_quick_tests_status(&s->quick));
    return base_poll(ctx, 0);
}

static ab_status
prove_batch(ab_context *ctx, struct search *s)
{
    size_t count = s->batch.count;

    memset(s->verdicts, UNTRIED, count);
    ab_status status = base_parallel(
        ctx, base_workers(ctx, count, PROOF_NANOSECONDS * (double)count), count, prove_one, s);
    for (size_t i = 0; i < count; i++) {
        const uint32_t *holds = s->batch_holds + i * s->candidates.size;

        if (s->verdicts[i] == PROVED || s->verdicts[i] == UNDECIDED)
            BASE_TRY(list(ctx, s, holds, s->verdicts[i] == PROVED));
        else if (status == AB_OK && s->has_quick_tests)
            status = generalise(ctx, s, holds);
    }
    base_names_clear(&s->batch);
    s->batch = (struct base_names){0};
    return status;
}

static ab_status
add_to_batch(ab_context *ctx, struct search *s)
{
    const struct ab_candidates *c = &s->candidates;
    size_t used = s->batch.count * c->size;
    uint32_t number;

    BASE_TRY(BASE_RESERVE(ctx, s->batch_holds, s->batch_capacity, used + c->size + 1));
    memcpy(s->batch_holds + used, c->holds, c->size * sizeof *c->holds);
    BASE_TRY(describe(ctx, s, c->holds));
    BASE_TRY(base_names_add(ctx, &s->batch, s->text.data, s->text.length, &number));
    s->batched_count++;
    return s->batch.count < BASE_MIN(s->batched_count / BATCH_SHARE, BATCH) ? AB_OK
                                                                            : prove_batch(ctx, s);
}

static ab_status
try_candidate(ab_context *ctx, struct search *s)
{
    struct ab_candidates *c = &s->candidates;
    struct ab_clause clause;

    BASE_TRY(base_poll(ctx, 1));
    BASE_TRY(ab_candidates_draft(c, &clause));
    enum ab_answer answer = s->has_quick_tests
                                ? ab_quick_tests_run(&s->quick, c->holds, c->size, clause)
                                : AB_ANSWER_OPEN;
    BASE_TRY(ab_quick_tests_status(&s->quick));
    if (answer == AB_ANSWER_OPEN)
        return add_to_batch(ctx, s);
    if (answer == AB_ANSWER_YES)
        return list(ctx, s, c->holds, true);
    ab_candidates_keep(c);
    return AB_OK;
}

static ab_status
try_size(ab_context *ctx, struct search *s, unsigned size)
{
    bool found;

    BASE_TRY(ab_candidates_begin(&s->candidates, size));
    do {
        BASE_TRY(ab_candidates_next(&s->candidates, &found));
        BASE_TRY(found ? try_candidate(ctx, s) : prove_batch(ctx, s));
    } while (found);
    return AB_OK;
}

static ab_status
try_all(ab_context *ctx, struct search *s)
{
    const struct ab_candidates *c = &s->candidates;

    BASE_TRY(try_candidate(ctx, s));
    BASE_TRY(prove_batch(ctx, s));
    while (c->size < c->most && (c->size == 0 || c->may_grow))
        BASE_TRY(try_size(ctx, s, c->size + 1));
    return AB_OK;
}

static int
compare_interventions(const void *left, const void *right)
{
    const struct intervention *a = left, *b = right;
    int order = (a->size > b->size) - (a->size < b->size);

    for (unsigned i = 0; i < a->size && order == 0; i++)
        order = base_compare_words(&a->key[i], &b->key[i]);
    return order;
}

static void
sort_result(const struct search *s)
{
    struct intervention *entries = s->result->entries;
    size_t count = s->result->perturbations.count;

    for (size_t i = 0; i < count; i++)
        entries[i].key = i > 0 ? entries[i - 1].key + entries[i - 1].size : s->keys;
    if (count > 1)
        qsort(entries, count, sizeof *entries, compare_interventions);
}

/* To hold the phenotype's own variables makes it certain, but answers nothing. */
static ab_status
spare_phenotype(ab_context *ctx, const struct ab_screen_setup *setup, bool *targets)
{
    const struct ab_logic *logic = &setup->phenotypes.circuit.logic;
    struct ab_cone cone = {0};
    ab_status status = ab_cone_find(ctx, logic, setup->phenotypes.literals, 1, &cone);

    for (size_t i = 0; i < cone.count && status == AB_OK; i++)
        if (logic->gates[cone.gates[i]].kind == AB_GATE_VARIABLE)
            targets[setup->network->species_of[logic->gates[cone.gates[i]].left]] = false;
    ab_cone_clear(&cone);
    return status;
}

static ab_status
make_menu(ab_context *ctx, struct search *s, const char *const *names, size_t count,
          ab_perturb perturb)
{
    const ab_network *network = s->setup.network;
    bool *targets;
    ab_status status = ab_targets_find(ctx, network, names, count, &targets);

    if (status == AB_OK && names == NULL)
        status = spare_phenotype(ctx, &s->setup, targets);
    for (size_t i = 0; i < network->species_names.count && status == AB_OK; i++)
        targets[i] &= s->setup.matters[network->species[i].first];
    if (status == AB_OK)
        status = ab_menu_make(ctx, network, targets, perturb, 1, &s->menu);
    base_free(targets);
    return status;
}

static ab_status
prepare(ab_context *ctx, struct search *s, unsigned most)
{
    /* Flips that go first hold up the others, so there a hold changes every rule. */
    s->has_quick_tests = !ab_orders_flips(s->setup.network);
    if (s->has_quick_tests)
        BASE_TRY(ab_quick_tests_open(ctx, &s->setup, &s->menu, &s->quick));
    else
        BASE_TRY(ab_menu_check_size(ctx, &s->menu, most,
                                    " where some flips go first, since each must then be tried"));
    most = (unsigned)BASE_MIN(most, s->menu.count);
    BASE_TRY(ab_candidates_open(ctx, &s->menu, most, &s->candidates));
    s->sorted = BASE_NEW(ctx, struct ab_hold, most);
    return s->sorted != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

static ab_status
search(ab_context *ctx, struct search *s, unsigned most, ab_at_limit at_limit)
{
    ab_interventions *result = s->result = BASE_NEW(ctx, ab_interventions, 1);

    if (result == NULL)
        return AB_ERR_NO_MEMORY;
    base_stage(ctx, "searching for interventions", 0);
    ab_status status = prepare(ctx, s, most);
    if (status == AB_OK)
        status = try_all(ctx, s);
    sort_result(s);
    if (status == AB_ERR_TIME_LIMIT && at_limit == AB_AT_LIMIT_KEEP) {
        result->status = status;
        return base_warn(ctx, "%s, so there may be others", ctx->error);
    }
    if (status != AB_OK || result->undecided == 0)
        return status;
    result->status = AB_ERR_TOO_LARGE;
    return base_warn(
        ctx, "%zu %s left undecided; raise the effort or the memory limit, or fix some inputs",
        result->undecided, result->undecided == 1 ? "perturbation was" : "perturbations were");
}

static void
clear_search(struct search *s)
{
    ab_quick_tests_close(&s->quick);
    ab_candidates_close(&s->candidates);
    ab_screen_setup_clear(&s->setup);
    base_names_clear(&s->batch);
    base_free(s->batch_holds);
    base_free(s->keys);
    base_free(s->sorted);
    base_free(s->menu.holds);
    base_free(s->text.data);
}

ab_status
ab_interventions_find(ab_context *ctx, const ab_network *network, const ab_options *options,
                      const char *const *targets, size_t target_count, ab_perturb perturb,
                      unsigned most, ab_interventions **out)
{
    struct search s = {.text = {.ctx = ctx}};

    BASE_ENTER(ctx, out, network != NULL && options != NULL);
    if (options->phenotype_count != 1)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "interventions need one phenotype, not %zu; join conditions with &",
                         options->phenotype_count);
    if (most < 1)
        return base_fail(ctx, AB_ERR_ARGUMENT, "perturb at least 1 target at once, not 0");
    ab_status status = ab_screen_setup_init(ctx, network, options, &s.setup);
    if (status == AB_OK) {
        s.setup.options->oscillating = options->oscillating;
        status = make_menu(ctx, &s, targets, target_count, perturb);
    }
    if (status == AB_OK)
        status = search(ctx, &s, most, options->at_limit);
    if (status == AB_OK)
        *out = s.result;
    else
        ab_interventions_free(s.result);
    clear_search(&s);
    return status;
}

void
ab_interventions_free(ab_interventions *interventions)
{
    if (interventions == NULL)
        return;
    base_names_clear(&interventions->perturbations);
    base_free(interventions->entries);
    base_free(interventions);
}

ab_status
ab_interventions_status(const ab_interventions *interventions)
{
    return interventions != NULL ? interventions->status : AB_ERR_ARGUMENT;
}

size_t
ab_interventions_count(const ab_interventions *interventions)
{
    return interventions != NULL ? interventions->perturbations.count : 0;
}

const char *
ab_interventions_perturbation(const ab_interventions *interventions, size_t index)
{
    return index < ab_interventions_count(interventions)
               ? interventions->entries[index].perturbation
               : NULL;
}

unsigned
ab_interventions_size(const ab_interventions *interventions, size_t index)
{
    return index < ab_interventions_count(interventions) ? interventions->entries[index].size : 0;
}

int
ab_interventions_is_proved(const ab_interventions *interventions, size_t index)
{
    return index < ab_interventions_count(interventions) && interventions->entries[index].proved;
}
