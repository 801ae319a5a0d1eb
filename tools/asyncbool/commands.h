/* Each command is defined in the file of its name, and listed in main.c. */
#ifndef ASYNCBOOL_COMMANDS_H
#define ASYNCBOOL_COMMANDS_H

#include "common/cli.h"

extern const struct cli_command command_analyze;
extern const struct cli_command command_attractors;
extern const struct cli_command command_trap_spaces;
extern const struct cli_command command_succession;
extern const struct cli_command command_reach;
extern const struct cli_command command_trajectory;
extern const struct cli_command command_cycle_order;
extern const struct cli_command command_components;
extern const struct cli_command command_screen;
extern const struct cli_command command_reprogram;
extern const struct cli_command command_convert;
extern const struct cli_command command_info;
extern const struct cli_command command_decision;
extern const struct cli_command command_export;
extern const struct cli_command command_map;
extern const struct cli_command command_operational;
extern const struct cli_command command_reveal;
extern const struct cli_command command_successor;
extern const struct cli_command command_course;
extern const struct cli_command command_response;
extern const struct cli_command command_times;
extern const struct cli_command command_distribution;
extern const struct cli_command command_activity;
extern const struct cli_command command_sensitivity;
extern const struct cli_command command_fundamental;
extern const struct cli_command command_matrix;

#endif
