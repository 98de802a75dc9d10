#!/bin/sh
# Sets, updates, assembly and conjugate gradients: values, designs, convergence and mistakes.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

here=$SRCDIR/tests/sets
export CFLAGS=-O0 DSLGEN_PATH="$here"

platforms="reference ${DSLGEN_FULL:+c native}"
[ -z "${DSLGEN_FULL:-}" ] || ! need_opencl || platforms="$platforms opencl"
for platform in $platforms; do
    "${DSLGEN%/*}/tests/tools/cases" "$here/cases.sexp" "$platform"
done

# The same updates, gathered where the relations are prepared and otherwise scattered

cp "$here/relations.ins" gathered.ins
sed 's/(prepared /(+ /' gathered.ins > scattered.ins

# update SPEC ENGINE: its fields, each on a line.
update() {
    "$DSLGEN" run "$@" given-left='[0 1 2 2 -1 3]' given-right='[1 2 0 9 3 3]' given-starts='[0 2 2 5 6]' \
        x='[1 2 4 8 16 32]' flux=1.csv force=2.csv last=3.csv least=4.csv pushed=5.csv own=6.csv pairs=7.csv
    paste -sd ' ' [1-7].csv
}
cat > expected << 'END'
997 1001 1010 984
1,100 3,201 9,801 34,3202
12 1 3 5
6 1 2 18
1 1 25 98
2 1 512 32
0,1,0,0 0,0,2,0 4,0,0,0 0,0,0,32
END
for spec in gathered.ins scattered.ins; do
    for engine in --reference c; do
        update $spec $engine | diff expected - || fail "$spec is wrong with $engine"
    done
    [ -z "${DSLGEN_FULL:-}" ] || "$DSLGEN" check $spec avx2-threads
done

if [ -n "${DSLGEN_FULL:-}" ]; then
    "$DSLGEN" run "$here/large.ins" --reference n=60000 digest=expected.csv
    targets=Mcore
    ! need_opencl || targets="$targets (GPU_OpenCL)"
    for target in $targets; do
        echo "((PL C) $target (Float Strict))" | tr _ ' ' > strict.exps
        "$DSLGEN" run "$here/large.ins" strict.exps n=60000 digest=digest.csv
        cmp expected.csv digest.csv || fail "$target has other bits than the evaluator"
    done
fi

# Designs

report_on() {
    "$DSLGEN" explain "$1" c --all | tr -s '\n ' '  ' > report
}

report_on gathered.ins
expect_text report 'update of flux: trips may meet in an element, so each element gathers its terms'
expect_text report 'update of own: the trips that meet in an element are known from its place'
! grep -q 'scatter' report || fail 'a prepared relation is scattered'
report_on scattered.ins
expect_text report 'update of pairs: trips may meet in an element, and which of them do depends on given-left and given-right'

cat > flux.ins << 'END'
(use sets)
(input sides i32 (m 2)) (input u f32 (n)) (output change f32 (n)) (output each f32 (m))
(define (side f k) (at (prepared sides) f k))
(update ((change (fill (n) 0)) (each (fill (m) 0))) ((f m))
  (= flux (tanh (- (at u (side f 0)) (at u (side f 1)))))
  (+= (at change (side f 0)) flux)
  (-= (at change (side f 1)) flux)
  (:= (at each f) f))
END
report_on flux.ins
expect_text report 'update of each: no conflict'
grep -qE '(flux|change-terms) f32 \(m\) whole' report || fail "the flux is not stored once: $(cat report)"

# Poisson's equation: halving the cells quarters the error.

# converges KERNEL N
converges() {
    for n in "$2" $(($2 * 2)); do
        "$DSLGEN" run "$here/convergence.ins" --reference --kernel "$1" n="$n"
    done > errors
    awk -F= '{ error[NR] = $2 } END { exit !(error[1] > 3.5 * error[2] && error[1] < 4.5 * error[2]) }' errors ||
        fail "$1: the error is not of the second order: $(cat errors)"
}
converges triangles 8
converges tetrahedra 4

# solves SPEC MESH ENGINE GREATEST-ERROR
solves() {
    "$DSLGEN" run "$SRCDIR/specs/mesh/$1.ins" "$3" m="$data/meshes/$2.msh" u=u.csv > solved
    awk -F= -v most="$4" '{ v[$1] = $2 }
        END { exit !(v["error"] < most && v["residual"] < 1e-10 && v["steps"] > 9) }' solved ||
        fail "$1 with $3 gives $(cat solved)"
}
for engine in ${data:+--reference ${DSLGEN_FULL:+native}}; do
    solves poisson square "$engine" 0.012
    solves poisson-3d box "$engine" 0.045
done

# Mistakes

# wrong STATEMENTS MESSAGE
wrong() {
    echo "(use sets/matrices) (input a f32 (n)) (input b f32 (m)) (output y f32 (n))
          (= s (set-of n)) (= t (set-of m)) $1" > wrong.ins
    expect_failure 1 "$2" "$DSLGEN" wrong.ins c -o wrong.c
}
wrong '(= y (forall ((x s)) (at b x)))' 'a field on the items starts with the shape (n), but b has the shape (m)'
wrong '(= y (forall ((x s)) (+ x 1)))' '+ needs numbers, but this is an item; (at FIELD X) gives'
wrong '(= y (forall ((x s)) (count ((z t)) (== x z))))' '== is given items of two different'
wrong '(= y (sum s))' 'this is a set of items; a binder such as (x SET) visits its members'
wrong '(= y (member (subset s a) 0))' 'the members of this set depend on a test'
wrong '(= y (update ((z a)) ((x s)) (+= z 1)))' 'update is a statement'
wrong '(update (y a) ((x s)))' 'expected (update ((FIELD START)...) (BINDER...) STATEMENT...)'
wrong '(update ((y a)) ((x s)) (+= (at a x) 1))' 'for a field of this update: y'
wrong '(update ((y a)) ((x s)) (= (at y x) 1))' 'to assign to a field, write :='
wrong '(update ((y a)) ((x s)) (/= (at y x) 2))' 'expected a statement of an update'
wrong '(update ((y a)) ((x t)) (+= (at y x) 1))' 'a field on the items starts with the shape (m)'
wrong '(update ((y a)) ((x s)) (+= (at y x) [1 2]))' 'this place of y holds one number, but this has the shape (2)'
wrong '(update ((y a)) ((x s)) (+= (at y x) 1) (max= (at y x) 2))' 'one update changes y in one way alone'
wrong '(update ((y a)) ((i n)) (+= (at y [i i]) 1))' 'an update writes to one place at a time'
wrong '(update ((y a)) ((i n)) (+= (at y (at a i)) 1))' 'a place is an element or an integer, but this is a float'
wrong '(update ((k (sparse-on s s))) ((x t)) (+= (at k x x) 1)) (= y a)' 'this matrix has (n) rows, but there are (m) items'
wrong '(= y (field (conjugate-gradients (sparse-on s t) a) solution))' 'needs a matrix of the shape (n n) here'
wrong '(define (f x) b) (= y (field (conjugate-gradients f a) solution))' 'this function must keep the shape (n)'
wrong '(= y (cross a a))' 'cross needs vectors of 2 or of 3'
echo '(output y f32) (update ((y 0)) ((i 2)) (+= y 1))' > wrong.ins
expect_failure 1 'update needs (use sets) before it' "$DSLGEN" wrong.ins c -o wrong.c
