#include "names.h"

#include <stdio.h>
#include <string.h>

enum {
    LABEL_SIZE = 2 * 4096 + 32 /* two names at their limit, and a level */
};

const char *
names_species(const struct out *out, const ab_network *network, size_t variable)
{
    return (out_format(out) == OUT_PLAIN ? ab_network_label : ab_network_species_name)(network,
                                                                                       variable);
}

const char *
names_separator(const struct out *out, const ab_network *network)
{
    for (size_t i = 0; i < ab_network_variable_count(network); i++)
        if (strchr(names_species(out, network, i), ' ') != NULL)
            return ", ";
    return " ";
}

/* Such as "p53>=2", "p53=2" or "p53=0..2". */
static void
write_levels(struct out *out, const char *name, const char *relation, unsigned low, unsigned high)
{
    char text[LABEL_SIZE];

    if (low == high)
        snprintf(text, sizeof text, "%s%s%u", name, relation, low);
    else
        snprintf(text, sizeof text, "%s%s%u..%u", name, relation, low, high);
    out_text(out, text);
}

void
names_variable(struct out *out, const ab_network *network, size_t variable)
{
    unsigned threshold = ab_network_threshold(network, variable);

    if (out_format(out) != OUT_PLAIN)
        out_text(out, ab_network_variable_name(network, variable));
    else if (threshold == 0)
        out_text(out, ab_network_label(network, variable));
    else
        write_levels(out, ab_network_label(network, variable), ">=", threshold, threshold);
}

void
names_in_pattern(struct out *out, const ab_network *network, const char *pattern, char digit)
{
    bool wanted = out_wanted(out);
    size_t listed = 0;

    for (size_t i = 0, width; wanted && pattern[i] != '\0'; i += width) {
        unsigned low = 0, high = 0;

        width = ab_network_max_level(network, i);
        for (size_t k = i; k < i + width; k++) {
            low += pattern[k] == '1';
            high += pattern[k] == '1' || pattern[k] == '*';
        }
        if (digit != (low < high ? '*' : low > 0 ? '1' : '0'))
            continue;
        if (listed++ == 0)
            out_begin_list(out, names_separator(out, network));
        if (width == 1)
            out_text(out, names_species(out, network, i));
        else
            write_levels(out, names_species(out, network, i), "=", low, high);
    }
    if (listed == 0 && (!wanted || out_format(out) == OUT_PLAIN)) {
        out_null(out);
        return;
    }
    if (listed == 0)
        out_begin_list(out, " ");
    out_end_list(out);
}
