// SPDX-License-Identifier: GPL-2.0
#include <linux/audit.h>
#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sched.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/mount.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#include "sandbox.h"

#define LOAD(field) \
	BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(struct seccomp_data, field))
/* The low half of a 64-bit argument. */
#define LOAD_ARGUMENT(number)                                  \
	BPF_STMT(BPF_LD | BPF_W | BPF_ABS,                     \
		 offsetof(struct seccomp_data, args[number]) + \
			 (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? 4 : 0))
#define RETURN(action) BPF_STMT(BPF_RET | BPF_K, action)
#define JUMP(test, value, yes, no) \
	BPF_JUMP(BPF_JMP | (test) | BPF_K, value, yes, no)
#define INSTALL(code) install(code, sizeof(code) / sizeof((code)[0]), 0)

#define X32_CALL_BIT 0x40000000

static int install(struct sock_filter *code, size_t length, unsigned long flags)
{
	struct sock_fprog program = { (unsigned short)length, code };
	long result;

	/* Not through prctl, which an earlier filter may have taken away. */
	prctl(PR_SET_NO_NEW_PRIVS, 1L, 0L, 0L, 0L);
	result = syscall(SYS_seccomp, SECCOMP_SET_MODE_FILTER, flags, &program);
	if (result < 0)
		abort();
	return (int)result;
}

void fail_call(long number, int error)
{
	struct sock_filter code[] = {
		LOAD(nr),
		JUMP(BPF_JEQ, number, 0, 1),
		RETURN(SECCOMP_RET_ERRNO | error),
		RETURN(SECCOMP_RET_ALLOW),
	};

	INSTALL(code);
}

void fail_call_with_bits(long number, unsigned int argument, uint32_t bits,
			 int error)
{
	struct sock_filter code[] = {
		LOAD(nr),
		JUMP(BPF_JEQ, number, 0, 3),
		LOAD_ARGUMENT(argument),
		JUMP(BPF_JSET, bits, 0, 1),
		RETURN(SECCOMP_RET_ERRNO | error),
		RETURN(SECCOMP_RET_ALLOW),
	};

	INSTALL(code);
}

/* A filter can return only errors, so a child answers the call. */
void fake_prctl(int option, long value)
{
	struct sock_filter code[] = {
		LOAD(nr),
		JUMP(BPF_JEQ, SYS_prctl, 0, 3),
		LOAD_ARGUMENT(0),
		JUMP(BPF_JEQ, option, 0, 1),
		RETURN(SECCOMP_RET_USER_NOTIF),
		RETURN(SECCOMP_RET_ALLOW),
	};
	int listener = install(code, sizeof(code) / sizeof(code[0]),
			       SECCOMP_FILTER_FLAG_NEW_LISTENER);

	if (fork())
		return;
	prctl(PR_SET_PDEATHSIG, SIGKILL);
	for (;;) {
		struct seccomp_notif call = { 0 };

		if (ioctl(listener, SECCOMP_IOCTL_NOTIF_RECV, &call))
			_exit(0);
		ioctl(listener, SECCOMP_IOCTL_NOTIF_SEND,
		      &(struct seccomp_notif_resp){ .id = call.id,
						    .val = value });
	}
}

void forbid_foreign_abis(int error)
{
#if defined(__i386__)
	const uint32_t arch = AUDIT_ARCH_I386;
#elif defined(__x86_64__)
	const uint32_t arch = AUDIT_ARCH_X86_64;
#elif defined(__aarch64__)
	const uint32_t arch = AUDIT_ARCH_AARCH64;
#elif defined(__powerpc64__)
	const uint32_t arch = AUDIT_ARCH_PPC64LE;
#elif defined(__s390x__)
	const uint32_t arch = AUDIT_ARCH_S390X;
#elif defined(__loongarch__)
	const uint32_t arch = AUDIT_ARCH_LOONGARCH64;
#else
	const uint32_t arch = AUDIT_ARCH_RISCV64;
#endif
	struct sock_filter code[] = {
		LOAD(arch),
		JUMP(BPF_JEQ, arch, 0, 4),
		LOAD(nr),
		BPF_STMT(BPF_ALU | BPF_AND | BPF_K, X32_CALL_BIT),
		JUMP(BPF_JEQ, SYS_getpid & X32_CALL_BIT, 0, 1),
		RETURN(SECCOMP_RET_ALLOW),
		RETURN(error ? SECCOMP_RET_ERRNO | error :
			       SECCOMP_RET_KILL_PROCESS),
	};

	INSTALL(code);
}

void kill_unless_one_of(const long *numbers, size_t count)
{
	struct sock_filter code[64] = { LOAD(nr) };

	for (size_t i = 0; i < count; i++)
		code[1 + i] = (struct sock_filter)JUMP(BPF_JEQ, numbers[i],
						       count - i, 0);
	code[count + 1] = (struct sock_filter)RETURN(SECCOMP_RET_KILL_PROCESS);
	code[count + 2] = (struct sock_filter)RETURN(SECCOMP_RET_ALLOW);
	install(code, count + 3, 0);
}

void exhaust_address_space(void)
{
	const struct rlimit nothing = { 0, RLIM_INFINITY };

	if (setrlimit(RLIMIT_AS, &nothing))
		abort();
}

bool hide_directory(const char *directory)
{
	if (unshare(CLONE_NEWNS) && unshare(CLONE_NEWUSER | CLONE_NEWNS))
		return false;
	return !mount(NULL, "/", NULL, MS_REC | MS_PRIVATE, NULL) &&
	       !mount("none", directory, "tmpfs", 0, NULL);
}

void write_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	if (!file || fputs(text, file) < 0 || fclose(file))
		abort();
}

void enter_a_small_cgroup(void)
{
	if (!hide_directory("/sys/fs/cgroup") ||
	    mount("none", "/sys/fs/cgroup", "cgroup2", 0, NULL))
		abort();
	write_file("/sys/fs/cgroup/cgroup.subtree_control", "+memory");
	mkdir("/sys/fs/cgroup/small", 0755);
	mkdir("/sys/fs/cgroup/small/child", 0755);
	write_file("/sys/fs/cgroup/small/memory.max", "24M");
	write_file("/sys/fs/cgroup/small/child/cgroup.procs", "0");
}
