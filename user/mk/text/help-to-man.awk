# SPDX-License-Identifier: MIT
# From the expanded help, the commands of ptrtag(1). What every command takes comes once, first.

function end_example() {
	if (in_example)
		print ".EE\n.RE"
	in_example = 0
}

/^= \+/ { end_example(); skips = ++nr_common > 1; next }
/^= / {
	skips = $2 == "ptrtag"
	if (!skips) {
		print ".SS ptrtag " roff(substr($0, 3))
		getline
		print roff($0) "."
	}
	next
}
skips || /^The manual is/ { next }
/^$/ { end_example(); print ".PP"; next }
/^Example:/ { print "Example:\n.RS\n.EX"; in_example = 1; next }
in_example { print roff(substr($0, 3)); next }
/^  -/ {
	has_text = substr($0, 26, 1) == " "
	usage = substr($0, 3, has_text ? 24 : length($0))
	sub(/ +$/, "", usage)
	print ".TP\n\\fB" roff(usage) "\\fR"
	if (has_text)
		print roff(substr($0, 27))
	next
}
{ sub(/^ +/, ""); print roff($0) }
