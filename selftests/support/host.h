/* SPDX-License-Identifier: GPL-2.0 */
/* What is known about the host under test, apart from experiments. */
#ifndef SELFTESTS_HOST_H
#define SELFTESTS_HOST_H

#include <stdbool.h>

#define MODULE_DIRECTORY "/sys/kernel/ptrtag"

/* A guest's column of vm/expected.txt; NULL on any other host. */
const char *expected(const char *fact);

/* Aborts if the guest says that it loaded the module, and it is not there. */
bool module_is_loaded(void);

/* The file's whole content, line feed included; "" if it cannot be read. */
const char *module_file(const char *fact);

/* The same without the line feed. */
const char *module_says(const char *fact);

/* Whether this is a 32-bit program on a 64-bit kernel. */
bool is_compat_program(void);

bool state_is_usable(const char *state);

/* Loads NAME.ko from $PTRTAG_TEST_MODULES; returns 0 or an errno. */
int load_module(const char *name);
int unload_module(const char *name);

#endif
