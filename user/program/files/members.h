/* SPDX-License-Identifier: MIT */
/* Visiting what an archive held. */
#ifndef PTRTAG_PROGRAM_FILES_MEMBERS_H
#define PTRTAG_PROGRAM_FILES_MEMBERS_H

#include "archive.h"

/* @system has the libraries that the archive lacks. */
void visit_members(const char *name, const struct members *members,
		   struct tree *system, const struct program_visitor *visitor);

#endif
