#include "formats/writer.h"

#include "base/memory.h"
#include "network/source.h"

#include <string.h>

enum {
    MAX_NAMES = 1 << 26,
    POLL_TASKS = 1 << 14
};

/* Fixed text; or else two literals to join, or one if `right` is AB_TRUE. */
struct ab_print_task {
    const char *text;
    ab_literal left, right;
    enum ab_join inside; /* AB_JOIN_COUNT at the top */
};

static bool
is_plain(char letter)
{
    return letter == '_' || ab_is_digit(letter) ||
           ((letter | 0x20) >= 'a' && (letter | 0x20) <= 'z');
}

static bool
begins_well(const struct ab_writer *writer, const char *name)
{
    return !ab_is_digit(*name) && !(writer->needs_letter && *name == '_');
}

bool
ab_is_legal_name(const struct ab_writer *writer, const char *name, const char *reserved)
{
    size_t length = 0;
    char word[32] = " ";

    while (is_plain(name[length]))
        length++;
    if (name[length] != '\0' || !begins_well(writer, name))
        return false;
    if (length > sizeof word - 3)
        return true;
    for (size_t i = 0; i < length; i++)
        word[i + 1] = (char)(name[i] == '_' ? '_' : name[i] | 0x20);
    word[length + 1] = ' ';
    return strstr(" true false ", word) == NULL && strstr(reserved, word) == NULL;
}

/* Another script's letters become their code points, which keeps such names apart. */
static void
respell(const struct ab_writer *writer, const char *name, struct base_text *out)
{
    if ((*name & 0x80) == 0 && !begins_well(writer, is_plain(*name) ? name : "_"))
        base_puts(out, writer->needs_letter ? "n" : "_");
    for (; *name != '\0'; name += ab_character_at(name).size) {
        if ((*name & 0x80) != 0)
            base_printf(out, "u%04X", ab_character_at(name).code);
        else
            base_append(out, is_plain(*name) ? name : "_", 1);
    }
}

static ab_status
add_name(struct ab_writer *writer, const struct base_names *names, size_t index,
         const char *reserved, struct base_text *name)
{
    uint32_t number;

    name->length = 0;
    respell(writer, names->names[index], name);
    if (!ab_is_legal_name(writer, names->names[index], reserved)) {
        for (bool first = true; name->status == AB_OK && name->data != NULL; first = false) {
            if (ab_is_legal_name(writer, name->data, reserved) &&
                base_names_find(names, name->data, name->length) == BASE_NO_NAME &&
                base_names_find(&writer->names, name->data, name->length) == BASE_NO_NAME)
                break;
            base_printf(name, first ? "_%zu" : "_", index + 1);
        }
    }
    BASE_TRY(name->status);
    return base_names_add(writer->ctx, &writer->names, name->data, name->length, &number);
}

ab_status
ab_writer_begin(struct ab_writer *writer, const struct ab_style *style,
                const struct base_names *names, const char *reserved)
{
    struct base_text name = {.ctx = writer->ctx};
    ab_status status = AB_OK;

    writer->style = style;
    BASE_TRY(ab_rewrite_long(writer));
    for (size_t i = 0; status == AB_OK && i < names->count; i++)
        status = add_name(writer, names, i, reserved, &name);
    base_free(name.data);
    return status;
}

void
ab_writer_clear(struct ab_writer *writer)
{
    base_free(writer->text.data);
    base_names_clear(&writer->names);
    base_free(writer->edited.variables);
    base_free(writer->gates);
    ab_wiring_free(writer->wiring);
    base_free(writer->sizes);
    base_free(writer->tasks);
}

ab_status
ab_warn_of_renaming(const struct ab_writer *writer)
{
    char *const *old = writer->network->names.names, *const *written = writer->names.names;
    size_t count = 0, first = 0;

    for (size_t v = writer->names.count; v-- > 0;) {
        if (strcmp(old[v], written[v]) != 0) {
            count++;
            first = v;
        }
    }
    if (count == 0)
        return AB_OK;
    return base_warn(writer->ctx,
                     "%zu name%s changed to suit the format's other readers: '%s' is now %s%s",
                     count, count == 1 ? " was" : "s were", old[first], written[first],
                     count == 1 ? "" : ", and so on");
}

void
ab_print_name(struct ab_writer *writer, uint32_t variable, bool negated)
{
    if (negated)
        base_puts(&writer->text, "!");
    base_puts(&writer->text, writer->names.names[variable]);
}

static void
push(struct ab_writer *writer, struct ab_print_task task)
{
    if (writer->text.status == AB_OK)
        writer->text.status =
            BASE_RESERVE(writer->ctx, writer->tasks, writer->task_capacity, writer->task_count + 1);
    if (writer->text.status == AB_OK)
        writer->tasks[writer->task_count++] = task;
}

/* A run of one connective needs one pair of brackets; exclusive or always gets its own. */
static void
print_join(struct ab_writer *writer, enum ab_join join, enum ab_join inside,
           struct ab_print_task left, struct ab_print_task right)
{
    const struct ab_style *style = writer->style;

    if (inside == AB_JOIN_COUNT ? !style->infix : join != inside || join == AB_JOIN_XOR) {
        base_puts(&writer->text, style->open[join]);
        push(writer, (struct ab_print_task){.text = style->close[join]});
    }
    left.inside = right.inside = join;
    push(writer, right);
    push(writer, (struct ab_print_task){.text = style->between[join]});
    push(writer, left);
}

static struct ab_print_task
both(ab_literal left, ab_literal right)
{
    return (struct ab_print_task){NULL, left, right, AB_JOIN_COUNT};
}

/* Negations move down to the names. */
static void
print_literal(struct ab_writer *writer, ab_literal literal, enum ab_join inside)
{
    const struct ab_gate *gate = &writer->network->logic.gates[ab_literal_gate(literal)];
    bool negated = ab_literal_negated(literal);
    ab_literal left = gate->left, right = gate->right ^ negated;

    if (gate->kind == AB_GATE_FALSE)
        base_puts(&writer->text, writer->style->constants[negated]);
    else if (gate->kind == AB_GATE_VARIABLE)
        writer->style->leaf(writer, gate->left, negated);
    else if (gate->kind == AB_GATE_AND)
        print_join(writer, negated ? AB_JOIN_OR : AB_JOIN_AND, inside,
                   both(left ^ negated, AB_TRUE), both(right, AB_TRUE));
    else if (writer->spells_xor)
        print_join(writer, AB_JOIN_OR, inside, both(left, ab_not(right)),
                   both(ab_not(left), right));
    else
        print_join(writer, AB_JOIN_XOR, inside, both(left, AB_TRUE), both(right, AB_TRUE));
}

static ab_status
choose_spelling(struct ab_writer *writer, ab_literal literal, uint32_t owner)
{
    const char *name = writer->network->names.names[owner];

    /* This size is no use to the reader: it is exponential wherever balancing gave up. */
    if (writer->sizes[literal & ~1U] > MAX_NAMES)
        return base_fail(writer->ctx, AB_ERR_TOO_LARGE,
                         "no way was found to write out the rule of %s within the limit of %d "
                         "names; maj may have about 120 operands",
                         name, MAX_NAMES);
    writer->spells_xor = ab_spells_xor(writer, literal);
    if (writer->style->avoids_xor && !writer->spells_xor)
        return base_warn(writer->ctx,
                         "the rule of %s is written with exclusive or, which BoolNet cannot read",
                         name);
    return AB_OK;
}

void
ab_print(struct ab_writer *writer, ab_literal literal, uint32_t owner)
{
    struct base_text *text = &writer->text;

    if (text->status == AB_OK)
        text->status = choose_spelling(writer, literal, owner);
    push(writer, both(literal, AB_TRUE));
    for (size_t done = 0; text->status == AB_OK && writer->task_count > 0; done++) {
        struct ab_print_task task = writer->tasks[--writer->task_count];

        if (task.text != NULL)
            base_puts(text, task.text);
        else if (task.right == AB_TRUE)
            print_literal(writer, task.left, task.inside);
        else
            print_join(writer, AB_JOIN_AND, task.inside, both(task.left, AB_TRUE),
                       both(task.right, AB_TRUE));
        if (text->status == AB_OK && text->length > AB_MAX_SOURCE)
            text->status =
                base_fail(writer->ctx, AB_ERR_TOO_LARGE,
                          "the file would be larger than the limit of %d MiB", AB_MAX_SOURCE >> 20);
        if (text->status == AB_OK && done % POLL_TASKS == 0)
            text->status = base_poll(writer->ctx, 0);
    }
}
