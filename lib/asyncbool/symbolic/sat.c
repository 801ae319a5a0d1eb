/*
 * Two watched literals, learning at the first unique implication point, decisions from a queue in
 * which the variables of a conflict move to the front, and restarts in Luby's sequence.
 */
#include "symbolic/sat.h"

#include "base/memory.h"

#include <string.h>

#define NO_VARIABLE UINT32_MAX

enum {
    RESTART_UNIT = 64,       /* conflicts */
    FIRST_FORGETTING = 2000, /* conflicts; each later interval is longer by the next */
    FORGETTING_GROWTH = 300,
    LASTING_GLUE = 3, /* a learnt clause over so few levels is never forgotten */
    USEFUL_GLUE = 8   /* and one over so few is kept while conflicts use it */
};

struct ab_sat_variable {
    uint64_t moved_at;
    uint32_t ahead, behind;
    uint32_t level, reason;
    bool seen;
};

/* Its first two literals are watched. Watch lists run through the clauses. */
struct clause {
    uint32_t size;
    uint32_t glue : 31, used : 1; /* the glue of a given clause is 0 */
    uint32_t next[2];
    uint32_t literals[];
};

enum {
    HEADER_WORDS = sizeof(struct clause) / sizeof(uint32_t)
};

static inline struct clause *
clause_at(const struct ab_sat *sat, size_t place)
{
    return (struct clause *)(sat->words + place);
}

static inline struct ab_sat_variable *
variable_of(const struct ab_sat *sat, uint32_t literal)
{
    return &sat->variables[literal >> 1];
}

static void
free_variables(struct ab_sat *sat)
{
    base_free(sat->variables);
    base_free(sat->truth);
    base_free(sat->watches);
    base_free(sat->trail);
    base_free(sat->learnt);
    base_free(sat->involved);
}

void
ab_sat_clear(struct ab_sat *sat)
{
    free_variables(sat);
    base_free(sat->words);
    *sat = (struct ab_sat){.ctx = sat->ctx};
}

static void
allocate_variables(struct ab_sat *sat, uint32_t capacity)
{
    free_variables(sat);
    sat->capacity = capacity;
    sat->variables = BASE_NEW(sat->ctx, struct ab_sat_variable, capacity);
    sat->truth = BASE_NEW(sat->ctx, int8_t, 2 * (uint64_t)capacity);
    sat->watches = BASE_NEW(sat->ctx, uint32_t, 2 * (uint64_t)capacity);
    sat->trail = BASE_NEW(sat->ctx, uint32_t, capacity);
    sat->learnt = BASE_NEW(sat->ctx, uint32_t, capacity);
    sat->involved = BASE_NEW(sat->ctx, uint32_t, capacity);
    if (sat->variables == NULL || sat->truth == NULL || sat->watches == NULL ||
        sat->trail == NULL || sat->learnt == NULL || sat->involved == NULL)
        sat->status = AB_ERR_NO_MEMORY;
}

void
ab_sat_reset(struct ab_sat *sat, uint32_t variable_count, uint32_t decided_count, bool preferred)
{
    if (sat->status == AB_OK && variable_count >= sat->capacity)
        allocate_variables(sat, BASE_MAX(variable_count + 1, 2 * sat->capacity));
    if (sat->status != AB_OK)
        return;
    memset(sat->truth, 0, 2 * (size_t)variable_count * sizeof *sat->truth);
    memset(sat->watches, 0, 2 * (size_t)variable_count * sizeof *sat->watches);
    for (uint32_t v = 0; v < variable_count; v++)
        sat->variables[v] =
            (struct ab_sat_variable){.moved_at = v,
                                     .ahead = v + 1 < decided_count ? v + 1 : NO_VARIABLE,
                                     .behind = v > 0 ? v - 1 : NO_VARIABLE};
    sat->variable_count = variable_count;
    sat->decided_count = decided_count;
    sat->preferred = preferred;
    sat->refuted = false;
    sat->word_count = 1;
    sat->trail_count = sat->propagated = sat->level = 0;
    sat->front = sat->next_decision = decided_count > 0 ? decided_count - 1 : NO_VARIABLE;
    sat->clock = variable_count;
    sat->conflicts = sat->restarts = sat->forgettings = 0;
    sat->restart_at = RESTART_UNIT;
    sat->forget_at = FIRST_FORGETTING;
}

static inline void
assign(struct ab_sat *sat, uint32_t literal, uint32_t reason)
{
    sat->truth[literal] = 1;
    sat->truth[literal ^ 1] = -1;
    variable_of(sat, literal)->level = sat->level;
    variable_of(sat, literal)->reason = reason;
    sat->trail[sat->trail_count++] = literal;
}

static inline void
watch(struct ab_sat *sat, uint32_t place, unsigned side)
{
    struct clause *clause = clause_at(sat, place);

    clause->next[side] = sat->watches[clause->literals[side]];
    sat->watches[clause->literals[side]] = place;
}

/* Stores a clause of two literals or more. Returns its place, or 0 after a failure. */
static inline uint32_t
store(struct ab_sat *sat, const uint32_t *literals, uint32_t count, uint32_t glue)
{
    uint64_t end = (uint64_t)sat->word_count + HEADER_WORDS + count;
    uint32_t place = (uint32_t)sat->word_count;

    if (end > UINT32_MAX)
        sat->status = base_fail(sat->ctx, AB_ERR_NO_MEMORY, "the clauses have outgrown 16 GiB");
    if (sat->status == AB_OK)
        sat->status = BASE_RESERVE(sat->ctx, sat->words, sat->word_capacity, end);
    if (sat->status != AB_OK)
        return 0;
    struct clause *clause = clause_at(sat, place);
    *clause = (struct clause){.size = count, .glue = glue & INT32_MAX, .used = 1};
    for (uint32_t i = 0; i < count; i++)
        clause->literals[i] = literals[i];
    watch(sat, place, 0);
    watch(sat, place, 1);
    sat->word_count = (size_t)end;
    return place;
}

void
ab_sat_add(struct ab_sat *sat, const uint32_t *literals, uint32_t count)
{
    if (sat->status != AB_OK)
        return;
    if (count > 1)
        store(sat, literals, count, 0);
    else if (count == 0 || sat->truth[literals[0]] < 0)
        sat->refuted = true;
    else if (sat->truth[literals[0]] == 0)
        assign(sat, literals[0], 0);
}

/* Visits the clauses that watch a literal which has become false. Returns one that fails, or 0. */
static inline uint32_t
visit_watchers(struct ab_sat *sat, uint32_t literal)
{
    const int8_t *truth = sat->truth;

    for (uint32_t *link = &sat->watches[literal]; *link != 0; sat->steps++) {
        uint32_t place = *link, k = 2;
        struct clause *clause = clause_at(sat, place);
        unsigned side = clause->literals[1] == literal;
        uint32_t other = clause->literals[!side];

        if (truth[other] <= 0) {
            while (k < clause->size && truth[clause->literals[k]] < 0)
                k++;
            if (k < clause->size) {
                clause->literals[side] = clause->literals[k];
                clause->literals[k] = literal;
                *link = clause->next[side];
                watch(sat, place, side);
                continue;
            }
            if (truth[other] < 0)
                return place;
            assign(sat, other, place);
        }
        link = &clause->next[side];
    }
    return 0;
}

static uint32_t
propagate(struct ab_sat *sat)
{
    uint32_t conflict = 0;

    while (conflict == 0 && sat->propagated < sat->trail_count)
        conflict = visit_watchers(sat, sat->trail[sat->propagated++] ^ 1);
    return conflict;
}

static void
backtrack(struct ab_sat *sat, uint32_t level)
{
    for (; sat->trail_count > 0; sat->trail_count--) {
        uint32_t literal = sat->trail[sat->trail_count - 1], v = literal >> 1;

        if (sat->variables[v].level <= level)
            break;
        sat->truth[literal] = sat->truth[literal ^ 1] = 0;
        if (v < sat->decided_count &&
            (sat->next_decision == NO_VARIABLE ||
             sat->variables[v].moved_at > sat->variables[sat->next_decision].moved_at))
            sat->next_decision = v;
    }
    sat->propagated = BASE_MIN(sat->propagated, sat->trail_count);
    sat->level = level;
}

/* The variable must have a value. */
static void
move_to_front(struct ab_sat *sat, uint32_t v)
{
    struct ab_sat_variable *variable = &sat->variables[v];

    if (v >= sat->decided_count || v == sat->front)
        return;
    sat->variables[variable->ahead].behind = variable->behind;
    if (variable->behind != NO_VARIABLE)
        sat->variables[variable->behind].ahead = variable->ahead;
    variable->ahead = NO_VARIABLE;
    variable->behind = sat->front;
    variable->moved_at = ++sat->clock;
    sat->variables[sat->front].ahead = v;
    sat->front = v;
}

/* Resolves a conflict into `learnt`, until one literal of this level is left. Returns its size. */
static uint32_t
resolve(struct ab_sat *sat, uint32_t place, uint32_t *involved_count)
{
    uint32_t size = 1, open = 0, height = sat->trail_count;

    do {
        struct clause *clause = clause_at(sat, place);

        clause->used = 1;
        for (uint32_t i = 0; i < clause->size; i++) {
            struct ab_sat_variable *variable = variable_of(sat, clause->literals[i]);
            if (variable->seen || variable->level == 0)
                continue;
            variable->seen = true;
            sat->involved[(*involved_count)++] = clause->literals[i] >> 1;
            if (variable->level == sat->level)
                open++;
            else
                sat->learnt[size++] = clause->literals[i];
        }
        do
            height--;
        while (!variable_of(sat, sat->trail[height])->seen);
        place = variable_of(sat, sat->trail[height])->reason;
        sat->steps++;
    } while (--open > 0);
    sat->learnt[0] = sat->trail[height] ^ 1;
    return size;
}

/* Whether the rest of the learnt clause implies one of its literals. */
static bool
is_redundant(const struct ab_sat *sat, uint32_t literal)
{
    uint32_t reason = variable_of(sat, literal)->reason;
    const struct clause *clause = clause_at(sat, reason);

    for (uint32_t i = 0; reason != 0 && i < clause->size; i++) {
        const struct ab_sat_variable *variable = variable_of(sat, clause->literals[i]);
        if (!variable->seen && variable->level > 0)
            return false;
    }
    return reason != 0;
}

/* Brings the literal of the highest level to the front, and returns that level; 0 without any. */
static uint32_t
raise_latest(const struct ab_sat *sat, uint32_t *literals, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        uint32_t literal = literals[i];
        if (variable_of(sat, literal)->level > variable_of(sat, literals[0])->level) {
            literals[i] = literals[0];
            literals[0] = literal;
        }
    }
    return count > 0 ? variable_of(sat, literals[0])->level : 0;
}

/* Adds a false clause, and goes back to where it is false no longer. */
static void
backjump(struct ab_sat *sat, uint32_t *literals, uint32_t count, uint32_t glue)
{
    uint32_t highest = raise_latest(sat, literals, count);

    if (highest == 0) {
        sat->refuted = true;
        return;
    }
    uint32_t second = raise_latest(sat, literals + 1, count - 1);
    backtrack(sat, BASE_MIN(second, highest - 1));
    uint32_t place = count > 1 ? store(sat, literals, count, glue) : 0;
    if (second < highest)
        assign(sat, literals[0], place);
}

static void
learn(struct ab_sat *sat, uint32_t conflict)
{
    uint32_t involved_count = 0, size = resolve(sat, conflict, &involved_count), kept = 1;
    uint64_t levels = 0; /* modulo 64, which is near enough for the glue */

    for (uint32_t i = 1; i < size; i++) {
        if (!is_redundant(sat, sat->learnt[i])) {
            levels |= (uint64_t)1 << variable_of(sat, sat->learnt[i])->level % 64;
            sat->learnt[kept++] = sat->learnt[i];
        }
    }
    while (involved_count-- > 0) {
        sat->variables[sat->involved[involved_count]].seen = false;
        move_to_front(sat, sat->involved[involved_count]);
    }
    sat->next_decision = sat->front;
    sat->conflicts++;
    backjump(sat, sat->learnt, kept, 1 + (uint32_t)__builtin_popcountll(levels));
}

/* At level 0, where no reason is read again: drops the learnt clauses that promise least. */
static void
forget(struct ab_sat *sat)
{
    size_t end = 1;

    memset(sat->watches, 0, 2 * (size_t)sat->variable_count * sizeof *sat->watches);
    for (size_t place = 1, length; place < sat->word_count; place += length) {
        struct clause *clause = clause_at(sat, place);

        length = HEADER_WORDS + (size_t)clause->size;
        if (clause->glue > (clause->used ? USEFUL_GLUE : LASTING_GLUE))
            continue;
        clause->used = 0;
        memmove(sat->words + end, clause, length * sizeof *sat->words);
        watch(sat, (uint32_t)end, 0);
        watch(sat, (uint32_t)end, 1);
        end += length;
    }
    sat->word_count = end;
    sat->forget_at = sat->conflicts + FIRST_FORGETTING + FORGETTING_GROWTH * ++sat->forgettings;
}

/* 1, 1, 2, 1, 1, 2, 4 and so on, from term 1. */
static uint64_t
luby(uint64_t term)
{
    while ((term & (term + 1)) != 0)
        term -= ((uint64_t)1 << (63 - __builtin_clzll(term))) - 1;
    return (term + 1) / 2;
}

static void
restart(struct ab_sat *sat)
{
    backtrack(sat, 0);
    sat->restart_at = sat->conflicts + RESTART_UNIT * luby(++sat->restarts);
    if (sat->conflicts >= sat->forget_at)
        forget(sat);
}

/* False if every variable that may be decided has a value. */
static bool
decide(struct ab_sat *sat)
{
    uint32_t v = sat->next_decision;

    while (v != NO_VARIABLE && sat->truth[2 * (size_t)v] != 0)
        v = sat->variables[v].behind;
    sat->next_decision = v;
    if (v == NO_VARIABLE)
        return false;
    sat->level++;
    sat->steps++;
    assign(sat, 2 * v + !sat->preferred, 0);
    return true;
}

enum ab_sat_outcome
ab_sat_solve(struct ab_sat *sat, uint64_t steps)
{
    for (uint64_t end = sat->steps + steps; sat->status == AB_OK && sat->steps < end;) {
        if (sat->refuted)
            return AB_SAT_NO_MODEL;
        uint32_t conflict = propagate(sat);
        if (conflict != 0 && sat->level == 0)
            sat->refuted = true;
        else if (conflict != 0)
            learn(sat, conflict);
        else if (sat->conflicts >= sat->restart_at)
            restart(sat);
        else if (!decide(sat))
            return AB_SAT_MODEL;
    }
    return AB_SAT_UNFINISHED;
}

void
ab_sat_exclude(struct ab_sat *sat, uint32_t *literals, uint32_t count)
{
    uint32_t kept = 0;

    for (uint32_t i = 0; i < count; i++)
        if (variable_of(sat, literals[i])->level > 0)
            literals[kept++] = literals[i];
    backjump(sat, literals, kept, 0);
}

void
ab_sat_rewind(struct ab_sat *sat)
{
    backtrack(sat, 0);
}
