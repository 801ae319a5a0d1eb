#include "support/naive.h"

#include "../../lib/base/random.h"

#include <asyncbool/builder.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    MAX_REGULATORS = 4
};

struct species {
    char name[16];
    unsigned first, top; /* its first Boolean variable, and its highest level */
    unsigned regulator_count, regulators[MAX_REGULATORS];
    unsigned target[1 << MAX_REGULATORS];
    unsigned rate_switch;
    double rate[2][2]; /* by direction, and by the value of `rate_switch` */
};

struct draft {
    uint64_t seed;
    unsigned features, variables, count;
    struct species species[NAIVE_MOST_VARIABLES];
    ab_expression variable[NAIVE_MOST_VARIABLES];
};

static unsigned
draw(struct draft *draft, unsigned bound)
{
    return base_random_below(&draft->seed, bound);
}

static void
draw_rule(struct draft *draft, struct species *species)
{
    bool modules = draft->features & NAIVE_MODULES, input = modules && draw(draft, 6) == 0;
    unsigned near = species->first + species->top + 1;

    species->regulator_count = input ? species->top : 1 + draw(draft, MAX_REGULATORS);
    for (unsigned i = 0; i < species->regulator_count; i++)
        species->regulators[i] =
            input ? species->first + i
                  : draw(draft, modules && near < draft->variables ? near : draft->variables);
    for (unsigned row = 0; row < 1U << species->regulator_count; row++)
        species->target[row] =
            input ? (unsigned)__builtin_popcount(row) : draw(draft, species->top + 1);
}

static void
draw_rates(struct draft *draft, struct species *species)
{
    double scale = draft->features & NAIVE_STIFF && draw(draft, 4) == 0 ? 1e-9 : 1;
    bool varies = draw(draft, 3) == 0;

    species->rate_switch = draw(draft, draft->variables);
    for (int down = 0; down < 2; down++) {
        double *rate = species->rate[down];
        rate[0] = draft->features & NAIVE_RATES ? scale * (1 + draw(draft, 30)) / 10 : 1;
        rate[1] =
            draft->features & NAIVE_RATES && varies ? scale * (1 + draw(draft, 30)) / 10 : rate[0];
    }
}

static void
add_species(ab_context *ctx, ab_builder *builder, struct draft *draft)
{
    for (unsigned first = 0; first < draft->variables;) {
        struct species *species = &draft->species[draft->count];
        unsigned top =
            draft->features & NAIVE_LEVELS && draw(draft, 3) == 0 ? 2 + draw(draft, 2) : 1;
        species->first = first;
        species->top = first + top > draft->variables ? 1 : top;
        snprintf(species->name, sizeof species->name, "g%u", draft->count++);
        CHECK_OK(ctx, ab_builder_add_variable(ctx, builder, species->name, species->top, NULL));
        for (unsigned level = 1; level <= species->top; level++) {
            char text[40];
            snprintf(text, sizeof text, "%s >= %u", species->name, level);
            CHECK_OK(ctx, ab_builder_parse(ctx, builder, text, &draft->variable[first++]));
        }
    }
}

static void
add_dynamics(ab_context *ctx, ab_builder *builder, const struct draft *draft,
             const struct species *species)
{
    ab_expression operands[MAX_REGULATORS], when;
    uint8_t values[1 << MAX_REGULATORS];

    for (unsigned i = 0; i < species->regulator_count; i++)
        operands[i] = draft->variable[species->regulators[i]];
    for (unsigned level = 1; level <= species->top; level++) {
        for (unsigned row = 0; row < 1U << species->regulator_count; row++)
            values[row] = species->target[row] >= level;
        CHECK_OK(ctx,
                 ab_builder_table(ctx, builder, operands, species->regulator_count, values, &when));
        CHECK_OK(ctx, ab_builder_set_target(ctx, builder, species->name, level, when));
    }
    for (ab_flip way = AB_FLIP_UP; way <= AB_FLIP_DOWN && draft->features & NAIVE_RATES; way++) {
        if (species->rate[way][1] != species->rate[way][0])
            CHECK_OK(ctx, ab_builder_add_rate(ctx, builder, species->name, way,
                                              draft->variable[species->rate_switch],
                                              species->rate[way][1]));
        CHECK_OK(ctx,
                 ab_builder_add_rate(ctx, builder, species->name, way, 1, species->rate[way][0]));
    }
}

static void
find_flips(struct naive_model *model, const struct draft *draft, unsigned state)
{
    for (const struct species *species = draft->species; species < draft->species + draft->count;
         species++) {
        unsigned bits = state >> species->first & ((1U << species->top) - 1), row = 0;
        unsigned level = (unsigned)__builtin_popcount(bits);
        if ((bits & (bits + 1)) != 0) {
            model->flips[state] = 0;
            return;
        }
        for (unsigned i = 0; i < species->regulator_count; i++)
            row |= (state >> species->regulators[i] & 1) << i;
        bool down = species->target[row] < level;
        if (species->target[row] != level) {
            unsigned variable = species->first + level - down;
            model->flips[state] |= 1U << variable;
            model->rate[state][variable] = species->rate[down][state >> species->rate_switch & 1];
        }
    }
    model->admissible[state] = true;
}

static void
find_reach(struct naive_model *model, unsigned from)
{
    unsigned queue[NAIVE_STATES] = {from}, count = 1;

    model->reaches[from][from] = true;
    for (unsigned at = 0; at < count; at++) {
        for (unsigned v = 0; v < model->variables; v++) {
            unsigned next = queue[at] ^ (model->flips[queue[at]] & 1U << v);
            if (!model->reaches[from][next])
                queue[count++] = next;
            model->reaches[from][next] = true;
        }
    }
}

static void
find_components(struct naive_model *model)
{
    for (unsigned x = 0; x < model->states; x++) {
        model->terminal[x] = model->admissible[x];
        model->level[x] = 1;
        for (unsigned y = model->states; y-- > 0;) {
            if (model->reaches[x][y] && model->reaches[y][x])
                model->component[x] = y;
            else if (model->reaches[x][y])
                model->terminal[x] = false;
        }
    }
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned x = 0; x < model->states; x++) {
            for (unsigned v = 0; v < model->variables; v++) {
                unsigned y = x ^ (model->flips[x] & 1U << v);
                unsigned level = model->level[x] + (model->component[x] != model->component[y]);
                changed |= level > model->level[y];
                model->level[y] = level > model->level[y] ? level : model->level[y];
            }
        }
    }
}

static ab_network *
build(ab_context *ctx, struct draft *draft)
{
    ab_builder *builder;
    ab_network *network;

    ck_assert_uint_le(draft->variables, NAIVE_MOST_VARIABLES);
    CHECK_OK(ctx, ab_builder_new(ctx, &builder));
    add_species(ctx, builder, draft);
    for (unsigned i = 0; i < draft->count; i++) {
        draw_rule(draft, &draft->species[i]);
        draw_rates(draft, &draft->species[i]);
        add_dynamics(ctx, builder, draft, &draft->species[i]);
    }
    CHECK_OK(ctx, ab_builder_finish(ctx, builder, &network));
    ab_builder_free(builder);
    return network;
}

ab_network *
naive_network(ab_context *ctx, uint64_t seed, unsigned variables, unsigned features)
{
    return build(
        ctx, &(struct draft){.seed = base_mix(seed), .features = features, .variables = variables});
}

struct naive_model *
naive_new(ab_context *ctx, uint64_t seed, unsigned variables, unsigned features)
{
    struct naive_model *model = calloc(1, sizeof *model);
    struct draft draft = {.seed = base_mix(seed), .features = features, .variables = variables};

    ck_assert(model != NULL && variables <= NAIVE_VARIABLES);
    model->network = build(ctx, &draft);
    model->variables = variables;
    model->states = 1U << variables;
    for (unsigned state = 0; state < model->states; state++)
        find_flips(model, &draft, state);
    for (unsigned state = 0; state < model->states; state++)
        find_reach(model, state);
    find_components(model);
    return model;
}

void
naive_free(struct naive_model *model)
{
    ab_network_free(model->network);
    free(model);
}

void
naive_pattern(const struct naive_model *model, unsigned state, char *pattern)
{
    unsigned varying = 0;

    for (unsigned other = 0; other < model->states; other++)
        if (model->component[other] == model->component[state])
            varying |= other ^ state;
    for (unsigned v = 0; v < model->variables; v++)
        pattern[v] = (char)(varying >> v & 1 ? '*' : '0' + (state >> v & 1));
    pattern[model->variables] = '\0';
}

unsigned
naive_attractor(const struct naive_model *model, const char *pattern, unsigned from)
{
    char own[NAIVE_VARIABLES + 1];

    for (unsigned state = from; state < model->states; state++) {
        if (!model->terminal[state] || model->component[state] != state)
            continue;
        naive_pattern(model, state, own);
        if (strcmp(own, pattern) == 0)
            return state;
    }
    ck_abort_msg("no attractor has the pattern %s", pattern);
    return 0;
}

/* Takes a state out of the chain: whoever led to it leads on to where it led, and pays its steps.
 */
static void
bypass(long double *flow, size_t size, size_t state, const bool *terminal)
{
    long double *own = flow + state * (size + 1), leaving = 0;

    own[state] = 0;
    for (size_t to = 0; to < size; to++)
        leaving += own[to];
    for (size_t from = state + 1; from <= size; from++) {
        long double *row = flow + from * (size + 1), share = row[state] / leaving;
        row[state] = 0;
        for (size_t to = 0; share != 0 && (from == size || !terminal[from]) && to <= size; to++)
            row[to] += share * own[to];
    }
}

double
naive_absorb(const struct naive_model *model, const double *start, double *arrival)
{
    /* A row of rates for each state, ending with the rate of taking steps; then the start's row. */
    size_t size = model->states, admissible = 0;
    long double *flow = calloc((size + 1) * (size + 1), sizeof *flow),
                *last = flow + size * (size + 1);

    ck_assert(flow != NULL);
    for (size_t x = 0; x < size; x++) {
        admissible += model->admissible[x];
        for (unsigned v = 0; v < model->variables; v++) {
            long double rate = model->flips[x] >> v & 1 ? model->rate[x][v] : 0;
            flow[x * (size + 1) + (x ^ 1U << v)] = rate;
            flow[x * (size + 1) + size] += rate;
        }
    }
    for (size_t x = 0; x < size; x++)
        last[x] = start != NULL ? start[x] : (long double)model->admissible[x] / admissible;
    for (size_t x = 0; x < size; x++)
        if (model->admissible[x] && !model->terminal[x])
            bypass(flow, size, x, model->terminal);

    memset(arrival, 0, size * sizeof *arrival);
    for (size_t x = 0; x < size; x++)
        arrival[model->component[x]] += (double)last[x];
    double steps = (double)last[size];
    free(flow);
    return steps;
}
