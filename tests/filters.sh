#!/bin/sh
# Filters and outputs whose first extent is ?: their values, their designs and their C interface.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
export CFLAGS='-O0 -Wall -Wextra -Wshadow -Wconversion -Werror'
here=$SRCDIR/tests/filters

for platform in reference avx2-threads ${DSLGEN_FULL:+c threads freestanding debug}; do
    "${DSLGEN%/*}/tests/tools/cases" "$here/cases.sexp" "$platform"
done

### Designs

"$DSLGEN" explain "$here/kernels.ins" avx2-threads > report

# design KERNEL: leaves its part of the report in `design`, and in `stored` the arrays that it keeps
# beyond counts and partial results.
design() {
    sed -n "/^$1 for /,/^Scratch/p" report > design
    expect_text design Scratch
    grep -E 'sized by data|\((n|m n|2 m n)\) +whole' design > stored || true
}

for kernel in siblings chained peaks planes repeated pairs; do
    design $kernel
    [ ! -s stored ] || fail "$kernel stores $(cat stored)"
    [ "$(grep -c ', a filter: threads take blocks' design)" -eq 1 ] ||
        fail "$kernel is not one filter on threads: $(cat design)"
done

design siblings
expect_text design 'fills b, c, a filter'
grep -q 'tallies: threads take slices.*lanes of' design || fail 'rows are not counted in vectors'
! grep 'Scratch: none' design || fail 'the counts have no scratch'

design long_rows
grep -q 'fills b: threads take slices.*lanes of' design || fail 'long rows are not copied in vectors'

for kernel in totals float_total; do
    design $kernel
    ! grep -E 'a filter|sized by data' design || fail "$kernel filters before it totals"
done
[ ! -s stored ] || fail "a sum of filtered floats stores $(cat stored)"

# Under Strict, floats are summed just as a stored copy of them is.
echo '((PL C) (Float Strict))' > strict.exps
awk 'BEGIN { for (i = 1; i <= 3000; i++) print sin(i) * i }' > a.csv
cat > sums.ins <<'END'
(kernel fused (input a f32 (n)) (output b f32 (?)) (output s f32)
  (= b (filter (> a 0) a)) (= s (sum (filter (> a 0) a))))
(kernel plain (input a f32 (n)) (output s f32) (= s (sum a)))
END
"$DSLGEN" run sums.ins strict.exps --kernel fused a=a.csv b=b.csv > total
"$DSLGEN" run sums.ins --reference --kernel plain a=b.csv | diff - total

"$DSLGEN" "$here/kernels.ins" c | sed -n '/^static void chained_b_filter/,/^}/p' > filter.c
expect_text filter.c 'found = found + '
[ "$(grep -cE 'if \(|&&|\|\|' filter.c)" -eq 1 ] || fail "the filter branches: $(cat filter.c)"

"$DSLGEN" "$here/kernels.ins" avx2 | sed -n '/^static void chained_b_filter_avx2/,/^}/p' > filter.c
expect_text filter.c dslgen_list_places

"$DSLGEN" explain "$here/kernels.ins" cuda > report
grep -E 'fills (b|kept-rows).*, a filter' report > launches
[ "$(grep -c 'a thread for each place' launches)" -eq 7 ] || fail "on a GPU: $(cat launches)"

### Against the evaluator, with many blocks

# small NAME FEATURES: a platform whose blocks are small.
small() {
    echo "((PL C) $2 (Use small-filter-blocks))" > "$1.exps"
}
small vectors 'Mcore (SIMD Native)'
small threads Mcore
small gpu '(GPU CUDA)'

awk 'BEGIN { for (i = 0; i < 21; i++) for (j = 0; j < 37; j++)
    printf "%d%s", (i * 37 + j) * 7919 % 251, j < 36 ? "," : "\n" }' > picture.csv
tr , '\n' < picture.csv > line.csv
cat > given.ins <<'END'
(input a u8 (m n)) (input v u8 (k))
(output b i32 (? 2)) (output c u8 (?)) (output d i16 (? 2))
(= b (where (> a 99)))
(= c (filter (> v 99) v))
(= d (flat-map ((i k) (j (mod (at v i) 4))) [i j] :where (!= j 1)))
END
"$DSLGEN" check given.ins vectors.exps -I "$SRCDIR/tests/packs" a=picture.csv v=line.csv
if need_tool g++ g++; then
    CC=$emulated_nvcc "$DSLGEN" check given.ins gpu.exps -I "$SRCDIR/tests/packs" \
        a=picture.csv v=line.csv
fi

# A stage gets all its rows, though an output from the same filter has room for fewer.
cat > short.ins <<'END'
(input a u8 (n)) (output b u8 (?)) (output c i32 (?))
(= b (filter (> a 0) a))
(= steps (⊕ (* b b) [1 0 -1]))
(= c (filter (> steps 0) steps))
END
"$DSLGEN" check short.ins c --quick

for spec in ${DSLGEN_FULL:+kernels mixed}; do
    for platform in vectors.exps threads.exps c freestanding; do
        "$DSLGEN" check "$here/$spec.ins" $platform -I "$SRCDIR/tests/packs" --quick
    done
    CC=$emulated_nvcc "$DSLGEN" check "$here/$spec.ins" gpu.exps -I "$SRCDIR/tests/packs" --quick
    ! need_opencl || "$DSLGEN" check "$here/$spec.ins" opencl --quick
done

### Callers

# call ARGUMENT...: builds calls.c with called.c, and runs it.
call() {
    $CC -include called.h -I "$SRCDIR/packs/image/tests" "$here/calls.c" called.c "$@" \
        -pthread -lm -o calls
    ./calls
}

for platform in native ${DSLGEN_FULL:+c threads freestanding}; do
    "$DSLGEN" "$here/called.ins" "$platform" -o called.c
    call ${DSLGEN_FULL:+-fsanitize=address,undefined -fno-sanitize-recover=all}
done
expect_text called.h 'There is room for odd_capacity rows, and *odd_count gets the number needed.'

if [ -n "${DSLGEN_FULL:-}" ] && need_opencl; then
    "$DSLGEN" "$here/called.ins" opencl -o called.c
    call -lOpenCL
fi

### Commands

# `run` grows the capacity, also of an intermediate that it saves.
cat > many.ins <<'END'
(input n i32) (output b i64 (?)) (output last i64)
(= thirds (flat-map ((i n)) i :where (== (mod i 3) 0)))
(= b (* 2 thirds))
(= last (at b n))
END
[ "$("$DSLGEN" run many.ins c n=600000 b=b.csv thirds=thirds.csv)" = last=1199994 ]
[ "$(wc -l < b.csv)" -eq 200000 ] || fail 'rows are lost'
[ "$(tail -n 1 thirds.csv)" = 599997 ] || fail 'rows of the intermediate are lost'
"$DSLGEN" run many.ins --reference n=0 b=b.csv > printed
[ ! -s b.csv ] || fail 'an output with no rows has some'

echo '(input a u8 (m n)) (output b u8 (? n)) (= b (filter (any a :axis 1) a))' > trim.ins
"$DSLGEN" run trim.ins --reference a='[[0 0 0] [1 2 3] [0 0 4]]' b=b.pgm
expect_text b.pgm '3 2'

"$DSLGEN" bench many.ins c n=3000 --seconds 0.01 > timing
expect_text timing 'for each element of b'
! grep ' -$' timing || fail 'bench times a call with no room for the rows'

echo '(input a i32 (n)) (output b i32 (n)) (= b (forall ((i n)) (at (filter (> a i) a) 0)))' > in.ins
expect_failure 1 'a filter cannot depend on the binders' "$DSLGEN" in.ins
