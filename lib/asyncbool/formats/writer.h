/* What the writers share: names that other tools accept, and expressions as text. */
#ifndef FORMATS_WRITER_H
#define FORMATS_WRITER_H

#include "base/text.h"
#include "wiring/wiring.h"

enum ab_join {
    AB_JOIN_AND,
    AB_JOIN_OR,
    AB_JOIN_XOR,
    AB_JOIN_COUNT
};

struct ab_writer;

struct ab_style {
    const char *open[AB_JOIN_COUNT], *between[AB_JOIN_COUNT], *close[AB_JOIN_COUNT];
    const char *constants[2];
    void (*leaf)(struct ab_writer *writer, uint32_t variable, bool negated);
    bool infix;      /* the outermost brackets are left out */
    bool avoids_xor; /* some readers of the format lack it, so spell it out while that is short */
};

struct ab_writer {
    ab_context *ctx;
    const ab_network *network;
    struct base_text text; /* its status is the writer's */
    const struct ab_style *style;
    struct base_names names; /* what each variable, or each species, is called in the file */
    bool needs_letter;       /* set it before ab_writer_begin() if no name may begin with '_' */

    /* After a rewrite, `network` is this copy, which owns only its variables and these gates. */
    ab_network edited;
    struct ab_gate *gates;
    ab_wiring *wiring;

    /* For each gate, its names when written out: as it is, then with exclusive ors spelled out. */
    double *sizes;
    size_t size_count, size_capacity;
    bool spells_xor;
    struct ab_print_task *tasks;
    size_t task_count, task_capacity;
};

/*
 * A Boolean format also has states that stand for no level. This gives the levels rules that
 * leave those under any way of updating, so that they add no attractor.
 */
ab_status ab_rewrite_levels(struct ab_writer *writer);

/* Sets `wiring`, and takes out of the rules or targets the regulators that AEON would refuse. */
ab_status ab_rewrite_without_idle(struct ab_writer *writer, enum ab_wiring_view view);

/* Sets `sizes`, and shortens the rules and targets that would be far longer than their gates. */
ab_status ab_rewrite_long(struct ab_writer *writer);

/* Whether an expression is written without exclusive or. */
bool ab_spells_xor(const struct ab_writer *writer, ab_literal literal);

/* Replaces a literal, whose cone this is, by a balanced formula; unless that is too hard. */
ab_status ab_balance(struct ab_circuit *circuit, uint32_t variable_count,
                     const struct ab_cone *cone, ab_literal *literal);

/* After any other rewrite, sets the style, and makes `names` legal and distinct. `reserved` has a
 * space around each word. */
ab_status ab_writer_begin(struct ab_writer *writer, const struct ab_style *style,
                          const struct base_names *names, const char *reserved);
void ab_writer_clear(struct ab_writer *writer);

/* Whether a name is of letters, digits and '_', and is no constant or reserved word. */
bool ab_is_legal_name(const struct ab_writer *writer, const char *name, const char *reserved);

/* Appends an expression. `owner` is the variable to name if it is too long. */
void ab_print(struct ab_writer *writer, ab_literal literal, uint32_t owner);

/* The leaf of the infix formats: a name, perhaps after '!'. */
void ab_print_name(struct ab_writer *writer, uint32_t variable, bool negated);

/* For a format that has no place for a display name but a comment, which begins with `mark`. */
void ab_comment_display_names(struct ab_writer *writer, const char *mark);

/* Warns of the names that had to change, for a format that has no other place for them. */
ab_status ab_warn_of_renaming(const struct ab_writer *writer);

ab_status ab_write_bnet(struct ab_writer *writer);
ab_status ab_write_rules(struct ab_writer *writer);
ab_status ab_write_aeon(struct ab_writer *writer);
ab_status ab_write_sbml(struct ab_writer *writer);
ab_status ab_write_maboss(struct ab_writer *writer);
ab_status ab_write_maboss_config(struct ab_writer *writer);
ab_status ab_write_snapshot(struct ab_writer *writer);

#endif
