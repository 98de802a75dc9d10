#!/bin/sh
# Operators and shipped specs agree with numpy, scipy and OpenCV, on noise and on any photographs.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

python=$SRCDIR/build/python/bin/python
if ! "$python" -c 'import cv2, scipy' 2> /dev/null; then
    [ -z "${DSLGEN_REQUIRE_TOOLS:-}" ] || fail 'build/python lacks scipy or OpenCV'
    skip 'scripts/setup --linters installs scipy and OpenCV'
fi
[ -n "$data" ] || echo 'There are no photographs, so only noise is compared.'

# Compiling is most of the work, and the sweeps cover -O2.
CFLAGS=-O0 "$python" "$SRCDIR/bench/compare.py" "$DSLGEN" ${data:+"$data/photos"}
