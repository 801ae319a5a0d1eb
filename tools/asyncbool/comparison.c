#include "comparison.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    TEXT_SIZE = 128
};

enum role {
    INPUT,
    OUTPUT,
    OTHER
};

struct species {
    size_t variable; /* its first */
    enum role role;
    bool is_boolean;
    struct levels levels[MOST_COMPARED];
};

/* Memory for one turn. */
struct workspace {
    uint8_t *outputs;
    struct species *differing;
    char *shared[OTHER + 1]; /* for inputs and for others, a pattern with '-' where not shared */
};

static int
compare_levels(const struct species *a, const struct species *b)
{
    if (a->role != b->role)
        return a->role < b->role ? -1 : 1;
    if (a->is_boolean != b->is_boolean)
        return a->is_boolean ? -1 : 1;
    for (size_t i = 0; i < MOST_COMPARED; i++) {
        unsigned first[] = {a->levels[i].high, a->levels[i].low};
        unsigned second[] = {b->levels[i].high, b->levels[i].low};
        for (size_t k = 0; k < CLI_LENGTH(first); k++)
            if (first[k] != second[k])
                return first[k] > second[k] ? -1 : 1;
    }
    return 0;
}

/* Those that behave alike come together, and those that are on in the first pattern come first. */
static int
compare_species(const void *first, const void *second)
{
    const struct species *a = first, *b = second;
    int order = compare_levels(a, b);

    return order != 0 ? order : (a->variable > b->variable) - (a->variable < b->variable);
}

/* Returns how many species differ. */
static size_t
sort_species(const struct comparison *c, const struct workspace *w)
{
    size_t n = ab_network_variable_count(c->network), count = 0;

    memset(w->shared[INPUT], '-', n);
    memset(w->shared[OTHER], '-', n);
    for (size_t v = 0, width; v < n; v += width) {
        bool is_input = ab_network_is_input(c->network, v), differs = false;
        struct species species = {.variable = v,
                                  .role = is_input        ? INPUT
                                          : w->outputs[v] ? OUTPUT
                                                          : OTHER};

        width = ab_network_max_level(c->network, v);
        species.is_boolean = width == 1;
        for (size_t i = 0; i < c->count; i++) {
            const char *pattern = c->patterns + i * (n + 1);
            species.levels[i] = names_levels(c->network, pattern, v);
            differs |= memcmp(pattern + v, c->patterns + v, width) != 0;
        }
        if (differs)
            w->differing[count++] = species;
        else
            memcpy(w->shared[is_input ? INPUT : OTHER] + v, c->patterns + v, width);
    }
    qsort(w->differing, count, sizeof *w->differing, compare_species);
    return count;
}

static void
write_levels(struct out *out, struct levels levels, bool is_boolean)
{
    char text[TEXT_SIZE];

    snprintf(text, sizeof text, levels.low == levels.high ? "%u" : "%u..%u", levels.low,
             levels.high);
    out_mark(out, levels.high == 0 ? "." : is_boolean && levels.low == 0 ? "*" : text);
}

/* One row, for the species from `first` on that behave alike. Returns the next. */
static const struct species *
write_row(struct out *out, const struct comparison *c, const struct species *first,
          const struct species *end)
{
    const struct species *next = first;

    out_begin_list(out, names_separator(out, c->network));
    for (; next < end && compare_levels(first, next) == 0; next++)
        out_text(out, names_species(out, c->network, next->variable));
    out_end_list(out);
    for (size_t i = 0; i < c->count; i++)
        write_levels(out, first->levels[i], first->is_boolean);
    return next;
}

static void
write_differences(struct out *out, const struct comparison *c, const struct species *differing,
                  size_t count)
{
    static const char *const roles[] = {"Inputs:", "Outputs:", "Others:"};
    struct out_column columns[1 + MOST_COMPARED] = {{NULL, "No.", 0}};
    char numbers[MOST_COMPARED][TEXT_SIZE], title[TEXT_SIZE];

    for (size_t i = 0; i < c->count; i++) {
        snprintf(numbers[i], TEXT_SIZE, "%" PRIu64, c->first_number + i);
        columns[1 + i].heading = numbers[i];
    }
    snprintf(title, sizeof title, "What tells them apart (1 on, . off, * %s)", c->asterisk);
    out_begin_table(out, NULL, title, columns, 1 + c->count);
    for (const struct species *row = differing; row < differing + count;) {
        bool begins_role = row == differing ? row->role != OTHER : row[-1].role != row->role;
        for (size_t i = 0; begins_role && i <= c->count; i++)
            out_text(out, i == 0 ? roles[row->role] : "");
        row = write_row(out, c, row, differing + count);
    }
    out_end_table(out);
}

static void
write_shared(struct out *out, const struct comparison *c, const char *pattern, const char *subject)
{
    const char *const words[] = {"on", c->asterisk, "off"};
    char label[TEXT_SIZE];

    for (size_t k = 0; k < CLI_LENGTH(words); k++) {
        snprintf(label, sizeof label, "%s%s%s", subject, words[k], c->count > 1 ? " in all" : "");
        label[0] = (char)toupper(label[0]);
        out_field(out, NULL, label);
        names_in_pattern(out, c->network, pattern, "1*0"[k]);
    }
}

ab_status
comparison_write(struct cli_call *call, struct comparison all)
{
    size_t n = ab_network_variable_count(all.network);
    struct workspace w = {
        cli_alloc(call, n, 1),
        cli_alloc(call, n, sizeof *w.differing),
        {[INPUT] = cli_alloc(call, n + 1, 1), [OTHER] = cli_alloc(call, n + 1, 1)}};

    CLI_TRY(names_outputs(call, all.network, w.outputs));
    for (size_t first = 0; first < all.count; first += MOST_COMPARED) {
        struct comparison turn = all;
        turn.patterns += first * (n + 1);
        turn.count = all.count - first < MOST_COMPARED ? all.count - first : MOST_COMPARED;
        turn.first_number += first;

        size_t differing = sort_species(&turn, &w);
        if (differing > 0)
            write_differences(call->out, &turn, w.differing, differing);
        else if (first > 0)
            out_remark(call->out, "From number %" PRIu64 " on:", turn.first_number);
        write_shared(call->out, &turn, w.shared[INPUT], "inputs ");
        write_shared(call->out, &turn, w.shared[OTHER], "");
    }
    return AB_OK;
}
