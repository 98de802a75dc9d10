#!/bin/sh
# Revisiting only what changed gives what whole sweeps give, where changes cross tiles in every
# direction for more steps than the evaluator could follow.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

cat > both.ins << 'SPEC'
(input m u16) (input n u16) (input steps i32)
(output wrong i64) (output reached i64)
(= noise (forall ((i m) (j n)) (mod (div (* (+ (* i 7919) j 13) (+ (* j 104729) i 7)) 64) 1009)))
(define (spread-out u) (if (< noise 600) (dilate u [[0 0 1 1 0] [1 0 1 0 1] [0 1 1 0 0]]) u))
(define (two-stages u) (spread-out (max u (* (< noise 100) (shift u 3 -7)))))
(= seeds (if (> noise 1007) (+ (forall ((i m) (j n)) (+ i j)) 1) 0))
(iterate ((u i32 seeds)) :times steps :until stable (= (next u) (two-stages u)))
(iterate ((v i32 seeds)) :times steps :until (all (== v (next v))) (= (next v) (two-stages v)))
(= wrong (count (!= u v)))
(= reached (count u))
SPEC
"$DSLGEN" both.ins c --dump logical > both.dump
[ "$(grep -c '(%revisit' both.dump)" -eq 1 ] || fail 'the two sides do not use different methods'

for platform in c "$SRCDIR/tests/platforms/slices-of-5.exps"; do
    for sizes in 'm=192 n=256 steps=9' 'm=131 n=530 steps=1000'; do
        # shellcheck disable=SC2086 # One argument for each size.
        "$DSLGEN" run both.ins "$platform" $sizes > log
        expect_text log wrong=0
        grep -qE 'reached=[0-9]{4}' log || fail "little has spread: $(cat log)"
    done
done
