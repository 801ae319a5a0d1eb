#include "common/number.h"

#include <math.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SHORT_DIGITS = 6,
    EXACT_DIGITS = 17
};

size_t
number_write_count(char *text, uint64_t count)
{
    char digits[20];
    size_t at = sizeof digits;

    do {
        digits[--at] = (char)('0' + count % 10);
        count /= 10;
    } while (count > 0);
    memcpy(text, digits + at, sizeof digits - at);
    return sizeof digits - at;
}

/* Lays out `digits` / 10^places as %g does, for a number from 1e-99 up to 10^SHORT_DIGITS. */
static size_t
write_decimal(char *text, uint64_t digits, int places)
{
    char figures[NUMBER_SIZE], *end = text;

    for (; digits % 10 == 0 && places > 0; places--)
        digits /= 10;
    int count = (int)number_write_count(figures, digits), whole = count - places;
    int exponent = whole < -3 ? 1 - whole : 0;
    if (exponent > 0)
        whole = 1;
    if (whole <= 0)
        end = (char *)memcpy(end, "0.000", (size_t)(2 - whole)) + (2 - whole);
    for (int i = 0; i < count; i++) {
        if (i == whole && i > 0)
            *end++ = '.';
        *end++ = figures[i];
    }
    if (exponent > 0) {
        end = stpcpy(end, exponent < 10 ? "e-0" : "e-");
        end += number_write_count(end, (uint64_t)exponent);
    }
    return (size_t)(end - text);
}

/*
 * printf() would take most of the time of a large table. Probabilities and times nearly always
 * lie where 128-bit integers convert them exactly. Returns 0 for the others.
 */
static size_t
write_quickly(char *text, double number, int precision)
{
#ifdef __SIZEOF_INT128__
    if (number < 1e-14 || number >= 999999)
        return 0;
    int exponent, places = precision - 1 - (int)floor(log10(number));
    uint64_t mantissa = (uint64_t)(frexp(number, &exponent) * 0x1p53);
    /* number * 10^places is scaled / 2^shift, and the next double lies `step` above. */
    int shift = 53 - exponent - places;
    unsigned __int128 step = 1, one = (unsigned __int128)1 << shift;
    for (int i = 0; i < places; i++)
        step *= 5;
    unsigned __int128 scaled = mantissa * step;
    uint64_t below = (uint64_t)(scaled >> shift);
    uint64_t digits = below + ((scaled & (one - 1)) + (below & 1) > one / 2); /* ties go to even */

    /* Two digits fewer turn 0.10000000000000001 into 0.1, if that is the same double. */
    uint64_t fewer = (digits + 50) / 100 * 100;
    unsigned __int128 back = fewer * one, error = back > scaled ? back - scaled : scaled - back;
    bool gap_below_is_half = mantissa == UINT64_C(1) << 52;
    if (precision == EXACT_DIGITS && error * (gap_below_is_half ? 4 : 2) < step)
        digits = fewer;
    else if (precision == EXACT_DIGITS && below < UINT64_C(10000000000000000))
        return 0; /* just below a power of ten, log10() rounded up and cost a digit */
    return write_decimal(text, digits, places);
#else
    (void)text, (void)number, (void)precision, (void)write_decimal;
    return 0;
#endif
}

static size_t
write_number(char *text, double number, int precision)
{
    size_t sign = number < 0, length;
    double size = fabs(number);

    text[0] = '-';
    if (size < 0x1p53 && size == (double)(uint64_t)size)
        length = number_write_count(text + sign, (uint64_t)size);
    else
        length = write_quickly(text + sign, size, precision);
    if (length > 0)
        return sign + length;
    if (precision == EXACT_DIGITS) {
        length = (size_t)snprintf(text, NUMBER_SIZE, "%.*g", precision - 2, number);
        if (strtod(text, NULL) == number)
            return length;
    }
    return (size_t)snprintf(text, NUMBER_SIZE, "%.*g", precision, number);
}

size_t
number_write_exact(char *text, double number)
{
    return write_number(text, number, EXACT_DIGITS);
}

size_t
number_write_short(char *text, double number)
{
    return write_number(text, number, SHORT_DIGITS);
}
