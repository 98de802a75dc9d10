#!/bin/sh
# dslgen check passes right code, and finds and shrinks what a wrong rule or instruction does.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
export CFLAGS=-O0

# The facts hold in few draws, a broken promise would overflow the lanes, and many radii are vast.
# <stdlib.h> has taken the first kernel's name.
cat > right.ins <<'END'
(kernel random
  (input a u16 (m n) :range (0 1023))
  (output b i32 (m n))
  (facts (== (mod n 8) 0) (> m 20))
  (= b (⊕ a [[7 7 7] [7 8 7] [7 7 7]])))
(kernel wide
  (input a u8 (n))
  (input r i32)
  (output b i64 (n))
  (= b (⊕ a (box r))))
END
"$DSLGEN" check right.ins avx2-threads > log
grep -qx 'random: 80 calls agree' log || fail "$(cat log)"
grep -qE '^wide: [1-7][0-9] calls agree; [0-9]+ more would take the evaluator too long$' log ||
    fail "$(cat log)"

echo '(input a u8 (n)) (output b u8 (n)) (facts (> n 100000000)) (= b a)' > vast.ins
expect_failure 1 'failed for 1 of 1 kernel' "$DSLGEN" check vast.ins c > log
expect_text log 'vast: not checked'
expect_failure 2 '--seed takes a whole number' "$DSLGEN" check right.ins --seed x

# A wrong rule: only one element matters, and it must be negative.
cat > halves.pack <<'END'
(rule halve-the-size :in simplify (div (?and ?x (?not (abs _))) 2) => (div (abs ?x) 2))
END
echo '(use halves) (input a i8 (m n)) (output b i8 (m n)) (= b (div a 2))' > half.ins
expect_failure 1 'failed for 1 of 1 kernel' "$DSLGEN" check half.ins c > log
grep -qE '^half: b\[0\]\[0\] is [0-9]+, but the evaluator gives -[0-9]+$' log || fail "$(cat log)"
expect_text log 'with dense strides, a guard page after each array, and no options'
grep -qE '^  on a="\[\[-[0-9]+\]\]" m=1 n=1$' log || fail "$(cat log)"

# The input that it prints can be run.
inputs=$(sed -n 's/^  on//p' log)
eval "\"\$DSLGEN\" run half.ins c $inputs b=wrong.npy"
eval "\"\$DSLGEN\" run half.ins --reference $inputs b=right.npy"
! cmp -s wrong.npy right.npy || fail "there is no difference on$inputs"

# A compiler that makes the code think that no two arrays overlap.
cat > blind-cc <<END
#!/bin/sh
for word; do
    case \$word in
    */kernel.c) sed -i '/^static .* dslgen_overlap(/{n;s/{/{ return 0;/}' "\$word" ;;
    esac
done
exec $CC "\$@"
END
chmod +x blind-cc
echo '(input a u8 (n)) (output b u8 (n)) (= b (flip a))' > turn.ins
"$DSLGEN" check turn.ins c > log
expect_failure 1 'failed for 1 of 1 kernel' env CC=./blind-cc "$DSLGEN" check turn.ins c > log
expect_text log 'with b in the memory of a'
expect_text log ' n=2'

# A compiler that makes the code hang at one size, and cuts the wait short.
cat > hanging-cc <<END
#!/bin/sh
for word; do
    case \$word in
    */kernel.c) sed -i 's/^    void \*copies;/    for (volatile int i = 0; n == 5; (void)i) {}\n&/' "\$word" ;;
    */main.c) sed -i 's/heading.most_seconds)/heading.most_seconds \/ 20)/' "\$word" ;;
    esac
done
exec $CC "\$@"
END
chmod +x hanging-cc
expect_failure 1 'failed for 1 of 1 kernel' env CC=./hanging-cc "$DSLGEN" check turn.ins c > log
expect_text log 'turn: the compiled code did not finish'
expect_text log ' n=5'

grep -qw avx2 /proc/cpuinfo || skip 'the wrong instructions need AVX2'

echo '(input a u8 (m n)) (input c u8 (m n)) (output b u8 (m n)) (= b (max a c))' > greater.ins

# expect_found INSTRUCTION TEXT
expect_found() {
    mkdir -p broken/targets
    printf '%s\n' "$1" | cat "$SRCDIR/packs/targets/avx2.pack" - > broken/targets/avx2.pack
    expect_failure 1 'failed for 1 of 1 kernel' "$DSLGEN" check greater.ins avx2 -I broken > log
    expect_text log "$2"
}

# A signed maximum is wrong only in a whole vector, and only for an element of 128 or more.
expect_found '(instruction avx2 (vmax u8 ?v ?w) :priority 9 => (_mm256_max_epi8 ?v ?w))' 'm=1 n=32'
large=$(sed -n 's/^  on//p' log | grep -oE '[[ ][1-9][0-9]*' | tr -d '[ ')
[ "$large" -ge 128 ] || fail "not one large element: $(cat log)"

# stray_store STATEMENT: a store that is right, after a stray access.
stray_store() {
    cat <<END
(instruction avx2 (vstore u8 u8 ?to ?v) :priority 9 => (stray_store ?to ?v))
(support stray_store """
  DSLGEN_AVX2 static inline void stray_store(uint8_t *to, __m256i v)
  {
      $1;
      _mm256_storeu_si256((__m256i *)to, v);
  }
  """)
END
}
expect_found "$(stray_store '(void)*(volatile uint8_t *)(to + 32)')" 'ended by signal'
expect_text log 'a guard page after each array'
expect_found "$(stray_store '(void)*(volatile uint8_t *)(to - 1)')" 'ended by signal'
expect_text log 'a guard page before each array'
expect_found "$(stray_store 'if ((uintptr_t)(to + 32) % 4096) to[32] = 0')" \
    'a gap between the rows of b'

# --quick leaves out more of a heavy kernel's sizes.
echo '(input a u8 (m n)) (output b u8 (m n)) (= b (median a (disk 5)))' > heavy.ins
calls() {
    CFLAGS=-O1 "$DSLGEN" check heavy.ins c "$@" | sed -n 's/^heavy: \([0-9]*\) calls agree.*/\1/p'
}
[ "$(calls --quick)" -lt "$(calls)" ] || fail '--quick left nothing out'
