#!/bin/sh
# dslgen list, bash completion, and the syntax files for Vim and VS Code.
# shellcheck source=lib.sh
. "$SRCDIR/tests/lib.sh"

editors=$SRCDIR/editors
mkdir 'my specs' packs
cat > 'my specs/two.ins' <<'END'
(input größe u8 (rows))
(kernel first (output gain u8) (= gain (maximum größe)))
(kernel second (output least u8) (= least (minimum größe)))
END
echo '(use own) (input x i32) (output y i32) (= y (thrice x))' > uses.ins
echo '(pointwise (thrice ?x) => (* 3 ?x))' > packs/own.pack
echo '((PL C))' > mine.exps
touch notes.txt

# Lists

[ "$("$DSLGEN" list kernels 'my specs/two.ins' | xargs)" = 'first second' ] || fail kernels
"$DSLGEN" list offered avx2-threads | grep -qx '(Threads POSIX)' || fail 'implied features'
expect_failure 2 'did you mean operators?' "$DSLGEN" list operator
expect_failure 2 'no spec' "$DSLGEN" list parameters

# Completion

# completes LINE REPLY: what follows "dslgen ", and the choices in order, with | between.
completes() {
    # shellcheck disable=SC2016 # It is for bash.
    reply=$(LC_ALL=C.UTF-8 PATH=${DSLGEN%/*}:$PATH COMP_LINE="dslgen $1" bash -uc '
        compopt() { options_set+=("<$2>"); }
        . "$0" && COMP_POINT=${#COMP_LINE} options_set=() && _dslgen
        printf "%s\n" "${COMPREPLY[@]}" "${options_set[@]}"' "$SRCDIR/completion/dslgen" |
        grep . | paste -sd '|' -)
    [ "$reply" = "$2" ] || fail "'dslgen $1' completes to '$reply', not '$2'"
}

if need_tool bash bash; then
    completes 'exp' 'explain'
    completes 'u' 'uses.ins|<filenames>'
    completes 'run no' '<filenames>'
    completes 'run my\ specs/' 'my specs/two.ins|<filenames>'
    completes 'run --ref' '--reference'
    completes 'check --ref' '<filenames>'
    completes 'tune --sec' '--seconds'
    completes 'uses.ins avx2' 'avx2-threads|avx2'
    completes 'uses.ins -o x.c mi' 'mine.exps|<filenames>'
    completes 'uses.ins -o ' '<default>'
    completes 'uses.ins -I pa' 'packs|<filenames>'
    completes '-I packs uses.ins --dump=syn' 'synthetic'
    completes 'run "my specs/two.ins" g' 'größe=|gain=|<nospace>'
    completes 'run my\ specs/two.ins c gain=1 ro' 'rows=|<nospace>'
    completes 'run my\ specs/two.ins --kernel s' 'second'
    completes 'run uses.ins -Ipacks y' 'y=|<nospace>'
    completes 'run uses.ins x=no' '<default>'
    completes 'help dil' 'dilate'
    completes 'help \<' '\<|\<=|\<\<'
    completes 'help -I packs thr' 'thrice'
    completes 'test packs/' 'packs/own.pack|<filenames>'
    completes 'list link' 'link-flags'
fi

# The editors' words are the packs'

"$editors/words" "$DSLGEN" vim | diff "$editors/vim/autoload/dslgen/words.vim" - ||
    fail 'run scripts/update-golden'
"$editors/words" "$DSLGEN" vscode | diff "$editors/vscode/syntaxes/words.tmLanguage.json" - ||
    fail 'run scripts/update-golden'

# Each line is a file's extension, the token's group in Vim, and a text with ^ before the token.
cat > samples <<'END'
ins Statement (^INPUT a u8 (m n))
ins Type (input a ^u8 (m n))
ins - (input a u8 (^m n))
ins Operator (= b (^⊕ a s))
ins Operator (= b (^* a s))
ins Operator (= b (^max-plus a s))
ins - (= b (^max-pluss a s))
ins - (= ^count 3)
ins Option (erode a t ^:border mirror)
ins Border (erode a t :border ^mirror)
ins Number [1,^-1/16]
ins Number [^.5e-3]
ins - (= x^2 1)
ins Comment a; "(^input
ins BlockComment #| a #| b |# ^c |#
ins Number #| a #| b |# c |# ^1
ins String (include "a\";^b")
exps Feature ((PL C) (simd ^avx2))
exps - ((PL C) (SIMD ^AVX3))
exps Number ((Mcore ^4))
pack Declaration (^rule r :in simplify
pack Variable (erode ^?rest...)
pack Statement ?a ^=> ?a
pack Helper {^integer? ?x}
pack Operator (^%get ?a #i)
pack String """ a " ^; """
END

if need_tool vim vim; then
    cat > probe.vim <<'END'
let groups = []
for sample in readfile('samples')
  let [extension, text] = matchlist(sample, '\(\S*\) \S* \(.*\)')[1:2]
  execute 'edit! sample' . len(groups) . '.' . extension
  call setline(1, substitute(text, '\^', '', ''))
  let group = synIDattr(synID(1, stridx(text, '^') + 1, 1), 'name')
  call add(groups, join([extension, empty(group) ? '-' : group[len('dslgen'):], text]))
endfor
call writefile(groups, 'seen')
qall!
END
    vim -N -n -es -u NONE -i NONE --cmd "set encoding=utf-8 runtimepath^=$editors/vim" \
        -c 'filetype plugin on' -c 'syntax on' -S probe.vim < /dev/null || fail 'Vim reports an error'
    diff samples seen
fi

# Every grammar that the extension names or includes is there, and its patterns compile.
if need_tool node nodejs; then
    node - "$editors/vscode" "$("$DSLGEN" --version)" <<'END'
const assert = require('assert');
const [folder, version] = process.argv.slice(2);
const manifest = require(`${folder}/package.json`);
assert.equal(`dslgen ${manifest.version}`, version);
manifest.contributes.languages.forEach(language => require(`${folder}/${language.configuration}`));
const grammars = new Map(manifest.contributes.grammars.map(g => [g.scopeName, require(`${folder}/${g.path}`)]));
for (const [scope, grammar] of grammars) {
    assert.equal(grammar.scopeName, scope);
    JSON.stringify(grammar, (key, value) => {
        if (key === 'include') {
            const [other, name] = value.split('#');
            assert(name ? grammars.get(other || scope).repository[name] : grammars.get(other), value);
        }
        if (['match', 'begin', 'end'].includes(key))
            new RegExp(value.replace('(?i:', '(?:'));
        return value;
    });
}
END
fi
