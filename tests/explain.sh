#!/bin/sh
# dslgen explain tells the truth about the C, and gives the passes' own reasons.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

designs=$SRCDIR/tests/explain.ins
sobel=$SRCDIR/specs/image/sobel.ins

# part KERNEL: of the report, on one line and with single spaces.
part() {
    awk -v name="$1" '$2 == "for" && $3 ~ /^[(][(]/ { inside = $1 == name } inside' report |
        tr -s ' \n' '  '
}

says() {
    part "$1" | grep -qF -e "$2" || fail "the report on $1 lacks '$2': $(part "$1")"
}

omits() {
    [ "$(part "$1")" ] || fail "there is no report on $1"
    ! part "$1" | grep -F -e "$2" || fail "the report on $1 has '$2'"
}

# at KERNEL N: the place of the Nth line of that kernel.
at() {
    echo "explain.ins:$(($(grep -n "^(kernel $1 " "$designs" | cut -d: -f1) + $2))"
}

# Storage, and the reasons for it.

"$DSLGEN" explain "$designs" avx2-threads --all > report
says inlined 'a u8 (m n) input twice i16 (m n) inlined into b'
says inlined 'b u8 (m n) output'
says inlined 'Scratch: none'
omits inlined 'not inlined'
says ring 'first i16 (m n) ring of 34 rows'
says ring 'fills b: in steps of 32 rows; threads take slices along i, each with its own rings'
says ring "$(at ring 1): first: not inlined: each element would be worked out 9 times."
says ring 'Scratch: about 68 * n * threads bytes'
omits ring 'stored whole'
says reduced 'first i16 (m n) whole, in scratch'
says reduced 'b-stage-2 i64 register'
says reduced "$(at reduced 1): first: stored whole: b-stage reduces it."
says reduced 'b-stage: not inlined: it is heavy work, and its reader goes in order.'
says wrapped 'first: stored whole: b reads it around the ends of an axis.'
says gathered 'first: stored whole: b reads it at places that are worked out from data.'
says transposed 'first: stored whole: b reads it transposed.'
says halved 'first: stored whole: b reads it at div(i, 2), which is not near i.'
says tall 'each slice would recompute 60 rows of it, and the limit is 48. The feature (Fusion'
says window 'first: not inlined: each element would be worked out over and over.'
says window 'first: stored whole: b reads a window of it whose size has no small bound.'
says two_passes 'first: stored whole: b and c read it in different passes.'
says two_passes 'b: not merged: c-stage needs it before c is computed.'
says apart 'b: not merged: it shares no work with the later outputs.'
says apart 'c: not merged: d reads it.'
says stored_apart 'second: not merged: first reads the same array, but has other readers.'
says scanned 'sums-stage: stored whole: it is a scan, which is filled in order.'
says table 'b-table f32 (256) constant table'
says late 'whole, sized by data'
says late '* n bytes, and more for squares once the data has been read'
says sweeps ': 9 sweeps in each trip Pass 2'
says flood 'x, next-x: stored whole: an iterate carries it from step to step.'
says flood 'x: one sweep at a time: each step works out a number from an array'
says flood "Iterate on x Pass 3 fills next-x: only in boxes around the last step's changes"
says counted 'h-stage-tables u32 (1 65536) scratch, for each thread'
says radius 'padded: not inlined: it holds the part of a window that neighbours share.'

# Threads and vectors.

says inlined 'Pass 1 fills b: threads take slices along i; lanes of i16, 16 at a time'
says scanned 'sums-stage: no vectors: an element needs the one before it, in a step whose order'
says counted 'h-stage: no vectors: it writes where the data says.'
says echo 'y: no threads: along every long axis, each element needs earlier ones.'
says echo 'y: no vectors: an element needs earlier ones of its own row'
says ragged 'b: no vectors: it is a reduction whose bounds differ along the row.'
says narrow 'b: no threads: it has no long axis.'
says narrow 'b: no vectors: a row is shorter than a strip of 32.'
says shifted "$(at shifted 1): b: lane by lane: the count of a shift differs"
says wide 'b: lane by lane: the instruction set has no div for integers that may need 64 bits.'
says strided 'b: lane by lane: the instruction set has no load for elements of a that are 7 apart.'
says triangle 'left triangle 0 <= j < min(i, n) slices, strips right triangle i <= j < n'

# Each claim of threads, vectors or lanes is borne out by the C, and so is its absence. Keeping the
# remarks changes none of that C.

"$DSLGEN" "$designs" avx2-threads > designs.c
"$DSLGEN" "$designs" avx2-threads --history 2> /dev/null | cmp - designs.c

agrees() {
    if part "$1" | grep -qF -e "$2"; then claimed=yes; else claimed=no; fi
    if grep -qE -e "$3" own.c; then found=yes; else found=no; fi
    [ $claimed = $found ] || fail "$1: '$2' in the report: $claimed; '$3' in the C: $found"
}

sed -n 's/^(kernel \([a-z-]*\).*/\1/p' "$designs" | tr - _ > kernels
while read -r kernel; do
    awk -v start="^(static void ${kernel}_|int ${kernel}[(])" '$0 ~ start { inside = 1 } inside
        /^}/ { inside = 0 }' designs.c > own.c
    agrees "$kernel" 'threads take' 'dslgen_run_(jobs|waves)'
    agrees "$kernel" 'at a time' '^static void .*_avx2[(]'
    agrees "$kernel" 'lane by lane' '_lanes[_0-9]*\[lane\] =( *$| .*(\[| [+] lane))'
    agrees "$kernel" 'ring of' 'dslgen_ring_row'
done < kernels

# What the platform changes.

explain_on() {
    echo "$2" > platform.exps
    awk -v name="$1" '/^[(]/ { is_kept = $1 != "(kernel" || $2 == name } is_kept' \
        "$designs" > one.ins
    "$DSLGEN" explain one.ins platform.exps > report
}

explain_on tall '(Fusion (Halo 60))'
says tall 'first i16 (m n) ring of 61 rows'
says tall 'no threads: the platform has none. The feature Mcore adds them.'
says tall 'no vectors: the platform has none.'
explain_on ring '(Fusion Off)'
says ring 'first: stored whole: the platform has (Fusion Off).'
explain_on gathered '(SIMD SSE2) (SIMD AVX2)'
says gathered 'Widths are for avx2/sse2.'
says gathered 'lanes of i32, 8/4 at a time'
explain_on inlined '(SIMD NEON) (SIMD AVX2)'
says inlined '__ARM_NEON'
says inlined 'lanes of u8 i16, 16 at a time'
says inlined 'lanes of i16, 16 at a time'
says inlined 'on any other machine'

"$DSLGEN" explain "$designs" cuda > report
says ring 'first i16 (m n) shared memory, 34 x 72'
says ring 'Launch 1 fills b: a block for each tile of 32 by 64 elements in shared memory'
says ring 'Scratch on the device: none'
says wrapped 'first i16 (m n) device memory'
says wrapped 'first: stored whole: b reads it around the ends of an axis.'
says tall 'first: stored whole: each tile would recompute 60 rows and 0 columns of it.'
says two_passes 'first: stored whole: b and c read it in different passes.'
says echo 'y: no threads: along every long axis'

# The bytes of scratch are those that the C asks for.

cat > size.c << 'END'
#include KERNEL
#include <stdio.h>
int main(void)
{
    dslgen_options options;
    memset(&options, 0, sizeof options);
    for (options.threads = 1; options.threads <= 5; options.threads += 4)
        printf("%zu ", SIZE(ARGUMENTS, &options));
    return 0;
}
END

# has_scratch SPEC PLATFORM NAME=VALUE...
has_scratch() {
    spec=$SRCDIR/specs/image/$1.ins platform=$2
    shift 2
    "$DSLGEN" "$spec" "$platform" --name kernel > kernel.c
    "$DSLGEN" explain "$spec" "$platform" "$@" > report
    compiler=$CC function=kernel_scratch_size source=size.c
    if [ "$platform" = cuda ]; then
        compiler=$SRCDIR/tests/cuda/nvcc function=kernel_device_scratch_size source=size.cu
        cp size.c size.cu
    fi
    # shellcheck disable=SC2086 # CC may have several words.
    $compiler -w -I. -include string.h -DKERNEL='"kernel.c"' -DSIZE=$function \
        -DARGUMENTS="$(echo "$@" | sed 's/[a-z]*=//g; s/ /,/g')" $source -o size -pthread -lm
    reported=$(tr -d , < report | awk '/^Scratch/ { sub(/.*: /, ""); print $1, $1 + 4 * $7, "" }')
    [ "$(./size)" = "$reported" ] || fail "$spec on $platform needs $(./size), not $reported"
}

has_scratch canny threads low=1 high=2 m=480 n=641
has_scratch gaussian c sigma=2.5 m=100 n=1000
has_scratch equalise threads m=1000 n=333
if need_tool "${CXX:-g++}" g++; then
    has_scratch label cuda threshold=9 m=300 n=100
fi

# The partitions' numbers cover each element once, at sizes too small for some of them too.

for sizes in '1 1' '2 5' '6 9'; do
    for name in sobel average; do
        "$DSLGEN" explain "$SRCDIR/specs/image/$name.ins" c --all "m=${sizes% *}" "n=${sizes#* }" |
            awk -v area=$((${sizes% *} * ${sizes#* })) -v m="${sizes% *}" -v n="${sizes#* }" '
                /^Pass/ { split("", count); elements = 0 }
                match($0, /\[[0-9]+:[0-9]+, [0-9]+:[0-9]+\]/) {
                    split(substr($0, RSTART + 1, RLENGTH - 2), b, /[:,] */)
                    for (i = b[1]; i < b[2]; i++)
                        for (j = b[3]; j < b[4]; j++)
                            elements += count[i + 0, j + 0]++ || i >= m || j >= n ? area + 1 : 1
                }
                END { exit elements != area }' || fail "the partitions of $name do not tile $sizes"
    done
done

# Every shipped spec has a report of a screen or two, and so has a long chain.

fits() {
    [ "$(wc -l < report)" -le "$2" ] || fail "the report on $1 has $(wc -l < report) lines"
    ! LC_ALL=C tr -d '\200-\277' < report | LC_ALL=C grep '.\{101\}' || fail "$1 is too wide"
}

for spec in "$SRCDIR"/specs/*/*.ins; do
    "$DSLGEN" explain "$spec" avx2-threads > report
    expect_text report Scratch:
    fits "$spec" 100
done
"$DSLGEN" explain "$sobel" x86-64 > report
fits sobel 24

awk 'BEGIN { print "(input s0 u8 (m n)) (output b u8 (m n)) (border wrap)"
             for (k = 1; k <= 60; k++) print "(= s" k " (dilate s" k - 1 " [1 1 1]))"
             print "(= b s60)" }' > chain.ins
"$DSLGEN" explain chain.ins c > report
fits chain 100
expect_text report 'more stages; --all lists them'
expect_text report 'more passes; --all lists them'
[ "$("$DSLGEN" explain chain.ins c --all | grep -c '^Pass')" -eq 60 ] || fail '--all omits some'

# The manual's example is what the command prints.

block() {
    awk -v start="\`\`\`$1" '/^```/ { if (inside) exit; inside = $0 == start; next } inside' \
        "$SRCDIR/docs/explain.md"
}

block lisp > sharpen.ins
"$DSLGEN" explain sharpen.ins avx2-threads m=480 n=640 > report
block text | diff - report || fail 'docs/explain.md shows another report'

# The command line.

"$DSLGEN" explain "$sobel" c --name edges -o report
says edges 'top edge i == 0 left edge 1 <= i < m - 1 and j == 0 centre'
"$DSLGEN" explain "$designs" c --kernel ring m=100 n=200 > report
says ring 'ring of 3 rows (1,344 bytes)'
[ "$(grep -c ' for ((' report)" -eq 1 ] || fail '--kernel explains others too'
"$DSLGEN" explain "$sobel" c m=0 n=5 > report
says sobel 'top edge i == 0 empty'
printf '(input größe u8 (m n)) (output b u8 (m n)) (= b (+ größe #| \033[2J |# 1))' > odd.ins
"$DSLGEN" explain odd.ins c > report
expect_text report 'größe  u8 (m n)  input'
expect_text report 'b      u8 (m n)  output  1: (= b (+ größe #| ?[2J'
expect_failure 1 'k is not among the parameters of sobel' "$DSLGEN" explain "$sobel" c k=3
expect_failure 1 'pick one with --kernel' "$DSLGEN" explain "$designs" c m=3
expect_failure 1 '(<= sigma 100.0)' "$DSLGEN" explain "$designs" c --kernel radius sigma=200 m=1 n=1
cp "$sobel" own.ins
expect_failure 1 'is the spec' "$DSLGEN" explain own.ins c -o own.ins
cmp own.ins "$sobel"
