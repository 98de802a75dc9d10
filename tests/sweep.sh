#!/bin/sh
# A quick sweep, and proof that the sweep notices wrong code.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

sweep=$SRCDIR/tests/sweep/run
"$sweep" -b 'c:c99 avx2-threads:address avx2-threads:thread' "$SRCDIR/specs/image/sobel.ins"

# A generator that adds $FAULT to the kernel, to run when the width is 47.
mkdir -p faulty/tests/sweep
ln -s "${DSLGEN%/*}/tests/sweep/record" faulty/tests/sweep/record
cat > faulty/dslgen <<'END'
#!/bin/sh
"$REAL_DSLGEN" "$@" || exit
for output; do :; done
{ echo '#define copy right' && cat "$output"; } > "$output.new"
cat "$output.new" - > "$output" <<TEXT
#undef copy
int copy(const uint8_t *a, ptrdiff_t a_stride, uint8_t *b, ptrdiff_t b_stride, ptrdiff_t m,
         ptrdiff_t n, const dslgen_options *options)
{
    int code = right(a, a_stride, b, b_stride, m, n, options);
    if (n == 47 && m > 0) { $FAULT; }
    return code;
}
TEXT
END
chmod +x faulty/dslgen
echo '(input a u8 (m n)) (output b u8 (m n)) (facts (!= m 2)) (= b a)' > copy.ins

# expect_noticed BUILD FAULT TEXT
expect_noticed() {
    expect_failure 1 "$3" env REAL_DSLGEN="$DSLGEN" DSLGEN="$tmp/faulty/dslgen" FAULT="$2" \
        "$sweep" -b "c:$1" copy.ins
}

expect_noticed plain 'if (b_stride < 0) b[46] ^= 1' 'b[46] is'
expect_noticed plain 'if (m > 1 && b_stride > n) b[n] = 0' 'a gap between the rows of b'
expect_noticed plain 'if (code) b[0] ^= 1' 'b[0] is'
expect_noticed plain 'code = 0' 'the call returned 0'
expect_noticed plain 'int idle' 'unused variable'
expect_noticed address '(void)*(volatile const uint8_t *)(a + n)' 'AddressSanitizer'
expect_noticed address 'volatile float x = 1e9f; volatile uint8_t y = (uint8_t)x; (void)y' \
    'outside the range'
