#!/bin/sh
# dslgen bench and dslgen tune. Every time that matters here comes from a false clock.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"
export CFLAGS='-O0 -Wall -Wextra -Werror'

# A compiler under which each call of the kernel moves the clock on by 1 ms, or by what the file
# `costs` gives for a word of the platform. There, one thread adds 1 ms. A cost may use `launch`, the
# number of times that this program was started before.
cat > clock-cc <<END
#!/bin/sh
for word; do
    case \$word in
    */kernel.c) cost=\$(head -n 2 "\$word" | grep -owFf "$tmp/words" | head -n 1) ;;
    */main.c) main=\$word ;;
    esac
done
cost=\$(sed -n "s/^\${cost:-none} //p" "$tmp/costs")
sed -i -e 's/^static double driver_now(void)/static double passed;\nstatic int launch;\n&/' \\
    -e 's/clock_gettime(.*/return passed;/' \\
    -e "s|^ *refusal = driver_call|passed += 1e-3 * ((\${cost:-1}) + (request->heading.threads == 1)), &|" \\
    -e 's/^int main(void)/int main(int count, char **words)/' \\
    -e 's|^    driver_read(&request);|char name[4096]; snprintf(name, sizeof name, "%s.launches", words[count - 1]); FILE *f = fopen(name, "a"); launch = (int)ftell(f); fputc(launch, f); fclose(f);\n&|' \\
    "\$main"
exec $CC "\$@"
END
chmod +x clock-cc

# costs "WORD MILLISECONDS"...
costs() {
    printf '%s\n' "$@" > costs
    cut -d ' ' -f 1 costs > words
}

timed() {
    CC=$tmp/clock-cc "$DSLGEN" "$@" --seconds 0.01
}

echo '(input a u8 (m n)) (output b u8 (m n)) (= b (⊕ a [[1 2] [3 4]]))' > blur.ins

# bench

costs 'none 1'
timed bench blur.ins threads m=20 n=50 > out
diff - out <<'END'
blur with m=20 n=50, and noise in a
threads  median    middle half          for each element of b
1        2.00 ms   2.00 ms to 2.00 ms   2.00 us
all      1.00 ms   1.00 ms to 1.00 ms   1.00 us
END
timed bench blur.ins c a='[[1 2 3]]' > out
expect_text out 'blur with a=[[1 2 3]] m=1 n=3'
! grep -q '^all' out || fail 'a platform with no threads has a row for them'

# With the real clock. The kernel needs scratch, and must be given it.
cat > no-malloc-cc <<END
#!/bin/sh
for word; do
    case \$word in
    */kernel.c) sed -i 's/malloc(bytes + 1)/NULL/' "\$word" ;;
    esac
done
exec $CC "\$@"
END
chmod +x no-malloc-cc
echo '(input a u8 (m n)) (output b i64 (m n)) (= b (flip (scan + a)))' > stored.ins
expect_failure 1 'out of memory' env CC=./no-malloc-cc "$DSLGEN" run stored.ins a='[[1]]' b=b.npy
CC=./no-malloc-cc "$DSLGEN" bench stored.ins threads m=9 n=9 --seconds 0.01 > out
grep -qE '^all +[0-9.]+ [mun]?s ' out || fail "$(cat out)"

# expect_invented DECLARATIONS TEXT [NAME=VALUE...]
expect_invented() {
    echo "$1 (= b 0)" > k.ins
    text=$2
    shift 2
    timed bench k.ins c "$@" > out
    expect_text out "k with $text"
}
picture='(input a u8 (m n)) (output b u8 (m n))'
expect_invented "(input t f32 (p q)) $picture" 'p=7 q=7 m=1080 n=1920, and noise in t, a'
expect_invented "$picture (input c u8 (m k))" 'c=[[1] [2]] m=2 n=1920 k=1' c='[[1] [2]]'
expect_invented '(input a f32 (n)) (output b u8 (h))' 'n=1048576 h=512'
expect_invented "$picture (input r i32 :range (5 9)) (input x f32) (facts (< 0 x) (< x 1)
    (== (mod n 7) 0) (< m 100))" 'r=5 x=0.75 m=99 n=1918'
expect_failure 1 'is false' timed bench k.ins c m=100
expect_failure 1 'b is an output' timed bench blur.ins b=b.npy
expect_failure 1 'z is not among the parameters' timed bench blur.ins z=1
expect_failure 2 '--seconds takes a number' "$DSLGEN" bench blur.ins --seconds 0

# tune

costs '16 0.5' '32 0.7'
timed tune blur.ins threads m=40 n=40 -o best.exps > out 2> log
[ ! -s out ] || fail "$(cat out)"
expect_text log '(LoadLevel (SliceSize 32)): 700 us, 70%'
diff - best.exps <<'END'
; Tuned by dslgen for blur with m=40 n=40, and noise in a.
; A call took 500 us, against 1.00 ms at the start. Other designs timed: 7.
((PL C) Mcore (Threads POSIX) (LoadLevel (SliceSize 16)))
END
"$DSLGEN" blur.ins best.exps > blur.c

timed tune blur.ins c m=4 n=4 > out 2> log
expect_text out 'no other design'

# A pack outside the tree adds a choice. One value changes nothing, one regroups floats, one is
# wrong, and one cannot be generated.
mkdir own
cat > own/style.pack <<'END'
(feature "(Style N)" (style _) => ())
(clause (tunable (Style N) (Plain Turned Wrong Broken)))
(for (STYLE RESULT) ((turned (+ ?z ?y ?x)) (wrong (+ ?z ?y)) (broken {error ?x "no such style"}))
  (rule <STYLE>-sum :in simplify (+ ?x ?y (?as ?z (sqrt _...)))
    :when {holds? (platform (style STYLE))} => RESULT))
END
echo '(PL C) (Use style)' > own/styled.exps
echo '(input a f32 (n)) (output b f32 (n)) (= b (+ a 0.1 (sqrt a)))' > sum.ins
styled() {
    timed tune sum.ins "own/${1:-styled}.exps" n=500 > out 2> log
}

costs 'Turned 0.8' 'Wrong 0.1'
styled
expect_text out '(Use style) (Style Turned))'
expect_text log '(Style Plain): the same C as the start'
expect_text log 'the evaluator will judge them'
expect_text log '(Style Wrong) is left out'
expect_text log 'but the starting platform gives'
expect_text log 'no such style'

# Leaving a feature out is a choice too.
cp out own/turned.exps
costs 'Turned 2'
styled turned
expect_text out '((PL C) (Use style))'

# Strict floats may not differ at all.
echo '(Use style) (Float Strict)' > own/strict.exps
costs 'Turned 0.8'
styled strict
expect_text log '(Style Turned) is left out'

# The start stays against a slight gain, beginner's luck, and a gain that comes and goes.
for cost in 0.98 'launch < 3 ? 0.5 : 1' 'launch % 3 ? 0.5 : 1.1'; do
    costs "Turned $cost"
    styled
    expect_text log 'again, in turns'
    expect_text out 'nothing clearly beat that'
    expect_text out '((PL C) (Use style))'
done

echo '(clause (tunable (Style) (1 2)))' >> own/style.pack
expect_failure 1 'needs a feature with N in it' timed tune sum.ins own/styled.exps n=5

# A name stays in its comment, and a failure leaves files alone.
name=$(printf 'x\n(Float Strict)\r\377')
cp blur.ins "$name.ins"
timed tune "$name.ins" c m=2 n=2 -o odd.exps 2> log
"$DSLGEN" blur.ins odd.exps > blur.c
expect_text blur.c 'Platform: ((PL C))'
cp best.exps before.exps
expect_failure 1 'C compiler' env CC=false "$DSLGEN" tune blur.ins threads -o best.exps
expect_failure 1 'is the platform' "$DSLGEN" tune blur.ins best.exps -o best.exps
cmp before.exps best.exps
expect_failure 1 'is the input a' "$DSLGEN" tune blur.ins a=a.npy -o a.npy
expect_failure 1 'cannot write' "$DSLGEN" tune blur.ins -o absent/best.exps

# On a GPU, the device's own time is what is tuned. The false clock charges 5 ms for the transfers.

sed -i -e 's/request->heading.threads == 1/5 * !request->heading.on_device/' -e 's|\*/kernel.c)|*/kernel.c*)|' \
    -e "s|^exec .*|exec \$REAL_CC \"\$@\"|" clock-cc
echo '(input a u8 (n)) (output b u8 (n)) (= b (+ a 1))' > next.ins
for platform in cuda opencl; do
    case $platform in
    cuda) need_tool g++ g++ && export REAL_CC="$emulated_nvcc" ;;
    opencl) need_opencl && export REAL_CC="$CC" ;;
    esac || continue
    costs 'none 2' 'Pixels 1'
    timed bench next.ins $platform n=1000 > out
    diff - out <<'END'
next with n=1000, and noise in a
arrays   median    middle half          for each element of b
device   2.00 ms   2.00 ms to 2.00 ms   2.00 us
host     7.00 ms   7.00 ms to 7.00 ms   7.00 us
END
    [ $platform = cuda ] || [ -n "${DSLGEN_FULL:-}" ] || continue
    timed tune next.ins $platform n=1000 > tuned.exps 2> progress
    expect_text tuned.exps '(Pixels '
    expect_text progress '(Tile 16 256)'
    ! grep TileWidth progress || fail 'a choice for processors was tried on a GPU'
done
