#!/bin/sh
# docs/tutorial.md works as written, outside the tree, and docs/rules.md and packs.md leave nothing out.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

# The page becomes a script, which saves each lisp block and runs each command, and the text that it
# must print. In that, a line "..." stands for any lines.
awk '
    /^```./ { kind = substr($0, 4); start = NR; next }
    /^```/ { if (kind == "lisp") print "END"; kind = ""; next }
    kind == "lisp" && NR == start + 1 { print "mkdir -p \"$(dirname " $2 ")\"; cat > " $2 " <<\\END" }
    kind == "lisp" { print }
    kind == "console" { print > "expected" }
    kind == "console" && /^\$ / { print "cat <<\\END\n" $0 "\nEND\n{ " substr($0, 3) "; } 2>&1" }
' "$SRCDIR/docs/tutorial.md" > script

mkdir bin work
ln -s "$DSLGEN" bin/dslgen
(cd work && PATH=$tmp/bin:$PATH sh ../script) > printed || true
awk '
    NR == FNR { wanted[++count] = $0; next }
    wanted[at + 1] == "..." && (at + 2 > count || $0 != wanted[at + 2]) { next }
    wanted[at + 1] == "..." { at++ }
    $0 != wanted[++at] { exit 1 }
    END { exit at + (wanted[at + 1] == "...") != count || (wanted[at + 1] != "..." && $0 != wanted[at]) }
' expected printed || fail "the tutorial printed something else: $(diff expected printed)"

# The library's threads do start, and the file compiles without a warning.
cd work
"$DSLGEN" rugged.ins c11.exps -o rugged.c
cat > main.c <<'END'
#include <threads.h>
static int launched;
#define thrd_create(...) (launched++, thrd_create(__VA_ARGS__))
#include "rugged.c"
static uint8_t a[1000][1000], b[1000][1000];
int main(void)
{
    uint8_t most = 0;
    a[700][3] = 9;
    return rugged(a[0], 1000, b[0], 1000, &most, 1000, 1000, NULL) || most != 9 || launched < 3;
}
END
$CC -std=c11 -O1 -Wall -Wextra -Werror main.c -pthread -lm -o main
DSLGEN_THREADS=4 ./main || fail 'the C11 threads did not do the work'

# names KIND: those in the generator's tables of that kind.
names() {
    cat "$SRCDIR"/src/*/*.c | sed -n "/^const $1 [a-z_]*\[\] = /,/};/p" | grep -o '{"[^"]*"' | cut -c 3- | tr -d '"'
}

set -f
helpers=$(set +f && names helper)
[ "$(echo "$helpers" | wc -l)" -gt 50 ] || fail 'the helpers were not found'
for name in $helpers; do
    grep -qF -e "{$name " -e "{$name}" "$SRCDIR/docs/rules.md" || fail "the helper $name is not in the reference"
done
for name in $(set +f && names declarer); do
    cat "$SRCDIR/docs/rules.md" "$SRCDIR/docs/packs.md" | grep -qF "($name " ||
        fail "the declaration $name is not in the reference"
done
