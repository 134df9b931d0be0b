# SPDX-License-Identifier: MIT
# libelf and libbpf. Without them the command is still built, less inspect, ps and trace.

BPF_CC ?= clang
BPFTOOL ?= $(firstword $(shell command -v bpftool) /usr/sbin/bpftool)

# links HEADER LIBRARIES
links = $(shell echo 'int main() {}' | \
	$(link) $(CPPFLAGS) -w -include $(1) -xc - $(2) -o /dev/null 2>/dev/null && echo y)
elf_libs := -lelf $(if $(STATIC),$(or $(filter -l%,$(shell $(PKG_CONFIG) --static --libs libelf 2>/dev/null)),-lz))
bpf_arch := $(if $(filter -m32 -mx32,$(CC) $(CFLAGS)),,$(if $(filter x86_64 aarch64,$(cpu)),$(lib_arch)))
has_libelf := $(call links,gelf.h,$(elf_libs))
has_libbpf := $(and $(bpf_arch),$(has_libelf),$(call links,bpf/libbpf.h,-lbpf $(elf_libs)))

# A cross compiler has neither, so a static build takes Debian's from the cache.
ifneq ($(and $(STATIC),$(bpf_arch),$(if $(has_libelf),,y),$(filter-out $(shell uname -m),$(cpu))),)
borrowed := $(O)/obj/borrowed
has_libelf := y
has_libbpf := y
base_flags += -idirafter $(borrowed)/include
elf_libs := -L$(borrowed)/lib -lelf -lz

$(borrowed)/include:
	$(call quiet,FETCH)user/mk/borrow-libraries $(cpu) $(@D)
endif

has_bpf := $(and $(has_libbpf),$(shell command -v $(BPF_CC)),$(shell command -v $(BPFTOOL)))
optional_libs := $(if $(has_bpf),-lbpf) $(if $(has_libelf),$(elf_libs))
optional_objects := $(call objects,$(if $(has_libelf),$(wildcard user/elf/libelf/*.c),user/elf/absent.c) \
	$(if $(has_bpf),$(wildcard user/trace/libbpf/*.c),user/trace/absent.c))
feature_objects += $(optional_objects)
$(optional_objects): | $(borrowed:%=%/include)

left_out = $(if $(has_libelf),,inspect (no libelf);) \
	$(if $(bpf_arch),$(if $(has_bpf),,ps and trace (no libbpf, clang or bpftool);))
$(O)/obj/features.a: $(O)/obj/features.stamp
$(O)/obj/features.stamp: FORCE
	$(if $(and $(strip $(left_out)),$(bpf_arch)),@echo 'Building without $(strip $(left_out)) `make run` installs what is missing.' >&2)
	$(call stamp,$(optional_objects))

# The programs declare the kernel's types themselves, so no BTF is needed here.
bpf_flags = -target bpf -DFOR_$(1) -O2 -g -ffile-prefix-map=$(CURDIR)=. -Wall -Wextra $(borrowed:%=-idirafter %/include)
skeletons := $(generated)/ps.skel.h $(generated)/trace.skel.h
generated_headers += $(skeletons)
$(filter $(O)/obj/user/trace/libbpf/%,$(optional_objects)): $(skeletons)

$(generated)/%.skel.h: bpf/%.bpf.c $(wildcard bpf/*.h) $(O)/obj/compile.stamp | $(borrowed:%=%/include)
	@mkdir -p $(@D)
	$(call quiet,BPF)$(BPF_CC) $(call bpf_flags,$(bpf_arch)) -c -o $(@D)/$*.debug.o $< && \
		$(BPFTOOL) gen object $(@D)/$*.bpf.o $(@D)/$*.debug.o && \
		$(BPFTOOL) gen skeleton $(@D)/$*.bpf.o >$@
