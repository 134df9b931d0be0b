# SPDX-License-Identifier: MIT
# From the expanded help, the members of each struct command, as NAME_USAGE. Each
# long option gets a number, such as OPTION_HOST.

function add_text(line) {
	gsub(/[\\"]/, "\\\\&", line)
	text[command] = text[command] "\t\t\"" line "\\n\" \\\n"
}

function add_option(usage,    letter, word, has_value, id) {
	letter = usage ~ /^-.,/ ? substr(usage, 2, 1) : ""
	has_value = split(substr(usage, letter ? 7 : 3), word, " ") > 1
	id = "OPTION_" toupper(word[1])
	gsub(/-/, "_", id)
	if (letter) {
		letters[command] = letters[command] letter (has_value ? ":" : "")
		id = "'" letter "'"
	} else if (!(id in is_numbered)) {
		is_numbered[id]
		ids = ids "\t" id ",\n"
	}
	options[command] = options[command] sprintf("\t\t{ \"%s\", %s_argument, NULL, %s }, \\\n",
						    word[1], has_value ? "required" : "no", id)
}

/^= \+/ { next }
/^= / {
	commands[++nr_commands] = command = $2
	# The options of a command that it runs are not its own.
	letters[command] = /-- COMMAND/ ? "+:" : ":"
	add_text("Usage:" (command == "ptrtag" ? "" : " ptrtag") substr($0, 2))
	add_text("")
	getline
	add_text($0 ".")
	next
}
{ add_text($0) }
/^  -/ { add_option(substr($0, 3, length($0) > 26 && substr($0, 26, 1) == " " ? 24 : length($0))) }
END {
	printf "enum {\n\tBEFORE_THE_OPTIONS = 255,\n%s};\n", ids
	for (c = 1; c <= nr_commands; c++) {
		command = commands[c]
		printf "\n#define %s_OPTIONS .letters = \"%s\", .options = (const struct option[]){ \\\n%s\t\t{ 0 } }\n",
		       toupper(command), letters[command], options[command]
		printf "#define %s_HELP .help = \\\n%s\n", toupper(command), text[command]
		printf "#define %s_USAGE .name = \"%s\", %s_HELP, %s_OPTIONS\n", toupper(command), command, toupper(command), toupper(command)
	}
}
