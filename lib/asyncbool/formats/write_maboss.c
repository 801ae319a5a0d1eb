/* Writing MaBoSS's .bnd and .cfg. */
#include "formats/writer.h"

#include "base/memory.h"
#include "formats/maboss.h"
#include "network/start.h"

#include <float.h>
#include <string.h>

/* MaBoSS's parser stacks all the operands of a chain of one operator, and gives up at 5,000. */
enum {
    LONGEST_CHAIN = 500
};

static const struct ab_style maboss_style = {.open = {"(", "(", "("},
                                             .between = {" & ", " | ", " XOR "},
                                             .close = {")", ")", ")"},
                                             .constants = {"0", "1"},
                                             .leaf = ab_print_name,
                                             .infix = true};

/* pyMaBoSS is stricter than MaBoSS about names. */
static ab_status
begin(struct ab_writer *writer)
{
    writer->needs_letter = true;
    return ab_writer_begin(
        writer, &maboss_style, &writer->network->names,
        " node and or not xor log exp death division single_expression custom_pop_output ");
}

/* The fewest digits that read back as the same number. */
static void
print_number(struct ab_writer *writer, double number)
{
    char text[32];

    for (int digits = DBL_DIG; digits <= DBL_DECIMAL_DIG; digits++) {
        base_format(writer->ctx, text, sizeof text, "%.*g", digits, number);
        if (base_parse_number(writer->ctx, text, NULL) == number)
            break;
    }
    base_puts(&writer->text, text);
}

/* Copies an expression, with brackets around each full group of a chain after the first. */
static ab_status
group_chains(const char *from, struct base_text *to)
{
    size_t *counts = NULL, capacity = 0, depth = 0; /* of the operators in each open bracket */
    ab_status status = BASE_RESERVE(to->ctx, counts, capacity, 1);

    for (bool opens = true; status == AB_OK; from++) {
        if (opens)
            counts[depth] = 0;
        bool joins = *from == ' ' && (from[1] == '&' || from[1] == '|');
        bool closes = *from == ')' || *from == '\0';
        if (counts[depth] >= LONGEST_CHAIN &&
            (closes || (joins && (counts[depth] + 1) % LONGEST_CHAIN == 0)))
            base_puts(to, ")");
        if (*from == '\0')
            break;
        base_append(to, from, joins ? strlen(" & ") : 1);
        if (joins && ++counts[depth] % LONGEST_CHAIN == 0)
            base_puts(to, "(");
        opens = *from == '(';
        depth = depth + opens - closes;
        from += joins ? strlen(" & ") - 1 : 0;
        status = BASE_RESERVE(to->ctx, counts, capacity, depth + 1);
    }
    base_free(counts);
    return status == AB_OK ? to->status : status;
}

static void
print_logic(struct ab_writer *writer, ab_literal literal, uint32_t owner)
{
    struct base_text *text = &writer->text;
    size_t first = text->length;

    ab_print(writer, literal, owner);
    if (text->status != AB_OK || text->length - first < LONGEST_CHAIN * strlen("a & "))
        return;
    char *plain = base_copy_text(writer->ctx, text->data + first, text->length - first);
    text->length = first;
    text->status = plain != NULL ? group_chains(plain, text) : AB_ERR_NO_MEMORY;
    base_free(plain);
}

static void
print_rate(struct ab_writer *writer, uint32_t variable, unsigned leaving)
{
    struct ab_rate rate = writer->network->variables[variable].rates[leaving];
    const struct ab_rate_case *cases = writer->network->rate_cases + rate.first;

    for (uint32_t i = 0; i + 1 < rate.count; i++) {
        base_puts(&writer->text, "((");
        print_logic(writer, cases[i].when, variable);
        base_puts(&writer->text, ") ? ");
        print_number(writer, cases[i].rate);
        base_puts(&writer->text, " : ");
    }
    print_number(writer, rate.count > 0 ? cases[rate.count - 1].rate : 1);
    for (uint32_t i = 0; i + 1 < rate.count; i++)
        base_puts(&writer->text, ")");
}

ab_status
ab_write_maboss(struct ab_writer *writer)
{
    const ab_network *network = writer->network;

    BASE_TRY(begin(writer));
    ab_comment_display_names(writer, "//");
    for (uint32_t v = 0; v < network->variable_count; v++) {
        base_printf(&writer->text, "%snode %s {\n  logic = ", writer->text.length > 0 ? "\n" : "",
                    writer->names.names[v]);
        print_logic(writer, writer->network->variables[v].rule, v);
        base_puts(&writer->text, ";\n  rate_up = @logic ? ");
        print_rate(writer, v, 0);
        base_puts(&writer->text, " : 0;\n  rate_down = @logic ? 0 : ");
        print_rate(writer, v, 1);
        base_puts(&writer->text, ";\n}\n");
    }
    return ab_warn_of_renaming(writer);
}

/* pyMaBoSS keeps only the last of equal rows, and needs both values of a single node. */
static ab_status
merge_rows(ab_context *ctx, const struct ab_start_group *group, struct base_names *rows,
           double *weights)
{
    uint32_t number;

    for (uint32_t row = 0; row < group->row_count; row++) {
        BASE_TRY(base_names_add(ctx, rows, group->rows + (size_t)row * group->width, group->width,
                                &number));
        weights[number] += group->probabilities[row];
    }
    return group->width == 1
               ? base_names_add(ctx, rows, *group->rows == '1' ? "0" : "1", 1, &number)
               : AB_OK;
}

/* A declared start has no '*' in it. */
static ab_status
print_group(struct ab_writer *writer, const struct ab_start_group *group)
{
    struct base_text *text = &writer->text;
    struct base_names rows = {0};
    double *weights = BASE_NEW(writer->ctx, double, (uint64_t)group->row_count + 1);
    ab_status status =
        weights != NULL ? merge_rows(writer->ctx, group, &rows, weights) : AB_ERR_NO_MEMORY;

    for (uint32_t i = 0; i < group->width; i++)
        base_printf(text, "%s%s", i == 0 ? "[" : ", ", writer->names.names[group->variables[i]]);
    base_puts(text, "].istate =");
    for (size_t row = 0; row < rows.count; row++) {
        base_puts(text, row == 0 ? " " : ", ");
        print_number(writer, weights[row]);
        for (uint32_t i = 0; i < group->width; i++)
            base_printf(text, "%s%c", i == 0 ? " [" : ", ", rows.names[row][i]);
        base_puts(text, "]");
    }
    base_puts(text, ";\n");
    base_names_clear(&rows);
    base_free(weights);
    return status;
}

/* MaBoSS knows no levels, so it must be told to start in admissible states only. */
static void
print_levels(struct ab_writer *writer, const struct ab_species *species)
{
    struct base_text *text = &writer->text;

    for (uint32_t k = 0; k < species->max_level; k++)
        base_printf(text, "%s%s", k == 0 ? "[" : ", ", writer->names.names[species->first + k]);
    base_puts(text, "].istate =");
    for (uint32_t level = 0, listed = 0; level <= species->max_level; level++) {
        if (!ab_species_may_take(writer->network, species, level))
            continue;
        base_puts(text, listed++ == 0 ? " 1" : ", 1");
        for (uint32_t k = 0; k < species->max_level; k++)
            base_printf(text, "%s%d", k == 0 ? " [" : ", ", k < level);
        base_puts(text, "]");
    }
    base_puts(text, ";\n");
}

ab_status
ab_write_maboss_config(struct ab_writer *writer)
{
    const ab_network *network = writer->network;
    ab_start *start;

    BASE_TRY(begin(writer));
    BASE_TRY(ab_start_resolve(writer->ctx, network, NULL, &start));
    /* MaBoSS refuses a file without a statement, so this one may restate its default. */
    base_puts(&writer->text, "max_time = ");
    print_number(writer, network->max_time > 0 ? network->max_time : AB_MABOSS_MAX_TIME);
    base_puts(&writer->text, ";\n");
    for (uint32_t v = 0; network->declared_outputs != NULL && v < network->variable_count; v++)
        base_printf(&writer->text, "%s.is_internal = %d;\n", writer->names.names[v],
                    !network->declared_outputs[network->species_of[v]]);
    if (network->tick > 0) {
        base_puts(&writer->text, "discrete_time = 1;\ntime_tick = ");
        print_number(writer, network->tick);
        base_puts(&writer->text, ";\n");
    }
    base_puts(&writer->text, "// A node that is not listed starts at random.\n");

    ab_status status = AB_OK;
    for (size_t i = 0; i < start->group_count && status == AB_OK; i++)
        if (network->variables[start->groups[i].variables[0]].threshold == 0)
            status = print_group(writer, &start->groups[i]);
    ab_start_free(start);
    BASE_TRY(status);

    /* Only Boolean models declare a start, so no species is listed twice. */
    for (uint32_t v = 0; v < network->variable_count; v++) {
        if (network->variables[v].fixed >= 0)
            base_printf(&writer->text, "%s.istate = %d;\n", writer->names.names[v],
                        network->variables[v].fixed);
        else if (network->variables[v].threshold == 1)
            print_levels(writer, &network->species[network->species_of[v]]);
    }
    ab_maboss_sign_config(&writer->text);
    return AB_OK;
}
