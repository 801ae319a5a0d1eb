/* Operational graphs and decision points, as tables. */
#include "base/memory.h"
#include "base/text.h"
#include "operational/decision.h"
#include "operational/result.h"
#include "questions/succession.h"

#include <asyncbool/formats.h>
#include <math.h>
#include <string.h>

#define INTERACTION_COLUMNS                                                                        \
    AB_COLUMN("source", VARIABLE), AB_COLUMN("target", VARIABLE), AB_COLUMN("sign", TEXT),         \
        AB_COLUMN("necessary", FLAG)
#define LOOP_COLUMNS AB_LIST("variables", VARIABLE), AB_COLUMN("sign", TEXT)

static void
put_variables(struct ab_writer *w, const uint32_t *variables, size_t count)
{
    ab_begin_list(w);
    for (size_t i = 0; i < count; i++)
        ab_put_number(w, variables[i]);
    ab_end_list(w);
}

static void
put_interaction(struct ab_writer *w, const struct ab_operational_edge *edge)
{
    ab_put_number(w, edge->source);
    ab_put_number(w, edge->target);
    ab_put_text(w, ab_sign_name(edge->sign));
    ab_put_number(w, edge->necessary);
}

static void
put_loop(struct ab_writer *w, const ab_operational *graph, size_t loop)
{
    put_variables(w, ab_operational_loop(graph, loop), ab_operational_loop_length(graph, loop));
    ab_put_text(w, ab_sign_name(ab_operational_loop_sign(graph, loop)));
}

static void
write_sets(struct ab_writer *w, const ab_operational *graph)
{
    static const char *const extents[] = {"complete", "incomplete", "unproven"};
    bool unique = true;

    AB_BEGIN_TABLE(w, "smallest_sets", graph->variable_count, AB_COLUMN("variable", VARIABLE),
                   AB_COLUMN("sets_left_out", COUNT), AB_COLUMN("search", TEXT),
                   AB_LISTS("sets", VARIABLE));
    for (uint32_t v = 0; v < graph->variable_count; v++) {
        size_t listed = ab_operational_sets_listed(graph, v);
        ab_extent extent = ab_operational_set_extent(graph, v);

        unique &= ab_operational_set_count(graph, v) == 1 && extent == AB_EXTENT_ALL;
        ab_put_number(w, v);
        ab_put_whole(w, ab_operational_set_count(graph, v) - listed);
        ab_put_text(w, extents[extent]);
        ab_begin_list(w);
        for (size_t set = 0; set < listed; set++)
            put_variables(w, ab_operational_set(graph, v, set), ab_operational_set_size(graph, v));
        ab_end_list(w);
    }
    ab_field_flag(w, "unique", unique);
}

/* Rules that are too long to write out are missing, with a warning. */
static ab_status
write_rules(ab_context *ctx, struct ab_writer *w, const ab_network *reduced)
{
    ab_bytes *bytes;
    char *lines = NULL;
    ab_status status = ab_network_write_rules(ctx, reduced, &bytes);

    if (status == AB_OK) {
        lines = base_copy_text(ctx, ab_bytes_data(bytes), ab_bytes_size(bytes));
        status = lines != NULL ? AB_OK : AB_ERR_NO_MEMORY;
        ab_bytes_free(bytes);
    } else if (status == AB_ERR_TOO_LARGE) {
        status = base_warn(ctx, "the rules are not shown: %s", ctx->error);
    }
    AB_BEGIN_TABLE(w, "rules", reduced->variable_count, AB_COLUMN("variable", VARIABLE),
                   AB_COLUMN("rule", TEXT));
    char *rest = lines;
    for (uint32_t v = 0; v < reduced->variable_count; v++) {
        ab_put_number(w, v);
        ab_put_text(w, strsep(&rest, "\n"));
    }
    base_free(lines);
    return status;
}

ab_status
ab_operational_result(ab_context *ctx, const ab_operational *operational, ab_result **out)
{
    struct ab_writer writer, *w = &writer;

    BASE_ENTER(ctx, out, operational != NULL);
    const struct ab_loops *loops = &operational->loops;
    ab_writer_open(ctx, operational->reduced, w);
    ab_field_pattern(w, "from", operational->origin);
    ab_field_pattern(w, "pattern", operational->pattern);
    ab_begin_field(w, (struct ab_heading)AB_COLUMN("states", COUNT));
    ab_put_digits(w, operational->states);
    ab_field_method(w, "operational", true, AB_OK);

    AB_BEGIN_TABLE(w, "interactions", operational->edge_count, INTERACTION_COLUMNS);
    for (size_t i = 0; i < operational->edge_count; i++)
        put_interaction(w, &operational->edges[i]);
    AB_BEGIN_TABLE(w, "loops", loops->listed, LOOP_COLUMNS);
    for (size_t i = 0; i < loops->listed; i++)
        put_loop(w, operational, i);
    ab_field_whole(w, "loops_left_out", loops->count - loops->listed);
    ab_field_flag(w, "loops_all_counted", loops->extent == AB_EXTENT_ALL);
    write_sets(w, operational);
    return ab_writer_finish(
        w, w->status == AB_OK ? write_rules(ctx, w, operational->reduced) : w->status, out);
}

ab_status
ab_ask_operational(ab_context *ctx, const ab_network *network, const ab_options *options,
                   const char *states, const char *attractor, uint32_t component, ab_result **out)
{
    ab_operational *operational;

    BASE_ENTER(ctx, out, network != NULL);
    BASE_TRY(
        ab_operational_find(ctx, network, options, states, attractor, component, &operational));
    ab_status status = ab_operational_result(ctx, operational, out);
    ab_operational_free(operational);
    return status;
}

/* A point of the succession diagram is no component. */
static void
put_component(struct ab_writer *w, const struct ab_decision_point *point)
{
    ab_put_number(w, point->component != AB_NO_COMPONENT ? (double)point->component : NAN);
}

static void
write_points(struct ab_writer *w, const ab_decision *decision)
{
    AB_BEGIN_TABLE(w, "points", decision->listed, AB_COLUMN("component", INDEX),
                   AB_COLUMN("pattern", PATTERN), AB_COLUMN("reached_states", COUNT));
    for (size_t i = 0; i < decision->listed; i++) {
        put_component(w, &decision->points[i]);
        ab_put_text(w, decision->points[i].operational->origin);
        ab_put_digits(w, decision->points[i].operational->states);
    }
    ab_field_left_out(w, "points_left_out", (double)decision->count, NULL, decision->listed);
}

static void
write_deciding_loops(struct ab_writer *w, const ab_decision *decision)
{
    uint64_t left_out = 0;
    bool all_counted = true;

    AB_BEGIN_TABLE(w, "loops", 0, AB_COLUMN("component", INDEX), LOOP_COLUMNS,
                   AB_COLUMN("decides", FLAG));
    for (size_t point = 0; point < decision->listed; point++) {
        const ab_operational *graph = decision->points[point].operational;
        for (size_t loop = 0; loop < graph->loops.listed; loop++) {
            put_component(w, &decision->points[point]);
            put_loop(w, graph, loop);
            ab_put_number(w, ab_decision_loop_decides(decision, point, loop) != 0);
        }
        left_out += graph->loops.count - graph->loops.listed;
        all_counted &= graph->loops.extent == AB_EXTENT_ALL;
    }
    ab_field_whole(w, "loops_left_out", left_out);
    ab_field_flag(w, "loops_all_counted", all_counted);
}

static void
write_decision(struct ab_writer *w, const ab_decision *decision)
{
    ab_begin_field(w, (struct ab_heading)AB_LIST("between", PATTERN));
    ab_begin_list(w);
    ab_put_text(w, decision->patterns[0]);
    ab_put_text(w, decision->patterns[1]);
    ab_end_list(w);
    ab_field_count(w, "level", decision->level > 0 ? (double)decision->level : NAN, NULL);
    ab_field_method(w, decision->method, true, AB_OK);
    write_points(w, decision);
    write_deciding_loops(w, decision);

    AB_BEGIN_TABLE(w, "interactions", 0, AB_COLUMN("component", INDEX), INTERACTION_COLUMNS);
    for (size_t point = 0; point < decision->listed; point++) {
        const ab_operational *graph = decision->points[point].operational;
        for (size_t i = 0; i < graph->edge_count; i++) {
            put_component(w, &decision->points[point]);
            put_interaction(w, &graph->edges[i]);
        }
    }
}

ab_status
ab_decision_result(ab_context *ctx, const ab_decision *decision, ab_result **out)
{
    struct ab_writer w;

    BASE_ENTER(ctx, out, decision != NULL);
    ab_writer_open(ctx, decision->network, &w);
    write_decision(&w, decision);
    return ab_writer_finish(&w, AB_OK, out);
}

static ab_status
decide(ab_context *ctx, struct ab_answer *answer)
{
    const char *const *names = answer->arguments;
    size_t first, second, limit = (size_t)BASE_MIN(answer->request->options.row_limit, SIZE_MAX);
    ab_decision *decision;

    BASE_TRY(ab_dag_lookup_attractor(ctx, answer->dag, names[0], &first));
    BASE_TRY(ab_dag_lookup_attractor(ctx, answer->dag, names[1], &second));
    BASE_TRY(ab_decision_find(ctx, answer->dag, first, second, limit, &decision));
    write_decision(&answer->writer, decision);
    ab_decision_free(decision);
    return AB_OK;
}

static ab_status
decide_among_traps(ab_context *ctx, struct ab_answer *answer)
{
    const struct ab_request *request = answer->request;
    ab_decision *decision;

    BASE_TRY(ab_decision_among_traps(
        ctx, request->network, ab_stand_in_start(request), answer->arguments,
        (size_t)BASE_MIN(request->options.row_limit, SIZE_MAX), &decision));
    write_decision(&answer->writer, decision);
    ab_decision_free(decision);
    return base_warn(ctx, "the states are too many to list, so trap spaces of the succession "
                          "diagram stand for the attractors and the decision point");
}

ab_status
ab_ask_decision(ab_context *ctx, const ab_network *network, const ab_options *options,
                const char *first, const char *second, ab_result **out)
{
    static const struct ab_question_kind kind = {
        AB_NEED_ALL, .from_dag = decide, .without_graph = decide_among_traps,
        .nearest = "`operational` finds the loops at work from some states on"};

    BASE_ENTER(ctx, out, network != NULL && first != NULL && second != NULL);
    return ab_ask(ctx, network, options, &kind, (const char *const[]){first, second}, out);
}

static ab_status
write_successor(ab_context *ctx, struct ab_answer *answer)
{
    BASE_TRY(ab_synchronous_successor(ctx, answer->request->network, answer->arguments,
                                      answer->pattern));
    ab_field_pattern(&answer->writer, "successor", answer->pattern);
    ab_field_method(&answer->writer, "rules", true, AB_OK);
    return AB_OK;
}

ab_status
ab_ask_successor(ab_context *ctx, const ab_network *network, const char *state, ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL && state != NULL);
    return ab_ask_directly(ctx, network, NULL, NULL, write_successor, state, out);
}
