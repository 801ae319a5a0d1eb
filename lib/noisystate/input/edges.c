/* Finds the regulators, the targets and the signs in an edge list or a SIF file. */
#include "input/structure.h"

#include <math.h>
#include <string.h>

#define NONE SIZE_MAX

enum {
    HEADER_ROWS = 100 /* how far down a header may be */
};

struct edge_layout {
    size_t first_row;
    size_t regulator, target; /* columns */
    bool is_sif;              /* every cell from `target` on is a target */
    size_t sign;              /* the column of signs or weights, or NONE */
    size_t inhibition;        /* beside a `sign` that only tells of stimulation, or NONE */
    bool only_words;          /* numbers in `sign` may be anything */
    bool has_flags;           /* those two hold 1 for yes */
    bool names_signs;         /* so that 1 is an activation, and 0 an edge of unknown sign */
    bool has_negatives;       /* so that a positive weight or a plain arrow is an activation */
    bool has_codes;           /* 1 is an activation and 2 an inhibition, as in RACIPE's files */
};

static size_t
find_word(const struct base_sheet *sheet, size_t row, size_t from, const char *words)
{
    for (size_t c = from; c < sheet->rows[row].width; c++)
        if (ns_cell_is_word(base_sheet_text(sheet, row, c), words))
            return c;
    return NONE;
}

/* Genes may well be called Gene1 or TF1, but then the rows below have such names too. */
static bool
is_header_cell(const struct base_sheet *sheet, size_t row, size_t column, const char *words)
{
    const char *text = base_sheet_text(sheet, row, column);

    if (column == NONE)
        return false;
    if (strpbrk(text, "0123456789") == NULL && !ns_cell_is_word(text, " genea geneb "))
        return true;
    for (size_t r = 0; r < sheet->row_count; r++)
        if (r != row && find_word(sheet, r, 0, words) != NONE)
            return false;
    return sheet->row_count > row + 1;
}

/* A lone dash may only fill an empty cell, unless nothing else could tell the signs. */
static bool
has_sign_words(const struct base_sheet *sheet, size_t header, size_t column, size_t weight)
{
    bool only_dashes = true, has_dash = false;

    for (size_t r = header + 1; r < sheet->row_count; r++) {
        const char *text = base_sheet_text(sheet, r, column);
        bool dash = strcmp(text, "-") == 0;

        if (!dash && (ns_sign_of_word(text) != 0 || text[0] == '-'))
            return true;
        has_dash |= dash;
        only_dashes &= (dash || text[0] == '\0') && base_sheet_text(sheet, r, weight)[0] != '-';
    }
    return only_dashes && has_dash;
}

static void
find_sign_column(const struct base_sheet *sheet, size_t row, struct edge_layout *layout)
{
    size_t weight =
        find_word(sheet, row, 0, " weight edgeweight edge value isedge correlation rho ");

    layout->sign = find_word(sheet, row, 0, " sign signs mor modeofregulation effect ");
    if (layout->sign == NONE) {
        size_t kind = find_word(sheet, row, 0,
                                " mode type interaction interactiontype relation relationship"
                                " regulation ");
        /* A type such as "direct" says nothing of the sign, which a weight beside it may. */
        if (kind != NONE && (weight == NONE || has_sign_words(sheet, row, kind, weight)))
            layout->sign = kind;
    }
    layout->names_signs = layout->sign != NONE;
    if (layout->sign == NONE)
        layout->sign = weight;
    if (layout->sign != NONE)
        return;
    layout->sign = find_word(sheet, row, 0, " isstimulation ");
    layout->inhibition = find_word(sheet, row, 0, " isinhibition ");
    layout->has_flags = layout->sign != NONE || layout->inhibition != NONE;
    /* A third column of any name shows by its cells whether it has signs. */
    if (!layout->has_flags && base_sheet_filled(sheet, row) == 3 &&
        layout->regulator + layout->target <= 3) {
        layout->sign = 3 - layout->regulator - layout->target;
        layout->only_words = true;
    }
}

static bool
read_header(const struct base_sheet *sheet, size_t row, struct edge_layout *layout)
{
    static const char regulators[] = " regulator regulators source sources src from tf tfs parent"
                                     " transcriptionfactor upstream sourcegene sourcenode"
                                     " regulatorgene regulatorygene ";
    static const char targets[] = " target targets to dst child downstream destination regulated"
                                  " regulatedgene targetgene targetnode ";
    static const char either[] = " node nodea nodeb gene genes genea geneb protein ";
    size_t regulator = find_word(sheet, row, 0, regulators);
    size_t target = find_word(sheet, row, 0, targets);
    const char *regulator_words = regulator != NONE ? regulators : either;
    const char *target_words = target != NONE ? targets : either;

    if (regulator == NONE)
        regulator = find_word(sheet, row, 0, either);
    if (target == NONE)
        target = find_word(sheet, row, regulator_words == either ? regulator + 1 : 0, either);
    if (!is_header_cell(sheet, row, regulator, regulator_words) ||
        !is_header_cell(sheet, row, target, target_words))
        return false;
    /* Split at its spaces, a title such as "Edges from regulator to target" is no header. */
    if (sheet->separator == ' ' && sheet->rows[row].width > 3)
        return false;
    /* OmniPath has accession numbers in its source and target, and the symbols beside them. */
    size_t source_symbol = find_word(sheet, row, 0, " sourcegenesymbol ");
    size_t target_symbol = find_word(sheet, row, 0, " targetgenesymbol ");
    bool has_symbols = source_symbol != NONE && target_symbol != NONE;
    layout->first_row = row + 1;
    layout->regulator = has_symbols ? source_symbol : regulator;
    layout->target = has_symbols ? target_symbol : target;
    find_sign_column(sheet, row, layout);
    return true;
}

int
ns_sign_of_word(const char *text)
{
    if (ns_cell_is_token(text, " + ") ||
        ns_cell_is_word(text,
                        " activates activate activation activator activating positive pos up"
                        " activatory stimulatory enhances increases upregulation"
                        " promotes induces stimulates stimulation upregulates"
                        " upregulatesactivity upregulatesquantity upregulatesquantitybyexpression"
                        " upregulatesquantitybystabilization "))
        return 1;
    return -(ns_cell_is_token(text, " - -| --| \xE2\x88\x92 ") ||
             ns_cell_is_word(
                 text, " inhibits inhibit inhibition inhibitor inhibiting represses"
                       " repress repression repressor negative neg down"
                       " inhibitory repressive repressing suppresses suppression decreases"
                       " downregulation downregulates downregulatesactivity downregulatesquantity"
                       " downregulatesquantitybyrepression"
                       " downregulatesquantitybydestabilization "));
}

static bool
is_arrow(const char *text)
{
    return ns_cell_is_token(text, " -> --> => ");
}

static bool
is_relation(const char *text)
{
    return ns_sign_of_word(text) != 0 || is_arrow(text) ||
           ns_cell_is_token(text, " +- +/- ? -? ") ||
           ns_cell_is_word(text, " regulates regulation dual unknown pd pp interacts interactswith"
                                 " controlsexpressionof ");
}

/* What the cells of one column look like. */
struct column_counts {
    size_t signs;      /* relations, signs and weights */
    size_t regulators; /* names that the first column has too */
};

static ns_status
count_columns(ns_context *ctx, const struct base_sheet *sheet, size_t first_row,
              struct column_counts counts[3])
{
    struct base_names regulators = {0};
    ns_status status = NS_OK;
    uint32_t number;
    double weight;

    for (size_t r = first_row; r < sheet->row_count && status == NS_OK; r++) {
        const char *name = base_sheet_text(sheet, r, 0);
        status = base_names_add(ctx, &regulators, name, strlen(name), &number);
    }
    for (size_t r = first_row; r < sheet->row_count && status == NS_OK; r++) {
        for (size_t c = 1; c <= 2 && !ns_sheet_is_comment(sheet, r); c++) {
            const char *text = base_sheet_text(sheet, r, c);
            counts[c].signs +=
                is_relation(text) || ns_cell_read(ctx, text, &weight) != NS_CELL_TEXT;
            counts[c].regulators +=
                base_names_find(&regulators, text, strlen(text)) != BASE_NO_NAME;
        }
        status = base_poll(ctx, 0);
    }
    base_names_clear(&regulators);
    return status;
}

/* Without a header, three columns are regulator, target and sign, or SIF's order. */
static ns_status
guess_columns(ns_context *ctx, const struct base_sheet *sheet, struct edge_layout *layout)
{
    struct column_counts counts[3] = {{0}};
    size_t wide_row = NONE;

    for (size_t r = sheet->row_count; r-- > layout->first_row;)
        if (base_sheet_filled(sheet, r) > 2 && !ns_sheet_is_comment(sheet, r))
            wide_row = r;
    layout->target = 1;
    if (wide_row == NONE)
        return NS_OK;
    BASE_TRY(count_columns(ctx, sheet, layout->first_row, counts));

    if (counts[1].signs != counts[2].signs)
        layout->is_sif = counts[1].signs > counts[2].signs;
    else if (ns_has_extension(sheet->path, " .sif "))
        layout->is_sif = true;
    else if (counts[1].regulators != counts[2].regulators)
        layout->is_sif = counts[2].regulators > counts[1].regulators;
    else
        return base_sheet_fail(ctx, sheet, wide_row,
                               "is the target %s or %s? Add a header that names the regulator and "
                               "target columns",
                               base_sheet_text(sheet, wide_row, 1),
                               base_sheet_text(sheet, wide_row, 2));
    layout->target = layout->is_sif ? 2 : 1;
    layout->sign = layout->is_sif ? 1 : 2;
    layout->names_signs = layout->is_sif;
    return NS_OK;
}

static ns_status
find_layout(ns_context *ctx, const struct base_sheet *sheet, struct edge_layout *layout)
{
    size_t searched = sheet->path != NULL ? BASE_MIN(sheet->row_count, HEADER_ROWS) : 1;

    for (size_t r = 0; r < searched; r++) {
        bool is_remark = ns_sheet_is_comment(sheet, r) && sheet->separator == ' ';
        if (!is_remark && read_header(sheet, r, layout)) {
            layout->is_sif = ns_has_extension(sheet->path, " .sif ") && layout->regulator == 0 &&
                             layout->target == 2 && base_sheet_filled(sheet, r) == 3;
            return NS_OK;
        }
    }
    layout->first_row = sheet->path == NULL;
    for (size_t r = layout->first_row; r < sheet->row_count; layout->first_row = ++r) {
        if (ns_sheet_is_comment(sheet, r))
            continue;
        if (base_sheet_filled(sheet, r) > 1 || sheet->path == NULL)
            break;
        BASE_TRY(base_warn(ctx, "%s:%zu: \"%s\" is no edge, and was taken for a title", sheet->path,
                           sheet->rows[r].line, base_sheet_text(sheet, r, 0)));
    }
    return guess_columns(ctx, sheet, layout);
}

static bool
is_flagged(const struct base_sheet *sheet, size_t row, size_t column)
{
    return ns_cell_is_token(base_sheet_text(sheet, row, column), " 1 1.0 true yes ");
}

/* NaN for a word, or for a column whose numbers are no weights. */
static double
read_weight(const ns_context *ctx, const struct base_sheet *sheet, size_t row,
            const struct edge_layout *layout)
{
    double weight = NAN;

    if (!layout->has_flags && !layout->only_words)
        ns_sheet_read(ctx, sheet, row, layout->sign, &weight);
    return weight;
}

static int
read_sign(const ns_context *ctx, const struct base_sheet *sheet, size_t row,
          const struct edge_layout *layout)
{
    const char *text = base_sheet_text(sheet, row, layout->sign);
    double weight = read_weight(ctx, sheet, row, layout);

    if (layout->has_flags)
        return is_flagged(sheet, row, layout->sign) - is_flagged(sheet, row, layout->inhibition);
    if (layout->has_codes)
        return weight == 1 ? 1 : -1;
    if (weight > 0)
        return layout->names_signs || layout->has_negatives;
    if (is_arrow(text))
        return layout->has_negatives;
    return weight < 0 ? -1 : ns_sign_of_word(text);
}

static bool
has_codes(const ns_context *ctx, const struct base_sheet *sheet, const struct edge_layout *layout)
{
    bool has_two = false;

    for (size_t r = layout->first_row; r < sheet->row_count && layout->names_signs; r++) {
        if (base_sheet_filled(sheet, r) < 2 || ns_sheet_is_comment(sheet, r))
            continue;
        double weight = read_weight(ctx, sheet, r, layout);
        if (weight != 1 && weight != 2)
            return false;
        has_two |= weight == 2;
    }
    return has_two;
}

/* A gold standard lists every pair of genes, with 0 for those that have no edge. */
static bool
denies_edge(const ns_context *ctx, const struct base_sheet *sheet, size_t row,
            const struct edge_layout *layout)
{
    return !layout->names_signs && read_weight(ctx, sheet, row, layout) == 0;
}

static ns_status
read_row(ns_context *ctx, const struct base_sheet *sheet, size_t row,
         const struct edge_layout *layout, ns_structure *structure)
{
    const char *regulator = base_sheet_text(sheet, row, layout->regulator);
    size_t width = base_sheet_filled(sheet, row);

    if (width == 1 && (layout->is_sif || ns_has_extension(sheet->path, " .sif ")))
        return ns_structure_add(ctx, structure, regulator, NULL, 0);
    size_t last = layout->is_sif ? BASE_MAX(width - 1, layout->target) : layout->target;
    for (size_t c = layout->target; c <= last; c++)
        BASE_TRY(ns_structure_add(ctx, structure, regulator, base_sheet_text(sheet, row, c),
                                  read_sign(ctx, sheet, row, layout)));
    return NS_OK;
}

/* Among signs, a word that we do not know is probably meant as one too. */
static ns_status
warn_of_strange_signs(ns_context *ctx, const struct base_sheet *sheet,
                      const struct edge_layout *layout)
{
    size_t strange = 0, first = 0;
    bool has_signs = false;

    for (size_t r = layout->first_row; r < sheet->row_count && layout->names_signs; r++) {
        if (ns_sheet_is_comment(sheet, r))
            continue;
        has_signs = has_signs || read_sign(ctx, sheet, r, layout) != 0;
        if (ns_sheet_kind(ctx, sheet, r, layout->sign) == NS_CELL_TEXT &&
            !is_relation(base_sheet_text(sheet, r, layout->sign)) && strange++ == 0)
            first = r;
    }
    if (!has_signs || strange == 0)
        return NS_OK;
    return base_warn(ctx,
                     "\"%.60s\" is no sign, so such edges have none: %zu in all; write + or - if "
                     "they have one",
                     base_sheet_text(sheet, first, layout->sign), strange);
}

static ns_status
read_rows(ns_context *ctx, const struct base_sheet *sheet, struct edge_layout *layout,
          ns_structure *structure)
{
    size_t denied = 0;

    layout->has_codes = has_codes(ctx, sheet, layout);
    if (layout->has_codes)
        BASE_TRY(base_warn(ctx, "the wiring's signs are 1 and 2, and 2 was taken for an "
                                "inhibition, as RACIPE has it; write + and - if that is wrong"));
    for (size_t r = layout->first_row; r < sheet->row_count && !layout->has_negatives; r++)
        layout->has_negatives =
            !ns_sheet_is_comment(sheet, r) && read_sign(ctx, sheet, r, layout) < 0;
    base_stage(ctx, "reading", 0);
    for (size_t r = layout->first_row; r < sheet->row_count; r++) {
        if (base_sheet_filled(sheet, r) == 0 || ns_sheet_is_comment(sheet, r))
            continue;
        if (denies_edge(ctx, sheet, r, layout)) {
            denied++;
            continue;
        }
        ns_status status = read_row(ctx, sheet, r, layout, structure);
        if (status == NS_ERR_SYNTAX)
            base_sheet_locate(ctx, sheet, r);
        BASE_TRY(status);
    }
    if (denied == 0)
        return NS_OK;
    return base_warn(ctx,
                     "the wiring's rows with 0 in column %zu were taken to be no edges: %zu in "
                     "all; head it with \"sign\" if 0 is an unknown sign",
                     layout->sign + 1, denied);
}

ns_status
ns_structure_read(ns_context *ctx, const struct base_sheet *sheet, ns_structure *structure)
{
    struct edge_layout layout = {.sign = NONE, .inhibition = NONE};
    bool is_matrix;

    /* A rule such as "A, B" would pass for an edge, in the wrong direction. */
    if (ns_has_extension(sheet->path, " .bnet "))
        return base_fail(ctx, NS_ERR_SYNTAX,
                         "%s is a model, not a list of edges; 'asyncbool info MODEL --csv' writes "
                         "its edges",
                         sheet->path);
    BASE_TRY(ns_structure_read_matrix(ctx, sheet, structure, &is_matrix));
    if (is_matrix)
        return NS_OK;
    BASE_TRY(find_layout(ctx, sheet, &layout));
    BASE_TRY(read_rows(ctx, sheet, &layout, structure));
    BASE_TRY(warn_of_strange_signs(ctx, sheet, &layout));
    return ns_structure_open_gates(ctx, structure);
}
