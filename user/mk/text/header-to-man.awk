# SPDX-License-Identifier: MIT
# -v page=NAME HEADER...: a man page from the comments of public headers. With -v list=1,
# it prints the page's functions instead.
#
# The first comment opens the page, and its first sentence is the summary. Each public type,
# macro and function follows its own comment. In a comment, "Return:" starts the result, which
# every function must give, and "EINVAL:" or "-EINVAL:" an error. Indented lines are code.

function prose(text) {
	text = in_font(roff(text), "@[a-z_0-9]+", "I", 1, 0)
	return in_font(text, "(ptrtag|PTRTAG)_[A-Za-z_0-9]+\\(\\)", "B", 0, 0)
}

# Sorts the lines of the last comment into about, result and errors.
function split_comment(    i, line, part, in_code) {
	split("", parts)
	part = "about"
	for (i = 1; i <= nr_comment; i++) {
		line = comment[i]
		if ((line ~ /^\t/) != in_code && line != "")
			parts[part] = parts[part] ((in_code = !in_code) ? ".EX\n" : ".EE\n")
		if (sub(/^Return: /, "", line)) {
			part = "result"
			line = (line ~ /^(ptrtag|[a-z]+(_|\.|->))/ ? substr(line, 1, 1) : toupper(substr(line, 1, 1))) substr(line, 2)
		} else if (match(line, /^-?E[A-Z0-9]+: /)) {
			part = "errors"
			parts[part] = parts[part] (parts[part] ? ".br\n" : "") ".B " roff(substr(line, 1, RLENGTH - 1)) "\n"
			line = substr(line, RLENGTH + 1)
		}
		if (in_code)
			gsub(/\t/, "    ", line)
		if (line != "" || part == "about" && comment[i + 1] !~ /^(Return|-?E[A-Z0-9]+): /)
			parts[part] = parts[part] (in_code ? roff(line) : line == "" ? ".sp" : prose(line)) "\n"
	}
	if (in_code)
		parts[part] = parts[part] ".EE\n"
	split("", comment)
	nr_comment = 0
}

function entry(name, text) { return text ? ".TP\n.BR " name " ()\n" text : "" }

# One parameter after another, on lines that fit a terminal.
function prototype(text,    n, parameter, i, line, done) {
	n = split(text, parameter, ", ")
	line = parameter[1]
	for (i = 2; i <= n; i++) {
		if (length(line parameter[i]) < 68) {
			line = line ", " parameter[i]
		} else {
			done = done line ",\n"
			line = "        " parameter[i]
		}
	}
	return in_font(done line ";\n", "ptrtag_[a-z_0-9]+\\(", "B", 0, 0)
}

function add_function(text,    name) {
	sub(/^PTRTAG_CHECKED_/, "bool", text)
	sub(/^PTRTAG_(INLINE|API)[ \t]*/, "", text)
	gsub(/[ \t]+/, " ", text)
	sub(/\( /, "(", text)
	sub(/\* /, "*", text)
	sub(/\).*/, ")", text)
	match(text, /[a-z_0-9]+\(/)
	name = substr(text, RSTART, RLENGTH - 1)
	split_comment()
	if (name ~ /_$/)
		return
	if (text ~ /^void [a-z]/ ? !parts["about"] : !parts["result"]) {
		print FILENAME ": the comment of " name " does not say what it does or returns" >"/dev/stderr"
		failed = 1
	}
	names = names (names ? ", " : "") name
	synopsis = synopsis prototype(text)
	functions = functions entry(name, parts["about"])
	results = results entry(name, parts["result"] ? parts["result"] : "Nothing.\n")
	errors = errors entry(name, parts["errors"])
}

function add_type(text, name,    is_private) {
	split_comment()
	is_private = parts["about"] ~ /private/
	gsub(/\t/, "    ", text)
	if (name !~ /_$/)
		types = types ".TP\n.B " name "\n" parts["about"] (is_private ? "" : ".EX\n" roff(text) ".EE\n")
}

# Reads on from this line up to the one that matches @last, without preprocessor lines.
function read_to(last, between,    text) {
	for (text = $0 between; $0 !~ last && (getline) > 0;)
		if (!/^#/)
			text = text $0 between
	return text
}

/^\/\* (SPDX|clang-format)/ { next }
/^\/\*/ {
	nr_comment = split(read_to("\\*/$", "\n"), comment, "\n") - 1
	for (i = n = 0; ++i <= nr_comment;)
		if (comment[i] !~ /^(\/\*| \*\/)$/) {
			comment[++n] = comment[i]
			gsub(/^(\/| )\* ?| \*\/$/, "", comment[n])
		}
	nr_comment = n
	if (!summary) {
		for (i = 1; i <= n && summary !~ /[.:]( |$)/; i++)
			summary = summary (summary ? " " : "") comment[i]
		sub(/[.:]( .*|$)/, "", summary)
		split_comment()
		opening = parts["about"]
		errors = parts["errors"] ? parts["errors"] : ""
	}
	next
}
/^PTRTAG_(INLINE|API|CHECKED_)/ { add_function(read_to("\\)", " ")); next }
/^(typedef )?(struct|enum) [a-z_0-9]+ \{/ { name = /^typedef/ ? $3 : $1 " " $2; add_type(read_to("^}", "\n"), name); next }
/^typedef .*\(/ { name = $3; sub(/\(.*/, "", name); add_type(read_to(";", "\n"), name); next }
/^#define PTRTAG_[A-Z_]*[A-Z][ (]/ && nr_comment {
	split_comment()
	match($0, /PTRTAG_[A-Z_]*(\([^)]*\))?/)
	macros = macros ".TP\n\\fB" substr($0, RSTART, RLENGTH) "\\fR\n" parts["about"]
}
{ nr_comment = 0 }
END {
	if (list) {
		gsub(/,/, "", names)
		print names
		exit failed
	}
	print ".TH " toupper(page) " 3 @DATE@ \"ptrtag @VERSION@\"\n.nr HY 0\n.nh\n.ad l\n.SH NAME"
	print roff(page) (names ? ", " names : "") " \\- " roff(tolower(substr(summary, 1, 1)) substr(summary, 2))
	printf ".SH SYNOPSIS\n.nf\n.B #include <ptrtag.h>\n%s.fi\n", synopsis ? ".sp\n" synopsis : ""
	printf ".SH DESCRIPTION\n%s", opening
	printf "%s%s%s", types ? ".SS Types\n" types : "", macros ? ".SS Macros\n" macros : "", functions ? ".SS Functions\n" functions : ""
	if (names)
		printf ".SH RETURN VALUE\n%s.SH ERRORS\n%s", results,
		       errors ? errors : "These functions fail only as their results say, and never set errno.\n"
	print ".SH SEE ALSO\n.BR libptrtag (3)"
	exit failed
}
