#!/bin/sh
# The examples in the manual give what they say, compiled and in the evaluator.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# A lisp block that starts with "; NAME.ins" is that file. In any other, each "EXPR ; => VALUE"
# becomes an output named after its line; [EXPR VALUE] is an error unless the shapes are equal.
# The number of rows may come from data, so that is compared when it runs.
# A console block becomes a script of its commands, and the text that they must print.
extract() {
    awk '
        /^```./ { kind = substr($0, 4); start = NR; file = "block-" NR ".ins"; next }
        /^```/ { kind = ""; next }
        kind == "console" && /^\$ / { print substr($0, 3) (/^\$ dslgen/ ? " \"$@\"" : "") > ("transcript-" start ".sh"); next }
        kind == "console" { print > ("transcript-" start ".expected"); next }
        kind != "lisp" { next }
        NR == start + 1 && match($0, /^; [a-z-]+\.ins/) { file = substr($0, 3, RLENGTH - 2) }
        split($0, sides, /; => /) == 2 {
            got = sides[1]
            rows = 1
            if (sides[2] ~ /^\[/) {
                rows = "(== (size " got " 0) (size " sides[2] " 0))"
                got = "(crop " got " (0) ((size " sides[2] " 0)) :border clamp)"
            }
            printf "(output line%d bool)\n(= line%d (let ((both [%s %s]))", NR, NR, got, sides[2] > file
            print " (and " rows " (all (== (at both 0) (at both 1))))))" > file
            next
        }
        { print > file }' "$1"
}

mkdir bin
ln -s "$DSLGEN" bin/dslgen
export DSLGEN_HOME="$SRCDIR"

# examine PAGE ENGINE...
examine() (
    page=$SRCDIR/docs/$1
    mkdir "$1"
    cd "$1"
    shift
    extract "$page"
    for engine; do
        for block in block-*.ins; do
            "$DSLGEN" run "$block" "$engine"
        done > results
        grep -n '^[^`]*; => ' "$page" | sed 's/^\([0-9]*\):.*/line\1=1/' | sort > expected
        sort results | diff expected - || fail "those lines of $page are wrong ($engine)"
        option=${engine#native}
        for transcript in transcript-*.sh; do
            [ -f "$transcript" ] || continue
            PATH=$tmp/bin:$PATH sh -e "$transcript" ${option:+"$option"} > printed
            diff "${transcript%.sh}.expected" printed || fail "$transcript $engine printed something else"
        done
    done
)

examine language.md native --reference
examine patterns.md --reference ${DSLGEN_FULL:+native}
examine meshes.md --reference ${DSLGEN_FULL:+native}
examine uniform-meshes.md --reference ${DSLGEN_FULL:+native}
examine query.md --reference ${DSLGEN_FULL:+native}

# A wrong value or shape is noticed.
# shellcheck disable=SC2016 # The backquotes are Markdown.
printf '```lisp\n%s\n```\n' '(+ [1 2] 1) ; => [2 4]' '(+ [1 1] 1) ; => 2' > wrong.md
extract wrong.md
[ "$("$DSLGEN" run block-1.ins --reference)" = line2=0 ] || fail 'a wrong value passed'
expect_failure 1 'must have one shape' "$DSLGEN" run block-4.ins --reference
examine graphs.md --reference ${DSLGEN_FULL:+native}
examine traversals.md --reference ${DSLGEN_FULL:+native}
examine sets.md --reference ${DSLGEN_FULL:+native}
