# SPDX-License-Identifier: MIT
# What the makers of man pages share.

function roff(text) {
	gsub(/\\/, "\\&e", text)
	gsub(/-/, "\\-", text)
	gsub(/\^/, "\\(ha", text)
	gsub(/'/, "\\(aq", text)
	return text ~ /^\./ ? "\\&" text : text
}

# Each match of @pattern is put in @font, less its first @skip characters and its last @drop.
function in_font(text, pattern, font, skip, drop,    done) {
	for (done = ""; match(text, pattern); text = substr(text, RSTART + RLENGTH))
		done = done substr(text, 1, RSTART - 1) "\\f" font substr(text, RSTART + skip, RLENGTH - skip - drop) "\\fR"
	return done text
}
