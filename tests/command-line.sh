#!/bin/sh
# The commands' options, files and exit statuses, on specs that compute next to nothing.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

echo '(input a u8 (m n)) (output b u8 (m n)) (= inner a) (= b inner)' > copy.ins
echo '(input gain f32) (input n i32) (output y f32) (output z i64) (= y gain) (= z n)' > scalars.ins
echo '(kernel one (output y i32) (= y 1)) (kernel two (output y i32) (= y 2))' > pair.ins
echo '(input a u8' > broken.ins
echo '((PL C))' > mine.exps
values='[[1 2 3] [4 5 6]]'

# expect_values FILE: a .npy file ends in those six bytes.
expect_values() {
    [ "$(tail -c 6 "$1" | od -An -tu1 | tr -d ' ')" = 123456 ] || fail "$1 has other values"
}

# Usage

"$DSLGEN" run --help > out
expect_text out 'Usage: dslgen SPEC'
"$DSLGEN" --version | grep -qx 'dslgen [0-9.]*' || fail 'no version'
expect_failure 2 'no spec' "$DSLGEN"
expect_failure 2 'did you mean --history?' "$DSLGEN" copy.ins --histroy
expect_failure 2 '-o needs a value' "$DSLGEN" copy.ins -o
expect_failure 2 '--name is given twice' "$DSLGEN" copy.ins --name a --name=b
expect_failure 2 'extra follows' "$DSLGEN" copy.ins c extra
expect_failure 2 'no option --reference' "$DSLGEN" copy.ins --reference
expect_failure 2 'expected NAME=VALUE' "$DSLGEN" run copy.ins c photo.png
expect_failure 2 'a is given twice' "$DSLGEN" run copy.ins a=1 a=2
expect_failure 1 'cannot read absent.ins' "$DSLGEN" absent.ins
expect_failure 1 'set DSLGEN_HOME' env DSLGEN_HOME="$tmp" "$DSLGEN" copy.ins

# Generating

"$DSLGEN" copy.ins c --name twin > printed.c
"$DSLGEN" --name=twin -o twin.c -- copy.ins c
cmp printed.c twin.c
expect_text twin.h 'int twin('

echo first > log
"$DSLGEN" copy.ins c --name twin -o /dev/stdout >> log
{ echo first && cat twin.c; } | cmp - log

expect_failure 1 'broken.ins:1:12: error:' "$DSLGEN" broken.ins c -o twin.c
rm twin.h && mkdir twin.h
expect_failure 1 'cannot write twin.h' "$DSLGEN" copy.ins c --name other -o twin.c
cmp printed.c twin.c

ln -s copy.ins link.h
expect_failure 1 'is the spec' "$DSLGEN" copy.ins c -o ./copy.ins
expect_failure 1 'is the spec' "$DSLGEN" copy.ins c -o link.c
expect_failure 1 'is the platform' "$DSLGEN" copy.ins mine.exps -o mine.exps
expect_failure 1 'is the spec' "$DSLGEN" run copy.ins a="$values" b=npy:copy.ins
if [ -c /dev/full ]; then
    expect_failure 1 'cannot write standard output' "$DSLGEN" copy.ins c > /dev/full
fi

# Running

"$DSLGEN" run copy.ins c a="$values" b='a "picture".png'
CC=absent "$DSLGEN" run copy.ins --reference a='a "picture".png' b=b.npy
expect_values b.npy
"$DSLGEN" run copy.ins c a=b.npy b=png:/dev/stdout | cmp - 'a "picture".png'

"$DSLGEN" run copy.ins c a="$values" inner=inner.npy
expect_values inner.npy

"$DSLGEN" run copy.ins --reference a='[[0]]' b=same.npy
"$DSLGEN" run copy.ins --reference a=same.npy b=same.npy 2> out
[ ! -s out ] || fail "a file that fits drew a warning: $(cat out)"

[ "$("$DSLGEN" run scalars.ins c gain=0.1 n=-7 | tr '\n' ' ')" = 'y=0.1 z=-7 ' ] || fail 'scalars'
[ "$("$DSLGEN" run pair.ins c --kernel two)" = y=2 ] || fail '--kernel ran another kernel'

"$DSLGEN" run scalars.ins --reference gain=3 n=0 y=three.npy > out
"$DSLGEN" run scalars.ins --reference gain=0 n=three.npy > out 2> warnings
expect_text out z=3
expect_text warnings 'warning: n=three.npy: f32 values are read as i32'

expect_failure 1 'one, two; pick one with --kernel' "$DSLGEN" run pair.ins
expect_failure 1 'has no kernel three' "$DSLGEN" run pair.ins --kernel three
expect_failure 1 'did you mean gain?' "$DSLGEN" run scalars.ins gian=1 n=1
expect_failure 1 'did you mean gain?' "$DSLGEN" run scalars.ins gian=three.npy n=1
expect_failure 1 'the input n has no value' "$DSLGEN" run scalars.ins gain=1
expect_failure 1 'the output b has no file' "$DSLGEN" run copy.ins a="$values"
expect_failure 1 'must end in' "$DSLGEN" run copy.ins a="$values" b=b.gif
expect_failure 1 'nowhere' "$DSLGEN" run copy.ins a="$values" nowhere=b.npy
expect_failure 1 'm is a size' "$DSLGEN" run copy.ins a="$values" m=-1 b=b.npy
expect_failure 1 'm is 5 as given' "$DSLGEN" run copy.ins a="$values" m=5 b=b.npy
expect_failure 1 'C compiler absent' env CC=absent "$DSLGEN" run copy.ins c a='[[0]]' b=b.npy
expect_values b.npy
