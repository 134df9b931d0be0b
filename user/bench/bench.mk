# SPDX-License-Identifier: MIT
# ptrtag-bench, the program that `ptrtag bench` runs.

bench_main := $(call objects,user/bench/main.c)
bench_objects := $(filter-out $(bench_main),\
	$(call objects,$(wildcard $(patsubst %,user/%/*.c,bench bench/heaps bench/scan)) user/bench/abi/images.c))

# So that where a loop happens to lie does not decide a comparison.
$(O)/obj/user/bench/%.o: own_flags := -falign-functions=64 -falign-loops=64

include user/bench/abi/abi.mk
include user/bench/dispatch/dispatch.mk

$(bench_main) $(bench_objects): | $(requirements)
$(O)/obj/bench.a: $(bench_objects)

$(O)/ptrtag-bench: $(bench_main) $(O)/obj/bench.a $(product_archives) $(O)/obj/link.stamp
	$(call quiet,LD)$(link) -o $@ $(filter %.o %.a,$^) $(jansson_libs) -pthread
