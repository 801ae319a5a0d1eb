/* Short names for patterns: by their outputs, and then by whatever tells those apart that are
 * alike. */
#include "base/memory.h"
#include "base/text.h"
#include "questions/ask.h"

#include <stdlib.h>
#include <string.h>

enum {
    MOST_NAMED_OUTPUTS = 8
};

struct label {
    const char *pattern;
    struct base_text outputs, values;
    uint64_t key; /* its levels of the species that a run is split by */
};

struct run {
    size_t first, end;
};

struct labelling {
    const ab_network *network;
    const char *const *patterns;
    size_t count;
    struct label *labels, **order;
    struct run *pending; /* runs of `order` whose labels are still the same */
    size_t pending_count;
};

struct levels {
    unsigned low, high;
};

static struct levels
levels_of(const struct ab_species *species, const char *pattern)
{
    struct levels levels = {0, 0};

    for (uint32_t v = species->first; v < species->first + species->max_level; v++) {
        levels.low += pattern[v] == '1';
        levels.high += pattern[v] == '1' || pattern[v] == '*';
    }
    return levels;
}

static void
put_levels(struct base_text *text, const struct ab_species *species, struct levels levels)
{
    if (levels.low == levels.high)
        base_printf(text, "=%u", levels.low);
    else if (species->max_level > 1)
        base_printf(text, "=%u..%u", levels.low, levels.high);
    else
        base_puts(text, " oscillating");
}

/* How many of a run differ from its first, or agree with it if those are fewer. */
static size_t
count_minority(const struct labelling *l, struct run run, const struct ab_species *species)
{
    const char *first = l->order[run.first]->pattern + species->first;
    size_t others = 0;

    for (size_t i = run.first; i < run.end; i++)
        others += memcmp(l->order[i]->pattern + species->first, first, species->max_level) != 0;
    return BASE_MIN(others, run.end - run.first - others);
}

/* Leaves named those that are on in some pattern, or else those that differ. Counts them. */
static size_t
narrow_named(const struct labelling *l, bool to_differing, uint8_t *named)
{
    size_t count = 0;

    for (size_t s = 0; s < l->network->species_names.count; s++) {
        const struct ab_species *species = &l->network->species[s];
        if (named[species->first] && count_minority(l, (struct run){0, l->count}, species) == 0 &&
            (to_differing || levels_of(species, l->patterns[0]).high == 0))
            memset(named + species->first, 0, species->max_level);
        count += named[species->first];
    }
    return count;
}

/*
 * In a group, all that it is grouped by. Otherwise the outputs or, of too many, those that differ.
 * `none` becomes the name of a pattern that has none of them on.
 */
static ab_status
choose_named(ab_context *ctx, const struct labelling *l, uint8_t *named, const char **none)
{
    const ab_network *network = l->network;

    if (strchr(l->patterns[0], '-') != NULL) {
        for (uint32_t v = 0; v < network->variable_count; v++)
            named[v] = l->patterns[0][v] != '-';
        *none = memchr(named, true, network->variable_count) != NULL ? "none on" : "";
        return AB_OK;
    }
    BASE_TRY(ab_network_outputs(ctx, network, named));
    bool has_outputs = memchr(named, true, network->variable_count) != NULL;
    size_t count = narrow_named(l, false, named);
    *none = count > 0 || (has_outputs && l->count == 1) ? "no output on" : "";
    if (count <= MOST_NAMED_OUTPUTS)
        return AB_OK;
    count = narrow_named(l, true, named);
    *none = count > 0 && count <= MOST_NAMED_OUTPUTS ? "only the shared outputs on" : "";
    if (count > MOST_NAMED_OUTPUTS)
        memset(named, 0, network->variable_count);
    return AB_OK;
}

static void
list_outputs(const ab_network *network, const uint8_t *named, bool oscillating, struct label *label)
{
    struct base_text *text = &label->outputs;
    const char *before = !oscillating ? "" : text->length > 0 ? "; oscillating: " : "oscillating: ";

    for (size_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        struct levels levels = levels_of(species, label->pattern);
        if (!named[species->first] || levels.high == 0 || oscillating != (levels.low < levels.high))
            continue;
        base_printf(text, "%s%s", before, ab_network_label(network, species->first));
        if (species->max_level > 1)
            put_levels(text, species, levels);
        before = " + ";
    }
}

static ab_status
name_outputs(const ab_network *network, const uint8_t *named, const char *none, struct label *label)
{
    base_puts(&label->outputs, "");
    list_outputs(network, named, false, label);
    list_outputs(network, named, true, label);
    if (label->outputs.length == 0)
        base_puts(&label->outputs, none);
    return label->outputs.status;
}

static int
compare_labels(const void *first, const void *second)
{
    const struct label *a = *(struct label *const *)first, *b = *(struct label *const *)second;
    int order = strcmp(a->outputs.data, b->outputs.data);

    return order != 0 ? order : (a->key > b->key) - (a->key < b->key);
}

static void
divide(struct labelling *l, struct run run)
{
    qsort((void *)(l->order + run.first), run.end - run.first, sizeof(struct label *),
          compare_labels);
    for (size_t first = run.first, end = first + 1; first < run.end; first = end++) {
        while (end < run.end &&
               compare_labels((const void *)&l->order[first], (const void *)&l->order[end]) == 0)
            end++;
        if (end - first > 1)
            l->pending[l->pending_count++] = (struct run){first, end};
    }
}

/* The one that divides a run most evenly, and an input if any does, since that is the cause. */
static const struct ab_species *
choose_species(const struct labelling *l, struct run run)
{
    const struct ab_species *best = NULL;
    size_t best_score = 0;

    for (size_t s = 0; s < l->network->species_names.count; s++) {
        const struct ab_species *species = &l->network->species[s];
        size_t score = count_minority(l, run, species);
        if (score > 0 && ab_network_is_input(l->network, species->first))
            score += l->count;
        if (score > best_score) {
            best = species;
            best_score = score;
        }
    }
    return best;
}

static ab_status
tell_apart(ab_context *ctx, struct labelling *l)
{
    divide(l, (struct run){0, l->count});
    while (l->pending_count > 0) {
        struct run run = l->pending[--l->pending_count];
        const struct ab_species *species = choose_species(l, run);

        BASE_TRY(base_poll(ctx, 0));
        if (species == NULL)
            continue;
        for (size_t i = run.first; i < run.end; i++) {
            struct label *label = l->order[i];
            struct levels levels = levels_of(species, label->pattern);
            label->key = (uint64_t)levels.low << 32 | levels.high;
            base_printf(&label->values, "%s%s", label->values.length > 0 ? ", " : "",
                        ab_network_label(l->network, species->first));
            put_levels(&label->values, species, levels);
            BASE_TRY(label->values.status);
        }
        divide(l, run);
    }
    return AB_OK;
}

static ab_status
put_labels(struct ab_writer *w, const struct labelling *l)
{
    ab_field_method(w, "rules", true, AB_OK);
    AB_BEGIN_TABLE(w, "labels", l->count, AB_COLUMN("label", TEXT));
    for (size_t i = 0; i < l->count; i++) {
        struct base_text *text = &l->labels[i].outputs;
        if (l->labels[i].values.length > 0)
            base_printf(text, text->length > 0 ? " (%s)" : "%s", l->labels[i].values.data);
        BASE_TRY(text->status);
        ab_put_text(w, text->data);
    }
    return AB_OK;
}

static ab_status
find_labels(ab_context *ctx, struct ab_answer *answer, struct labelling *l)
{
    const char *none = "";
    uint8_t *named;

    BASE_TRY(AB_SCRATCH(ctx, answer, named, l->network->variable_count));
    BASE_TRY(ab_answer_alloc(ctx, answer, l->count, sizeof(struct label *), (void *)&l->order));
    BASE_TRY(AB_SCRATCH(ctx, answer, l->pending, l->count));
    for (size_t i = 0; i < l->count; i++) {
        l->labels[i] = (struct label){l->patterns[i], {.ctx = ctx}, {.ctx = ctx}, 0};
        l->order[i] = &l->labels[i];
    }
    if (l->count > 0)
        BASE_TRY(choose_named(ctx, l, named, &none));
    for (size_t i = 0; i < l->count; i++) {
        BASE_TRY(name_outputs(l->network, named, none, &l->labels[i]));
        BASE_TRY(base_poll_loop(ctx, i));
    }
    BASE_TRY(tell_apart(ctx, l));
    return put_labels(&answer->writer, l);
}

static ab_status
write_labels(ab_context *ctx, struct ab_answer *answer)
{
    struct labelling l = *(const struct labelling *)answer->arguments;

    BASE_TRY(AB_SCRATCH(ctx, answer, l.labels, l.count));
    ab_status status = find_labels(ctx, answer, &l);
    for (size_t i = 0; i < l.count; i++) {
        base_free(l.labels[i].outputs.data);
        base_free(l.labels[i].values.data);
    }
    return status;
}

/* A level's digits must fall, or two patterns could differ in them and not in their levels. */
static bool
is_pattern(const ab_network *network, const char *pattern)
{
    static const char digits[] = "1*0-";

    if (pattern == NULL || strspn(pattern, digits) != network->variable_count ||
        pattern[network->variable_count] != '\0')
        return false;
    for (uint32_t v = 1; v < network->variable_count; v++)
        if (network->variables[v].threshold > 1 &&
            (strchr(digits, pattern[v]) < strchr(digits, pattern[v - 1]) ||
             (pattern[v] == '-') != (pattern[v - 1] == '-')))
            return false;
    return true;
}

static bool
has_same_gaps(const char *pattern, const char *other)
{
    for (; *pattern != '\0'; pattern++, other++)
        if ((*pattern == '-') != (*other == '-'))
            return false;
    return true;
}

ab_status
ab_ask_labels(ab_context *ctx, const ab_network *network, const char *const *patterns, size_t count,
              ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL && (patterns != NULL || count == 0));
    for (size_t i = 0; i < count; i++)
        if (!is_pattern(network, patterns[i]) || !has_same_gaps(patterns[i], patterns[0]))
            return base_fail(
                ctx, AB_ERR_ARGUMENT,
                "pattern %zu is not one of this network's %u variables, like the first", i + 1,
                network->variable_count);
    return ab_ask_directly(ctx, network, NULL, NULL, write_labels,
                           &(struct labelling){.network = network, patterns, count}, out);
}
