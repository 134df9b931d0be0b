# SPDX-License-Identifier: MIT
# make install, install-lib, uninstall and deb.

.PHONY: install install-lib uninstall deb

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
UNITDIR ?= $(PREFIX)/lib/systemd/system

define newline


endef

# Both lists are read twice: with the verb put, and with the verb take.
define library_files
$(call $(1)_files,$(LIBDIR),$(O)/libptrtag.a $(O)/$(library_file))
$(call $(1)_links,$(LIBDIR),$(SONAME) libptrtag.so,$(library_file))
$(call $(1)_files,$(INCLUDEDIR),user/include/ptrtag.h user/include/ptrtag.hpp)
$(call $(1)_files,$(DATADIR)/libptrtag,user/dist/gdb/ptrtag-gdb.py)
$(call $(1)_files,$(INCLUDEDIR)/ptrtag,$(wildcard user/include/ptrtag/*.h))
$(call $(1)_filled,$(LIBDIR)/pkgconfig,user/dist/ptrtag.pc)
$(call $(1)_filled,$(LIBDIR)/cmake/ptrtag,$(wildcard user/dist/cmake/*))
$(call $(1)_filled,$(MANDIR)/man3,$(library_pages))
$(foreach subject,$(man_subjects),$(call $(1)_links,$(MANDIR)/man3,$(addsuffix .3,$(call functions_of,$(subject))),ptrtag-$(subject).3)$(newline))
endef

define command_files
$(call $(1)_files,$(BINDIR),$(if $(filter put,$(1)),$(programs),ptrtag ptrtag-bench),755)
$(call $(1)_filled,$(MANDIR)/man1,$(man)/ptrtag.1)
$(call $(1)_links,$(MANDIR)/man1,ptrtag-bench.1,ptrtag.1)
$(call $(1)_filled,$(MANDIR)/man5,$(man)/ptrtag-report.5)
$(call $(1)_files,$(DATADIR)/bash-completion/completions,user/dist/bash/ptrtag)
$(call $(1)_files,$(DATADIR)/ptrtag,user/dist/ansible/survey.yml user/dist/prometheus/alerts.yml)
$(call $(1)_files,$(DATADIR)/ptrtag/fleet,$(wildcard user/examples/fleet/*))
$(call $(1)_files,$(DATADIR)/doc/ptrtag,$(wildcard docs/*.*) docs/ABI/sysfs-kernel-ptrtag)
$(call $(1)_files,$(DATADIR)/doc/ptrtag/charts,$(wildcard docs/charts/*))
$(call $(1)_filled,$(UNITDIR),$(wildcard user/dist/systemd/*))
endef

staged = $(call quote,$(DESTDIR)$(1))
enter = $(if $(V),,@)set -e; umask 022; mkdir -p $(call staged,$(1)); to=$(call staged,$(1));
replacement = $(subst |,\|,$(subst &,\&,$(subst \,\\,$(1))))
fill = sed $(foreach name,VERSION DATE SONAME PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR,\
	-e $(call quote,s|@$(name)@|$(call replacement,$($(name)))|g))

put_files = $(enter) install -m $(or $(3),644) $(2) "$$to"
put_links = $(enter) for name in $(2); do ln -sf $(3) "$$to/$$name"; done
put_filled = $(enter) for file in $(2); do $(fill) $$file >"$$to/$$(basename $$file)"; done

take_files = $(if $(V),,@)for name in $(notdir $(2)); do rm -f $(call staged,$(1))/$$name || exit; done
take_links = $(take_files)
take_filled = $(take_files)
own_directories = $(call staged,$(INCLUDEDIR)/ptrtag) $(call staged,$(LIBDIR)/cmake/ptrtag) \
	$(call staged,$(DATADIR)/libptrtag) $(call staged,$(DATADIR)/ptrtag/fleet) $(call staged,$(DATADIR)/ptrtag) \
	$(call staged,$(DATADIR)/doc/ptrtag/charts) $(call staged,$(DATADIR)/doc/ptrtag)

require_absolute = $(foreach name,PREFIX BINDIR LIBDIR INCLUDEDIR DATADIR MANDIR UNITDIR,\
	$(if $(filter /%,$(firstword $($(name)) /)),,$(error $(name) must be an absolute path, not '$($(name))')))
# Otherwise the loader would not find a library in /usr/local/lib. musl has no cache.
refresh_loader = $(if $(DESTDIR),,@[ ! -w /etc/ld.so.cache ] || PATH=$$PATH:/sbin ldconfig)

install-lib: lib
	$(require_absolute)
	$(call library_files,put)
	$(refresh_loader)

install: install-lib command
	$(call command_files,put)
	@echo Installed in $(call staged,$(PREFIX))

uninstall:
	$(require_absolute)
	$(call library_files,take)
	$(call command_files,take)
	@rmdir $(own_directories) 2>/dev/null || :
	$(refresh_loader)

# In a copy, because Debian's tools want debian/ at the top.
deb_source := $(O)/deb/ptrtag-$(VERSION)
deb:
	@user/mk/need-packages build deb
	@rm -rf $(O)/deb
	@mkdir -p $(deb_source)
	@cp -R Makefile Kbuild LICENSE README.md bpf docs kmod selftests user $(deb_source)
	@cp -R user/dist/debian $(deb_source)
	@cd $(deb_source) && env -u MAKEFLAGS -u MAKELEVEL -u O dpkg-buildpackage --build=binary --no-sign
	@ls $(O)/deb/*.deb
