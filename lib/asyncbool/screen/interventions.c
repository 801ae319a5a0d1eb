/* The search for minimal interventions: by size, passing over any that contains a smaller one. */
#include "base/memory.h"
#include "base/parallel.h"
#include "screen/certain.h"
#include "screen/subcontext.h"
#include "screen/targets.h"

#include <string.h>

#define TRIAL_NANOSECONDS 1e5

enum {
    BATCH = 4096
};

enum verdict {
    UNTRIED,
    REFUTED,
    PROVED,
    UNDECIDED
};

struct intervention {
    unsigned size;
    bool proved;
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
    struct base_text text;
    ab_interventions *result;
    struct base_names batch; /* the perturbations to try next, all of one size */
    uint8_t verdicts[BATCH];
};

static ab_status
try_one(ab_context *ctx, void *job, size_t item, unsigned worker)
{
    struct search *s = job;
    struct ab_subcontext subcontext;
    bool certain = false;

    (void)worker;
    ab_subcontext_open(ctx, &subcontext);
    ab_status status = ab_is_certain(&subcontext.ctx, &s->setup, s->batch.names[item], &certain);
    if (status == AB_OK)
        s->verdicts[item] = certain ? PROVED : REFUTED;
    else if (subcontext.stop == AB_OK)
        s->verdicts[item] = UNDECIDED;
    return ab_subcontext_close(&subcontext);
}

static ab_status
list(ab_context *ctx, ab_interventions *result, const char *perturbation, struct intervention entry)
{
    uint32_t number;

    BASE_TRY(BASE_RESERVE(ctx, result->entries, result->capacity, result->perturbations.count + 1));
    BASE_TRY(
        base_names_add(ctx, &result->perturbations, perturbation, strlen(perturbation), &number));
    result->entries[number] = entry;
    result->undecided += !entry.proved;
    return AB_OK;
}

static ab_status
try_batch(ab_context *ctx, struct search *s, unsigned size)
{
    size_t count = s->batch.count;

    memset(s->verdicts, UNTRIED, count);
    ab_status status = base_parallel(
        ctx, base_workers(ctx, count, TRIAL_NANOSECONDS * (double)count), count, try_one, s);
    for (size_t i = 0; i < count; i++)
        if (s->verdicts[i] == PROVED || s->verdicts[i] == UNDECIDED)
            BASE_TRY(list(ctx, s->result, s->batch.names[i],
                          (struct intervention){size, s->verdicts[i] == PROVED}));
    base_names_clear(&s->batch);
    s->batch = (struct base_names){0};
    return status;
}

/* Adds the choice to the batch, unless a part of it is proved. */
static ab_status
consider(ab_context *ctx, struct search *s, const struct ab_choice *choice)
{
    const ab_interventions *result = s->result;
    uint32_t whole = ((uint32_t)1 << choice->size) - 1, number;

    for (uint32_t part = 0; part < whole && result->perturbations.count > 0; part++) {
        BASE_TRY(ab_choice_write(s->setup.network, &s->menu, choice, part, &s->text));
        number = base_names_find(&result->perturbations, s->text.data, s->text.length);
        if (number != BASE_NO_NAME && result->entries[number].proved)
            return base_poll(ctx, 1);
        BASE_TRY(base_poll(ctx, 0));
    }
    BASE_TRY(ab_choice_write(s->setup.network, &s->menu, choice, whole, &s->text));
    return base_names_add(ctx, &s->batch, s->text.data, s->text.length, &number);
}

static ab_status
try_all(ab_context *ctx, struct search *s, unsigned most)
{
    base_stage(ctx, "searching for interventions", s->menu.choice_count);
    for (unsigned size = 0; size <= most; size++) {
        for (struct ab_choice choice = {.size = size}; ab_choice_next(&s->menu, &choice);) {
            BASE_TRY(consider(ctx, s, &choice));
            if (s->batch.count == BATCH)
                BASE_TRY(try_batch(ctx, s, size));
        }
        BASE_TRY(try_batch(ctx, s, size));
        if (size == 0 && s->result->perturbations.count > s->result->undecided)
            break;
    }
    return AB_OK;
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
          ab_perturb perturb, unsigned most)
{
    const ab_network *network = s->setup.network;
    bool *targets;
    ab_status status = ab_targets_find(ctx, network, names, count, &targets);

    if (status == AB_OK && names == NULL)
        status = spare_phenotype(ctx, &s->setup, targets);
    for (size_t i = 0; i < network->species_names.count && status == AB_OK; i++)
        targets[i] &= s->setup.matters[network->species[i].first];
    if (status == AB_OK)
        status = ab_menu_make(ctx, network, targets, perturb, most, &s->menu);
    base_free(targets);
    return status;
}

static ab_status
search(ab_context *ctx, struct search *s, unsigned most, ab_at_limit at_limit)
{
    ab_interventions *result = s->result = BASE_NEW(ctx, ab_interventions, 1);

    if (result == NULL)
        return AB_ERR_NO_MEMORY;
    ab_status status = try_all(ctx, s, most);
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
    ab_status status = ab_screen_setup_init(ctx, network, options, &s.setup);
    if (status == AB_OK)
        status = make_menu(ctx, &s, targets, target_count, perturb, most);
    if (status == AB_OK)
        status = search(ctx, &s, most, options->at_limit);
    if (status == AB_OK)
        *out = s.result;
    else
        ab_interventions_free(s.result);
    ab_screen_setup_clear(&s.setup);
    base_names_clear(&s.batch);
    base_free(s.menu.holds);
    base_free(s.text.data);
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
    return index < ab_interventions_count(interventions) ? interventions->perturbations.names[index]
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
