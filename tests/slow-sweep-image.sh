#!/bin/sh
# Every shipped program that filters a picture, on every platform, at every width. Short of a full
# run, each gets a tenth of the builds.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

for program in sobel sobel-paper wallis average unsharp; do
    set -- "$@" "$SRCDIR/specs/image/$program.ins" "$SRCDIR/specs/image/$program-rgb.ins"
done
"$SRCDIR/tests/sweep/run" -n 10 "$@" > log || fail "$(grep -c '^ok' log) builds passed, but not all"
cat log

# The sweep cannot know that a spec has facts, or that a platform should have threads.
if grep 'sobel-paper.* 0 refused' log; then
    fail 'no size broke the facts'
fi
if grep -E ' on (threads|avx2-threads|native|slices-of-5):.* 0 threads started' log; then
    fail 'a platform with threads started none'
fi
