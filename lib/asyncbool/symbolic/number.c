#include "symbolic/number.h"

#include "base/memory.h"

#include <math.h>
#include <string.h>

void
ab_number_clear(struct ab_number *number)
{
    base_free(number->limbs);
    *number = (struct ab_number){0};
}

static void
trim(struct ab_number *number)
{
    while (number->length > 0 && number->limbs[number->length - 1] == 0)
        number->length--;
}

/* Pads with zeros up to `length` limbs. */
static ab_status
widen(ab_context *ctx, struct ab_number *number, size_t length)
{
    BASE_TRY(BASE_RESERVE(ctx, number->limbs, number->capacity, length));
    while (number->length < length)
        number->limbs[number->length++] = 0;
    return AB_OK;
}

ab_status
ab_number_set(ab_context *ctx, struct ab_number *number, mp_limb_t value)
{
    number->length = 0;
    return ab_number_add(ctx, number, &(struct ab_number){&value, value > 0, 1});
}

ab_status
ab_number_add(ab_context *ctx, struct ab_number *sum, const struct ab_number *term)
{
    if (term->length == 0)
        return AB_OK;
    BASE_TRY(widen(ctx, sum, BASE_MAX(sum->length, term->length) + 1));
    mpn_add(sum->limbs, sum->limbs, (mp_size_t)sum->length, term->limbs, (mp_size_t)term->length);
    trim(sum);
    return AB_OK;
}

void
ab_number_subtract(struct ab_number *rest, const struct ab_number *term)
{
    if (term->length > 0)
        mpn_sub(rest->limbs, rest->limbs, (mp_size_t)rest->length, term->limbs,
                (mp_size_t)term->length);
    trim(rest);
}

ab_status
ab_number_multiply(ab_context *ctx, struct ab_number *product, const struct ab_number *factor)
{
    size_t length = product->length, width = factor->length;

    if (width == 0)
        product->length = 0;
    if (product->length == 0)
        return AB_OK;
    BASE_TRY(widen(ctx, product, length + width));

    /* From the top down, each limb is read before anything is added to it. */
    for (size_t i = length; i-- > 0;) {
        mp_limb_t *target = product->limbs + i, limb = *target;
        *target = 0;
        mp_limb_t carry = mpn_addmul_1(target, factor->limbs, (mp_size_t)width, limb);
        mpn_add_1(target + width, target + width, (mp_size_t)(length - i), carry);
    }
    trim(product);
    return AB_OK;
}

ab_status
ab_number_scale(ab_context *ctx, struct ab_number *product, mp_limb_t factor)
{
    return ab_number_multiply(ctx, product, &(struct ab_number){&factor, 1, 1});
}

double
ab_number_value(const struct ab_number *number)
{
    double value = 0;

    for (size_t i = number->length; i-- > 0;)
        value = ldexp(value, GMP_NUMB_BITS) + (double)number->limbs[i];
    return value;
}

ab_status
ab_count_take(ab_context *ctx, struct ab_count *count, struct ab_number *number)
{
    size_t capacity = number->length * GMP_NUMB_BITS / 3 + 11;

    BASE_TRY(BASE_RESERVE(ctx, count->digits, count->capacity, capacity));
    count->value = ab_number_value(number);

    char *end = count->digits + capacity - 1, *first = end;
    for (*end = '\0'; number->length > 0; trim(number)) {
        mp_limb_t rest =
            mpn_divrem_1(number->limbs, 0, number->limbs, (mp_size_t)number->length, 1000000000);
        for (int i = 0; i < 9; i++, rest /= 10)
            *--first = (char)('0' + rest % 10);
    }
    while (*first == '0')
        first++;
    if (first == end)
        *--first = '0';
    memmove(count->digits, first, (size_t)(end - first) + 1);
    return AB_OK;
}

void
ab_count_clear(struct ab_count *count)
{
    base_free(count->digits);
    *count = (struct ab_count){0};
}

double
ab_count_value(const struct ab_count *count)
{
    return count != NULL && count->digits != NULL ? count->value : NAN;
}

size_t
ab_count_digits(const struct ab_count *count, char *digits, size_t size)
{
    size_t length = count != NULL && count->digits != NULL ? strlen(count->digits) : 0;

    if (digits != NULL && size > 0) {
        size_t copied = BASE_MIN(length, size - 1);
        if (copied > 0)
            memcpy(digits, count->digits, copied);
        digits[copied] = '\0';
    }
    return length;
}
