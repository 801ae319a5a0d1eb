/*
 * What SBML-qual leaves to its reader: the highest level of a species without maxLevel, and the
 * meaning of an input's id in a term. Compared with a species, that is the input's threshold, or 1.
 * Compared with numbers alone, it is the input's species. As a truth value, it is whether the
 * species has reached the threshold.
 */
#include "formats/sbml.h"

#include "base/memory.h"

#include <math.h>

/* A finished part of an expression. */
struct operand {
    const struct ab_term *last;
    size_t first_id;  /* where its ids that are still open begin in `ids` */
    bool has_species; /* as a number */
};

struct walk {
    ab_context *ctx;
    struct ab_sbml *sbml;
    struct operand *stack;
    struct ab_term **ids;
    size_t stack_capacity, id_count, id_capacity;
    bool lacks_levels; /* some input has no maxLevel */
};

enum meaning {
    THRESHOLD,
    LEVEL,
    TRUTH
};

bool
ab_sbml_next_transition(const struct ab_sbml *sbml, struct ab_sbml_transition *transition)
{
    const struct ab_sbml_part *last = sbml->parts + sbml->part_count;

    transition->begin = transition->end != NULL ? transition->end + 1 : sbml->parts;
    for (transition->end = transition->begin; transition->end < last; transition->end++)
        if (transition->end->role == AB_SBML_END)
            return true;
    return false;
}

bool
ab_sbml_has_part(struct ab_sbml_transition transition, enum ab_sbml_role role)
{
    for (const struct ab_sbml_part *part = transition.begin; part < transition.end; part++)
        if (part->role == role)
            return true;
    return false;
}

bool
ab_sbml_gives_rule(struct ab_sbml_transition transition)
{
    return ab_sbml_has_part(transition, AB_SBML_TERM) ||
           (ab_sbml_has_part(transition, AB_SBML_DEFAULT) &&
            !ab_sbml_has_part(transition, AB_SBML_EMPTY_TERM));
}

static void
note_level(struct ab_sbml_symbol *symbol, double level)
{
    if (level > symbol->used_level && level <= AB_MAX_LEVEL)
        symbol->used_level = (int)level;
}

static void
note_results(struct ab_sbml *sbml, struct ab_sbml_transition t)
{
    int highest = 0;

    for (const struct ab_sbml_part *part = t.begin; part < t.end; part++)
        if (part->role == AB_SBML_TERM || part->role == AB_SBML_DEFAULT)
            highest = BASE_MAX(highest, part->level);
    for (const struct ab_sbml_part *part = t.begin; part < t.end; part++) {
        if (part->role == AB_SBML_OUTPUT) {
            sbml->symbols[part->id].is_output = true;
            note_level(&sbml->symbols[part->id], highest);
        }
    }
}

/* An input has the levels that the test tells apart: "a > 1" and "1 >= a" both need a level 2. */
static void
note_test(struct ab_sbml *sbml, enum ab_operation operation, const struct ab_term *left,
          const struct ab_term *right)
{
    bool reversed = left->operation == AB_OP_NUMBER;
    const struct ab_term *name = reversed ? right : left, *number = reversed ? left : right;
    bool splits_above = reversed ? operation == AB_OP_LESS || operation == AB_OP_AT_LEAST
                                 : operation == AB_OP_GREATER || operation == AB_OP_AT_MOST;

    if (name->operation == AB_OP_NAME && number->operation == AB_OP_NUMBER &&
        !sbml->symbols[name->index].is_output)
        note_level(&sbml->symbols[name->index],
                   splits_above ? floor(number->number) + 1 : ceil(number->number));
}

static void
settle_ids(struct walk *walk, size_t first, enum meaning meaning)
{
    while (walk->id_count > first) {
        struct ab_term *term = walk->ids[--walk->id_count];
        const struct ab_sbml_symbol *input = &walk->sbml->symbols[term->index];

        if (meaning == THRESHOLD) {
            term->operation = AB_OP_NUMBER;
            term->number = input->threshold != AB_SBML_ABSENT ? input->threshold : 1;
        } else {
            term->index = input->input_of;
            term->length = meaning == TRUTH ? (uint32_t)BASE_MAX(input->threshold, 1) : 0;
        }
    }
}

/* Leaves the result in place of the first operand. */
static void
apply(struct walk *walk, const struct ab_term *term, struct operand *operands)
{
    struct operand result = {term, term->operand_count > 0 ? operands->first_id : walk->id_count,
                             false};

    for (size_t i = 0; i < term->operand_count; i++)
        result.has_species |= operands[i].has_species;
    if (term->operation < AB_OP_EQUAL) {
        settle_ids(walk, result.first_id, TRUTH);
    } else if (term->operation <= AB_OP_AT_LEAST) {
        settle_ids(walk, result.first_id, result.has_species ? THRESHOLD : LEVEL);
        for (size_t i = 1; i < term->operand_count; i++)
            note_test(walk->sbml, term->operation, operands[i - 1].last, operands[i].last);
    }
    *operands = result;
}

static bool
names_only_species(const struct ab_sbml *sbml, const struct ab_term *terms, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (terms[i].operation == AB_OP_NAME && !sbml->symbols[terms[i].index].is_species)
            return false;
    return true;
}

static ab_status
walk_term(struct walk *walk, struct ab_term *terms, size_t count)
{
    size_t depth = 0;

    if (!walk->lacks_levels && names_only_species(walk->sbml, terms, count))
        return AB_OK;
    for (struct ab_term *term = terms; term < terms + count; term++, depth++) {
        BASE_TRY(BASE_RESERVE(walk->ctx, walk->stack, walk->stack_capacity, depth + 1));
        if (term->operation > AB_OP_NUMBER) {
            depth -= term->operand_count;
            apply(walk, term, &walk->stack[depth]);
            continue;
        }
        const struct ab_sbml_symbol *symbol =
            term->operation == AB_OP_NAME ? &walk->sbml->symbols[term->index] : NULL;
        walk->stack[depth] =
            (struct operand){term, walk->id_count, symbol != NULL && symbol->is_species};
        if (symbol != NULL && !symbol->is_species && symbol->input_of != BASE_NO_NAME) {
            BASE_TRY(BASE_RESERVE(walk->ctx, walk->ids, walk->id_capacity, walk->id_count + 1));
            walk->ids[walk->id_count++] = term;
        }
    }
    settle_ids(walk, 0, TRUTH);
    return base_poll(walk->ctx, 0);
}

/* Some files use an input's id again in each transition. */
static ab_status
walk_transition(struct walk *walk, struct ab_sbml_transition t)
{
    struct ab_sbml_symbol *symbols = walk->sbml->symbols;

    for (const struct ab_sbml_part *part = t.begin; part < t.end; part++) {
        if (part->role == AB_SBML_INPUT && !symbols[part->id].is_output)
            note_level(&symbols[part->id], part->level);
        if (part->role == AB_SBML_INPUT && part->own_id != BASE_NO_NAME) {
            symbols[part->own_id].input_of = part->id;
            symbols[part->own_id].threshold = part->level;
        }
    }
    for (const struct ab_sbml_part *part = t.begin; part < t.end; part++)
        if (part->role == AB_SBML_TERM)
            BASE_TRY(walk_term(walk, walk->sbml->terms.items + part->first, part->count));
    return AB_OK;
}

ab_status
ab_sbml_find_levels(ab_context *ctx, struct ab_sbml *sbml)
{
    struct walk walk = {.ctx = ctx, .sbml = sbml};
    ab_status status = AB_OK;

    for (struct ab_sbml_transition t = {0}; ab_sbml_next_transition(sbml, &t);)
        if (ab_sbml_gives_rule(t))
            note_results(sbml, t);
    for (size_t id = 0; id < sbml->ids.count; id++)
        walk.lacks_levels |= sbml->symbols[id].is_species && !sbml->symbols[id].is_output &&
                             sbml->symbols[id].max_level == AB_SBML_ABSENT;
    for (struct ab_sbml_transition t = {0}; status == AB_OK && ab_sbml_next_transition(sbml, &t);)
        status = walk_transition(&walk, t);
    base_free(walk.stack);
    base_free(walk.ids);
    return status;
}
