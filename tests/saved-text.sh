#!/bin/sh
# Specs, platforms and packs as editors and word processors save them give the same C.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

mkdir plain
cat > 'plain/my edges.ins' <<'END'
; Größe, in a comment.
(use gains)
(include "my parts.ins")
(input  a u8 (m n))
(output b u8 (m n))
(= b (louder (half (⊕ a [[-1 0 1]]
                      :border mirror))))
END
echo '(define (half x) (div x 2))' > 'plain/my parts.ins'
cat > plain/gains.pack <<'END'
(operator (louder ?x)
  :doc """
    Three times X.
    """
  => (* ?x 3))
END
printf '%s\n' '; A comment.' '((PL C)' ' (SIMD SSE2))' > 'plain/my machine.exps'

generate() {
    "$DSLGEN" "$1/my edges.ins" "$1/my machine.exps"
}
generate plain > expected.c

# saved NAME COMMAND...: each file passes through the command, into the directory NAME.
saved() {
    directory=$1
    shift
    mkdir "$directory"
    for file in plain/*; do
        "$@" < "$file" > "$directory/${file#plain/}"
    done
}

same() {
    saved "$@"
    generate "$1" | cmp - expected.c || fail "$1 gives other C"
}

# marked BYTES ENCODING
marked() {
    printf '%b' "$1"
    sed 's/$/\r/' | iconv -f UTF-8 -t "$2"
}

export LC_ALL=C
same 'with CRLF' sed 's/$/\r/'
same cr tr '\n' '\r'
same bom marked '\0357\0273\0277' UTF-8
same utf-16le marked '\0377\0376' UTF-16LE
same utf-16be marked '\0376\0377' UTF-16BE
same utf-32 marked '\0377\0376\0\0' UTF-32LE
same tabs sed 's/^ \{2,\}/\t/; s/\([a-z]\) /\1\t/; s/my\t/my /'
same capitals sed 's/(input/(INPUT/; s/u8/U8/; s/mirror/Mirror/; s/:border/:Border/; s/(div/(DIV/; s/(use/(Use/'
# shellcheck disable=SC1111,SC1112 # The curly quotes are the point.
same curly sed 's/"my\(.*\)"/“my\1”/; s/\[-1/[–1/'
same latin-1 sed 's/Größe/Gr\xf6\xdfe/'
same spaces sed 's/(input  a/(input\xc2\xa0\xe2\x80\x83a\xe2\x80\x8b/'

# An error's line and column count as the editor's do.
sed -i 's/mirror/mirrer/' 'plain/my edges.ins'
saved wide marked '\0377\0376' UTF-16LE
saved old tr '\n' '\r'
for directory in wide old; do
    expect_failure 1 'my edges.ins:7:31: error: mirrer' generate $directory
done

# What cannot be read is named.
saved unmarked iconv -f UTF-8 -t UTF-16LE
expect_failure 1 'save it as UTF-8' generate unmarked
saved latin-1-name sed 's/input  a/input \xe4/'
expect_failure 1 'my edges.ins:4:8: error: the byte 0xE4 is not text here; save the file as UTF-8' \
    generate latin-1-name
printf '\377\376(\0\0\330' > cut.ins
expect_failure 1 'cut.ins starts as UTF-16, but is not that from byte 4 on' "$DSLGEN" cut.ins
printf '{\\rtf1\\ansi (input a u8)}' > word.ins
expect_failure 1 'save it as plain text' "$DSLGEN" word.ins
