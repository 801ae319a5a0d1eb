/* Reads which genes the labels declare to be knocked out or overexpressed. */
#include "input/data.h"

#include "base/memory.h"

#include <stdlib.h>
#include <string.h>

static const char separators[] = " ,;+|&/";

static bool
names_no_gene(const char *text)
{
    return text[0] == '\0' || ns_cell_is_token(text, " - 0 n/a #n/a ") ||
           ns_cell_is_word(text, " na nan no none false wt wildtype control ctrl nontargeting ");
}

/* The data's genes in lower case, and the first gene with each such name. */
struct folded_genes {
    struct base_names names;
    uint32_t *genes;
};

static ns_status
fold_genes(ns_context *ctx, const ns_data *data, struct folded_genes *folded)
{
    char name[NS_MAX_NAME];
    uint32_t number;

    folded->genes = BASE_NEW(ctx, uint32_t, data->genes.count);
    if (folded->genes == NULL)
        return NS_ERR_NO_MEMORY;
    for (uint32_t g = (uint32_t)data->genes.count; g-- > 0;) {
        size_t length = ns_fold_name(data->genes.names[g], name);
        BASE_TRY(base_names_add(ctx, &folded->names, name, length, &number));
        folded->genes[number] = g;
    }
    return NS_OK;
}

static uint32_t
find_gene(const ns_data *data, const struct folded_genes *folded, const char *text, size_t length)
{
    char name[NS_MAX_NAME];
    uint32_t gene = base_names_find(&data->genes, text, length);

    if (gene != BASE_NO_NAME)
        return gene;
    length = BASE_MIN(length, ns_fold_name(text, name));
    gene = base_names_find(&folded->names, name, length);
    return gene != BASE_NO_NAME ? folded->genes[gene] : gene;
}

static ns_status
read_label(ns_context *ctx, ns_data *data, const struct folded_genes *folded, size_t label)
{
    bool is_on = data->labels[label].role == NS_ROLE_OVEREXPRESSION, has_warned = false;

    for (uint32_t s = 0; s < data->samples; s++) {
        const char *text = ns_data_label(data, label, s);
        size_t length = strlen(text);
        bool is_one = find_gene(data, folded, text, length) != BASE_NO_NAME;
        if (!is_one && names_no_gene(text))
            continue;
        for (; *text != '\0'; text += length + strspn(text + length, separators)) {
            length = is_one ? length : strcspn(text, separators);
            uint32_t gene = find_gene(data, folded, text, length);
            if (gene != BASE_NO_NAME) {
                BASE_TRY(BASE_RESERVE(ctx, data->forcings, data->forcing_capacity,
                                      data->forcing_count + 1));
                data->forcings[data->forcing_count++] = (struct ns_forcing){gene, s, is_on};
            } else if (!has_warned) {
                BASE_TRY(base_warn(ctx,
                                   "\"%s\" has names that are no genes of the data, such as %.*s; "
                                   "they only tell the series apart%s",
                                   data->labels[label].text, (int)length, text,
                                   base_names_suggest(ctx, &data->genes, text, length).text));
                has_warned = true;
            }
        }
        BASE_TRY(base_poll(ctx, 0));
    }
    return NS_OK;
}

static int
compare_forcings(const void *left, const void *right)
{
    const struct ns_forcing *a = left, *b = right;

    if (a->gene != b->gene)
        return a->gene < b->gene ? -1 : 1;
    return (a->sample > b->sample) - (a->sample < b->sample);
}

static ns_status
sort_forcings(ns_context *ctx, ns_data *data)
{
    const struct ns_forcing *forcings = data->forcings;

    qsort(data->forcings, data->forcing_count, sizeof *forcings, compare_forcings);
    for (size_t i = 1; i < data->forcing_count; i++)
        if (compare_forcings(&forcings[i - 1], &forcings[i]) == 0 &&
            forcings[i - 1].is_on != forcings[i].is_on)
            return base_fail(ctx, NS_ERR_SYNTAX,
                             "%s is both knocked out and overexpressed in sample %u",
                             data->genes.names[forcings[i].gene], forcings[i].sample + 1);
    return NS_OK;
}

ns_status
ns_data_find_forcings(ns_context *ctx, ns_data *data)
{
    struct folded_genes folded = {0};
    ns_status status = NS_OK;

    for (size_t i = 0; i < data->label_count && status == NS_OK; i++) {
        enum ns_role role = data->labels[i].role;
        if (role != NS_ROLE_KNOCKOUT && role != NS_ROLE_OVEREXPRESSION)
            continue;
        if (folded.genes == NULL)
            status = fold_genes(ctx, data, &folded);
        if (status == NS_OK)
            status = read_label(ctx, data, &folded, i);
    }
    base_names_clear(&folded.names);
    base_free(folded.genes);
    return status == NS_OK && data->forcing_count > 0 ? sort_forcings(ctx, data) : status;
}
