/* From the command line to a checked call, and the help that describes it. */
#ifndef COMMON_ARGUMENTS_H
#define COMMON_ARGUMENTS_H

#include "common/cli.h"

/* Sets the call's command. */
cli_status cli_find_command(struct cli_call *call, const char *name);

/* Sets its options and operands. argv[0] is the command's name. */
cli_status cli_parse(struct cli_call *call, int argc, char **argv);

/* Makes "-" standard input, and refuses a bad output before the work rather than after it. */
cli_status cli_check_files(struct cli_call *call);

void cli_print_program_help(const struct cli_program *program);
void cli_print_command_help(const struct cli_program *program, const struct cli_command *command);
void cli_print_manual(const struct cli_program *program);
cli_status cli_print_completion(struct cli_call *call, const char *shell);

/* The context's guard of files, whose user is the call. */
int cli_guard_file(void *call, const char *path, int writes);

#endif
