/* SPDX-License-Identifier: MIT */
/* Environment variables, read in a way that works before libc has started. */
#ifndef PTRTAG_LIB_ENVIRONMENT_H
#define PTRTAG_LIB_ENVIRONMENT_H

/* @name ends in "=". NULL if it is not set. */
const char *ptrtag_variable(const char *name);

/* The same, but also NULL in a set-uid program. */
const char *ptrtag_secure_variable(const char *name);

#endif
