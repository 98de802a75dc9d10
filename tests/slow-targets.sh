#!/bin/sh
# The conformance cases and random specs, on each target that the other tests leave out. Short of a
# full run, it takes a sample of both. The sweeps put the shipped specs on these targets.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

tools=${DSLGEN%/*}/tests

# cases PLATFORM EVERY [FLAG]: a slow launcher gets only one case in so many.
cases() (
    unset CC
    platform=$(platform_file "$1")
    need_tools_of "$platform" || return 0
    [ -z "${DSLGEN_FULL:-}" ] || set -- "$1" 1 "${3:-}"
    for file in cases fine-points waist-cases; do
        CFLAGS="-O0 -Wall -Wextra -Wshadow -Wconversion -Werror ${3:-}" \
            "$tools/tools/cases" "$SRCDIR/tests/$file.sexp" "$platform" "$2"
    done
)

cases sse2 2
cases sse4-threads 3
cases openmp 3
cases freestanding 2
cases neon-threads 2
cases cortex-m 3
cases wasm 5
cases paper 7
if ! has_avx512 && need_bochs; then
    (export DSLGEN_LAUNCHER="$bochs" && cases avx512-threads 7 -static)
fi

seeds=$(seq 101 104)
[ -z "${DSLGEN_FULL:-}" ] || seeds=$(seq 101 130)
# shellcheck disable=SC2086 # One word for each seed.
"$tools/fuzz/specs" $seeds > random.ins
"$SRCDIR/tests/sweep/run" -b "$other_targets" random.ins
"$SRCDIR/tests/sweep/run" -b 'cortex-m:own wasm:own' "$SRCDIR/tests/specs/wide-indices.ins"

# The commands find each target's tools by themselves, and name those that are missing.
unset CC
echo '(input a u8 (m n)) (output total i64) (= total (sum (⊕ a [[1 2] [3 4]])))' > total.ins
"$DSLGEN" run total.ins --reference a='[[1 2 3] [4 5 6]]' > wanted
for name in neon paper cortex-m wasm; do
    platform=$(platform_file $name)
    need_tools_of "$platform" || continue
    "$DSLGEN" run total.ins "$platform" a='[[1 2 3] [4 5 6]]' 2> /dev/null | diff wanted -
    "$DSLGEN" check total.ins "$platform" a='[[1 2 3] [4 5 6]]'
done
expect_failure 1 'install the package gcc-mingw-w64' env PATH=/absent "$DSLGEN" check total.ins paper
expect_failure 1 'launcher qemu-system-arm' env PATH="$tmp" CC=/bin/true \
    "$DSLGEN" check total.ins cortex-m
expect_failure 1 'install the package gcc' env PATH=/absent "$DSLGEN" check total.ins c

# A false start is made again, but not for ever.
cat > stumble <<END
#!/bin/sh
[ ! -f "$tmp/stumbled" ] || [ "\$1" = always ] || exec wine "\$2"
touch "$tmp/stumbled"
echo 'wine client error:0: recvmsg: Connection reset by peer' >&2
exit 1
END
chmod +x stumble
if need_tools_of paper; then
    DSLGEN_LAUNCHER='./stumble once' "$DSLGEN" run total.ins paper a='[[1 2 3] [4 5 6]]' | diff wanted -
    expect_failure 1 'Connection reset' env DSLGEN_LAUNCHER='./stumble always' \
        "$DSLGEN" run total.ins paper a='[[1 2 3] [4 5 6]]'
fi

# Of a file for several architectures, the part that the other features' tools can build is run.
echo '(SIMD NEON) (SIMD AVX2) (Threads MS)' > both.exps
if need_tools_of paper; then
    "$DSLGEN" run total.ins both.exps a='[[1 2 3] [4 5 6]]' 2> /dev/null | diff wanted -
fi
if [ "$(uname -m)" = x86_64 ]; then
    echo '(SIMD NEON) (Threads MS)' > arm-windows.exps
    expect_failure 1 'asks for two compilers' "$DSLGEN" check total.ins arm-windows.exps
fi
