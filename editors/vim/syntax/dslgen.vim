" Vim syntax file for dslgen's specs.
if exists('b:current_syntax')
  finish
endif
let b:current_syntax = 'dslgen'

call dslgen#syntax#Spec()
