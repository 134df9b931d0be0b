/* SPDX-License-Identifier: MIT */
/* A fault of the program, explained. */
#ifndef PTRTAG_TRY_CRASH_H
#define PTRTAG_TRY_CRASH_H

#include "agent/messages.h"
#include "program/mappings.h"

#define MOST_FRAMES 16

/* A process as it was at its end. */
struct snapshot {
	struct mappings mappings;
	struct message stack, program;
};

/* A string is NULL if it is not known. */
struct frame {
	uint64_t pc,
		offset; /* the latter from the start of its file's mappings */
	char *file, *function, *source;
	int line;
};

struct crash {
	struct fault fault;
	char *program;
	uint64_t address; /* that it used; 0 if that is not known */

	/* "It faulted at ...", as far as the evidence goes. NULL if there is no more to say. */
	char *explanation;
	const char *
		reading; /* its kind, if the cause is in the pointer's spare bits; else NULL */
	bool is_guess;
	uint64_t pointer; /* that was meant */

	struct frame frames[MOST_FRAMES];
	size_t nr_frames;
};

/* Puts it in the place of @best, which may be NULL, if it tells more. Files are under @root, if that is given. */
void consider_fault(struct crash **best, const struct fault *fault,
		    const struct snapshot *snapshot,
		    const struct ptrtag_facts *host, const char *root);
void free_crash(struct crash *crash);

/* Sets the frames. Without libdw there is one, with no names. */
void find_frames(struct crash *crash, const struct snapshot *snapshot,
		 const struct ptrtag_facts *host, const char *root);
struct frame *add_frame(struct crash *crash, const struct mappings *mappings,
			uint64_t pc);

/* The lowest mapping of the file that @mapping is part of. */
const struct mapping *first_of_file(const struct mappings *mappings,
				    const struct mapping *mapping);

#endif
