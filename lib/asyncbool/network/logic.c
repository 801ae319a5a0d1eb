#include "network/logic.h"

#include "base/memory.h"

enum {
    MAX_GATES = 1 << 26,
    POLL_GATES = 1 << 14
};

static bool
same_gate(const struct ab_gate *a, const struct ab_gate *b)
{
    if (a->kind != b->kind)
        return false;
    return (a->left == b->left && a->right == b->right) ||
           (a->kind != AB_GATE_VARIABLE && a->left == b->right && a->right == b->left);
}

/* The hash ignores the operands' order, so that gates can keep the order they were written in. */
static uint32_t *
find_slot(const struct ab_circuit *circuit, const struct ab_gate *gate)
{
    uint64_t low = BASE_MIN(gate->left, gate->right), high = BASE_MAX(gate->left, gate->right);
    uint64_t hash = (low * 0xD6E8FEB86659FD93U + high * 4 + gate->kind) * 0x9E3779B97F4A7C15U;

    for (size_t at = (size_t)(hash >> 32);; at++) {
        uint32_t *slot = &circuit->slots[at & (circuit->slot_count - 1)];
        if (*slot == 0 || same_gate(&circuit->logic.gates[*slot], gate))
            return slot;
    }
}

static ab_status
make_room(struct ab_circuit *circuit, size_t needed)
{
    struct ab_logic *logic = &circuit->logic;
    size_t slot_count = 256;

    if (needed > MAX_GATES)
        return base_fail(circuit->ctx, AB_ERR_TOO_LARGE,
                         "the rules need more than the limit of %d operations", MAX_GATES);
    while (slot_count < 2 * needed)
        slot_count *= 2;
    BASE_TRY(BASE_RESERVE(circuit->ctx, logic->gates, logic->capacity, slot_count / 2));
    uint32_t *slots = BASE_NEW(circuit->ctx, uint32_t, slot_count);
    if (slots == NULL)
        return AB_ERR_NO_MEMORY;
    base_free(circuit->slots);
    circuit->slots = slots;
    circuit->slot_count = slot_count;
    for (uint32_t gate = 1; gate < logic->count; gate++) {
        *find_slot(circuit, &logic->gates[gate]) = gate;
        if (gate % POLL_GATES == 0)
            BASE_TRY(base_poll(circuit->ctx, 0));
    }
    return AB_OK;
}

ab_status
ab_circuit_init(ab_context *ctx, struct ab_circuit *circuit, const struct ab_logic *from)
{
    const struct ab_gate constant = {AB_GATE_FALSE, 0, 0};
    size_t count = from != NULL ? from->count : 1;

    *circuit = (struct ab_circuit){.ctx = ctx, .status = AB_ERR_NO_MEMORY};
    circuit->logic.gates =
        base_copy(ctx, from != NULL ? from->gates : &constant, count, sizeof constant);
    if (circuit->logic.gates != NULL) {
        circuit->logic.count = circuit->logic.capacity = count;
        circuit->status = make_room(circuit, count);
    }
    return circuit->status;
}

void
ab_circuit_clear(struct ab_circuit *circuit)
{
    base_free(circuit->logic.gates);
    base_free(circuit->slots);
    *circuit = (struct ab_circuit){0};
}

static ab_literal
add_gate(struct ab_circuit *circuit, struct ab_gate gate)
{
    struct ab_logic *logic = &circuit->logic;

    if (circuit->status == AB_OK && 2 * logic->count >= circuit->slot_count)
        circuit->status = make_room(circuit, logic->count + 1);
    if (circuit->status != AB_OK)
        return AB_FALSE;
    uint32_t *slot = find_slot(circuit, &gate);
    if (*slot == 0) {
        *slot = (uint32_t)logic->count;
        logic->gates[logic->count++] = gate;
        if (logic->count % POLL_GATES == 0)
            circuit->status = base_poll(circuit->ctx, 0);
    }
    return 2 * *slot;
}

ab_literal
ab_read_variable(struct ab_circuit *circuit, uint32_t variable)
{
    return add_gate(circuit, (struct ab_gate){AB_GATE_VARIABLE, variable, 0});
}

ab_literal
ab_and(struct ab_circuit *circuit, ab_literal left, ab_literal right)
{
    if (left == AB_FALSE || right == AB_FALSE || left == ab_not(right))
        return AB_FALSE;
    if (left == AB_TRUE || left == right)
        return right;
    if (right == AB_TRUE)
        return left;
    return add_gate(circuit, (struct ab_gate){AB_GATE_AND, left, right});
}

ab_literal
ab_or(struct ab_circuit *circuit, ab_literal left, ab_literal right)
{
    return ab_not(ab_and(circuit, ab_not(left), ab_not(right)));
}

ab_literal
ab_xor(struct ab_circuit *circuit, ab_literal left, ab_literal right)
{
    if (left <= AB_TRUE || right <= AB_TRUE || ab_literal_gate(left) == ab_literal_gate(right))
        return left ^ right;
    return add_gate(circuit, (struct ab_gate){AB_GATE_XOR, left & ~1U, right & ~1U}) ^
           ((left ^ right) & 1);
}

ab_literal
ab_choose(struct ab_circuit *circuit, ab_literal test, ab_literal yes, ab_literal no)
{
    if (yes == no)
        return yes;
    if (yes == AB_TRUE || yes == test)
        return ab_or(circuit, test, no);
    if (no == AB_TRUE || no == ab_not(test))
        return ab_or(circuit, ab_not(test), yes);
    ab_literal first = ab_and(circuit, test, yes);
    return ab_or(circuit, first, no == test ? AB_FALSE : ab_and(circuit, ab_not(test), no));
}

ab_status
ab_circuit_import(struct ab_circuit *circuit, const struct ab_logic *from,
                  const ab_literal *variables, ab_literal *roots, size_t count)
{
    struct ab_cone cone = {0};
    ab_literal *images = BASE_NEW(circuit->ctx, ab_literal, from->count);
    ab_status status =
        images != NULL ? ab_cone_find(circuit->ctx, from, roots, count, &cone) : AB_ERR_NO_MEMORY;

    if (status == AB_OK && 2 * (circuit->logic.count + cone.count) > circuit->slot_count)
        status = make_room(circuit, circuit->logic.count + cone.count);
    for (size_t i = 0; status == AB_OK && i < cone.count; i++) {
        const struct ab_gate *gate = &from->gates[cone.gates[i]];
        if (gate->kind == AB_GATE_VARIABLE)
            images[cone.gates[i]] = variables[gate->left];
        else if (gate->kind != AB_GATE_FALSE)
            images[cone.gates[i]] = (gate->kind == AB_GATE_AND ? ab_and : ab_xor)(
                circuit, ab_literal_image(images, gate->left),
                ab_literal_image(images, gate->right));
        status = circuit->status;
    }
    for (size_t i = 0; status == AB_OK && i < count; i++)
        roots[i] = ab_literal_image(images, roots[i]);
    ab_cone_clear(&cone);
    base_free(images);
    return status;
}

void
ab_cone_clear(struct ab_cone *cone)
{
    base_free(cone->gates);
    base_free(cone->marks);
    *cone = (struct ab_cone){0};
}

static ab_status
reset_cone(ab_context *ctx, struct ab_cone *cone, size_t gate_count)
{
    while (cone->count > 0)
        cone->marks[cone->gates[--cone->count]] = 0;
    if (cone->marks != NULL && gate_count <= cone->capacity)
        return AB_OK;

    size_t capacity = BASE_MAX(gate_count, 2 * cone->capacity);
    ab_cone_clear(cone);
    cone->gates = BASE_NEW(ctx, uint32_t, capacity);
    cone->marks = BASE_NEW(ctx, uint8_t, capacity);
    if (cone->gates == NULL || cone->marks == NULL)
        return AB_ERR_NO_MEMORY;
    cone->capacity = capacity;
    return AB_OK;
}

/* The search path grows down from the end of the list: no gate is in both. */
static void
extend_cone(const struct ab_logic *logic, uint32_t root, struct ab_cone *cone)
{
    size_t top = cone->capacity;

    cone->gates[--top] = root;
    while (top < cone->capacity) {
        uint32_t number = cone->gates[top];
        const struct ab_gate *gate = &logic->gates[number];
        bool binary = ab_has_operands(gate);

        if (binary && !cone->marks[ab_literal_gate(gate->left)]) {
            cone->gates[--top] = ab_literal_gate(gate->left);
        } else if (binary && !cone->marks[ab_literal_gate(gate->right)]) {
            cone->gates[--top] = ab_literal_gate(gate->right);
        } else {
            top++;
            cone->marks[number] = 1;
            cone->gates[cone->count++] = number;
        }
    }
}

ab_status
ab_cone_find(ab_context *ctx, const struct ab_logic *logic, const ab_literal *roots, size_t count,
             struct ab_cone *cone)
{
    BASE_TRY(reset_cone(ctx, cone, logic->count));
    for (size_t i = 0; i < count; i++)
        if (!cone->marks[ab_literal_gate(roots[i])])
            extend_cone(logic, ab_literal_gate(roots[i]), cone);
    cone->unpolled += cone->count + 1;
    if (cone->unpolled < BASE_POLL_STRIDE)
        return AB_OK;
    cone->unpolled = 0;
    return base_poll(ctx, 0);
}

void
ab_cone_copy(const struct ab_logic *logic, const struct ab_cone *cone, ab_literal *images,
             struct ab_logic *out)
{
    out->count = 1;
    for (size_t i = 0; i < cone->count; i++) {
        struct ab_gate gate = logic->gates[cone->gates[i]];
        if (gate.kind == AB_GATE_FALSE)
            continue;
        if (gate.kind != AB_GATE_VARIABLE) {
            gate.left = ab_literal_image(images, gate.left);
            gate.right = ab_literal_image(images, gate.right);
        }
        images[cone->gates[i]] = 2 * (ab_literal)out->count;
        out->gates[out->count++] = gate;
    }
}
