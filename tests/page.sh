#!/bin/sh
# The page of `dslgen explain`, as a user meets it in a browser; see tests/page/checks.js.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

image=$SRCDIR/specs/image

# page NAME ARGUMENT...
page() {
    name=$1
    shift
    "$DSLGEN" explain "$@" -o "$name.html"
}

cp "$image/sobel-paper.ins" "$SRCDIR/tests/page/"*.ins "$SRCDIR/tests/page/"*.pack .
page sobel sobel-paper.ins avx2-threads m=480 n=640
"$DSLGEN" sobel-paper.ins avx2-threads > sobel.c
page again sobel-paper.ins avx2-threads m=480 n=640
cmp sobel.html again.html || fail 'the same inputs gave another page'
! grep -qF "$SRCDIR/" sobel.html || fail 'the page says where dslgen is installed'

echo '((PL C) (SIMD SSE2) (SIMD NEON))' > both.exps
page shapes shapes.ins both.exps
page label "$image/label.ins" threads
page gpu "$image/harris.ins" opencl
page tasks "$SRCDIR/tests/tasks/kernels.ins" threads --kernel diamond
echo '(input a f32 (n n)) (output b f32 (n n)) (= b (+ (forall ((i n) (j n)) (at a (mod (* i j) n) j)) (shift a 1 0)))' > ranks.ins
page ranks ranks.ins c --ranks 4 n=100
page long long-history.ins c

# Markup in a spec, a pack, a platform and the names of files, with bytes that are not UTF-8.
spec=$(printf '"><img src=x onerror=alert(1)>\377.ins')
{
    cat markup.ins
    printf '; \342\200\250 \377\300\257\355\240\200 end\n'
} > "$spec"
echo '((PL C)) ; </script><script>alert(2)</script>' > '<!--.exps'
page markup "$spec" './<!--.exps'
iconv -f UTF-8 -t UTF-8 markup.html > /dev/null || fail 'the page is not UTF-8'

need_tool node nodejs && need_tool chromium chromium || exit 77
XDG_CONFIG_HOME=$tmp XDG_CACHE_HOME=$tmp node "$SRCDIR/tests/page/checks.js"
