/* The one guard of the files that a command reads and writes, named by the user or not. */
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

struct cli_file {
    struct place place;
    const char *path; /* NULL for standard output */
    bool written;
    struct cli_file *next;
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
check_pair(struct cli_call *call, const struct cli_file *old, const struct cli_file *new)
{
    if (!is_same(&old->place, &new->place) || old->written == new->written)
        return CLI_STATUS(OK);
    const struct cli_file *input = old->written ? new : old, *output = old->written ? old : new;
    if (output->path == NULL)
        return cli_fail(call, "standard output goes to %s, which is an input", input->path);
    return cli_fail(call, "the output would overwrite %s, which is an input", input->path);
}

/* Fails if the file is both read and written. */
static cli_status
record(struct cli_call *call, struct cli_file file)
{
    for (const struct cli_file *old = call->files; old != NULL; old = old->next)
        CLI_TRY(check_pair(call, old, &file));
    if (file.path != NULL) {
        size_t size = strlen(file.path) + 1;
        file.path = memcpy(cli_alloc(call, size, 1), file.path, size);
        file.place.name = file.path + size - 1 - strlen(file.place.name);
    }
    file.next = call->files;
    call->files = cli_alloc(call, 1, sizeof file);
    *call->files = file;
    return CLI_STATUS(OK);
}

/* A file that cannot be read is for its reader to report. */
static cli_status
record_input(struct cli_call *call, const char *path)
{
    struct cli_file file = {.place.name = "", .path = path};

    return stat(path, &file.place.info) == 0 ? record(call, file) : CLI_STATUS(OK);
}

static cli_status
record_output(struct cli_call *call, const char *path)
{
    struct cli_file file = {.path = path, .written = true};
    int error = find_place(path, &file.place);

    if (error != 0)
        return cli_fail(call, "cannot write %s: %s", path, strerror(error));
    return record(call, file);
}

cli_status
cli_check_output(struct cli_call *call, const char *path)
{
    CLI_TRY(record_output(call, path));

    const struct cli_file *new = call->files;
    for (const struct cli_file *old = new->next; old != NULL; old = old->next)
        if (is_same(&old->place, &new->place) && old->path != NULL)
            return cli_fail(call, "%s is named for two outputs", path);
    return CLI_STATUS(OK);
}

int
cli_guard_file(void *call, const char *path, int writes)
{
    return (writes ? record_output : record_input)(call, path) != CLI_STATUS(OK);
}

static cli_status
record_inputs(struct cli_call *call)
{
    static char standard_input[] = "/dev/stdin";

    for (size_t i = 0; i < call->input_count; i++) {
        if (cli_is_dash(call->operands[i]))
            call->operands[i] = standard_input;
        CLI_TRY(record_input(call, call->operands[i]));
    }
    for (struct cli_given *given = call->given; given->option != NULL; given++) {
        if (given->option->kind != CLI_PATH)
            continue;
        if (cli_is_dash(given->text))
            given->text = standard_input;
        CLI_TRY(record_input(call, given->text));
    }
    return CLI_STATUS(OK);
}

cli_status
cli_check_files(struct cli_call *call)
{
    struct cli_file standard_output = {.place.name = "", .written = true};
    const struct cli_option *printed = cli_has(call, &cli_json)  ? &cli_json
                                       : cli_has(call, &cli_csv) ? &cli_csv
                                                                 : NULL;

    if (fstat(STDOUT_FILENO, &standard_output.place.info) == 0)
        CLI_TRY(record(call, standard_output));
    CLI_TRY(record_inputs(call));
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
