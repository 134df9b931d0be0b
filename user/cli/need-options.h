/* SPDX-License-Identifier: MIT */
/* The NEEDS options. */
#ifndef PTRTAG_CLI_NEED_OPTIONS_H
#define PTRTAG_CLI_NEED_OPTIONS_H

#include "commands.h"
#include "program/program.h"

/* Takes a need's option, with optarg. It exits on a bad value. */
void take_need(struct given_needs *given, int option);

#endif
