/*
 * Rules as straight-line code for bit-sliced evaluation: each register holds one bit of a whole
 * batch of states.
 */
#ifndef GRAPH_PROGRAM_H
#define GRAPH_PROGRAM_H

#include "base/simd.h"
#include "network/network.h"

enum {
    AB_BATCH_BITS = 11,
    AB_BATCH = 1 << AB_BATCH_BITS,
    AB_REGISTER_WORDS = AB_BATCH / 32
};

/* Operands are literals over registers: twice the register, plus 1 if it is negated. */
struct ab_instruction {
    enum ab_gate_kind kind; /* AND or XOR */
    uint32_t result;
    ab_literal left, right;
    bool chained; /* `left` is the last result, which is still at hand */
    bool passing; /* only the next instruction reads the result, so it need not be stored */
};

/* Register 0 is false, and register 1 + i is input i. */
struct ab_program {
    struct ab_instruction *code;
    size_t length;
    uint32_t input_count, register_count, output_count;
    ab_literal *outputs;
};

/* Input i is the variable inputs[i]. Any other variable that the literals read must be fixed. */
ab_status ab_program_compile(ab_context *ctx, const ab_network *network,
                             const struct ab_logic *logic, const uint32_t *inputs,
                             uint32_t input_count, const ab_literal *outputs, uint32_t output_count,
                             struct ab_program *program);
void ab_program_clear(struct ab_program *program);

/* Runs the code on registers of AB_REGISTER_WORDS each, aligned to 64 bytes. */
typedef void ab_program_run_fn(const struct ab_program *program, uint32_t *registers);
BASE_SIMD_DECLARE(ab_program_run_fn, ab_program_run);

/* The same on the first quarter of each register. */
BASE_SIMD_DECLARE(ab_program_run_fn, ab_program_run_quarter);

/*
 * Evaluates the nodes from `first`, a multiple of AB_BATCH, with bit i of a node as input i.
 * Bit j of masks[k] is output j in node first + k. With `flips`, it is instead whether output j
 * differs from input j. Returns the number of bits set.
 */
typedef uint64_t ab_program_masks_fn(const struct ab_program *program, uint32_t *registers,
                                     uint32_t first, bool flips, uint32_t *masks);
BASE_SIMD_DECLARE(ab_program_masks_fn, ab_program_masks);

#endif
