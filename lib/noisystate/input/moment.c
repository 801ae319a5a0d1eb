#include "input/moment.h"

#include <string.h>

enum {
    PART_SIZE = 64,
    CLOCK_DIGITS = 2,
    MINUTE = 60,
    HOUR = 3600,
    DAY = 86400
};

/* What shows that a number is a time, from the weakest sign to the strongest. */
enum mark {
    MARK_NONE,
    MARK_LETTER,
    MARK_WORD,
    MARK_UNIT
};

struct part {
    char text[PART_SIZE];
};

/* Empty if it is too long to be a word or a number. */
static struct part
part_of(const char *text, size_t start, size_t end)
{
    struct part part = {""};

    if (end - start < PART_SIZE)
        memcpy(part.text, text + start, end - start);
    return part;
}

static size_t
skip_digits(const char *text, size_t at, size_t length)
{
    while (at < length && ns_is_digit(text[at]))
        at++;
    return at;
}

/* The word that ends at `at`, or at the spaces and marks just before it. */
static struct part
word_before(const char *text, size_t at, size_t *start)
{
    while (at > 0 && strchr(" _=.", text[at - 1]) != NULL)
        at--;
    for (*start = at; *start > 0 && ns_is_letter(text[*start - 1]);)
        --*start;
    return part_of(text, *start, at);
}

/* 0 if the word is no unit. */
static double
seconds_in(struct part word)
{
    static const struct {
        char words[40];
        double seconds;
    } units[] = {{" s sec secs second seconds ", 1},
                 {" m min mins minute minutes ", MINUTE},
                 {" h hr hrs hour hours hpi hpf ", HOUR},
                 {" d day days dpi dpf ", DAY},
                 {" w wk week weeks ", 7 * DAY}};

    for (size_t i = 0; i < BASE_LENGTH(units); i++)
        if (ns_cell_is_token(word.text, units[i].words))
            return units[i].seconds;
    return 0;
}

/* Seconds in the unit that follows `at`, or 0. */
static double
unit_after(const char *text, size_t at, size_t length, size_t *end)
{
    size_t start = at + (at < length && (text[at] == ' ' || text[at] == '_'));

    for (*end = start; *end < length && ns_is_letter(text[*end]);)
        ++*end;
    /* In t4_D1 and t4_M, the letter stands for a donor and a sex. */
    bool is_numbered = *end < length && ns_is_digit(text[*end]);
    bool is_initial = text[at] == '_' && *end == start + 1 && text[start] < 'a';
    return start > at && (is_numbered || is_initial) ? 0 : seconds_in(part_of(text, start, *end));
}

static double
read_digits(const ns_context *ctx, const char *text, size_t start, size_t end)
{
    struct part part = part_of(text, start, end);
    char *point = strchr(part.text, 'p');
    double number;

    if (point != NULL)
        *point = '.';
    return ns_cell_read(ctx, part.text, &number) >= NS_CELL_WHOLE ? number : 0;
}

/* Notes the digits from `start` to `end` as the part after a whole time. */
static void
note_part(const ns_context *ctx, const char *text, size_t start, size_t end,
          struct ns_moment *moment)
{
    moment->whole_time = moment->time;
    moment->whole_end = moment->end;
    moment->part = end - start <= CLOCK_DIGITS ? (unsigned)read_digits(ctx, text, start, end) : 0;
}

/* Whether the digits from `start` to `end` are the minutes or seconds of a clock. */
static bool
is_clock(const char *text, size_t start, size_t end, size_t length)
{
    /* Letters after them are those of a dose, as in 24h10uM, unless they start "rep". */
    return end - start == CLOCK_DIGITS && text[start] < '6' &&
           (end == length || !ns_is_letter(text[end]) || ns_lower(text[end]) == 'r');
}

/* Adds what follows a time in smaller units, as in 1d12h, 1 h 30 min, 1h30 or 1:30:00. */
static void
add_smaller_units(const ns_context *ctx, const char *text, size_t length, double unit,
                  struct ns_moment *moment)
{
    while (moment->end < length) {
        char mark = text[moment->end];
        size_t start = moment->end + (mark == ' ' || mark == ':'), unit_end = start;
        size_t end = skip_digits(text, start, length);
        double smaller = end > start ? unit_after(text, end, length, &unit_end) : unit;
        if (smaller == 0 && mark != ' ' && (unit == HOUR || unit == MINUTE)) {
            if (mark != ':')
                note_part(ctx, text, start, end, moment);
            smaller = is_clock(text, start, end, length) ? unit / 60 : 0;
            unit_end = end;
        }
        if (smaller == 0 || smaller >= unit)
            return;
        moment->time += smaller * read_digits(ctx, text, start, end);
        moment->end = unit_end;
        unit = smaller;
    }
}

/* What the word before the number at `at` shows. */
static enum mark
mark_of_word(const char *text, size_t at, struct part word, size_t word_start)
{
    /* The h of 2h_1 belongs to the number before it. */
    if (word_start > 0 && ns_is_digit(text[word_start - 1]) && !ns_is_letter(text[at - 1]))
        return MARK_NONE;
    if (ns_cell_is_token(word.text, " t tp time timepoint step day hour min week zt "))
        return MARK_WORD;
    return ns_cell_is_token(word.text, " d h ct ") ? MARK_LETTER : MARK_NONE;
}

/* Where a number ends, given where its whole digits do. File names write 0.5h as 0p5h. */
static size_t
skip_decimals(const char *text, size_t point, size_t length, enum mark mark)
{
    size_t end = skip_digits(text, point + 1, length), unit_end;

    if (end == point + 1)
        return point;
    if (text[point] == 'p')
        return mark == MARK_WORD || unit_after(text, end, length, &unit_end) > 0 ? end : point;
    return text[point] == '.' || text[point] == ',' ? end : point;
}

/* Reads the number whose first digit is at `at`. */
static enum mark
read_number(const ns_context *ctx, const char *text, size_t at, size_t length,
            struct ns_moment *moment)
{
    size_t point = skip_digits(text, at, length), word_start, unit_end;
    struct part word = word_before(text, at, &word_start);
    bool is_replicate =
        ns_cell_is_token(word.text, " r rep replicate ") && ns_is_letter(text[at - 1]);

    if (at > 0 && text[at - 1] == '-' && (at == 1 || strchr(" _", text[at - 2]) != NULL))
        at--;
    enum mark mark = mark_of_word(text, at, word, word_start);
    size_t end = is_replicate ? point : skip_decimals(text, point, length, mark);
    double unit = unit_after(text, end, length, &unit_end);
    if (unit > 0 && mark == MARK_LETTER)
        mark = MARK_NONE; /* the D of D_24h names a series */
    *moment = (struct ns_moment){.time = read_digits(ctx, text, at, point),
                                 .start = mark != MARK_NONE ? word_start : at,
                                 .end = point};
    if (unit == 0 && end > point && text[point + 1] != '0')
        note_part(ctx, text, point + 1, end, moment);
    moment->time = read_digits(ctx, text, at, end);
    moment->end = unit > 0 ? unit_end : end;

    bool has_colon = unit == 0 && end < length && text[end] == ':' &&
                     is_clock(text, end + 1, skip_digits(text, end + 1, length), length);
    if (unit == 0 && !has_colon) {
        moment->initial = (char)(mark == MARK_LETTER ? ns_lower(word.text[0]) : '\0');
        moment->word_unit = mark != MARK_NONE ? seconds_in(word) : 0;
        moment->is_in_days = moment->word_unit >= DAY;
        return mark;
    }
    unit = has_colon ? HOUR : unit;
    moment->time *= unit;
    moment->has_unit = true;
    moment->may_be_months = unit == MINUTE && ns_lower(text[unit_end - 1]) == 'm';
    moment->is_in_days = unit >= DAY;
    moment->is_clock = has_colon;
    add_smaller_units(ctx, text, length, unit, moment);
    return has_colon ? MARK_WORD : MARK_UNIT;
}

bool
ns_moment_find(const ns_context *ctx, const char *text, size_t length, struct ns_moment *moment)
{
    enum mark best = MARK_NONE;
    size_t strong = 0, found = 0;

    *moment = (struct ns_moment){.end = length};
    /* Plain decimals are read below, for their parts. */
    bool is_plain = length > 0 && strspn(text, "0123456789.") >= length && text[0] != '.' &&
                    text[length - 1] != '.';
    if (!is_plain &&
        ns_cell_read(ctx, part_of(text, 0, length).text, &moment->time) >= NS_CELL_WHOLE)
        return true;
    for (size_t at = 0; at < length;) {
        struct ns_moment next = {.end = at + 1};
        if (ns_is_digit(text[at])) {
            enum mark mark = read_number(ctx, text, at, length, &next);
            if (mark >= best) {
                *moment = next;
                best = mark;
            }
            strong += mark >= MARK_WORD;
            found++;
        }
        at = next.end;
    }
    moment->is_marked = best != MARK_NONE;
    moment->has_rival = strong > 1;
    return found > 0;
}
