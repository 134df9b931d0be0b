/* SPDX-License-Identifier: MIT */
/* The NEEDS options. */
#ifndef PTRTAG_CLI_NEED_OPTIONS_H
#define PTRTAG_CLI_NEED_OPTIONS_H

#include "commands.h"
#include "program/program.h"

/* A need's option is FIRST_LONG_OPTION plus its id. */
#define FIRST_OPTION_AFTER_NEEDS (FIRST_LONG_OPTION + NR_NEEDS)

/* A table of every need's option, and then @own. */
const struct option *with_need_options(const struct option *own);

/* The same with the promises alone. */
const struct option *with_promise_options(const struct option *own);

/* Takes one of those options, with optarg. It exits on a bad value. */
void take_need(struct given_needs *given, int option);

void print_needs_help(void);
void print_promises_help(void);

#endif
