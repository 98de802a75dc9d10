# shellcheck shell=sh
# Whether the tools that a test needs are installed. If one is not, these say that something is
# skipped and return false; or they end the test, where DSLGEN_REQUIRE_TOOLS is set.

# need_tool COMMAND PACKAGE
need_tool() {
    ! command -v "$1" > /dev/null || return 0
    if [ -n "${DSLGEN_REQUIRE_TOOLS:-}" ]; then
        echo "FAIL: there is no $1, which is in the package $2" >&2
        exit 1
    fi
    echo "skipped: there is no $1, which is in the package $2"
    return 1
}

# need_tools_of PLATFORM: the compiler and the launcher that its packs name.
need_tools_of() {
    named_tools=$(unset CC DSLGEN_LAUNCHER && "${DSLGEN%/*}/tests/tools/build-and-run" "$1") || exit 1
    while read -r named_command named_package; do
        [ -z "$named_package" ] || need_tool "$named_command" "$named_package" || return 1
    done <<END
$named_tools
END
}
