#include "questions/joint_states.h"

#include "base/memory.h"
#include "base/text.h"

#include <math.h>

enum {
    MOST_JOINT_STATES = 1 << 12
};

static bool
is_grouped(const struct ab_request *request, const struct ab_species *species)
{
    return request->grouping[species->first] == '*';
}

/* A joint state's number has a digit for each species, the first lowest. Takes the next one off. */
static uint32_t
take_level(const struct ab_species *species, size_t *number)
{
    uint32_t level = (uint32_t)(*number % (species->max_level + 1));

    *number /= species->max_level + 1;
    return level;
}

static ab_literal
where_in_state(struct ab_request *request, size_t number)
{
    const ab_network *network = request->network;
    struct ab_circuit *circuit = &request->phenotypes.circuit;
    ab_literal all = AB_TRUE;

    for (size_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];

        if (!is_grouped(request, species))
            continue;
        for (uint32_t k = 0, level = take_level(species, &number); k < species->max_level; k++) {
            int fixed = network->variables[species->first + k].fixed;
            ab_literal on =
                fixed >= 0 ? (ab_literal)fixed : ab_read_variable(circuit, species->first + k);
            all = ab_and(circuit, all, k < level ? on : ab_not(on));
        }
    }
    return all;
}

ab_status
ab_joint_states_add(ab_context *ctx, struct ab_request *request)
{
    const ab_network *network = request->network;
    struct ab_phenotypes *phenotypes = &request->phenotypes;
    size_t capacity = phenotypes->count;
    double count = 1;

    if (request->grouping == NULL || phenotypes->count > request->options.phenotype_count)
        return AB_OK;
    for (size_t s = 0; s < network->species_names.count; s++)
        count *= is_grouped(request, &network->species[s]) ? network->species[s].max_level + 1 : 1;
    if (count > MOST_JOINT_STATES)
        return base_fail(ctx, AB_ERR_ARGUMENT,
                         "these variables have %.3g joint states, and a course follows at most %d; "
                         "group by fewer",
                         count, MOST_JOINT_STATES);
    BASE_TRY(BASE_RESERVE(ctx, phenotypes->literals, capacity, phenotypes->count + (size_t)count));
    for (size_t number = 0; number < (size_t)count; number++)
        phenotypes->literals[phenotypes->count++] = where_in_state(request, number);
    return phenotypes->circuit.status;
}

/* Such as "{Apoptosis, p53=2}": the variables that are on. */
static const char *
name_state(struct ab_answer *answer, size_t number, struct base_text *name)
{
    const ab_network *network = answer->request->network;

    name->length = 0;
    base_puts(name, "{");
    for (size_t s = 0; s < network->species_names.count; s++) {
        const struct ab_species *species = &network->species[s];
        uint32_t level = is_grouped(answer->request, species) ? take_level(species, &number) : 0;

        if (level > 0)
            base_printf(name, "%s%s", name->length > 1 ? ", " : "",
                        network->species_names.names[s]);
        if (level > 0 && species->max_level > 1)
            base_printf(name, "=%u", level);
    }
    base_puts(name, "}");
    return name->status == AB_OK ? ab_keep_text(&answer->writer, name->data) : NULL;
}

static ab_status
name_states(ab_context *ctx, struct ab_answer *answer, const char **names)
{
    struct base_text name = {.ctx = ctx};

    for (size_t i = 0; i < answer->order.count; i++)
        names[i] = name_state(answer, answer->order.keys[i].row, &name);
    base_free(name.data);
    BASE_TRY(name.status);
    return answer->writer.status;
}

ab_status
ab_joint_states_write(ab_context *ctx, struct ab_answer *answer, const double *times, size_t rows,
                      const double *matrix)
{
    const struct ab_request *request = answer->request;
    size_t count = request->phenotypes.count - request->options.phenotype_count, listed;
    size_t stride = request->network->variable_count + request->phenotypes.count;
    const double *columns = matrix + stride - count;
    double *peaks, *kept;
    const char **names;

    BASE_TRY(AB_SCRATCH(ctx, answer, peaks, count));
    for (size_t row = 0; row < rows; row++)
        for (size_t i = 0; i < count; i++)
            peaks[i] = fmax(peaks[i], columns[row * stride + i]);
    BASE_TRY(ab_answer_rank(ctx, answer, peaks, count, false, &listed));
    listed = answer->order.count; /* they are columns, so no limit on rows applies */
    BASE_TRY(AB_SCRATCH(ctx, answer, names, answer->order.count));
    BASE_TRY(name_states(ctx, answer, names));
    BASE_TRY(ab_matrix_new(ctx, rows, listed, &kept));
    ab_field_texts(&answer->writer, "joint_states", names, listed);
    AB_BEGIN_TABLE(&answer->writer, "groups", rows, AB_COLUMN("time", NUMBER));
    for (size_t row = 0; row < rows; row++) {
        ab_put_number(&answer->writer, times[row]);
        for (size_t i = 0; i < listed; i++)
            kept[row * listed + i] = columns[row * stride + answer->order.keys[i].row];
    }
    ab_add_vectors(&answer->writer, kept, rows,
                   &(struct ab_vectors){"probabilities", listed, names}, 1);
    return AB_OK;
}
