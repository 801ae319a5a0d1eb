/* From a builder's parts to a network: the order, the names, Booleanised rules and rates. */
#include "network/builder.h"

#include "base/memory.h"
#include "base/text.h"

#include <stdlib.h>
#include <string.h>

struct placed {
    const char *name;
    uint32_t position, species;
};

struct finish {
    ab_context *ctx;
    ab_builder *builder;
    ab_network *network;
    struct placed *order;
    uint32_t *positions; /* of each of the builder's species */
    uint32_t *numbers;   /* of each of the builder's variables */
};

static int
compare_placed(const void *left, const void *right)
{
    const struct placed *a = left, *b = right;

    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    return strcmp(a->name, b->name);
}

static int
compare_rates(const void *left, const void *right)
{
    const struct ab_draft_rate *a = left, *b = right;

    if (a->position != b->position)
        return a->position < b->position ? -1 : 1;
    if (a->leaving != b->leaving)
        return a->leaving < b->leaving ? -1 : 1;
    return (a->order > b->order) - (a->order < b->order);
}

static void
sort_species(struct finish *finish)
{
    const ab_builder *builder = finish->builder;
    size_t next = builder->declared_count;

    for (uint32_t species = 0; species < builder->names.count; species++) {
        uint32_t position = builder->species[species].position;
        finish->order[position != BASE_NO_NAME ? position : next++] =
            (struct placed){builder->names.names[species], position, species};
    }
    qsort(finish->order + builder->declared_count, next - builder->declared_count,
          sizeof *finish->order, compare_placed);
}

/* bioLQM's name for a level, with underscores after it while another variable has it. */
static ab_status
name_level(struct finish *finish, const char *species, uint32_t level)
{
    struct base_text name = {.ctx = finish->ctx};
    uint32_t number;

    base_printf(&name, "%s_b%u", species, level);
    while (name.status == AB_OK &&
           (base_names_find(&finish->builder->names, name.data, name.length) != BASE_NO_NAME ||
            base_names_find(&finish->network->names, name.data, name.length) != BASE_NO_NAME))
        base_puts(&name, "_");
    if (name.status == AB_OK)
        name.status =
            base_names_add(finish->ctx, &finish->network->names, name.data, name.length, &number);
    base_free(name.data);
    return name.status;
}

static ab_status
place_species(struct finish *finish, uint32_t position)
{
    ab_network *network = finish->network;
    const struct placed *placed = &finish->order[position];
    const struct ab_draft_species *draft = &finish->builder->species[placed->species];
    struct ab_species *species = &network->species[position];
    size_t length = strlen(placed->name);
    uint32_t number;

    *species = (struct ab_species){position > 0 ? species[-1].first + species[-1].max_level : 0,
                                   draft->span.count, BASE_NO_NAME, NULL};
    finish->positions[placed->species] = position;
    BASE_TRY(base_names_add(finish->ctx, &network->species_names, placed->name, length, &number));
    if (draft->display != BASE_NO_NAME) {
        const char *display = finish->builder->display_names.names[draft->display];
        BASE_TRY(base_names_add(finish->ctx, &network->display_names, display, strlen(display),
                                &species->display));
    }
    for (uint32_t k = 0; k < species->max_level; k++) {
        finish->numbers[draft->span.first + k] = species->first + k;
        network->species_of[species->first + k] = position;
        network->variables[species->first + k] =
            (struct ab_variable){.fixed = -1, .threshold = species->max_level > 1 ? k + 1 : 0};
        if (species->max_level > 1)
            BASE_TRY(name_level(finish, placed->name, k + 1));
        else if (network->variable_count > finish->builder->names.count)
            BASE_TRY(base_names_add(finish->ctx, &network->names, placed->name, length, &number));
    }
    network->identity = (network->identity + species->max_level) * 0x100000001B3U +
                        base_names_hash(placed->name, length);
    return base_poll_loop(finish->ctx, position);
}

static ab_status
label_species(ab_context *ctx, ab_network *network)
{
    if (network->display_names.count == 0)
        return AB_OK;

    uint32_t *users = BASE_NEW(ctx, uint32_t, network->display_names.count);
    ab_status status = users != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    for (size_t s = 0; status == AB_OK && s < network->species_names.count; s++)
        if (network->species[s].display != BASE_NO_NAME)
            users[network->species[s].display]++;
    for (size_t s = 0; status == AB_OK && s < network->species_names.count; s++) {
        struct ab_species *species = &network->species[s];
        struct base_text label = {.ctx = ctx};

        if (species->display == BASE_NO_NAME)
            continue;
        const char *display = network->display_names.names[species->display];
        if (users[species->display] > 1 ||
            base_names_find(&network->species_names, display, strlen(display)) != BASE_NO_NAME)
            base_printf(&label, "%s (%s)", display, network->species_names.names[s]);
        species->label = label.data;
        status = label.status;
    }
    base_free(users);
    return status;
}

/* Lists the positive rates of one species and direction, and returns where the rate is 0. */
static ab_literal
list_rates(struct finish *finish, const struct ab_draft_rate *rates, size_t count,
           struct ab_rate *list)
{
    struct ab_circuit *circuit = &finish->builder->circuit;
    ab_network *network = finish->network;
    struct ab_rate_case *cases = network->rate_cases + network->rate_case_count;
    ab_literal open = AB_TRUE, forbidden = AB_FALSE;
    uint32_t kept = 0;

    for (size_t i = 0; i < count && open != AB_FALSE; i++) {
        ab_literal here = ab_and(circuit, open, rates[i].rate.when);
        open = ab_and(circuit, open, ab_not(rates[i].rate.when));
        if (rates[i].rate.rate == 0)
            forbidden = ab_or(circuit, forbidden, here);
        else if (here != AB_FALSE)
            cases[kept++] = rates[i].rate;
    }
    if (open != AB_FALSE)
        cases[kept++] = (struct ab_rate_case){AB_TRUE, 1};
    while (kept > 1 && cases[kept - 2].rate == cases[kept - 1].rate)
        kept--;
    if (kept > 0)
        cases[kept - 1].when = AB_TRUE;
    if (kept == 1 && cases[0].rate == 1)
        kept = 0;
    *list = (struct ab_rate){(uint32_t)network->rate_case_count, kept};
    network->rate_case_count += kept;
    return forbidden;
}

static struct ab_rate
copy_rates(ab_network *network, const struct ab_draft_rate *rates, size_t count)
{
    struct ab_rate list = {(uint32_t)network->rate_case_count, (uint32_t)count};

    for (size_t i = 0; i < count; i++)
        network->rate_cases[network->rate_case_count++] = rates[i].rate;
    return list;
}

/* `above | own`, with no new gate if `own` says so already. Saved screens hash this shape. */
static ab_literal
join_targets(struct ab_circuit *circuit, ab_literal above, ab_literal own)
{
    const struct ab_gate *gate = &circuit->logic.gates[ab_literal_gate(own)];

    if (ab_literal_negated(own) && gate->kind == AB_GATE_AND &&
        (gate->left == ab_not(above) || gate->right == ab_not(above)))
        return own;
    return ab_or(circuit, above, own);
}

static void
set_rules(struct finish *finish, uint32_t species, const struct ab_rate *rates,
          const ab_literal *forbidden)
{
    struct ab_circuit *circuit = &finish->builder->circuit;
    const struct ab_draft_species *draft = &finish->builder->species[species];
    struct ab_span span = draft->span;
    ab_literal wanted = AB_FALSE;

    for (uint32_t level = span.count; level > 0; level--) {
        struct ab_variable *variable =
            &finish->network->variables[finish->numbers[span.first + level - 1]];
        ab_literal self = ab_at_least(circuit, span, level);

        variable->rule = variable->target = self;
        variable->rates[0] = rates[0];
        variable->rates[1] = rates[1];
        if (!draft->has_rule)
            continue;
        ab_literal own = finish->builder->targets[span.first + level - 1];
        wanted = finish->builder->settled ? own : join_targets(circuit, wanted, own);
        ab_literal stays = ab_or(circuit, wanted, forbidden[1]);
        variable->target =
            ab_choose(circuit, self, stays, ab_and(circuit, wanted, ab_not(forbidden[0])));
        variable->rule = ab_rule_towards(circuit, span, level, variable->target);
    }
}

static ab_status
set_dynamics(struct finish *finish)
{
    ab_builder *builder = finish->builder;
    size_t next = 0;

    for (size_t i = 0; i < builder->rate_count; i++)
        builder->rates[i].position = finish->positions[builder->rates[i].species];
    if (builder->rate_count > 0)
        qsort(builder->rates, builder->rate_count, sizeof *builder->rates, compare_rates);
    for (uint32_t position = 0; position < builder->names.count; position++) {
        uint32_t species = finish->order[position].species;
        struct ab_rate rates[2] = {{0, 0}, {0, 0}};
        ab_literal forbidden[2] = {AB_FALSE, AB_FALSE};

        for (unsigned leaving = 0; leaving < 2; leaving++) {
            size_t first = next;
            while (next < builder->rate_count && builder->rates[next].species == species &&
                   builder->rates[next].leaving == leaving)
                next++;
            if (next > first && builder->settled)
                rates[leaving] = copy_rates(finish->network, builder->rates + first, next - first);
            else if (next > first)
                forbidden[leaving] =
                    list_rates(finish, builder->rates + first, next - first, &rates[leaving]);
        }
        set_rules(finish, species, rates, forbidden);
    }
    BASE_TRY(builder->circuit.status);
    return ab_network_adopt_logic(finish->ctx, finish->network, &builder->circuit.logic,
                                  finish->numbers);
}

static ab_status
fill_network(struct finish *finish)
{
    ab_context *ctx = finish->ctx;
    const ab_builder *builder = finish->builder;
    ab_network *network = finish->network;

    network->variable_count = (uint32_t)builder->variable_count;
    network->variables = BASE_NEW(ctx, struct ab_variable, builder->variable_count);
    network->species_of = BASE_NEW(ctx, uint32_t, builder->variable_count);
    network->species = BASE_NEW(ctx, struct ab_species, builder->names.count);
    network->rate_cases = BASE_NEW(ctx, struct ab_rate_case, 2 * (uint64_t)builder->rate_count);
    network->mentions = BASE_NEW(ctx, struct ab_mention, builder->mention_count);
    if (network->variables == NULL || network->species_of == NULL || network->species == NULL ||
        network->rate_cases == NULL || network->mentions == NULL)
        return AB_ERR_NO_MEMORY;

    sort_species(finish);
    BASE_TRY(base_names_reserve(ctx, &network->species_names, builder->names.count));
    for (uint32_t position = 0; position < builder->names.count; position++)
        BASE_TRY(place_species(finish, position));
    if (network->variable_count == builder->names.count)
        network->names = network->species_names;
    for (size_t i = 0; i < builder->mention_count; i++)
        network->mentions[network->mention_count++] = (struct ab_mention){
            finish->positions[builder->mentions[i].source],
            finish->positions[builder->mentions[i].target], builder->mentions[i].sign};
    BASE_TRY(label_species(ctx, network));
    return set_dynamics(finish);
}

/* A name without a rule or a declaration may be a typing error, so the user hears of each. */
static ab_status
warn_of_inputs(const struct finish *finish)
{
    const struct base_names *names = &finish->network->species_names;
    size_t first = finish->builder->declared_count, next = first;
    struct base_text list = {.ctx = finish->ctx};

    for (; next < names->count && list.length < BASE_MESSAGE_SIZE / 2; next++) {
        base_puts(&list, next > first ? ", " : "");
        base_append(&list, names->names[next], strnlen(names->names[next], BASE_MESSAGE_SIZE / 4));
    }
    if (next < names->count)
        base_printf(&list, " and %zu more", names->count - next);
    if (list.status == AB_OK && next > first)
        list.status = base_warn(finish->ctx, "%s: %s",
                                names->count == first + 1
                                    ? "this name has no rule, so it is read as an input"
                                    : "these names have no rule, so they are read as inputs",
                                list.data);
    base_free(list.data);
    return list.status;
}

ab_status
ab_builder_finish(ab_context *ctx, ab_builder *builder, ab_network **out)
{
    BASE_ENTER(ctx, out, builder != NULL);
    if (builder->names.count == 0)
        return base_fail(ctx, AB_ERR_ARGUMENT, "a network needs at least one variable");
    builder->circuit.ctx = ctx;
    builder->circuit.status = AB_OK;

    struct finish finish = {ctx,
                            builder,
                            BASE_NEW(ctx, ab_network, 1),
                            BASE_NEW(ctx, struct placed, builder->names.count),
                            BASE_NEW(ctx, uint32_t, builder->names.count),
                            BASE_NEW(ctx, uint32_t, builder->variable_count)};
    ab_status status = AB_ERR_NO_MEMORY;
    if (finish.network != NULL && finish.order != NULL && finish.positions != NULL &&
        finish.numbers != NULL)
        status = fill_network(&finish);
    if (status == AB_OK)
        status = ab_network_order_flips(ctx, finish.network);
    if (status == AB_OK)
        status = warn_of_inputs(&finish);
    if (status == AB_OK)
        *out = finish.network;
    else
        ab_network_free(finish.network);
    base_free(finish.order);
    base_free(finish.positions);
    base_free(finish.numbers);
    return status;
}
