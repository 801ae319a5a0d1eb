/*
 * A step is several short loops over a block of lanes, since a processor overlaps their turns far
 * better than those of one long loop. Lanes past the walker's count, up to a whole block, may take
 * part with whatever they hold.
 */
#include "graph/vectors.h"
#include "sampling/walker.h"

#ifdef __AVX512F__
#include <immintrin.h>
#endif

enum {
    LANES = BASE_VECTOR_BYTES / 4,
    BLOCK = 32 * LANES, /* the lanes that are transposed together */
    BLOCKS = AB_BATCH / BLOCK,
    DOUBLES = LANES / 2,
    SEARCHES = 4, /* vectors whose bits are selected side by side */
    GROUPS_PER_WORD = 32 / AB_GROUP_CHANNELS,
    TABLE = 1 << AB_GROUP_CHANNELS /* the entries for one look-up */
};

#define VECTOR(type, lanes) type __attribute__((vector_size((lanes) * sizeof(type)), may_alias))
#define AT(vector, address) (*(vector *)(address))
#define CONVERT __builtin_convertvector

typedef VECTOR(int32_t, LANES) ints;
typedef VECTOR(float, LANES) floats;
typedef VECTOR(double, DOUBLES) doubles;
typedef VECTOR(uint32_t, DOUBLES) half_words;

/* Two of the processor's vectors, to convert to and from. */
typedef VECTOR(uint64_t, LANES) wide_words __attribute__((aligned(BASE_VECTOR_BYTES)));
typedef VECTOR(double, LANES) wide_doubles __attribute__((aligned(BASE_VECTOR_BYTES)));

static void
load_registers(struct ab_walker *walker, size_t block)
{
    const struct ab_program *program = &walker->simulator->program;
    ab_words *inputs = (ab_words *)walker->registers + BLOCKS + block;

    for (size_t first = 0; first < program->input_count; first += 32) {
        const uint32_t *words = walker->states + first / 32 * AB_WORD_STRIDE + block * BLOCK;
        size_t count = program->input_count - first;
        ab_words rows[32];
#pragma GCC unroll 32
        for (size_t i = 0; i < 32; i++)
            rows[i] = AT(const ab_words, words + i * LANES);
        ab_transpose(rows);
#pragma GCC unroll 32
        for (size_t i = 0; i < 32; i++)
            if (i < count)
                inputs[(first + i) * BLOCKS] = rows[i];
    }
}

static void
store_values(struct ab_walker *walker, size_t block)
{
    const struct ab_simulator *simulator = walker->simulator;
    const ab_words *registers = (const ab_words *)walker->registers + block;

    for (size_t w = 0; w < simulator->value_words; w++) {
        const ab_literal *outputs = simulator->program.outputs + 32 * w;
        uint32_t *words = walker->values + w * AB_WORD_STRIDE + block * BLOCK, negated = 0;
        ab_words rows[32];
#pragma GCC unroll 32
        for (size_t i = 0; i < 32; i++) {
            rows[i] = registers[(size_t)outputs[i] / 2 * BLOCKS];
            negated |= (outputs[i] & 1) << i;
        }
        ab_transpose(rows);
#pragma GCC unroll 32
        for (size_t i = 0; i < 32; i++)
            AT(ab_words, words + i * LANES) = rows[i] ^ negated;
    }
}

static void
run_program(struct ab_walker *walker)
{
    for (size_t block = 0; block * BLOCK < walker->count; block++)
        load_registers(walker, block);
    if (walker->count <= AB_BATCH / 4)
        BASE_SIMD_NAME(ab_program_run_quarter)(&walker->simulator->program, walker->registers);
    else
        BASE_SIMD_NAME(ab_program_run)(&walker->simulator->program, walker->registers);
}

static void
evaluate(struct ab_walker *walker)
{
    run_program(walker);
    for (size_t block = 0; block * BLOCK < walker->count; block++)
        store_values(walker, block);
}

/* base_random() for some lanes. */
BASE_INLINE ab_long_words
draw_bits(uint64_t *streams)
{
    ab_long_words word = AT(ab_long_words, streams) += BASE_RANDOM_STEP;

    BASE_MIX(word);
    return word;
}

/* The top 32 bits of that, for the lanes from `first` to `end`. */
BASE_INLINE void
draw_words(struct ab_walker *walker, size_t first, size_t end, ab_words *drawn)
{
    for (size_t lane = first; lane < end; lane += LANES) {
        wide_words word = AT(wide_words, walker->random + lane) += BASE_RANDOM_STEP;
        BASE_MIX(word);
        *drawn++ = CONVERT(word >> 32, ab_words);
    }
}

/* All bits are set where a word is negative. */
BASE_INLINE ab_words
where_negative(ab_words words)
{
    return (ab_words)((ints)words >> 31);
}

/* The top halves of the products. */
BASE_INLINE ab_words
multiply_high(ab_words left, ab_words right)
{
    ab_long_words a = (ab_long_words)left, b = (ab_long_words)right;

    return (ab_words)((a & UINT32_MAX) * (b & UINT32_MAX) >> 32 |
                      ((a >> 32) * (b >> 32) & ~(uint64_t)UINT32_MAX));
}

/* The number of set bits in each field of 2, 4, 8 and 16 bits. */
struct bit_counts {
    ab_words pairs, nibbles, bytes, halves;
};

BASE_INLINE struct bit_counts
count_fields(ab_words bits)
{
    struct bit_counts counts;

    counts.pairs = bits - (bits >> 1 & 0x55555555);
    counts.nibbles = (counts.pairs & 0x33333333) + (counts.pairs >> 2 & 0x33333333);
    counts.bytes = (counts.nibbles + (counts.nibbles >> 4)) & 0x0F0F0F0F;
    counts.halves = counts.bytes + (counts.bytes >> 8);
    return counts;
}

BASE_INLINE ab_words
count_bits(ab_words bits)
{
    ab_words halves = count_fields(bits).halves;

    return (halves + (halves >> 16)) & 63;
}

/*
 * The search for the set bit of some rank. `ahead` is negative, and rises to 0 with the bits that
 * are passed once the one that is wanted is among them.
 */
struct search {
    ab_words bits, ahead, position;
};

/* Draws the ranks, and finds their words. With few words, the compiler reuses their counts. */
BASE_INLINE struct search
find_word(struct ab_walker *walker, size_t lane, size_t words, ab_words random)
{
    const ab_words *enabled = (const ab_words *)(walker->values + lane);
    ab_words total = {0};

    for (size_t w = 0; w < words; w++)
        total += count_bits(enabled[w * (AB_WORD_STRIDE / LANES)]);
    AT(wide_doubles, walker->outflow + lane) = CONVERT((ints)total, wide_doubles);
    struct search search = {*enabled, ~multiply_high(random, total), {0}};
    ab_words ahead = search.ahead;
    for (size_t w = 1; w < words; w++) {
        ahead += count_bits(enabled[(w - 1) * (AB_WORD_STRIDE / LANES)]);
        ab_words passed = where_negative(ahead);
        search.bits ^= (search.bits ^ enabled[w * (AB_WORD_STRIDE / LANES)]) & passed;
        search.ahead ^= (search.ahead ^ ahead) & passed;
        search.position += 32 & passed;
    }
    search.position |= where_negative(total - 1);
    return search;
}

/* Moves past a field of `width` bits, if the one that is wanted lies beyond it. */
BASE_INLINE void
pass_field(ab_words counts, uint32_t width, ab_words *ahead, ab_words *position)
{
    ab_words count = counts >> *position & (2 * width - 1);
    ab_words passed = where_negative(*ahead + count);

    *ahead += count & passed;
    *position |= width & passed;
}

#define EACH_SEARCH _Pragma("GCC unroll 4") for (size_t i = 0; i < SEARCHES; i++)

BASE_INLINE void
find_bits(const struct search *searches, ab_words *found)
{
    struct bit_counts counts[SEARCHES];
    ab_words ahead[SEARCHES], positions[SEARCHES] = {{0}};

    EACH_SEARCH counts[i] = count_fields(searches[i].bits);
    EACH_SEARCH ahead[i] = searches[i].ahead;
    EACH_SEARCH pass_field(counts[i].halves, 16, &ahead[i], &positions[i]);
    EACH_SEARCH pass_field(counts[i].bytes, 8, &ahead[i], &positions[i]);
    EACH_SEARCH pass_field(counts[i].nibbles, 4, &ahead[i], &positions[i]);
    EACH_SEARCH pass_field(counts[i].pairs, 2, &ahead[i], &positions[i]);
    EACH_SEARCH pass_field(searches[i].bits, 1, &ahead[i], &positions[i]);
    EACH_SEARCH found[i] = searches[i].position | positions[i];
}

/* Writes the variables to `flips`. */
BASE_INLINE void
draw_evenly(struct ab_walker *walker, size_t first, size_t end, size_t words)
{
    ab_words random[BLOCK / LANES];
    struct search searches[BLOCK / LANES];

    draw_words(walker, first, end, random);
    for (size_t i = 0; first + i * LANES < end; i++)
        searches[i] = find_word(walker, first + i * LANES, words, random[i]);
    for (size_t i = 0; first + i * LANES < end; i += SEARCHES)
        find_bits(searches + i, (ab_words *)(walker->flips + first) + i);
}

/* By the low bits of each index. */
BASE_INLINE doubles
look_up(const double *table, ab_long_words index)
{
#ifdef __AVX512F__
    return _mm512_permutex2var_pd(AT(const __m512d, table), (__m512i)index,
                                  AT(const __m512d, table + DOUBLES));
#else
    doubles found = {0};
    for (size_t i = 0; i < DOUBLES; i++)
        found[i] = table[index[i] % TABLE];
    return found;
#endif
}

/* Leaves in `sums` a row for each group with the rates before it, and one with all of them. */
BASE_INLINE void
sum_rates(struct ab_walker *walker, size_t lane)
{
    const struct ab_simulator *simulator = walker->simulator;
    double(*tables)[TABLE] = simulator->group_rates;
    doubles *sums = (doubles *)walker->sums + 2, low = {0}, high = {0};

    for (size_t w = 0, words = simulator->channel_words; w < words; w++) {
        union {
            wide_words whole;
            ab_long_words halves[2];
        } bits = {CONVERT(AT(ab_words, walker->values + w * AB_WORD_STRIDE + lane), wide_words)};
#pragma GCC unroll 8
        for (size_t i = 0; i < GROUPS_PER_WORD; i++, tables++) {
            *sums++ = low += look_up(*tables, bits.halves[0] >> AB_GROUP_CHANNELS * i);
            *sums++ = high += look_up(*tables, bits.halves[1] >> AB_GROUP_CHANNELS * i);
        }
    }
    AT(doubles, walker->outflow + lane) = low;
    AT(doubles, walker->outflow + lane + DOUBLES) = high;
}

BASE_INLINE doubles
choose(ab_long_words where, doubles yes, doubles no)
{
    return (doubles)(((ab_long_words)yes & where) | ((ab_long_words)no & ~where));
}

/* The rate of one member of each lane's group. */
BASE_INLINE doubles
member_rate(const struct ab_simulator *simulator, ab_long_words groups, size_t member)
{
    doubles rates = {0};

#ifdef __AVX512F__
    for (size_t i = 0; i * TABLE * AB_GROUP_CHANNELS < simulator->channels.count; i++)
        rates = choose((ab_long_words)(groups / TABLE == i),
                       look_up(simulator->member_rates[i][member], groups), rates);
#else
    for (size_t i = 0; i < DOUBLES; i++)
        rates[i] = simulator->member_rates[groups[i] / TABLE][member][groups[i] % TABLE];
#endif
    return rates;
}

/* A group of channels for each of some lanes: its number and word, the rates before it, and a point
 * in it. */
struct groups {
    ab_long_words numbers, enabled;
    doubles before, points;
};

#define EACH_GROUP _Pragma("GCC unroll 8") for (size_t g = 0; g < GROUPS_PER_WORD; g++)

/* Those in which the sums, of which these lanes have every second vector, pass some shares of all.
 */
BASE_INLINE struct groups
find_groups(const struct ab_walker *walker, size_t lane, const doubles *sums, doubles shares)
{
    doubles points = shares * AT(const doubles, walker->outflow + lane);
    const uint32_t *enabled = walker->values + lane;
    ab_long_words numbers = {0};
    doubles row[GROUPS_PER_WORD],
        bits = (doubles)CONVERT(AT(const half_words, enabled), ab_long_words);

    EACH_GROUP row[g] = sums[2 * g];
    for (size_t w = 1; w < walker->simulator->channel_words; w++) {
        sums += (size_t)2 * GROUPS_PER_WORD;
        enabled += AB_WORD_STRIDE;
        ab_long_words passed = (ab_long_words)(*sums <= points);
        EACH_GROUP row[g] = choose(passed, sums[2 * g], row[g]);
        bits = choose(passed, (doubles)CONVERT(AT(const half_words, enabled), ab_long_words), bits);
        numbers += GROUPS_PER_WORD & passed;
    }
#pragma GCC unroll 3
    for (size_t half = GROUPS_PER_WORD / 2; half > 0; half /= 2) {
        ab_long_words passed = (ab_long_words)(row[half] <= points);
        EACH_GROUP if (g < half) row[g] = choose(passed, row[g + half], row[g]);
        numbers += half & passed;
    }
    return (struct groups){numbers, (ab_long_words)bits, row[0], points};
}

/* A point lies below the total, and the sums within a group round as that did, so they are enabled.
 */
BASE_INLINE ab_long_words
find_channels(const struct ab_simulator *simulator, const struct groups *groups)
{
    ab_long_words channels = groups->numbers * AB_GROUP_CHANNELS;
    ab_long_words bits = groups->enabled >> channels % 32;
    doubles within = {0};

#pragma GCC unroll 4
    for (size_t k = 0; k + 1 < AB_GROUP_CHANNELS; k++) {
        doubles rates = member_rate(simulator, groups->numbers, k);
        within += (doubles)((ab_long_words)rates & -(bits >> k & 1));
        channels -= (ab_long_words)(groups->before + within <= groups->points);
    }
    return channels;
}

/* Flips the variables that `flips` holds, and leaves the flips there. */
BASE_INLINE void
apply_flips(struct ab_walker *walker, size_t first, size_t end, size_t words)
{
    for (size_t lane = first; lane < end; lane += LANES) {
        ab_words variable = AT(ab_words, walker->flips + lane), left = {0};
        ab_words bit = ((ab_words){0} + 1) << (variable & 31);
        ab_words *state = (ab_words *)(walker->states + lane);
        for (uint32_t w = 0; w < words; w++, state += AB_WORD_STRIDE / LANES) {
            ab_words change = bit & (ab_words)(variable >> 5 == w);
            left |= *state & change;
            *state ^= change;
        }
        AT(ab_words, walker->flips + lane) =
            2 * variable | left >> (variable & 31) | variable >> 31;
    }
}

BASE_INLINE void
step_evenly(struct ab_walker *walker, size_t first, size_t end, size_t words)
{
    draw_evenly(walker, first, end, words);
    apply_flips(walker, first, end, words);
}

static void
step_by_rate(struct ab_walker *walker, size_t first, size_t end)
{
    const uint32_t *variables = walker->simulator->variables;
    const doubles *sums = (const doubles *)walker->sums;
    size_t count = (end - first) / DOUBLES;
    struct groups groups[BLOCK / DOUBLES];
    ab_long_words channels[BLOCK / DOUBLES];

    for (size_t i = 0; i < count; i++) {
        ab_long_words bits = draw_bits(walker->random + first + i * DOUBLES);
        groups[i].points = (doubles)(bits >> 12 | 0x3FF0000000000000U) - 1;
    }
    for (size_t i = 0, lane = first; i < count; i += 2, lane += LANES) {
        sum_rates(walker, lane);
        groups[i] = find_groups(walker, lane, sums, groups[i].points);
        groups[i + 1] = find_groups(walker, lane + DOUBLES, sums + 1, groups[i + 1].points);
    }
    for (size_t i = 0, lane = first; i < count; i++, lane += DOUBLES) {
        ab_long_words moves = (ab_long_words)(AT(doubles, walker->outflow + lane) > 0);
        channels[i] = (find_channels(walker->simulator, &groups[i]) + 1) & moves;
    }
    for (size_t i = 0; i < count; i++)
        for (size_t k = 0; k < DOUBLES; k++)
            walker->flips[first + i * DOUBLES + k] = variables[channels[i][k]];
    apply_flips(walker, first, end, walker->simulator->state_words);
}

static void
step_block(struct ab_walker *walker, size_t first, size_t end)
{
    size_t words = walker->simulator->state_words;

    if (!walker->simulator->channels.even)
        step_by_rate(walker, first, end);
    else if (words == 1)
        step_evenly(walker, first, end, 1);
    else if (words == 2)
        step_evenly(walker, first, end, 2);
    else if (words == 3)
        step_evenly(walker, first, end, 3);
    else
        step_evenly(walker, first, end, words);
}

static void
step(struct ab_walker *walker)
{
    size_t together = (size_t)SEARCHES * LANES;
    size_t end = (walker->count + together - 1) / together * together;

    run_program(walker);
    for (size_t first = 0; first < end; first += BLOCK) {
        store_values(walker, first / BLOCK);
        step_block(walker, first, BASE_MIN(first + BLOCK, end));
    }
}

static void
list_due(struct ab_walker *walker)
{
    uint32_t count = 0, round = (uint32_t)walker->round, end = walker->count;
    ab_words lanes;

    for (uint32_t i = 0; i < LANES; i++)
        lanes[i] = i;
    for (uint32_t lane = 0; lane < end; lane += LANES, lanes += LANES) {
        ab_words due = AT(ab_words, walker->flips + lane) |
                       (ab_words)(AT(ab_words, walker->alarms + lane) == round);
        due &= lanes - end;
#ifdef __AVX512F__
        __mmask16 mask = _mm512_movepi32_mask((__m512i)due);
        _mm512_storeu_si512(walker->due + count, _mm512_maskz_compress_epi32(mask, (__m512i)lanes));
        count += (uint32_t)__builtin_popcount(mask);
#else
        for (uint32_t i = 0; i < LANES; i++) {
            walker->due[count] = lane + i;
            count += due[i] >> 31;
        }
#endif
    }
    walker->due_count = count;
}

/*
 * Minus the logarithm of a uniform number, from 23 bits and to about 1e-7, which no sample can
 * tell. It is never 0. The mantissa is brought within a root of 2 of 1, where the series is short.
 */
BASE_INLINE floats
exponential(ab_words bits)
{
    const int32_t root_of_half = 0x3F3504F3;
    floats uniform = (CONVERT((ints)(bits >> 9), floats) + 0.5F) * 0x1p-23F;
    ints exponent = ((ints)uniform - root_of_half) >> 23;
    floats mantissa = (floats)((ints)uniform - exponent * (1 << 23));
    floats x = (1 - mantissa) / (1 + mantissa), square = x * x;
    floats series = 2 + square * (2.0F / 3 + square * (2.0F / 5 + square * (2.0F / 7)));

    return x * series - CONVERT(exponent, floats) * 0.693147181F;
}

static void
wait(struct ab_walker *walker)
{
    for (size_t first = 0; first < walker->count; first += BLOCK) {
        size_t end = BASE_MIN(first + BLOCK, walker->count);
        ab_words random[BLOCK / LANES];
        floats waits[BLOCK / LANES];

        draw_words(walker, first, end, random);
        for (size_t i = 0; first + i * LANES < end; i++)
            waits[i] = exponential(random[i]);
        for (size_t i = 0, lane = first; lane < end; i++, lane += LANES)
            AT(wide_doubles, walker->times + lane) +=
                CONVERT(waits[i], wide_doubles) / AT(wide_doubles, walker->outflow + lane);
    }
}

static void
wait_on_average(struct ab_walker *walker)
{
    for (size_t lane = 0, end = walker->count; lane < end; lane += DOUBLES)
        AT(doubles, walker->times + lane) += 1 / AT(doubles, walker->outflow + lane);
}

const struct ab_walker_kernel BASE_SIMD_NAME(ab_walker_kernel) = {evaluate, step, list_due, wait,
                                                                  wait_on_average};
