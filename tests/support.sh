#!/bin/sh
# Tests the C text that the target packs paste into generated files, without the generator.
set -eu

SRCDIR=${SRCDIR:-$(dirname "$0")/..}
SRCDIR=$(cd "$SRCDIR" && pwd)
CC=${CC:-cc}
packs=$SRCDIR/packs/targets
tests=$SRCDIR/tests/support

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 1' HUP INT TERM
cd "$work"

# extract PACK...: the preludes, then the includes, then the text of every support.
extract() {
    awk '
        /^  :prelude """$/ { part = "prelude"; next }
        /^  """\)?$/       { part = part == "" ? "text" : ""; next }
        part != ""         { out[part] = out[part] substr($0, 3) "\n"; next }
        /^  :include / {
            n = split($0, words, "\"")
            for (i = 2; i < n; i += 2)
                out["includes"] = out["includes"] "#include <" words[i] ">\n"
        }
        END { printf "%s%s%s", out["prelude"], out["includes"], out["text"] }
    ' "$@"
}

compile() {
    # shellcheck disable=SC2086 # CC may hold options
    $CC -Wall -Wextra -Wshadow -Wconversion -pedantic -Werror -pthread -I. "$@"
}

# Each test uses only some of the supports.
compile_test() {
    compile -std=c99 -O1 -g -Wno-unused-function -fno-sanitize-recover=all "$@"
}

# Older sanitizers crash at start-up where the kernel randomises many bits of each address.
launch() {
    if setarch "$(uname -m)" -R true 2>/dev/null; then
        setarch "$(uname -m)" -R "$@"
    else
        "$@"
    fi
}

# test_pool SANITIZERS
test_pool() {
    compile_test -fsanitize="$1" -fPIC -c "$tests/other_file.c"
    compile_test -fsanitize="$1" -shared other_file.o -o library.so
    compile_test -fsanitize="$1" -rdynamic "$tests/pool.c" other_file.o -ldl -o pool
    launch ./pool ./library.so
    echo "ok: the pool, under $1"
}

extract "$packs/interface.pack" "$packs/posix.pack" "$packs/arrays.pack" >support.h
awk 'length > 100 { print "too wide: " $0; wide = 1 } END { exit wide }' support.h

# With only the entry points in use, nothing may be left unused.
cat >silent.c <<'END'
#include "support.h"

int kernel(dslgen_array *arrays, void (*job)(void *, ptrdiff_t), void **copies)
{
    dslgen_pool_run(dslgen_core_count(), job, arrays, 100);
    return dslgen_admit(arrays, 2, 2, copies);
}
END
compile -O2 -c silent.c
compile -O2 -std=c99 -c silent.c
echo "ok: compiles silently"

compile_test -fsanitize=address,undefined "$tests/arrays.c" -o arrays
launch ./arrays
echo "ok: arrays, under address,undefined"

# The pool allocates nothing, and the leak checker complains of threads that a fork leaves behind.
export ASAN_OPTIONS=detect_leaks=0 TSAN_OPTIONS=halt_on_error=1
test_pool address,undefined
test_pool thread
