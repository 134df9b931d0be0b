/* SPDX-License-Identifier: MIT */
/*
 * What the command and its agent say to each other. The agent runs a program:
 * in a guest, or in a child on this machine. It is compiled alone for each
 * guest's architecture, so it uses nothing but libc.
 */
#ifndef PTRTAG_TRY_AGENT_MESSAGES_H
#define PTRTAG_TRY_AGENT_MESSAGES_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum message_type {
	/* To the agent. The first three describe the job, and come once. */
	SET_ARGUMENT,
	SET_VARIABLE,
	SET_DIRECTORY,
	START_RUN, /* struct settings */
	GIVE_INPUT, /* only when it is wanted; empty at the end */
	STOP_RUN,

	/* From the agent. */
	IS_READY,
	WANTS_INPUT,
	HAS_OUTPUT,
	HAS_ERRORS,
	HAS_MAPS, /* of the process that the next message is about */
	HAS_STACK, /* its bytes, from the stack pointer up */
	HAS_PROGRAM, /* its path */
	HAS_FAULTED, /* struct fault */
	IS_EXITING,
	HAS_FAILED, /* why the agent could not run it */
	HAS_ENDED, /* struct ending */
	IS_IDLE, /* all of the run has been sent */
};

/* How the tagged heap says that it was given back a changed pointer: as the code of SIGABRT. */
#define CHANGED_TAG_CODE 0x7a6

#define MAX_MESSAGE_BYTES (16 << 20)
#define INPUT_CHUNK 4096 /* so that a pipe takes it whole */
#define MAX_GROUPS 256
#define NR_DWARF_REGISTERS 32

/* The names by which a guest finds the shared trees, and a program the heap for Android. */
#define MACHINE_SHARE "machine"
#define ROOT_SHARE "root"
#define TAGGED_HEAP "/.ptrtag-tagged-heap.so"

/* These structs have only 64-bit numbers, which are sent little-endian. */
struct settings {
	uint64_t is_traced;
	uint64_t window_bits,
		address_bits; /* mappings go high if these differ */
	uint64_t refuses_brk;
	uint64_t terminals; /* a bit for each standard stream that is one */
	uint64_t rows, columns;
	uint64_t joins_errors; /* to the output, as both go to one place */

	/* Only for a guest. */
	uint64_t has_root, has_tagged_heap;
	uint64_t uid, gid, umask, seconds, random[4];
	uint64_t nr_groups, groups[MAX_GROUPS];
};

struct fault {
	uint64_t signal, code, address;
	uint64_t is_fatal; /* or else a handler took it, and the process failed later */
	uint64_t is_command; /* rather than a process that it started */
	uint64_t pc, sp, link; /* the last is ppc64's alone */
	uint64_t nr_registers, registers[NR_DWARF_REGISTERS];
};

struct ending {
	uint64_t status; /* as wait() gives it */
	uint64_t exec_errno;
	uint64_t nr_moved, nr_asked_low, nr_refused_brk;
	uint64_t nr_processes, nr_crashes, nr_tagging;
};

struct message {
	enum message_type type;
	size_t size;
	char *bytes; /* with a NUL after them; to be freed */
};

bool write_all(int fd, const void *bytes, size_t size);

/* Each of these blocks, and is false if the other side is gone. */
bool send_bytes(int fd, enum message_type type, const void *bytes, size_t size);
bool send_text(int fd, enum message_type type, const char *text);
bool send_numbers(int fd, enum message_type type, const void *numbers,
		  size_t size);
bool receive(int fd, struct message *message);

/* False if @message has another size. */
bool take_numbers(const struct message *message, void *numbers, size_t size);

#endif
