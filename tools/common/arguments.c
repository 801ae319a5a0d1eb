#include "common/arguments.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    FIRST_OPTION = 256, /* getopt_long() returns this plus the option's position */
    TYPED_LENGTH = 40,
    NOT_CLOSE = 3
};

/* The known word that is closest to a mistyped one. */
struct guess {
    const char *typed, *best;
    size_t distance;
};

/* Slips of the hand: letters that differ once the shared start and end are set aside. */
static void
consider(struct guess *guess, const char *word)
{
    const char *typed = guess->typed;
    size_t typed_end = strcspn(typed, "="), word_end = strlen(word), start = 0;

    while (start < typed_end && tolower((unsigned char)typed[start]) == word[start])
        start++;
    bool is_prefix = start > 1 && (start == typed_end || start == word_end);
    while (typed_end > start && word_end > start && typed[typed_end - 1] == word[word_end - 1]) {
        typed_end--;
        word_end--;
    }
    size_t distance = (typed_end > word_end ? typed_end : word_end) - start;
    if (is_prefix && distance > 2)
        distance = 2;
    if (distance < guess->distance && distance < strlen(word))
        *guess = (struct guess){typed, word, distance};
}

static cli_status
refuse_word(struct cli_call *call, const char *what, const char *dashes, const struct guess *guess)
{
    int length = (int)strcspn(guess->typed, "=");

    if (length > TYPED_LENGTH)
        length = TYPED_LENGTH;
    if (guess->best == NULL)
        return cli_misuse(call, "unknown %s '%s%.*s'", what, dashes, length, guess->typed);
    return cli_misuse(call, "unknown %s '%s%.*s'; did you mean '%s%s'?", what, dashes, length,
                      guess->typed, dashes, guess->best);
}

cli_status
cli_find_command(struct cli_call *call, const char *name)
{
    struct guess guess = {name, NULL, NOT_CLOSE};

    if (name[0] == '-')
        return cli_misuse(call, "the command comes before options such as '%s'", name);
    if (strpbrk(name, "./") != NULL)
        return cli_misuse(call, "a command, such as '%s', comes before the file '%s'",
                          call->program->commands[0]->name, name);
    for (const struct cli_command *const *each = call->program->commands; *each != NULL; each++) {
        if (strcmp(name, (*each)->name) == 0) {
            call->command = *each;
            return CLI_STATUS(OK);
        }
        consider(&guess, (*each)->name);
    }
    return refuse_word(call, "command", "", &guess);
}

static bool
parse_count(const char *text, uint64_t *count)
{
    char *end;

    errno = 0;
    *count = strtoull(text, &end, 10);
    return isdigit((unsigned char)text[0]) && *end == '\0' && errno == 0;
}

static bool
parse_number(const char *text, double *number, char **end)
{
    *number = strtod(text, end);
    return *end != text && isfinite(*number) && *number >= 0;
}

static bool
parse_size(const char *text, uint64_t *bytes)
{
    static const char units[] = "KMGT";
    double number;
    char *end;

    if (!parse_number(text, &number, &end))
        return false;
    end += *end == ' ';
    const char *unit = *end != '\0' ? strchr(units, toupper((unsigned char)*end)) : NULL;
    if (unit != NULL) {
        number *= (double)(UINT64_C(1024) << 10 * (unit - units));
        end += 1 + (end[1] == 'i');
    }
    end += *end == 'B' || *end == 'b';
    if (*end != '\0' || number < 1 || number >= 0x1p64)
        return false;
    *bytes = (uint64_t)number;
    return true;
}

static bool
parse_choice(const char *text, const char *choices, uint64_t *position)
{
    for (*position = 0; *choices != '\0'; ++*position) {
        size_t length = strcspn(choices, "|");
        if (strlen(text) == length && strncasecmp(text, choices, length) == 0)
            return true;
        choices += length + (choices[length] == '|');
    }
    return false;
}

/* NULL, or what the value should have been. */
static const char *
parse_value(struct cli_given *given)
{
    const char *text = given->text;
    char *end;

    switch (given->option->kind) {
    case CLI_CHOICE:
        return parse_choice(text, given->option->value, &given->count) ? NULL
                                                                       : given->option->value;
    case CLI_COUNT:
        return parse_count(text, &given->count) ? NULL : "a whole number from 0";
    case CLI_NUMBER:
        return parse_number(text, &given->number, &end) && *end == '\0' ? NULL : "a number from 0";
    case CLI_SIZE:
        return parse_size(text, &given->count) ? NULL : "a size such as 512M or 4G";
    default:
        return NULL;
    }
}

static cli_status
record(struct cli_call *call, const struct cli_option *option, const char *text)
{
    struct cli_given given = {.option = option, .text = text};

    if (option->kind != CLI_FLAG && !option->repeatable && cli_has(call, option))
        return cli_misuse(call, "--%s is given twice", option->name);
    const char *expected = parse_value(&given);
    if (expected != NULL)
        return cli_misuse(call, "--%s takes %s, not '%s'", option->name, expected, text);
    call->given[call->given_count++] = given;
    return CLI_STATUS(OK);
}

/* A command's own options and the common ones, also in the forms that getopt_long() takes. */
struct option_set {
    const struct cli_option **all;
    struct option *longs;
    char *letters;
    size_t count;
};

static size_t
count_options(const struct cli_option *const *list)
{
    size_t count = 0;

    while (list != NULL && list[count] != NULL)
        count++;
    return count;
}

static struct option_set
gather_options(struct cli_call *call)
{
    size_t own = count_options(call->command->options);
    struct option_set set = {.count = own + count_options(cli_common_options)};

    set.all = cli_alloc(call, set.count, sizeof *set.all);
    set.longs = cli_alloc(call, set.count + 1, sizeof *set.longs);
    set.letters = cli_alloc(call, set.count + 2, 2);
    /* Hand operands over in order, and tell a missing value from an unknown option. */
    char *letter = stpcpy(set.letters, "-:");
    for (size_t i = 0; i < set.count; i++) {
        const struct cli_option *option =
            i < own ? call->command->options[i] : cli_common_options[i - own];
        bool valued = option->kind != CLI_FLAG;
        set.all[i] = option;
        set.longs[i] = (struct option){option->name, valued ? required_argument : no_argument, NULL,
                                       FIRST_OPTION + (int)i};
        if (option->letter != 0)
            *letter++ = option->letter;
        if (option->letter != 0 && valued)
            *letter++ = ':';
    }
    return set;
}

static const struct cli_option *
option_of(const struct option_set *set, int code)
{
    for (size_t i = 0; i < set->count && code != 0; i++)
        if (code == set->longs[i].val || code == set->all[i]->letter)
            return set->all[i];
    return NULL;
}

static cli_status
refuse_option(struct cli_call *call, const struct option_set *set, const char *argument)
{
    const struct cli_option *option = option_of(set, optopt);

    if (option != NULL && option->kind == CLI_FLAG)
        return cli_misuse(call, "--%s takes no value", option->name);
    if (option != NULL)
        return cli_misuse(call, "--%s needs a value: %s", option->name, option->value);

    struct guess guess = {argument + strspn(argument, "-"), NULL, NOT_CLOSE};
    for (size_t i = 0; i < set->count; i++)
        consider(&guess, set->all[i]->name);
    if (optopt != 0 && guess.best != NULL)
        return cli_misuse(call, "unknown option '%s'; did you mean '--%s'?", argument, guess.best);
    return refuse_word(call, "option", optopt != 0 ? "-" : "--", &guess);
}

static cli_status
check_operands(struct cli_call *call)
{
    const char *word = call->command->operands != NULL ? call->command->operands : "";
    char **operand = call->operands;

    while (*word != '\0') {
        size_t length = strcspn(word, " ");
        bool is_optional = *word == '[', is_last = word[length] == '\0';
        if (*operand == NULL && !is_optional)
            return cli_misuse(call, "%.*s is missing", (int)length, word);
        if (*operand != NULL && (!is_optional || is_last || operand[1] != NULL)) {
            call->input_count += !(is_optional && is_last);
            operand++;
        }
        word += length + (word[length] == ' ');
    }
    if (*operand == NULL)
        return CLI_STATUS(OK);
    return cli_misuse(call, "unexpected argument '%s'%s", *operand,
                      strchr(*operand, '=') != NULL
                          ? "; join an option's values with commas, and no spaces"
                          : "");
}

static cli_status
check_options(struct cli_call *call, const struct option_set *set)
{
    for (size_t i = 0; i < set->count; i++)
        if (set->all[i]->required && !cli_has(call, set->all[i]))
            return cli_misuse(call, "--%s %s is missing", set->all[i]->name, set->all[i]->value);
    if (cli_has(call, &cli_json) && cli_has(call, &cli_csv))
        return cli_misuse(call, "choose one of --json and --csv");
    if (cli_has(call, &cli_table) && !cli_has(call, &cli_csv))
        return cli_misuse(call, "--table needs --csv");
    return cli_check_files(call);
}

cli_status
cli_parse(struct cli_call *call, int argc, char **argv)
{
    struct option_set set = gather_options(call);
    size_t letters = 0;

    for (int i = 0; i < argc; i++)
        letters += strlen(argv[i]); /* -qh holds two options */
    call->given = cli_alloc(call, letters + 1, sizeof *call->given);
    call->operands = cli_alloc(call, (size_t)argc, sizeof *call->operands);

    char **operand = call->operands;
    for (int at = optind, code; (code = getopt_long(argc, argv, set.letters, set.longs, NULL)) >= 0;
         at = optind) {
        const struct cli_option *option = option_of(&set, code);
        if (code == 1)
            *operand++ = optarg;
        else
            CLI_TRY(option != NULL ? record(call, option, optarg)
                                   : refuse_option(call, &set, argv[at]));
    }
    while (optind < argc)
        *operand++ = argv[optind++];
    if (cli_has(call, &cli_help))
        return CLI_STATUS(OK);
    CLI_TRY(check_operands(call));
    return check_options(call, &set);
}
