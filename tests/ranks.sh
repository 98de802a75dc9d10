#!/bin/sh
# Sliding histograms agree with counting, on boxes that would take the evaluator too long: several
# strips of columns, and totals past 15 and past 16 bits.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cat > both.ins << 'SPEC'
(input m u16) (input n u16) (input h u16) (input w u16) (input k i32)
(output wrong i64)
(= a (forall ((i m) (j n)) (u8 (+ (mod (div (* i j) 50) 200) (mod (* (+ i j) j j 7919) 61)))))
(define (differs t) (count (!= (* 2 (rank a t k)) (rank (* 2 a) t k))))
(= wrong (+ (differs (box h w)) (differs (box 11 13))))
SPEC
"$DSLGEN" both.ins c --dump factor > both.dump
[ "$(grep -c '(%skeletal' both.dump)" -eq 2 ] || fail 'the two sides do not use different methods'

for platform in c native; do
    for sizes in 'm=40 n=1300 h=9 w=17 k=70' 'm=3 n=9 h=200 w=201 k=33000' \
        'm=2 n=5 h=300 w=301 k=70000'; do
        # shellcheck disable=SC2086 # One argument for each size.
        "$DSLGEN" run both.ins $platform $sizes > log
        expect_text log wrong=0
    done
done
