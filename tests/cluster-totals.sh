#!/bin/sh
# On a cluster, reductions and scatters leave their operands split, and give the sequential results.
# shellcheck disable=SC2046,SC2086 # Lists of arguments are split into words.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

totals=$SRCDIR/tests/cluster/totals.ins
strict_c=$SRCDIR/tests/platforms/strict-mpi-c.exps strict=$SRCDIR/tests/platforms/strict-mpi.exps

# sizes_of KERNEL M N
sizes_of() {
    case $1 in
    bins | products) echo "m=$2 n=$3 k=7" ;;
    nested) echo "m=$2 n=$3 r=5" ;;
    *) echo "m=$2 n=$3" ;;
    esac
}

# predicted PLATFORM RANKS KERNEL M N: the bytes of a call, if explain knows them exactly.
predicted() {
    "$DSLGEN" explain "$totals" "$1" --ranks "$2" --kernel "$3" $(sizes_of "$3" "$4" "$5") -o out.json
    sed -n 's/.*"sent":{"value":\([0-9]*\),"exact":true.*/\1/p' out.json
}

### Designs

# No operand is gathered, nor is a stage that has a row for each of an operand's.
for platform in mpi "$strict_c" ${DSLGEN_FULL:+mpi-c "$strict"}; do
    "$DSLGEN" "$totals" "$platform" --dump synthetic | tr -s ' \n' ' ' | sed "s/'[0-9]*//g" > design.txt
    grep -oE ' gather [a-z0-9-]*' design.txt | sort -u > gathered
    expect_text gathered 'gather v'
    ! grep -vE 'gather (v|w|latest-stage-start|sums-stage)$' gathered ||
        fail "that is gathered on $platform"
done

# Unless their order is kept, a thousand times the rows send no more.
for kernel in integers floats bins products; do
    few=$(predicted mpi 4 $kernel 1000000 40) many=$(predicted mpi 4 $kernel 1000000000 40)
    [ "$few" -eq "$many" ] || fail "$kernel sends $few bytes, and $many for more rows"
done

need_mpi || skip 'the kernels were not run'
unset CC
export CFLAGS=-O0 DSLGEN_CACHE="$tmp/cache"

### Small arrays, some empty and some with fewer rows than ranks. Strict asks for the same bits.

timeout 600 "$DSLGEN" check "$totals" "$strict_c" --ranks 1-4 --quick || fail 'a total is wrong'
[ -z "${DSLGEN_FULL:-}" ] || timeout 900 "$DSLGEN" check "$totals" mpi --ranks 1-4 ||
    fail 'a total is wrong in vectors'

### Arrays with several runs or parts, and their bytes

cat > inputs.ins << 'END'
(output bytes u8 (m n)) (output shorts i16 (m n)) (output singles f32 (m n)) (output doubles f64 (m n))
(output line f32 (m)) (output bins i8 (m)) (output whole-line i32 (n)) (output row f32 (n))
(output rows f32 (7 n)) (output starts i32 (7))
(= singles (random 1 (m n)))
(= doubles (/ (random 2 (m n)) 3))
(= bytes (random-below 3 (m n) 256))
(= shorts (- (random-below 4 (m n) 50000) 25000))
(= line (random 5 (m)))
(= bins (- (random-below 6 (m) 200) 100))
(= whole-line (- (random-below 7 (n) 2000000000) 500000000))
(= row (random 8 (n)))
(= rows (random 9 (7 n)))
(= starts [0 200 -5 3 -200 50 7])
END

make_inputs() {
    m=$1 n=$2
    "$DSLGEN" run inputs.ins c m="$m" n="$n" bytes=bytes.npy shorts=shorts.npy singles=singles.npy \
        doubles=doubles.npy line=line.npy bins=bins.npy whole-line=whole-line.npy row=row.npy \
        rows=rows.npy starts=starts.npy
}

inputs_of() {
    case $1 in
    integers) echo a=whole-line.npy b=bytes.npy ;;
    floats) echo a=singles.npy b=doubles.npy ;;
    in-order) echo a=shorts.npy b=line.npy ;;
    bins) echo a=bytes.npy bin=bins.npy b=singles.npy start=starts.npy ;;
    together) echo a=singles.npy b=line.npy ;;
    nested) echo a=singles.npy bin=bins.npy r=5 ;;
    products) echo a=singles.npy v=row.npy w=rows.npy b=line.npy ;;
    esac
}

# run_into DIRECTORY KERNEL PLATFORM OPTION...: each output gets a file there.
run_into() {
    rm -rf "$1" && mkdir "$1"
    outputs=$(sed -n "/^(kernel $2/,/^\$/s|^  (output \([a-z-]*\) .*|\1=$1/\1.npy|p" "$totals")
    shift
    timeout 300 "$DSLGEN" run "$totals" --kernel "$@" $(inputs_of "$1") $outputs 2> printed ||
        fail "$(cat printed)"
}

# run_on RANKS KERNEL PLATFORM: it sends what explain says.
run_on() {
    run_into split "$2" "$3" --ranks "$1" --bytes-sent
    expected="bytes sent: $(predicted "$3" "$1" "$2" "$m" "$n")"
    grep -qx "$expected" printed || fail "$2 on $1 ranks, $m by $n: $(cat printed), not $expected"
}

# keeps_bits KERNEL PLATFORM RANKS...
keeps_bits() {
    kernel=$1 platform=$2
    shift 2
    run_into whole "$kernel" "$SRCDIR/tests/platforms/strict.exps"
    for ranks; do
        run_on "$ranks" "$kernel" "$platform"
        diff -r whole split || fail "$kernel differs on $ranks ranks, $m by $n"
    done
}

# is_close KERNEL RANKS: outside Strict, floats are held to check's tolerance.
is_close() {
    run_on "$2" "$1" mpi
    timeout 300 "$DSLGEN" check "$totals" mpi --ranks "$2" --kernel "$1" $(inputs_of "$1") ||
        fail "$1 is wrong on $2 ranks, $m by $n"
}

make_inputs 30000 3
keeps_bits integers mpi-c 3
for kernel in floats in-order bins nested; do
    keeps_bits $kernel "$strict_c" 3
done
make_inputs 3 8300
keeps_bits products "$strict_c" 4
[ -n "${DSLGEN_FULL:-}" ] || exit 0

export CFLAGS='-O1 -fsanitize=address,undefined -fno-sanitize-recover=all' ASAN_OPTIONS=detect_leaks=0
make_inputs 30000 3
for kernel in integers floats in-order bins together nested products; do
    keeps_bits $kernel "$strict" 1 2 3 4
    is_close $kernel 4
done
make_inputs 21 8300
keeps_bits products "$strict" 1 2 3 4
is_close products 4
