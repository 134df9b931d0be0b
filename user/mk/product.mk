# SPDX-License-Identifier: MIT
# Compiling the library and the command.

ifeq ($(origin CC),default)
CC := $(CROSS_COMPILE)gcc
endif
ifeq ($(origin AR),default)
AR := $(CROSS_COMPILE)ar
endif
CFLAGS ?= -O2 -g
PKG_CONFIG ?= $(CROSS_COMPILE)pkg-config

VERSION := $(shell sed -n 's/^.define PTRTAG_VERSION "\(.*\)"/\1/p' user/include/ptrtag.h)
DATE := 2027-01-02
SONAME := libptrtag.so.1
library_file := $(SONAME).$(VERSION)

cpu := $(firstword $(subst -, ,$(shell $(CC) -dumpmachine 2>/dev/null)))
# The file in lib/detect/arch. A 64-bit compiler that is given -m32 or -m31 gets the generic one.
arch_of_x86_64 := x86
arch_of_aarch64 := arm64
arch_of_aarch64_be := arm64
arch_of_riscv64 := riscv64
arch_of_loongarch64 := loongarch64
ifeq ($(filter -m32 -m31,$(CC) $(CFLAGS)),)
arch_of_powerpc64 := ppc64
arch_of_powerpc64le := ppc64
arch_of_s390x := s390x
endif
lib_arch := $(or $(arch_of_$(cpu)),$(if $(filter i%86,$(cpu)),x86),generic)

warnings := -Wall -Wextra -Wshadow -Wmissing-prototypes -Wformat=2 -Wundef
generated := $(O)/obj/generated
guest_kit := $(generated)/guest-kit.tar
# On ppc64, the kernel's __u64 is otherwise not the unsigned long long that it is elsewhere.
base_flags := -std=gnu11 -D_GNU_SOURCE -D__SANE_USERSPACE_TYPES__ -Iuser/include -Iuser -isystem $(generated)
compile = $(CC) $(base_flags) $(warnings) $(own_flags) $(CPPFLAGS) $(CFLAGS) $(last_flags)
link = $(CC) $(CFLAGS) $(LDFLAGS) $(if $(STATIC),-static)
silent := $(findstring s,$(firstword -$(MAKEFLAGS)))
quiet = $(if $(V),,@$(if $(silent),,printf '  %-5s %s\n' $(1) $@;))
objects = $(patsubst %.c,$(O)/obj/%.o,$(1))

# A stamp changes when its text does, so other flags rebuild what they affect.
quote = '$(subst ','\'',$(1))'
stamp = @mkdir -p $(@D); echo $(call quote,$(1)) | cmp -s - $@ || echo $(call quote,$(1)) >$@
.PHONY: FORCE
$(O)/obj/compile.stamp: FORCE
	$(call stamp,$(CC) $(dependency_flags) $(CPPFLAGS) $(CFLAGS))
$(O)/obj/link.stamp: FORCE
	$(call stamp,$(link))

sources_in = $(wildcard $(1:%=user/%/*.c))
lib_objects := $(call objects,$(call sources_in,lib lib/detect lib/choose lib/pool lib/scan) user/lib/detect/arch/$(lib_arch).c)
# All between the library and the commands. features.mk adds the optional ones.
part_objects := $(call objects,$(filter-out %absent.c,$(call sources_in,common host program program/files address verdict survey trace try try/agent)))
cli_objects := $(call objects,$(call sources_in,cli cli/inspect cli/survey cli/try))
product_archives := $(O)/obj/parts.a $(O)/libptrtag.a

include user/mk/features.mk
include user/mk/text.mk

# Without a PLT, the first call does not wait for the dynamic linker.
$(lib_objects): own_flags := -fPIC -fvisibility=hidden -fno-plt
# An ifunc resolver may run these before the thread has its stack protector's canary.
$(filter $(addprefix $(O)/obj/user/lib/,choose/% detect/% environment.o facts.o),$(lib_objects)): last_flags := -fno-stack-protector
$(O)/obj/user/lib/ffi.o: own_flags += -fno-semantic-interposition
# These embed files, which LTO would lose sight of.
$(O)/obj/user/cli/survey/html.o $(addprefix $(O)/obj/user/,host/named.o try/guest.o try/prepare.o): own_flags := -fno-lto
$(O)/obj/user/try/guest.o: user/try/guests.txt
$(O)/obj/user/try/prepare.o: $(guest_kit)
$(O)/obj/user/try/prepare.o: own_flags += -Wa,-I$(generated)
$(O)/obj/user/host/named.o: $(wildcard user/examples/fleet/*)
$(O)/obj/user/cli/survey/html.o: $(wildcard user/cli/survey/page/*)

# What `ptrtag try` needs to fetch and build a guest, wherever it is installed.
$(guest_kit): user/mk/debian-cache.sh $(sort $(wildcard $(addprefix user/try/,prepare/* agent/*.[ch] agent/*/*.[ch])))
	@mkdir -p $(@D)
	$(call quiet,TAR)tar -cf $@ --format=ustar --owner=0 --group=0 --numeric-owner --mode=644 --mtime=@0 $^

$(O)/obj/%.o: %.c $(O)/obj/compile.stamp
	@mkdir -p $(@D)
	$(call quiet,CC)$(compile) -MMD -MP -c -o $@ $<

$(O)/libptrtag.a: $(lib_objects)
$(O)/obj/parts.a: $(part_objects)
$(O)/%.a:
	@rm -f $@
	$(call quiet,AR)$(AR) qcs $@ $(filter %.o,$^)

$(O)/$(library_file): $(lib_objects) user/lib/libptrtag.map $(O)/obj/link.stamp
	$(call quiet,LD)$(CC) $(CFLAGS) $(LDFLAGS) -shared -Wl,-soname,$(SONAME) \
		-Wl,--version-script=user/lib/libptrtag.map -Wl,-Bsymbolic-functions \
		-Wl,-z,now -o $@ $(lib_objects)

$(O)/libptrtag.so: $(O)/$(library_file)
	@ln -sf $(<F) $(O)/$(SONAME)
	@ln -sf $(SONAME) $@

product_libs := $(jansson_libs) $(optional_libs) -pthread

$(O)/ptrtag: $(cli_objects) $(product_archives) $(O)/obj/link.stamp
	$(call quiet,LD)$(link) -o $@ $(filter %.o %.a,$^) $(product_libs)

include user/bench/bench.mk
programs := $(O)/ptrtag $(if $(call with,BENCH),$(O)/ptrtag-bench)
command: $(programs)

one_file_examples := $(patsubst user/examples/%.c,$(O)/examples/%,$(wildcard user/examples/*.c))
examples := $(one_file_examples) $(O)/examples/vm
examples: $(examples)
$(one_file_examples): $(O)/examples/%: $(O)/obj/user/examples/%.o
$(O)/examples/vm: $(call objects,$(call sources_in,examples/vm))
$(examples): $(O)/libptrtag.a $(O)/obj/link.stamp
	@mkdir -p $(@D)
	$(call quiet,LD)$(link) -pthread -o $@ $(filter %.o,$^) $(O)/libptrtag.a

single-header: $(O)/single-header/ptrtag.h
$(O)/single-header/ptrtag.h: user/mk/single-header kmod/fact-table.h $(shell find user/include user/lib -name '*.[ch]')
	@mkdir -p $(@D)
	$(call quiet,GEN)$< >$@

-include $(shell find $(O)/obj -name '*.d' 2>/dev/null)
