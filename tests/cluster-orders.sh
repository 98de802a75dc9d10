#!/bin/sh
# On a cluster, scans, recurrences, filters and emitted frames stay split, and keep their bits.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

orders=$SRCDIR/tests/cluster/orders.ins
thin=$SRCDIR/tests/cluster/thin-orders.ins

# design_of SPEC PLATFORM: its blocks on one line, with no marks that tell like names apart.
design_of() {
    "$DSLGEN" "$1" "$2" --dump synthetic | tr -s ' \n' ' ' | sed "s/'[0-9]*//g; s/%//g" > design.txt
}

# All that any rank gathers is the count of a filter, from the last of its starts.
for platform in mpi-c mpi; do
    design_of "$orders" $platform
    ! grep -oE 'collective [a-z0-9-]* (gather|keep) [a-z0-9-]*' design.txt | grep -v starts-part ||
        fail "a scan, recurrence, filter or frame is gathered on $platform"
done
expect_text design.txt 'running-total sum)'
expect_text design.txt 'running-total max)'
expect_text design.txt '(collective (tuple a-kept x-kept table-kept) deal'
expect_text design.txt '(collective many place-frame'

# Floats keep their order, and a sweep from the bottom leaves its rows where they are.
echo '(input x f64 (n)) (output y f64 (n)) (= y (scan + x))' > floats.ins
"$DSLGEN" explain floats.ins mpi-c --ranks 4 n=100000 > report
expect_text report 'its last row, to the next rank'
"$DSLGEN" explain "$SRCDIR/specs/image/distance.ins" mpi-c --ranks 4 m=1000 n=500 > report
expect_text report 'the ranks as a pipeline of strips along j'
expect_text report 'Sent in a call: 6,000 bytes'

# So does a signal that is filtered backwards. A transpose sends each element once, if at all.
echo '(input x f32 (n)) (output y f32 (n))
      (recurrence y f32 ((t n :down)) (+ (at x t) (at y (+ t 2))))' > backwards.ins
"$DSLGEN" explain backwards.ins mpi-c --ranks 4 n=100000 > report
expect_text report 'Sent in a call: 24 bytes'
echo '(input a u8 (m n)) (output b u8 (n m)) (= b (transpose a))' > transposed.ins
"$DSLGEN" explain transposed.ins mpi-c --ranks 4 m=1000 n=400 > report
expect_text report 'Sent in a call: 300,000 bytes'

# A loop that emits until it is stable runs once, and not again for the count of its frames.
echo '(input a u8 (n)) (output f u8 (? n))
      (iterate ((u a)) :times 9 :until stable (= (next u) (shift u 1)) (emit f u))' > stable.ins
design_of stable.ins mpi-c
[ "$(grep -o place-frame design.txt | wc -l)" -eq 1 ] || fail 'an iterate that emits is run twice'

# No column of a table is gathered unless it is sorted or joined, and a filter's count is no remark.
for spec in query/tpch-q1 query/tpch-q6 signal/biquad signal/meter; do
    "$DSLGEN" explain "$SRCDIR/specs/$spec.ins" mpi --all > report
    ! grep 'gathered:' report || fail "$spec gathers an array"
done
"$DSLGEN" explain "$thin" mpi-c --kernel sifted --all > report
! grep 'starts: gathered:' report || fail "a filter's count is said to be gathered"
"$DSLGEN" explain "$SRCDIR/specs/query/tpch-q3.ins" mpi-c --all | tr -s ' \n' ' ' > report
for kind in join grouping sort; do
    expect_text report "replicated: the ranks cannot share this $kind,"
done
"$DSLGEN" explain "$SRCDIR/specs/signal/fir.ins" mpi-c > report
expect_text report 'Scratch of a rank: about 4 * k bytes'

need_mpi || skip 'the kernels were not run'

# Sizes with several blocks of a scan or a filter, and several strips, on each rank.
cat > inputs.ins <<'END'
(output long i32 (40000)) (output wave f32 (40000)) (output sound i16 (40000 2))
(output table i16 (40000 3)) (output picture u8 (37 700)) (output shades f32 (37 700))
(output v i16 (9 40 20)) (output planes u8 (3 11 300)) (output counts u8 (900))
(define (noise k) (mod (>> (* (+ k 7) (+ k 11) 2654435761) 9) 251))
(= long (forall ((i 40000)) (* (noise i) (- i 9000))))
(= wave (* 0.001 (f32 long)))
(= sound (forall ((i 40000) (c 2)) (- (noise (+ i c)) 100)))
(= table (forall ((i 40000) (c 3)) (noise (* i (+ c 1)))))
(= picture (forall ((i 37) (j 700)) (noise (+ (* 700 i) j))))
(= shades (/ picture 7))
(= v (forall ((h 9) (i 40) (j 20)) (noise (+ (* 800 h) (* 20 i) j))))
(= planes (forall ((c 3) (i 11) (j 300)) (noise (* (+ c 1) (+ (* 300 i) j)))))
(= counts (forall ((i 900)) (noise i)))
END
CFLAGS=-O0 "$DSLGEN" run inputs.ins c long=long.npy wave=wave.npy sound=sound.npy table=table.npy \
    picture=picture.npy shades=shades.npy v=v.npy planes=planes.npy counts=counts.npy

# check_large PLATFORM RANKS
check_large() {
    while read -r kernel inputs; do
        # shellcheck disable=SC2086 # The inputs are split into words.
        "$DSLGEN" check "$orders" "$SRCDIR/tests/platforms/$1.exps" --ranks "$2" \
            --kernel "$kernel" $inputs < /dev/null || fail "$kernel is wrong on $1"
    done <<'END'
long-scans a=long.npy x=wave.npy sound=sound.npy
pictures a=picture.npy x=shades.npy
signals x=wave.npy v=v.npy planes=planes.npy
filters a=long.npy x=wave.npy table=table.npy
places a=picture.npy counts=counts.npy
frames a=picture.npy
END
}

CFLAGS=-O0 check_large strict-mpi-c 3

# With blocks of 32 rows in a filter, the sizes of `check` give several to a rank.
echo '((PL C) (Cluster MPI) (Float Strict) (Use small-filter-blocks))' > small-blocks.exps
CFLAGS='-O0 -Wall -Wextra -Werror' "$DSLGEN" check "$thin" small-blocks.exps -I "$SRCDIR/tests/packs" \
    --ranks 1-4 --quick || fail 'a kernel is wrong on thin blocks'

# Besides the bytes that `explain` knows, a filter sends each row that passes once at most.
echo '(input a i32 (n)) (input least i32) (output b i32 (?)) (= b (filter (>= a least) a))' > sift.ins
"$DSLGEN" explain sift.ins mpi-c --ranks 3 n=40000 b_capacity=40000 > report
expect_text report 'For b, about 4 bytes go for each unit of kept-count.'
known=$(sed -n 's/^Sent in a call: \([0-9,]*\) bytes, and more that depend on the data.*/\1/p' report | tr -d ,)
sent_from() {
    CFLAGS=-O0 "$DSLGEN" run sift.ins mpi-c --ranks 3 --bytes-sent a=long.npy "least=$1" b=b.npy 2>&1 |
        sed -n 's/^bytes sent: //p'
}
[ "$(sent_from 2000000000)" -eq "$known" ] || fail "with no rows, a filter does not send $known bytes"
dealt=$(($(sent_from -2000000000) - known))
if [ "$dealt" -le 0 ] || [ "$dealt" -gt 160000 ]; then
    fail "a filter sends $dealt bytes for 40000 rows"
fi
[ -n "${DSLGEN_FULL:-}" ] || exit 0

# With vectors and threads, and on blocks that are thin or empty.
export CFLAGS='-O1 -fsanitize=address,undefined -fno-sanitize-recover=all' ASAN_OPTIONS=detect_leaks=0
check_large strict-mpi 1-5
for spec in "$orders" "$thin"; do
    "$DSLGEN" check "$spec" "$SRCDIR/tests/platforms/strict-mpi.exps" --ranks 1-5 --quick ||
        fail 'a kernel is wrong on small arrays'
done

# Seeds 200012 and 200286 have loops that ignore the bounds of their slices and pieces.
"$SRCDIR/tests/fuzz/run" -q -b mpi:address 200010 200019
"$SRCDIR/tests/fuzz/run" -q -b mpi:address 200280 200289
