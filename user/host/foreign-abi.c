// SPDX-License-Identifier: MIT
#include <sched.h>
#include <signal.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "foreign-abi.h"
#include "lib/detect/os.h"

#ifdef __x86_64__

#define X32_GETPID (0x40000000 | 39)
#define IA32_GETPID 20

static enum ptrtag_state call_x32(void)
{
	long long result = X32_GETPID;

	__asm__ volatile("syscall" : "+a"(result) : : "rcx", "r11", "memory");
	if (result == getpid())
		return PTRTAG_AVAILABLE;
	/* Under a filter, ENOSYS need not be the kernel's own answer. */
	if (result == -ENOSYS && prctl(PR_GET_SECCOMP) == 0)
		return PTRTAG_DISABLED;
	return PTRTAG_UNKNOWN;
}

/* The child shares our memory, as copying it would take longer than the rest. */
static volatile struct {
	bool has_tried_x32, has_tried_ia32;
	enum ptrtag_state x32, ia32;
} attempts;

/* A kernel without ia32 has no gate for this interrupt. */
static void on_missing_gate(int signal_number)
{
	(void)signal_number;
	attempts.ia32 = PTRTAG_DISABLED;
	_exit(0);
}

static enum ptrtag_state call_ia32(void)
{
	int result = IA32_GETPID;

	signal(SIGSEGV, on_missing_gate);
	/* qemu-user takes this for 64-bit writev, so pass it a bad fd. */
	__asm__ volatile("int $0x80"
			 : "+a"(result)
			 : "D"(-1)
			 : "r8", "r9", "r10", "r11", "memory");
	return result == getpid() ? PTRTAG_AVAILABLE : PTRTAG_UNKNOWN;
}

static int make_attempts(void *unused)
{
	const struct rlimit no_core = { 0 };
	sigset_t none;

	setrlimit(RLIMIT_CORE, &no_core);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	(void)unused;
	if (!attempts.has_tried_x32) {
		attempts.has_tried_x32 = true;
		attempts.x32 = call_x32();
	}
	attempts.has_tried_ia32 = true;
	attempts.ia32 = call_ia32();
	return 0;
}

/* It sends no signal when it ends, so what we do about SIGCHLD does not matter. */
static void run_child(void)
{
	static _Alignas(16) char stack[1 << 16];
	pid_t child = clone(make_attempts, stack + sizeof(stack),
			    CLONE_VM | CLONE_VFORK, NULL);

	if (child > 0)
		TEMP_FAILURE_RETRY(waitpid(child, NULL, __WCLONE));
}

static void try_in_children(struct sourced_facts *found)
{
	long dumpable = prctl(PR_GET_DUMPABLE);

	/* A piped core_pattern ignores RLIMIT_CORE, but not this flag. */
	prctl(PR_SET_DUMPABLE, 0L);
	memset((void *)&attempts, 0, sizeof(attempts));
	run_child();
	/* A filter killed the first child. */
	if (!attempts.has_tried_ia32)
		run_child();
	prctl(PR_SET_DUMPABLE, dumpable);
	LEARN(found, x32, attempts.x32, "system call");
	LEARN(found, ia32, attempts.ia32, "system call");
}

#else

static void try_in_children(struct sourced_facts *found)
{
	(void)found;
}

#endif

void try_foreign_abis(struct sourced_facts *found)
{
	char on[4];

	try_in_children(found);
	/* Debian's boot switch, for when the call was blocked or impossible. */
	if (found->facts.x32 == PTRTAG_UNKNOWN &&
	    !ptrtag_os_read_line("/sys/module/syscall/parameters/x32", on,
				 sizeof(on)))
		LEARN(found, x32,
		      strcmp(on, "Y") ? PTRTAG_DISABLED : PTRTAG_AVAILABLE,
		      "boot parameter");
}
