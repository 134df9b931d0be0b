/* SPDX-License-Identifier: MIT */
/* Showing what would fit. */
#ifndef PTRTAG_CLI_ALTERNATIVES_H
#define PTRTAG_CLI_ALTERNATIVES_H

#include <jansson.h>

#include "verdict/advice.h"

void print_alternatives(FILE *out, const struct advice *advice);
json_t *alternatives_to_json(const struct advice *advice);

#endif
