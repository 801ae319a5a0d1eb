#include "graph/planes.h"

#include "graph/vectors.h"

static inline ab_words *
register_at(const struct ab_planes *planes, uint32_t number)
{
    return (ab_words *)(planes->registers + (size_t)number * AB_REGISTER_WORDS);
}

void
BASE_SIMD_NAME(ab_planes_load)(struct ab_planes *planes, uint32_t batch)
{
    uint32_t first_word = batch * AB_REGISTER_WORDS;

    for (uint32_t bit = 0; bit < planes->layout.bits; bit++) {
        uint32_t *input = planes->registers + (size_t)(1 + bit) * AB_REGISTER_WORDS;
        for (uint32_t w = 0; w < AB_REGISTER_WORDS && bit < AB_WORD_BITS; w++)
            input[w] = ab_positions_with(bit);
        for (uint32_t w = 0; w < AB_REGISTER_WORDS && bit >= AB_WORD_BITS; w++)
            input[w] = -((first_word + w) >> (bit - AB_WORD_BITS) & 1);
    }
    BASE_SIMD_NAME(ab_program_run)(&planes->program, planes->registers);

    planes->used = 0;
    for (uint32_t bit = 0; bit < planes->layout.bits; bit++) {
        ab_literal rule = planes->program.outputs[bit];
        ab_words *flips = (ab_words *)planes->flips[bit].words, any = {0};
        for (uint32_t v = 0; v < AB_REGISTER_VECTORS; v++)
            any |= flips[v] =
                register_at(planes, rule / 2)[v] ^ -(rule & 1) ^ register_at(planes, 1 + bit)[v];
        planes->used |= (uint32_t)ab_any_bit((ab_long_words)any) << bit;
    }
}
