/* SPDX-License-Identifier: MIT */
/* Running one command, again and again, through an agent. These exit on failure. */
#ifndef PTRTAG_TRY_SESSION_H
#define PTRTAG_TRY_SESSION_H

#include "crash.h"
#include "guest.h"
#include "stayed-low.h"

#define DEFAULT_MEMORY_MIB 2048
/* So much standard input is kept, to give to later runs. */
#define MOST_KEPT_INPUT (1 << 30)

struct session {
	pid_t process; /* QEMU, or the agent itself; 0 until it is opened */
	int channel, console;
	const char *root;
};

/* @root and @module may be NULL. */
void open_guest_session(struct session *session, const struct guest *guest,
			const struct guest_parts *parts, const char *root,
			unsigned long memory_mib, const char *module);
void open_local_session(struct session *session);
void close_session(struct session *session);

/* "The guest stopped @when", after the end of its console. */
_Noreturn void die_of_silence(const struct session *session, const char *when);

/* In the current directory. Both lists end with NULL. */
void set_command(const struct session *session, char *const *arguments,
		 char *const *variables);

/* Those of this process, with no tracing. */
struct settings own_settings(void);

struct run_request {
	struct settings settings;
	const struct ptrtag_facts
		*host; /* to explain a crash by; NULL for no explanation */
	unsigned long timeout; /* in seconds; 0 for none */
	int output, errors; /* where they are shown; -1 for nowhere */
	bool keeps_output;
};

struct run {
	struct ending ending;
	bool timed_out;
	double seconds;
	int kept_output; /* a file in memory; -1 if it was not kept */
	struct crash *crash; /* the one that tells most; or NULL */
	json_t *stayed_low; /* a set of names */
};

/* Each run gets the same standard input. */
void run_command_once(const struct session *session,
		      const struct run_request *request, struct run *run);
void free_run(struct run *run);

#endif
