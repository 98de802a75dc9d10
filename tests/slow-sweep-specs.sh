#!/bin/sh
# Every spec in tests/specs/, at every width. To add a regression test, add a spec there.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# avx2-threads holds all the code of the platforms between it and c. Short of a full run, half the specs
# get a second build, of which AVX-512 has eight, and the operators get half of their types.
avx512='avx512-threads:plain'
[ -n "${DSLGEN_FULL:-}" ] || avx512="$avx512 $avx512 $avx512 $avx512 $avx512 $avx512 $avx512 $avx512"
for spec in "$SRCDIR"/tests/specs/*.ins; do
    case ${DSLGEN_FULL:+full}${spec##*/} in
    operators-bool.ins | operators-i8.ins | operators-u16.ins | operators-i32.ins | operators-f64.ins) ;;
    *) set -- "$@" "$spec" ;;
    esac
done
"$SRCDIR/tests/sweep/run" -b avx2-threads:address -n 42 -t "$avx512
    slices-of-5:thread c:address avx2-threads:clang slices-of-5:plain c:c99 $other_targets" "$@"
