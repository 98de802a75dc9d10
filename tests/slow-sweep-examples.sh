#!/bin/sh
# The shipped specs that slow-sweep-image.sh leaves out, on one platform, at every width.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

for spec in "$SRCDIR"/specs/*/*.ins; do
    case ${spec##*/} in
    average* | sobel* | unsharp* | wallis*) ;;
    *) set -- "$@" "$spec" ;;
    esac
done
"$SRCDIR/tests/sweep/run" -b avx2-threads:plain "$@"
