# SPDX-License-Identifier: MIT
# The programs of `ptrtag bench abi`. Their flags are fixed, being what is measured.

abi_source := user/bench/abi
abi_images := $(addprefix $(O)/obj/abi-images/,m64 mx32 m32)
bare := -std=gnu11 -O2 -ffreestanding -fno-stack-protector -fno-asynchronous-unwind-tables

$(abi_images): $(wildcard $(abi_source)/*.[ch] user/bench/heaps/*.h) $(O)/obj/compile.stamp
	@mkdir -p $(@D)
	@$(CC) -$(@F) $(bare) -fPIC -Wa,-mrelax-relocations=no -c -o $@-pic.o $(abi_source)/pic.c
	$(call quiet,CC)$(CC) -$(@F) $(bare) -fno-pie -nostdlib -static -s -Wl,--no-relax \
		-o $@ $(abi_source)/program.c $(abi_source)/bare.c $@-pic.o

ifeq ($(lib_arch),x86)
$(O)/obj/$(abi_source)/images.o: $(abi_images)
$(O)/obj/$(abi_source)/images.o: own_flags := -DIMAGE_DIRECTORY='"$(O)/obj/abi-images"' -fno-lto
endif
