#!/bin/sh
# The generated text is what was last reviewed.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

"$SRCDIR/scripts/update-golden" fresh
diff -ru "$SRCDIR/tests/golden" fresh || fail 'if this change is wanted, run scripts/update-golden'
