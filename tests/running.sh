#!/bin/sh
# Around a run: the cache, interruptions, progress, and a newcomer's mistakes.
# shellcheck disable=SC2015 # In `A && B || fail`, either may be what is wrong.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

echo '(input a u8 (n)) (output s i64) (= s (sum a))' > total.ins
echo '(input a u8 (n)) (input gain u8) (output b u8 (n)) (output c u8 (h w)) (= b a) (= c gain)' > two.ins
echo '(input k i64) (output s i64) (= s (sum ((i k)) (mod (* i i) 7)))' > long.ins
mkdir temporary
export TMPDIR="$tmp/temporary" CFLAGS=-O0

# program NAME: makes a script of standard input.
program() {
    { echo '#!/bin/sh' && cat; } > "$1"
    chmod +x "$1"
}

expect_no_leftovers() {
    left=$(find temporary -mindepth 1 && find . -name '.dslgen-*')
    [ -z "$left" ] || fail "$1 left $left"
}

# The cache

# To save time, it gives the program `ready` once there is one.
program counting-cc <<END
case " \$* " in *' -o '*)
    echo >> compiled && cat warning
    if [ -e ready ]; then
        until [ "\$1" = -o ]; do shift; done
        exec cp ready "\$2"
    fi
esac
exec $CC "\$@"
END
: > warning

# expect_run hit|miss [NAME=VALUE...]: with these variables the sum is right, and nothing is said.
expect_run() {
    expected=$1
    shift
    rm -f compiled
    said=$(env CC="$tmp/counting-cc" DSLGEN_CACHE="$tmp/cache" "$@" \
        "$DSLGEN" run total.ins c a="${values:-[1 2 3]}" 2>&1) || fail "$said"
    [ "$said" = "$(cat warning)s=6" ] || fail "with $*: $said"
    if [ -e compiled ]; then found=miss; else found=hit; fi
    [ "$found" = "$expected" ] || fail "with $*: a $found, not a $expected"
}

pids=
for _ in 1 2; do
    DSLGEN_CACHE=$tmp/cache CC=$tmp/counting-cc "$DSLGEN" run total.ins c a='[6]' >> together &
    pids="$pids $!"
done
for pid in $pids; do wait "$pid"; done
[ "$(tr -d '\n' < together)" = s=6s=6 ] || fail "runs at once gave $(cat together)"
set -- cache/kernels/*
entry=$1
[ $# -eq 1 ] || fail "one kernel has the entries $*"
[ -z "$(find cache -perm /077)" ] || fail 'others may use the cache'
values='[1 1 1 1 2]' expect_run hit
tail -c +65 "$entry" > ready
chmod +x ready

printf damage | dd of="$entry" bs=1 seek=900 conv=notrunc 2> /dev/null
expect_run miss
expect_run hit
: > "$entry"
expect_run miss
chmod 777 cache/kernels
expect_run miss
chmod 700 cache/kernels
if chown 12345 cache/kernels 2> /dev/null; then
    expect_run miss
    chown "$(id -u)" cache/kernels
fi
expect_run miss DSLGEN_CACHE=total.ins
DSLGEN_CACHE=off XDG_CACHE_HOME=$tmp/xdg CC=false "$DSLGEN" run total.ins c a='[1]' 2> out || true
[ ! -e xdg ] && [ ! -e off ] || fail 'a cache that is off was made'
expect_run miss DSLGEN_CACHE= XDG_CACHE_HOME="$tmp/xdg"
[ -f "xdg/dslgen/kernels/${entry##*/}" ] || fail 'XDG_CACHE_HOME was not used'

# An entry under another's name, here one that adds 1, is damaged too.
cp total.ins kept.ins
mv ready kept
sed 's/(sum a)/(+ 1 (sum a))/' kept.ins > total.ins
values='[5]' expect_run miss
mv kept.ins total.ins
mv kept ready
for other in cache/kernels/*; do [ "$other" = "$entry" ] || mv "$other" "$entry"; done
expect_run miss

# Making room takes the entry used longest ago, and no other file.
old=cache/kernels/$(printf %064d 1) recent=cache/kernels/$(printf %064d 2)
truncate -s 100M "$old" "$recent" cache/kernels/notes
touch -t 200001010000 "$entry" cache/kernels/notes
touch -t 200101010000 "$old"
expect_run hit
mkdir include
echo 'typedef int unused;' > include/extra.h
expect_run miss CFLAGS='-O0 -Iinclude -include extra.h'
[ ! -e "$old" ] && [ -e "$recent" ] && [ -e "$entry" ] && [ -e cache/kernels/notes ] ||
    fail "the wrong files were removed: $(ls cache/kernels)"

echo 'typedef long unused;' > include/extra.h
expect_run miss CFLAGS='-O0 -Iinclude -include extra.h'
echo '# another version' >> counting-cc
printf 'careful: ' > warning
expect_run miss
expect_run miss
expect_no_leftovers 'the cache'

# Interruptions

# Its child sends the signal, and must get it back. Descriptor 3 is open for as long as either lives.
program slow-cc <<'END'
touch "$TMPDIR/compiler-file"
sh -c "kill -s $SIGNAL $PPID; sleep 20; echo survived >&3"
exit 1
END
program slow-launcher <<'END'
kill -s "$SIGNAL" "$PPID"
exec sleep 600
END
program launcher-then-signal <<'END'
touch "${1%/*}/outputs"
(sleep 0.2 && kill -s "$SIGNAL" "$PPID") &
END

# interrupted WHAT [NAME=VALUE...] COMMAND...: $SIGNAL ends it, and nothing is left.
interrupted() {
    what="$SIGNAL during $1"
    shift
    status=0
    # shellcheck disable=SC3045 # Every shell in use has it.
    left=$(ulimit -t 30 && env --default-signal "$@" 3>&1) || status=$?
    [ "$(kill -l "$status")" = "$SIGNAL" ] && [ -z "$left" ] || fail "$what: $status $left"
    expect_no_leftovers "$what"
}

# The pipe has no reader, so the run waits with b's temporary file written.
program signal-while-writing <<'END'
(
    until [ -n "$(find . -name '.dslgen-*')" ]; do sleep 0.05; done
    while kill -s "$SIGNAL" $$ 2> /dev/null; do sleep 0.05; done
) > /dev/null 3>&- &
exec "$@"
END
mkfifo pipe.npy
echo old > b.npy

if env --default-signal true 2> /dev/null; then
    for SIGNAL in INT TERM HUP; do
        export SIGNAL
        interrupted 'the compiler' CC=./slow-cc "$DSLGEN" run long.ins c k=1
        interrupted 'the kernel' CC=true DSLGEN_LAUNCHER=./slow-launcher "$DSLGEN" run long.ins c k=1
        interrupted 'the evaluator' DSLGEN_LAUNCHER=./launcher-then-signal CC=true \
            "$DSLGEN" check long.ins c k=1000000000000
        interrupted 'the writing' ./signal-while-writing \
            "$DSLGEN" run two.ins --reference a='[1]' gain=1 h=1 w=1 b=b.npy c=pipe.npy
        [ "$(cat b.npy)" = old ] || fail "$SIGNAL replaced an output"
    done 2> interruptions || fail "$(cat interruptions)"
fi

# Progress

# once-shown TEXT COMMAND...: runs the command once the terminal shows the text.
program once-shown <<'END'
for _ in $(seq 600); do
    ! grep -q "$1" screen || { shift && exec "$@"; }
    sleep 0.1
done
exit 1
END

# on_terminal COMMAND: leaves in `seen` the lines that stay on the screen.
on_terminal() {
    rm -f screen
    TERM=xterm SHELL=/bin/sh script -qefc "$1" /dev/null > screen < /dev/null || true
    sed "s/.*$(printf '\r\033')\[K//" screen | tr -d '\r' > seen
}

if need_tool script bsdutils; then
    export DSLGEN
    # shellcheck disable=SC2016 # The terminal's shell expands them.
    {
        on_terminal 'CC="./once-shown compiling $CC" DSLGEN_LAUNCHER="./once-shown running" \
            "$DSLGEN" run long.ins c k=3'
        [ "$(cat seen)" = s=5 ] || fail "the terminal shows $(cat seen)"

        printf '#!/bin/sh\n[ ! -e started ] || set -- ./once-shown total,.case.[0-9] "$@"\n' > second
        printf 'touch started\nexec "$@"\n' >> second
        on_terminal 'DSLGEN_LAUNCHER="sh second" "$DSLGEN" check total.ins c --quick'
        grep -q '^total: [0-9]* calls agree' seen && [ "$(wc -l < seen)" -eq 1 ] ||
            fail "the terminal shows $(cat seen)"

        on_terminal './once-shown running.the.evaluator kill $$ &
            ulimit -t 30; exec "$DSLGEN" run long.ins --reference k=1000000000000'
        expect_text screen 'running the evaluator'
        [ ! -s seen ] || fail "after a signal the terminal shows $(cat seen)"

        echo 'sleep 1 && exec "$@"' > pause
        on_terminal 'CC="sh pause false" "$DSLGEN" run long.ins c k=3 2> errors'
        [ "$(head -c 7 errors)" = dslgen: ] && [ ! -s screen ] || fail 'progress off a terminal'
    }
fi

# Mistakes

run_two() {
    "$DSLGEN" run two.ins c gain=1 h=1 w=1 "$@"
}

expect_failure 2 'did you mean run?' "$DSLGEN" rn two.ins
expect_failure 2 'did you mean two.ins?' "$DSLGEN" two
expect_failure 2 'dslgen run' "$DSLGEN" two.ins a=x.png b=y.png
expect_failure 1 'the inputs a, gain have no value; give them as a=FILE gain=NUMBER' \
    "$DSLGEN" run two.ins
expect_text stderr 'the output b has no file; give it as b=FILE'
expect_failure 1 'the sizes h, w; give them as h=NUMBER w=NUMBER' \
    "$DSLGEN" run two.ins a='[1]' gain=1 b=b.npy
for words in 'a = x.png' 'a= x.png' 'a =x.png'; do
    # shellcheck disable=SC2086 # As the user typed them.
    expect_failure 2 'no spaces around =; write a=x.png' "$DSLGEN" run two.ins $words b=b.npy
done
expect_failure 1 'not among the parameters of two (a, gain,' "$DSLGEN" run two.ins input=x.png
expect_failure 2 'as in NAME=x.png' "$DSLGEN" run two.ins x.png

run_two a='[7]' b='-my photo.npy' --reference
cp two.ins ./-two.ins
expect_failure 2 'write ./-two.ins' "$DSLGEN" run -two.ins
expect_failure 1 'did you mean -my photo.npy?' run_two a='-my phto.npy' b=b.npy
expect_failure 1 'there is no folder absent' run_two a=absent/a.npy b=b.npy
expect_failure 1 'has not expanded the ~' run_two a=\~/a.npy b=b.npy
mkdir folder.npy
expect_failure 1 'name a file in it' run_two a=folder.npy b=b.npy
(
    # These are found before the compiler is needed.
    export CC=absent
    expect_failure 1 'name a file in it' run_two a='[1]' b=folder.npy
    expect_failure 1 'no folder absent, so make it first' run_two a='[1]' b=absent/b.npy
    chmod 555 folder.npy
    [ -w folder.npy ] || expect_failure 1 'is read-only' run_two a='[1]' b=folder.npy/b.npy
    expect_failure 1 'install it, or name another in CC' run_two a='[1]' b=b.npy
    CC=false
    expect_failure 1 'check CC and CFLAGS' run_two a='[1]' b=b.npy
    CC=true
    expect_failure 1 'made no program' run_two a='[1]' b=b.npy
    TMPDIR=absent
    expect_failure 1 'set TMPDIR to another place' run_two a='[1]' b=b.npy
)
[ ! -c /dev/full ] || expect_failure 1 'free some space' run_two a='[1]' b=npy:/dev/full --reference
(ulimit -f 2 && expect_failure 1 'ulimit -f' run_two a='[1]' b=b.npy)
expect_failure 1 'out of memory' "$DSLGEN" run two.ins a='[1]' gain=1 h=99999999 w=99999999 c=b.npy
[ "$(cat b.npy)" = old ] || fail 'a failure replaced an output'
expect_no_leftovers 'a failure'
