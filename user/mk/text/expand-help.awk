# SPDX-License-Identifier: MIT
# needs.h help.txt: prints the commands of help.txt, each with its parts put in.

function add(part, line) { lines[part, ++count[part]] = line }

# row(member, type, role, least, most, limit of advice, words, help)
function add_need(row,    field, quoted, words, n, i, value, line) {
	split(row, field, /[(,] */)
	split(row, quoted, "\"")
	gsub(/_/, "-", field[2])
	value = field[3] == "FLAG" ? "" : " N"
	if (field[3] == "WORD") {
		value = ""
		n = split(quoted[2], words, "|")
		for (i = field[5] + 1; i <= n; i++)
			value = value (value ? "|" : " ") words[i]
	}
	line = sprintf("  %-23s %s", "--" field[2] value, quoted[4])
	add("+needs", line)
	if (field[4] == "PROMISED")
		add("+promises", line)
}

function put(part,    i, last) {
	for (last = count[part]; lines[part, last] == "" && last;)
		last--
	for (i = 1; i <= last; i++)
		if (lines[part, i] ~ /^\+/)
			put(lines[part, i])
		else
			print lines[part, i]
}

BEGIN {
	add("+needs", "NEEDS, which are what a program asks for, and promises in return:")
	add("+promises", "PROMISES, which the program keeps:")
}
FNR == NR {
	if (/^\trow\(/ || row)
		row = row $0
	if (row ~ /"\)/) {
		add_need(row)
		row = ""
	}
	next
}
/^#/ { next }
/^= / {
	part = $2
	if (part ~ /^\+/)
		next
	commands[++nr_commands] = part
}
{ add(part, $0) }
count[part] == 2 && part !~ /^(\+|ptrtag$)/ { add("+commands", sprintf("  %-8s %s", part, $0)) }
END {
	for (c = 1; c <= nr_commands; c++) {
		put(commands[c])
		print "\n= +common"
		put("+common")
	}
}
