#!/bin/sh
# --ranks: the launcher, faults on one rank, and files that each rank reads and writes a block of.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
here=$SRCDIR/tests/mpi-driver

echo '(input a f64 (m n)) (output b f64 (m n)) (= b (shift a 1 :border wrap))' > roll.ins
small='a=[[1 2] [3 4] [5 6]]'

### Usage

for ranks in 0 -1 2x 1-4 2147483648; do
    expect_failure 2 '--ranks takes a whole number' "$DSLGEN" run roll.ins --ranks $ranks
done
for ranks in 4-1 0-2 1- -3 1-2-3; do
    expect_failure 2 'or a range such as 1-4' "$DSLGEN" check roll.ins --ranks $ranks
done
expect_failure 2 'cannot go with --ranks' "$DSLGEN" run roll.ins --ranks 2 --reference
expect_failure 2 '--bytes-sent needs a cluster' "$DSLGEN" run roll.ins c --bytes-sent
expect_failure 1 'contradicts Freestanding' "$DSLGEN" run roll.ins freestanding --ranks 2
expect_failure 1 'this platform has a cluster' "$DSLGEN" roll.ins mpi-c --python -o roll.c
expect_failure 1 'install the package libopenmpi-dev, or name another in MPICC' \
    env PATH="$tmp" "$DSLGEN" run roll.ins c --ranks 2 "$small" b=b.csv

need_mpi || skip 'there is no MPI'
unset OMPI_ALLOW_RUN_AS_ROOT OMPI_ALLOW_RUN_AS_ROOT_CONFIRM OMPI_MCA_rmaps_base_oversubscribe \
    OMPI_MCA_hwloc_base_binding_policy # dslgen sets these itself
mpicc -c "$here/faults.c"
export DSLGEN_CACHE="$tmp/cache" CFLAGS='-O0 -Wall -Wextra -Wshadow -Wconversion -Werror faults.o'

# on_ranks COMMAND ARGUMENT...: for roll.ins on a platform that gains the feature.
on_ranks() {
    verb=$1
    shift
    timeout 100 "$DSLGEN" "$verb" roll.ins c "$@"
}

### The launcher

cat > launcher <<'END'
#!/bin/sh
echo "$1 $2" >> launches
exec mpirun -n "${STARTED:-$2}" "$3"
END
chmod +x launcher
(
    export DSLGEN_LAUNCHER=./launcher
    on_ranks check --ranks 2-4 "$small" > said
    expect_text said 'roll: 48 calls agree'
    [ "$(cat launches)" = '-n 4' ] || fail "check started: $(cat launches)"
    export STARTED=1
    expect_failure 1 'was to start 3 ranks, but the program finds 1' on_ranks check --ranks 3
    DSLGEN_LAUNCHER=./absent
    expect_failure 1 'cannot start the launcher ./absent' on_ranks check --ranks 3
)

on_ranks bench --ranks 2 m=8 n=8 --seconds 0.02 > said
expect_text said 'roll on 2 ranks with m=8 n=8'

### Faults on one rank, which must leave an output as it was

# with_fault FAULT COMMAND ARGUMENT...
with_fault() (
    export FAULT="$1" OMPI_MCA_odls_base_sigkill_timeout=0
    shift
    on_ranks "$@"
)

mkdir out
echo precious > out/b.npy
expect_failure 1 'ended by signal 11' with_fault crash run --ranks 3 "$small" b=out/b.npy
expect_failure 1 'the compiled code failed' with_fault exit run --ranks 3 "$small" b=out/b.npy
[ "$(ls -A out) $(cat out/b.npy)" = 'b.npy precious' ] || fail "a failed run left: $(ls -A out)"
expect_failure 1 'the check failed' with_fault halo check --ranks 1-2 "$small" > said
expect_text said 'on 2 ranks, each with its own blocks'

### No process holds a whole array

# npy TYPE IS-FORTRAN SHAPE: a header.
npy() {
    printf '\223NUMPY\1\0\166\0%-117s\n' "{'descr': '$1', 'fortran_order': $2, 'shape': ($3), }"
}

if [ "$(uname -s)" = Linux ]; then
    $CC "$here/peak.c" -o peak
    kilobytes=98304
    npy '<f8' False '3072, 4096' > big.npy
    truncate -s +${kilobytes}K big.npy
    dd if="$SRCDIR/LICENSE" of=big.npy bs=1024 seek=$((kilobytes / 4)) conv=notrunc 2> /dev/null
    most=$(./peak timeout 100 "$DSLGEN" run roll.ins c --ranks 4 a=big.npy b=split.raw --bytes-sent 2> said)
    [ "$most" -lt $kilobytes ] || fail "a process held $most KB, and an array has $kilobytes"
    [ "$(cat said)" = "bytes sent: $((4 * 4096 * 8))" ] || fail "on 4 ranks: $(cat said)"
    most=$(CFLAGS=-O1 ./peak "$DSLGEN" run roll.ins c a=big.npy b=whole.raw)
    [ "$most" -gt $kilobytes ] || fail "one process seems to hold only $most KB"
    cmp split.raw whole.raw
    rm big.npy split.raw whole.raw
fi

### Each kind of file gives the bytes that the evaluator writes

# text BYTES
text() {
    tail -c +200 "$SRCDIR/LICENSE" | head -c "$1"
}

{ npy '>i2' True '7, 5' && text 70; } > a.npy
text 213 > planes.raw
{ npy '<i2' False '7, 5' && text 70; } > wide.npy
{ npy '|u1' False '7, 5' && text 35; } | gzip > packed.npy.gz
{ npy '<f2' False '7, 5' && text 70; } > halves.npy
{ npy '>i8' True '7, 5' && text 280; } > narrowed.npy
{ npy '|u1' False '2,' && text 2; } > weights.npy

# run_files FOLDER OPTION...
run_files() {
    mkdir "$1"
    to=$1
    shift
    timeout 100 "$DSLGEN" run "$here/files.ins" c a=a.npy planes=raw,big-endian,skip=3:planes.raw \
        wide=wide.npy packed=packed.npy.gz weights=weights.npy b="$to/b.npy" picked="$to/picked.npy" \
        halves=halves.npy narrowed=narrowed.npy reals="$to/reals.npy" \
        moved="raw,big-endian:$to/moved.raw" zipped="$to/zipped.npy.gz" "$@" > "$to/printed" 2> said ||
        fail "$(cat said)"
}

run_files reference --reference
[ "$(wc -c < reference/picked.npy)" -gt 128 ] || fail 'the filter picks nothing'
for ranks in 3 ${DSLGEN_FULL:+1 2 4 9}; do
    run_files "on-$ranks" --ranks "$ranks"
    diff -r reference "on-$ranks"
done
expect_text said 'wide=wide.npy: i16 values are read as i32, not rescaled'
expect_text said "halves=halves.npy: as no type of dslgen's is stored as its values are, dslgen holds all"
expect_text said 'packed=packed.npy.gz: as it is compressed, dslgen holds all of it'
expect_text said 'zipped.npy.gz: as it is compressed, dslgen holds all of it'
[ "$(grep -c 'holds all of it' said)" -eq 3 ] || fail "other files were read whole: $(cat said)"

{ npy '<f4' False '7, 5' && head -c 136 /dev/zero && printf '\0\0\40\100'; } > wide.npy
! (run_files misfit --ranks 2) 2> /dev/null || fail 'a fraction was read as an integer'
expect_text said 'wide.npy holds values such as 2.5, but wide is i32; declare it as f32'
[ "$(ls -A misfit)" = printed ] || fail "a failed run left: $(ls -A misfit)"

{ npy '<f8' False '7, 5' && text 70; } > short.npy
expect_failure 1 'the file is cut short' on_ranks run --ranks 2 a=short.npy b=b.npy
