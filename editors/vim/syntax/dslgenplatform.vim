" Vim syntax file for dslgen's platforms.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'dslgenplatform'

call dslgen#syntax#Text()
call dslgen#syntax#Words('dslgenFeature', g:dslgen#words#features)
