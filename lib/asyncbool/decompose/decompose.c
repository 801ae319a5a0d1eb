/* Builds a decomposition depth first, so that a leaf that is too wide shows early. */
#include "base/memory.h"
#include "decompose/choices.h"
#include "decompose/decomposition.h"
#include "decompose/rules.h"
#include "markov/push.h"

#include <string.h>

#define NONE BASE_NO_NAME

/* The nanoseconds of a search apart from its diagrams, and what each gate and variable adds. */
#define SEARCH_COST 30e3
#define SEARCH_COST_PER_GATE 60.0

/*
 * A subnetwork with this many inputs will be searched again under their values. So a plan all but
 * never ends if that one search takes over this share of the budget, and over so many nanoseconds.
 */
#define MANY_INPUTS 3
#define SEARCH_SHARE (1.0 / 6)
#define CHEAP_SEARCH 5e6

/* Preparing a leaf takes as long as this many of its states. */
#define LEAF_STATES 512.0

/* From this width on a leaf is pushed, and a state then costs this share of one in a chain. */
#define PUSHED_FROM 15
#define PUSHED_STATE 0.375

/* A branch whose levels are still to be planned. */
struct pending_branch {
    uint32_t node;
    struct ab_subnetwork subnetwork;
    bool *choices;
};

struct planner {
    ab_context *ctx;
    struct ab_decomposition *d;
    struct ab_decomposition_terms terms;
    struct ab_rules rules;
    uint32_t count; /* of the species */
    bool may_push;

    /* For each species: the start's group in which it depends on others, or NONE. */
    uint32_t *tie;
    uint32_t *tied_member; /* scratch space for each group */

    struct base_names node_keys;
    struct base_names search_keys; /* percolated subnetworks, each with a row of `found` choices */
    bool *found;
    size_t found_capacity;
    double search_cost;

    struct pending_branch *pending;
    size_t pending_count, pending_capacity;
};

static double
spent(const struct planner *p)
{
    return p->search_cost + AB_COST_OF_DIAGRAM_STEP * (double)p->rules.dd.steps;
}

static double
steps_left(const struct planner *p)
{
    bool exact = p->d->states <= p->terms.states;
    double earned =
        BASE_MIN(p->terms.node_allowance * (double)p->d->node_count, p->terms.most_allowance);

    return ((exact ? p->terms.exact_budget + earned : p->terms.sampled_budget) - spent(p)) /
           AB_COST_OF_DIAGRAM_STEP;
}

static ab_status
check_budget(struct planner *p)
{
    struct ab_dd *dd = &p->rules.dd;

    dd->budget = dd->steps + (uint64_t)BASE_MIN(BASE_MAX(steps_left(p), 0), 0x1p62);
    ab_dd_poll(dd);
    BASE_TRY(dd->status);
    return steps_left(p) > 0 ? AB_OK : AB_ERR_TOO_LARGE;
}

ab_status
ab_level_chance(ab_context *ctx, const struct ab_decomposition *d, uint32_t species, uint32_t level,
                double *chance)
{
    const struct ab_species *levels = &d->request->network->species[species];
    uint64_t *state = BASE_NEW(ctx, uint64_t, d->words), *mask = BASE_NEW(ctx, uint64_t, d->words);
    bool ready = state != NULL && mask != NULL;

    for (uint32_t k = 0; k < levels->max_level && ready; k++) {
        ab_state_flip(mask, levels->first + k);
        if (k < level)
            ab_state_flip(state, levels->first + k);
    }
    *chance = ready ? ab_start_states_chance(&d->start, state, mask) : 0;
    base_free(state);
    base_free(mask);
    return ready ? AB_OK : AB_ERR_NO_MEMORY;
}

/* Species depend on each other if their columns vary between the rows of one group. */
static void
find_ties(struct planner *p, const ab_start *start)
{
    const uint32_t *species_of = p->rules.network->species_of;

    for (uint32_t s = 0; s < p->count; s++)
        p->tie[s] = NONE;
    for (uint32_t g = 0; g < start->group_count; g++) {
        const struct ab_start_group *group = &start->groups[g];
        uint32_t first = NONE;
        for (size_t cell = group->width; cell < (size_t)group->width * group->row_count; cell++) {
            if (group->rows[cell] == group->rows[cell - group->width])
                continue;
            uint32_t species = species_of[group->variables[cell % group->width]];
            first = first == NONE ? species : first;
            if (species != first)
                p->tie[species] = p->tie[first] = g;
        }
    }
}

static bool
may_branch_on(struct planner *p, const struct ab_subnetwork *subnetwork, uint32_t species)
{
    return p->tie[species] == NONE && ab_is_frozen(&p->rules, subnetwork, species);
}

/* Finds the inputs, and sets those to which the start gives one level. */
static ab_status
find_inputs(struct planner *p, struct ab_subnetwork *whole)
{
    const ab_network *network = p->rules.network;
    char *start = BASE_NEW(p->ctx, char, network->variable_count);

    if (start == NULL)
        return AB_ERR_NO_MEMORY;
    ab_subspace_of_start(network, p->d->request->start, start);
    for (uint32_t s = 0; s < p->count; s++) {
        const struct ab_species *species = &network->species[s];
        p->d->inputs[s] = may_branch_on(p, whole, s);
        for (uint32_t k = 0; k < species->max_level && p->d->inputs[s]; k++)
            ab_state_flip(p->d->input_mask, species->first + k);
        if (p->d->inputs[s] && memchr(start + species->first, '*', species->max_level) == NULL)
            memcpy(whole->pattern + species->first, start + species->first, species->max_level);
    }
    base_free(start);
    ab_subnetwork_substitute(&p->rules, whole);
    return p->rules.dd.status;
}

/* The choices of a search on a subnetwork. Whatever never flips is one, unless it is an input. */
static ab_status
read_choices(struct planner *p, const struct ab_subnetwork *subnetwork,
             const ab_attractors *attractors, bool *choices)
{
    const ab_network *network = attractors->network;
    double allowed = steps_left(p), left = allowed;
    ab_status status = ab_choices_find(p->ctx, attractors, &left, choices);

    p->search_cost += (allowed - left) * AB_COST_OF_DIAGRAM_STEP;
    for (uint32_t v = 0; v < network->variable_count; v++)
        choices[network->species_of[v]] |= ab_network_is_input(network, v) != 0;
    for (uint32_t s = 0; s < p->count; s++)
        choices[s] &= !p->d->inputs[s] && ab_is_member(&p->rules, subnetwork, s);
    return status;
}

static double
steps_for_search(const struct planner *p, const struct ab_subnetwork *subnetwork)
{
    double most = BASE_MAX(SEARCH_SHARE * p->terms.exact_budget, CHEAP_SEARCH);
    uint32_t inputs = 0;

    for (uint32_t s = 0; s < p->count; s++)
        inputs += p->d->inputs[s] && ab_is_member(&p->rules, subnetwork, s);
    return inputs < MANY_INPUTS ? steps_left(p)
                                : BASE_MIN(steps_left(p), most / AB_COST_OF_DIAGRAM_STEP);
}

static ab_status
search_for_choices(struct planner *p, const struct ab_subnetwork *late, bool *choices)
{
    double allowed = steps_for_search(p, late), left = allowed;
    ab_attractors *attractors = NULL;
    ab_network *network;

    BASE_TRY(ab_subnetwork_rewrite(&p->rules, late, &network));
    ab_status status =
        ab_attractors_search(p->ctx, network, NULL, AB_AT_LIMIT_FAIL, &left, &attractors);
    p->search_cost +=
        (allowed - left) * AB_COST_OF_DIAGRAM_STEP + SEARCH_COST +
        SEARCH_COST_PER_GATE * (double)(network->logic.count + network->variable_count);
    if (status == AB_OK)
        status = attractors->status;
    if (status == AB_OK)
        status = read_choices(p, late, attractors, choices);
    ab_attractors_free(attractors);
    ab_network_free(network);
    return status;
}

static ab_status
look_up_choices(struct planner *p, const struct ab_subnetwork *late, bool *choices)
{
    size_t length = ab_subnetwork_key(&p->rules, late), known = p->search_keys.count;
    uint32_t number;

    memset(choices, false, p->count * sizeof *choices);
    if (length == 0)
        return AB_OK;
    BASE_TRY(BASE_RESERVE(p->ctx, p->found, p->found_capacity, (known + 1) * p->count));
    BASE_TRY(base_names_add(p->ctx, &p->search_keys, (const char *)p->rules.key, length, &number));
    bool *found = p->found + (size_t)number * p->count;
    if (number == known) {
        BASE_TRY(search_for_choices(p, late, choices));
        memcpy(found, choices, p->count * sizeof *choices);
    }
    memcpy(choices, found, p->count * sizeof *choices);
    return AB_OK;
}

/* Narrows the choices after an input was set, which never makes new ones. */
static ab_status
narrow_choices(struct planner *p, const struct ab_subnetwork *subnetwork, bool *choices)
{
    struct ab_subnetwork late;
    ab_status status = ab_subnetwork_copy(&p->rules, subnetwork, &late);

    if (status == AB_OK) {
        ab_subnetwork_percolate(&p->rules, &late);
        ab_subnetwork_keep_upstream(&p->rules, &late, choices);
        status = check_budget(p);
    }
    if (status == AB_OK)
        status = look_up_choices(p, &late, choices);
    ab_subnetwork_clear(&late);
    return status;
}

/* The input that is nearest to a choice cuts off the most. NONE if there is no input. */
static uint32_t
choose_branch(struct planner *p, const struct ab_subnetwork *subnetwork, const bool *choices)
{
    uint32_t count = ab_list_upstream(&p->rules, subnetwork, choices);

    for (uint32_t i = 0; i < count; i++)
        if (may_branch_on(p, subnetwork, p->rules.stack[i]))
            return p->rules.stack[i];
    return NONE;
}

/* Takes over the subnetwork, if the node is a branch. */
static ab_status
add_node(struct planner *p, struct ab_subnetwork *subnetwork, const bool *choices)
{
    struct ab_decomposition *d = p->d;
    const ab_network *network = p->rules.network;

    BASE_TRY(BASE_RESERVE(p->ctx, d->nodes, d->node_capacity, d->node_count + 1));
    BASE_TRY(BASE_RESERVE(p->ctx, p->pending, p->pending_capacity, p->pending_count + 1));
    struct ab_subnetwork_node *node = &d->nodes[d->node_count++];
    *node =
        (struct ab_subnetwork_node){.states = 1, .branch = choose_branch(p, subnetwork, choices)};
    for (uint32_t v = 0; v < network->variable_count; v++)
        node->width += subnetwork->pattern[v] == '*';
    if (node->branch == NONE) {
        node->pattern = subnetwork->pattern;
        subnetwork->pattern = NULL;
        node->pushed = p->may_push && node->width >= PUSHED_FROM;
        node->states = node->width > AB_NODE_BITS
                           ? INFINITY
                           : ldexp(node->pushed ? PUSHED_STATE : 1, (int)node->width);
        d->states += node->states + LEAF_STATES;
        d->leaf_count++;
        return AB_OK;
    }
    bool *copy = base_copy(p->ctx, choices, p->count, sizeof *choices);
    p->pending[p->pending_count++] =
        (struct pending_branch){(uint32_t)d->node_count - 1, *subnetwork, copy};
    *subnetwork = (struct ab_subnetwork){0};
    return copy != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

/* Adds the flagged members and their inputs as a child, which is a new node if its rules are. */
static ab_status
add_child(struct planner *p, const struct ab_subnetwork *parent, const bool *members,
          const bool *choices)
{
    struct ab_decomposition *d = p->d;
    struct ab_subnetwork child;
    uint32_t number = 0;

    /* A flip that goes first holds up all the others, so no subnetwork runs on its own. */
    if (ab_orders_flips(p->rules.network))
        return AB_ERR_TOO_LARGE;
    BASE_TRY(BASE_RESERVE(p->ctx, d->children, d->child_capacity, d->child_count + 1));
    ab_status status = ab_subnetwork_copy(&p->rules, parent, &child);
    if (status == AB_OK) {
        ab_subnetwork_keep_upstream(&p->rules, &child, members);
        status = check_budget(p);
    }
    if (status == AB_OK)
        status = base_names_add(p->ctx, &p->node_keys, (const char *)p->rules.key,
                                ab_subnetwork_key(&p->rules, &child), &number);
    if (status == AB_OK && number == d->node_count)
        status = add_node(p, &child, choices);
    d->children[d->child_count++] = number;
    ab_subnetwork_clear(&child);
    return status;
}

static uint32_t
find_root(uint32_t *parents, uint32_t species)
{
    while (parents[species] != species)
        species = parents[species] = parents[parents[species]];
    return species;
}

static void
join(uint32_t *parents, uint32_t a, uint32_t b)
{
    uint32_t root = find_root(parents, a);

    parents[root] = find_root(parents, b);
}

/* Joins the members that regulate each other or start together. Others get NONE for a parent. */
static void
connect(struct planner *p, const struct ab_subnetwork *subnetwork, uint32_t *parents)
{
    for (uint32_t s = 0; s < p->count; s++) {
        parents[s] = ab_is_member(&p->rules, subnetwork, s) && !p->d->inputs[s] ? s : NONE;
        if (parents[s] != NONE && p->tie[s] != NONE)
            p->tied_member[p->tie[s]] = s;
    }
    for (uint32_t s = 0; s < p->count; s++) {
        if (parents[s] == NONE)
            continue;
        if (p->tie[s] != NONE)
            join(parents, s, p->tied_member[p->tie[s]]);
        for (size_t i = ab_list_regulators(&p->rules, subnetwork, s); i-- > 0;)
            if (parents[p->rules.regulators[i]] != NONE)
                join(parents, s, p->rules.regulators[i]);
    }
}

/* Adds the next factorisation: the independent parts of what lies upstream of the choices. */
static ab_status
factorise(struct planner *p, struct ab_subnetwork *subnetwork, const bool *choices, double chance)
{
    struct ab_decomposition *d = p->d;
    uint32_t first = (uint32_t)d->child_count;

    BASE_TRY(BASE_RESERVE(p->ctx, d->factorisations, d->factorisation_capacity,
                          d->factorisation_count + 1));
    uint32_t *parents = BASE_NEW(p->ctx, uint32_t, p->count);
    bool *members = BASE_NEW(p->ctx, bool, p->count);
    ab_status status = parents != NULL && members != NULL ? AB_OK : AB_ERR_NO_MEMORY;

    if (status == AB_OK) {
        ab_subnetwork_keep_upstream(&p->rules, subnetwork, choices);
        connect(p, subnetwork, parents);
        status = p->rules.dd.status;
    }
    for (uint32_t root = 0; root < p->count && status == AB_OK; root++) {
        if (parents[root] != root)
            continue;
        for (uint32_t s = 0; s < p->count; s++)
            members[s] = parents[s] != NONE && find_root(parents, s) == root;
        status = add_child(p, subnetwork, members, choices);
    }
    d->factorisations[d->factorisation_count++] =
        (struct ab_factorisation){chance, first, (uint32_t)d->child_count - first};
    base_free(parents);
    base_free(members);
    return status;
}

static ab_status
plan_level(struct planner *p, const struct pending_branch *branch, uint32_t level)
{
    uint32_t species = p->d->nodes[branch->node].branch;
    struct ab_subnetwork subnetwork;
    double chance;

    BASE_TRY(ab_level_chance(p->ctx, p->d, species, level, &chance));
    bool *choices = BASE_NEW(p->ctx, bool, p->count);
    ab_status status = ab_subnetwork_copy(&p->rules, &branch->subnetwork, &subnetwork);
    status = choices != NULL ? status : AB_ERR_NO_MEMORY;
    if (status == AB_OK && chance > 0) {
        memcpy(choices, branch->choices, p->count * sizeof *choices);
        ab_subnetwork_set(&p->rules, &subnetwork, species, level);
        ab_subnetwork_substitute(&p->rules, &subnetwork);
        status = narrow_choices(p, &subnetwork, choices);
    }
    if (status == AB_OK)
        status = factorise(p, &subnetwork, choices, chance);
    ab_subnetwork_clear(&subnetwork);
    base_free(choices);
    return status;
}

static void
clear_pending(struct pending_branch *branch)
{
    ab_subnetwork_clear(&branch->subnetwork);
    base_free(branch->choices);
}

/* Takes the widest of the pending branches from `first` on, or else the last. */
static struct pending_branch
take_widest(struct planner *p, size_t first)
{
    size_t widest = --p->pending_count;

    for (size_t i = first; i < p->pending_count; i++)
        if (p->d->nodes[p->pending[i].node].width > p->d->nodes[p->pending[widest].node].width)
            widest = i;
    struct pending_branch branch = p->pending[widest];
    p->pending[widest] = p->pending[p->pending_count];
    return branch;
}

static ab_status
plan_branches(struct planner *p)
{
    ab_status status = AB_OK;

    for (size_t newest = 0; p->pending_count > 0 && status == AB_OK;) {
        struct pending_branch branch = take_widest(p, newest);
        struct ab_subnetwork_node *node = &p->d->nodes[branch.node];
        uint32_t most = p->rules.network->species[node->branch].max_level;

        newest = p->pending_count;
        node->first_level = (uint32_t)p->d->factorisation_count;
        for (uint32_t level = 0; level <= most && status == AB_OK; level++)
            status = plan_level(p, &branch, level);
        clear_pending(&branch);
    }
    return status;
}

static ab_status
plan(struct planner *p, struct ab_subnetwork *whole)
{
    struct ab_decomposition *d = p->d;
    const ab_start *start = d->request->start;

    p->tie = BASE_NEW(p->ctx, uint32_t, p->count);
    p->tied_member = BASE_NEW(p->ctx, uint32_t, start->group_count);
    d->inputs = BASE_NEW(p->ctx, bool, p->count);
    d->input_mask = BASE_NEW(p->ctx, uint64_t, d->words);
    if (p->tie == NULL || p->tied_member == NULL || d->inputs == NULL || d->input_mask == NULL)
        return AB_ERR_NO_MEMORY;
    find_ties(p, start);
    BASE_TRY(find_inputs(p, whole));

    bool *choices = BASE_NEW(p->ctx, bool, p->count);
    ab_status status =
        choices != NULL ? read_choices(p, whole, d->attractors, choices) : AB_ERR_NO_MEMORY;
    if (status == AB_OK)
        status = factorise(p, whole, choices, 1);
    base_free(choices);
    BASE_TRY(status);
    BASE_TRY(plan_branches(p));
    BASE_TRY(p->rules.dd.status);
    return d->states <= p->terms.states || p->terms.sampled_budget > 0 ? AB_OK : AB_ERR_TOO_LARGE;
}

/* Sorts the nodes by counting, the widest first. */
static ab_status
order_nodes(ab_context *ctx, struct ab_decomposition *d)
{
    uint32_t n = d->request->network->variable_count;
    uint32_t *next = BASE_NEW(ctx, uint32_t, (uint64_t)n + 2);

    d->order = BASE_NEW(ctx, uint32_t, d->node_count);
    if (next != NULL && d->order != NULL) {
        for (size_t i = 0; i < d->node_count; i++)
            next[n - d->nodes[i].width + 1]++;
        for (uint32_t i = 0; i <= n; i++)
            next[i + 1] += next[i];
        for (uint32_t i = 0; i < d->node_count; i++)
            d->order[next[n - d->nodes[i].width]++] = i;
    }
    bool sorted = next != NULL && d->order != NULL;
    base_free(next);
    return sorted ? AB_OK : AB_ERR_NO_MEMORY;
}

static void
pass_weight(struct ab_decomposition *d, const struct ab_factorisation *factorisation, double weight)
{
    for (uint32_t i = 0; i < factorisation->count; i++)
        d->nodes[d->children[factorisation->first + i]].weight += weight * factorisation->chance;
}

static void
weigh_nodes(struct ab_decomposition *d)
{
    const struct ab_species *species = d->request->network->species;

    pass_weight(d, &d->factorisations[0], 1);
    for (size_t i = 0; i < d->node_count; i++) {
        const struct ab_subnetwork_node *node = &d->nodes[d->order[i]];
        for (uint32_t k = 0; node->branch != NONE && k <= species[node->branch].max_level; k++)
            pass_weight(d, &d->factorisations[node->first_level + k], node->weight);
    }
}

static void
close_planner(struct planner *p)
{
    for (size_t i = 0; i < p->pending_count; i++)
        clear_pending(&p->pending[i]);
    base_free(p->pending);
    base_free(p->found);
    base_free(p->tie);
    base_free(p->tied_member);
    base_names_clear(&p->search_keys);
    base_names_clear(&p->node_keys);
    ab_rules_close(&p->rules);
}

ab_status
ab_decompose(ab_context *ctx, const struct ab_request *request, const ab_attractors *attractors,
             struct ab_decomposition_terms terms, struct ab_decomposition *d)
{
    const ab_network *network = request->network;
    struct planner p = {
        .ctx = ctx, .d = d, .terms = terms, .count = (uint32_t)network->species_names.count};
    struct ab_subnetwork whole;

    *d = (struct ab_decomposition){
        .request = request, .attractors = attractors, .words = ab_state_words(network)};
    p.may_push = ab_push_suits(network, request->start);
    base_stage(ctx, "reducing the network", 0);
    BASE_TRY(ab_start_states_init(ctx, network, request->start, &d->start));
    ab_status status = ab_rules_open(ctx, network, steps_left(&p), &p.rules, &whole);
    if (status == AB_OK)
        status = plan(&p, &whole);
    d->cost = spent(&p);
    ab_subnetwork_clear(&whole);
    close_planner(&p);
    BASE_TRY(status);
    BASE_TRY(order_nodes(ctx, d));
    weigh_nodes(d);
    d->path = BASE_NEW(ctx, uint32_t, d->node_count);
    d->key = BASE_NEW(ctx, uint64_t, 2 * d->words);
    return d->path != NULL && d->key != NULL ? AB_OK : AB_ERR_NO_MEMORY;
}

void
ab_decomposition_clear(struct ab_decomposition *d)
{
    for (size_t i = 0; i < d->node_count; i++) {
        base_free(d->nodes[i].pattern);
        ab_leaf_clear(&d->nodes[i].leaf);
    }
    base_free(d->nodes);
    base_free(d->factorisations);
    base_free(d->children);
    base_free(d->order);
    base_free(d->path);
    base_free(d->key);
    base_free(d->inputs);
    base_free(d->input_mask);
    ab_start_states_clear(&d->start);
    *d = (struct ab_decomposition){0};
}
