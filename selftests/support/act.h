/* SPDX-License-Identifier: GPL-2.0 */
/* What helpers/act and the tests that watch it agree on. */
#ifndef SELFTESTS_ACT_H
#define SELFTESTS_ACT_H

#include <signal.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "host.h"
#include "spawn.h"

#define HIGH_ADDRESS (UINT64_C(1) << 50)
#define FLOOD 3000
#define HOSTILE_NAME "\033[2J\"\n\xff"

static inline bool guest_has(const char *fact)
{
	return expected(fact) && state_is_usable(expected(fact));
}

static inline bool guest_maps_high(void)
{
	return strcmp(expected("user_bits_max"),
		      expected("user_bits_default")) != 0;
}

/* Starts a program whose last action is "stop", and waits for that. */
static inline pid_t start_stopped(char *const *argv)
{
	pid_t child = fork();
	int status = 0;

	if (!child) {
		execv(argv[0], argv);
		_exit(127);
	}
	waitpid(child, &status, WUNTRACED);
	return WIFSTOPPED(status) ? child : -1;
}

#define ACT "native/act"
#define START_STOPPED(...) \
	start_stopped((char *[]){ __VA_ARGS__, "stop", NULL })

/* BPF programs are loaded in the test guests only. */
#define NEED(condition, otherwise)               \
	do {                                     \
		if (!(condition))                \
			SKIP(return, otherwise); \
	} while (0)
#define NEED_ANY_GUEST() \
	NEED(expected("arch"), "this host is not one of the test guests")
#define NEED_GUEST(condition, otherwise)    \
	do {                                \
		NEED_ANY_GUEST();           \
		NEED(condition, otherwise); \
	} while (0)

#endif
