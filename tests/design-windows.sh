#!/bin/sh
# Windows get cheaper algorithms, whatever their weights, sizes and borders.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# shellcheck source=design/properties.sh
. "$SRCDIR/tests/design/properties.sh"

# make_design PLATFORM TYPE STATEMENTS: a spec from a to b, both pictures of that type.
make_design() {
    echo "(input a $2 (m n)) (output b $2 (m n)) $3" > f.ins
    echo "($1)" > f.exps
    "$DSLGEN" f.ins f.exps > design.c
    "$DSLGEN" f.ins f.exps --dump logical > design.dump
}

reads_at_most() {
    reads=$(grep -o '(%get ' design.dump | wc -l)
    if [ "$reads" -gt "$1" ] || grep -q '(%reduce' design.dump; then
        fail "$(cat f.ins) has a loop over taps, or $reads reads"
    fi
}

# The loads in the innermost loop of a routine that descends.
expect_new_loads() {
    loads=$(routine "$2" | sed -n '/for (ptrdiff_t i = /,$p' | grep -c 'load')
    [ "$loads" -eq "$1" ] || fail "$(cat f.ins) loads $loads vectors for each row, not $1"
}

# The work grows with the side, or more slowly, and never with the area.
make_design '(PL C)' i16 '(= b (⊕ a (outer [1 -3 5 7 5 -3 2] [2 4 9 1 9 4 2 8 3]) :border mirror))'
reads_at_most 16
make_design '(PL C)' f32 '(= b (⊕ a (outer (gaussian 2 5) (gaussian 3 6))))'
reads_at_most 24
make_design '(SIMD AVX2)' u16 '(= b (erode a (box 45 57) :border skip))'
reads_at_most 36
make_design '(SIMD AVX2)' u8 '(= b (dilate a (disk 9) :border reflect))'
reads_at_most 38
make_design '(PL C)' u8 '(= b (forall ((i m) (j n)) (minimum ((p -9 9) (q -7 7)) (at a (- i p) (+ j q)))))'
reads_at_most 20
make_design '(SIMD AVX2)' f32 '(= b (average a (box 25 25)))'
reads_at_most 24
! grep -q '(%sub (%get' design.dump || fail 'a float sum subtracts'

# Integer boxes slide, at run-time sizes too. Strict floats keep their order.
make_design '(SIMD AVX2)' u8 '(input r u8) (= b (div (⊕ a (box (+ r r 1) (+ r 1))) 99))'
expect_text design.dump '(%slide'
expect_text design.c 'f_running_centre_avx2('
expect_text design.c 'f_blocks_whole_avx2('
make_design 'Mcore' u8 '(= b (flip (⊕ a (box 201 1))))'
expect_text design.c 'f_running_at_first_one_row('
make_design '(Float Strict)' f32 '(= b (⊕ a (box 11 11)))'
has_passes 1 || fail 'a strict sum is factored'

# A padded row leaves its reader no border, and the rows at the top and bottom are in vectors too.
make_design '(SIMD AVX2)' f32 '(input t f32 (k)) (= b (⊕ (⊕ a t) t :axes (1) :border mirror))'
expect_text design.c 'f_b_whole_avx2('
expect_text design.c 'f_padded_top_edge_avx2('

# A strip descends: each step loads only the newest row. Bytes go in pairs.
make_design '(SIMD AVX2)' u8 '(= b (>> (⊕ a (outer [3 1 0 9 2] [5 2 7 1 1])) 8))'
expect_new_loads 3 b_centre_avx2
expect_text design.c 'weigh_pairs_u8x32(a_'
make_design '(SIMD AVX2)' i16 '(= b (dilate a (box 4 3)))'
expect_new_loads 3 b_centre_avx2
make_design '(SIMD AVX2)' u16 '(= b (median a (box 3 3) :border mirror))'
expect_new_loads 3 b_centre_avx2
make_design '(SIMD AVX2)' u8 '(= b (erode a (box 3 5)))'
expect_new_loads 2 b_centre_avx2
make_design '(SIMD AVX2)' f32 '(= b (dilate a (box 4 3)))'
expect_new_loads 21 b_centre_avx2 # for four rows
make_design '(SIMD AVX2) (Rows 1)' u8 '(= b (erode a (box 3 3)))'
expect_new_loads 9 b_centre_avx2

# Halved indices and strided windows read whole vectors.
for set in avx2 avx512; do
    "$DSLGEN" "$SRCDIR/tests/specs/pairs.ins" $set --name f > design.c
    "$DSLGEN" "$SRCDIR/tests/specs/windows-small.ins" $set --name f >> design.c
    for part in doubled_whole uneven_centre coloured_whole halved_centre; do
        routine ${part}_$set > vector.c
        grep -q load vector.c || fail "$part is not vectorised on $set"
        ! grep -E '\[lane\]|gather' vector.c || fail "$part gathers on $set"
    done
done

# Stages with the same source and readers are one loop: here the products, ahead of three others.
design harris avx2
[ "$(grep -c '(%nest' design.dump)" -eq 4 ] || fail "harris's products are not one stage"

# expect_sweeps COUNT PLATFORM CLAUSES: each trip of an iteration is one pass, of that many sweeps.
expect_sweeps() {
    make_design "$2" f32 "(input k u8) (iterate ((u a)) $3 (= (next u) (⊕ u [[0 0.1 0] [0.2 0 0.3]]))) (= b u)"
    [ "$(grep -c '(%member' design.dump)" -eq "$1" ] || fail "$3 does not join $1 sweeps"
}
expect_sweeps 14 '(PL C)' ':times 30'
expect_sweeps 9 '(PL C)' ':times 9'
! grep '(%repeat' design.dump || fail 'a few sweeps are a loop'
expect_sweeps 4 '(PL C)' ':times k'
expect_sweeps 3 '(Sweeps 3)' ':times 11'
expect_sweeps 0 '(Fusion Off)' ':times 10'

# Rings of many bytes go in panels, and a long chain prefetches.
expect_sweeps 14 '(SIMD AVX2)' ':times 30'
expect_text design.c 'dslgen_prefetch(u'
if [ "$(uname -m)" = x86_64 ]; then
    make_design '(SIMD SSE2)' f32 '(iterate ((u a)) :times 6 (= (next u) (⊕ u [1 0 1]))) (= b u)'
    $CC -O2 -S design.c
    grep -q prefetcht design.s || fail 'the compiler drops the prefetches'
fi
make_design '(SIMD AVX2)' f64 '(= b (⊕ (⊕ (⊕ a (box 3 3)) (box 3 3)) (box 3 3)))'
expect_text design.c 'for (ptrdiff_t left_j = 0;'
make_design '(SIMD AVX2)' u8 '(= b (open a (box 3 3)))'
! grep left_j design.c || fail 'small rings go in panels'

# Neither a long scalar iteration nor a template made in many steps is unrolled.
make_design '(PL C)' f32 '(input c f32) (iterate ((x c)) :times 1000 (= (next x) (/ c (+ 1 (sqrt (abs x))))))
    (= b (* a x))'
expect_text design.dump '(%repeat'
make_design '(PL C)' i32 '(input t i32 (3 3)) (define (f x) (+ x (transpose x)))
    (define (g x) (f (f (f (f (f (f (f x)))))))) (= b (⊕ a (g (g (g (g t))))))'
reads_at_most 200

# A table that is only nearly an outer product keeps its weights.
make_design '(PL C)' u8 '(= b (⊕ a [[0.6 0.3 0.1] [2.4 1.2 0.4] [3.0 1.5 0.5] [1.8 0.9 0.3] [0.6 0.3 0.1]]
                                :border skip))'
"$DSLGEN" run f.ins f.exps a='[[0 255]]' b=found.npy
"$DSLGEN" run f.ins --reference a='[[0 255]]' b=wanted.npy
cmp found.npy wanted.npy

# Rules that look down a long run of maxima do so once.
make_design '(SIMD AVX2)' u8 '(= b (== a (dilate a (diamond 16) :border reflect)))'
expect_text design.c b_whole_avx2
