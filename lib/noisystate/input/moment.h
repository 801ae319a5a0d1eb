/* Times, as the cells of a label give them or as part of a sample's name. */
#ifndef NS_INPUT_MOMENT_H
#define NS_INPUT_MOMENT_H

#include "input/cell.h"

struct ns_moment {
    double time;       /* in seconds, if there is a unit */
    size_t start, end; /* of its text, with the word before it and the unit after it */
    double word_unit;  /* else the seconds in a word before it, as in day2 or H6; or 0 */
    bool has_unit;
    bool may_be_months; /* its unit is a bare m */
    bool is_in_days;    /* or in weeks */
    bool is_clock;      /* such as 23:30 */
    bool is_marked;     /* a unit or a word shows that the number is a time */
    bool has_rival;     /* so is another number of the text */
    char initial; /* in lower case, if only the D, H or CT of D1, H1 or CT1 marks the number */

    /* The 2 of T1.2 or of 1h02 may number a replicate: it, or 0, and the time and text without. */
    unsigned part;
    double whole_time;
    size_t whole_end;
};

/*
 * Finds the likeliest time in the first `length` bytes of "30", "1,5 h", "T2_R1", "1h30", "0p5h"
 * and their like. False if there is no number.
 */
bool ns_moment_find(const ns_context *ctx, const char *text, size_t length,
                    struct ns_moment *moment);

#endif
