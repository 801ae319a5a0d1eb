#include "arguments.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

enum {
    WANTED_SIZE = 200
};

void
refuse(const char *name, const char *wanted)
{
    Rf_errorcall(R_NilValue, "`%s` must be %s", name, wanted);
}

SEXP
element(SEXP list, const char *name)
{
    SEXP names = TYPEOF(list) == VECSXP ? Rf_getAttrib(list, R_NamesSymbol) : R_NilValue;

    for (R_xlen_t i = 0; i < Rf_xlength(names); i++)
        if (strcmp(CHAR(STRING_ELT(names, i)), name) == 0)
            return VECTOR_ELT(list, i);
    return R_NilValue;
}

bool
arg_flag(const struct call *call, const char *name)
{
    SEXP value = arg(call, name);

    if (!Rf_isLogical(value) || XLENGTH(value) != 1 || LOGICAL_ELT(value, 0) == NA_LOGICAL)
        refuse(name, "TRUE or FALSE");
    return LOGICAL_ELT(value, 0);
}

static SEXP
one_string(const struct call *call, const char *name)
{
    SEXP value = arg(call, name);

    if (!Rf_isString(value) || XLENGTH(value) != 1 || STRING_ELT(value, 0) == NA_STRING)
        refuse(name, "one string");
    return STRING_ELT(value, 0);
}

const char *
arg_text(const struct call *call, const char *name)
{
    return Rf_translateCharUTF8(one_string(call, name));
}

static const char *
path_of(SEXP string)
{
    /* The expansion is in a buffer that the next one overwrites. */
    const char *path = R_ExpandFileName(Rf_translateChar(string));
    size_t size = strlen(path) + 1;

    return memcpy(SCRATCH(char, size), path, size);
}

const char *
arg_path(const struct call *call, const char *name)
{
    return path_of(one_string(call, name));
}

const char *const *
arg_paths(const struct call *call, const char *name)
{
    size_t count = arg_length(call, name);
    const char **paths = SCRATCH(const char *, count);

    arg_texts(call, name, count); /* refuses other types, and NA */
    for (size_t i = 0; i < count; i++)
        paths[i] = path_of(STRING_ELT(arg(call, name), (R_xlen_t)i));
    return paths;
}

int
arg_choice(const struct call *call, const char *name, const char *const *words)
{
    const char *given = arg_text(call, name);
    char wanted[WANTED_SIZE] = "one of";

    for (int i = 0; words[i] != NULL; i++) {
        size_t used = strlen(wanted);
        if (strcmp(words[i], given) == 0)
            return i;
        snprintf(wanted + used, sizeof wanted - used, "%s \"%s\"", i > 0 ? "," : "", words[i]);
    }
    refuse(name, wanted);
}

static bool
is_numeric(SEXP value)
{
    return Rf_isReal(value) || Rf_isInteger(value);
}

/* NaN for anything but one number. */
static double
one_number(SEXP value)
{
    return value == R_NilValue                        ? 0
           : is_numeric(value) && XLENGTH(value) == 1 ? Rf_asReal(value)
                                                      : NAN;
}

double
arg_amount(const struct call *call, const char *name)
{
    double number = one_number(arg(call, name));

    if (!(number >= 0))
        refuse(name, "one number, not below 0");
    return number;
}

static uint64_t
whole_between(const struct call *call, const char *name, double least, double most)
{
    double number = one_number(arg(call, name));
    char wanted[WANTED_SIZE];

    if (number >= least && number <= most && number == floor(number))
        return (uint64_t)number;
    snprintf(wanted, sizeof wanted, "one whole number from %.0f to %.0f", least, most);
    refuse(name, wanted);
}

uint64_t
arg_whole(const struct call *call, const char *name, uint64_t most)
{
    return whole_between(call, name, 0, fmin((double)most, 0x1p53));
}

uint64_t
arg_count(const struct call *call, const char *name)
{
    return one_number(arg(call, name)) == INFINITY ? UINT64_MAX : arg_whole(call, name, UINT64_MAX);
}

size_t
arg_index(const struct call *call, const char *name, uint64_t count)
{
    return whole_between(call, name, 1, (double)count) - 1;
}

static SEXP
of_length(const struct call *call, const char *name, size_t length)
{
    char wanted[WANTED_SIZE];

    if (arg_length(call, name) == length)
        return arg(call, name);
    snprintf(wanted, sizeof wanted, "of length %zu, not %zu", length, arg_length(call, name));
    refuse(name, wanted);
}

/* NaN for an NA of any type. */
static double
number_at(SEXP vector, size_t i)
{
    if (Rf_isReal(vector))
        return REAL(vector)[i];
    return INTEGER(vector)[i] == NA_INTEGER ? NAN : (double)INTEGER(vector)[i];
}

const double *
arg_numbers(const struct call *call, const char *name, size_t length)
{
    SEXP value = of_length(call, name, length);
    double *numbers = SCRATCH(double, length);

    for (size_t i = 0; i < length; i++) {
        numbers[i] = is_numeric(value) || Rf_isLogical(value) ? number_at(value, i) : NAN;
        if (isnan(numbers[i]))
            refuse(name, "numbers, without NA or NaN");
    }
    return numbers;
}

const uint8_t *
arg_bits(const struct call *call, const char *name, size_t length)
{
    SEXP value = of_length(call, name, length);
    uint8_t *bits = SCRATCH(uint8_t, length);

    for (size_t i = 0; i < length; i++) {
        double number = is_numeric(value) || Rf_isLogical(value) ? number_at(value, i) : NAN;
        if (number != 0 && number != 1)
            refuse(name, "all 0 and 1, or TRUE and FALSE");
        bits[i] = number == 1;
    }
    return bits;
}

const char *const *
texts_of(SEXP vector)
{
    const char **texts = SCRATCH(const char *, XLENGTH(vector));

    for (R_xlen_t i = 0; i < XLENGTH(vector); i++) {
        SEXP text = STRING_ELT(vector, i);
        texts[i] = text != NA_STRING ? Rf_translateCharUTF8(text) : NULL;
    }
    return texts;
}

const char *const *
arg_texts(const struct call *call, const char *name, size_t length)
{
    SEXP value = of_length(call, name, length);

    for (size_t i = 0; i < length; i++)
        if (!Rf_isString(value) || STRING_ELT(value, (R_xlen_t)i) == NA_STRING)
            refuse(name, "strings, without NA");
    return length > 0 ? texts_of(value) : NULL;
}
