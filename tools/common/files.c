/* The files that a command reads and writes. */
#include "common/arguments.h"

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

/* A file that exists, or else its folder and its name there. */
struct place {
    struct stat info;
    const char *name;
};

bool
cli_is_dash(const char *path)
{
    return path != NULL && strcmp(path, "-") == 0;
}

/* Returns 0, or an errno value that says why nothing can be written there. */
static int
find_place(const char *path, struct place *place)
{
    char folder[PATH_MAX];
    const char *slash = strrchr(path, '/');

    place->name = "";
    if (stat(path, &place->info) == 0)
        return S_ISDIR(place->info.st_mode) ? EISDIR : access(path, W_OK) == 0 ? 0 : errno;
    place->name = slash != NULL ? slash + 1 : path;
    if (errno != ENOENT || place->name[0] == '\0')
        return errno;
    snprintf(folder, sizeof folder, "%s", path);
    const char *parent = dirname(folder);
    return stat(parent, &place->info) == 0 && access(parent, W_OK) == 0 ? 0 : errno;
}

/* A device or a pipe loses nothing by being named twice. */
static bool
is_same(const struct place *a, const struct place *b)
{
    return a->info.st_dev == b->info.st_dev && a->info.st_ino == b->info.st_ino &&
           strcmp(a->name, b->name) == 0 && (S_ISREG(a->info.st_mode) || a->name[0] != '\0');
}

static cli_status
keep_input(struct cli_call *call, const char *input, const struct place *output)
{
    struct place place = {.name = ""};

    if (stat(input, &place.info) == 0 && is_same(&place, output))
        return cli_fail(call, "the output would overwrite %s, which is an input", input);
    return CLI_STATUS(OK);
}

cli_status
cli_check_output(struct cli_call *call, const char *path)
{
    struct place place = {0}, other = {0};
    int error = find_place(path, &place);

    if (error != 0)
        return cli_fail(call, "cannot write %s: %s", path, strerror(error));
    for (size_t i = 0; i < call->input_count; i++)
        CLI_TRY(keep_input(call, call->operands[i], &place));
    for (const struct cli_given *given = call->given; given->option != NULL; given++) {
        if (given->option->kind == CLI_PATH)
            CLI_TRY(keep_input(call, given->text, &place));
        if (given->option->kind == CLI_OUTPUT && given->text != path && !cli_is_dash(given->text) &&
            find_place(given->text, &other) == 0 && is_same(&place, &other))
            return cli_fail(call, "%s is named for two outputs", path);
    }
    return CLI_STATUS(OK);
}

cli_status
cli_check_files(struct cli_call *call)
{
    static char standard_input[] = "/dev/stdin";
    const struct cli_option *printed = cli_has(call, &cli_json)  ? &cli_json
                                       : cli_has(call, &cli_csv) ? &cli_csv
                                                                 : NULL;

    for (size_t i = 0; i < call->input_count; i++)
        if (cli_is_dash(call->operands[i]))
            call->operands[i] = standard_input;
    for (struct cli_given *given = call->given; given->option != NULL; given++)
        if (given->option->kind == CLI_PATH && cli_is_dash(given->text))
            given->text = standard_input;
    for (const struct cli_given *given = call->given; given->option != NULL; given++) {
        if (given->option->kind != CLI_OUTPUT)
            continue;
        if (!cli_is_dash(given->text))
            CLI_TRY(cli_check_output(call, given->text));
        else if (printed != NULL)
            return cli_misuse(call, "--%s and --%s cannot both have standard output",
                              given->option->name, printed->name);
        else
            printed = given->option;
    }
    return CLI_STATUS(OK);
}
