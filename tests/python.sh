#!/bin/sh
# The module that --python writes, and how it builds its library.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

python=$SRCDIR/build/python/bin/python
[ -x "$python" ] || python=python3
"$python" -c 'import numpy' 2> /dev/null || need_tool numpy python3-numpy || skip 'there is no numpy'
export DSLGEN CFLAGS=-O0 PYTHONPATH="$tmp" PYTHONDONTWRITEBYTECODE=1 OPENBLAS_NUM_THREADS=1

"$DSLGEN" "$SRCDIR/tests/python/kernels.ins" c -o kernels.c --python
"$python" "$SRCDIR/tests/python/calls.py"

# With no heap, the module finds the scratch.
echo '((PL C) Freestanding)' > bare.exps
"$DSLGEN" "$SRCDIR/tests/python/kernels.ins" bare.exps -o kernels.c --python
"$python" "$SRCDIR/tests/python/calls.py" Calls.test_in_place Tables.test_handle

mkdir example
cp "$SRCDIR/examples/python/edges.ins" "$SRCDIR/examples/python/main.py" example
(cd example && "$DSLGEN" edges.ins -o edges.c --python && "$python" main.py) > out
sed -n 's/^    | \{0,1\}//p' "$SRCDIR/examples/python/README.md" | diff - out

# Building

# generate VALUE [OPTION...]
generate() {
    echo "(output x i32) (= x $1)" > one.ins
    shift
    "$DSLGEN" one.ins c -o '-a folder/one.c' "$@"
}

# In the folder, so that its awkward name is not on the command line.
in_python() {
    (cd './-a folder' && "$python" -c "import one; $1")
}

mkdir './-a folder'
generate 1 --python
in_python 'assert one.one() == 1' &
in_python 'assert one.one() == 1'
wait $!
[ "$(find './-a folder' -mindepth 1 | wc -l)" -eq 4 ] || fail "building left $(ls -A './-a folder')"
CC=absent in_python 'assert one.one() == 1'

in_python "
import importlib, os, pathlib
assert one.one() == 1
source = pathlib.Path('one.c')
source.write_text(source.read_text().replace('= 1;', '= 2;'))
assert importlib.reload(one).one() == 2 and importlib.reload(one).one() == 2
os.remove('libone.so')
pathlib.Path('libone.so').write_text('damaged')
assert importlib.reload(one).one() == 2"

generate 3
expect_failure 1 'name another in CC' env CC=absent "$python" -c \
    'import sys; sys.path.append("-a folder"); import one; one.one()'
generate 3 --name other
expect_failure 1 'run dslgen again with --python' in_python 'one.one()'

# Mistakes

expect_failure 2 'as in -o x.c' "$DSLGEN" one.ins --python
echo 'print("mine")' > mine.py
expect_failure 1 'mine.py was not written by dslgen' "$DSLGEN" one.ins c -o mine.c --python
expect_text mine.py 'print("mine")'
echo '(output b u8 ((i64 (log (+ n 1.0))))) (= b 0)' > odd.ins
expect_failure 1 'cannot work out the shape of b' "$DSLGEN" odd.ins c -o odd.c --python
"$DSLGEN" one.ins c -o 'a"b.c' --python 2> out
expect_text out 'Python cannot say'
"$python" 'a"b.py'
