/* What the text of one cell means. */
#ifndef NS_INPUT_CELL_H
#define NS_INPUT_CELL_H

#include "base/context.h"

enum {
    NS_BARCODE_LENGTH = 10 /* the fewest bases in a row that are no word */
};

/* The kinds from NS_CELL_WHOLE on are numbers. */
enum ns_cell_kind {
    NS_CELL_TEXT,
    NS_CELL_EMPTY,
    NS_CELL_MISSING,    /* NA and its like */
    NS_CELL_UNDETECTED, /* a qPCR that reached no threshold */
    NS_CELL_WHOLE,
    NS_CELL_POINT,   /* 1.5 */
    NS_CELL_COMMA,   /* 1,5 */
    NS_CELL_GROUPED, /* 1,500: read as 1.5, but the comma may set off thousands */
    NS_CELL_DOTTED,  /* 1.500: the same, with a point */
    NS_CELL_KINDS
};

/* `*value` is NaN for what is no number. */
enum ns_cell_kind ns_cell_read(const ns_context *ctx, const char *text, double *value);

/*
 * Whether a header is among `words`, each of which has a space on both sides. Only its letters
 * count, in any case and up to a bracket, so that "Time (min)" is "time".
 */
bool ns_cell_is_word(const char *text, const char *words);

/* The same, for the whole of a text, marks and digits included. */
bool ns_cell_is_token(const char *text, const char *tokens);

/* Whether the letters of a text, in any case, hold `word` anywhere. */
bool ns_cell_has_word(const char *text, const char *word);

/* Lower case for ASCII, whatever the host's locale. */
static inline char
ns_lower(char c)
{
    return (char)(c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c);
}

static inline bool
ns_is_letter(char c)
{
    return ns_lower(c) >= 'a' && ns_lower(c) <= 'z';
}

static inline bool
ns_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

#endif
