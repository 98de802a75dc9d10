" Vim syntax file for dslgen's packs.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'dslgenpack'

call dslgen#syntax#Spec()
call dslgen#syntax#Heads('dslgenDeclaration', g:dslgen#words#declarations)
call dslgen#syntax#Prefixed('dslgenOperator', '(\@1<=%')
call dslgen#syntax#Prefixed('dslgenHelper', '{\@1<=[^][(){}[:space:],";?]')
call dslgen#syntax#Token('dslgenStatement', '=>')
call dslgen#syntax#Token('dslgenVariable', '\%(_\|_\=\.\.\.\)')
