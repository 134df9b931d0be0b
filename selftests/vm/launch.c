// SPDX-License-Identifier: GPL-2.0
/*
 * The launcher of `ptrtag try`, for any guest and with no tracing.
 *   launch boot GUEST QEMU KERNEL INITRD MEMORY   with its console on standard output
 *   launch run GUEST QEMU MODULE ROOT COMMAND...  as root; ROOT may be empty
 * QEMU and KERNEL are what `fetch` prints. GUEST_APPEND adds to the kernel's
 * command line, and GUEST_QEMU to QEMU's.
 */
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "common/print.h"
#include "try/session.h"

static void append(char *words, size_t size, const char *variable)
{
	size_t length = strlen(words);

	snprintf(words + length, size - length, " %s", getenv(variable) ?: "");
}

static int shell_status(int status)
{
	return WIFEXITED(status) ? WEXITSTATUS(status) : 128 + WTERMSIG(status);
}

static int boot(const struct guest *guest, char **words)
{
	const struct guest_parts parts = { .qemu = words[0],
					   .kernel = words[1] };
	struct launch launch = { guest,
				 &parts,
				 strtoul(words[3], NULL, 10),
				 open(words[2], O_RDONLY | O_CLOEXEC),
				 STDOUT_FILENO,
				 .channel = -1 };
	int status = 0;

	waitpid(launch_guest(&launch), &status, 0);
	return shell_status(status);
}

static int run(const struct guest *guest, char **words)
{
	struct run_request request = { own_settings(), .output = STDOUT_FILENO,
				       .errors = STDERR_FILENO };
	struct guest_parts parts = prepare_guest(guest, NULL);
	struct session session;
	struct run result;

	parts.qemu = words[0];
	request.settings.uid = request.settings.gid = 0;
	open_guest_session(&session, guest, &parts, *words[2] ? words[2] : NULL,
			   DEFAULT_MEMORY_MIB, words[1]);
	set_command(&session, words + 3, environ);
	run_command_once(&session, &request, &result);
	close_session(&session);
	if (result.ending.exec_errno)
		die("cannot run %s in %s: %s", words[3], guest->name,
		    strerror((int)result.ending.exec_errno));
	return shell_status((int)result.ending.status);
}

int main(int argc, char **argv)
{
	struct guest guest;

	if (argc < 7)
		die("usage: see the top of launch.c");
	guest = find_guest(argv[2]);
	append(guest.command_line, sizeof(guest.command_line), "GUEST_APPEND");
	append(guest.qemu_arguments, sizeof(guest.qemu_arguments),
	       "GUEST_QEMU");
	return (strcmp(argv[1], "boot") ? run : boot)(&guest, argv + 3);
}
