/* The interaction graph. A multi-level variable is one node, numbered as its first part. */
#include "export/exporter.h"
#include "operational/result.h"

#include <asyncbool/wiring.h>

#include <string.h>

static uint32_t
node_of(const ab_network *network, uint32_t variable)
{
    return network->species[network->species_of[variable]].first;
}

static bool
has_same_variables(const ab_network *network, const ab_network *other)
{
    if (network->variable_count != other->variable_count)
        return false;
    for (uint32_t v = 0; v < network->variable_count; v++)
        if (strcmp(network->names.names[v], other->names.names[v]) != 0)
            return false;
    return true;
}

/* In a region, a constant variable is idle, and shows its level. */
static void
draw_node(struct ab_exporter *exporter, const ab_network *network,
          const ab_operational *operational, const struct ab_species *species)
{
    struct ab_exporter_node node = {.id = species->first,
                                    .name = ab_network_species_name(network, species->first)};
    const struct ab_variable *variable = &network->variables[species->first];
    bool constant = operational != NULL || variable->fixed >= 0;
    unsigned level = 0;
    char value[16];

    for (uint32_t i = 0; i < species->max_level && constant; i++) {
        int digit = operational != NULL ? operational->pattern[species->first + i]
                                        : '0' + variable[i].fixed;
        constant = digit != '*';
        level += digit == '1';
    }
    if (constant) {
        base_format(exporter->text.ctx, value, sizeof value, "%u", level);
        node.role = AB_ROLE_IDLE;
        node.pattern = value;
    }
    ab_exporter_node(exporter, &node);
}

/* Both lists go by target: `next` moves up to the operational edges of this one. */
static void
mark_edge(const ab_network *network, const ab_operational *operational, size_t *next,
          struct ab_exporter_edge *edge)
{
    const struct ab_operational_edge *all = operational->edges;
    ab_sign sign = AB_SIGN_NONE;

    edge->role = AB_ROLE_IDLE;
    while (*next < operational->edge_count && all[*next].target < edge->target)
        ++*next;
    for (size_t i = *next;
         i < operational->edge_count && node_of(network, all[i].target) == edge->target; i++)
        if (node_of(network, all[i].source) == edge->source) {
            sign |= all[i].sign;
            edge->role =
                BASE_MAX(edge->role, all[i].necessary ? AB_ROLE_NECESSARY : AB_ROLE_OPERATIONAL);
        }
    if (sign != AB_SIGN_NONE)
        edge->sign = sign;
}

static ab_status
draw_interactions(struct ab_exporter *exporter, const ab_network *network,
                  const ab_operational *operational, const ab_wiring *wiring)
{
    ab_exporter_caption(exporter,
                        operational != NULL ? "Interactions: grey ones are idle in the region"
                                            : "Interactions",
                        NULL);
    for (size_t s = 0; s < network->species_names.count; s++)
        draw_node(exporter, network, operational, &network->species[s]);
    for (size_t i = 0, next = 0; i < ab_wiring_count(wiring); i++) {
        ab_sign effect = ab_wiring_sign(wiring, i);
        struct ab_exporter_edge edge = {.source = (uint32_t)ab_wiring_source(wiring, i),
                                        .target = (uint32_t)ab_wiring_target(wiring, i),
                                        .sign = effect <= AB_SIGN_BOTH ? effect : AB_SIGN_NONE};
        if (operational != NULL)
            mark_edge(network, operational, &next, &edge);
        if (effect != AB_SIGN_NONE || edge.role > AB_ROLE_IDLE)
            ab_exporter_edge(exporter, &edge);
        BASE_TRY(base_poll_loop(exporter->text.ctx, i));
    }
    return AB_OK;
}

ab_status
ab_diagram_of_interactions(ab_context *ctx, const ab_network *network,
                           const ab_operational *operational, ab_diagram_format format,
                           ab_diagram **out)
{
    struct ab_exporter exporter;
    ab_wiring *wiring;

    BASE_ENTER(ctx, out, network != NULL);
    if (operational != NULL && !has_same_variables(network, operational->reduced))
        return base_fail(ctx, AB_ERR_ARGUMENT, "the operational graph belongs to another network");
    BASE_TRY(ab_exporter_begin(ctx, &exporter, format));
    ab_status status = ab_wiring_find(ctx, network, &wiring);
    if (status == AB_OK)
        status = draw_interactions(&exporter, network, operational, wiring);
    ab_wiring_free(wiring);
    return ab_exporter_finish(&exporter, status, out);
}
