/* SPDX-License-Identifier: MIT */
/* Parsing the objects that a reader is about to meet, on every core. */
#ifndef PTRTAG_HOST_READ_AHEAD_H
#define PTRTAG_HOST_READ_AHEAD_H

#include "report.h"

#define MOST_READ_AHEAD 2048

/* Parses objects[i].text, for each i below @n. */
void parse_objects(struct parsed_object *objects, size_t n);

#endif
