" What the syntaxes of specs, platforms and packs share.

let s:start = '\%(^\|[][(){}[:space:],]\)\@1<='
let s:end = '\%($\|[][(){}[:space:],";]\)\@='
let s:rest = '[^][(){}[:space:],";]*'

" A whole token that matches the pattern.
function! dslgen#syntax#Token(group, pattern) abort
  execute 'syntax match' a:group '~' . s:start . a:pattern . s:end . '~'
endfunction

function! dslgen#syntax#Prefixed(group, prefix) abort
  call dslgen#syntax#Token(a:group, a:prefix . s:rest)
endfunction

function! s:Any(words) abort
  return '\V\%(' . join(a:words, '\|') . '\)\m'
endfunction

function! dslgen#syntax#Words(group, words) abort
  call dslgen#syntax#Token(a:group, s:Any(a:words))
endfunction

" Only at the head of a list, since a value may share its name with an operator.
function! dslgen#syntax#Heads(group, words) abort
  call dslgen#syntax#Token(a:group, '(\@1<=' . s:Any(a:words))
endfunction

function! dslgen#syntax#Text() abort
  syntax case ignore
  syntax sync fromstart

  syntax keyword dslgenTodo contained TODO FIXME
  syntax match dslgenComment /;.*/ contains=dslgenTodo,@Spell
  syntax region dslgenBlockComment start=/#|/ end=/|#/ contains=dslgenBlockComment,dslgenTodo,@Spell

  syntax match dslgenEscape /\\["\\n]/ contained
  syntax region dslgenString start=/"/ end=/"/ contains=dslgenEscape
  syntax region dslgenString start=/"""/ end=/"""/

  let decimal = '\%(\d\+\.\=\d*\|\.\d\+\)\%(e[-+]\=\d\+\)\='
  let magnitude = '\%(0x\x\+\|\d\+/\d\+\|' . decimal . '\|pi\|inf\|nan\)'
  call dslgen#syntax#Token('dslgenNumber', '\%([-+]\|\%u2212\)\=' . magnitude)
  call dslgen#syntax#Prefixed('dslgenOption', ':')

  highlight default link dslgenBlockComment Comment
  highlight default link dslgenBorder Constant
  highlight default link dslgenComment Comment
  highlight default link dslgenDeclaration Define
  highlight default link dslgenEscape SpecialChar
  highlight default link dslgenFeature Keyword
  highlight default link dslgenHelper Macro
  highlight default link dslgenNumber Number
  highlight default link dslgenOperator Function
  highlight default link dslgenOption Special
  highlight default link dslgenStatement Statement
  highlight default link dslgenString String
  highlight default link dslgenTodo Todo
  highlight default link dslgenType Type
  highlight default link dslgenVariable Identifier
endfunction

" Of two matches at one place the later wins, so (clamp X 0 1) is an operator and (u8 X) a type.
function! dslgen#syntax#Spec() abort
  call dslgen#syntax#Text()
  call dslgen#syntax#Words('dslgenBorder', g:dslgen#words#borders)
  call dslgen#syntax#Heads('dslgenOperator', g:dslgen#words#operators)
  call dslgen#syntax#Heads('dslgenStatement', g:dslgen#words#statements)
  call dslgen#syntax#Words('dslgenType', g:dslgen#words#types)
  call dslgen#syntax#Prefixed('dslgenVariable', '\%(?\|#|\@!\)')
endfunction
