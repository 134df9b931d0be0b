# SPDX-License-Identifier: MIT
# -v headings='A|B' PAGE.md: those sections of a page of the manual, for a man page.
# A row of a table becomes an entry, of its first two cells.

function prose(text,    link) {
	for (; match(text, /\[[^]]*\]\([^)]*\)/); text = substr(text, 1, RSTART - 1) link substr(text, RSTART + RLENGTH)) {
		link = substr(text, RSTART + 1, RLENGTH)
		link = substr(link, 1, index(link, "](") - 1)
	}
	return in_font(roff(text), "`[^`]*`", "B", 1, 1)
}

/^#/ {
	sub(/^#+ /, "")
	is_wanted = $0 ~ "^(" headings ")$"
	if (is_wanted)
		print ".SS " $0
	getline
	next
}
!is_wanted { next }
/^$/ { rows = 0; print ".PP"; next }
/^\|/ {
	split($0, cell, / ?\| ?/)
	if (++rows > 2)
		print ".TP\n" prose(cell[2]) "\n" prose(cell[3])
	next
}
{ print prose($0) }
