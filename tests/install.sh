#!/bin/sh
# make install, make uninstall and what goes into the tarball, from the build that is being tested.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

echo '(use image) (input a u8 (n)) (output b u8 (n)) (= b (erode a [1 1]))' > least.ins

# works PROGRAM DATA: it takes everything from DATA, and nothing from the source tree.
works() {
    "$1" least.ins c -o least.c -MD
    expect_text least.c 'int least('
    where=$(printf '%s' "$(cd "$2" && pwd -P)" | sed 's/ /\\ /g')
    expect_text least.c.d "$where/packs/image/morphology.pack"
    expect_text least.c.d "$where/platforms/c.exps"
    ! grep -F "$SRCDIR/" least.c.d || fail "$1 reads the source tree"
    [ "$("$1" --gdb-script)" = "$(cd "$2" && pwd -P)/gdb/dslgen.py" ] || fail "$1 has another script"
    [ -f "$2/gdb/dslgen.py" ] || fail 'the script for gdb is not installed'
}

# Staged, moved, and started through a link

install_in "$tmp/stage" '/opt/my tools'
[ -z "$(find stage -type f ! -path 'stage/opt/my tools/*')" ] || fail 'files outside the prefix'
[ -z "$(find stage ! -perm -o=r)" ] || fail 'files that others cannot read'
mv 'stage/opt/my tools' 'moved here'
mkdir links
ln -s '../moved here/bin/dslgen' links/dslgen
(PATH=$tmp/links:$PATH && works dslgen 'moved here/share/dslgen')
links/dslgen explain least.ins c -o least.html
expect_text least.html '</html>'
for file in doc/dslgen/README.md doc/dslgen/docs/language.md doc/dslgen/examples/project/Makefile \
    bash-completion/completions/dslgen vim/vimfiles/syntax/dslgen.vim dslgen/vscode/package.json \
    dslgen/specs/image/sobel.ins; do
    [ -s "moved here/share/$file" ] || fail "$file is not installed"
done

# The man page

if need_tool man man-db; then
    LC_ALL=C MANWIDTH=200 man --nh --warnings=w -l 'moved here/share/man/man1/dslgen.1' > page 2> warnings
    [ ! -s warnings ] || fail "man warns: $(cat warnings)"
    expect_text page '/opt/my tools/share/doc/dslgen/README.md'
    for command in '' $("$DSLGEN" --help | sed -n 's/^ *dslgen \([a-z]*\) .*/\1/p; /^$/q'); do
        grep -qx " *dslgen *$command" page || fail "the man page has no section for dslgen $command"
        # shellcheck disable=SC2086 # The command that generates has no name.
        for option in $("$DSLGEN" $command --list-options | cut -d ' ' -f 1); do
            grep -qE -e "^ {7}([^ ]+, )?$option( |,|\$)" page ||
                fail "the help, and so the man page, lacks $option of dslgen $command"
        done
    done
fi

# Uninstalling

mv 'moved here' 'stage/opt/my tools'
own='stage/opt/my tools/share/dslgen/packs/own.pack'
touch "$own"
make_in_build uninstall DESTDIR="$tmp/stage" prefix='/opt/my tools'
[ "$(find stage ! -type d)" = "$own" ] || fail "after make uninstall: $(find stage ! -type d)"
rm "$own"
rmdir "${own%/*}" "${own%/*/*}"
[ -z "$(find stage -name '*dslgen*')" ] || fail "after make uninstall: $(find stage)"

# Other values of --bindir and --datadir. Only home.c depends on them.

mkdir -p apart/x/libexec/deep 'apart/x/my data/dslgen' alone
ln -s "$SRCDIR/packs" "$SRCDIR/platforms" "$SRCDIR/gdb" 'apart/x/my data/dslgen'
cat > relink.mk <<'END'
relinked:
	$(COMPILE) -O0 $(LDFLAGS) $(srcdir)/src/cli/home.c $(filter-out %/home.o,$(dslgen_OBJECTS)) \
	    $(dslgen_LDADD) $(LIBS) -o "$(bindir)/dslgen"
END
make_in_build -f Makefile -f "$tmp/relink.mk" relinked \
    bindir="$tmp/apart/x/./libexec//deep/" datadir="$tmp/apart/x/my data"
cp apart/x/libexec/deep/dslgen alone
works alone/dslgen 'apart/x/my data/dslgen'
mv apart/x elsewhere
works elsewhere/libexec/deep/dslgen 'elsewhere/my data/dslgen'
expect_failure 1 'set DSLGEN_HOME' alone/dslgen least.ins

# The tarball

make_in_build distdir distdir="$tmp/dist"
for litter in gdb/__pycache__/x.pyc src/cli/.deps/x.Po examples/project/build/x.c; do
    mkdir -p "dist/${litter%/*}" && touch "dist/$litter"
done
touch dist/src/cli/main.o dist/tests/check.log dist/tests/tools/cases dist/docs/packs.md~
make_in_build dist-hook distdir="$tmp/dist"
! find dist | grep -E '__pycache__|\.deps|/build/|\.o$|\.log$|~$|tools/cases$' || fail 'litter'
[ -x dist/configure ] || fail 'the tarball has no configure'
if [ -e "$SRCDIR/.git" ] && git -C "$SRCDIR" ls-files > tracked; then
    while read -r file; do
        if [ "$file" = .gitignore ] || [ ! -e "$SRCDIR/$file" ]; then continue; fi
        [ -e "dist/$file" ] || fail "the tarball lacks $file"
        [ ! -x "$SRCDIR/$file" ] || [ -x "dist/$file" ] || fail "$file is not executable there"
    done < tracked
fi
