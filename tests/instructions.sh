#!/bin/sh
# Each instruction of each set against its stated meaning; see tests/instructions/main.c. With
# DSLGEN_FULL it tries all combinations of types and numbers, and clang too.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

examine=${DSLGEN%/*}/tests/instructions/examine
unset DSLGEN_LAUNCHER
export CFLAGS="-O1 -Wall -Wextra -Wshadow -Wconversion -Werror"
native=$CC

# try COMPILER PLATFORM...: gives 77 if the processor lacks a set. With an empty COMPILER the packs
# choose one.
try() {
    compiler=$1
    shift
    files=
    for features; do
        files="$files ${#files}.exps"
        echo "$features" > "${files##* }"
    done
    status=0
    # shellcheck disable=SC2086 # One word for each file.
    CC=$compiler "$examine" ${DSLGEN_FULL:+-a} -I "$SRCDIR/examples/wasm" $files || status=$?
    [ $status -eq 0 ] || [ $status -eq 77 ] || fail "faults in $*${compiler:+, with $compiler}"
    return $status
}

# on_x86 COMPILER: qemu has all but AVX-512.
on_x86() {
    set -- "$1" "(SIMD SSE2)" "(SIMD SSE4)" "(SIMD AVX2)"
    if ! try "$@" && need_tool qemu-x86_64 qemu-user; then
        export DSLGEN_LAUNCHER="qemu-x86_64 -cpu max"
        try "$@" || fail "this qemu-x86_64 lacks AVX2"
        unset DSLGEN_LAUNCHER
    fi
    if has_avx512; then
        try "$1" "(SIMD AVX512)"
    elif need_bochs; then
        (export DSLGEN_LAUNCHER="$bochs" && try "${1:-cc} -static" "(SIMD AVX512)")
    fi
}

case $(uname -m) in
x86_64 | amd64)
    on_x86 "$native"
    if [ -n "${DSLGEN_FULL:-}" ] && need_tool clang clang; then
        on_x86 clang
    fi
    ;;
*)
    if need_tool x86_64-linux-gnu-gcc gcc-x86-64-linux-gnu && need_tool qemu-x86_64 qemu-user; then
        on_x86 ""
    fi
    ;;
esac

case $(uname -m) in
aarch64 | arm64) try "$native" "(SIMD NEON)" "(SIMD NEON) (Float Strict)" ;;
*)
    if need_tool aarch64-linux-gnu-gcc gcc-aarch64-linux-gnu &&
        need_tool qemu-aarch64 qemu-user; then
        try "" "(SIMD NEON)" "(SIMD NEON) (Float Strict)"
    fi
    ;;
esac

if need_tools_of "$(platform_file wasm)"; then
    try "" "(Use wasm) (SIMD WASM)"
fi

# The test can fail. Each line of faulty.pack that ends in a comment must get an error that holds
# the comment's words, and no other line may get one.
export CC="$native" CFLAGS=-O1
pack=$SRCDIR/tests/instructions/faulty.pack
echo "(Use faulty) (SIMD Faulty)" > faulty.exps
expect_failure 1 "of the rules failed" "$examine" -I "${pack%/*}" faulty.exps
grep -n '^(.* ; ' "$pack" > expected
while IFS= read -r line; do
    grep "faulty.pack:${line%%:*}:1: error: " stderr > found || fail "no error at $line"
    expect_text found "${line##* ; }"
done < expected
[ "$(grep -c ':[0-9]*: error: ' stderr)" -eq "$(grep -c . expected)" ] ||
    fail "errors in sound instructions: $(grep ': error: ' stderr)"
