// SPDX-License-Identifier: MIT
#ifdef __linux__
#include <sys/auxv.h>
#endif

#include "environment.h"
#include "util.h"

extern char **environ;

bool ptrtag_libc_has_started;

/* 101 is the earliest that is not reserved, so a program's constructors come later. */
__attribute__((constructor(101))) static void note_that_libc_has_started(void)
{
	ptrtag_libc_has_started = true;
}

const char *ptrtag_variable(const char *name)
{
	const char *value = NULL;

	for (char **each = environ; each && *each && !value; each++)
		value = text_after(*each, name);
	return value;
}

const char *ptrtag_secure_variable(const char *name)
{
#ifdef __linux__
	const char *value = ptrtag_variable(name);

	return value && !getauxval(AT_SECURE) ? value : NULL;
#else
	(void)name;
	return NULL;
#endif
}
