/* Turns the learned tables into formulas, and writes them as a .bnet file. */
#include "output/result.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

enum {
    MOST_ROWS = 1 << NS_MAX_REGULATORS,
    ROWS_PER_LINE = 80 /* characters of open rows in one comment */
};

static bool
is_name_character(char c)
{
    return ns_is_letter(c) || ns_is_digit(c) || c == '_';
}

static bool
is_identifier(const char *name)
{
    for (const char *c = name; *c != '\0'; c++)
        if (!is_name_character(*c))
            return false;
    return !ns_is_digit(name[0]) &&
           !ns_cell_is_token(name, " true false and or not xor targets factors ");
}

/* A name that is valid as it is stays with its gene; others are changed until they are unique. */
static ns_status
add_identifier(ns_context *ctx, ns_result *result, size_t gene, struct base_text *text)
{
    const struct base_names *genes = &result->data->genes;
    const char *name = genes->names[gene];
    uint32_t number;

    if (is_identifier(name))
        return base_names_add(ctx, &result->identifiers, name, strlen(name), &number);
    text->length = 0;
    base_puts(text, ns_is_letter(name[0]) ? "" : "g_");
    for (const char *c = name; *c != '\0'; c++)
        base_append(text, is_name_character(*c) ? c : "_", 1);
    while (text->status == NS_OK &&
           (!is_identifier(text->data) ||
            base_names_find(genes, text->data, text->length) != BASE_NO_NAME ||
            base_names_find(&result->identifiers, text->data, text->length) != BASE_NO_NAME))
        base_printf(text, "_%zu", gene + 1);
    BASE_TRY(text->status);
    return base_names_add(ctx, &result->identifiers, text->data, text->length, &number);
}

/* The rows that agree with `row` on the regulators in `mask`. */
struct term {
    uint16_t row, mask;
};

/* The rows of one table, and a sum of terms that has those which are on. */
struct cover {
    uint16_t on[MOST_ROWS], off[MOST_ROWS];
    size_t on_count, off_count;
    struct term terms[MOST_ROWS];
    size_t term_count;
    uint16_t holders[MOST_ROWS]; /* for each of `on`, how many terms have it */
};

static bool
term_has(struct term term, uint16_t row)
{
    return ((term.row ^ row) & term.mask) == 0;
}

static bool
has_off_row(const struct cover *cover, struct term term)
{
    for (size_t i = 0; i < cover->off_count; i++)
        if (term_has(term, cover->off[i]))
            return true;
    return false;
}

/* The regulators that are left after dropping each that the table can do without. */
static uint16_t
needed_regulators(const struct cover *cover, size_t regulators)
{
    uint16_t mask = (uint16_t)((1U << regulators) - 1);

    for (size_t j = regulators; j-- > 0;) {
        uint16_t fewer = mask & (uint16_t) ~(1U << j);
        bool is_off[MOST_ROWS], clashes = false;
        memset(is_off, 0, (size_t)1 << regulators);
        for (size_t i = 0; i < cover->off_count; i++)
            is_off[cover->off[i] & fewer] = true;
        for (size_t i = 0; i < cover->on_count; i++)
            clashes |= is_off[cover->on[i] & fewer];
        mask = clashes ? mask : fewer;
    }
    return mask;
}

static void
count_holders(struct cover *cover, struct term term, int change)
{
    for (size_t i = 0; i < cover->on_count; i++)
        if (term_has(term, cover->on[i]))
            cover->holders[i] = (uint16_t)(cover->holders[i] + change);
}

static void
drop_spare_terms(struct cover *cover)
{
    size_t kept = 0;

    for (size_t t = 0; t < cover->term_count; t++) {
        bool is_needed = false;
        for (size_t i = 0; i < cover->on_count && !is_needed; i++)
            is_needed = cover->holders[i] == 1 && term_has(cover->terms[t], cover->on[i]);
        if (is_needed)
            cover->terms[kept++] = cover->terms[t];
        else
            count_holders(cover, cover->terms[t], -1);
    }
    cover->term_count = kept;
}

/* Grows each row that is on into a term that no regulator can leave. */
static void
find_cover(struct cover *cover, const bool *values, size_t regulators)
{
    cover->on_count = cover->off_count = cover->term_count = 0;
    for (size_t c = 0; c < (size_t)1 << regulators; c++) {
        cover->holders[c] = 0;
        if (values[c])
            cover->on[cover->on_count++] = (uint16_t)c;
        else
            cover->off[cover->off_count++] = (uint16_t)c;
    }
    uint16_t needed = needed_regulators(cover, regulators);
    for (size_t i = 0; i < cover->on_count; i++) {
        struct term term = {cover->on[i], needed};
        if (cover->holders[i] > 0)
            continue;
        for (size_t j = regulators; j-- > 0;) {
            struct term wider = {term.row, term.mask & (uint16_t) ~(1U << j)};
            if (wider.mask != term.mask && !has_off_row(cover, wider))
                term = wider;
        }
        cover->terms[cover->term_count++] = term;
        count_holders(cover, term, 1);
    }
    drop_spare_terms(cover);
}

static void
write_term(struct base_text *text, const ns_result *result, size_t gene, struct term term,
           bool is_alone)
{
    bool brackets = !is_alone && (term.mask & (term.mask - 1)) != 0;
    const char *before = brackets ? "(" : "";

    for (size_t j = 0; j < result->regulators[gene].count; j++) {
        if ((term.mask >> j & 1) == 0)
            continue;
        base_puts(text, before);
        base_puts(text, term.row >> j & 1 ? "" : "!");
        base_puts(text, result->identifiers.names[result->regulators[gene].genes[j]]);
        before = " & ";
    }
    base_puts(text, term.mask == 0 ? "1" : brackets ? ")" : "");
}

static void
write_rule(struct base_text *text, const ns_result *result, size_t gene, struct cover *cover)
{
    if (result->learned.genes[gene].is_input) {
        base_puts(text, result->identifiers.names[gene]);
        return;
    }
    find_cover(cover, result->learned.values + result->learned.genes[gene].start,
               result->regulators[gene].count);
    base_puts(text, cover->term_count == 0 ? "0" : "");
    for (size_t t = 0; t < cover->term_count; t++) {
        base_puts(text, t > 0 ? " | " : "");
        write_term(text, result, gene, cover->terms[t], cover->term_count == 1);
    }
}

ns_status
ns_result_make_rules(ns_context *ctx, ns_result *result)
{
    size_t genes = result->data->genes.count;
    struct base_text text = {.ctx = ctx};
    struct cover *cover = BASE_NEW(ctx, struct cover, 1);

    result->rule_starts = BASE_NEW(ctx, size_t, genes);
    ns_status status = cover != NULL && result->rule_starts != NULL ? NS_OK : NS_ERR_NO_MEMORY;
    for (size_t g = 0; g < genes && status == NS_OK; g++)
        status = add_identifier(ctx, result, g, &text);
    text.length = 0;
    for (size_t g = 0; g < genes && status == NS_OK; g++) {
        result->rule_starts[g] = text.length;
        write_rule(&text, result, g, cover);
        base_append(&text, "", 1);
        status = text.status != NS_OK ? text.status : base_poll(ctx, 0);
    }
    result->rules = text.data;
    base_free(cover);
    return status;
}

static void
write_open_rows(struct base_text *text, const ns_result *result, size_t gene)
{
    const struct ns_regulators *regulators = &result->regulators[gene];
    const double *table = ns_result_table(result, gene);
    size_t rows = (size_t)1 << regulators->count, written = 0;
    size_t per_line = ROWS_PER_LINE / (regulators->count + 1);
    double open = ns_result_gene_figures(result, NS_GENE_OPEN_ROWS)[gene];

    if (open == 0)
        return;
    if (open == (double)rows) {
        base_printf(text, "# %s: the data leave all rows open, so the rule rests on the signs\n",
                    result->identifiers.names[gene]);
        return;
    }
    base_printf(text, "# %s: the data leave %.0f of %zu rows open, over",
                result->identifiers.names[gene], open, rows);
    for (size_t j = 0; j < regulators->count; j++)
        base_printf(text, " %s", result->identifiers.names[regulators->genes[j]]);
    base_puts(text, ":");
    for (size_t c = 0; c < rows; c++) {
        if (!ns_row_is_open(table[c]))
            continue;
        base_puts(text, written++ % per_line == 0 && open > (double)per_line ? "\n#   " : " ");
        for (size_t j = 0; j < regulators->count; j++)
            base_puts(text, c >> j & 1 ? "1" : "0");
    }
    base_puts(text, "\n");
}

static void
write_remarks(struct base_text *text, const ns_result *result, size_t gene)
{
    const char *name = result->data->genes.names[gene],
               *identifier = result->identifiers.names[gene];

    if (strcmp(name, identifier) != 0) {
        base_printf(text, "# %s is called ", identifier);
        for (const char *c = name; *c != '\0'; c++)
            base_append(text, (unsigned char)*c < ' ' || (unsigned char)*c > '~' ? "?" : c, 1);
        base_puts(text, " in the data\n");
    }
    if (result->calls[gene] != NS_CALL_MADE && result->learned.genes[gene].is_input)
        base_printf(text, "# %s: not called (%s), so written as an input\n", identifier,
                    ns_call_name(result->calls[gene]));
    else if (!result->learned.genes[gene].is_input)
        write_open_rows(text, result, gene);
    else if (result->regulators[gene].count > 0)
        base_printf(text, "# %s: the data leave all rows open, so written as an input\n",
                    identifier);
}

void
ns_write_bnet(struct base_text *text, const ns_result *result)
{
    base_puts(text, "targets, factors\n"
                    "# Learned by noisystate. An open row of a table is one that the data do not\n"
                    "# settle; it has its value in the likeliest rule, given any signs.\n");
    for (size_t g = 0; g < result->data->genes.count; g++) {
        write_remarks(text, result, g);
        base_printf(text, "%s, %s\n", result->identifiers.names[g], ns_result_rule(result, g));
    }
}
