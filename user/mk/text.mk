# SPDX-License-Identifier: MIT
# What is made from text: the commands' help and options, and the man pages.

text_tools := user/mk/text
man := $(generated)/man
awk = @mkdir -p $(@D); LC_ALL=C awk $(addprefix -f ,$(filter %.awk,$^))
awk_inputs = $(filter-out %.awk %.in,$^)
# Puts standard input in the place of @GENERATED@.
into_template = sed -e '/^@GENERATED@$$/{r /dev/stdin' -e 'd}' $(filter %.in,$^)

$(generated)/help.txt: $(text_tools)/expand-help.awk user/include/ptrtag/needs.h user/cli/help.txt | $(required)/awk
	$(awk) $(awk_inputs) >$@
$(generated)/usage.h: $(text_tools)/help-to-c.awk $(generated)/help.txt
	$(awk) $(awk_inputs) >$@
generated_headers += $(generated)/usage.h
$(cli_objects) $(call objects,user/common/command.c user/bench/main.c user/bench/json.c): $(generated)/usage.h

$(man)/ptrtag.1: $(text_tools)/roff.awk $(text_tools)/help-to-man.awk $(generated)/help.txt user/man/ptrtag.1.in
	$(awk) $(awk_inputs) | $(into_template) >$@
$(man)/ptrtag-report.5: $(text_tools)/roff.awk $(text_tools)/manual-to-man.awk docs/reports.md user/man/ptrtag-report.5.in
	$(awk) -v headings='Facts|The format' $(awk_inputs) | $(into_template) >$@

# A page for each of these headers. Some take in a second one.
man_subjects := choose scheme facts word int double specialise note atomic untagging pool ref word32 scan dispatch
more_for_choose := needs
more_for_scan := scan-core
headers_of = $(patsubst %,user/include/ptrtag/%.h,$(1) $(more_for_$(1)))
functions_of = $(shell LC_ALL=C awk -v list=1 -f $(text_tools)/roff.awk -f $(text_tools)/header-to-man.awk $(call headers_of,$(1)))
subject_pages := $(man_subjects:%=$(man)/ptrtag-%.3)

$(subject_pages): $(man)/ptrtag-%.3: $(text_tools)/roff.awk $(text_tools)/header-to-man.awk $(wildcard user/include/ptrtag/*.h)
	$(awk) -v page=ptrtag-$* $(call headers_of,$*) >$@
$(man)/libptrtag.3: $(subject_pages) user/man/libptrtag.3.in
	@sed -sn '/^\.SH NAME/{n; s/^\([^, ]*\).* \\- /.TP\n.BR \1 (3)\n/p}' $(subject_pages) | $(into_template) >$@

library_pages := $(man)/libptrtag.3 $(subject_pages) user/man/ptrtag_value.3
command_pages := $(man)/ptrtag.1 $(man)/ptrtag-report.5
lib: $(library_pages)
command: $(command_pages)
