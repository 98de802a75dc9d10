# shellcheck shell=sh
# Shared by the shell tests, each of which starts with:
#
#   # shellcheck source=lib.sh
#   . "$SRCDIR/tests/lib.sh"
#
# `make check` sets DSLGEN (the binary), SRCDIR and CC. The test then runs in $tmp, an empty
# directory that is removed afterwards, and ends at the first command that fails.
set -eu

: "${DSLGEN:?must name the binary}" "${SRCDIR:?must name the source tree}" "${CC:=cc}"

# shellcheck source=tools.sh
. "$SRCDIR/tests/tools.sh"

tmp=$(mktemp -d)
trap 'cd / && rm -rf "$tmp"' EXIT
trap 'exit 1' HUP INT TERM
cd "$tmp"

# Public pictures and tables, kept outside the tree. Empty when they are absent.
data=$SRCDIR/../shared/data
[ -d "$data" ] || data=

# Under `make distcheck` the source tree is read-only, and a copy from it would be too.
[ -w "$SRCDIR/tests" ] || cp() {
    command cp "$@" || return
    for destination; do :; done
    chmod -R u+w "$destination"
}

# A make that a test starts is no part of the one that started the test.
unset MAKEFLAGS MAKELEVEL MFLAGS

fail() {
    printf 'FAIL: %s\n' "$*" >&2
    exit 1
}

skip() {
    printf 'SKIP: %s\n' "$*" >&2
    exit 77
}

# expect_text FILE TEXT: the file holds this text somewhere.
expect_text() {
    grep -qF -e "$2" "$1" || fail "expected '$2' in $1, which holds: $(head -n 20 "$1")"
}

# expect_failure STATUS TEXT COMMAND...: it exits with STATUS and says TEXT on standard error.
expect_failure() {
    expected_status=$1
    expected_text=$2
    shift 2
    actual_status=0
    "$@" 2> "$tmp/stderr" || actual_status=$?
    [ "$actual_status" -eq "$expected_status" ] ||
        fail "$* exited with $actual_status, not $expected_status: $(cat "$tmp/stderr")"
    expect_text "$tmp/stderr" "$expected_text"
}

# make_in_build ARGUMENT...: runs make where $DSLGEN was built.
make_in_build() {
    make -s -C "${DSLGEN%/*}" "$@" > "$tmp/make.log" 2>&1 || fail "make $*: $(cat "$tmp/make.log")"
}

# install_in DESTDIR PREFIX
install_in() {
    make_in_build install DESTDIR="$1" prefix="$2"
}

# run_sanitized COMMAND...: older sanitizers crash at start-up where the kernel randomises many bits
# of each address.
run_sanitized() {
    if setarch "$(uname -m)" -R true 2> /dev/null; then
        setarch "$(uname -m)" -R "$@"
    else
        "$@"
    fi
}
