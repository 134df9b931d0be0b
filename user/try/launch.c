// SPDX-License-Identifier: MIT
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "agent/messages.h"
#include "common/print.h"
#include "guest.h"

#define MOST_WORDS 256
#define CANNOT_RUN 127
/* Self-tests of ciphers would take most of the boot. */
#define COMMAND_LINE "loglevel=1 panic=-1 oops=panic cryptomgr.notests"
/* The small firmware, as SLOF takes many seconds; and no fixes for speculation, which emulation lacks. */
#define PSERIES \
	",x-vof=on,cap-cfpc=broken,cap-sbbc=broken,cap-ibs=broken,cap-ccf-assist=off"

/* It is built in the child, which frees nothing. */
struct command_line {
	char *words[MOST_WORDS + 1];
	size_t count;
};

#define ADD(line, option, ...) add(line, option, format_or_die(__VA_ARGS__))

static void add(struct command_line *line, const char *option, char *value)
{
	if (option)
		line->words[line->count++] = (char *)option;
	line->words[line->count++] = value;
}

static void add_words(struct command_line *line, const char *words)
{
	char *rest = copy_or_die(words), *word;

	while ((word = strsep(&rest, " ")))
		if (*word)
			add(line, NULL, word);
}

/* Within an option's value, QEMU reads two commas as one. */
static char *escaped(const char *path)
{
	char *text = allocate_or_die(2 * strlen(path) + 1), *end = text;

	do {
		if (*path == ',')
			*end++ = ',';
		*end++ = *path;
	} while (*path++);
	return text;
}

/* QEMU itself refuses every change, whatever the guest asks. */
static void add_share(struct command_line *line, const struct guest *guest,
		      const char *name, const char *path)
{
	ADD(line, "-fsdev",
	    "local,id=%s,path=%s,security_model=none,readonly=on,multidevs=remap",
	    name, escaped(path));
	ADD(line, "-device", "virtio-9p-%s,fsdev=%s,mount_tag=%s",
	    guest->arch->bus, name, name);
}

static void add_agents_devices(struct command_line *line,
			       const struct launch *launch)
{
	ADD(line, "-chardev", "socket,id=channel,fd=%d", dup(launch->channel));
	ADD(line, "-device", "virtio-serial-%s,max_ports=2",
	    launch->guest->arch->bus);
	ADD(line, "-device", "virtserialport,chardev=channel");
	add_share(line, launch->guest, MACHINE_SHARE, "/");
	if (launch->root)
		add_share(line, launch->guest, ROOT_SHARE, launch->root);
}

static void add_machine(struct command_line *line, const struct launch *launch)
{
	const struct guest *guest = launch->guest;
	const char *tree = launch->parts->qemu;

	ADD(line, NULL, "%s%s%s", tree, *tree ? "/usr/bin/" : "",
	    guest->arch->qemu);
	if (*tree) {
		ADD(line, "-L", "%s/usr/share/qemu", tree);
		ADD(line, "-L", "%s/usr/share/seabios", tree);
	}
	/* Debian's LoongArch kernel is an EFI program. */
	if (strstr(guest->kernel, "sid/loong64/"))
		ADD(line, "-bios",
		    "%s/usr/share/qemu-efi-loongarch64/QEMU_EFI.fd", tree);
	/* With a thread for each x86 CPU, QEMU can run an int3 that the kernel has patched away. */
	ADD(line, "-accel", "tcg%s",
	    strcmp(guest->arch->name, "amd64") ? "" : ",thread=single");
	ADD(line, "-M", "%s%s", guest->machine,
	    strcmp(guest->machine, "pseries") ? "" : PSERIES);
	ADD(line, "-cpu", "%s", guest->cpu);
	ADD(line, "-m", "%lu", launch->memory_mib);
}

static _Noreturn void become_qemu(const struct launch *launch, pid_t parent)
{
	const struct guest *guest = launch->guest;
	struct command_line line = { .count = 0 };

	if (prctl(PR_SET_PDEATHSIG, SIGKILL) || getppid() != parent ||
	    dup2(open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO) < 0 ||
	    dup2(launch->console, STDOUT_FILENO) < 0 ||
	    dup2(launch->console, STDERR_FILENO) < 0)
		_exit(CANNOT_RUN);
	add_machine(&line, launch);
	add_words(
		&line,
		"-nic none -nodefaults -no-user-config -display none -serial stdio -no-reboot");
	ADD(&line, "-kernel", "%s/kernel", launch->parts->kernel);
	ADD(&line, "-initrd", "/proc/self/fd/%d", dup(launch->initrd));
	ADD(&line, "-append", "console=%s " COMMAND_LINE "%s",
	    guest->arch->console, guest->command_line);
	if (launch->channel >= 0)
		add_agents_devices(&line, launch);
	add_words(&line, guest->qemu_arguments);
	execvp(*line.words, line.words);
	warn("cannot run %s: %s", *line.words, strerror(errno));
	_exit(CANNOT_RUN);
}

pid_t launch_guest(const struct launch *launch)
{
	pid_t parent = getpid(), qemu;

	flush_output();
	qemu = fork();
	if (qemu < 0)
		die("cannot start QEMU: %s", strerror(errno));
	if (!qemu)
		become_qemu(launch, parent);
	return qemu;
}
