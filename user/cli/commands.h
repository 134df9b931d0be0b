/* SPDX-License-Identifier: MIT */
/* The commands, each in a file of its name. */
#ifndef PTRTAG_CLI_COMMANDS_H
#define PTRTAG_CLI_COMMANDS_H

#include "common/command.h"

extern const struct command probe_command, choose_command, bench_command,
	inspect_command, ps_command, trace_command, survey_command,
	hosts_command, check_command, explain_command, try_command;

#endif
