#!/bin/sh
# The feature Debug: its #line directives, and gdb with the installed script. What gdb prints and
# draws is compared with the reference evaluator's values.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

export LC_ALL=C.UTF-8
strictly='-g -Wall -Wextra -Werror -pedantic'
cp "$SRCDIR"/tests/debugging/* "$SRCDIR/packs/image/tests/sobel.h" .
script=$("$DSLGEN" --gdb-script)

# generate FEATURES: both files.
generate() {
    echo "((PL C) $1)" > platform.exps
    "$DSLGEN" tour.ins platform.exps -o tour.c
    "$DSLGEN" pair.ins platform.exps -o pair.c
}

# expect_true_lines FILE NAME: where the file says that it is NAME, each line has its own number.
expect_true_lines() {
    awk -v own="\"$2\"" '
        $1 == "#line" && NF > 2 { name = $3 }
        $1 == "#line" && name == own { returns++; if ($2 != NR + 1) exit 1 }
        END { exit !returns }' "$1" || fail "$1 does not go back to its own lines, as $2"
}

# The directives

generate Debug
expect_true_lines tour.c tour.c
expect_text tour.c '#line 3 "library.ins"'
"$DSLGEN" tour.ins debug > printed.c
expect_true_lines printed.c tour.c
"$DSLGEN" tour.ins c -o plain.c
[ "$(sed 1,2d tour.h)" = "$(sed 1,2d plain.h)" ] || fail 'Debug changes the header'

# Lines alone change nothing else.
code_of() {
    sed -e 1,2d -e '/^#line/d' -e '/Two lines of the spec/,/^#endif/d' -e 's/DSLGEN_APART//' "$1" |
        tr -d ' \n'
}
echo '((PL C) (Debug Lines))' > lines.exps
"$DSLGEN" tour.ins lines.exps -o lines.c
expect_text lines.c '"tour.ins"'
[ "$(code_of lines.c)" = "$(code_of plain.c)" ] || fail '(Debug Lines) changes the code'

# Each part of a file for several architectures names its own files, since the others are skipped.
echo '((PL C) (SIMD SSE2) (SIMD NEON) Debug)' > parts.exps
"$DSLGEN" pair.ins parts.exps -o parts.c
expect_true_lines parts.c parts.c

for gpu in CUDA OpenCL; do
    echo "((GPU $gpu) Debug)" > gpu.exps
    "$DSLGEN" pair.ins gpu.exps -o gpu.c
    expect_text gpu.c '"pair.ins"'
    expect_true_lines gpu.c gpu.c
done

# A path and a name stay text.
odd='a "b" \ c??/é'
mkdir -p "$odd"
printf '(input a u8 (n))\n(output b u8 (n))\n(= x??/\\*/ (+ a 1))\n(= b x??/\\*/)\n' > "$odd/odd.ins"
"$DSLGEN" "$odd/odd.ins" debug -o "$odd/odd.c"
# shellcheck disable=SC2086 # CC may hold arguments.
$CC -std=c99 $strictly -c "$odd/odd.c" -o odd.o

# Results

for spec in tour.ins "$SRCDIR/tests/specs/sized-by-data.ins"; do
    CFLAGS="-O0 $strictly" "$DSLGEN" check --quick "$spec" debug
done

need_tool gdb gdb || exit 77
gdb -batch -ex 'python print(6 * 7)' | grep -q 42 || need_tool gdb-with-python gdb || exit 77

# The evaluator's values

"$DSLGEN" run --reference pattern.ins a=a.npy
"$DSLGEN" run --reference tour.ins a=a.npy gain=1.5 b=b.npy edge-x=edge-x.npy root=root.npy \
    colour=colour.npy volume=volume.npy soft=soft.npy > total.txt

# elements FILE.npy TYPE: one on each line. TYPE is for od.
elements() {
    od -An -v -t"$2" -j$((10 + $(od -An -tu2 -j8 -N2 "$1"))) "$1" | xargs -n 1000 | tr ' ' '\n'
}

# debug NAME ARGUMENT...: gives gdb the commands on standard input, one by one so that it goes on
# after an error. Each line of NAME.log starts with the number of the command that printed it.
debug() {
    log=$1.log
    shift
    awk '{ print "echo @" NR "\\n"; print }' > commands
    gdb -nx -q -x "$script" -ex 'set prompt' -ex 'set confirm off' -ex 'set width 0' \
        -ex 'set height 0' -ex 'set debuginfod enabled off' "$@" < commands 2>&1 |
        awk '/^@[0-9]+$/ { n = substr($0, 2); next } { print n ": " $0 }' > "$log"
    ! grep 'Python Exception\|Traceback' "$log" || fail "the script failed; see above"
}

# expect N TEXT: the Nth command of the last session printed this, with runs of spaces as one.
expect() {
    sed -n "s/^$1: //p" "$log" | tr -s ' ' > answer
    expect_text answer "$2"
}

# expect_table N FILE.npy TYPE: it printed all of that array.
expect_table() {
    sed -n "s/^$1: //p" "$log" | awk 'NR > 2 { for (k = 2; k <= NF; k++) print $k }' > printed
    elements "$2" "$3" | cmp -s - printed || fail "command $1 in $log does not print $2"
}

# expect_picture FILE.png KERNEL FILE.npy: KERNEL of scale.ins reads the picture.
expect_picture() {
    "$DSLGEN" run --reference scale.ins --kernel "$2" x="$1" y=drawn.npy
    cmp -s drawn.npy "$3" || fail "the pixels of $1 are not those of $3"
}

# The lines of the spec at which the session stopped, in order.
stops() {
    awk -F '\t' 'NF > 1 && $2 ~ /^ *\(/ { sub(/.*: /, "", $1); printf "%s ", $1 }' "$log"
}

{ printf 'break tour.ins:7\nrun\n' && yes next | head -n 16; } > steps
in_order='7 8 9 10 11 12 13 14 15 16 14 15 16 14 17 18 '

# One thread, not optimised

# shellcheck disable=SC2086 # CC may hold arguments.
$CC -O0 $strictly tour.c pair.c main.c -o plain -lm
gdb -batch -ex run ./plain > probe.log 2>&1 || true
grep -q 'exited normally' probe.log || need_tool a-gdb-that-may-trace-programs gdb || exit 77

debug plain ./plain < steps
[ "$(stops)" = "$in_order" ] || fail "next stops at the lines $(stops)"

debug elements ./plain <<'END'
dslgen list
tbreak tour.ins:8
run
awatch -l $dslgen("edge-x", 5, 6)
continue
dslgen print a i j-1:j+2
dslgen list
dslgen print root
dslgen print edge
dslgen print a 12 0
dslgen print a 0 -1
dslgen print a 3:3
dslgen print a 1 2 3
dslgen print a 1.5
dslgen print a nothing
dslgen render a a.jpg
dslgen render a absent/a.png
delete
tbreak library.ins:3
continue
dslgen list
break tour.ins:16 if $dslgen("sweep") == 1
continue
dslgen list
break tour.ins:17
continue
dslgen print (next u) : :
dslgen render volume volume.png
delete
break pair.ins:6
break pair.ins:10
continue
dslgen print squares 3:6
continue
dslgen list
END
expect 1 'The program is not running'
expect 5 tour_edge_x_centre
expect 6 "$(elements a.npy u1 | sed -n 356,358p | xargs)"
expect 7 'a u8 (12 70) computed'
expect 7 'gain f32 = 1.5'
expect 7 'edge-x i16 (12 70) 8 being computed'
expect 7 'σ² f32 9 not yet computed'
expect 7 'volume i32 (5 12 70) 12 not yet computed'
expect 8 'root is not yet computed; line 10 does that'
expect 9 'did you mean edge-x?'
expect 10 '12 is outside axis 0 of a, which runs from 0 to 11'
expect 11 '-1 is outside axis 1'
expect 12 '3:3 is empty'
expect 13 'too many indices'
expect 14 'The index 1.5 is not an integer'
expect 15 'Cannot work out the index nothing'
expect 16 'ends in .png'
expect 17 'Cannot write absent/a.png'
expect 20 '(div (⊕ padded (box 3 3)) 18)'
expect 21 'σ² f32 9 = 2.25'
expect 21 'padded i16 (12 70) computed'
expect 24 'sweep i64 14 = 1'
expect 24 'padded#2 i64 (12 70) not yet computed'
expect 24 '(next u) i64 (12 70) 16 not yet computed'
expect 26 '(= b u)'
expect_table 27 b.npy u1
expect 28 'Choose a slice'
expect 33 '9 16 25'
expect 35 'In the kernel darks'
expect 35 'dark i8 (12 70) 9 computed'

# Threads and vectors, optimised

case $(uname -m) in
x86_64) generate 'Mcore (SIMD AVX2) Debug' ;;
*) generate 'Mcore (SIMD Native) Debug' ;;
esac
# shellcheck disable=SC2086 # CC may hold arguments.
$CC -O2 $strictly tour.c pair.c main.c -o fast -pthread -lm
debug fast ./fast < steps
[ "$(stops)" = "$in_order" ] || fail "optimised, next stops at the lines $(stops)"

debug arrays ./fast <<'END'
break dslgen_finished
run
dslgen print a : :
dslgen print b : :
dslgen print edge-x : :
dslgen print total
dslgen print colour 1:3 2:4
print $dslgen("volume", 4, 1, 1)
thread 2
dslgen print soft : :
dslgen render a a.png
dslgen render colour colour.png
dslgen render root root.png
dslgen render volume volume.png 3
dslgen render edge-x part.png 2:4 5:9 --range -10 10
generate-core-file core
END
expect_table 3 a.npy u1
expect_table 4 b.npy u1
expect_table 5 edge-x.npy d2
expect 6 "$(sed 's/=/ = /' total.txt)"
expect 7 "$(elements colour.npy u1 | sed -n 289,292p | paste -sd ,)"
expect 8 '= 44000'
expect 9 'Switching to thread 2'
expect_table 10 soft.npy u1
expect_picture a.png grey a.npy
expect_picture colour.png rgba colour.npy
expect 13 '0.0 is black and'
expect 13 "NaN is magenta ($(elements root.npy f4 | grep -c nan) of 840"
"$DSLGEN" run --reference scale.ins --kernel floats x=root.npy y=scaled.npy
expect_picture root.png rgb scaled.npy
"$DSLGEN" run --reference scale.ins --kernel slice x=volume.npy y=scaled.npy
expect_picture volume.png grey scaled.npy
expect 15 'Wrote edge-x[2:4, 5:9] to part.png: -10.0 is black and 10.0 is white'

debug core ./fast core <<'END'
dslgen print edge-x : :
END
expect_table 1 edge-x.npy d2

# The odd path and name

cat > odd-main.c <<'END'
#include "odd.h"
int main(void)
{
    uint8_t a = 41, b;
    return odd(&a, &b, 1, 0);
}
END
# shellcheck disable=SC2086 # CC may hold arguments.
$CC -g -I"$odd" odd-main.c odd.o -o odd
debug odd ./odd <<'END'
break odd.ins:4
run
dslgen print x??/\*/ 0
END
expect 2 '(= b x??/\*/)'
expect 3 'x??/\*/[0] = 42'

# Time goes to the spec's lines

if need_tool addr2line binutils; then
    nm -S fast | grep ' tour_edge_x_' | while read -r start size _; do
        seq $((0x$start)) 4 $((0x$start + 0x$size - 1)) | xargs printf '%x\n'
    done | addr2line -i -e fast | grep '\.ins:' > places
    expect_text places tour.ins:8
    ! grep -v 'tour\.ins:[8?0]' places || fail 'some code of edge-x is given to another line'
fi
if command -v perf > /dev/null && perf record -q -e cpu-clock:u -o samples ./plain 300 2> /dev/null; then
    perf report -i samples --stdio --dsos plain --sort srcline > profile 2> /dev/null
    expect_text profile library.ins:3
else
    echo 'skipped: perf is absent, or may not sample'
fi
