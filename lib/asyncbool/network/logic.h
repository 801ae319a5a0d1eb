/*
 * Boolean expressions, as one array of gates in which every gate follows its operands. A loop
 * over the array visits any expression bottom-up, so nothing recurses however deep a rule is.
 */
#ifndef NETWORK_LOGIC_H
#define NETWORK_LOGIC_H

#include "base/context.h"

/* Twice a gate's number, plus 1 if it is negated. OR is a negated AND of negated operands. */
typedef uint32_t ab_literal;

/* Gate 0 is the constant. */
#define AB_FALSE ((ab_literal)0)
#define AB_TRUE ((ab_literal)1)

enum ab_gate_kind {
    AB_GATE_FALSE,
    AB_GATE_VARIABLE, /* `left` is the variable's number */
    AB_GATE_AND,
    AB_GATE_XOR
};

struct ab_gate {
    enum ab_gate_kind kind;
    ab_literal left, right;
};

static inline bool
ab_has_operands(const struct ab_gate *gate)
{
    return gate->kind == AB_GATE_AND || gate->kind == AB_GATE_XOR;
}

struct ab_logic {
    struct ab_gate *gates;
    size_t count, capacity;
};

static inline uint32_t
ab_literal_gate(ab_literal literal)
{
    return literal >> 1;
}

static inline bool
ab_literal_negated(ab_literal literal)
{
    return literal & 1;
}

static inline ab_literal
ab_not(ab_literal literal)
{
    return literal ^ 1;
}

/* A literal's image, where `images` has one for each gate. */
static inline ab_literal
ab_literal_image(const ab_literal *images, ab_literal literal)
{
    return images[ab_literal_gate(literal)] ^ (literal & 1);
}

/*
 * Logic under construction. Equal gates are shared and constants are folded, so no operand is a
 * constant. After a failure every call gives AB_FALSE: check `status` once, at the end.
 */
struct ab_circuit {
    ab_context *ctx;
    struct ab_logic logic;
    uint32_t *slots; /* open addressing: a gate's number, or 0 */
    size_t slot_count;
    ab_status status;
};

/* Starts from a copy of `from`, whose literals stay valid, or empty from NULL. */
ab_status ab_circuit_init(ab_context *ctx, struct ab_circuit *circuit, const struct ab_logic *from);
void ab_circuit_clear(struct ab_circuit *circuit);

ab_literal ab_read_variable(struct ab_circuit *circuit, uint32_t variable);
ab_literal ab_and(struct ab_circuit *circuit, ab_literal left, ab_literal right);
ab_literal ab_or(struct ab_circuit *circuit, ab_literal left, ab_literal right);
ab_literal ab_xor(struct ab_circuit *circuit, ab_literal left, ab_literal right);
ab_literal ab_choose(struct ab_circuit *circuit, ab_literal test, ab_literal yes, ab_literal no);

/*
 * Copies the gates below `roots` out of other logic, reading `variables[v]` for variable v, and
 * replaces each root with its copy.
 */
ab_status ab_circuit_import(struct ab_circuit *circuit, const struct ab_logic *from,
                            const ab_literal *variables, ab_literal *roots, size_t count);

/*
 * The gates below some literals, their own included: each once, after its operands (which is
 * not ascending order). Start from {0}. Used again, it costs only as much as the gates it lists.
 */
struct ab_cone {
    uint32_t *gates;
    size_t count;
    uint8_t *marks;
    size_t capacity;
    size_t unpolled; /* gates visited since the last poll, which takes longer than a small cone */
};

ab_status ab_cone_find(ab_context *ctx, const struct ab_logic *logic, const ab_literal *roots,
                       size_t count, struct ab_cone *cone);
void ab_cone_clear(struct ab_cone *cone);

/*
 * Copies the cone's gates to `out`, which needs room for them and the constant, and gives each
 * gate's new literal in `images`, whose first entry must be AB_FALSE.
 */
void ab_cone_copy(const struct ab_logic *logic, const struct ab_cone *cone, ab_literal *images,
                  struct ab_logic *out);

#endif
