# dslgen --help | awk -f from-help.awk - dslgen.1.in
#
# Prints the second file with the help, as sections of a man page, in place of @HELP@, and with the
# environment's value in place of any other @NAME@.

function escaped(text,    result, at, character) {
    for (at = 1; at <= length(text); at++) {
        character = substr(text, at, 1)
        result = result (character in escapes ? escapes[character] : character)
    }
    return result ~ /^\./ ? "\\&" result : result
}

function add(line) {
    help = help line "\n"
}

function start_section(title) {
    if (title != section)
        add(".SH " toupper(title))
    section = title
}

# "dslgen run SPEC" has its first two words in bold, and "dslgen SPEC" its first.
function add_usage(line) {
    match(line, /dslgen( [a-z][-a-z]*)?/)
    add(".SY \"" escaped(substr(line, RSTART, RLENGTH)) "\"")
    add(escaped(substr(line, RSTART + RLENGTH + 1)))
    add(".YS")
}

function start_paragraph() {
    if ($1 == "dslgen") {
        start_section("Commands")
        add(".SS " escaped($2 ~ /^[a-z]/ ? "dslgen " $2 : "dslgen"))
    } else if (section == "Synopsis") {
        start_section("Description")
    } else if (match($0, /^[A-Z][a-z ]*: */)) {
        title = substr($0, 1, index($0, ":") - 1)
        $0 = substr($0, RLENGTH + 1)
        start_section(title ~ /^For the commands/ ? "Common options" : title)
    } else {
        add(".PP")
    }
}

# A term ends at two blanks, or else at the column where the meanings start.
function add_definition(line,    end) {
    end = match(line, /  /) ? RSTART : MEANING_COLUMN - 3
    if (!RSTART && substr(line, end, 1) != " ")
        end = length(line) + 1
    add(".TP")
    add("\\fB" escaped(substr(line, 1, end - 1)) "\\fP")
    add_text(substr(line, end))
}

function add_text(line) {
    sub(/^ +/, "", line)
    if (line != "")
        add(escaped(line))
}

BEGIN {
    MEANING_COLUMN = 20
    escapes["\\"] = "\\e"
    escapes["-"] = "\\-"
    escapes["'"] = "\\(aq"
    escapes["`"] = "\\(ga"
    escapes["\""] = "\\(dq"
    start_section("Synopsis")
}

NR == FNR {
    if ($0 == "") {
        follows_blank = 1
        next
    }
    if (follows_blank)
        start_paragraph()
    follows_blank = 0
    if (section == "Synopsis")
        add_usage($0)
    else if (section == "Examples" && $0 != "")
        add(".EX\n" escaped(substr($0, 3)) "\n.EE")
    else if ($0 ~ /^  [^ ]/)
        add_definition(substr($0, 3))
    else
        add_text($0)
    next
}

$0 == "@HELP@" {
    printf "%s", help
    next
}

match($0, /@[A-Za-z]+@/) {
    name = substr($0, RSTART + 1, RLENGTH - 2)
    $0 = substr($0, 1, RSTART - 1) escaped(ENVIRON[name]) substr($0, RSTART + RLENGTH)
}

{ print }

END { exit !section || section == "Synopsis" }
