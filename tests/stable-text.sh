#!/bin/sh
# The generated text depends on the spec and the platform alone, and a small change stays small.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

sobel=$SRCDIR/specs/image/sobel.ins
version=$("$DSLGEN" --version)

# No date, version or path

for spec in "$SRCDIR"/specs/image/*.ins; do
    "$DSLGEN" "$spec" "$SRCDIR/platforms/avx2-threads.exps" -o "$tmp/out.c"
    if grep -F -e "$SRCDIR" -e "$tmp" -e specs/ -e packs/ -e platforms/ -e "$version" \
        -e "dslgen v" -e "v${version#dslgen }" -e __DATE__ -e __FILE__ out.c out.h ||
        grep -E "(^|[^0-9A-Za-z.])$(date +%Y)([^0-9]|\$)|[0-9]:[0-9][0-9]" out.c out.h; then
        fail "the code for $spec says when or where it was made"
    fi
done

# The same bytes from elsewhere

mkdir -p far/home far/work
cp -R "$SRCDIR/packs" "$SRCDIR/platforms" far/home
cp "$sobel" far/work
cp "$SRCDIR/platforms/avx2-threads.exps" far/work/mine.exps
"$DSLGEN" "$sobel" avx2-threads -o sobel.c
(cd far/work && DSLGEN_HOME=../home LC_ALL=C.UTF-8 TZ=UTC-14 "$DSLGEN" sobel.ins mine.exps -o other.c)
cmp sobel.c far/work/other.c
cmp sobel.h far/work/other.h

# An unrelated output renames nothing

# routines FILE: the functions that compute b or a stage of it.
routines() {
    sed -n '/^static .* example_\(b\|logs\)_[a-z0-9_]*(/,/^}/p' "$1"
}

declarations='(input other i16 (k)) (output extra i32 (k))'
statement='(= extra (⊕ (square (⊕ other [1 5 1] :border wrap)) [2 0 3] :border mirror))'
for program in sobel wallis average-rgb; do
    spec=$SRCDIR/specs/image/$program.ins
    cp "$spec" alone.ins
    { echo "$declarations $statement" && cat "$spec"; } > before.ins
    { cat "$spec" && echo "$declarations $statement"; } > after.ins
    for platform in c avx2-threads; do
        for variant in alone before after; do
            "$DSLGEN" $variant.ins $platform --name example > $variant.c
            routines $variant.c > $variant.routines
        done
        expect_text alone.routines example_b_centre
        expect_text before.c example_extra
        for variant in before after; do
            diff -u alone.routines $variant.routines ||
                fail "an output $variant those of $program changes them on $platform"
        done
    done
done
