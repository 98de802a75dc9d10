#!/bin/sh
# Files through the command: the shapes of raw ones, the rates of sounds, streams and notes.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# run SPEC ARGUMENT...
run() {
    "$DSLGEN" run "$@" --reference
}

# expect_table FILE ROW...
expect_table() {
    file=$1
    shift
    [ "$(cat "$file")" = "$(printf '%s\n' "$@")" ] || fail "$file holds $(cat "$file")"
}

echo '(input a u16 (m (* 2 n))) (input scale u16 (n)) (output b u16 (m (* 2 n))) (= b a)' > wide.ins
printf '\0\1\0\2\0\3\1\4' > a.raw
run wide.ins a=raw,big-endian:a.raw scale='[1]' b=b.csv 2> said
expect_table b.csv 1,2 3,260
expect_text said 'a=a.raw: its length makes m 2'
run wide.ins a=a.raw scale='[1 1]' m=1 b=raw:/dev/stdout | cmp - a.raw
expect_failure 1 'holds 4 u16 values, but the shape of a, (3 2), needs 6' \
    run wide.ins a=a.raw scale='[1]' m=3 b=b.csv
expect_failure 1 'nearest shape of a, (1 6), needs 6' run wide.ins a=a.raw scale='[1 1 1]' b=b.csv
expect_failure 1 'give m=NUMBER and n=NUMBER' run wide.ins a=a.raw b=b.csv
for length in 0 1 2 3 4 5 6 7; do
    head -c $length a.raw > short.raw
    expect_failure 1 'cannot read short.raw' run wide.ins a=short.raw scale='[1]' m=2 b=b.csv
done

echo '(input a f32 (m n)) (output b f32 (m n)) (= b a)' > copy.ins
run copy.ins a=b.csv b=pfm:/dev/stdout | run copy.ins a=/dev/stdin b=again.csv
cmp b.csv again.csv
expect_failure 1 'cannot read absent.pgm' run copy.ins a=absent.pgm b=b.csv
echo 'P3 1 1 15 15 15 15' > white.ppm
run copy.ins a=white.ppm b=b.csv 2> said
expect_table b.csv 15
[ "$(wc -l < said)" -eq 1 ] || fail "the changes are not on one line: $(cat said)"
expect_text said 'from 0 to 15, and are not rescaled; colour is turned to grey'

if ! run copy.ins a='[[0]]' b=b.wav 2> said; then
    expect_text said 'built without libsndfile'
    need_tool libsndfile libsndfile1-dev || exit 0
fi
expect_text said 'the rate is written as 44100 Hz; for another, give it as wav,rate=HZ:b.wav'

# Its 44 bytes of header are the usual ones.
sound=$SRCDIR/tests/formats/files/24-bits.wav
echo '(input x i32 (n)) (output y i32 (n)) (output z i32 (1)) (= y x) (= z [8388608])' > sound.ins
run sound.ins x="$sound" y=y.wav 2> said
cmp y.wav "$sound"
[ ! -s said ] || fail "$(cat said)"
expect_failure 1 'do not fit in 24 bits' run sound.ins x="$sound" z=z.wav
run sound.ins x="$sound" y=wav,rate=258:y.wav z=wav,bits=32:z.wav 2> said
expect_text said '8000 Hz, like that of x, whose length differs'
[ "$(od -An -tu1 -j24 -N2 y.wav | xargs)" = '2 1' ] || fail 'the rate was not set'
stereo=$SRCDIR/tests/formats/files/stereo-i16.wav
expect_failure 1 'pick one, as in wav,channel=1:' run sound.ins x="$stereo" y=y.csv
run sound.ins x="wav,channel=2:$stereo" y=y.csv
expect_table y.csv 32767 -1
run copy.ins a="wav,scaled:$SRCDIR/tests/formats/files/u8.wav" b=b.csv
expect_table b.csv -1 0 0.9921875
