# SPDX-License-Identifier: GPL-2.0
# Building the tests, and running them here and in the guests.

.PHONY: selftests test test-lam test-long lint guest guest-ready example-reports

# --- The programs, for the compiler in use: SUBJECT/NAME.c is SUBJECT-NAME.

test_subjects := word value choose detect module command bench examples pool scan inspect trace survey faults
test_sources := $(wildcard $(test_subjects:%=selftests/%/*.c))
test_name = $(O)/selftests/$(subst /,-,$(patsubst selftests/%.c,%,$(1)))
support_objects := $(call objects,$(wildcard selftests/support/*.c))
helper_sources := $(wildcard selftests/helpers/*.c)
helpers := $(patsubst selftests/helpers/%.c,$(O)/selftests/%,$(helper_sources))
test_objects := $(call objects,$(test_sources) $(helper_sources)) $(support_objects)

# KSELFTEST_DIR is a kernel tree's tools/testing/selftests. The test targets fetch one first.
kselftest := $(O)/obj/kselftest
fetched_kselftest = KSELFTEST_DIR=$(or $(KSELFTEST_DIR),$$(selftests/vm/fetch kernel-tools))
$(kselftest)/kselftest_harness.h:
	@test -f "$(KSELFTEST_DIR)/kselftest_harness.h" || { echo "The kselftest headers are missing." \
		"Set KSELFTEST_DIR to a kernel's tools/testing/selftests, or to what selftests/vm/fetch kernel-tools prints." >&2; exit 1; }
	@mkdir -p $(@D)
	@cp $(KSELFTEST_DIR)/kselftest.h $(KSELFTEST_DIR)/kselftest_harness.h $(@D)

# The harness's macros shadow variables, and define functions undeclared.
test_flags := -isystem $(kselftest) -Iselftests -Wno-shadow -Wno-missing-prototypes
$(test_objects): own_flags := $(test_flags)
$(test_objects): | $(kselftest)/kselftest_harness.h $(requirements)

$(O)/obj/selftests/word/fast-math.o $(O)/obj/selftests/value/fast-math.o: own_flags += -ffast-math

$(O)/obj/support.a: $(support_objects)

define test_program
$(2): $(call objects,$(1)) $(O)/obj/support.a $(if $(findstring /bench/,$(1)),$(O)/obj/bench.a) $(product_archives) $(O)/obj/link.stamp
	@mkdir -p $$(@D)
	$$(call quiet,LD)$$(link) $$(if $$(STATIC),-s) $$(wrapping) -pthread -o $$@ $$(filter %.o %.a,$$^) $$(product_libs) -lm
selftests: $(2)
endef
$(foreach source,$(test_sources),$(eval $(call test_program,$(source),$(call test_name,$(source)))))
$(foreach helper,$(helpers),$(eval $(call test_program,selftests/helpers/$(notdir $(helper)).c,$(helper))))

failing := $(addprefix $(O)/selftests/,ptrtag-failing ptrtag-bench-failing faults-detection faults-pool)
$(failing): private wrapping := -Wl,-u,__wrap_malloc,--wrap=malloc,--wrap=calloc,--wrap=realloc
$(eval $(call test_program,$(cli_objects:$(O)/obj/%.o=%.c),$(O)/selftests/ptrtag-failing))
$(eval $(call test_program,user/bench/main.c,$(O)/selftests/ptrtag-bench-failing))

selftests: $(addprefix $(O)/selftests/,ptrtag ptrtag-bench run tally tap.sh)
$(O)/selftests/ptrtag $(O)/selftests/ptrtag-bench: $(O)/selftests/%: $(O)/%
	@install -D $< $@
selftests: $(examples:$(O)/examples/%=$(O)/selftests/example-%)
$(O)/selftests/example-%: $(O)/examples/%
	@install -D $< $@
$(O)/selftests/%: selftests/%
	@install -D $< $@

ifeq ($(lib_arch),x86)
selftests: $(O)/selftests/exit-x32 $(O)/selftests/exit-ia32
$(O)/selftests/exit-%: selftests/helpers/exit.S
	@mkdir -p $(@D)
	$(call quiet,AS)$(CC) $(if $(filter x32,$*),-mx32,-m32) -nostdlib -static -o $@ $<
endif

# --- The same, static, for each ABI that the guests run.

x86_headers := -idirafter /usr/include/x86_64-linux-gnu
cc_x86_64 := gcc
cc_x32 := gcc -mx32 $(x86_headers)
cc_i386 := gcc -m32 $(x86_headers)
cc_arm64 := aarch64-linux-gnu-gcc
cc_riscv64 := riscv64-linux-gnu-gcc
cc_ppc64el := powerpc64le-linux-gnu-gcc-12
cc_s390x := s390x-linux-gnu-gcc-12
cc_loong64 = $(shell selftests/vm/fetch compiler loong64)
abis_with_libelf := x86_64 arm64 ppc64el s390x
make_in_abi = $(MAKE) -s O=$(O)/abi/$(1) CC='$(cc_$(1))' CFLAGS='-O2 -Werror' STATIC=y \
	$(if $(filter $(abis_with_libelf),$(1)),,WITH_ELF=n) \
	$(if $(filter x86_64,$(1)),,WITH_CAPSTONE=n WITH_DWARF=n WITH_ARCHIVE=n)
make_abi = $(call make_in_abi,$(1)) static-deps && $(call make_in_abi,$(1))

abi-%: FORCE
	@echo '  BUILD $*'
	@+$(call make_abi,$*) selftests

sanitized: FORCE
	@echo '  BUILD $@'
	@$(MAKE) -s O=$(O)/abi/$@ CC=gcc \
		CFLAGS='-O1 -g1 -fsanitize=address,undefined -fno-sanitize-recover=all' \
		CPPFLAGS=-DPTRTAG_DEBUG selftests

# --- Guests. A row of the table is NAME:SUITE:ARCH:FLAVOUR.

guest_rows := $(shell awk '/^[a-z]/ { gsub("/", ":", $$2); print $$1 ":" $$2 }' user/try/guests.txt)
guest_field = $(word $(2),$(subst :, ,$(filter $(1):%,$(guest_rows))))
guests := $(foreach row,$(guest_rows),$(firstword $(subst :, ,$(row))))
lam_guests := $(filter x86-lam%,$(guests))
compiled_guests := $(sort $(lam_guests) $(foreach guest,$(guests),$(if $(filter $(guest):compiled:%,$(guest_rows)),$(guest))))
modules_of = $(O)/guests/$(call guest_field,$(1),2)/$(call guest_field,$(1),3)/$(call guest_field,$(1),4)
abi_of = $(subst amd64,x86_64,$(call guest_field,$(1),3))
# x86-64 guests also run x32 and i386, and arm64 ones run x86-64 under qemu-user.
abis_of = $(call abi_of,$(1)) $(if $(filter x86-%,$(1)),x32 i386) $(if $(filter arm64-%,$(1)),x86_64)
qemu_of = $(LAUNCH) qemu $(if $(filter $(lam_guests),$(1)),qemu-lam)

export LAUNCH := $(O)/launch
$(O)/obj/selftests/vm/launch.o: | $(requirements)
$(LAUNCH): $(O)/obj/selftests/vm/launch.o $(product_archives) $(O)/obj/link.stamp
	$(call quiet,LD)$(link) -o $@ $(filter %.o %.a,$^) $(product_libs)

$(O)/guests/%/built: Kbuild $(wildcard user/try/prepare/*.config) $(wildcard kmod/Kbuild kmod/*.[ch] selftests/kmod/*)
	@echo '  KMOD  $*'
	@selftests/vm/build-modules $* $(@D)
	@test -e $(@D)/skipped || touch $@

qemu qemu-lam: FORCE
	@selftests/vm/fetch $@ >/dev/null

# record COMMAND: a failure is a result too, and must not stop the other tests.
results := $(O)/results
tally := selftests/tally --skips selftests/skips.txt
record = @mkdir -p $(@D); $(1) >$@ 2>&1 || echo "\#\# broken exit status $$?" >>$@; \
	printf '  TEST  %-18s %s\n' $(basename $(@F)) "$$($(tally) $@ | tail -n 1)"

.SECONDEXPANSION:
$(guests:%=$(results)/%.tap): $(results)/%.tap: $$(call modules_of,$$*)/built \
		$$(addprefix abi-,$$(call abis_of,$$*)) $$(call qemu_of,$$*) FORCE
	$(call record,selftests/vm/test-guest $* $(call modules_of,$*) $(O)/abi)

$(results)/host.tap: abi-x86_64 FORCE
	$(call record,$(O)/abi/x86_64/selftests/run)

$(results)/sanitized.tap: sanitized FORCE
	$(call record,$(O)/abi/sanitized/selftests/run portable value-operations)

$(results)/toolchain.tap: all abi-x86_64 abi-arm64 abi-riscv64 FORCE
	$(call record,selftests/toolchain/run $(O))

$(results)/values.tap: all single-header abi-x86_64 abi-arm64 FORCE
	$(call record,selftests/toolchain/values $(O))

$(results)/inspect.tap: all FORCE
	$(call record,selftests/toolchain/inspect $(O))

# These take their scripts' names.
$(addprefix $(results)/,code.tap debian.tap files.tap): $(results)/%.tap: all FORCE
	$(call record,selftests/evidence/$* $(O))

$(results)/check.tap: all FORCE
	$(call record,selftests/command/check $(O))

$(results)/explain.tap: sanitized FORCE
	$(call record,selftests/command/explain $(O)/abi/sanitized)

$(results)/try.tap: all qemu FORCE
	$(call record,selftests/try/x86 $(O))

$(O)/try-subject $(O)/try-subject-static: selftests/try/programs/subject.c
	$(call quiet,CC)$(CC) -O1 -g -D_GNU_SOURCE -pthread $(if $(filter %-static,$@),-static) -o $@ $<

la57_modules = $(call modules_of,x86-6.12-la57)
$(results)/try-verdicts.tap: all $(O)/try-subject $(O)/try-subject-static $(la57_modules)/built $(LAUNCH) FORCE
	$(call record,selftests/try/verdicts $(O) $(la57_modules) </dev/null)

$(results)/try-hosts.tap: all FORCE
	$(call record,selftests/try/other-hosts $(O))

$(results)/survey.tap: all abi-x86_64 FORCE
	$(call record,selftests/survey/tools $(O))

$(results)/install.tap: all FORCE
	$(call record,selftests/install/tree $(O))

$(results)/packages.tap: abi-x86_64 abi-arm64 $(LAUNCH) FORCE
	$(call record,selftests/install/packages $(O))

$(results)/fresh-%.tap: FORCE
	$(call record,selftests/install/fresh-machine $*)

$(results)/bpf-faults.tap: abi-x86_64 $(la57_modules)/built $(LAUNCH) FORCE
	$(call record,selftests/faults/with-bpf x86-6.12-la57 $(O)/abi/x86_64/selftests)

$(results)/lint-%.tap: $(kselftest)/kselftest_harness.h $(generated_headers) FORCE
	$(call record,selftests/lint $* $(O) $(base_flags) $(warnings))

include selftests/fuzz/fuzz.mk

# SUITES picks some: make test SUITES='host arm64-6.12-mte'
test: SUITES ?= host sanitized toolchain values inspect code debian files check explain try try-verdicts survey install $(fuzz_suites) \
	$(filter-out $(compiled_guests),$(guests))
test-lam: SUITES ?= $(compiled_guests)
test-long: SUITES ?= try-hosts packages bpf-faults fresh-bookworm fresh-trixie
lint: SUITES ?= lint-tidy lint-style lint-types
test-lam: more_packages := lam
test-long: more_packages := deb packages lam
lint: more_packages := lint targets

test test-lam test-long lint:
	@user/mk/need-packages build test $(more_packages)
	@$(MAKE) $(parallel) $(fetched_kselftest) $(SUITES:%=$(results)/%.tap)
	@$(tally) $(SUITES:%=$(results)/%.tap)

# What the guests reported in the last run becomes the examples, and so the named hosts.
example-reports:
	@for guest in $(guests); do \
		report=$$(sed -n 's/^## report //p' $(results)/$$guest.tap 2>/dev/null); \
		test -z "$$report" || printf '%s\n' "$$report" >user/examples/fleet/$$guest.json; \
	done

# --- A user's own program in a guest. A .c file is compiled for it first.

guest_abi = $(O)/abi/$(call abi_of,$(GUEST))
guest_program = $(if $(filter %.c,$(PROGRAM)),$(guest_abi)/$(basename $(notdir $(PROGRAM))).out,$(PROGRAM))

guest:
	@$(if $(and $(filter $(guests),$(GUEST)),$(PROGRAM)),,\
		echo 'Usage: make guest GUEST=name PROGRAM=file [ARGS=...] [ROOT=tree]; the guests: $(guests)' >&2; exit 2)
	@user/mk/need-packages build test $(if $(filter $(compiled_guests),$(GUEST)),lam) >&2
	@$(MAKE) $(parallel) guest-ready >&2
	@selftests/vm/run-program $(GUEST) $(call modules_of,$(GUEST)) $(guest_abi)/ptrtag \
		$(call quote,$(guest_program)) $(ARGS)

guest-ready: $$(call modules_of,$$(GUEST))/built $$(call qemu_of,$$(GUEST))
	@+$(call make_abi,$(call abi_of,$(GUEST))) all
	@$(if $(filter %.c,$(PROGRAM)),$(cc_$(call abi_of,$(GUEST))) -O2 -static -pthread -Iuser/include \
		-o $(guest_program) $(call quote,$(PROGRAM)) $(guest_abi)/libptrtag.a -lm)
