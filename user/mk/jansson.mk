# SPDX-License-Identifier: MIT
# Finding jansson. A cross compiler seldom has a static one, so a static build
# that lacks it compiles JANSSON_SOURCE: by default Debian's, from the cache.

toolchain_has_jansson := $(if $(STATIC),$(shell echo 'char json_object(); int main() { return json_object(); }' | \
	$(CC) $(CFLAGS) $(LDFLAGS) -w -static -xc - -ljansson -o /dev/null 2>/dev/null && echo y),y)

ifdef toolchain_has_jansson
jansson_flags := $(shell $(PKG_CONFIG) --cflags jansson 2>/dev/null)
jansson_libs := $(or $(shell $(PKG_CONFIG) --libs jansson 2>/dev/null),-ljansson)
else
jansson_archive := $(O)/obj/jansson/libjansson.a
jansson_flags := -isystem $(O)/obj/jansson

$(jansson_archive): user/mk/build-jansson $(O)/obj/compile.stamp
	$(call quiet,MAKE)user/mk/build-jansson $(@D) $(call quote,$(CC) $(CPPFLAGS) $(CFLAGS)) \
		$(call quote,$(AR)) $(JANSSON_SOURCE)

$(feature_objects) $(cli_objects): | $(jansson_archive)
endif

base_flags += $(jansson_flags)
