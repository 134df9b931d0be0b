# SPDX-License-Identifier: MIT
# make targets [ONLY=a,b]. Ours is built as a user would: -O2, and no -march.

.PHONY: targets targets-built
t := $(O)/targets
programs := user/bench/targets/programs
as_a_user = $(call quiet,CC)mkdir -p $(@D); $(CC) -O2 -Iuser/include -o $@ $<

targets:
	@user/mk/need-packages build targets
	@$(MAKE) -s $(parallel) targets-built
	@$(t)/measure $(t) $(ONLY)

targets-built: $(addprefix $(t)/,measure first-call-static first-call-shared first-call-peer)
	@$(MAKE) static O=$(t)/static

$(t)/measure: $(call objects,$(wildcard user/bench/targets/*.c)) $(product_archives)
	@mkdir -p $(@D)
	$(call quiet,LD)$(link) -o $@ $^ -lm

$(t)/first-call-static: $(programs)/first-call.c $(O)/libptrtag.a
	$(as_a_user) $(O)/libptrtag.a
$(t)/first-call-shared: $(programs)/first-call.c $(O)/libptrtag.so
	$(as_a_user) -L$(O) -Wl,-rpath,$(abspath $(O)) -lptrtag
$(t)/first-call-peer: $(programs)/first-call.c
	$(as_a_user) -DPEER -O3 -march=native -lcpu_features
