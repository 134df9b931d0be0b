# SPDX-License-Identifier: GPL-2.0
# make targets [ONLY=a,b]. Ours is built as a user would: -O2, and no -march.

.PHONY: targets targets-built
t := $(O)/targets
measured := selftests/speed/programs
as_a_user = $(call quiet,CC)mkdir -p $(@D); $(CC) -O2 -Iuser/include -o $@ $<

targets:
	@user/mk/need-packages build targets
	@$(MAKE) -s $(parallel) targets-built
	@$(t)/measure $(t) $(ONLY)

# NAME-COMPILER-SIDE
counted := $(foreach name,vm-O2 vm-O0 stack,$(foreach cc,gcc clang,$(name)-$(cc)-ours $(name)-$(cc)-peer))
part = $(word $(1),$(subst -, ,$*))

targets-built: $(O)/ptrtag $(addprefix $(t)/,$(counted) measure first-call-static first-call-shared first-call-peer \
		on-mimalloc on-jemalloc on-glibc on-bump heap-workloads-ours heap-workloads-peer)
	@$(MAKE) static-deps O=$(t)/static
	@$(MAKE) static O=$(t)/static WITH_BENCH=n

# Inline code takes its user's flags, so both sides get the same ones.
loop_builds := $(foreach cc,gcc clang,$(addprefix $(cc)_,1 16 32 64))
loop_objects := $(loop_builds:%=$(O)/obj/loops/%.o)
$(loop_objects): $(O)/obj/loops/%.o: $(measured)/value-loops.c
	@mkdir -p $(@D)
	$(call quiet,CC)$(firstword $(subst _, ,$*)) $(base_flags) -O2 -DLOOPS_NAME=loops_$* \
		-falign-functions=64 -falign-loops=$(lastword $(subst _, ,$*)) -MMD -MP -c -o $@ $<

scan_peers := $(foreach cc,gcc clang,$(O)/obj/scans/$(cc)_native.o $(O)/obj/scans/$(cc)_plain.o)
$(scan_peers): $(O)/obj/scans/%.o: user/bench/scan/loops.c
	@mkdir -p $(@D)
	$(call quiet,CC)$(firstword $(subst _, ,$*)) $(base_flags) -DLOOPS_NAME=scans_$* \
		$(if $(filter %_native,$*),-O3 -march=native,-O2) -falign-loops=64 -MMD -MP -c -o $@ $<

highway_peers := $(O)/obj/highway/native.o $(O)/obj/highway/avx2.o
$(highway_peers): $(O)/obj/highway/%.o: $(measured)/highway.cpp
	@mkdir -p $(@D)
	$(call quiet,CXX)clang++ -O3 $(if $(filter native,$*),-march=native,-march=haswell -maes) -DHWY_COMPILE_ONLY_STATIC -DHWY_WANT_AVX3_DL -fno-exceptions \
		-Iuser/include -DLOOPS_NAME=highway_$* -falign-functions=64 -MMD -MP -c -o $@ $<

$(O)/obj/selftests/speed/%.o: own_flags := -falign-functions=64 -falign-loops=64
$(t)/measure: $(call objects,$(wildcard selftests/speed/*.c)) $(loop_objects) $(scan_peers) $(highway_peers) $(O)/obj/bench.a $(product_archives)
	@mkdir -p $(@D)
	$(call quiet,LD)$(link) -o $@ $^ $(product_libs) -lm

$(t)/first-call-static: $(measured)/first-call.c $(O)/libptrtag.a
	$(as_a_user) $(O)/libptrtag.a
$(t)/first-call-shared: $(measured)/first-call.c $(O)/libptrtag.so
	$(as_a_user) -L$(O) -Wl,-rpath,$(abspath $(O)) -lptrtag
$(t)/first-call-peer: $(measured)/first-call.c
	$(as_a_user) -DPEER -O3 -march=native -lcpu_features
$(t)/vm-%: $(wildcard user/examples/vm/*) $(measured)/vm-by-hand.h $(O)/libptrtag.a
	$(call quiet,CC)mkdir -p $(@D); $(call part,2) -$(call part,1) -Iuser/include -o $@ $(filter %.c %.a,$^) \
		$(if $(filter %-peer,$*),-include $(measured)/vm-by-hand.h)
$(t)/stack-%: $(measured)/stack.cpp $(O)/libptrtag.a
	$(call quiet,CXX)mkdir -p $(@D); $(if $(filter gcc-%,$*),g++,clang++) -O2 -Iuser/include -o $@ $^ \
		$(if $(filter %-peer,$*),-DPEER)
$(t)/heap-workloads-%: $(measured)/heap-workloads.c selftests/support/workloads.h $(O)/libptrtag.a
	$(as_a_user) -D_GNU_SOURCE -Iuser -Iselftests -pthread \
		$(if $(filter peer,$*),-O3 -march=native -fno-plt -DMIMALLOC -lmimalloc,$(O)/libptrtag.a)
$(t)/on-bump: $(measured)/on-bump.c $(wildcard user/bench/heaps/*)
	$(as_a_user) -O3 -march=native -Iuser user/bench/checkpoint.c
$(t)/on-%: $(measured)/on-peer.c $(wildcard user/bench/heaps/*)
	$(as_a_user) -O3 -march=native -fno-plt -Iuser user/bench/checkpoint.c \
		$(if $(filter mimalloc,$*),-DMIMALLOC) $(if $(filter glibc,$*),,-l$*)
