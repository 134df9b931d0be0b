// SPDX-License-Identifier: MIT
/* Runs prepare/, which this program carries with the agent's source, so it needs no checkout. */
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "agent/messages.h"
#include "common/embed.h"
#include "common/print.h"
#include "guest.h"

EMBED(kit, "guest-kit.tar");

static char script[] =
	"kit=$(mktemp -d) && trap 'rm -rf \"$kit\"' EXIT && tar -xC \"$kit\" &&"
	" bash \"$kit/user/try/prepare/prepare\" \"$@\" </dev/null";

static _Noreturn void become_script(const struct guest *guest,
				    const char *own_kernel, int output)
{
	int kit = memfd_create("kit", 0);

	if (!write_all(kit, kit_start, (size_t)(kit_end - kit_start)) ||
	    lseek(kit, 0, SEEK_SET) || dup2(kit, STDIN_FILENO) < 0 ||
	    dup2(output, STDOUT_FILENO) < 0)
		die("cannot prepare the guest: %s", strerror(errno));
	execlp("bash", "bash", "-c", script, "ptrtag", guest->kernel,
	       guest->arch->qemu, own_kernel, NULL);
	die("preparing a guest needs bash: %s", strerror(errno));
}

static char *read_line(FILE *file)
{
	char *line = NULL;
	size_t room = 0;
	ssize_t length = getline(&line, &room, file);

	if (length > 0) {
		line[length - 1] = '\0';
		return line;
	}
	free(line);
	return NULL;
}

struct guest_parts prepare_guest(const struct guest *guest,
				 const char *own_kernel)
{
	struct guest_parts parts;
	int ends[2], status = -1;
	FILE *paths;
	pid_t child;

	if (pipe2(ends, O_CLOEXEC) || (child = fork()) < 0)
		die("cannot prepare the guest: %s", strerror(errno));
	if (!child)
		become_script(guest, own_kernel, ends[1]);
	close(ends[1]);
	paths = or_out_of_memory(fdopen(ends[0], "r"));
	parts.kernel = read_line(paths);
	parts.agent = read_line(paths);
	parts.qemu = read_line(paths);
	fclose(paths);
	waitpid(child, &status, 0);
	if (status || !parts.qemu)
		die("the guest %s could not be prepared", guest->name);
	return parts;
}

void free_guest_parts(struct guest_parts *parts)
{
	free(parts->kernel);
	free(parts->agent);
	free(parts->qemu);
}
