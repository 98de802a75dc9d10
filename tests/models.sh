#!/bin/sh
# The specs in specs/ml find models that are known, and their code agrees with the evaluator.
# slow-models.sh compares them with scikit-learn.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
ml=$SRCDIR/specs/ml

# gives SPEC OUTPUT EXPECTED ARGUMENT...: to three places, with rows joined by commas.
gives() {
    spec=$1 output=$2 expected=$3
    shift 3
    "$DSLGEN" run "$ml/$spec.ins" --reference "$@" "$output=result.csv" > /dev/null
    found=$(tr , '\n' < result.csv | awk '{ printf "%s%g", (NR > 1 ? "," : ""), sprintf("%.3f", $1) + 0 }')
    [ "$found" = "$expected" ] || fail "$spec gives $output = $found, not $expected"
}

points='x=[[0 0] [2 0] [1 3] [10 0] [12 0] [11 3]]' classes='y=[0 0 0 1 1 1]'
gives k-means centres 1,1,11,1,50,50 "$points" start='[[0 0] [2 0] [50 50]]' steps=9
gives naive-bayes variances 0.667,2,0.667,2 "$points" "$classes" k=2
gives discriminant-analysis w 1.5,0.5,16.5,0.5 "$points" "$classes" k=2 shrinkage=0
gives discriminant-analysis label 0,0,0,1,1,1 "$points" "$classes" k=3 shrinkage=0
gives linear-regression w 2,-1 "$points" y='[5 9 4 25 29 24]' penalty=0
gives standardise z -1,0,1,0 x='[[1 7] [5 7]]'
# The odds are 1 to 3 and 3 to 1, so w is log 3. The machine's w solves w = 4 (1 - w).
gives logistic-regression w 1.099 x='[[-1] [-1] [-1] [-1] [1] [1] [1] [1]]' y='[0 0 0 1 1 1 1 0]' \
    penalty=0 rate=4 steps=30
gives svm w -0.8,0.8,0,0 x='[[-1] [1]]' y='[0 1]' k=2 cost=1 steps=200
gives rbm error 0 x='[[1 1 0 0] [0 0 1 1]]' h=4 batch=4 rate=4 steps=300 seed=1

# table ROWS COLUMNS: x.csv and y.csv, with three classes that overlap.
table() {
    awk -v rows="$1" -v columns="$2" 'BEGIN {
        for (i = 0; i < rows; i++) {
            for (f = 0; f < columns; f++)
                printf "%s%g", f ? "," : "", (seed = (seed * 75 + 74) % 65537) % 64 / 16 + (i % 3 == f) > "x.csv"
            print "" > "x.csv"
            print i % 3 > "y.csv"
        }
    }'
    head -n 3 x.csv > start.csv
}

# agrees SPEC PLATFORM
agrees() {
    case $1 in
    k-means) arguments='start=start.csv steps=2' ;;
    naive-bayes) arguments='y=y.csv k=3' ;;
    discriminant-analysis) arguments='y=y.csv k=3 shrinkage=0.25' ;;
    linear-regression) arguments='y=y.csv penalty=1' ;;
    logistic-regression) arguments='y=y.csv penalty=0.125 rate=0.25 steps=2' ;;
    svm) arguments='y=y.csv k=3 cost=0.5 steps=2' ;;
    rbm) arguments='h=9 batch=70 rate=0.25 steps=2 seed=5' ;;
    standardise) arguments= ;;
    *) fail "nothing says how to call $1" ;;
    esac
    # shellcheck disable=SC2086 # One word for each argument.
    "$DSLGEN" check "$ml/$1.ins" "$(platform_file "$2")" x=x.csv $arguments > log ||
        fail "$1 on $2: $(cat log)"
}

# Enough rows for two runs, with some left over. The pack has even those interleaved.
export CFLAGS=-O0 DSLGEN_THREADS=3 DSLGEN_CACHE="$tmp/cache"
echo '(clause (fewest-interleaved 1) :priority 1)' > eager.pack
echo '((PL C) (Float Strict) (SIMD AVX2) Mcore (Use eager))' > eager.exps
table 9001 17
for name in k-means logistic-regression; do
    "$DSLGEN" "$ml/$name.ins" avx2-threads > model.c
    expect_text model.c 'each run follows its own rows'
    expect_text model.c _mm256_fmadd_ps
    agrees $name eager.exps
done

# Products are fused, and yet slices too short for a block give the same bits.
echo '(use linalg) (input x f32 (n d)) (output s f32 (n)) (= s (dot x (/ (at x 0) 3)))' > scores.ins
echo '((PL C) (SIMD AVX2) Mcore (LoadLevel (SliceSize 5)))' > short.exps
"$DSLGEN" run scores.ins avx2 x=x.csv s=whole.npy
"$DSLGEN" run scores.ins short.exps x=x.csv s=sliced.npy
cmp whole.npy sliced.npy
[ -n "${DSLGEN_FULL:-}" ] || exit 0

table 150 17
for spec in "$ml"/*.ins; do
    name=$(basename "$spec" .ins)
    for platform in c native strict-x86-64; do
        agrees "$name" $platform
    done
    ! need_opencl || agrees "$name" strict-opencl
    ! need_tool g++ g++ || CC=$emulated_nvcc agrees "$name" strict-cuda
done
