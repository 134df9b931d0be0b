// SPDX-License-Identifier: MIT
/* Whether the host runs programs for that system and that CPU. */
#include <fnmatch.h>
#include <string.h>

#include "checks.h"

static bool runs_only_known_abis(const char *arch)
{
	return !strcmp(arch, "loongarch64") || !strcmp(arch, "ppc64le") ||
	       !strcmp(arch, "s390x") || !strcmp(arch, "x86_64") ||
	       !strcmp(arch, "aarch64") || !strcmp(arch, "riscv64");
}

bool check_abi(struct verdict *verdict, const struct program *program,
	       const struct ptrtag_facts *host)
{
	const struct abi *abi = &program->abi;

	if (program->other_system) {
		downgrade(verdict, WILL_NOT_RUN, "it is for %s, not Linux",
			  program->other_system);
		return false;
	}
	if (!*host->arch)
		downgrade(verdict, CANNOT_TELL, "arch is unknown");
	else if (!abi->native && runs_only_known_abis(host->arch))
		downgrade(verdict, WILL_NOT_RUN,
			  "it is for ELF machine %u, and arch is %s",
			  abi->machine, host->arch);
	else if (!abi->native)
		downgrade(verdict, CANNOT_TELL,
			  "ptrtag does not know the %u-bit ELF machine %u",
			  abi->word_bits, abi->machine);
	else if (!fnmatch(abi->native, host->arch, 0))
		return true;
	else if (fnmatch(abi->compat, host->arch, 0))
		downgrade(verdict, WILL_NOT_RUN, "it is for %s, and arch is %s",
			  abi->name, host->arch);
	else if (!abi->compat_fact)
		downgrade(verdict, CANNOT_TELL,
			  "not every %s host runs %s programs", host->arch,
			  abi->name);
	else
		require_feature(verdict, "it", abi->compat_fact,
				strcmp(abi->compat_fact, "x32") ? host->ia32 :
								  host->x32,
				WILL_NOT_RUN);
	return abi->native && !fnmatch(abi->compat, host->arch, 0) &&
	       *host->arch;
}
