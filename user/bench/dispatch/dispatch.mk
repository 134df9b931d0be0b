# SPDX-License-Identifier: MIT
# `ptrtag bench dispatch`: its code with and without retpolines, and with a profile.

dispatch_source := user/bench/dispatch
dispatch_out := $(O)/obj/$(dispatch_source)
dispatch_builds := $(foreach file,ways profiled,$(dispatch_out)/plain-$(file).o $(dispatch_out)/retpoline-$(file).o)
dispatch_objects := $(dispatch_builds) $(dispatch_out)/group.o $(dispatch_out)/input.o
bench_objects += $(dispatch_objects)
generated_headers += $(generated)/dispatch-shapes.h

$(generated)/dispatch-shapes.h: $(dispatch_source)/shapes.awk | $(required)/awk
	@mkdir -p $(@D)
	$(call quiet,GEN)LC_ALL=C awk -f $< >$@
$(dispatch_objects): $(generated)/dispatch-shapes.h $(O)/obj/compile.stamp

is_clang = $(findstring clang,$(shell $(CC) --version))
retpoline_flags = $(if $(filter x86,$(lib_arch)),-fcf-protection=none \
	$(if $(is_clang),-mretpoline,-mindirect-branch=thunk),-DUNAVAILABLE)
# Debug information for thousands of like cases would double the time to build.
compile_dispatch = $(compile) -g0 -fno-lto -fno-sanitize=all $($*_flags) -DWAYS_NAME=$(subst -,_,$(basename $(@F)))

$(dispatch_out)/%-ways.o: $(dispatch_source)/ways.c
	@mkdir -p $(@D)
	$(call quiet,CC)$(compile_dispatch) -MMD -MP -c -o $@ $<

# Profiling runs the code, and clang would need llvm-profdata as well.
can_profile = $(strip $(if $(is_clang)$(findstring UNAVAILABLE,$($*_flags))$(filter -mx32 -m32,$(CC) $(CFLAGS)),,\
	$(filter $(cpu),$(shell uname -m))))
define train
rm -f $(@:.o=.gcda) && $(compile_dispatch) -fprofile-generate -c -o $@ $< && \
	$(compile_dispatch) -o $(@:.o=) $(addprefix $(dispatch_source)/,train.c input.c) $@ -lgcov && \
	$(@:.o=) &&
endef
$(dispatch_out)/%-profiled.o: $(dispatch_source)/profiled.c $(addprefix $(dispatch_source)/,train.c input.c)
	@mkdir -p $(@D)
	$(call quiet,CC)$(if $(can_profile),$(train)) \
		$(compile_dispatch) $(if $(can_profile),-fprofile-use,-DUNAVAILABLE) -MMD -MP -c -o $@ $<
