# SPDX-License-Identifier: MIT
# `make help` lists the targets. The kernel's build reads Kbuild instead.

O ?= build
override O := $(patsubst %/,%,$(O))
KDIR ?= /lib/modules/$(shell uname -r)/build

MAKEFLAGS += --no-builtin-rules --no-print-directory
.DELETE_ON_ERROR:
.SECONDARY:
.PHONY: all command lib single-header examples static module run deps clean help

# A sub-make on every core, unless the caller gave -j.
parallel = $(if $(filter -j%,$(MAKEFLAGS)),,-j$(shell nproc))

all: command lib

lib: $(O)/libptrtag.a $(O)/libptrtag.so

static:
	@$(MAKE) STATIC=y command

module:
	@test -f $(KDIR)/Makefile || { echo "No kernel headers in $(KDIR):" \
		"install them (Debian: linux-headers-$$(uname -r)), or set KDIR." >&2; exit 1; }
	$(MAKE) -C $(KDIR) M=$(CURDIR) modules

run:
	@user/mk/need-packages build
	@$(MAKE) $(parallel) all
	@echo; $(O)/ptrtag probe
	@echo; $(O)/ptrtag choose --tag-bits 3 --align 8
	@echo; $(O)/ptrtag bench 'tag/*-tag1-random-10k'

deps:
	@user/mk/need-packages build test
	@selftests/vm/fetch kernel-tools >/dev/null

clean:
	rm -rf $(addprefix $(O)/,obj abi deb examples guests results selftests single-header static-deps targets ptrtag ptrtag-bench libptrtag.* launch try-subject*)
	rm -f kmod/*.o kmod/*.ko kmod/*.mod kmod/*.mod.c kmod/.*.cmd kmod/modules.order \
		Module.symvers modules.order .*.cmd .module-common.o
	@rmdir $(O) 2>/dev/null || :

help:
	@echo 'make              the command and the libraries, in O (build)'
	@echo '                  WITH_ELF=n and the like leave parts out: see docs/installing.md'
	@echo 'make run          install what is missing, build, probe, choose, benchmark'
	@echo 'make lib          the libraries alone; takes CROSS_COMPILE'
	@echo 'make single-header   the library as one file to copy: build/single-header/ptrtag.h'
	@echo 'make static       a static ptrtag to copy to hosts, and ptrtag-bench; takes CROSS_COMPILE'
	@echo 'make static-deps  fetch the libraries for that, if a cross compiler lacks them'
	@echo 'make examples     the programs in user/examples'
	@echo 'make module       kmod/ptrtag.ko, for the kernel in KDIR'
	@echo 'make install      into PREFIX (/usr/local); also install-lib and uninstall'
	@echo 'make deb          Debian packages, in build/deb'
	@echo 'make test         install what is missing, then test here and in the guests'
	@echo 'make test-lam     the guests whose kernels take minutes to compile: LAM, and three more'
	@echo 'make test-long    try on every host, the Debian packages, a fresh machine, and faults in ps and trace'
	@echo 'make fuzz         every parser, for SECONDS (600) each'
	@echo 'make deps         only install what make test needs'
	@echo 'make selftests    the test programs, to copy to a test host'
	@echo 'make guest GUEST=name PROGRAM=file [ARGS=...] [ROOT=tree]   run your program in a guest'
	@echo 'make lint         the linters and type checks'
	@echo 'make targets [ONLY=a,b]   measure the speed targets'

include user/mk/product.mk
include user/mk/install.mk
include selftests/speed/speed.mk
include selftests/tests.mk
