#!/bin/sh
# Every file of cases on 1, 2, 3 and 4 ranks, with the arrays on rank 0 and in blocks. Short of a full
# run, that is all of the language's cases, and a seventh of the domains'.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
need_mpi || skip 'there is no MPI'

cases=${DSLGEN%/*}/tests/tools/cases
# A traversal's step that ignores its node leaves a variable unused, on any platform.
export CFLAGS='-O0 -Wall -Wextra -Wshadow -Wconversion -Werror -Wno-unused-variable'
export DSLGEN_PATH="$SRCDIR/tests/sets"
cd "$SRCDIR/tests"
language='cases.sexp fine-points.sexp waist-cases.sexp'

if [ -n "${DSLGEN_FULL:-}" ]; then
    for file in *.sexp */*.sexp; do
        for platform in strict-mpi-c mpi; do
            timeout 1000 "$cases" "$file" "$(platform_file $platform)"
        done
    done
    exit
fi

# Joined, they share one compilation and one start of the ranks.
for file in *.sexp */*.sexp; do
    case " $language " in
    *" $file "*) cat "$file" >> "$tmp/language.sexp" ;;
    *) cat "$file" >> "$tmp/domains.sexp" ;;
    esac
done
timeout 1000 "$cases" "$tmp/language.sexp" "$(platform_file strict-mpi-c)"
timeout 1000 "$cases" "$tmp/domains.sexp" "$(platform_file strict-mpi-c)" 7
