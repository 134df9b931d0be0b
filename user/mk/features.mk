# SPDX-License-Identifier: MIT
# The optional parts of the command, and what each needs. Nothing is left out
# unless a switch says so, and nothing is fetched unless static-deps is asked for.

.PHONY: static-deps

# ps and trace are written for these alone.
bpf_arch := $(if $(filter -m32 -mx32,$(CC) $(CFLAGS)),,$(if $(filter x86_64 aarch64,$(cpu)),$(lib_arch)))

WITH_ELF ?= y
WITH_CAPSTONE ?= $(WITH_ELF)
WITH_DWARF ?= $(WITH_ELF)
WITH_ARCHIVE ?= $(WITH_ELF)
WITH_BPF ?= $(if $(bpf_arch),y,n)
WITH_BENCH ?= y
BPF_CC ?= clang
BPFTOOL ?= $(firstword $(shell command -v bpftool) /usr/sbin/bpftool)

with = $(filter y,$(WITH_$(1)))
$(foreach part,ELF CAPSTONE DWARF ARCHIVE BPF BENCH,$(if $(filter y n,$(WITH_$(part))),,\
	$(error WITH_$(part) must be y or n, not '$(WITH_$(part))')))
$(foreach part,CAPSTONE DWARF ARCHIVE,$(if $(call with,ELF),,$(if $(call with,$(part)),\
	$(error WITH_$(part)=y needs WITH_ELF=y))))
ifeq ($(WITH_BPF)$(bpf_arch),y)
$(error ps and trace are only for 64-bit x86-64 and arm64: build with WITH_BPF=n)
endif

# A cross compiler seldom has static libraries, so static-deps puts Debian's here.
static_deps := $(O)/static-deps
static-deps:
	$(if $(V),,@)user/mk/static-deps $(static_deps) $(call quote,$(CC) $(CPPFLAGS) $(CFLAGS)) \
		$(call quote,$(AR)) $(JANSSON_SOURCE)

ifneq ($(and $(STATIC),$(wildcard $(static_deps)/lib)),)
# Before the system's, whose headers may be of other versions than these libraries.
dependency_flags := -isystem $(static_deps)/include
jansson_libs := -L$(static_deps)/lib -ljansson
elf_libs := -lelf -lz
else
dependency_flags := $(shell $(PKG_CONFIG) --cflags jansson 2>/dev/null)
jansson_libs := $(or $(shell $(PKG_CONFIG) --libs jansson 2>/dev/null),-ljansson)
elf_libs := -lelf $(if $(STATIC),$(or $(filter -l%,$(shell $(PKG_CONFIG) --static --libs libelf 2>/dev/null)),-lz))
endif
base_flags += $(dependency_flags)

# pkg-config would add libxml2 and ICU, for a format that is not read.
archive_libs := -larchive $(if $(STATIC),-lnettle -lacl -lzstd -llz4 -lbz2 -llzma -lz)
archive_packages := nettle-dev libacl1-dev libzstd-dev liblz4-dev libbz2-dev
dw_libs := -ldw $(if $(STATIC),-lbz2 -llzma)
optional_libs := $(if $(call with,BPF),-lbpf) $(if $(call with,CAPSTONE),-lcapstone) \
	$(if $(call with,ARCHIVE),$(archive_libs)) $(if $(call with,DWARF),$(dw_libs)) \
	$(if $(call with,BPF)$(call with,ELF),$(elf_libs))

# part SWITCH DIRECTORY STAND-IN
part = $(if $(call with,$(1)),$(wildcard user/$(2)/*.c),user/$(3))
optional_objects := $(call objects,$(call part,ELF,program/elf,program/elf-absent.c) \
	$(if $(call with,ELF),$(call part,CAPSTONE,program/code,program/code-absent.c) \
		$(call part,DWARF,program/dwarf,program/dwarf-absent.c)) \
	$(call part,DWARF,try/dwarf,try/dwarf-absent.c) \
	$(call part,ARCHIVE,program/libarchive,program/libarchive-absent.c) \
	$(call part,BPF,trace/libbpf,trace/absent.c))
$(O)/obj/parts.a: $(optional_objects) $(O)/obj/features.stamp
$(O)/obj/features.stamp: FORCE
	$(call stamp,$(optional_objects))

# --- Each requirement is tried before anything that needs it is compiled.

comma := ,
# missing WHAT PACKAGE [SWITCH] [HINT]
missing = { echo "$(1) is missing. Install $(2) (its Debian name)$(4)$(if $(3),$(comma) or build with $(3)=n)." >&2; exit 1; }
# require_library HEADER LIBRARIES PACKAGE [SWITCH]
require_library = echo 'int main() {}' | $(link) $(CPPFLAGS) $(dependency_flags) -w -include $(1) -xc - $(jansson_libs) $(2) \
	-o $@.out 2>$@.log || $(call missing,$(if $(STATIC),A static )lib$(@F) for $(CC) (see $@.log),$(3),$(4),$(static_hint))
static_hint = $(if $(STATIC),$(comma) or first run make static-deps with the same variables)
# require_program PROGRAM PACKAGE [SWITCH]
require_program = command -v $(1) >/dev/null || $(call missing,$(1),$(2),$(3))

require_jansson = $(call require_library,jansson.h,,libjansson-dev)
require_elf = $(call require_library,gelf.h,$(elf_libs),libelf-dev,$(if $(call with,BPF),WITH_BPF=n )WITH_ELF)
require_capstone = $(call require_library,capstone/capstone.h,-lcapstone,libcapstone-dev,WITH_CAPSTONE)
require_dw = $(call require_library,elfutils/libdw.h,$(dw_libs) $(elf_libs),libdw-dev$(if $(STATIC), libbz2-dev),WITH_DWARF)
require_archive = $(call require_library,archive.h,$(archive_libs),libarchive-dev$(if $(STATIC), $(archive_packages)),WITH_ARCHIVE)
require_bpf = $(call require_library,bpf/libbpf.h,-lbpf $(elf_libs),libbpf-dev,WITH_BPF); \
	$(call require_program,$(BPF_CC),clang,WITH_BPF); $(call require_program,$(BPFTOOL),bpftool,WITH_BPF)
require_awk = $(call require_program,awk,mawk)

required := $(O)/obj/required
requirements := $(addprefix $(required)/,jansson $(if $(call with,BPF)$(call with,ELF),elf) $(if $(call with,BPF),bpf) \
	$(if $(call with,CAPSTONE),capstone) $(if $(call with,DWARF),dw) $(if $(call with,ARCHIVE),archive))
$(required)/elf: | $(required)/jansson
$(addprefix $(required)/,bpf capstone dw archive): | $(required)/elf
$(required)/%: $(O)/obj/compile.stamp $(O)/obj/link.stamp
	@mkdir -p $(@D)
	@$(require_$*)
	@touch $@
$(part_objects) $(optional_objects) $(cli_objects): | $(requirements)

# --- The BPF programs declare the kernel's types themselves, so no BTF is needed here.

bpf_flags = -target bpf -DFOR_$(1) -O2 -g -ffile-prefix-map=$(CURDIR)=. -Wall -Wextra $(dependency_flags)
skeletons := $(generated)/ps.skel.h $(generated)/trace.skel.h
generated_headers += $(skeletons)
$(filter $(O)/obj/user/trace/libbpf/%,$(optional_objects)): $(skeletons)

$(generated)/%.skel.h: bpf/%.bpf.c $(wildcard bpf/*.h) $(O)/obj/compile.stamp | $(requirements)
	@mkdir -p $(@D)
	$(call quiet,BPF)$(BPF_CC) $(call bpf_flags,$(bpf_arch)) -c -o $(@D)/$*.debug.o $< && \
		$(BPFTOOL) gen object $(@D)/$*.bpf.o $(@D)/$*.debug.o && \
		$(BPFTOOL) gen skeleton $(@D)/$*.bpf.o >$@
