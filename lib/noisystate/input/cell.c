#include "input/cell.h"

#include "base/text.h"

#include <math.h>
#include <string.h>

enum {
    WORD_SIZE = 32,
    NUMBER_SIZE = 128,
    EXACT_DIGITS = 15
};

static bool
is_listed(const char *text, size_t length, bool letters_only, const char *list)
{
    char word[WORD_SIZE + 3] = " ";
    size_t used = 1;

    for (size_t i = 0; i < length; i++) {
        if (letters_only && !ns_is_letter(text[i]))
            continue;
        if (used > WORD_SIZE || text[i] == ' ')
            return false;
        word[used++] = ns_lower(text[i]);
    }
    word[used] = ' ';
    return strstr(list, word) != NULL;
}

bool
ns_cell_is_word(const char *text, const char *words)
{
    return is_listed(text, strcspn(text, "(["), true, words);
}

bool
ns_cell_is_token(const char *text, const char *tokens)
{
    return is_listed(text, strlen(text), false, tokens);
}

bool
ns_cell_has_word(const char *text, const char *word)
{
    char letters[2 * WORD_SIZE] = "";
    size_t used = 0;

    for (; *text != '\0' && used + 1 < sizeof letters; text++)
        if (ns_is_letter(*text))
            letters[used++] = ns_lower(*text);
    return strstr(letters, word) != NULL;
}

/* Any number but a short plain one: with an exponent, or more digits than a double holds. */
static bool
read_long_number(const ns_context *ctx, const char *text, double *value)
{
    char copy[NUMBER_SIZE], *end;
    size_t length = strspn(text, "0123456789.,eE+-");

    if (text[length] != '\0' || length >= sizeof copy)
        return false;
    for (size_t i = 0; i <= length; i++)
        copy[i] = (char)(text[i] == ',' ? '.' : text[i]);
    *value = base_parse_number(ctx, copy, &end);
    return *end == '\0';
}

static enum ns_cell_kind
read_unsigned(const ns_context *ctx, const char *text, double *value)
{
    static const double powers[EXACT_DIGITS + 1] = {1e0, 1e1, 1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                                    1e8, 1e9, 1e10, 1e11, 1e12, 1e13, 1e14, 1e15};
    const char *at = text;
    uint64_t digits = 0;
    size_t whole = 0, decimals = 0;
    char mark = '\0';

    for (; ns_is_digit(*at); at++, whole++)
        digits = 10 * digits + (uint64_t)(*at - '0');
    if (*at == '.' || *at == ',')
        for (mark = *at++; ns_is_digit(*at); at++, decimals++)
            digits = 10 * digits + (uint64_t)(*at - '0');
    if (whole + decimals == 0)
        return NS_CELL_TEXT;

    /* A quotient of two exact doubles is rounded as strtod() would, in a tenth of the time. */
    if (*at == '\0' && whole + decimals <= EXACT_DIGITS)
        *value = (double)digits / powers[decimals];
    else if (!read_long_number(ctx, text, value))
        return NS_CELL_TEXT;

    if (mark == '\0')
        return NS_CELL_WHOLE;
    bool grouped = *at == '\0' && decimals == 3 && whole >= 1 && whole <= 3 && text[0] != '0';
    if (mark == '.')
        return grouped ? NS_CELL_DOTTED : NS_CELL_POINT;
    return grouped ? NS_CELL_GROUPED : NS_CELL_COMMA;
}

enum ns_cell_kind
ns_cell_read(const ns_context *ctx, const char *text, double *value)
{
    static const char minus_sign[] = "\xE2\x88\x92";
    size_t sign = text[0] == '-' || text[0] == '+';

    if (text[0] == minus_sign[0] && strncmp(text, minus_sign, 3) == 0)
        sign = 3;
    enum ns_cell_kind kind = read_unsigned(ctx, text + sign, value);
    if (kind != NS_CELL_TEXT) {
        *value = sign > 0 && text[0] != '+' ? -*value : *value;
        return kind;
    }
    *value = NAN;
    if (text[0] == '\0')
        return NS_CELL_EMPTY;
    if (ns_cell_is_word(text, " undetermined undet noct nocq "))
        return NS_CELL_UNDETECTED;
    return ns_cell_is_token(text, " na n/a n.a. nan -nan #n/a <na> null none nd n.d. missing"
                                  " - -- \xE2\x80\x93 \xE2\x80\x94 ? . \\n ")
               ? NS_CELL_MISSING
               : NS_CELL_TEXT;
}
