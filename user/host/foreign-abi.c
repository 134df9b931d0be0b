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

typedef enum ptrtag_state attempt_fn(void);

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

/* A kernel without ia32 has no gate for this interrupt. */
static void on_missing_gate(int signal_number)
{
	(void)signal_number;
	_exit(PTRTAG_DISABLED);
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

static int child_main(void *attempt)
{
	const struct rlimit no_core = { 0 };
	sigset_t none;

	setrlimit(RLIMIT_CORE, &no_core);
	sigemptyset(&none);
	sigprocmask(SIG_SETMASK, &none, NULL);
	return ((attempt_fn *)attempt)();
}

/* The child shares our memory, as copying it would take longer than the rest. */
static enum ptrtag_state try_in_child(attempt_fn *attempt)
{
	static _Alignas(16) char stack[1 << 16];
	pid_t child = clone(child_main, stack + sizeof(stack),
			    CLONE_VM | CLONE_VFORK | SIGCHLD, (void *)attempt);
	int status;

	if (child < 0 || TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) < 0 ||
	    !WIFEXITED(status) || WEXITSTATUS(status) > PTRTAG_AVAILABLE)
		return PTRTAG_UNKNOWN;
	return WEXITSTATUS(status);
}

static void try_in_children(struct sourced_facts *found)
{
	/* An inherited SIG_IGN would discard the children's statuses. */
	sighandler_t on_child = signal(SIGCHLD, SIG_DFL);
	long dumpable = prctl(PR_GET_DUMPABLE);

	/* A piped core_pattern ignores RLIMIT_CORE, but not this flag. */
	prctl(PR_SET_DUMPABLE, 0L);
	LEARN(found, x32, try_in_child(call_x32), "system call");
	LEARN(found, ia32, try_in_child(call_ia32), "system call");
	prctl(PR_SET_DUMPABLE, dumpable);
	signal(SIGCHLD, on_child);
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
