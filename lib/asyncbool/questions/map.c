/* The operational map, as tables. */
#include "operational/map.h"

#include "questions/succession.h"

static void
put_ends(struct ab_writer *w, const ab_map *map, size_t interaction)
{
    ab_put_number(w, (double)ab_map_source(map, interaction));
    ab_put_number(w, (double)ab_map_target(map, interaction));
}

static void
put_pair(struct ab_writer *w, const ab_map *map, size_t interaction)
{
    ab_begin_list(w);
    put_ends(w, map, interaction);
    ab_end_list(w);
}

static void
write_interactions(struct ab_answer *answer, const ab_map *map)
{
    struct ab_writer *w = &answer->writer;

    ab_field_whole(w, "components", answer->dag->component_count);
    ab_field_whole(w, "levels", answer->dag->level_count);
    ab_field_whole(w, "attractor_count", answer->dag->attractor_count);
    ab_field_graph_method(answer);
    AB_BEGIN_TABLE(w, "interactions", ab_map_interaction_count(map), AB_COLUMN("source", VARIABLE),
                   AB_COLUMN("target", VARIABLE), AB_COLUMN("components", COUNT),
                   AB_COLUMN("attractors", COUNT), AB_COLUMN("first_idle_level", COUNT),
                   AB_COLUMN("last_level", COUNT));
    for (size_t i = 0; i < ab_map_interaction_count(map); i++) {
        put_ends(w, map, i);
        ab_put_whole(w, ab_map_interaction_figure(map, i, AB_INTERACTION_COMPONENTS));
        ab_put_whole(w, ab_map_interaction_figure(map, i, AB_INTERACTION_ATTRACTORS));
        ab_put_level(w, ab_map_interaction_figure(map, i, AB_INTERACTION_FIRST_IDLE_LEVEL));
        ab_put_level(w, ab_map_interaction_figure(map, i, AB_INTERACTION_LAST_LEVEL));
    }
}

struct listing {
    const ab_map *map;
    ab_csr *drop_outs;
    uint32_t *levels;
    uint8_t *at_work;
};

static ab_status
put_component(ab_context *ctx, struct ab_answer *answer, const struct listing *l,
              uint32_t component)
{
    const int64_t *dropped = ab_csr_offsets(l->drop_outs) + component;
    struct ab_writer *w = &answer->writer;

    BASE_TRY(ab_map_at_work(ctx, l->map, component, 1, l->at_work));
    ab_put_number(w, component);
    ab_put_number(w, l->levels[component]);
    BASE_TRY(ab_put_component(ctx, answer, component));
    ab_put_number(w, answer->numbering.first[component + 1] - answer->numbering.first[component]);
    ab_begin_list(w);
    for (int64_t at = dropped[0]; at < dropped[1]; at++)
        put_pair(w, l->map, (size_t)ab_csr_columns(l->drop_outs)[at]);
    ab_end_list(w);
    ab_begin_list(w);
    for (size_t i = 0; i < ab_map_interaction_count(l->map); i++)
        if (l->at_work[i])
            put_pair(w, l->map, i);
    ab_end_list(w);
    return w->status;
}

/* From the last backwards, since the choices are made near the attractors. */
static ab_status
write_components(ab_context *ctx, struct ab_answer *answer, const ab_map *map)
{
    uint32_t count = answer->dag->component_count;
    uint32_t listed = (uint32_t)ab_rows_listed(&answer->request->options, count);
    struct listing l = {.map = map};

    BASE_TRY(AB_SCRATCH(ctx, answer, l.levels, count));
    BASE_TRY(AB_SCRATCH(ctx, answer, l.at_work, ab_map_interaction_count(map)));
    BASE_TRY(ab_dag_levels(ctx, answer->dag, l.levels));
    ab_status status = ab_map_drop_outs(ctx, map, &l.drop_outs);
    AB_BEGIN_TABLE(&answer->writer, "by_component", listed, AB_COLUMN("component", INDEX),
                   AB_COLUMN("level", COUNT), AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("states", COUNT), AB_LISTS("drop_outs", VARIABLE),
                   AB_LISTS("at_work", VARIABLE));
    for (uint32_t row = 1; row <= listed && status == AB_OK; row++)
        status = put_component(ctx, answer, &l, count - row);
    ab_field_left_out(&answer->writer, "components_left_out", count, NULL, listed);
    ab_csr_free(l.drop_outs);
    return status;
}

static ab_status
from_dag(ab_context *ctx, struct ab_answer *answer)
{
    const int *by_component = answer->arguments;
    ab_map *map;

    BASE_TRY(ab_map_build(ctx, answer->dag, &map));
    ab_status status = *by_component ? write_components(ctx, answer, map) : AB_OK;
    if (status == AB_OK)
        write_interactions(answer, map);
    ab_map_free(map);
    return status;
}

static ab_status
without_graph(ab_context *ctx, struct ab_answer *answer)
{
    return ab_write_succession_map(ctx, answer, *(const int *)answer->arguments != 0);
}

ab_status
ab_ask_map(ab_context *ctx, const ab_network *network, const ab_options *options, int by_component,
           ab_result **out)
{
    static const struct ab_question_kind kind = {
        AB_NEED_ALL, .from_dag = from_dag, .without_graph = without_graph,
        .nearest = "`operational` finds what is at work in an attractor, or from some states on"};

    BASE_ENTER(ctx, out, network != NULL);
    return ab_ask(ctx, network, options, &kind, &by_component, out);
}

static ab_status
from_map(ab_context *ctx, struct ab_answer *answer)
{
    (void)ctx;
    write_interactions(answer, answer->arguments);
    return AB_OK;
}

ab_status
ab_map_result(ab_context *ctx, const ab_map *map, ab_result **out)
{
    BASE_ENTER(ctx, out, map != NULL);
    return ab_ask_directly(ctx, map->dag->graph->network, NULL, map->dag, from_map, map, out);
}
