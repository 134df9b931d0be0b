# SPDX-License-Identifier: GPL-2.0
# make fuzz [SECONDS=600]. `make test` runs each target briefly.

.PHONY: fuzz fuzzers fuzzers-built
fuzz_targets := $(basename $(notdir $(wildcard selftests/fuzz/*.c)))
fuzz_suites := $(fuzz_targets:%=fuzz-%)

fuzz:
	@$(MAKE) test SUITES='$(fuzz_suites)' SECONDS=$(or $(SECONDS),600)

$(fuzz_suites:%=$(O)/results/%.tap): $(O)/results/fuzz-%.tap: fuzzers FORCE
	$(call record,selftests/fuzz/run $(O)/abi/fuzz $* $(SECONDS))

fuzzers:
	@echo '  BUILD $@'
	@$(MAKE) -s O=$(O)/abi/fuzz CC=clang fuzzers-built \
		CFLAGS='-O1 -g -fsanitize=fuzzer-no-link,address,undefined -fno-sanitize-recover=all'

fuzzers-built: $(fuzz_suites:%=$(O)/%)
$(O)/obj/selftests/fuzz/%.o: own_flags := -Wno-missing-prototypes
$(call objects,selftests/fuzz/options.c selftests/fuzz/reports.c): $(generated)/usage.h
$(O)/fuzz-options: private wrapping := -Wl,--wrap=exit,--wrap=getopt_long,--wrap=report_load,--wrap=execvp

$(O)/obj/command-main.o: $(O)/obj/user/cli/main.o
	@objcopy --redefine-sym main=command_main $< $@

$(fuzz_suites:%=$(O)/%): $(O)/fuzz-%: $(O)/obj/selftests/fuzz/%.o $(O)/obj/command-main.o \
		$(filter-out %/main.o,$(cli_objects)) $(product_archives)
	$(call quiet,LD)$(link) -fsanitize=fuzzer $(wrapping) -o $@ $^ $(product_libs)
