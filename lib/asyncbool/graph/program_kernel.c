#include "graph/program.h"

#include "graph/vectors.h"

#include <string.h>

enum {
    LANES = BASE_VECTOR_BYTES / 4,
    VECTORS = AB_REGISTER_WORDS / LANES
};

#define EACH_VECTOR _Pragma("GCC unroll 16") for (int v = 0; v < vectors; v++)

static inline ab_words *
register_at(uint32_t *registers, uint32_t number)
{
    return (ab_words *)(registers + (size_t)number * AB_REGISTER_WORDS);
}

static inline uint32_t
all_if(uint32_t bit)
{
    return -(bit & 1);
}

BASE_INLINE void
run(const struct ab_program *program, uint32_t *registers, int vectors)
{
    const struct ab_instruction *end = program->code + program->length;
    ab_words last[VECTORS] = {{0}};

    for (const struct ab_instruction *next = program->code; next < end; next++) {
        struct ab_instruction step = *next;
        const ab_words *right = register_at(registers, step.right / 2);

        if (!step.chained)
            EACH_VECTOR last[v] = register_at(registers, step.left / 2)[v];
        if (step.kind == AB_GATE_AND)
            EACH_VECTOR last[v] = (last[v] ^ all_if(step.left)) & (right[v] ^ all_if(step.right));
        else
            EACH_VECTOR last[v] ^= right[v] ^ all_if(step.left ^ step.right);
        if (!step.passing)
            EACH_VECTOR register_at(registers, step.result)[v] = last[v];
    }
}

void
BASE_SIMD_NAME(ab_program_run)(const struct ab_program *program, uint32_t *registers)
{
    run(program, registers, VECTORS);
}

void
BASE_SIMD_NAME(ab_program_run_quarter)(const struct ab_program *program, uint32_t *registers)
{
    run(program, registers, VECTORS / 4);
}

/*
 * Bit b of a register's word w belongs to node b * AB_REGISTER_WORDS + w of the batch. With that
 * numbering, transposing 32 registers lane by lane leaves consecutive nodes side by side.
 */
static void
load_inputs(const struct ab_program *program, uint32_t *registers, uint32_t first)
{
    static const uint32_t stripes[] = {0xAAAAAAAA, 0xCCCCCCCC, 0xF0F0F0F0, 0xFF00FF00, 0xFFFF0000};
    const uint32_t word_bits = AB_BATCH_BITS - 5;

    for (uint32_t bit = 0; bit < program->input_count; bit++) {
        uint32_t *input = registers + (size_t)(1 + bit) * AB_REGISTER_WORDS;
        bool striped = bit >= word_bits && bit < AB_BATCH_BITS;
        uint32_t stripe = striped ? stripes[bit - word_bits] : 0;
        for (uint32_t w = 0; w < AB_REGISTER_WORDS; w++)
            input[w] = stripe | all_if((first + w) >> bit);
    }
}

static inline ab_words
count_bits(ab_words bits)
{
    bits -= bits >> 1 & 0x55555555;
    bits = (bits & 0x33333333) + (bits >> 2 & 0x33333333);
    bits = (bits + (bits >> 4)) & 0x0F0F0F0F;
    bits += bits >> 8;
    return (bits + (bits >> 16)) & 63;
}

uint64_t
BASE_SIMD_NAME(ab_program_masks)(const struct ab_program *program, uint32_t *registers,
                                 uint32_t first, bool flips, uint32_t *masks)
{
    ab_words counts = {0};
    uint64_t total = 0;

    load_inputs(program, registers, first);
    BASE_SIMD_NAME(ab_program_run)(program, registers);
    for (size_t v = 0; v < VECTORS; v++) {
        ab_words rows[32];
        for (uint32_t j = 0; j < 32; j++) {
            rows[j] = (ab_words){0};
            if (j < program->output_count) {
                ab_literal output = program->outputs[j];
                rows[j] = register_at(registers, output / 2)[v] ^ all_if(output) ^
                          register_at(registers, flips ? 1 + j : 0)[v];
                counts += count_bits(rows[j]);
            }
        }
        ab_transpose(rows);
        for (size_t b = 0; b < 32; b++)
            memcpy(masks + b * AB_REGISTER_WORDS + v * LANES, &rows[b], sizeof rows[b]);
    }
    for (int lane = 0; lane < LANES; lane++)
        total += counts[lane];
    return total;
}
