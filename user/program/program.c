// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "program.h"

const char *mark_name(enum mark mark)
{
#define MARK_NAME(id, name) name,
	static const char *const names[] = { EACH_MARK(MARK_NAME) };

	return names[mark];
}

enum reading load_program(const char *path, struct program *program,
			  struct error *error)
{
	enum reading reading;
	struct stat status;
	int fd;

	/* Opening a device can have effects, and opening a pipe can block. */
	if (!stat(path, &status) && !S_ISREG(status.st_mode)) {
		set_error(error, "not a regular file");
		return READ_OTHER;
	}
	fd = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
	if (fd < 0) {
		set_error(error, "%s", strerror(errno));
		return READ_FAILED;
	}
	reading = read_program(fd, program, error);
	close(fd);
	return reading;
}

uint64_t declared_layout(const struct program *program,
			 const struct declaration *declaration)
{
	if (ptrtag_misfit_(declaration->fixed, &declaration->needs,
			   program->abi.word_bits))
		return 0;
	return ptrtag_geometry_(declaration->fixed, &declaration->needs,
				program->abi.word_bits)
		.id;
}

void apply_given_needs(struct program *program, const struct given_needs *given)
{
	if (!program->nr_declarations)
		program->declarations[program->nr_declarations++] =
			(struct declaration){ .kinds = PTRTAG_ALL_KINDS };
	for (size_t i = 0; i < program->nr_declarations; i++)
		for_each_need(id)
			if (given->mask >> id & 1)
				set_need(&program->declarations[i].needs, id,
					 need_value(&given->needs, id));
}
