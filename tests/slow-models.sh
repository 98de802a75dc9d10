#!/bin/sh
# The specs in specs/ml give scikit-learn's models of the public tables.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

python=$SRCDIR/build/python/bin/python
[ -n "$data" ] || skip 'there are no tables'
if ! "$python" -c 'import sklearn' 2> /dev/null; then
    [ -z "${DSLGEN_REQUIRE_TOOLS:-}" ] || fail 'build/python lacks scikit-learn'
    skip 'scripts/setup --linters installs scikit-learn'
fi

# Compiling is most of the work, and the sweeps cover vectors.
export CFLAGS=-O1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1
for platform in c ${DSLGEN_FULL:+native}; do
    "$python" "$SRCDIR/bench/compare_models.py" "$DSLGEN" "$data/tables" "$platform"
done
