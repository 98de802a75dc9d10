" Comments, words and indentation in dslgen's specs, platforms and packs.
if exists('b:did_ftplugin')
  finish
endif
let b:did_ftplugin = 1
let b:undo_ftplugin = 'setlocal comments< commentstring< lisp< autoindent< expandtab< iskeyword<'

setlocal comments=:; commentstring=;\ %s lisp autoindent expandtab
setlocal iskeyword=@,48-57,_,-,+,*,/,<,>,=,!,?,%,192-255
