#include "commands.h"

/* In the order of --help. */
static const struct cli_command *const commands[] = {
    &command_analyze,
    &command_components,
    &command_screen,
    &command_reprogram,
    &command_attractors,
    &command_trap_spaces,
    &command_succession,
    /* Paths. */
    &command_reach,
    &command_trajectory,
    &command_cycle_order,
    /* Explaining a behaviour. */
    &command_operational,
    &command_map,
    &command_decision,
    &command_reveal,
    &command_successor,
    &command_export,
    /* Weights and time. */
    &command_course,
    &command_activity,
    &command_times,
    &command_distribution,
    &command_response,
    &command_sensitivity,
    &command_fundamental,
    &command_matrix,
    /* Model files. */
    &command_info,
    &command_convert,
    NULL,
};

static const struct cli_program program = {
    .name = "asyncbool",
    .summary = "The exact long-run behaviour of a Boolean network whose variables update one at "
               "a time.",
    .commands = commands,
};

int
main(int argc, char **argv)
{
    return cli_main(&program, argc, argv);
}
