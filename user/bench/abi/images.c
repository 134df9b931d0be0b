// SPDX-License-Identifier: MIT
#include <stddef.h>

#include "images.h"
#include "common/embed.h"

#ifdef IMAGE_DIRECTORY
#define IMAGE(name) name##_start, name##_end
EMBED(m64, IMAGE_DIRECTORY "/m64");
EMBED(mx32, IMAGE_DIRECTORY "/mx32");
EMBED(m32, IMAGE_DIRECTORY "/m32");
#else
#define IMAGE(name) NULL, NULL
#endif

const struct abi_image abi_images[NR_ABI_IMAGES] = {
	{ "x86-64", IMAGE(m64),
	  "this kernel is 32-bit, or may not run a program from memory" },
	{ "x32", IMAGE(mx32),
	  "this kernel does not run x32 programs (on Debian, boot with syscall.x32=y)" },
	{ "i386", IMAGE(m32),
	  "this kernel does not run i386 programs (see ia32_emulation=)" },
};
