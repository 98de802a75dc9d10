#!/bin/sh
# Freestanding code needs no library and little stack, and its own float functions are exact.
# shellcheck disable=SC2086 # Compilers and lists of options are split into words.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

echo '(Mcore Freestanding)' > threads.exps
set -- "$SRCDIR"/specs/image/sobel.ins "$SRCDIR"/specs/image/otsu.ins "$SRCDIR"/specs/image/canny.ins
[ -z "${DSLGEN_FULL:-}" ] || set -- "$SRCDIR"/specs/*/*.ins

# links_alone SPEC COMPILER...: with the compiler's own headers and support library, and no others.
links_alone() {
    "$DSLGEN" "$1" threads.exps > kernel.c
    shift
    "$@" -ffreestanding -nostdinc -isystem "$("$@" -print-file-name=include)" \
        -Wall -Wextra -Wconversion -Wvla -Wframe-larger-than=2048 -Werror -c kernel.c
    ! nm kernel.o | grep -i ' [bd] ' || fail 'the kernel has variables of its own'
    "$@" -static -nostdlib -Wl,-e,0 kernel.o -lgcc -o image
}

for spec; do
    links_alone "$spec" $CC -O2 -fno-stack-protector -fno-pic
    ! need_tool arm-none-eabi-gcc gcc-arm-none-eabi ||
        links_alone "$spec" arm-none-eabi-gcc -mcpu=cortex-m3 -Os
done

# Cortex-M3 takes square roots in software, and the host with an instruction.
cat > functions.ins <<'END'
(input x f32 (n)) (input y f64 (n)) (output u f32 (n 6)) (output v f64 (n 6))
(define (each z) (stack (sqrt z) (abs z) (floor z) (ceil z) (trunc z) (round z)))
(= u (each x))
(= v (each y))
END
"$SRCDIR/tests/sweep/run" -b 'freestanding:plain cortex-m:own' functions.ins

need_tools_of cortex-m || exit 0

# libgcc misrounds many differences like these, whose exponents are 33 apart.
cat > differences.ins <<'END'
(input x f64 (n)) (output y f64 (3 n))
(= small (/ (+ 1 (/ x 7919)) 8589934592))
(= y [(- 1 small) (+ small -1) (+ -1 small)])
END
(unset CC && "$DSLGEN" check differences.ins "$(platform_file strict-cortex-m)" x="[$(seq -s ' ' 200)]")

"$DSLGEN" "$SRCDIR/specs/image/canny.ins" cortex-m -o canny.c
"$DSLGEN" "$SRCDIR/specs/image/sobel.ins" cortex-m -o sobel.c
unset CC
CFLAGS=-Os "${DSLGEN%/*}/tests/tools/build-and-run" "$SRCDIR/specs/image/canny.ins" cortex-m . board \
    -I. canny.c "$SRCDIR/tests/freestanding/board.c"
