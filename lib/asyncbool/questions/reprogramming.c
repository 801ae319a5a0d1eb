/* Reprogramming, as tables of attractors and of cell types, and as a picture. */
#include "base/memory.h"
#include "export/exporter.h"
#include "questions/ask.h"
#include "screen/reprogram.h"
#include "subspace/subspace.h"

#include <string.h>

/* A picture leaves out what would show as 0.00. */
#define LEAST_DRAWN 0.005

enum {
    MOST_NAMES_IN_A_NODE = 8
};

struct arguments {
    const char *const *changes;
    size_t count;
    bool pulse;
};

/* From one type to another under one change, over the first type's attractors. */
struct flow {
    uint32_t from, to, change;
    double mean, least, most;
};

/* Without phenotypes, each attractor is a type of its own. */
struct report {
    struct ab_answer *answer;
    struct ab_reprogramming found;
    bool typed;
    struct base_names types;
    uint32_t *type_of; /* for each attractor */
    /* The followed attractors of each type as a list, in which each number is 1 too high. */
    uint32_t *first_of_type, *next_of_type;
    struct flow *flows;
    size_t flow_count, flow_capacity;
    struct base_text text;
};

static struct base_phrase
name_attractor(const ab_context *ctx, size_t attractor)
{
    struct base_phrase name;

    base_format(ctx, name.text, sizeof name.text, "A%zu", attractor + 1);
    return name;
}

static ab_status
name_type(ab_context *ctx, struct report *r, size_t attractor)
{
    const struct ab_request *request = r->answer->request;
    const struct ab_phenotypes *phenotypes = &request->phenotypes;

    r->text.length = 0;
    for (size_t i = 0; i < phenotypes->count; i++) {
        enum ab_verdict verdict;

        BASE_TRY(ab_subspace_judge(ctx, request->network, &phenotypes->circuit.logic,
                                   phenotypes->literals[i], r->found.patterns.names[attractor],
                                   &verdict));
        if (verdict == AB_ALWAYS)
            base_printf(&r->text, "%s%s", r->text.length > 0 ? " + " : "",
                        request->options.phenotype_names[i]);
    }
    if (r->text.length == 0)
        base_puts(&r->text, r->typed ? "(other)" : name_attractor(ctx, attractor).text);
    BASE_TRY(r->text.status);
    return base_names_add(ctx, &r->types, r->text.data, r->text.length, &r->type_of[attractor]);
}

/* Space for a number of each type, which is 0 between uses. */
struct tally {
    double *shares;
    uint32_t *sources; /* the attractors that lead there */
    size_t *flow_of;   /* plus 1 */
};

static ab_status
add_origin(ab_context *ctx, struct report *r, struct tally *t, const struct ab_fates *fates,
           struct flow like)
{
    for (size_t i = 0; i < fates->count; i++)
        t->shares[r->type_of[fates->items[i].attractor]] += fates->items[i].probability.value;
    for (size_t i = 0; i < fates->count; i++) {
        uint32_t to = like.to = r->type_of[fates->items[i].attractor];
        double share = fmin(t->shares[to], 1);

        if (share == 0)
            continue;
        if (t->flow_of[to] == 0) {
            BASE_TRY(BASE_RESERVE(ctx, r->flows, r->flow_capacity, r->flow_count + 1));
            r->flows[r->flow_count++] = like;
            t->flow_of[to] = r->flow_count;
        }
        struct flow *flow = &r->flows[t->flow_of[to] - 1];
        flow->mean += share;
        flow->least = fmin(flow->least, share);
        flow->most = fmax(flow->most, share);
        t->sources[to]++;
        t->shares[to] = 0;
    }
    return AB_OK;
}

static ab_status
add_flows(ab_context *ctx, struct report *r, struct tally *t, uint32_t from, uint32_t change)
{
    size_t first = r->flow_count, origins = 0;

    for (uint32_t a = r->first_of_type[from]; a != 0; a = r->next_of_type[a - 1]) {
        origins++;
        BASE_TRY(add_origin(ctx, r, t, &r->found.attractors[a - 1].fates[change],
                            (struct flow){.from = from, .change = change, .least = 1}));
    }
    for (size_t i = first; i < r->flow_count; i++) {
        struct flow *flow = &r->flows[i];

        flow->mean /= (double)origins;
        flow->least = t->sources[flow->to] < origins ? 0 : flow->least;
        t->sources[flow->to] = 0;
        t->flow_of[flow->to] = 0;
    }
    return base_poll(ctx, 0);
}

static ab_status
find_types(ab_context *ctx, struct report *r)
{
    size_t count = r->found.patterns.count;

    BASE_TRY(AB_SCRATCH(ctx, r->answer, r->type_of, count));
    for (size_t a = 0; a < count; a++)
        BASE_TRY(name_type(ctx, r, a));
    BASE_TRY(AB_SCRATCH(ctx, r->answer, r->first_of_type, r->types.count));
    BASE_TRY(AB_SCRATCH(ctx, r->answer, r->next_of_type, count));
    for (size_t a = count; a-- > 0;) {
        if (r->found.attractors[a].fates == NULL)
            continue;
        r->next_of_type[a] = r->first_of_type[r->type_of[a]];
        r->first_of_type[r->type_of[a]] = (uint32_t)a + 1;
    }
    return AB_OK;
}

static ab_status
find_flows(ab_context *ctx, struct report *r)
{
    struct tally t;

    BASE_TRY(find_types(ctx, r));
    BASE_TRY(AB_SCRATCH(ctx, r->answer, t.shares, r->types.count));
    BASE_TRY(AB_SCRATCH(ctx, r->answer, t.sources, r->types.count));
    BASE_TRY(AB_SCRATCH(ctx, r->answer, t.flow_of, r->types.count));
    for (uint32_t from = 0; from < r->types.count; from++) {
        bool followed = r->first_of_type[from] != 0;
        for (uint32_t change = 0; followed && change < r->found.changes.count; change++)
            BASE_TRY(add_flows(ctx, r, &t, from, change));
    }
    return AB_OK;
}

static void
write_flows(struct ab_writer *w, const struct report *r)
{
    size_t listed = ab_rows_listed(&r->answer->request->options, r->flow_count);

    AB_BEGIN_TABLE(w, "types", listed, AB_COLUMN("from", TEXT), AB_COLUMN("to", TEXT),
                   AB_COLUMN("change", TEXT), AB_COLUMN("probability", NUMBER),
                   AB_COLUMN("least", NUMBER), AB_COLUMN("most", NUMBER));
    for (size_t i = 0; i < listed; i++) {
        const struct flow *flow = &r->flows[i];

        ab_put_text(w, r->types.names[flow->from]);
        ab_put_text(w, r->types.names[flow->to]);
        ab_put_text(w, r->found.changes.names[flow->change]);
        ab_put_number(w, flow->mean);
        ab_put_number(w, flow->least);
        ab_put_number(w, flow->most);
    }
    ab_field_left_out(w, "types_left_out", (double)r->flow_count, NULL, listed);
}

/* Gives the error bound of all probabilities, listed or not. */
static double
write_transitions(ab_context *ctx, struct ab_writer *w, const struct report *r)
{
    const struct ab_reprogramming *found = &r->found;
    size_t count = 0, most = ab_rows_listed(&r->answer->request->options, SIZE_MAX);
    double error = found->start_error;

    AB_BEGIN_TABLE(w, "transitions", 0, AB_COLUMN("from", TEXT), AB_COLUMN("to", TEXT),
                   AB_COLUMN("change", TEXT), AB_COLUMN("probability", NUMBER),
                   AB_COLUMN("lower", NUMBER), AB_COLUMN("upper", NUMBER));
    for (size_t a = 0; a < found->patterns.count; a++) {
        for (size_t c = 0; found->attractors[a].fates != NULL && c < found->changes.count; c++) {
            const struct ab_fates *fates = &found->attractors[a].fates[c];

            error = fmax(error, ab_fates_error(fates));
            for (size_t i = 0; i < fates->count; i++) {
                struct ab_estimate p = ab_fate_estimate(fates, i);

                if (count++ >= most)
                    continue;
                ab_put_text(w, name_attractor(ctx, a).text);
                ab_put_text(w, name_attractor(ctx, fates->items[i].attractor).text);
                ab_put_text(w, found->changes.names[c]);
                ab_put_number(w, p.value);
                ab_put_number(w, p.lower);
                ab_put_number(w, p.upper);
            }
        }
    }
    ab_field_left_out(w, "transitions_left_out", (double)count, NULL, BASE_MIN(count, most));
    return error;
}

static void
write_attractors(ab_context *ctx, struct ab_writer *w, const struct report *r)
{
    size_t count = r->found.patterns.count;
    size_t listed = ab_rows_listed(&r->answer->request->options, count);

    AB_BEGIN_TABLE(w, "attractors", listed, AB_COLUMN("name", TEXT),
                   AB_COLUMN(r->typed ? "type" : NULL, TEXT), AB_COLUMN("pattern", PATTERN),
                   AB_COLUMN("states", NUMBER), AB_COLUMN("probability", NUMBER),
                   AB_COLUMN("followed", FLAG));
    for (size_t a = 0; a < listed; a++) {
        ab_put_text(w, name_attractor(ctx, a).text);
        if (r->typed)
            ab_put_text(w, r->types.names[r->type_of[a]]);
        ab_put_text(w, r->found.patterns.names[a]);
        ab_put_number(w, r->found.attractors[a].states);
        ab_put_number(w, r->found.attractors[a].probability);
        ab_put_number(w, r->found.attractors[a].fates != NULL);
    }
    ab_field_left_out(w, "attractors_left_out", (double)count, NULL, listed);
}

/* What is on in an attractor, but not in all. `shared` has '1' for the latter. */
static void
describe_attractor(const ab_network *network, const char *pattern, const char *shared,
                   struct base_text *text)
{
    size_t named = 0;

    for (uint32_t v = 0; v < network->variable_count; v++) {
        if (pattern[v] != '1' || shared[v] == '1' ||
            (network->variables[v + (v + 1 < network->variable_count)].threshold >
                 BASE_MAX(network->variables[v].threshold, 1) &&
             pattern[v + 1] == '1'))
            continue;
        if (named++ >= MOST_NAMES_IN_A_NODE)
            continue;
        base_printf(text, "%s%s", named > 1 ? " " : "", ab_network_label(network, v));
        if (network->variables[v].threshold > 0)
            base_printf(text, "=%u", network->variables[v].threshold);
    }
    if (named > MOST_NAMES_IN_A_NODE)
        base_printf(text, " and %zu more", named - MOST_NAMES_IN_A_NODE);
    if (strchr(pattern, '*') != NULL)
        base_puts(text, named > 0 ? ", oscillating" : "oscillating");
}

static void
draw_nodes(struct ab_exporter *exporter, struct report *r)
{
    const ab_network *network = r->answer->request->network;
    char *const *patterns = r->found.patterns.names, *shared = r->answer->pattern;

    memset(shared, '1', network->variable_count);
    for (size_t a = 0; !r->typed && a < r->found.patterns.count; a++)
        for (uint32_t v = 0; v < network->variable_count; v++)
            shared[v] = (char)(patterns[a][v] == '1' ? shared[v] : '0');
    for (uint32_t type = 0; type < r->types.count; type++) {
        r->text.length = 0;
        if (!r->typed)
            describe_attractor(network, patterns[type], shared, &r->text);
        ab_exporter_node(exporter, &(struct ab_exporter_node){
                                       .id = type,
                                       .name = r->types.names[type],
                                       .pattern = r->text.length > 0 ? r->text.data : NULL});
    }
}

/* One arrow for each pair of types, with all the changes that lead along it. */
static void
draw_edges(struct ab_exporter *exporter, struct report *r, bool *drawn)
{
    for (size_t i = 0; i < r->flow_count; i++) {
        const struct flow *first = &r->flows[i];

        r->text.length = 0;
        for (size_t j = i; !drawn[i] && first->from != first->to && j < r->flow_count &&
                           r->flows[j].from == first->from;
             j++) {
            const struct flow *flow = &r->flows[j];
            const char *change = r->found.changes.names[flow->change];

            if (flow->to != first->to)
                continue;
            drawn[j] = j > i;
            if (flow->mean < LEAST_DRAWN)
                continue;
            base_printf(&r->text, "%s%s", r->text.length > 0 ? "\n" : "",
                        change + (*change == '@'));
            if (flow->mean < 1 - LEAST_DRAWN)
                base_printf(&r->text, " (%.2f)", flow->mean);
        }
        if (r->text.length > 0)
            ab_exporter_edge(exporter, &(struct ab_exporter_edge){.source = first->from,
                                                                  .target = first->to,
                                                                  .variable = r->text.data});
    }
}

static ab_status
write_picture(ab_context *ctx, struct report *r)
{
    struct ab_exporter exporter;
    ab_diagram *diagram = NULL;
    bool *drawn;

    BASE_TRY(AB_SCRATCH(ctx, r->answer, drawn, r->flow_count));
    BASE_TRY(ab_exporter_begin(ctx, &exporter, AB_DIAGRAM_DOT));
    draw_nodes(&exporter, r);
    draw_edges(&exporter, r, drawn);
    BASE_TRY(ab_exporter_finish(&exporter, r->text.status, &diagram));
    ab_field_text(&r->answer->writer, "dot", ab_diagram_text(diagram));
    ab_diagram_free(diagram);
    return AB_OK;
}

static ab_status
write_report(ab_context *ctx, struct report *r)
{
    const struct ab_reprogramming *found = &r->found;
    struct ab_writer *w = &r->answer->writer;

    BASE_TRY(find_flows(ctx, r));
    ab_field_phenotypes(r->answer);
    ab_field_texts(w, "changes", (const char *const *)found->changes.names, found->changes.count);
    ab_field_flag(w, "pulse", found->pulse);
    ab_field_whole(w, "attractor_count", found->patterns.count);
    ab_field_method(w, "reprogramming", !found->sampled, found->status);
    if (r->typed)
        write_flows(w, r);
    ab_field_number(w, "error_bound", write_transitions(ctx, w, r));
    write_attractors(ctx, w, r);
    return write_picture(ctx, r);
}

static ab_status
write_reprogramming(ab_context *ctx, struct ab_answer *answer)
{
    const struct arguments *given = answer->arguments;
    struct report r = {answer, .typed = answer->request->phenotypes.count > 0, .text.ctx = ctx};
    ab_status status =
        ab_reprogram(ctx, answer->request, given->changes, given->count, given->pulse, &r.found);

    if (status == AB_OK)
        status = write_report(ctx, &r);
    ab_reprogramming_clear(&r.found);
    base_names_clear(&r.types);
    base_free(r.flows);
    base_free(r.text.data);
    return status;
}

ab_status
ab_ask_reprogramming(ab_context *ctx, const ab_network *network, const ab_options *options,
                     const char *const *changes, size_t change_count, int pulse, ab_result **out)
{
    BASE_ENTER(ctx, out, network != NULL && (changes != NULL || change_count == 0));
    for (size_t i = 0; i < change_count; i++)
        BASE_REQUIRE(ctx, changes[i] != NULL);
    return ab_ask_directly(ctx, network, options, NULL, write_reprogramming,
                           &(struct arguments){changes, change_count, pulse != 0}, out);
}
