#include "input/moment.h"

#include <string.h>

enum {
    PART_SIZE = 64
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

/* Seconds in the unit that follows `at`, or 0. */
static double
unit_after(const char *text, size_t at, size_t length, size_t *end)
{
    static const struct {
        char words[40];
        double seconds;
    } units[] = {{" s sec secs second seconds ", 1},
                 {" m min mins minute minutes ", 60},
                 {" h hr hrs hour hours hpi hpf ", 3600},
                 {" d day days dpi dpf ", 86400},
                 {" w wk week weeks ", 604800}};
    size_t start = at + (at < length && (text[at] == ' ' || text[at] == '_'));

    for (*end = start; *end < length && ns_is_letter(text[*end]);)
        ++*end;
    /* In t4_D1 and t4_M, the letter stands for a donor and a sex. */
    bool is_numbered = *end < length && ns_is_digit(text[*end]);
    bool is_initial = text[at] == '_' && *end == start + 1 && text[start] < 'a';
    if (start > at && (is_numbered || is_initial))
        return 0;
    for (size_t i = 0; i < BASE_LENGTH(units); i++)
        if (ns_cell_is_token(part_of(text, start, *end).text, units[i].words))
            return units[i].seconds;
    return 0;
}

/* Reads the number whose first digit is at `at`. */
static enum mark
read_number(const ns_context *ctx, const char *text, size_t at, size_t length,
            struct ns_moment *moment)
{
    size_t end = skip_digits(text, at, length), word_start, unit_end;
    struct part word = word_before(text, at, &word_start);
    bool is_replicate = ns_cell_is_token(word.text, " r rep replicate ");

    if (end + 1 < length && strchr(".,", text[end]) != NULL && ns_is_digit(text[end + 1]) &&
        !(is_replicate && ns_is_letter(text[at - 1])))
        end = skip_digits(text, end + 1, length);
    if (at > 0 && text[at - 1] == '-' && (at == 1 || strchr(" _", text[at - 2]) != NULL))
        at--;
    *moment = (struct ns_moment){.start = at, .end = end};
    if (ns_cell_read(ctx, part_of(text, at, end).text, &moment->time) < NS_CELL_WHOLE)
        moment->time = 0;

    enum mark mark = MARK_NONE;
    if (ns_cell_is_token(word.text, " t tp time timepoint step day hour min week zt ct "))
        mark = MARK_WORD;
    else if (ns_cell_is_token(word.text, " d h "))
        mark = MARK_LETTER;
    /* The h of 2h_1 belongs to the number before it. */
    if (mark != MARK_NONE && word_start > 0 && ns_is_digit(text[word_start - 1]) &&
        !ns_is_letter(text[at - 1]))
        mark = MARK_NONE;
    if (mark != MARK_NONE)
        moment->start = word_start;
    double unit = unit_after(text, end, length, &unit_end);
    if (unit == 0)
        return mark;
    moment->time *= unit;
    moment->end = unit_end;
    moment->has_unit = true;
    return MARK_UNIT;
}

bool
ns_moment_find(const ns_context *ctx, const char *text, size_t length, struct ns_moment *moment)
{
    enum mark best = MARK_NONE;
    size_t strong = 0, found = 0;

    *moment = (struct ns_moment){.end = length};
    if (ns_cell_read(ctx, part_of(text, 0, length).text, &moment->time) >= NS_CELL_WHOLE)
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
