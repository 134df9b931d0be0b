// SPDX-License-Identifier: MIT
#include <bpf/libbpf.h>
#include <linux/capability.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "loading.h"

#define KERNEL_BTF "/sys/kernel/btf/vmlinux"

static char first_warning[256];

__attribute__((format(printf, 2, 0))) static int
keep_warning(enum libbpf_print_level level, const char *format, va_list args)
{
	if (level == LIBBPF_WARN && !*first_warning) {
		vsnprintf(first_warning, sizeof(first_warning), format, args);
		first_warning[strcspn(first_warning, "\n")] = '\0';
	}
	return 0;
}

static bool has_capability(unsigned int capability)
{
	struct __user_cap_header_struct header = { _LINUX_CAPABILITY_VERSION_3,
						   0 };
	struct __user_cap_data_struct sets[_LINUX_CAPABILITY_U32S_3] = { 0 };

	syscall(SYS_capget, &header, sets);
	return sets[CAP_TO_INDEX(capability)].effective &
	       CAP_TO_MASK(capability);
}

static bool check_privilege(struct error *error)
{
	bool bpf = has_capability(CAP_BPF),
	     perfmon = has_capability(CAP_PERFMON);

	if ((bpf && perfmon) || has_capability(CAP_SYS_ADMIN))
		return true;
	return set_error(error, "this needs root, or %s",
			 bpf	 ? "CAP_PERFMON as well as CAP_BPF" :
			 perfmon ? "CAP_BPF as well as CAP_PERFMON" :
				   "CAP_BPF and CAP_PERFMON");
}

bool prepare_loading(struct settings *settings, const struct ptrtag_facts *host,
		     struct error *error)
{
	struct stat namespace = { 0 };

	if (!check_privilege(error))
		return false;
	if (access(KERNEL_BTF, R_OK))
		return set_error(
			error,
			"cannot read " KERNEL_BTF
			": %s; this needs /sys, and a kernel with CONFIG_DEBUG_INFO_BTF",
			strerror(errno));
	if (!host->user_bits_default)
		return set_error(
			error,
			"user_bits_default is unknown, so no address can be called high; load the module");

	stat("/proc/self/ns/pid", &namespace);
	*settings = (struct settings){ BIT(host->user_bits_default),
				       (uint32_t) namespace.st_ino };
	libbpf_set_print(keep_warning);
	return true;
}

bool explain_failure(const char *attempt, struct error *error)
{
	if (errno == EPERM)
		set_error(
			error,
			"cannot %s: forbidden in spite of our capabilities, as by a user namespace, seccomp or lockdown",
			attempt);
	else if (errno == ENOSYS)
		set_error(
			error,
			"cannot %s: this kernel lacks CONFIG_BPF_SYSCALL, or seccomp hides it",
			attempt);
	else
		set_error(error, "cannot %s: %s", attempt,
			  *first_warning ? first_warning : strerror(errno));
	*first_warning = '\0';
	return false;
}
